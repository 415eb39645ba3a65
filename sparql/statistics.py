"""What the planner knows of a store: counted once, and kept with the release."""

from collections import defaultdict
from itertools import islice
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import msgspec
import pyoxigraph as ox

from shinar.ontology.vocabulary import NAMESPACES
from shinar.release.files import FORMAT

# An object with this many subjects is a hub.
HUB = 100
TYPE = NAMESPACES["rdf"] + "type"

_SAMPLED_TRIPLES = 50_000
_SAMPLED_OF_A_PREDICATE = 40
_SAMPLED_FOR_HUBS = 1_000_000
_MOST_FAN = 2000
_MOST_COMMON_OBJECTS = 2000


class Predicate(msgspec.Struct):
    triples: int
    # How many objects a typical subject has, and how many subjects a typical object.
    fan_out: float
    fan_in: float
    # Exact counts for its commonest objects, by their N-Triples form.
    common: dict[str, int]


class Statistics(msgspec.Struct):
    format: int
    triples: int
    predicates: dict[str, Predicate]


def statistics_file(store: Path) -> Path:
    return store.with_name("statistics.json")


def gather(store: ox.Store) -> Statistics:
    # Subjects are stored by their hashes, so the first ones are a random sample.
    sampled, hubs = defaultdict(list), defaultdict(list)
    for quad in islice(store.quads_for_pattern(None, None, None, ox.DefaultGraph()), _SAMPLED_TRIPLES):
        sampled[quad.predicate].append(quad)
    sample = f"SELECT * {{ ?s ?p ?o }} LIMIT {_SAMPLED_FOR_HUBS}"
    for predicate, value, _ in _counts(store, "?p ?o", sample, "HAVING (COUNT(*) > 4) ORDER BY DESC(?n)"):
        if isinstance(value, ox.NamedNode | ox.Literal):
            hubs[predicate].append(str(value))
    predicates = {}
    for predicate, triples in _counts(store, "?p", "?s ?p ?o"):
        quads = sampled[predicate] or list(
            islice(store.quads_for_pattern(None, predicate, None), _SAMPLED_OF_A_PREDICATE)
        )
        quads = quads[:: -(-len(quads) // _SAMPLED_OF_A_PREDICATE)]
        fan_out = geometric_mean(_fan(store, quad.subject, predicate, None) for quad in quads)
        fan_in = geometric_mean(_fan(store, None, predicate, quad.object) for quad in quads)
        # Only where objects are mostly shared is there room to count them all.
        shared = fan_in >= HUB or predicate.value == TYPE
        pattern = f"?s {predicate} ?o"
        if not shared:
            pattern = f"VALUES ?o {{ {' '.join(hubs[predicate][:_MOST_COMMON_OBJECTS])} }} LATERAL {{ {pattern} }}"
        rows = _counts(store, "?o", pattern, f"ORDER BY DESC(?n) ?o LIMIT {_MOST_COMMON_OBJECTS}")
        common = {str(value): int(number.value) for value, number in rows if shared or int(number.value) >= HUB}
        if fan_in >= HUB:
            fan_in = max(fan_in, sum(common.values()) / len(common))
        predicates[predicate.value] = Predicate(int(triples.value), round(fan_out, 2), round(fan_in, 2), common)
    return Statistics(FORMAT, sum(each.triples for each in predicates.values()), dict(sorted(predicates.items())))


def _counts(store: ox.Store, key: str, pattern: str, rest: str = "") -> Any:
    return store.query(f"SELECT {key} (COUNT(*) AS ?n) {{ {pattern} }} GROUP BY {key} {rest}")


def _fan(store: ox.Store, subject: Any, predicate: Any, value: Any) -> int:
    return len(list(islice(store.quads_for_pattern(subject, predicate, value, ox.DefaultGraph()), _MOST_FAN)))
