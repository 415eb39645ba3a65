"""Semantic signatures: personalized PageRank from each synset, over the triangle-weighted graph."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from shinar.disambiguation.compiled import compiled
from shinar.disambiguation.matrices import Csr, load_csr
from shinar.release.arrays import Array, appending

RESTART = 0.15
# A node is pushed while its residual is above this much for each of its edges.
TOLERANCE = 1e-4
# Keeping 1,000 at a fifth of the tolerance scores the same on the tuning sets, at four times the cost.
SIZE = 300
_LARGE = 1_000_000


def weigh_by_triangles(graph: Csr) -> Csr:
    """Adds to each edge of an undirected graph the triangles through it, in place. Its rows must be sorted."""
    _add_triangles(*graph)
    return graph


@compiled
def _add_triangles(indptr: Array, indices: Array, weights: Array) -> None:
    """Counts at each edge's end of higher degree only, so that a hub's list is scanned once."""
    neighbour_of = np.full(len(indptr) - 1, -1, np.int32)
    for node in range(len(indptr) - 1):
        for edge in range(indptr[node], indptr[node + 1]):
            neighbour_of[indices[edge]] = node
        for edge in range(indptr[node], indptr[node + 1]):
            other = indices[edge]
            if (indptr[other + 1] - indptr[other], np.int64(other)) < (indptr[node + 1] - indptr[node], node):
                triangles = back = 0
                for far in range(indptr[other], indptr[other + 1]):
                    triangles += neighbour_of[indices[far]] == node
                    back += indices[far] < node
                weights[edge] += triangles
                weights[indptr[other] + back] += triangles


def signatures(graph: Csr, start: int, stop: int, tolerance: float = TOLERANCE, size: int = SIZE) -> Csr:
    """The nodes that a walk with restart visits most from each of these, itself aside, with their shares."""
    return Csr(*_push(*graph, start, stop, RESTART, tolerance, size))


def budget(nodes: int) -> tuple[float, int]:
    """The tolerance and the size. A large graph's signatures take under 1,000 bytes a node."""
    return (TOLERANCE, SIZE) if nodes <= _LARGE else (3 * TOLERANCE, 123)


def signature_block(export: Path, start: int, stop: int) -> Csr:
    graph = load_csr(export, "graph")
    return signatures(graph, start, stop, *budget(len(graph.indptr) - 1))


def save_signatures(export: Path, blocks: Iterable[Csr]) -> None:
    """Only one block is in memory at a time."""
    done = 0
    with (
        appending(export, "signatures.indptr", np.int64) as indptr,
        appending(export, "signatures.indices", np.int32) as indices,
        appending(export, "signatures.weights", np.float32) as weights,
    ):
        indptr(np.zeros(1))
        for block in blocks:
            indptr(done + block.indptr[1:])
            indices(block.indices)
            weights(block.weights)
            done += len(block.indices)


@compiled
def _push(
    indptr: Array,
    indices: Array,
    weights: Array,
    start: int,
    stop: int,
    restart: float,
    tolerance: float,
    size: int,
) -> tuple[Array, Array, Array]:
    """Forward push (Andersen, Chung and Lang, 2006), whose cost depends on the tolerance and not on the graph."""
    nodes = len(indptr) - 1
    rank, residual = np.zeros(nodes, np.float32), np.zeros(nodes, np.float32)
    thresholds = (tolerance * (indptr[1:] - indptr[:-1])).astype(np.float32)
    queue, touched = np.empty(nodes + 1, np.int32), np.empty(nodes + 1, np.int32)
    seen = np.zeros(nodes, np.bool_)
    out_indptr = np.zeros(stop - start + 1, np.int64)
    out_indices = np.empty((stop - start) * size, np.int32)
    out_weights = np.empty((stop - start) * size, np.float32)
    for source in range(start, stop):
        queue[0], touched[0], seen[source], residual[source] = source, source, True, 1.0
        head, tail, reached = 0, 1, 1
        while head != tail:
            node = queue[head]
            head = head + 1 if head < nodes else 0
            mass, residual[node] = residual[node], 0.0
            rank[node] += restart * mass
            total = np.float32(0)
            for edge in range(indptr[node], indptr[node + 1]):
                total += weights[edge]
            share = np.float32((1 - restart) * mass / max(total, 1e-9))
            for edge in range(indptr[node], indptr[node + 1]):
                other = indices[edge]
                before = residual[other]
                residual[other] = before + share * weights[edge]
                touched[reached] = other
                reached += not seen[other]
                seen[other] = True
                # Queued only as it crosses its threshold, so that it is never in the queue twice.
                if before <= thresholds[other] < residual[other]:
                    queue[tail] = other
                    tail = tail + 1 if tail < nodes else 0
        # What was never pushed still stops here with the restart's probability.
        others = touched[1:reached]
        shares = rank[others] + np.float32(restart) * residual[others]
        least = np.partition(shares, len(shares) - size)[len(shares) - size] if len(shares) > size else 0.0
        at = out_indptr[source - start]
        end = at + size
        for strict in (True, False):
            for position in range(len(shares)):
                if at < end and (shares[position] > least if strict else shares[position] == least):
                    out_indices[at], out_weights[at] = others[position], shares[position]
                    at += 1
        out_indptr[source - start + 1] = at
        for node in touched[:reached]:
            rank[node], residual[node], seen[node] = 0.0, 0.0, False
    return out_indptr, out_indices[: out_indptr[-1]].copy(), out_weights[: out_indptr[-1]].copy()
