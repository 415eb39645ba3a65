"""Answers from the statistics a query that only counts one pattern's matches, or lists its predicates or objects."""

import re
from collections.abc import Mapping

from shinar.sparql.estimates import constant
from shinar.sparql.scopes import grouping
from shinar.sparql.statistics import Statistics
from shinar.sparql.syntax import Element, Node, Reader, children, outermost, spliced, text_of, variable, variables_in

_COUNT = re.compile(r"count\s*\(\s*(distinct\s*)?(\*|[?$]\w+)\s*\)", re.IGNORECASE)
_TALLY = "?_counted"


def counted(root: Node, statistics: Statistics, prefixes: Mapping[str, str], reader: Reader) -> str | None:
    """The query with a table of counts for its pattern, and sums for its counts."""
    form = children(root)[-1]
    parts = children(form)
    if [each.type for each in parts[:2]] != ["select_clause", "where_clause"] or _TALLY[1:] in text_of(root):
        return None
    aggregates = [each for part in (parts[0], *parts[2:]) for each in outermost(part, "aggregate")]
    is_a_set = any(each.type == "DISTINCT" for each in parts[0].children) and "(" not in text_of(parts[0])
    group = reader.group(children(parts[1])[0]) if aggregates or is_a_set else []
    if [each.kind for each in group] != ["triple"]:
        return None
    names = group[0].variables
    for aggregate in aggregates:
        asked = _COUNT.fullmatch(text_of(aggregate))
        if not asked or (asked[2] != "*" and asked[2][1:] not in names):
            return None
        # Matches are distinct, so a variable's values are too in a group that fixes the others.
        if asked[1] and not names <= {asked[2][1:], *(grouping(form) or ())}:
            return None
    sums = [(each, f"SUM({_TALLY})") for each in aggregates]
    rest = spliced(root, [*sums, (parts[1], "")])
    keys = variables_in(rest) & names
    if "{" in rest or not (aggregates or keys) or not (table := _table(group[0], keys, statistics, prefixes)):
        return None
    return spliced(root, [*sums, (parts[1], f" {{ {table} }} # from the statistics\n")])


def _table(triple: Element, keys: frozenset[str], statistics: Statistics, prefixes: Mapping[str, str]) -> str | None:
    subject, verb, value = triple.terms
    known = statistics.predicates.get(predicate.value) if (predicate := constant(verb, prefixes)) else None
    if len(triple.variables) == 3:
        key, counts = verb, {f"<{name}>": each.triples for name, each in statistics.predicates.items()}
    elif not known or not variable(subject):
        return None
    elif len(triple.variables) == 2:
        key, counts = value, known.common if keys else {"": known.triples}
        if sum(counts.values()) < known.triples or any(term.startswith(("_", "<<")) for term in counts):
            return None
    else:
        number = known.common.get(str(constant(value, prefixes)))
        key, counts = "", {} if number is None else {"": number}
    if counts and not keys:
        return f"VALUES {_TALLY} {{ {sum(counts.values())} }}"
    if counts and keys == {key[1:]}:
        return f"VALUES ({key} {_TALLY}) {{ {' '.join(f'({term} {number})' for term, number in counts.items())} }}"
    return None
