"""Memory-mapped arrays, whose pages every process that opens them shares."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import marisa_trie
import numpy as np
from numpy.typing import DTypeLike, NDArray

from shinar.release.files import damaged

Array = NDArray[Any]


def save_arrays(folder: Path, group: str, **arrays: Array) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{group}.{name}.npy", array)


@contextmanager
def appending(folder: Path, name: str, kind: DTypeLike) -> Iterator[Callable[[Array], object]]:
    """A function that adds rows to a saved array. Its header has room for any length."""
    shape = [0]

    def write_header() -> None:
        file.seek(0)
        about = {"descr": np.dtype(kind).str, "fortran_order": False, "shape": tuple(shape)}
        np.lib.format.write_array_header_1_0(file, about)

    def append(part: Array) -> None:
        shape[:] = shape[0] + len(part), *part.shape[1:]
        file.write(part.astype(kind, copy=False).tobytes())

    with (folder / f"{name}.npy").open("wb") as file:
        write_header()
        yield append
        write_header()


def load_array(folder: Path, name: str) -> Array:
    path = folder / f"{name}.npy"
    try:
        # A plain ndarray: slicing a np.memmap is several times slower.
        return np.asarray(np.load(path, mmap_mode="r"))
    except (OSError, ValueError, EOFError) as error:
        raise damaged(path, error) from error


def load_trie(folder: Path, name: str) -> Any:
    path = folder / f"{name}.marisa"
    try:
        return marisa_trie.Trie().mmap(str(path))
    except RuntimeError as error:
        raise damaged(path, "not a trie") from error


def row_pointers(rows: Array, size: int) -> Array:
    """The CSR index pointer of entries that are sorted by row."""
    return np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=size))]).astype(np.int64)


class Strings:
    """Texts by position, or by a sorted integer key."""

    def __init__(self, folder: Path, group: str) -> None:
        # Indexing a memoryview gives a Python int at a fraction of numpy's cost.
        self._keys = load_array(folder, f"{group}.keys").data
        self._offsets = load_array(folder, f"{group}.offsets").data
        self._bytes = load_array(folder, f"{group}.bytes").data

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, position: int) -> str:
        return str(self._bytes[self._offsets[position] : self._offsets[position + 1]], "utf-8")

    def get(self, key: int) -> str | None:
        position = bisect_left(self._keys, key)
        return self[position] if position < len(self._keys) and self._keys[position] == key else None

    def between(self, low: int, high: int) -> list[tuple[int, str]]:
        positions = range(bisect_left(self._keys, low), bisect_left(self._keys, high))
        return [(self._keys[position], self[position]) for position in positions]
