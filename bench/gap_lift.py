"""What filled senses add to disambiguation, without a build: they join the name index in memory.

python bench/gap_lift.py KB FILLED.jsonl DATA.xml

On a release that has them, `shinar evaluate` with and without --no-automatic measures the same.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec
from measure import report

import shinar
from shinar.disambiguation import evaluation
from shinar.disambiguation.corpora import read_corpus
from shinar.disambiguation.disambiguator import Disambiguator
from shinar.kg.sources.filled import WEIGHT, Filled, Header
from shinar.release.names import AUTOMATIC, CAPITALISED, NameIndex, Sense, fold, name_key


class Names(dict[str, int]):
    """A trie and some more names."""

    def __init__(self, trie: object) -> None:
        self.trie = trie

    def __contains__(self, key: object) -> bool:
        return self.get(key) is not None

    def get(self, key: str) -> int | None:
        return self.trie.get(key, super().get(key))

    def iterkeys(self, prefix: str) -> Iterator[str]:
        yield from self.trie.iterkeys(prefix)
        yield from (key for key in self if key.startswith(prefix))


class Extended(NameIndex):
    def __init__(self, export: Path, lang: str, senses: list[Filled]) -> None:
        super().__init__(export)
        self._stored, self.names, self._added = len(self.names), Names(self.names), defaultdict(list)
        ranks = Counter()
        for each in senses:
            synset, key = self.resolve(each.id), name_key(lang, fold(each.lemma))
            if key not in self.names:
                self.names[key] = self._stored + len(self.names)
            ranks[synset] += 1
            # The prior of kg/export.sql.
            english = {self.names.get(name_key("en", fold(lemma))) for lemma in self.lemmas(synset, "en")} - {None}
            tagged = sum(int(sense[1]) for name in english for sense in self.senses(name) if sense[0] == synset)
            standing = len(self.lemmas_by_language(synset)) / (ranks[synset] + len(self.lemmas(synset, lang)))
            prior, flags = (1 + tagged) ** 0.6 * WEIGHT**2 * standing**0.5 / 4, CAPITALISED * each.lemma[0].isupper()
            self._added[self.names.get(key)].append((synset, prior, flags | AUTOMATIC, 0, 0))
        self.name_flags = bytes(self.name_flags) + bytes(len(self.names))

    def senses(self, name: int) -> list[Sense]:
        stored = super().senses(name) if name < self._stored else []
        return sorted(stored + self._added.get(name, []), key=lambda sense: -sense[1])


if __name__ == "__main__":
    kb, (first, *lines) = shinar.open(sys.argv[1]), Path(sys.argv[2]).read_bytes().splitlines()
    header, corpus = msgspec.json.decode(first, type=Header), read_corpus(Path(sys.argv[3]), kb.index)
    for some in ([], [msgspec.json.decode(line, type=Filled) for line in lines]):
        disambiguator = Disambiguator(kb.export, Extended(kb.export, header.lang, some), kb.limits)
        for mode in disambiguator.modes(header.lang)[:-1]:
            answers = {each: synset for each, synset, _ in evaluation.predict(disambiguator, corpus.documents, mode)}
            report(f"{len(some)} senses, {mode}", f1=evaluation.score(answers, {}, corpus.key).f1)
