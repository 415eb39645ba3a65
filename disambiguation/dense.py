"""Dense vectors: the similarity of two words by their senses, and a synset's nearest neighbours."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from shinar.disambiguation import blas
from shinar.disambiguation.compiled import compiled, vectorised
from shinar.release.arrays import Array, load_array

# How two words' senses give one score.
MIXED, CLOSEST, WEIGHTED = range(3)
# In MIXED, the closest pair counts for this much, less a penalty for the log of each sense's rarity. Fitted on MEN.
_CLOSEST_SHARE = 0.5
_RARITY = 0.04
# A search reads the nearest cells until it has seen this many synsets.
_PROBED = 8000


class Senses(NamedTuple):
    """Those of several words. Each word's heaviest has a weight of 1."""

    indptr: Array
    synsets: Array
    weights: Array


class Cells(NamedTuple):
    """The synsets that may be neighbours, clustered by the default vectors."""

    centres: Array
    indptr: Array
    synsets: Array


def load_cells(export: Path) -> Cells:
    return Cells(*(load_array(export, f"cells.{part}") for part in Cells._fields))


@compiled
def combine(scores: Array, ours: Array, theirs: Array, norms: float, strategy: int) -> tuple[float, int, int]:
    """One score from those of each two senses, with the two that were chosen. NaN stands for no vector.

    `norms` divides the weighted sum. With 0, the sum of the weights does.
    """
    best, first, second, total, weight = -np.inf, -1, -1, 0.0, 0.0
    rarity = _RARITY * (strategy != CLOSEST)
    here, there = rarity * np.log(ours), rarity * np.log(theirs)
    for row in range(len(ours)):
        for column in range(len(theirs)):
            score = scores[row, column]
            if not np.isnan(score):
                total += ours[row] * theirs[column] * score
                weight += ours[row] * theirs[column]
                # Rounding must not decide between two senses that both words have.
                if score + here[row] + there[column] > best + 1e-6:
                    best, first, second = score + here[row] + there[column], row, column
    if first < 0:
        return np.nan, -1, -1
    share = 1.0 if strategy == CLOSEST else _CLOSEST_SHARE * (strategy == MIXED)
    return min(1.0, max(-1.0, share * best + (1 - share) * total / (norms or weight))), first, second


@vectorised
def _dot(ours: Array, theirs: Array) -> int:
    total = np.int32(0)
    for place in range(len(ours)):
        total = np.int32(total + np.int32(ours[place]) * np.int32(theirs[place]))
    return total  # type: ignore[return-value]


@compiled
def centroid(table: Array, synsets: Array, weights: Array) -> Array:
    """The weighted sum of their vectors, each of length 1."""
    total = np.zeros(table.shape[1], np.float32)
    for place, synset in enumerate(synsets):
        vector = table[synset]
        scale = np.float32(weights[place] / np.sqrt(max(1, _dot(vector, vector))))
        for column in range(len(total)):
            total[column] += scale * np.float32(vector[column])
    return total


@compiled
def word_similarities(table: Array, senses: Senses, pairs: Array, strategy: int) -> tuple[Array, Array]:
    """For pairs of the words' numbers: each score, or NaN, and the two synsets that were chosen."""
    lengths = np.empty(len(senses.synsets))
    for row, synset in enumerate(senses.synsets):
        lengths[row] = np.sqrt(_dot(table[synset], table[synset]))
    norms = np.empty(len(senses.indptr) - 1)
    for word in range(len(norms)):
        own = slice(senses.indptr[word], senses.indptr[word + 1])
        norms[word] = np.sqrt((centroid(table, senses.synsets[own], senses.weights[own]) ** 2).sum())
    found, chosen = np.empty(len(pairs)), np.full((len(pairs), 2), -1, np.int64)
    for pair in range(len(pairs)):
        one, other = pairs[pair, 0], pairs[pair, 1]
        ours, theirs = senses.indptr[one : one + 2], senses.indptr[other : other + 2]
        cosines = np.full((ours[1] - ours[0], theirs[1] - theirs[0]), np.nan)
        for row in range(ours[0], ours[1]):
            for column in range(theirs[0], theirs[1]):
                scale = lengths[row] * lengths[column]
                if scale > 0:
                    product = _dot(table[senses.synsets[row]], table[senses.synsets[column]])
                    cosines[row - ours[0], column - theirs[0]] = product / scale
        here, there = senses.weights[ours[0] : ours[1]], senses.weights[theirs[0] : theirs[1]]
        found[pair], first, second = combine(cosines, here, there, norms[one] * norms[other], strategy)
        if first >= 0:
            chosen[pair, 0], chosen[pair, 1] = senses.synsets[ours[0] + first], senses.synsets[theirs[0] + second]
    return found, chosen


@compiled
def _cosines(table: Array, query: Array, synsets: Array) -> Array:
    found, length = np.full(len(synsets), -np.inf, np.float32), _dot(query, query)
    for place, synset in enumerate(synsets):
        own = _dot(table[synset], table[synset])
        if own > 0:
            found[place] = _dot(table[synset], query) / np.sqrt(float(own) * length)
    return found


@blas.one_thread
def near_cells(cells: Cells, query: Array, wanted: int) -> Array:
    """The synsets of the cells nearest to a default vector."""
    order = np.argsort(-(cells.centres @ query.astype(np.float32)))
    enough = np.searchsorted(np.cumsum(np.diff(cells.indptr)[order]), _PROBED + 20 * wanted) + 1
    return np.concatenate([cells.synsets[cells.indptr[cell] : cells.indptr[cell + 1]] for cell in order[:enough]])


def nearest(table: Array, synset: int, among: Array, wanted: int) -> list[tuple[int, float]]:
    cosines = _cosines(table, table[synset], among := among[among != synset])
    best = np.argpartition(-cosines, wanted)[:wanted] if wanted < len(among) else np.arange(len(among))
    best = best[np.lexsort((among[best], -cosines[best]))]
    return [(int(among[at]), min(1.0, float(cosines[at]))) for at in best if cosines[at] > -np.inf]
