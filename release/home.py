"""A knowledge base's folder: immutable releases, the pointer to the current one, and leases."""

import fcntl
import os
import secrets
import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from shinar.release.errors import ReleaseError
from shinar.release.files import read_versioned, replace_text, sync
from shinar.release.manifest import MANIFEST, Manifest, verify

EXPORT_HEADER = "export.json"
_UNFINISHED = ".unfinished"


class Release:
    """One release, leased so that no build deletes it while this object lives."""

    def __init__(self, export: Path) -> None:
        self.export = export
        self.store = export.parent / "store"
        # The kernel drops the lock with the process, so a killed reader leaves no stale lease.
        descriptor = os.open(export, os.O_RDONLY)
        self.release_lease = weakref.finalize(self, os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_SH)
        # Raises if the release was deleted while we waited for the lock.
        export.stat()

    @cached_property
    def manifest(self) -> Manifest | None:
        """None for an export that was copied out of its release."""
        path = self.export.parent / MANIFEST
        return read_versioned(path, Manifest) if self.export.name == "export" and path.exists() else None


class Home:
    """The folder that `--kb` names."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.recipe = folder / "shinar.toml"
        self.corrections = folder / "corrections.toml"
        self._releases = folder / "releases"
        self._pointer = folder / "current"

    def history(self) -> list[str]:
        """The current release's name, then the one before it."""
        try:
            return self._pointer.read_text(encoding="utf-8-sig", errors="replace").split()
        except (FileNotFoundError, NotADirectoryError):
            return []

    def pointer_stamp(self) -> tuple[int, ...]:
        """Changes when the history does, at a fifth of the cost of reading it."""
        try:
            status = self._pointer.stat()
        except OSError:
            return ()
        return status.st_ino, status.st_ctime_ns, status.st_size

    def open(self) -> Release:
        """Lease the current release. The folder may also be one release, or an export alone."""
        while names := self.history():
            try:
                return Release(self._releases / names[0] / "export")
            except FileNotFoundError as error:
                if self.history() == names:
                    raise ReleaseError(
                        f"Release {names[0]} is missing from {self._releases}. Run `shinar build`."
                    ) from error
        for export in (self.folder, self.folder / "export"):
            if (export / EXPORT_HEADER).exists():
                return Release(export)
        raise ReleaseError(
            f"There is no knowledge base in {self.folder}. "
            "Run `shinar build` to make one, or name another folder with --kb."
        )

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Be the only process that adds or deletes releases."""
        self._releases.mkdir(parents=True, exist_ok=True)
        with (self.folder / "build.lock").open("w") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise ReleaseError(f"Another build is running in {self.folder}. Wait for it to end.") from None
            yield

    @contextmanager
    def draft(self) -> Iterator[tuple[str, Path]]:
        """A name and a folder to fill, which becomes the current release if the block succeeds."""
        self.prune()
        name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        folder = self._releases / (name + _UNFINISHED)
        folder.mkdir()
        try:
            yield name, folder
            for path in (*folder.rglob("*"), folder):
                sync(path)
            folder.rename(self._releases / name)
        finally:
            shutil.rmtree(folder, ignore_errors=True)
        sync(self._releases)
        replace_text(self._pointer, "".join(f"{kept}\n" for kept in [name, *self.history()[:1]]))
        self.prune()

    def roll_back(self) -> str:
        """Swap the current release and the one before, and return the latter's name."""
        names = self.history()
        if len(names) < 2:
            raise ReleaseError(f"{self.folder} has no earlier release to go back to.")
        with self.lock():
            current, earlier = self.history()[:2]
            if not (folder := self._releases / earlier).is_dir():
                raise ReleaseError(f"The earlier release, {earlier}, was deleted by `shinar clean`.")
            if faults := verify(folder, read_versioned(folder / MANIFEST, Manifest), quickly=True):
                raise ReleaseError(f"The earlier release, {earlier}, is damaged: {faults[0]}.")
            replace_text(self._pointer, f"{earlier}\n{current}\n")
        return earlier

    def prune(self, keep: int = 2) -> None:
        """Delete what killed builds left, and old releases that nobody reads. Needs the lock."""
        kept = self.history()[:keep]
        # Only folders that we named: the user may keep others here.
        for folder in self._releases.glob("????????-??????-????*"):
            if folder.suffix == _UNFINISHED:
                shutil.rmtree(folder)
            elif kept and folder.name not in kept and not folder.suffix and (folder / "export").is_dir():
                _delete_unless_leased(folder)


def _delete_unless_leased(folder: Path) -> None:
    descriptor = os.open(folder / "export", os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # Renamed first, so that a kill halfway leaves nothing that looks like a release.
        shutil.rmtree(folder.rename(folder.with_suffix(_UNFINISHED)))
    except BlockingIOError:
        pass
    finally:
        os.close(descriptor)
