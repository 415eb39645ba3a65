"""A user's own table from BabelNet's ids to ours. It stays beside the releases, and no id of it is published."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import marisa_trie

from shinar.release.errors import InputError, ReleaseError
from shinar.release.files import sync

FORMAT = 1
FILE = "babelnet-ids.marisa"

_BABELNET = re.compile(r"(?:\bbn:|(?:https?://babelnet\.org/rdf/(?:page/)?|\b)s)(\d{8}[nvar])\b", re.IGNORECASE)
# wn:02084071n, 02084071-n, n02084071, eng-30-02084071-n, or a sense key.
_WORDNET = re.compile(
    r"\b(\d{1,8})[-_]?([nvars])\b|\b([nvars])#?(\d{8})\b|([^\s,;\"|]+%\d:\d\d:\d\d:[^\s,;\"|]*)", re.I
)
# Past this share of unknown offsets, the table follows another WordNet.
_MOST_UNKNOWN = 0.1


def babelnet_id(text: str) -> str | None:
    """
    >>> babelnet_id("http://babelnet.org/rdf/s00015267n"), babelnet_id("wn:02084071n")
    ('bn:00015267n', None)
    """
    return f"bn:{found[1].lower()}" if (found := _BABELNET.fullmatch(text)) else None


def read_table(text: str, known: Callable[[str], str | None]) -> tuple[dict[str, str], int]:
    """Each row's first id that is `known`, whatever the separator and the columns. And how many rows have none."""
    table, unknown = dict[str, str](), 0
    for number, line in enumerate(text.splitlines(), 1):
        if not (theirs := _BABELNET.search(line)):
            if table and re.search(r"\d{8}", line):
                raise InputError(f"Line {number} has no BabelNet id such as bn:00015267n: {line[:80]!r}")
            continue
        cited = [
            key.lower() or f"wn:{int(offset or late):08}{(pos or early).lower().replace('s', 'a')}"
            for offset, pos, early, late, key in _WORDNET.findall(_BABELNET.sub(" ", line))
        ]
        if not cited:
            raise InputError(f"Line {number} has no WordNet 3.0 offset such as wn:02084071n: {line[:80]!r}")
        if ours := next(filter(None, map(known, cited)), None):
            table.setdefault(f"bn:{theirs[1].lower()}", ours)
        unknown += not ours
    if not table and not unknown:
        raise InputError("No line has a BabelNet id such as bn:00015267n beside an offset such as wn:02084071n.")
    if unknown > _MOST_UNKNOWN * (unknown + len(table)):
        raise InputError(
            f"{unknown:,} of its {unknown + len(table):,} rows name synsets that this knowledge base lacks. "
            "It seems to follow another numbering than WordNet 3.0's, which would give wrong synsets."
        )
    return table, unknown


class BabelNetIds:
    """It follows the file, so a running server needs no restart."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE
        self._opened: tuple[int, Any] = 0, {}

    def get(self, theirs: str) -> str | None:
        return next((ours.decode() for ours in self._table().get(theirs) or ()), None)

    def add(self, table: dict[str, str]) -> None:
        rows = dict(self._table().items()) | {theirs: ours.encode() for theirs, ours in table.items()}
        draft = self._path.with_suffix(".new")
        marisa_trie.BytesTrie((rows | {"format": b"%d" % FORMAT}).items()).save(str(draft))
        sync(draft)
        draft.replace(self._path)

    def _table(self) -> Any:
        stamp = self._path.stat().st_ctime_ns if self._path.exists() else 0
        if stamp != self._opened[0]:
            try:
                table = marisa_trie.BytesTrie().mmap(str(self._path)) if stamp else {}
            except RuntimeError as error:
                raise ReleaseError(f"{self._path} is damaged. Delete it, and load the table again.") from error
            if stamp and table.get("format") != [b"%d" % FORMAT]:
                raise ReleaseError(f"{self._path} has another format than {FORMAT}. Upgrade Shinar.")
            self._opened = stamp, table
        return self._opened[1]
