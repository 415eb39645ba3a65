"""The linear algebra that synset vectors, prototypes and heads share."""

from collections.abc import Iterator

import numpy as np

from shinar.disambiguation.vectors import SCALE
from shinar.release.arrays import Array

_ROWS_AT_ONCE = 10_000


def blocks(rows: Array) -> Iterator[Array]:
    return (rows[start : start + _ROWS_AT_ONCE] for start in range(0, len(rows), _ROWS_AT_ONCE))


def sample_of(rows: Array, most: int = 20_000) -> Array:
    """Evenly spaced."""
    return rows[:: -(-len(rows) // most)]


def unit(rows: Array) -> Array:
    """A row of zeros stays one."""
    scaled: Array = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-6)
    return scaled


def quantised(rows: Array) -> Array:
    codes: Array = np.rint(unit(rows) * SCALE).clip(-127, 127).astype(np.int8)
    return codes


def principal_components(rows: Array, dimensions: int, whitening: float) -> Array:
    """The projection of centred rows, padded with zeros. A `whitening` of 0.5 evens out the variances."""
    few = len(rows) < rows.shape[1]
    variances, axes = np.linalg.eigh(rows @ rows.T if few else rows.T @ rows)
    kept = np.flatnonzero(variances > max(1e-5 * variances[-1], 1e-9))[::-1][:dimensions]
    axes = unit(axes[:, kept].T @ rows).T if few else axes[:, kept]
    projection = np.zeros((rows.shape[1], dimensions), np.float32)
    projection[:, : len(kept)] = axes * (variances[kept] / variances[-1]) ** -whitening
    return projection
