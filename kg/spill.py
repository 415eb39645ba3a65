"""Arrays and sparse matrices that grow with the sources. They are mapped from scratch files, not held in memory."""

import math
import tempfile
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from shinar.disambiguation.compiled import compiled
from shinar.disambiguation.matrices import Csr, Matrix
from shinar.release.arrays import Array

_ROWS_AT_ONCE = 10_000
_ENTRIES_AT_ONCE = 2_000_000

# Their rows, columns and values.
Entries = tuple[Array, ...]


class Spool:
    """An array that is written in parts, to a file that has no name."""

    def __init__(self, folder: Path, kind: DTypeLike) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._kind = np.dtype(kind)

    def add(self, part: Array) -> None:
        self._file.write(np.ascontiguousarray(part, self._kind).reshape(-1).data)

    def finish(self) -> Array:
        """All parts, flattened. The file lasts as long as the array."""
        with self._file as file:
            file.flush()
            return np.asarray(np.memmap(file, self._kind, "r+")) if file.tell() else np.empty(0, self._kind)

    def __del__(self) -> None:
        self._file.close()


def spooled(folder: Path, kind: DTypeLike, parts: Iterable[Array]) -> Array:
    spool = Spool(folder, kind)
    for part in parts:
        spool.add(part)
    return spool.finish()


def zeros(folder: Path, kind: DTypeLike, *shape: int) -> Array:
    """They are written out: a full disk would kill a process that wrote to a hole in a mapped file."""
    sizes = (min(_ENTRIES_AT_ONCE, left) for left in range(math.prod(shape), 0, -_ENTRIES_AT_ONCE))
    return spooled(folder, kind, (np.zeros(size, kind) for size in sizes)).reshape(shape)


def blocks(rows: Array, size: int = _ROWS_AT_ONCE) -> Iterator[Array]:
    return (rows[start : start + size] for start in range(0, len(rows), size))


def row_blocks(indptr: Array) -> Iterator[Array]:
    """The numbers of a sparse matrix's rows, fewer at a time where they are long."""
    full = np.searchsorted(indptr, np.arange(0, indptr[-1], _ENTRIES_AT_ONCE))
    bounds = np.union1d(full, [*range(0, len(indptr), _ROWS_AT_ONCE), len(indptr) - 1])
    return (np.arange(start, stop) for start, stop in pairwise(bounds))


def stacked(folder: Path, kind: DTypeLike, width: int, parts: Iterable[sparse.csr_array]) -> Matrix:
    sizes, indices, weights = [np.zeros(1, np.int64)], Spool(folder, np.int32), Spool(folder, kind)
    for part in parts:
        part.sum_duplicates()
        sizes.append(np.diff(part.indptr))
        indices.add(part.indices)
        weights.add(part.data)
    return Matrix(Csr(np.concatenate(sizes).cumsum(), indices.finish(), weights.finish()), width)


class MatrixSpool:
    """A sparse matrix whose entries come in any order. Those at the same place are summed."""

    def __init__(self, folder: Path, kind: DTypeLike, height: int, width: int) -> None:
        self._folder, self._width = folder, width
        self._sizes = np.zeros(height + 1, np.int64)
        self._spools = [Spool(folder, each) for each in (np.int32, np.int32, kind)]

    def add(self, rows: Array, columns: Array, values: Array | int = 1) -> None:
        np.add.at(self._sizes[1:], rows, 1)
        for spool, part in zip(self._spools, np.broadcast_arrays(rows, columns, values), strict=True):
            spool.add(part)

    def finish(self) -> Matrix:
        rows, columns, values = (spool.finish() for spool in self._spools)
        by_row = Csr(self._sizes.cumsum(), *(zeros(self._folder, each.dtype, len(each)) for each in (columns, values)))
        _distribute(rows, columns, values, by_row)
        del rows, columns, values
        unsorted = Matrix(by_row, self._width)
        parts = (unsorted[some] for some in row_blocks(by_row.indptr))
        return stacked(self._folder, by_row.weights.dtype, self._width, parts)


def matrix_of(folder: Path, kind: DTypeLike, height: int, width: int, parts: Iterable[Entries]) -> Matrix:
    spool = MatrixSpool(folder, kind, height, width)
    for part in parts:
        spool.add(*part)
    return spool.finish()


def entries_of(matrix: Matrix) -> Iterator[Entries]:
    for rows in row_blocks(matrix.csr.indptr):
        part = matrix[rows].tocoo()
        yield rows[part.row], part.col, part.data


def undirected(folder: Path, size: int, edges: Iterable[Entries]) -> Matrix:
    """The graph of some sources and targets, with no loops. Each edge weighs 1."""
    both_ways = (ends for a, b in edges for ends in [(a[a != b], b[a != b]), (b[a != b], a[a != b])])
    graph = matrix_of(folder, np.float32, size, size, both_ways)
    graph.csr.weights[:] = 1
    return graph


@compiled
def _distribute(rows: Array, columns: Array, values: Array, into: Csr) -> None:
    free = into.indptr.copy()
    for entry, row in enumerate(rows):
        into.indices[free[row]], into.weights[free[row]] = columns[entry], values[entry]
        free[row] += 1
