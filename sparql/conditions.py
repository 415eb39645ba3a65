"""What a filter says of the terms that a variable can have. The filter stays, so a superset will do."""

import re
from collections.abc import Iterator, Mapping
from functools import reduce
from operator import and_
from typing import NamedTuple, TypeVar

import pyoxigraph as ox

from shinar.sparql.estimates import constant
from shinar.sparql.scopes import mentioned
from shinar.sparql.syntax import CONSTANTS, Element, Node, children, text_of

T = TypeVar("T")

# Whether the text must come first, and last.
_PLACES = {"STRSTARTS": (True, False), "STRENDS": (False, True), "CONTAINS": (False, False)}
_CASES = ("STR", "LCASE", "UCASE")
_STRICT = (*_CASES, "LANG", "STRLANG", "STRDT", "IRI", "URI", "CONCAT", "REPLACE", "STRBEFORE", "STRAFTER")
# A part of a regular expression: plain characters of which none may be left out, or something that may be skipped.
_REGEX_PART = re.compile(
    r"(?P<plain>(?:[^\\.^$?*+()\[\]{}|](?![?*+{]))+)|\[[^\\\[\]]+\]|\([^\\()\[\]?][^\\()\[\]]*\)|\{[\d,]+\}|\\[bBdDsSwW.]"
    r"|[^\\()\[\]{}|]|(?P<unknown>.)",
    re.DOTALL,
)

_ONE_CHOICE = re.compile(r"([^\\()\[\]|]*)\(([^\\()\[\]?]*)\)(?![?*+{])([^\\()\[\]|]*)")


class Search(NamedTuple):
    text: str
    starts: bool
    ends: bool
    # The whole, in this very case.
    exact: bool = False


class Conditions(NamedTuple):
    """By the variable's name, what it must be one of."""

    # IRIs or strings, for which `=` means the same term. These and the languages are as they were written.
    terms: dict[str, list[str]] = {}  # noqa: RUF012
    searches: dict[str, list[Search]] = {}  # noqa: RUF012
    languages: dict[str, list[str]] = {}  # noqa: RUF012
    # Each a variable, and an expression that it equals and that fails until all its own variables are bound.
    formulas: tuple[tuple[str, Node], ...] = ()
    # The groups that must have a match.
    witnesses: tuple[Node, ...] = ()

    def __and__(self, other: "Conditions") -> "Conditions":
        return Conditions(
            self.terms | other.terms,
            self.searches | other.searches,
            self.languages | other.languages,
            self.formulas + other.formulas,
            self.witnesses + other.witnesses,
        )

    def __or__(self, other: "Conditions") -> "Conditions":
        def either(mine: dict[str, list[T]], theirs: dict[str, list[T]]) -> dict[str, list[T]]:
            return {name: mine[name] + theirs[name] for name in mine if name in theirs}

        return Conditions(
            either(self.terms, other.terms),
            either(self.searches, other.searches),
            either(self.languages, other.languages),
        )


NO_CONDITIONS = Conditions()


