"""What a filter says of the terms that a variable can have. The filter stays, so a superset will do."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pyoxigraph as ox

from shinar.sparql.estimates import constant
from shinar.sparql.syntax import Node, children, text_of

_CONSTANTS = ("iri_reference", "prefixed_name", "rdf_literal")
# With no alternative anywhere: plain characters of which none may be left out, and perhaps the end.
_ANCHORED = re.compile(r"(?!.*\|)\^((?:[^\\.^$?*+()\[\]{}](?![?*{]))+)(\$\Z)?", re.DOTALL)


class Search(NamedTuple):
    text: str
    whole: bool


class Conditions:
    """Of the filters of one group, each by the variable's name."""

    def __init__(self, expressions: list[Node], prefixes: Mapping[str, str]) -> None:
        self._prefixes = prefixes
        # IRIs or strings, for which `=` means the same term, as they were written.
        self.terms: dict[str, list[str]] = {}
        self.searches: dict[str, Search] = {}
        self.languages: dict[str, str] = {}
        for expression in expressions:
            for condition in _conjuncts(expression):
                self._read(_operator(condition), children(condition))

    def _read(self, operator: str, parts: list[Node]) -> None:
        if operator in ("=", "SAMETERM") and len(parts) == 2:
            self._equal(*parts)
            self._equal(*reversed(parts))
        elif operator == "IN" and len(parts) == 2 and parts[1].type == "expression_list":
            self._equal(parts[0], *children(parts[1]))
        elif operator in ("STRSTARTS", "REGEX") and (name := _spelling_of(parts[0])):
            text, *flags = map(self._string, parts[1:])
            if text and operator == "STRSTARTS":
                self.searches.setdefault(name, Search(text, False))
            elif text and flags in ([], [""], ["i"]) and (start := _ANCHORED.match(text)):
                self.searches.setdefault(name, Search(start[1], bool(start[2])))

    def _equal(self, left: Node, *values: Node) -> None:
        if left.type == "var":
            if values and all(each.type in _CONSTANTS and constant(text_of(each), self._prefixes) for each in values):
                self.terms[text_of(left)[1:]] = list(map(text_of, values))
        elif len(values) == 1 and (text := self._string(values[0])) is not None:
            if name := _spelling_of(left):
                self.searches[name] = Search(text, True)
            elif _operator(left) == "LANG" and (argument := _bare(children(left)[0])).type == "var":
                self.languages[text_of(argument)[1:]] = text

    def _string(self, node: Node) -> str | None:
        term = constant(text_of(node), self._prefixes) if node.type == "rdf_literal" else None
        return term.value if isinstance(term, ox.Literal) else None


def _bare(node: Node) -> Node:
    return _bare(children(node)[0]) if node.type == "bracketted_expression" else node


def _operator(node: Node) -> str:
    """Or the name of the function that it calls."""
    return " ".join(each.type.upper() for each in node.children if not each.is_named and each.type not in "(,)")


def _conjuncts(node: Node) -> Iterator[Node]:
    if _operator(node := _bare(node)) == "&&":
        for part in children(node):
            yield from _conjuncts(part)
    else:
        yield node


def _spelling_of(node: Node) -> str | None:
    """The variable whose text an expression is, in some case."""
    while _operator(node := _bare(node)) in ("STR", "LCASE", "UCASE"):
        node = children(node)[0]
    return text_of(node)[1:] if node.type == "var" else None
