"""The linear algebra that synset vectors, prototypes and heads share."""

import numpy as np
from scipy import sparse

from shinar.disambiguation.compiled import compiled
from shinar.disambiguation.vectors import SCALE
from shinar.release.arrays import Array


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


def weighted_sums(weights: sparse.csr_array, table: Array) -> Array:
    """`weights @ table`, for a table of 8 or 16 bits, which scipy would first copy whole."""
    codes = np.dtype(f"u{table.itemsize}")
    values = np.arange(256**table.itemsize, dtype=codes).view(table.dtype).astype(np.float32)
    return _weighted_sums(weights.indptr, weights.indices, weights.data.astype(np.float32), table.view(codes), values)


@compiled
def _weighted_sums(indptr: Array, indices: Array, weights: Array, codes: Array, values: Array) -> Array:
    sums = np.zeros((len(indptr) - 1, codes.shape[1]), np.float32)
    for row in range(len(sums)):
        for entry in range(indptr[row], indptr[row + 1]):
            weight, its = weights[entry], codes[indices[entry]]
            for column in range(len(its)):
                sums[row, column] += weight * values[its[column]]
    return sums
