"""Rewrites for a query that reads many rows before it gives any."""

import re

from shinar.sparql.scopes import grouping
from shinar.sparql.syntax import Element, Node, children, outermost, text_of
from shinar.sparql.tables import is_subject

# Looking one row up costs as much as reading and hashing this many in a row.
_ROWS_TO_A_LOOK_UP = 8
# A hashed row takes about 250 bytes.
_MOST_HASHED = 1_000_000
_SORTED_VARIABLE = re.compile(r"(?i:asc|desc)?[\s(]*[?$]\w+[\s)]*")


def reads_every_row(query: Node) -> bool:
    return grouping(query) is not None or bool(_sorted_by(query))


def is_worth_hashing(rows: float, matches: float) -> bool:
    """Whether to read all of a pattern's matches, and not to look up those of each row."""
    return max(rows, matches) <= _MOST_HASHED and matches < rows * _ROWS_TO_A_LOOK_UP


def hashed(lines: list[str], pattern: str) -> str:
    """Oxigraph joins two subqueries by a hash table."""
    return "\n".join(["{ SELECT * {", *lines, f"}} }} {{ SELECT * {{ {pattern} }} }}"])


def sort_keys(query: Node, group: list[Element]) -> list[tuple[Node, str]]:
    """For each IRI that a query sorts by, a string that sorts alike.

    Oxigraph reads a stored string again for each comparison, but holds in memory one that the store lacks.
    """
    keys = (key for key in _sorted_by(query) if _SORTED_VARIABLE.fullmatch(text_of(key)))
    names = (name for key in keys for name in outermost(key, "var"))
    return [(each, f" (CONCAT(' ', STR({text_of(each)}))) ") for each in names if is_subject(text_of(each)[1:], group)]


def _sorted_by(query: Node) -> list[Node]:
    clauses = (clause for each in children(query) if each.type == "solution_modifier" for clause in children(each))
    return [key for each in clauses if each.type == "order_clause" for key in children(each)]
