"""Each synset's prototype: the mean encoding of its tagged uses and its gloss, shared with its neighbours.

The first half is of the word itself, and the second of the sentences around it.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from shinar.disambiguation.vectors import DIMENSIONS, Head
from shinar.kg.linear import principal_components, quantised, sample_of, unit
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


def prototypes(glosses: Glosses, uses: Array, gold: Array, means: tuple[sparse.csr_array, ...]) -> tuple[Array, Head]:
    """Also the head whose product with a prototype's half is about ten times their cosine.

    `means` take the mean over neighbours, for the word and for the sentence.
    """
    size, width = glosses.states.shape
    seen = (
        sample_of(uses).astype(np.float32) if len(uses) else glosses.states[sample_of(glosses.described)] + glosses.mean
    )
    centre = seen.mean(0) if len(uses) else glosses.mean
    of_synset = sparse.csr_array(
        (np.ones(len(gold), np.float32), (gold, np.arange(len(gold)))), shape=(size, len(gold))
    )
    table, weights = np.zeros((size, DIMENSIONS), np.int8), np.zeros((width, DIMENSIONS), np.float32)
    for half in range(2):
        given, made = slice(half * width // 2, (half + 1) * width // 2), slice(half * _HALF, (half + 1) * _HALF)
        projection = principal_components(seen[:, given] - centre[given], _HALF, _WHITENING)
        projected = (uses[:, given] - centre[given]) @ projection
        own = unit(of_synset @ unit(projected) + _GLOSS_WEIGHTS[half] * unit(glosses.states[:, given] @ projection))
        table[:, made] = quantised(own + _NEIGHBOUR_WEIGHTS[half] * unit(means[half] @ own))
        length = np.linalg.norm(projected if len(uses) else glosses.mean[None, given] @ projection, axis=1).mean()
        weights[given, made] = 10 * projection / max(length, 1e-6)
    return table, Head(weights, -centre @ weights)


def imitation(inputs: Array, head: Head, its_inputs: Array) -> Head:
    """By ridge regression, the head that makes of another encoder's states what `head` makes of its own."""
    seen, wanted = sample_of(inputs, 60_000).astype(np.float32), head.queries(sample_of(its_inputs, 60_000))
    seen -= (mean := seen.mean(0))
    squares = seen.T @ seen
    ridge = (_RIDGE * squares.trace() / len(squares) + 1e-6) * np.eye(len(squares), dtype=np.float32)
    weights = np.linalg.solve(squares + ridge, seen.T @ wanted)
    return Head(weights, wanted.mean(0) - mean @ weights)
