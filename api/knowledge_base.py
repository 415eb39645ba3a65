"""A knowledge base, opened on one release."""

import copy
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import msgspec
import pyoxigraph as ox

from shinar.api.base import BaseKnowledgeBase, Completion
from shinar.api.network import Network
from shinar.api.reconciliation import Candidate, reconcile
from shinar.api.synset import Synset
from shinar.api.taxonomy import Taxonomy
from shinar.api.words import Words
from shinar.disambiguation.request import Request, Result, parse_pos
from shinar.ontology.iris import DATASET_PATH, iri_path, source_path
from shinar.ontology.vocabulary import NAMESPACES
from shinar.release.automatic import AttestedIndex
from shinar.release.babelnet_ids import BabelNetIds
from shinar.release.errors import ReleaseError
from shinar.release.files import damaged, read_versioned
from shinar.release.home import Home
from shinar.release.manifest import Credit, verify
from shinar.release.names import POS, NameIndex
from shinar.release.settings import Limits, kb_folder
from shinar.sparql.descriptions import Description, describe
from shinar.sparql.metadata import dataset_description
from shinar.sparql.pool import QueryPool
from shinar.sparql.protocol import Job
from shinar.sparql.statistics import TYPE, Statistics, statistics_file
from shinar.sparql.store import Sense, Store, require_store
from shinar.sparql.subsets import Subset, sources_under

if TYPE_CHECKING:
    from shinar.api.corpus import Corpus
    from shinar.api.parallel import Given
    from shinar.api.vectors import Similarity, Vectors
    from shinar.disambiguation.disambiguator import Disambiguator
    from shinar.disambiguation.parallel.bitext import Bitext
    from shinar.disambiguation.parallel.pairs import Projected


