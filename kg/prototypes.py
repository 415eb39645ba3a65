"""Each synset's prototype: the mean encoding of its tagged uses and its gloss, shared with its neighbours.

The first half is of the word itself, and the second of the sentences around it.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shinar.disambiguation.matrices import Matrix
from shinar.disambiguation.vectors import DIMENSIONS, Head
from shinar.kg.linear import principal_components, quantised, sample_of, unit, weighted_sums
from shinar.kg.spill import blocks, matrix_of, row_blocks, zeros
from shinar.release.arrays import Array

_HALF = DIMENSIONS // 2
_WHITENING = 0.25
# For the word and for the sentence: how many uses the gloss counts for, and what the neighbours' mean does.
_GLOSS_WEIGHTS = (1.0, 2.0)
_NEIGHBOUR_WEIGHTS = (0.7, 1.0)
_RIDGE = 1e-2


class Glosses(NamedTuple):
    # By synset: each half is centred and of length 1, or zero if the synset has no gloss.
    states: Array
    described: Array
    # What was taken off to centre them.
    mean: Array


class Neighbours(NamedTuple):
    graph: Matrix
    # What each synset counts for as a neighbour.
    weights: Array

    def means(self, table: Array) -> Iterator[tuple[Array, Array]]:
        """Some synsets at a time, with the direction of their neighbours' rows."""
        for rows in row_blocks(self.graph.csr.indptr):
            edges = self.graph[rows]
            edges.data *= self.weights[edges.indices]
            yield rows, unit(weighted_sums(edges, table))


def prototypes(
    scratch: Path, glosses: Glosses, uses: Array, gold: Array, neighbours: Sequence[Neighbours]
) -> tuple[Array, Head]:
    """Also the head whose product with a prototype's half is about ten times their cosine.

    `neighbours` are those for the word, and those for the sentence.
    """
    size, width = glosses.states.shape
    seen = (
        sample_of(uses).astype(np.float32) if len(uses) else glosses.states[sample_of(glosses.described)] + glosses.mean
    )
    centre = seen.mean(0) if len(uses) else glosses.mean
    of_synset = matrix_of(scratch, np.float32, size, len(gold), [(gold, np.arange(len(gold)))])
    table, weights = zeros(scratch, np.int8, size, DIMENSIONS), np.zeros((width, DIMENSIONS), np.float32)
    used, own = (zeros(scratch, np.float16, rows, _HALF) for rows in (len(uses), size))
    for half in range(2):
        given, made = slice(half * width // 2, (half + 1) * width // 2), slice(half * _HALF, (half + 1) * _HALF)
        projection = principal_components(seen[:, given] - centre[given], _HALF, _WHITENING)
        for rows in blocks(np.arange(len(uses))):
            used[rows] = unit((uses[rows, given] - centre[given]) @ projection)
        for rows in blocks(np.arange(size)):
            defined = _GLOSS_WEIGHTS[half] * unit(glosses.states[rows, given] @ projection)
            own[rows] = unit(weighted_sums(of_synset[rows], used) + defined)
        for rows, around in neighbours[half].means(own):
            table[rows, made] = quantised(own[rows] + _NEIGHBOUR_WEIGHTS[half] * around)
        typical = seen[:, given] - centre[given] if len(uses) else glosses.mean[None, given]
        weights[given, made] = 10 * projection / max(np.linalg.norm(typical @ projection, axis=1).mean(), 1e-6)
    return table, Head(weights, -centre @ weights)


def imitation(inputs: Array, head: Head, its_inputs: Array) -> Head:
    """By ridge regression, the head that makes of another encoder's states what `head` makes of its own."""
    seen, wanted = sample_of(inputs, 60_000).astype(np.float32), head.queries(sample_of(its_inputs, 60_000))
    seen -= (mean := seen.mean(0))
    squares = seen.T @ seen
    ridge = (_RIDGE * squares.trace() / len(squares) + 1e-6) * np.eye(len(squares), dtype=np.float32)
    weights = np.linalg.solve(squares + ridge, seen.T @ wanted)
    return Head(weights, wanted.mean(0) - mean @ weights)