class Filters:
    """Those of a group, read with what its VALUES and BINDs say of their variables."""

    def __init__(self, group: list[Element], prefixes: Mapping[str, str], outer: frozenset[str] = frozenset()) -> None:
        self._group = group
        self._prefixes = prefixes
        self._listed = {name: values for each in group for name, values in each.columns.items()}
        self._bound: dict[str, Node] = {}
        for bind in (each for each in group if each.kind == "bind"):
            expression, name = children(bind.node)
            # If the expression fails, another pattern could give the variable a value.
            others = outer | mentioned([each for each in group if each is not bind])
            # An EXISTS here would see fewer variables than a filter's does.
            if text_of(name)[1:] not in others and "{" not in text_of(expression):
                self._bound[text_of(name)[1:]] = expression

    def conditions(self) -> Conditions:
        filters = (self._of(children(each.node)[0]) for each in self._group if each.kind == "filter")
        return reduce(and_, filters, NO_CONDITIONS)

    def cases(self) -> Iterator[list[tuple[str, Conditions]]]:
        """For each filter that is a disjunction, its alternatives, with what each says."""
        for each in self._group:
            if each.kind == "filter" and len(found := _disjuncts(children(each.node)[0])) > 1:
                yield [(text_of(one), self._of(one)) for one in found]

    def listing(self, name: str, values: list[Node]) -> Conditions:
        """That a variable is one of some values."""
        known = all(each.type in CONSTANTS and constant(text_of(each), self._prefixes) for each in values)
        return Conditions(terms={name: list(map(text_of, values))}) if values and known else NO_CONDITIONS

    def _of(self, expression: Node) -> Conditions:
        operator, parts = _operator(expression := self._bare(expression)), children(expression)
        if operator in ("&&", "||"):
            left, right = map(self._of, parts)
            return left & right if operator == "&&" else left | right
        if operator in ("=", "SAMETERM") and len(parts) == 2:
            return self._one_of(parts[0], parts[1:]) & self._one_of(parts[1], parts[:1])
        if operator == "IN" and len(parts) == 2 and parts[1].type == "expression_list":
            return self._one_of(parts[0], children(parts[1]))
        if operator == "EXISTS":
            return Conditions(witnesses=(parts[0],))
        if operator == "LANGMATCHES" and _operator(self._bare(parts[0])) == "LANG":
            ranges = self._values(parts[1:])
            return NO_CONDITIONS if any("*" in text_of(each) for each in ranges) else self._one_of(parts[0], ranges)
        if operator in (*_PLACES, "REGEX") and (name := self._spelling_of(parts[0])):
            if operator in _PLACES:
                searches = [Search(text, *_PLACES[operator]) for text in self._strings(parts[1:], any_case=True)]
            else:
                patterns = (
                    self._strings(parts[1:2]) if self._strings(parts[2:]) in ([""], ["i"]) or not parts[2:] else []
                )
                searches = [_required(each) for pattern in patterns for each in _alternatives(pattern)]
            if searches and all(each.text for each in searches):
                return Conditions(searches={name: searches})
        return NO_CONDITIONS

    def _one_of(self, left: Node, values: list[Node]) -> Conditions:
        """That an expression equals one of some values."""
        left, texts = self._bare(left), self._strings(values)
        if left.type == "var":
            formulas = tuple((text_of(left)[1:], each) for each in values if len(values) == 1 and _is_strict(each))
            listed = self.listing(text_of(left)[1:], self._values(values))
            return listed if listed.terms else Conditions(formulas=formulas)
        values = self._values(values)
        of_a_variable = bool(children(left)) and (inner := self._bare(children(left)[0])).type == "var"
        if (name := self._spelling_of(left)) and (spellings := self._strings(values, any_case=True)):
            exact = bool(texts) and of_a_variable and _operator(left) == "STR"
            return Conditions(searches={name: [Search(text, True, True, exact) for text in spellings]})
        if texts and of_a_variable and _operator(left) == "LANG":
            return Conditions(languages={text_of(inner)[1:]: list(map(text_of, values))})
        return NO_CONDITIONS

    def _values(self, nodes: list[Node]) -> list[Node]:
        """With its listed values for a variable."""
        return [
            value for each in nodes for value in (each.type == "var" and self._listed.get(text_of(each)[1:])) or [each]
        ]

    def _strings(self, nodes: list[Node], *, any_case: bool = False) -> list[str]:
        """None of them, unless all are strings."""
        nodes = list(map(self._uncased, nodes)) if any_case else nodes
        terms = [each.type == "rdf_literal" and constant(text_of(each), self._prefixes) for each in self._values(nodes)]
        return [each.value for each in terms if isinstance(each, ox.Literal)] if all(terms) else []

    def _bare(self, node: Node) -> Node:
        if node.type == "var" and text_of(node)[1:] in self._bound:
            return self._bare(self._bound[text_of(node)[1:]])
        return self._bare(children(node)[0]) if node.type == "bracketted_expression" else node

    def _uncased(self, node: Node) -> Node:
        while _operator(node := self._bare(node)) in _CASES:
            node = children(node)[0]
        return node

    def _spelling_of(self, node: Node) -> str | None:
        """The variable whose text an expression is, in some case."""
        return text_of(node)[1:] if (node := self._uncased(node)).type == "var" else None


def _disjuncts(node: Node) -> list[Node]:
    if node.type == "bracketted_expression" or _operator(node) == "||":
        return [each for part in children(node) for each in _disjuncts(part)]
    return [node]


def _is_strict(node: Node) -> bool:
    if node.type in ("var", *CONSTANTS):
        return True
    return (node.type in ("expression_list", "bracketted_expression") or _operator(node) in _STRICT) and all(
        map(_is_strict, children(node))
    )


def _alternatives(pattern: str) -> list[str]:
    if choice := _ONE_CHOICE.fullmatch(pattern):
        return [choice[1] + each + choice[3] for each in choice[2].split("|")]
    return [pattern] if re.search(r"[\\(\[]", pattern) else pattern.split("|")


def _required(pattern: str) -> Search:
    """A text that every match of a regular expression has, which is empty if it is hard to tell.

    >>> _required("^un.*able$"), _required("colou?r").text, _required("a|b").text
    (Search(text='able', starts=False, ends=True, exact=False), 'colo', '')
    """
    parts = list(_REGEX_PART.finditer(pattern))
    runs = (
        Search(each[0], pattern[: each.start()] == "^", pattern[each.end() :] == "$") for each in parts if each["plain"]
    )
    known = [] if any(each["unknown"] for each in parts) else list(runs)
    return max(known, key=lambda each: len(each.text) + each.starts, default=Search("", False, False))


def _operator(node: Node) -> str:
    """Or the name of the function that it calls."""
    return " ".join(each.type.upper() for each in node.children if not each.is_named and each.type not in "(,)")
