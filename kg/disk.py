"""Checks that a build fits on its disk, and says so plainly when it did not."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.filesize import decimal

from shinar.release.errors import ShinarError

_ADVICE = "Free some space (try `shinar clean`), use another disk (--kb, SHINAR_CACHE), or build fewer --languages."


def free_space(folder: Path) -> int:
    return shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free


def require_space(folder: Path, needed: float, what: str) -> None:
    if (free := free_space(folder)) < needed:
        raise ShinarError(f"{what} needs {decimal(int(needed))} in {folder}, which has {decimal(free)} free. {_ADVICE}")


@contextmanager
def naming_full_disk(*folders: Path) -> Iterator[None]:
    """Python, Arrow, DuckDB and RocksDB each raise their own error, but all quote the system's words."""
    try:
        yield
    except Exception as error:
        # A short write has no errno, so numpy's words for one count too, and so does a disk with nothing left.
        fullest = min(folders, key=free_space)
        quoted = re.search(r"No space left|quota exceeded|^\d+ requested and \d+ written", str(error))
        if quoted or (not isinstance(error, ShinarError) and free_space(fullest) < 1e6):
            raise ShinarError(f"The disk of {fullest} is full. Nothing in service has changed. {_ADVICE}") from error
        raise
