"""`shinar fill`: from a release to the senses that a language lacks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np

from shinar.disambiguation.disambiguator import Disambiguator
from shinar.disambiguation.parallel.pairs import PROJECTION, Pair
from shinar.disambiguation.parallel.projector import Projector
from shinar.kg.build import cache_lock
from shinar.kg.gaps.judge import Judge
from shinar.kg.gaps.links import linked_sentences
from shinar.kg.gaps.sentences import Sentence, Use, choose, corpus_sentences
from shinar.kg.gaps.translator import Translator
from shinar.kg.gaps.votes import Reader, Tally, Votes
from shinar.kg.progress import Progress
from shinar.kg.read import read_sources
from shinar.kg.sources.filled import Filled
from shinar.release.errors import InputError
from shinar.release.home import Release
from shinar.release.names import POS, NameIndex
from shinar.release.recipe import Source
from shinar.release.settings import Limits, cores
from shinar.sparql.store import Store

# Sentences for each synset.
ENOUGH = 5
# An interruption loses the translations of at most this many synsets.
_STEP = 50
# Of an English word in the user's corpus.
_SURE = 0.6


class Filler:
    def __init__(self, release: Release, index: NameIndex, lang: str, cache: Path, progress: Progress) -> None:
        """The index must not show automatic senses, or each run would vouch for the last."""
        self.lang = index.language(lang)
        if self.lang == "en":
            raise InputError("Gaps are filled from English. Name another language.")
        self._release, self._index, self._cache, self._progress = release, index, cache, progress
        self._disambiguator = Disambiguator(release.export, index, Limits())
        self.judge = Judge(index, self._disambiguator.ranker.vectors, self.lang)
        self.tally = Tally()

    def _inputs(self, kind: str) -> list[Path]:
        found = []
        for each in self._release.manifest.inputs if self._release.manifest else ():
            if each.kind == kind and Path(each.path).exists():
                found.append(Path(each.path))
            elif each.kind == kind:
                self._progress.say(
                    f"Left out: the sentences of {each.path}, which is gone. `shinar build` restores a preset's."
                )
        return found

    @cached_property
    def _corpus(self) -> list[Sentence]:
        sources = [Source("semcor", str(path)) for path in self._inputs("semcor")]
        with cache_lock(self._cache), ThreadPoolExecutor(1) as executor:
            _, tables = read_sources(sources, self._cache, executor, self._progress)
            return list(corpus_sentences(tables, self._index))

    @cached_property
    def tagged(self) -> Counter[int]:
        return Counter(use.synset for sentence in self._corpus for use in sentence.uses)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._disambiguator, self.lang)

    def commonest(self, pos: str = POS, *, synonyms: bool = False) -> list[int]:
        """Those with no name, or all for `synonyms`: by how often the corpus has them, and then by their links."""
        index, tagged = self._index, self.tagged
        order = np.argsort(-index.uses, kind="stable")
        synsets = order[np.isin(index.pos[order], [POS.index(each) for each in pos])].tolist()
        kept = [synset for synset in synsets if synonyms or not index.lemmas(synset, self.lang)]
        return sorted(kept, key=lambda synset: -tagged[synset])

    def translate(self, synsets: Sequence[int], translator: Translator) -> None:
        """Tallies the translations of sentences that have these synsets."""
        corpus, index = self._corpus, self._index
        for dump in self._inputs("wikipedia"):
            with self._progress.stage(f"Finding sentences in {dump.name}"):
                corpus = [*corpus, *linked_sentences(dump, index, synsets, ENOUGH)]
        store = Store(self._release.store, index.header.base_iri)
        chosen, reader = choose(synsets, corpus, self._disambiguator.lexicon("en", False), store, ENOUGH), self._reader
        with self._progress.stage("Translating", len(synsets)) as advance, ThreadPoolExecutor(cores()) as pool:
            while step := list(islice(chosen, _STEP)):
                sentences = list(chain(*step))
                translations = translator.translate([each.text for each in sentences])
                for vote in chain(*pool.map(reader.read, sentences, translations)):
                    self.tally.add(*vote)
                advance(len(step))

    def read(self, pairs: Iterable[Pair], total: int | None = None) -> None:
        """Tallies a corpus of English and its translation. Senses that it does not give are Shinar's own."""
        projector, find = Projector(self._disambiguator, ("en", self.lang), PROJECTION), self._index.resolve
        with self._progress.stage("Reading the corpus", total) as advance:
            for record in projector.project(pairs):
                uses = tuple(Use(a["start"], a["end"], find(a["id"])) for a in record["source"] if a["score"] >= _SURE)
                sentence = Sentence(record["source_text"], uses)
                for vote in self._reader.read(sentence, record["target_text"], record["alignment"]) if uses else ():
                    self.tally.add(*vote)
                advance(1)

    def senses(self, synsets: Sequence[int], least: float) -> Iterator[Filled]:
        with self._progress.stage("Weighing the evidence", len(synsets)) as advance:
            for synset in synsets:
                yield from self.judge.senses(synset, self.tally.get(synset) or Votes(), least)
                advance(1)
