"""How many rows a triple pattern gives for each row before it."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

import pyoxigraph as ox

from shinar.sparql.labels import Labels
from shinar.sparql.statistics import HUB, TYPE, Predicate, Statistics
from shinar.sparql.syntax import NAMES, Element, Node, children, text_of, variable

Term = ox.NamedNode | ox.Literal

_STRING = re.compile(r'''("""|\'{3}|"|')((?:(?!\1)[^\\]|\\[tbnrf"'\\])*)\1(?:@([A-Za-z0-9-]+))?''')
_ESCAPED = dict(zip("tbnrf", "\t\b\n\r\f", strict=True))
_ABSENT = Predicate(0, 0.0, 0.0, {})
# For a variable in the predicate's place.
_FAN_OUT, _FAN_IN = 20.0, 50.0
# The share of rows that pass a pattern whose two ends they already bind.
_CLOSING = 0.2
_DEPTH = 6


def constant(term: str, prefixes: Mapping[str, str]) -> Term | None:
    """An IRI or a string, if it is spelt with no datatype and no relative address."""
    with suppress(ValueError, KeyError):
        if term == "a":
            return ox.NamedNode(TYPE)
        if string := _STRING.fullmatch(term):
            text = re.sub(r"\\(.)", lambda escape: _ESCAPED.get(escape[1], escape[1]), string[2])
            return ox.Literal(text, language=string[3])
        if term.startswith("<"):
            return ox.NamedNode(term[1:-1])
        prefix, colon, local = term.partition(":")
        if colon and "\\" not in local:
            return ox.NamedNode(prefixes[prefix] + local)
    return None


class Estimator:
    """It never reads the store, so a plan depends only on which of a query's terms are hubs."""

    def __init__(self, statistics: Statistics, labels: Labels | None, base_iri: str) -> None:
        self.base_iri = base_iri
        self.statistics = statistics
        self.labels = labels
        # The links to each hub, by its N-Triples form.
        self.hubs: Counter[str] = Counter()
        self._uncommon = {}
        for name, known in statistics.predicates.items():
            self.hubs.update(known.common)
            self._uncommon[name] = min(known.fan_in, HUB, known.triples - sum(known.common.values()))

    def rows(self, triple: Element, from_subject: bool, from_object: bool, prefixes: Mapping[str, str]) -> float:
        """Given which of its ends are constants or already bound."""
        subject, verb, value = (None if variable(term) else constant(term, prefixes) for term in triple.terms)
        if triple.node.type not in NAMES:
            if from_subject or from_object:
                fan = self._fan(triple.node, from_subject, prefixes, subject if from_subject else value)
                return min(fan, _CLOSING) if from_subject and from_object else fan
            return self.statistics.triples
        known = self._predicate(verb)
        matching = known.fan_in if value is None else self._matching(verb, value)
        if from_subject and from_object:
            return _CLOSING if value is None else min(1.0, max(0.01, matching * known.fan_out / max(1, known.triples)))
        if from_subject:
            return known.fan_out
        return matching if from_object else known.triples

    def _predicate(self, verb: Term | None) -> Predicate:
        return self.statistics.predicates.get(verb.value, _ABSENT) if verb else _ABSENT

    def _matching(self, verb: Term | None, value: Term) -> float:
        return self._predicate(verb).common.get(str(value)) or (self._uncommon.get(verb.value, 0) if verb else 0)

    def _fan(self, path: Node, forward: bool, prefixes: Mapping[str, str], start: Term | None = None) -> float:
        """How many nodes a path leads to from one."""
        if path.type == "var":
            return _FAN_OUT if forward else max(_FAN_IN, self.hubs[str(start)])
        if path.type == "binary_path":
            left, right = children(path)
            if any(child.type == "|" for child in path.children):
                return self._fan(left, forward, prefixes, start) + self._fan(right, forward, prefixes, start)
            first, second = (left, right) if forward else (right, left)
            return self._fan(first, forward, prefixes, start) * self._fan(second, forward, prefixes)
        kinds = {child.type: child for child in children(path)}
        forward ^= kinds.pop("path_inverse", None) is not None
        repeat = kinds.pop("path_mod", None)
        step = next(iter(kinds.values()), None)
        if step and step.type in ("binary_path", "path_element"):
            fan = self._fan(step, forward, prefixes, start)
        elif step and step.type not in ("prefixed_name", "iri_reference"):
            fan = _FAN_OUT if forward else _FAN_IN
        else:
            verb = constant(text_of(step) if step else "a", prefixes)
            known = self._predicate(verb)
            fan = known.fan_out if forward else known.fan_in if start is None else self._matching(verb, start)
        if repeat is None:
            return fan
        return (
            1 + fan if text_of(repeat) == "?" else min(_DEPTH * max(1.0, fan) ** 3, self.statistics.triples / 100 + 1)
        )
