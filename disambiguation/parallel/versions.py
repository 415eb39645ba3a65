"""Annotations that cite another version of WordNet. Its offsets mean nothing in 3.0, or worse, something else."""

import re
from collections import defaultdict
from pathlib import Path

from shinar.disambiguation.parallel.lines import numbered_lines
from shinar.release.errors import InputError, NotFoundError
from shinar.release.names import NameIndex, fold

# 07383323-n, wn:07383323n, eng-16-07383323-n, and MultiSemCor's n#07383323.
_OFFSET = re.compile(r"(?:wn:|[a-z]+-(?:(\d\d)-)?)?(\d{8})-?([nvasr])|([nvasr])#(\d{8})", re.IGNORECASE)
_INDEX_ROW = re.compile(r"(\S+%([1-5]):\S+)\s+(\d{8})(?:\s.*)?")
_ILI_ROW = re.compile(r"(i\d+)\s+(\d{8})-([nvasr])(?:\s.*)?")
# Older keys mark where a satellite's head may stand.
_POSITION = re.compile(r"\((?:a|p|ip)\)")


class Converter:
    def __init__(self, index: NameIndex, table: Path | None = None) -> None:
        """`table` is the other version's `index.sense` or ILI map. Without it, offsets are taken for 3.0's."""
        self._index = index
        self._table = None if table is None else _read_table(table)

    def convert(self, given: str, lemma: str) -> str:
        """The id of a synset here. Raises NotFoundError with the cause. The lemma decides where a synset was split."""
        found = _OFFSET.fullmatch(given.strip())
        if not found:
            synset = self._find(given.strip())
            return self._index.ids[self._index.resolve(given) if synset is None else synset]
        offset = (found[2] or found[5]) + (found[3] or found[4]).lower().replace("s", "a")
        if self._table is None:
            if found[4] or found[1] not in (None, "30"):
                raise NotFoundError("It is an offset of another WordNet. Give that version's index.sense.")
            return self._index.ids[self._index.resolve(f"wn:{offset}")]
        if not (keys := self._table.get(offset)):
            raise NotFoundError("The other version's table lacks this offset.")
        kept = {key: synset for key in keys if (synset := self._find(key)) is not None}
        own = {synset for key, synset in kept.items() if fold(key.partition("%")[0]) == fold(lemma)}
        if len(synsets := own or set(kept.values())) != 1:
            raise NotFoundError("WordNet 3.0 splits this synset." if synsets else "WordNet 3.0 lacks this synset.")
        return self._index.ids[synsets.pop()]

    def _find(self, key: str) -> int | None:
        synset = self._index.find(key)
        return self._index.find(_POSITION.sub("", key)) if synset is None else synset


def _read_table(path: Path) -> dict[str, list[str]]:
    table = defaultdict(list)
    for number, line in numbered_lines(path):
        if row := _INDEX_ROW.fullmatch(line.strip()):
            table[row[3] + "nvara"[int(row[2]) - 1]].append(row[1])
        elif row := _ILI_ROW.fullmatch(line.strip()):
            table[row[2] + row[3].replace("s", "a")].append(row[1])
        elif line.strip():
            raise InputError(f"{path}, line {number}: expected a sense key or an ILI, and then an offset.")
    if not table:
        raise InputError(f"{path} is empty. Give a WordNet's index.sense, or an ILI map such as ili-map-pwn31.tab.")
    return table
