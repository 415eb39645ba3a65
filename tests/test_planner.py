"""The planner against no planner: on random queries, and on W3C's."""

import re
import tarfile

import pyoxigraph as ox
import pytest
from queries import HEADS, LITERALS, NODES, OPEN, Queries, answer, engine_of

from shinar import Limits
from shinar.sparql.engine import Engine
from shinar.sparql.statistics import gather


@pytest.mark.parametrize("seed", range(4))
def test_random_queries_have_the_same_answers(seed, tmp_path):
    store = (queries := Queries(seed)).store()
    engine, rewritten, answered = engine_of(store, tmp_path), 0, 0
    for _ in range(500):
        query = queries.query()
        expected, planned = answer(store, query), engine.prepare(query).text
        assert answer(store, planned) == expected, f"{query}\n\n{planned}"
        rewritten += "LATERAL" in planned
        answered += bool(expected[1])
        # The same shape with other terms takes the plan that was kept.
        terms = dict(zip(OPEN, queries.random.sample(OPEN[:5], 5) + queries.random.sample(OPEN[5:], 2), strict=True))
        other = re.sub("|".join(OPEN), lambda found, terms=terms: terms[found[0]], query)
        assert answer(store, engine.prepare(other).text) == answer(store, other), other
    assert min(rewritten, answered) > 150


def test_random_alternatives_have_the_same_answers(tmp_path):
    store = (queries := Queries(0)).store()
    # So that a scan costs more than the look-ups.
    store.load("".join(f"<x:s{each}> <x:p> <x:o{each}> ." for each in range(60)), ox.RdfFormat.TURTLE)
    engine, split = engine_of(store, tmp_path), 0
    for _ in range(800):
        tests = [f"{queries.one(['?a', '?b', '?c'])} = {queries.one(NODES * 3, LITERALS)}" for _ in range(2)]
        tests.insert(queries.one([0, 1, 2]), queries.one([tests[0]] * 3, [queries.condition(1)]))
        query = (
            queries.one(HEADS) % f"{{ ?a ?v ?b . {queries.one([queries.triple(), ''])} FILTER ({' || '.join(tests)}) }}"
        )
        planned = engine.prepare(query).text
        assert answer(store, planned) == answer(store, query), f"{query}\n\n{planned}"
        split += "COALESCE(!" in planned
    assert split > 40


def test_w3c_s_queries_have_the_same_answers(samples, tmp_path):
    with tarfile.open(samples / "conformance/w3c-sparql-tests.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    compared = rewritten = 0
    for manifest in sorted(tmp_path.rglob("manifest.ttl")):
        tests = ox.Store()
        tests.load(path=manifest, base_iri=manifest.as_uri(), lenient=True)
        space = {"qt": "http://www.w3.org/2001/sw/DataAccess/tests/test-query#"}
        for action, address in tests.query("SELECT ?action ?query { ?action qt:query ?query }", prefixes=space):
            query, store = (manifest.parent / address.value.rpartition("/")[2]).read_text(encoding="utf-8"), ox.Store()
            if "SERVICE" in query.upper():
                continue
            for quad in tests.quads_for_pattern(action, None, None):
                if (role := quad.predicate.value.removeprefix(space["qt"])) in ("data", "graphData"):
                    data = manifest.parent / quad.object.value.rpartition("/")[2]
                    store.load(path=data, base_iri=data.as_uri(), to_graph=quad.object if role == "graphData" else None)
            engine = Engine(store, gather(store), address.value, Limits())
            try:
                expected = answer(store, query, base_iri=address.value)
            except (SyntaxError, RuntimeError):
                continue
            # Some make new blank nodes or random values on each run.
            if expected == answer(store, query, base_iri=address.value):
                planned = engine.prepare(query).text
                assert answer(store, planned, base_iri=address.value) == expected, f"{address}\n{planned}"
                compared, rewritten = compared + 1, rewritten + ("LATERAL" in planned)
    assert (compared > 450, rewritten > 80) == (True, True), (compared, rewritten)
