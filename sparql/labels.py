"""Every label in the store, by its case-blind spelling, so that a search need not scan them."""

import mmap
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

import marisa_trie
import pyoxigraph as ox

from shinar.ontology.vocabulary import NAMESPACES
from shinar.release.files import damaged

LABELLING = (NAMESPACES["rdfs"] + "label", NAMESPACES["skos"] + "prefLabel", NAMESPACES["ontolex"] + "writtenRep")

# The engine's own case mapping, so that whatever LCASE, UCASE or REGEX takes for the same has the same key.
_KEY = "UCASE(LCASE(STR(?label)))"
_END = "\x01"
_KEYS = ".txt"
# Past this, reading a table of them costs more than a query with a LIMIT may.
_MOST_FOUND = 50_000


def labels_file(store: Path) -> Path:
    return store.with_name("labels.marisa")


def write_labels(store: ox.Store, path: Path) -> None:
    """The emitter writes labels as strings with no control character."""
    labels = " UNION ".join(f"{{ ?node <{each}> ?label }}" for each in LABELLING)
    entry = f'CONCAT({_KEY}, "{_END}", LANG(?label), "{_END}", STR(?label))'
    rows: Any = store.query(f"SELECT ({entry} AS ?entry) {{ SELECT DISTINCT ?label {{ {labels} }} }}")
    trie = marisa_trie.Trie((row[0].value for row in rows), num_tries=2)
    trie.save(str(path))
    # Beside it, its keys one to a line. Finding a text inside them takes a hundredth of a walk of the trie.
    with path.with_suffix(_KEYS).open("w", encoding="utf-8", newline="") as lines:
        lines.writelines(f"{key}\n" for key, _ in groupby(entry.partition(_END)[0] for entry in trie.iterkeys()))


class Labels:
    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def _trie(self) -> Any:
        try:
            return marisa_trie.Trie().mmap(str(self._path))
        except RuntimeError as error:
            raise damaged(self._path, "not a trie") from error

    @cached_property
    def _keys(self) -> mmap.mmap | None:
        try:
            with self._path.with_suffix(_KEYS).open("rb") as lines:
                return mmap.mmap(lines.fileno(), 0, prot=mmap.PROT_READ)
        except (FileNotFoundError, ValueError):
            return None

    def like(self, text: str, *, starts: bool, ends: bool, languages: Sequence[str] = ()) -> list[str] | None:
        """As SPARQL terms, the labels that have a text, in any case. None if there are very many."""
        [row] = ox.Store().query(f"SELECT ({_KEY} AS ?key) {{ BIND({ox.Literal(text)} AS ?label) }}")  # type: ignore[misc]
        if starts:
            beginnings: Iterable[str] = [row[0].value + _END * ends]
        elif self._keys:
            beginnings = (key + _END for key in _lines_with((row[0].value + "\n" * ends).encode(), self._keys))
        else:
            return None
        entries = list(islice(chain.from_iterable(map(self._trie.iterkeys, beginnings)), _MOST_FOUND))
        if len(entries) == _MOST_FOUND:
            return None
        labels = (entry.split(_END)[1:] for entry in entries)
        wanted = {each.lower().partition("-")[0] for each in languages}
        kept = ((tag, label) for tag, label in labels if not wanted or tag.partition("-")[0] in wanted)
        return [str(ox.Literal(label, language=tag or None)) for tag, label in kept]


def _lines_with(text: bytes, lines: mmap.mmap) -> Iterator[str]:
    end = -1
    while (found := lines.find(text, end + 1)) >= 0:
        end = lines.find(b"\n", found)
        yield lines[lines.rfind(b"\n", 0, found) + 1 : end].decode()
