"""A store with its planner, and the plans of recent shapes. Parsing can crash, so this lives in a worker."""

import re
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

import pyoxigraph as ox

from shinar.ontology.iris import DATASET_PATH
from shinar.ontology.vocabulary import prefixes
from shinar.release.errors import RefusedError, TooLargeError
from shinar.release.settings import Limits
from shinar.sparql import babelnet_model, guard
from shinar.sparql.estimates import Estimator
from shinar.sparql.labels import Labels
from shinar.sparql.planner import Plan, plan
from shinar.sparql.shapes import Shapes, nesting
from shinar.sparql.statistics import Statistics
from shinar.sparql.syntax import UnplannableError, children, outermost, parse, spliced, text_of

_ESCAPE = re.compile(r"\\\\|\\u((?!00[0-7]|[dD][89a-fA-F])[0-9a-fA-F]{4})")
_PLANS_KEPT = 1000
_LONGEST_KEPT = 20_000
# The parser's time can double with each level.
_QUICKLY_PARSED = 10


class Prepared(NamedTuple):
    text: str
    # The rows that it is expected to go through.
    work: float
    # Those that it may use. The engine checks each on every run.
    prefixes: dict[str, str]


class _Kept(NamedTuple):
    template: list[str | int]
    prepared: Prepared
    # The only words and ids that it is right for, if it is not right for all.
    slots: list[str] | None


def _unescaped(query: str) -> str:
    """Programs write "café" with an escape. Beyond ASCII, none can end a string or start a keyword."""
    return (
        _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else found[0], query) if "\\u" in query else query
    )


class Engine:
    def __init__(
        self, store: ox.Store, statistics: Statistics, base_iri: str, limits: Limits, labels: Labels | None = None
    ) -> None:
        self.store = store
        self.base_iri = base_iri
        self.prefixes = prefixes(base_iri)
        self._limits = limits
        self._estimator = Estimator(statistics, labels, base_iri)
        self._shapes = Shapes(base_iri, self._estimator.hubs)
        self._kept: dict[object, _Kept] = {}

    def translate(self, query: str) -> str:
        """From the model that it was written for."""
        return query

    def prepare(self, query: str, *, whole_store: bool = True, hurry: bool = False) -> Prepared:
        """The query to run in its place. In a `hurry`, one that may be slow to parse only gets its endless `work`.

        Raises ShinarError, and SyntaxError with a place in the query as written.
        """
        query = _unescaped(query)
        shape = self._shapes.of(query) if len(query) <= _LONGEST_KEPT else None
        key = shape and (shape.key, whole_store)
        if shape and (kept := self._kept.pop(key, None)) and kept.slots in (None, shape.slots):
            self._kept[key] = kept
            guard.check(text := shape.filled(kept.template), self.prefixes, self.base_iri)
            return Prepared(text, kept.prepared.work, kept.prepared.prefixes)
        if self.nesting(query) > _QUICKLY_PARSED and hurry:
            return Prepared("", inf, {})
        planned = self.plan(query, whole_store=whole_store)
        guard.check(planned.text, self.prefixes, self.base_iri)
        used = {name: iri for name, iri in self.prefixes.items() if f"{name}:" in planned.text}
        prepared = Prepared(planned.text, planned.work, self.prefixes if "\\" in query else used)
        if shape and len(planned.text) <= 2 * _LONGEST_KEPT:
            self._kept[key] = _Kept(shape.template(planned.text), prepared, None if planned.general else shape.slots)
            if len(self._kept) > _PLANS_KEPT:
                del self._kept[next(iter(self._kept))]
        return prepared

    def _without_own_graph(self, query: str) -> str:
        """The service description names the default graph, so FROM may too."""
        own = f"<{self.base_iri}{DATASET_PATH}>"
        with suppress(UnplannableError, RecursionError):
            clauses = list(outermost(root := parse(query), "dataset_clause")) if own in query else []
            if clauses and all(text_of(children(each)[0]) == own for each in clauses):
                return spliced(root, [(each, "") for each in clauses])
        return query

    def nesting(self, query: str) -> int:
        if (depth := nesting(query, self._limits.query_levels)) > self._limits.query_levels:
            raise TooLargeError(f"The query's brackets are nested past {self._limits.cite('query_levels')}.")
        return depth

    def plan(self, query: str, *, whole_store: bool = True) -> Plan:
        columns = self.check(query := _unescaped(query))
        query = self.translate(self._without_own_graph(query))
        try:
            planned = plan(query, self._estimator, self.prefixes, " ".join(map(str, columns)), whole_store=whole_store)
            # The two parsers may disagree on where a string ends, so what will run is checked too.
            self.check(planned.text)
        except UnplannableError as error:
            return Plan(f"{query}\n# It runs as written: {error}.", inf, True)
        except (SyntaxError, RefusedError):
            return Plan(f"{query}\n# It runs as written: its plan would not be valid.", inf, False)
        return planned

    def check(self, query: str) -> list[ox.Variable]:
        guard.check(query, self.prefixes, self.base_iri)
        return guard.parse_only(query, self.prefixes, self.base_iri)


class BabelNetEngine(Engine):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.prefixes |= babelnet_model.PREFIXES
        self._shapes = Shapes(self.base_iri, self._estimator.hubs, babelnet_model.PINNED)

    def translate(self, query: str) -> str:
        return babelnet_model.in_our_model(query, self.base_iri)
