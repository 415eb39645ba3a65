"""Babelfy (Moro, Raganato and Navigli, 2014), from the interpretation graph on."""

from typing import NamedTuple

import numpy as np

from shinar.disambiguation import scratch
from shinar.disambiguation.compiled import compiled
from shinar.disambiguation.context import Context, Ranking
from shinar.disambiguation.matrices import Csr
from shinar.release.arrays import Array

MOST_WORDS = 5
# The paper keeps what a walk with restart 0.85 visits 100 times in a million steps. Our walks restart less
# often and reach a node two steps away 0.85 / 0.15 times as much, so its 1e-4 is about our 6e-4. This cut
# is the best near that on the tuning sets.
LEAST_SHARE = 1e-3

# The paper's mu and theta, for word senses and for entities.
MOST_CANDIDATES = (10, 5)
THRESHOLDS = (0.8, 0.0)


class Graph(NamedTuple):
    """A node is a meaning of a fragment. Each edge is listed at both its ends.

    A repeated fragment would have the same edges each time, so it is there once.
    """

    # By fragment.
    nodes: Array
    # By node.
    fragment: Array
    synset: Array
    indptr: Array
    neighbours: Array


def rank(context: Context, signatures: Csr, is_entity: Array, *, densest: bool = True) -> Ranking:
    """A candidate's score is its share of its fragment's. Below the threshold all get 0, and the commonest wins."""
    with scratch.zeros(len(is_entity), np.int32) as head:
        graph = Graph(*interpretation_graph(context, signatures, head))
        head[graph.synset] = 0
    # A fragment is a name when every meaning of it is an entity.
    kinds = np.minimum.reduceat(is_entity[graph.synset], graph.nodes[:-1]).astype(np.int64)
    alive = (
        densest_subgraph(graph, np.array(MOST_CANDIDATES)[kinds]) if densest else np.ones(len(graph.synset), np.bool_)
    )
    chosen, scores = _select(graph, alive, np.array(THRESHOLDS)[kinds])
    nodes = np.repeat(context.indptr[context.term] - context.starts[:-1], np.diff(context.starts))
    return Ranking(scores[nodes + np.arange(len(nodes))], chosen[context.term], np.zeros(len(context.term)))


@compiled
def interpretation_graph(context: Context, signatures: Csr, head: Array) -> tuple[Array, Array, Array, Array, Array]:
    """Links each node to the nodes of other fragments whose meaning is in its signature."""
    nodes, synset, size = context.indptr, context.candidates["synset"].copy(), len(context.candidates)
    fragment, following = np.empty(size, np.int32), np.empty(size, np.int32)
    for term in range(len(nodes) - 1):
        for node in range(nodes[term], nodes[term + 1]):
            # The nodes of one synset form a list, numbered from 1.
            fragment[node], following[node], head[synset[node]] = term, head[synset[node]], node + 1

    indptr, neighbours = np.zeros(size + 1, np.int64), np.empty(0, np.int32)
    filled = np.zeros(size, np.int64)
    for counting in (True, False):
        for node in range(size):
            for entry in range(signatures.indptr[synset[node]], signatures.indptr[synset[node] + 1]):
                other = head[signatures.indices[entry]] - 1 if signatures.weights[entry] >= LEAST_SHARE else -1
                while other >= 0:
                    if context.lemma[fragment[other]] != context.lemma[fragment[node]]:
                        if not counting:
                            neighbours[filled[node]], neighbours[filled[other]] = other, node
                        filled[node] += 1
                        filled[other] += 1
                    other = following[other] - 1
        if counting:
            indptr[1:] = np.cumsum(filled)
            filled[:] = indptr[:-1]
            neighbours = np.empty(indptr[-1], np.int32)
    return nodes, fragment, synset, indptr, neighbours


@compiled
def _strength(graph: Graph, alive: Array, node: int, touched_by: Array) -> tuple[int, int]:
    """A node's degree, and that times the number of fragments that it touches."""
    degree = touched = 0
    for edge in range(graph.indptr[node], graph.indptr[node + 1]):
        other = graph.neighbours[edge]
        if alive[other]:
            degree += 1
            touched += not touched_by[graph.fragment[other]]
            touched_by[graph.fragment[other]] = True
    for edge in range(graph.indptr[node], graph.indptr[node + 1]):
        touched_by[graph.fragment[graph.neighbours[edge]]] = False
    return degree, degree * touched


@compiled
def densest_subgraph(graph: Graph, most: Array) -> Array:
    """Drops the weakest meaning of the most ambiguous fragment until none has more than its `most`.

    Returns the nodes of the graph of highest average degree on the way.
    """
    alive, touched_by = np.ones(len(graph.synset), np.bool_), np.zeros(len(most), np.bool_)
    left = graph.nodes[1:] - graph.nodes[:-1]
    ambiguity = np.where(left > most, left, 0)
    dropped = np.empty(len(alive), np.int64)
    degrees, drops = len(graph.neighbours), 0
    best_density, best_drops = degrees / len(alive), 0
    while ambiguity.any():
        fragment = ambiguity.argmax()
        weakest, weakest_degree, least = -1, 0, np.inf
        for node in range(graph.nodes[fragment], graph.nodes[fragment + 1]):
            if alive[node]:
                degree, strength = _strength(graph, alive, node, touched_by)
                # Candidates are listed commonest first, so a tie drops the rarer.
                if strength <= least:
                    weakest, weakest_degree, least = node, degree, strength
        alive[weakest], dropped[drops] = False, weakest
        drops += 1
        degrees -= 2 * weakest_degree
        ambiguity[fragment] = ambiguity[fragment] - 1 if ambiguity[fragment] - 1 > most[fragment] else 0
        density = degrees / (len(alive) - drops)
        if density > best_density:
            best_density, best_drops = density, drops
    for node in dropped[best_drops:drops]:
        alive[node] = True
    return alive


@compiled
def _select(graph: Graph, alive: Array, thresholds: Array) -> tuple[Array, Array]:
    chosen, scores = np.zeros(len(thresholds), np.int64), np.zeros(len(alive))
    touched_by = np.zeros(len(thresholds), np.bool_)
    for fragment in range(len(thresholds)):
        own = scores[graph.nodes[fragment] : graph.nodes[fragment + 1]]
        for place in range(len(own)):
            node = graph.nodes[fragment] + place
            own[place] = _strength(graph, alive, node, touched_by)[1] if alive[node] else 0
        own /= max(1.0, own.sum())
        if own.max() >= thresholds[fragment]:
            chosen[fragment] = own.argmax()
        else:
            own[:] = 0
    return chosen, scores
