"""Libraries' compressed models, which take up to a second to open, kept unpacked in the cache."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from shinar.release.arrays import Array, load_array
from shinar.release.errors import ReleaseError
from shinar.release.files import sync
from shinar.release.settings import cache_folder


def unpacked(name: str, parts: int, unpack: Callable[[], Sequence[Array]]) -> Sequence[Array]:
    """The name must change with the library's version. A cache that cannot be read or written only costs time."""
    folder = cache_folder() / "unpacked" / name
    with suppress(ReleaseError):
        return [load_array(folder, str(part)) for part in range(parts)]
    arrays = unpack()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        # Other processes may be at it too, so each file appears whole or not at all.
        with tempfile.TemporaryDirectory(dir=folder) as drafts:
            for part, array in enumerate(arrays):
                np.save(draft := Path(drafts, f"{part}.npy"), array)
                sync(draft)
                draft.replace(folder / draft.name)
    return arrays
