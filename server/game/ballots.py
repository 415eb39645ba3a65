"""`votes.sqlite`, beside the releases: the only file that the server writes."""

import fcntl
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from shinar.release.errors import BusyError, ReleaseError

FORMAT = 1
FILE = "votes.sqlite"

Database = sqlite3.Connection
Row = sqlite3.Row


class Ballots:
    """One connection for a process's threads. Open it after forking."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self._turn = threading.Lock()
        with self._naming_faults():
            self._db = sqlite3.connect(self.path, timeout=10, isolation_level=None, check_same_thread=False)
        self._db.row_factory = Row
        self._queue = self.path.with_suffix(".lock").open("w")
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()
        self._queue.close()

    @contextmanager
    def reading(self) -> Iterator[Database]:
        with self._turn, self._naming_faults(), self._db:
            self._db.execute("BEGIN")
            yield self._db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """A transaction, which is on the disk when the block ends."""
        with self._alone(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield self._db

    @contextmanager
    def _alone(self) -> Iterator[None]:
        # SQLite's writers poll for its lock, and under load one can starve. The kernel wakes them in turn.
        with self._turn, self._naming_faults():
            fcntl.flock(self._queue, fcntl.LOCK_EX)
            try:
                yield
            finally:
                fcntl.flock(self._queue, fcntl.LOCK_UN)

    def _prepare(self) -> None:
        with self._alone():
            found = self._db.execute("PRAGMA user_version").fetchone()[0]
            if found not in (0, FORMAT):
                raise ReleaseError(f"{self.path} has format {found}, and this Shinar reads {FORMAT}. Upgrade Shinar.")
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
            if not found:
                schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
                self._db.executescript(f"BEGIN; {schema} PRAGMA user_version = {FORMAT}; COMMIT")

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise BusyError(f"Another program is writing to {FILE}. Try again.") from error
            raise ReleaseError(f"Cannot use {self.path}: {error}. Check its disk, or restore a copy.") from error