class KnowledgeBase(BaseKnowledgeBase[Synset]):
    """It stays on the release that was current when it was opened, and is safe to share between threads."""

    def __init__(
        self, folder: str | os.PathLike[str] | None = None, *, limits: Limits | None = None, automatic: bool = True
    ) -> None:
        """Without `automatic`, look-ups and disambiguation leave out the senses that gap filling made."""
        self.limits = limits or Limits.from_environment()
        self.home = Home(kb_folder(folder))
        self._release = self.home.open()
        self._use((NameIndex if automatic else AttestedIndex)(self._release.export, BabelNetIds(self.home.folder)))
        self._queries = QueryPool(self._release.store, self.base_iri, self.limits)

    def _use(self, index: NameIndex) -> None:
        self.index, self.words = index, Words(self._release.export, index)

    def __repr__(self) -> str:
        return f"KnowledgeBase({str(self.home.folder)!r}, release={self.release!r})"

    def close(self) -> None:
        """End the query workers, and let a later build delete this release."""
        self._queries.close()
        self._release.release_lease()

    def check(self, *, quickly: bool = True) -> None:
        """Raise ReleaseError if a file of the release is missing or cut off. Unless `quickly`, if it has changed."""
        folder, manifest = self._release.export.parent, self._release.manifest
        if not manifest and not quickly:
            raise ReleaseError("An export alone has no checksums. One from `shinar pack --export-only` does.")
        if manifest and (faults := verify(folder, manifest, quickly=quickly)):
            raise damaged(folder, "; ".join(faults[:20]))

    @property
    def release(self) -> str:
        return self.index.header.release

    @property
    def export(self) -> Path:
        """The folder that a sidecar needs, and from which another process can open this same release."""
        return self._release.export

    @property
    def base_iri(self) -> str:
        return self.index.header.base_iri

    @property
    def languages(self) -> list[str]:
        return list(self.index.header.languages)

    @cached_property
    def has_store(self) -> bool:
        """False for an export alone."""
        return self._release.store.is_dir()

    @cached_property
    def store(self) -> Store:
        return Store(self._release.store, self.base_iri)

    @cached_property
    def queries(self) -> QueryPool:
        require_store(self._release.store)
        return self._queries

    @cached_property
    def disambiguator(self) -> "Disambiguator":
        # Imported here, because numba takes longer to load than a look-up may.
        from shinar.disambiguation.disambiguator import Disambiguator

        return Disambiguator(self._release.export, self.index, self.limits)

    @cached_property
    def attested(self) -> "KnowledgeBase":
        """The same release without the senses that gap filling made. It closes with this one."""
        twin = copy.copy(self)
        twin._use(AttestedIndex(self.export, self.index.babelnet))
        for name in ("disambiguator", "taxonomy", "vectors", "corpus"):
            vars(twin).pop(name, None)
        return twin

    @cached_property
    def network(self) -> Network:
        return Network(self._release.export)

    @cached_property
    def credits(self) -> dict[str, Credit]:
        """Each source, by its id."""
        manifest = self._release.manifest
        return {credit.id: credit for credit in manifest.sources} if manifest else {}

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
    ) -> "Similarity":
        """Of two words, ids or synsets. The options are those of `vectors.similarities`."""
        return next(self.vectors.similarities([(first, second)], lang, **options))

    def synset(self, id: str, *, lang: str = "en") -> Synset:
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

    def translate(self, word: str, to: str, *, lang: str = "en", pos: str | None = None) -> dict[Synset, list[str]]:
        """Each meaning of a word, or the one of an id, that has names in the other language, best first."""
        to = self.index.language(to)
        return {synset: names for synset in self.lookup(word, lang, pos) if (names := synset.lemmas(to))}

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

    @cached_property
    def claim_labels(self) -> dict[str, str]:
        """Wikidata's properties that the release has, such as P19, with their English names where it has those."""
        space = self.store.prefixes["wdt"]
        claims = [each.removeprefix(space) for each in self._statistics.predicates if each.startswith(space)]
        return {each: self.store.label(ox.NamedNode(space + each), "en") or each for each in claims}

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

    def _query(self, sparql: str, formats: Sequence[str] | None) -> tuple[str, bytes]:
        table, graph = formats or (None, None)
        return self.queries.run(Job(sparql, table, graph, explain=not formats))

    def describe(self, path: str, *, page: int = 1, lang: str = "en") -> Description:
        """What the IRI at a path under the base resolves to. Neighbouring synsets are named in `lang` too."""
        if path == DATASET_PATH and page == 1 and (manifest := self._release.manifest):
            return Description(dataset_description(self.store, self.index, self._statistics, manifest), False)
        return describe(self.store, self.queries, self.index, path, page, self.index.language(lang))

    def dump(
        self,
        output: IO[bytes],
        format: ox.RdfFormat = ox.RdfFormat.N_TRIPLES,
        *,
        languages: Sequence[str] = (),
        licences: Sequence[str] = (),
    ) -> None:
        """Write every triple, or those of some languages and licences. The sources' notices are among them."""
        automatic = self.index.automatic
        if automatic and not (languages or licences):
            self.store.triples.dump(output, format, from_graph=ox.DefaultGraph(), prefixes=self.store.prefixes)
            return
        tags = set(map(self.index.language, languages)) or None
        subset = Subset(self.store, self._statistics, tags, sources_under(self.store, licences) or None, automatic)
        ox.serialize(subset, output, format, prefixes=self.store.prefixes)

    @cached_property
    def has_pictures(self) -> bool:
        return self.has_store and self.store.term("foaf:depiction").value in self._statistics.predicates

    @cached_property
    def vocabulary(self) -> list[str]:
        """The properties and classes in use, as prefixed names."""
        known = self._statistics.predicates
        iris = [*known, *(each[1:-1] for each in known[TYPE].common)]
        spaces = self.store.prefixes.items()
        return sorted(f"{name}:{iri[len(space) :]}" for iri in iris for name, space in spaces if iri.startswith(space))

    def cited_by(self, source_id: str) -> int:
        """How many facts cite a source."""
        if not self.has_store:
            return 0
        source, cites = self.store.node(source_path(source_id)), self.store.term("dcterms:source")
        counted = self._statistics.predicates[cites.value].common.get(str(source))
        return counted or len(list(self.store.citing(source, "dcterms:source")))

    @cached_property
    def _statistics(self) -> Statistics:
        return read_versioned(statistics_file(self._release.store), Statistics)

    def info(self) -> dict[str, Any]:
        """The release's manifest, and what the disambiguator has for each language."""
        header, manifest = self.index.header, self._release.manifest
        languages = {
            tag: {"senses": language.senses, "synsets": language.synsets, "level": language.level}
            for tag, language in header.languages.items()
        }
        basics = {
            "release": header.release,
            "format": header.format,
            "base_iri": header.base_iri,
            "encoders": header.encoders,
        }
        about = {name: value for name, value in (msgspec.to_builtins(manifest) or {}).items() if name != "files"}
        return {**basics, "path": str(self._release.export.parent), **about, "languages": languages}
