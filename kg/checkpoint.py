"""The loaded store, kept until its release is finished, so that an interrupted build need not merge and load again."""

import hashlib
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from shinar import kg, ontology
from shinar.kg.progress import Progress
from shinar.release.files import sync, write_json
from shinar.release.manifest import Credit


class Loaded(msgspec.Struct):
    """What the later stages need to know of the merge."""

    credits: list[Credit]
    counts: dict[str, int]
    skipped: dict[str, int]
    properties: str


class Checkpoint:
    def __init__(self, home: Path) -> None:
        self.folder = home / "releases" / "checkpoint.shinar"
        # These become the release's. The licences are in its export, so that they go wherever that is copied.
        self.store = self.folder / "release" / "store"
        self.licences = self.folder / "licences"

    def reach(self, inputs: object, load: Callable[[], Loaded], progress: Progress) -> Loaded:
        """Have `load` fill the folder, unless it has done so from the same inputs and code."""
        code = sorted(path for package in (kg, ontology) for path in Path(str(package.__file__)).parent.glob("*.*"))
        key = hashlib.sha256(msgspec.json.encode([inputs, [path.read_bytes() for path in code]])).hexdigest()
        receipt = self.folder / f"{key}.json"
        with suppress(FileNotFoundError, msgspec.DecodeError):
            loaded = msgspec.json.decode(receipt.read_bytes(), type=Loaded)
            progress.say("Resuming with the store that an interrupted build loaded.")
            return loaded
        self.discard()
        self.store.parent.mkdir(parents=True)
        try:
            loaded = load()
            for path in self.folder.rglob("*"):
                sync(path)
            write_json(receipt, loaded)
        except BaseException:
            self.discard()
            raise
        return loaded

    def move_into(self, release: Path) -> None:
        self._void()
        self.licences.rename(release / "export" / self.licences.name)
        for path in self.store.parent.iterdir():
            path.rename(release / path.name)
        self.discard()

    def discard(self) -> None:
        self._void()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _void(self) -> None:
        """First of all, so that a kill halfway leaves nothing to resume from."""
        for receipt in self.folder.glob("*.json"):
            receipt.unlink()
