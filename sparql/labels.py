"""Every label in the store, by its case-blind spelling, so that a search need not scan them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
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
# Past this, reading a table of them costs more than a query with a LIMIT may.
_MOST_FOUND = 50_000


def labels_file(store: Path) -> Path:
    return store.with_name("labels.marisa")


def write_labels(store: ox.Store, path: Path) -> None:
    """The emitter writes labels as strings with no control character."""
    labels = " UNION ".join(f"{{ ?node <{each}> ?label }}" for each in LABELLING)
    entry = f'CONCAT({_KEY}, "{_END}", LANG(?label), "{_END}", STR(?label))'
    rows: Any = store.query(f"SELECT ({entry} AS ?entry) {{ SELECT DISTINCT ?label {{ {labels} }} }}")
    marisa_trie.Trie((row[0].value for row in rows), num_tries=2).save(str(path))


class Labels:
    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def _trie(self) -> Any:
        try:
            return marisa_trie.Trie().mmap(str(self._path))
        except RuntimeError as error:
            raise damaged(self._path, "not a trie") from error

    def like(self, text: str, *, whole: bool, languages: Sequence[str] = ()) -> list[str] | None:
        """As SPARQL terms, the labels that are or start with a text, in any case. None if there are very many."""
        [row] = ox.Store().query(f"SELECT ({_KEY} AS ?key) {{ BIND({ox.Literal(text)} AS ?label) }}")  # type: ignore[misc]
        entries = list(islice(self._trie.iterkeys(row[0].value + _END * whole), _MOST_FOUND))
        if len(entries) == _MOST_FOUND:
            return None
        labels = (entry.split(_END)[1:] for entry in entries)
        wanted = {each.lower().partition("-")[0] for each in languages}
        kept = ((tag, label) for tag, label in labels if not wanted or tag.partition("-")[0] in wanted)
        return [str(ox.Literal(label, language=tag or None)) for tag, label in kept]
