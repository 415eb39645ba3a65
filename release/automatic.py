"""The name index without the senses that gap filling made. Every look-up and the disambiguator go through it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from shinar.release.babelnet_ids import BabelNetIds
from shinar.release.names import AUTOMATIC, FUNCTION_WORD, Automatic, NameIndex, Sense

# Of the id of a source that gap filling wrote.
FILLED_PREFIX = "filled-"


class _Names:
    """A trie, less the names that have lost all their senses. Such a word is analysed as an unknown one again."""

    def __init__(self, trie: Any, index: NameIndex) -> None:
        self._trie = trie
        self._index = index

    def __getattr__(self, name: str) -> Any:
        return getattr(self._trie, name)

    def __contains__(self, key: str) -> bool:
        return self.get(key) is not None

    def get(self, key: str) -> int | None:
        name: int | None = self._trie.get(key)
        kept = name is not None and (self._index.name_flags[name] & FUNCTION_WORD or self._index.senses(name))
        return name if kept else None

    def iterkeys(self, prefix: str = "") -> Iterator[str]:
        return (key for key in self._trie.iterkeys(prefix) if key in self)


class AttestedIndex(NameIndex):
    automatic = False

    def __init__(self, export: Path, babelnet: BabelNetIds | None = None) -> None:
        super().__init__(export, babelnet)
        self.names = _Names(self.names, self)

    def senses(self, name: int) -> list[Sense]:
        return [sense for sense in super().senses(name) if not sense[2] & AUTOMATIC]

    def lemmas(self, synset: int, lang: str) -> list[str]:
        made = super().automatic_lemmas(synset, lang)
        return [lemma for lemma in super().lemmas(synset, lang) if lemma not in made]

    def lemmas_by_language(self, synset: int) -> dict[str, list[str]]:
        return {lang: kept for lang in super().lemmas_by_language(synset) if (kept := self.lemmas(synset, lang))}

    def automatic_lemmas(self, synset: int, lang: str) -> dict[str, Automatic]:
        return {}

    def label(self, synset: int, lang: str) -> str:
        names = self.lemmas(synset, lang) or self.lemmas(synset, "en")
        return (names or next(iter(self.lemmas_by_language(synset).values()), [""]))[0]
