"""Our own logic against plain definitions of it, on random inputs."""

from itertools import product
from pathlib import Path
from tempfile import gettempdir

import numpy as np
import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from threadpoolctl import threadpool_info, threadpool_limits

from shinar.disambiguation import babelfy, blas, features, ranker, tagger, training
from shinar.disambiguation.request import Request
from shinar.disambiguation.signatures import RESTART, signatures, weigh_by_triangles
from shinar.disambiguation.tokens import passages
from shinar.kg.spill import undirected
from shinar.ontology.iris import slug, unslug
from shinar.release.names import fold

NODES = 9
EDGES = st.lists(st.tuples(st.integers(0, NODES - 1), st.integers(0, NODES - 1)), min_size=1, max_size=30)
SEEDS = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def dense(csr):
    matrix = np.zeros((len(csr.indptr) - 1, NODES))
    matrix[np.repeat(np.arange(len(matrix)), np.diff(csr.indptr)), csr.indices] = csr.weights
    return matrix


def weighted(edges):
    return weigh_by_triangles(undirected(Path(gettempdir()), NODES, [np.array(edges).T]).csr)


def adjacency(edges):
    matrix = np.zeros((NODES, NODES), int)
    for a, b in edges:
        matrix[a, b] = matrix[b, a] = a != b
    return matrix


@given(EDGES)
def test_an_edge_weighs_one_more_than_its_triangles(edges):
    linked = adjacency(edges)
    assert (dense(weighted(edges)) == linked * (1 + linked @ linked)).all()


@given(EDGES, st.integers(1, NODES))
def test_signatures_are_the_top_of_personalized_pagerank(edges, size):
    graph = weighted(edges)
    steps = dense(graph) / np.maximum(dense(graph).sum(1, keepdims=True), 1)
    exact = RESTART * np.linalg.inv(np.eye(NODES) - (1 - RESTART) * steps)
    np.fill_diagonal(exact, 0)
    pushed = dense(signatures(graph, 0, NODES, 1e-7, size))
    assert np.allclose(pushed[pushed > 0], exact[pushed > 0], atol=1e-4)
    assert np.allclose(pushed.sum(1), np.sort(exact)[:, -size:].sum(1), atol=1e-4)


@given(EDGES, st.integers(1, 3))
def test_the_densest_subgraph_follows_the_paper(edges, most):
    fragment = np.array([0, 0, 0, 0, 1, 1, 1, 2, 2], np.int32)
    linked = adjacency(edges) * (fragment[:, None] != fragment)
    indptr = np.cumsum([0, *linked.sum(1)])
    graph = babelfy.Graph(np.array([0, 4, 7, 9]), fragment, fragment, indptr, linked.nonzero()[1].astype(np.int32))

    def score(node, alive):
        neighbours = [other for other in alive if linked[node, other]]
        return len(neighbours) * len(set(fragment[neighbours]))

    seen = [list(range(NODES))]
    while (sizes := np.bincount(fragment[alive := seen[-1]])).max() > most:
        weakest = min((n for n in alive if fragment[n] == sizes.argmax()), key=lambda n: (score(n, alive), -n))
        seen.append([node for node in alive if node != weakest])
    densest = max(seen, key=lambda nodes: linked[np.ix_(nodes, nodes)].sum() / len(nodes))
    assert babelfy.densest_subgraph(graph, np.full(3, most)).nonzero()[0].tolist() == densest


@given(SEEDS, st.integers(1, 4))
def test_the_tagger_sums_over_every_path(random, length):
    emissions, transitions = random.random((length, 3), np.float32) + 0.01, random.random((3, 3)) + 0.01
    emissions[:, 1] *= random.integers(0, 2, length)
    classes, expected = np.array([0, 1, 1]), np.zeros((length, tagger.CLOSED + 1))
    for path in map(np.array, product(range(3), repeat=length)):
        weight = (transitions[[0, *path[:-1]], path] * emissions[range(length), path]).prod()
        expected[range(length), classes[path]] += weight
    assert np.allclose(tagger._forward_backward(emissions, transitions, classes, 0), expected / expected[0].sum())


@given(SEEDS)
def test_the_training_gradient_is_the_slope_of_the_loss(random):
    right = np.array([1, 0, 0, 1, 1, 0, 1], bool)
    examples = training.Examples(np.empty((7, 0)), right, np.array([2, 3, 2]), random.random(3) + 0.1)
    logits, step = random.normal(size=7), random.normal(size=7) * 1e-6
    value, gradient = training.softmax_loss(logits, examples)
    assert np.isclose(training.softmax_loss(logits + step, examples)[0] - value, gradient @ step, atol=1e-9)


def test_fitted_weights_rank_in_service_as_they_did_in_training(kb, tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    rows = random.normal(size=(4000, features.WIDTH)).astype(np.float32)
    rows[:, features.BIAS] = 0
    # No linear ranker can learn that a middling degree is best.
    merit = (rows[:, features.PRIOR] - 3 * np.abs(rows[:, features.DEGREE])).reshape(-1, 4)
    examples = training.examples_of(
        list(zip(rows.reshape(1000, 4, -1), merit == merit.max(1, keepdims=True), strict=True))
    )
    weights = training.with_presence(training.fit(examples, ["prior", "degree"], units=4), examples, ["prior"])
    assert (training.logits_of(weights, rows).reshape(-1, 4).argmax(1) == merit.argmax(1)).mean() > 0.9

    for module in (training, ranker):
        monkeypatch.setattr(module, "WEIGHTS", tmp_path / "weights.json")
    training.save_weights({(ranker.GRAPH, kind): weights for kind in ranker.KINDS})
    monkeypatch.setattr(ranker, "load_weights", ranker.load_weights.__wrapped__)
    [(spotter, mentions)] = kb.disambiguator.mentions(kb.disambiguator.prepare(Request("the bank of the river")))
    evidence = kb.disambiguator.ranker.evidence(spotter, mentions, None)
    bank = slice(*evidence.context.starts[:2])
    expected = softmax(training.logits_of(weights, evidence.rows[bank]))
    assert len(expected) > 1
    assert np.allclose(kb.disambiguator.ranker.rank(evidence, "en", None).scores[bank], expected, atol=0.02)


@given(st.text())
def test_a_slug_is_one_valid_segment_that_leads_back(name):
    assert unslug(slug(name)) == name
    assert not set(slug(name)) & set("/?#% ")
    assert ox.NamedNode(f"http://example.org/{slug(name)}").value.endswith(slug(name))


@given(st.text())
def test_tokens_are_ordered_slices_that_lose_no_letter(text):
    tokens = [token for passage in passages(text) for token in zip(*passage[:3], strict=True)]
    assert all(text[start:end] == spelling for spelling, start, end in tokens)
    assert [c for spelling, _, _ in tokens for c in spelling if c.isalnum()] == [c for c in text if c.isalnum()]


@given(st.text("aZéÉßİ _-’ـَ", max_size=10))
def test_folding_ignores_case_and_settles_at_once(name):
    assert fold(fold(name)) == fold(name) == fold(name.swapcase())


def test_blas_has_one_thread_until_the_last_caller_leaves():
    def threads():
        return min(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")

    with threadpool_limits(2, "blas"):
        with blas.one_thread:
            with pytest.raises(ZeroDivisionError), blas.one_thread:
                raise ZeroDivisionError
            assert threads() == 1
        assert threads() == 2
