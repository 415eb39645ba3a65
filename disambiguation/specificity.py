"""Lexical specificity, which weighs the dimensions of explicit vectors, and Weighted Overlap, which compares them."""

import numpy as np
from scipy.special import gammaln

from shinar.release.arrays import Array

# NASARI's cut: a dimension stays if chance alone gives its count less than once in a hundred times.
LEAST = 2.0
# Two vectors are taken to share at least this many dimensions, or all of the longer one.
_LEAST_SHARED = 20
_TERMS = 40


def lexical_specificity(count: Array, size: Array | float, total: Array, whole: float) -> Array:
    """-log10 P(X >= count), where a sub-corpus of `size` is drawn from a corpus of `whole` that has `total` of a word.

    It is 0 where the count is no more than chance expects.

    >>> round(float(lexical_specificity(np.array([5]), 10, np.array([8]), 100)[0]), 3)
    3.786
    """
    count, size, total = (np.asarray(each, np.float64) for each in np.broadcast_arrays(count, size, total))
    found = np.zeros(len(count))
    above = count * whole > size * total
    count, size, total = count[above], size[above], total[above]
    exactly = _log_choose(total, count) + _log_choose(whole - total, size - count) - _log_choose(whole, size)
    # Each further count is less likely by a falling ratio. scipy's own tail is a thousand times slower.
    tail, term, open_ = np.ones(len(count)), np.ones(len(count)), np.arange(len(count))
    for step in range(_TERMS):
        at, left, room = count[open_] + step, total[open_], size[open_]
        term *= (left - at) * (room - at) / ((at + 1) * (whole - left - room + at + 1))
        tail[open_] += term
        open_, term = open_[term > 1e-4], term[term > 1e-4]
    found[above] = -(exactly + np.log(tail)) / np.log(10)
    return found


def _log_choose(of: Array | float, taken: Array) -> Array:
    logs: Array = gammaln(of + 1) - gammaln(taken + 1) - gammaln(of - taken + 1)
    return logs


def weighted_overlap(ours: Array, theirs: Array) -> float:
    """Of two vectors' dimensions, each listed heaviest first (Pilehvar and others, 2013).

    The original divides by the best sum for as many dimensions as are shared, and so gives 1 to two vectors that share
    only their first.

    >>> weighted_overlap(np.arange(50), np.arange(50)), round(weighted_overlap(np.arange(50), -np.arange(50)), 2)
    (1.0, 0.28)
    """
    _, here, there = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
    expected = max(len(here), min(_LEAST_SHARED, max(len(ours), len(theirs))), 1)
    return round(float((1 / (here + there + 2)).sum() / (0.5 / np.arange(1, expected + 1)).sum()), 12)
