"""Trains the heads: linear maps from what surrounds a word to a query that is near its synset's vector.

They share their weights between all synsets, so a sense that the corpus never has is scored by its gloss.
"""

from typing import NamedTuple

import numba
import numpy as np

from shinar.disambiguation.compiled import vectorised
from shinar.disambiguation.encoder import ENGLISH, MULTILINGUAL
from shinar.disambiguation.vectors import DIMENSIONS, NEIGHBOURS, SCALE, SCORED, Head, add_to, dot
from shinar.kg.linear import sample_of
from shinar.kg.uses import Uses
from shinar.release.arrays import Array

_BATCH = 256
_EPOCHS = 3
_RATE = 1.5e-3
_DROPOUT = 0.1
# The uses of a sense that has more than this many are thinned, by the fifth root of their number.
_COMMON = 20
# The English head starts as this much of a plain comparison with the glosses.
_LIKENESS = 0.2


class Regimen(NamedTuple):
    dimensions: int
    # The log count of a sense, times this, is added to its logit, so that the head learns only what counts cannot say.
    prior_weight: float
    # The weight of a second loss, which tells the right synset from those of the batch's other words.
    contrast: float


REGIMENS = {
    NEIGHBOURS: Regimen(SCORED, 1.0, 0.0),
    ENGLISH: Regimen(DIMENSIONS, 0.5, 0.1),
    # Another language's candidates are not the English word's, so this head must know its way among all synsets.
    MULTILINGUAL: Regimen(DIMENSIONS, 0.5, 0.5),
}


def train(name: str, inputs: Array, uses: Uses, table: Array, likeness: Array | None = None) -> Head:
    """Adam on the softmax over each word's candidates, from `likeness` or from zero. It is repeatable."""
    regimen, random = REGIMENS[name], np.random.default_rng(0)
    weights = np.zeros((inputs.shape[1], regimen.dimensions), np.float32) if likeness is None else _LIKENESS * likeness
    if len(inputs) < 2:
        return Head(weights, np.zeros(regimen.dimensions, np.float32))
    sample = sample_of(inputs).astype(np.float32)
    mean, spread = sample.mean(0), sample.std(0)
    # Halfway to equal spreads: the components that vary most also say most.
    scale = 1 / np.sqrt(np.maximum(spread * spread.mean(), 1e-8))
    starts = np.concatenate([[0], np.cumsum(uses.sizes)])
    elsewhere, of_gold = _counts(uses)
    in_corpus = np.repeat(uses.document >= 0, uses.sizes)
    offsets = (regimen.prior_weight * np.log(elsewhere + 0.5) * in_corpus).astype(np.float32)
    chance = np.minimum(1, (np.maximum(of_gold, 1) / _COMMON) ** -0.2) * ((uses.sizes > 1) | (regimen.contrast > 0))
    epochs = [random.permutation(np.flatnonzero(random.random(len(chance)) < chance)) for _ in range(_EPOCHS)]
    order = np.concatenate(epochs)

    weights /= scale[:, None]
    momentum, variance = np.zeros_like(weights), np.zeros_like(weights)
    masks = (random.random((8 * _BATCH, len(weights))) > _DROPOUT) * scale / np.float32(1 - _DROPOUT)
    steps = -(-len(order) // _BATCH)
    for step in range(steps):
        batch = order[step * _BATCH :][:_BATCH]
        seen = (inputs[batch] - mean) * masks[random.integers(7 * _BATCH) :][: len(batch)]
        queries = seen @ weights
        errors = _errors(queries, batch, starts, uses.candidates, uses.gold, offsets, table)
        if regimen.contrast:
            synsets, right = np.unique(uses.gold[batch], return_inverse=True)
            keys = table[synsets] / np.float32(SCALE)
            odds = np.exp((logits := queries @ keys.T) - logits.max(1, keepdims=True))
            errors += regimen.contrast * (odds / odds.sum(1, keepdims=True) @ keys - keys[right])
        rate = _RATE * min(1, (step + 1) / 20) * (1 - step / steps) * np.sqrt(1 - 0.99 ** (step + 1))
        _adam(weights.ravel(), (seen.T @ errors).ravel(), momentum.ravel(), variance.ravel(), np.float32(rate))
    weights *= scale[:, None]
    return Head(weights, -mean @ weights)


def _counts(uses: Uses) -> tuple[Array, Array]:
    """How often each candidate is right for its word in the corpus's other documents, and each right one in all."""
    use = np.repeat(np.arange(len(uses.gold)), uses.sizes)
    right = uses.candidates == uses.gold[use]
    _, sense = np.unique(uses.lemma[use] << 32 | uses.candidates, return_inverse=True)
    _, sense_here = np.unique(sense << 32 | uses.document[use] + 1, return_inverse=True)
    counted = right & (uses.document[use] >= 0)
    everywhere = np.bincount(sense, counted)[sense]
    return everywhere - np.bincount(sense_here, counted)[sense_here], everywhere[right] * (uses.document >= 0)


@vectorised
def _errors(
    queries: Array, batch: Array, starts: Array, candidates: Array, gold: Array, offsets: Array, table: Array
) -> Array:
    """The loss's gradient at each query."""
    errors = np.zeros_like(queries)
    for row, use in enumerate(batch):
        own = candidates[starts[use] : starts[use + 1]]
        logits = offsets[starts[use] : starts[use + 1]].copy()
        for place, synset in enumerate(own):
            logits[place] += dot(queries[row], table[synset]) / SCALE
        odds = np.exp(logits - logits.max())
        odds /= odds.sum()
        for place, synset in enumerate(own):
            add_to(errors[row], table[synset], np.float32((odds[place] - (synset == gold[use])) / SCALE))
    return errors


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _adam(weights: Array, gradient: Array, momentum: Array, variance: Array, rate: np.float32) -> None:
    for place in range(len(weights)):
        momentum[place] += np.float32(0.1) * (gradient[place] - momentum[place])
        variance[place] += np.float32(0.01) * (gradient[place] * gradient[place] - variance[place])
        weights[place] -= rate * momentum[place] / (np.sqrt(variance[place]) + np.float32(1e-8))
