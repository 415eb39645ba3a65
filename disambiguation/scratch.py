"""Arrays with a place for every synset. On a large graph, a new one would cost more than a sentence does."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import DTypeLike

from shinar.release.arrays import Array

_spare: dict[tuple[int, DTypeLike], list[Array]] = {}


@contextmanager
def zeros(size: int, kind: DTypeLike) -> Iterator[Array]:
    """The block must leave it all zeros."""
    if (spare := _spare.get((size, kind))) is None:
        # Those of another size are an old release's.
        for key in [key for key in list(_spare) if key[0] != size]:
            _spare.pop(key, None)
        spare = _spare[size, kind] = []
    try:
        array = spare.pop()
    except IndexError:
        array = np.zeros(size, kind)
    yield array
    spare.append(array)
