"""The stages that a build has finished, kept until its release is whole, so that an interrupted build resumes."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from shinar import disambiguation, kg, ontology, release, sparql
from shinar.kg.progress import Progress
from shinar.release.files import sync, write_json

T = TypeVar("T")


class _Receipt(msgspec.Struct, Generic[T]):
    result: T
    # All that the folder held when the stage ended.
    paths: set[str]


def checkpoints(home: Path) -> Path:
    return home / "releases" / "checkpoint.shinar"


def discard(folder: Path) -> None:
    # The first receipt goes first, so that a kill halfway leaves nothing to resume from.
    for receipt in folder.glob("*/receipts/1.json"):
        receipt.unlink()
    shutil.rmtree(folder, ignore_errors=True)


class Checkpoint:
    """What other inputs or other code left is discarded."""

    def __init__(self, home: Path, inputs: object, progress: Progress) -> None:
        packages = (disambiguation, kg, ontology, release, sparql)
        code = sorted(path for package in packages for path in Path(str(package.__file__)).parent.glob("*.*"))
        key = hashlib.sha256(msgspec.json.encode([inputs, [path.read_bytes() for path in code]])).hexdigest()
        # Workers cache what they open by its path, and a cluster's outlive a build.
        self._folder = checkpoints(home) / key[:16]
        self._receipts, self._progress = self._folder / "receipts", progress
        self._stage, self._paths = 0, set[str]()
        if not (self._receipts / "1.json").exists():
            discard(checkpoints(home))
        # What becomes the release, and what only later stages read.
        self.release, self.tables = self._folder / "release", self._folder / "tables"

    def once(self, what: str, stage: Callable[[], T], kind: type[T]) -> T:
        """Run the next stage, unless it has been run. It may add files, and must change none of an earlier stage's."""
        self._stage += 1
        path = self._receipts / f"{self._stage}.json"
        if path.exists():
            receipt = msgspec.json.decode(path.read_bytes(), type=_Receipt[kind])  # type: ignore[valid-type]
            self._progress.say(f"Resuming with {what} of an interrupted build.")
        else:
            self._clear_unfinished()
            try:
                receipt = _Receipt(stage(), self._listing())
                for name in receipt.paths - self._paths:
                    sync(self._folder / name)
                write_json(path, receipt)
            except BaseException:
                if self._paths:
                    self._clear_unfinished()
                else:
                    discard(self._folder.parent)
                raise
        self._paths = receipt.paths
        return receipt.result

    def move_into(self, folder: Path) -> None:
        (self._receipts / "1.json").unlink()
        for path in self.release.iterdir():
            path.rename(folder / path.name)
        discard(self._folder.parent)

    def _listing(self) -> set[str]:
        paths = (*self.release.rglob("*"), *self.tables.rglob("*"))
        return {str(path.relative_to(self._folder)) for path in paths}

    def _clear_unfinished(self) -> None:
        for name in sorted(self._listing() - self._paths, reverse=True):
            if (path := self._folder / name).is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)
        for folder in (self.release, self.tables, self._receipts):
            folder.mkdir(parents=True, exist_ok=True)
