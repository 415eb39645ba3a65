"""What the planner knows of a store: counted once, and kept with the release."""

from collections import defaultdict
from itertools import islice
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import msgspec
import pyoxigraph as ox

from shinar.release.files import FORMAT

# A pattern with fewer matches than this is counted when a query is planned.
FEW = 100

_SAMPLED_TRIPLES = 50_000
_SAMPLED_OF_A_PREDICATE = 40
_MOST_FAN = 2000
_MOST_COMMON_OBJECTS = 2000


class Predicate(msgspec.Struct):
    triples: int
    # How many objects a typical subject has, and how many subjects a typical object.
    fan_out: float
    fan_in: float
    # Exact counts for its commonest objects, by their N-Triples form, if its objects are mostly shared.
    common: dict[str, int]


class Statistics(msgspec.Struct):
    format: int
    triples: int
    predicates: dict[str, Predicate]


def statistics_file(store: Path) -> Path:
    return store.with_name("statistics.json")


def count(store: ox.Store, subject: Any, predicate: Any, value: Any, most: int) -> int:
    return len(list(islice(store.quads_for_pattern(subject, predicate, value, ox.DefaultGraph()), most)))


def gather(store: ox.Store) -> Statistics:
    def counts(key: str, pattern: str, rest: str = "") -> Any:
        return store.query(f"SELECT {key} (COUNT(*) AS ?n) {{ {pattern} }} GROUP BY {key} {rest}")

    # Subjects are stored by their hashes, so the first ones are a random sample.
    sampled = defaultdict(list)
    for quad in islice(store.quads_for_pattern(None, None, None, ox.DefaultGraph()), _SAMPLED_TRIPLES):
        sampled[quad.predicate].append(quad)
    predicates = {}
    for predicate, triples in counts("?p", "?s ?p ?o"):
        quads = sampled[predicate] or list(
            islice(store.quads_for_pattern(None, predicate, None), _SAMPLED_OF_A_PREDICATE)
        )
        quads = quads[:: -(-len(quads) // _SAMPLED_OF_A_PREDICATE)]
        fan_out = geometric_mean(count(store, quad.subject, predicate, None, _MOST_FAN) for quad in quads)
        fan_in = geometric_mean(count(store, None, predicate, quad.object, _MOST_FAN) for quad in quads)
        common = {}
        if fan_in >= FEW:
            rows = counts("?o", f"?s {predicate} ?o", f"ORDER BY DESC(?n) ?o LIMIT {_MOST_COMMON_OBJECTS}")
            common = {str(value): int(number.value) for value, number in rows}
            fan_in = max(fan_in, sum(common.values()) / len(common))
        predicates[predicate.value] = Predicate(int(triples.value), round(fan_out, 2), round(fan_in, 2), common)
    return Statistics(FORMAT, sum(each.triples for each in predicates.values()), dict(sorted(predicates.items())))
