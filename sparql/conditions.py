"""What a filter says of the terms that a variable can have. The filter stays, so a superset will do."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import pyoxigraph as ox

from shinar.sparql.estimates import constant
from shinar.sparql.syntax import Node, children, text_of

T = TypeVar("T")

_CONSTANTS = ("iri_reference", "prefixed_name", "rdf_literal")
# With no alternative anywhere: plain characters of which none may be left out, and perhaps the end.
_ANCHORED = re.compile(r"(?!.*\|)\^((?:[^\\.^$?*+()\[\]{}](?![?*{]))+)(\$\Z)?", re.DOTALL)


class Search(NamedTuple):
    text: str
    whole: bool
    # In this very case.
    exact: bool = False


class Conditions(NamedTuple):
    """By the variable's name, what it must be one of."""

    # IRIs or strings, for which `=` means the same term. These and the languages are as they were written.
    terms: dict[str, list[str]]
    searches: dict[str, list[Search]]
    languages: dict[str, list[str]]

    def __and__(self, other: "Conditions") -> "Conditions":
        return Conditions(self.terms | other.terms, self.searches | other.searches, self.languages | other.languages)

    def __or__(self, other: "Conditions") -> "Conditions":
        def either(mine: dict[str, list[T]], theirs: dict[str, list[T]]) -> dict[str, list[T]]:
            return {name: mine[name] + theirs[name] for name in mine if name in theirs}

        return Conditions(
            either(self.terms, other.terms),
            either(self.searches, other.searches),
            either(self.languages, other.languages),
        )


NO_CONDITIONS = Conditions({}, {}, {})


def conditions_of(expression: Node, prefixes: Mapping[str, str]) -> Conditions:
    operator, parts = _operator(expression := _bare(expression)), children(expression)
    if operator in ("&&", "||"):
        left, right = (conditions_of(part, prefixes) for part in parts)
        return left & right if operator == "&&" else left | right
    if operator in ("=", "SAMETERM") and len(parts) == 2:
        return one_of(parts[0], parts[1:], prefixes) & one_of(parts[1], parts[:1], prefixes)
    if operator == "IN" and len(parts) == 2 and parts[1].type == "expression_list":
        return one_of(parts[0], children(parts[1]), prefixes)
    if operator == "LANGMATCHES" and _operator(_bare(parts[0])) == "LANG" and "*" not in text_of(parts[1]):
        return one_of(parts[0], parts[1:], prefixes)
    if operator in ("STRSTARTS", "REGEX") and (name := _spelling_of(parts[0])):
        text, *flags = (_string(each, prefixes) for each in parts[1:])
        if text and operator == "STRSTARTS":
            return Conditions({}, {name: [Search(text, False)]}, {})
        if text and flags in ([], [""], ["i"]) and (start := _ANCHORED.match(text)):
            return Conditions({}, {name: [Search(start[1], bool(start[2]))]}, {})
    return NO_CONDITIONS


def one_of(left: Node, values: list[Node], prefixes: Mapping[str, str]) -> Conditions:
    """That an expression equals one of some values."""
    left, texts = _bare(left), [text for each in values if (text := _string(each, prefixes)) is not None]
    if not values or not all(each.type in _CONSTANTS and constant(text_of(each), prefixes) for each in values):
        return NO_CONDITIONS
    if left.type == "var":
        return Conditions({text_of(left)[1:]: list(map(text_of, values))}, {}, {})
    if len(texts) == len(values) and (name := _spelling_of(left)):
        exact = _operator(left) == "STR" and _bare(children(left)[0]).type == "var"
        return Conditions({}, {name: [Search(text, True, exact) for text in texts]}, {})
    if len(texts) == len(values) and _operator(left) == "LANG" and (of := _bare(children(left)[0])).type == "var":
        return Conditions({}, {}, {text_of(of)[1:]: list(map(text_of, values))})
    return NO_CONDITIONS


def _string(node: Node, prefixes: Mapping[str, str]) -> str | None:
    term = constant(text_of(node), prefixes) if node.type == "rdf_literal" else None
    return term.value if isinstance(term, ox.Literal) else None


def _bare(node: Node) -> Node:
    return _bare(children(node)[0]) if node.type == "bracketted_expression" else node


def _operator(node: Node) -> str:
    """Or the name of the function that it calls."""
    return " ".join(each.type.upper() for each in node.children if not each.is_named and each.type not in "(,)")


def _spelling_of(node: Node) -> str | None:
    """The variable whose text an expression is, in some case."""
    while _operator(node := _bare(node)) in ("STR", "LCASE", "UCASE"):
        node = children(node)[0]
    return text_of(node)[1:] if node.type == "var" else None
