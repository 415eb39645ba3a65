"""A store with its planner, and the plans of recent queries. Parsing can crash, so this lives in a worker."""

from functools import lru_cache

import pyoxigraph as ox

from shinar.ontology.vocabulary import prefixes
from shinar.release.errors import RefusedError
from shinar.sparql import guard
from shinar.sparql.estimates import Estimator
from shinar.sparql.planner import plan
from shinar.sparql.statistics import Statistics
from shinar.sparql.syntax import UnplannableError

_PLANS_KEPT = 1000
_LONGEST_KEPT = 10_000


class Engine:
    def __init__(self, store: ox.Store, statistics: Statistics, base_iri: str) -> None:
        self.store = store
        self.base_iri = base_iri
        self.prefixes = prefixes(base_iri)
        self._estimator = Estimator(store, statistics)
        self._kept = lru_cache(_PLANS_KEPT)(self._plan)

    def planned(self, query: str, whole_store: bool = True) -> str:
        """The query to run in its place. Raises RefusedError, and SyntaxError with a place in the query as written."""
        return (self._kept if len(query) <= _LONGEST_KEPT else self._plan)(query, whole_store)

    def _plan(self, query: str, whole_store: bool) -> str:
        guard.check(query, self.prefixes, self.base_iri)
        guard.parse_only(query, self.prefixes, self.base_iri)
        try:
            planned = plan(query, self._estimator, self.prefixes, whole_store=whole_store)
            # The two parsers may disagree on where a string ends, so what will run is checked too.
            guard.check(planned, self.prefixes, self.base_iri)
            guard.parse_only(planned, self.prefixes, self.base_iri)
        except UnplannableError as error:
            return f"{query}\n# It runs as written: {error}."
        except (SyntaxError, RefusedError):
            return f"{query}\n# It runs as written: its plan would not be valid."
        return planned
