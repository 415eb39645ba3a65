"""Keeps a growing taxonomy free of cycles."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from shinar.release.arrays import Array


def closing_edges(sources: Array, targets: Array) -> Array:
    """Of edges in order of preference, the places of those that would close a cycle with the ones kept before."""
    if not len(sources):
        return np.empty(0, np.int64)
    nodes, ends = np.unique(np.concatenate([sources, targets]), return_inverse=True)
    tails, heads = ends.reshape(2, -1)
    graph = sparse.csr_array((np.ones(len(tails)), (tails, heads)), shape=(len(nodes), len(nodes)))
    components = connected_components(graph, connection="strong")[1]
    above: defaultdict[int, list[int]] = defaultdict(list)
    closing = []
    # Only an edge inside a strongly connected component can be on a cycle, and those are few.
    for edge in np.flatnonzero(components[tails] == components[heads]):
        if tails[edge] in _reached(above, [heads[edge]]):
            closing.append(edge)
        else:
            above[tails[edge]].append(heads[edge])
    return np.array(closing, np.int64)


def _reached(above: defaultdict[int, list[int]], starts: Iterable[int]) -> set[int]:
    seen, level = set[int](), set(starts)
    while level:
        seen |= level
        level = {other for node in level for other in above[node]} - seen
    return seen
