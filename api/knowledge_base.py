"""A knowledge base on disk: its words and synsets, and what works on them."""

import copy
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from shinar.api.answers import Similarity
from shinar.api.base import BaseKnowledgeBase, Completion
from shinar.api.dataset import Dataset
from shinar.api.network import Network
from shinar.api.reconciliation import Candidate, reconcile
from shinar.api.synset import Synset
from shinar.api.taxonomy import Taxonomy
from shinar.api.words import Words
from shinar.disambiguation.request import Request, Result, parse_pos
from shinar.ontology.iris import iri_path
from shinar.ontology.vocabulary import NAMESPACES
from shinar.release.automatic import AttestedIndex
from shinar.release.names import POS
from shinar.sparql.store import Sense

if TYPE_CHECKING:
    from shinar.api.corpus import Corpus
    from shinar.api.vectors import Vectors
    from shinar.disambiguation.disambiguator import Disambiguator
    from shinar.disambiguation.parallel.bitext import Bitext
    from shinar.disambiguation.parallel.pairs import Given, Projected


class KnowledgeBase(Dataset, BaseKnowledgeBase[Synset]):
    """It stays on the release that was current when it was opened, and is safe to share between threads."""

    @cached_property
    def words(self) -> Words:
        return Words(self.export, self.index)

    @cached_property
    def disambiguator(self) -> "Disambiguator":
        # Imported here, because numba takes longer to load than a look-up may.
        from shinar.disambiguation.disambiguator import Disambiguator

        return Disambiguator(self.export, self.index, self.limits)

    @cached_property
    def attested(self) -> "KnowledgeBase":
        """The same release without the senses that gap filling made. It closes with this one."""
        twin = copy.copy(self)
        twin.index = AttestedIndex(self.export, self.index.babelnet)
        for name in ("words", "disambiguator", "taxonomy", "vectors", "corpus"):
            vars(twin).pop(name, None)
        return twin

    @cached_property
    def network(self) -> Network:
        return Network(self.export)

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return Taxonomy(self)

    @cached_property
    def vectors(self) -> "Vectors":
        from shinar.api.vectors import Vectors

        return Vectors(self)

    @cached_property
    def corpus(self) -> "Corpus":
        from shinar.api.corpus import Corpus

        return Corpus(self)

    def similarity(
        self, first: str | Synset, second: str | Synset, lang: str | Sequence[str] = "en", **options: str | None
    ) -> Similarity[Synset]:
        """Of two words, ids or synsets. The options are those of `vectors.similarities`."""
        return next(self.vectors.similarities([(first, second)], lang, **options))

    def synset(self, id: str, lang: str = "en") -> Synset:
        lang = self.index.language(lang)
        return Synset(self, self.index.resolve(id, lang), lang)

    def synsets(self, word: str, lang: str = "en", pos: str | None = None) -> list[Synset]:
        lang = self.index.language(lang)
        return [Synset(self, each, lang) for each in self.words.meanings(word, lang, parse_pos(pos) if pos else POS)]

    def search(self, text: str, lang: str = "en", pos: str | None = None) -> list[Synset]:
        lang = self.index.language(lang)
        return [Synset(self, each, lang) for each in self.words.search(text, lang, parse_pos(pos) if pos else POS)]

    def complete(
        self, prefix: str, lang: str = "en", limit: int = 10, *, anywhere: bool = False
    ) -> list[Completion[Synset]]:
        def found(tag: str) -> list[Completion[Synset]]:
            return [
                Completion(word, Synset(self, each, tag)) for word, each in self.words.completions(prefix, tag, limit)
            ]

        if (own := found(self.index.language(lang))) or not anywhere:
            return own
        return list(islice((each for tag in self._largest_first for each in found(tag)), limit))

    def senses(self, word: str, lang: str = "en", pos: str | None = None) -> list[Sense]:
        lang, synsets = self.index.language(lang), self.synsets(word, lang, pos)
        lemmas = self.words.lemmas_meant(word, lang, [each.number for each in synsets])
        return [self.store.sense(each.id, lang, lemma) for each, lemma in zip(synsets, lemmas, strict=True) if lemma]

    def corrections(self, word: str, lang: str = "en", limit: int = 10) -> list[Completion[Synset]]:
        """The commonest words that are one slip of the hand away."""
        lang = self.index.language(lang)
        return [Completion(near, Synset(self, each, lang)) for near, each in self.words.corrections(word, lang, limit)]

    def languages_of(self, word: str) -> list[str]:
        """Those that have a word, whatever its case and accents, the largest first."""
        return [tag for tag in self._largest_first if self.words.is_word(word, tag)]

    @cached_property
    def _largest_first(self) -> list[str]:
        languages = self.index.header.languages
        return sorted(languages, key=lambda tag: (tag != "en", -languages[tag].senses))

    def translations(
        self, word: str, to: Sequence[str] = (), lang: str = "en", pos: str | None = None
    ) -> dict[Synset, dict[str, list[str]]]:
        tags = [self.index.language(each) for each in ([to] if isinstance(to, str) else to)]

        def names(synset: Synset) -> dict[str, list[str]]:
            return {tag: some for tag in tags if (some := synset.lemmas(tag))} if tags else synset.translations()

        return {synset: found for synset in self.lookup(word, lang, pos) if (found := names(synset))}

    def dbpedia(self, id: str) -> str | None:
        """A synset's IRI in the English DBpedia."""
        title = self.index.wikipedia(self.index.resolve(id), "en")
        return NAMESPACES["dbr"] + iri_path(title) if title else None

    def lookup(self, word_or_id: str, lang: str = "en", pos: str | None = None) -> list[Synset]:
        if self.index.find(word_or_id) is not None:
            return [self.synset(word_or_id, lang=lang)]
        return self.synsets(word_or_id, lang, pos)

    def reconcile(self, text: str, lang: str = "en", **known: Any) -> list[Candidate]:
        """The synsets that a table's cell may name, best first, given its `types` and `properties`."""
        return reconcile(self, text, lang, **known)

    def project(
        self,
        pairs: "Iterable[Given] | Bitext",
        langs: Sequence[str],
        *,
        method: str | None = None,
        mode: str | None = None,
        wordnet: str | os.PathLike[str] | None = None,
    ) -> "Iterator[Projected]":
        """Annotate sentences and their translations, each with the other's help. The records come as they are ready."""
        from shinar.api.parallel import project

        return project(self.disambiguator, pairs, langs, method, mode, wordnet)

    def _disambiguate(self, request: Request) -> Result:
        return self.disambiguator.disambiguate(request)
