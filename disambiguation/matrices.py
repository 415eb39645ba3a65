"""Sparse matrices in compressed rows, which are read where they are mapped."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shinar.release.arrays import Array, load_array, save_arrays

if TYPE_CHECKING:
    from scipy import sparse


class Csr(NamedTuple):
    indptr: Array
    indices: Array
    weights: Array


def save_csr(export: Path, name: str, csr: Csr) -> None:
    save_arrays(export, name, **csr._asdict())


def load_csr(export: Path, name: str) -> Csr:
    return Csr(*(load_array(export, f"{name}.{part}") for part in Csr._fields))


class Matrix:
    """Hands scipy some rows at a time. Given a whole matrix of over 2**31 entries, it would copy their indices."""

    def __init__(self, csr: Csr, width: int) -> None:
        self.csr = csr
        self.width = width

    def __getitem__(self, rows: ArrayLike) -> "sparse.csr_array":
        from scipy import sparse

        indptr, indices, weights = self.csr
        starts = indptr[:-1][np.asarray(rows)]
        sizes = indptr[1:][np.asarray(rows)] - starts
        pointers = np.concatenate([[0], sizes.cumsum()]).astype(np.int32)
        places = np.repeat(starts - pointers[:-1], sizes) + np.arange(pointers[-1])
        return sparse.csr_array((weights[places], indices[places], pointers), shape=(len(sizes), self.width))

    def whole(self) -> "sparse.csr_array":
        from scipy import sparse

        indptr, indices, weights = self.csr
        pointers = indptr.astype(np.int32) if len(indices) < 2**31 else indptr
        return sparse.csr_array((weights, indices, pointers), shape=(len(indptr) - 1, self.width))

    def row_sums(self) -> Array:
        indptr, _, weights = self.csr
        sums, filled = np.zeros(len(indptr) - 1, weights.dtype), np.flatnonzero(np.diff(indptr))
        sums[filled] = np.add.reduceat(weights, indptr[filled], dtype=weights.dtype)
        return sums


def load_matrix(export: Path, name: str, width: int) -> Matrix:
    return Matrix(load_csr(export, name), width)
