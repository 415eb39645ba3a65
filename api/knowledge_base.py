"""A knowledge base, opened on one release."""

import copy
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self

import msgspec
import pyoxigraph as ox

from shinar.api.synset import Synset
from shinar.disambiguation.lemmas import base_forms
from shinar.disambiguation.request import Request, Result, parse_pos, parse_request
from shinar.ontology.iris import DATASET_PATH
from shinar.release.automatic import AttestedIndex
from shinar.release.files import damaged, read_versioned
from shinar.release.home import Home
from shinar.release.names import ALIAS, CAPITALISED, FORM, POS, NameIndex, fold, name_key
from shinar.release.settings import Limits, kb_folder
from shinar.sparql.descriptions import Description, describe
from shinar.sparql.formats import GRAPH_FORMATS, TABLE_FORMATS
from shinar.sparql.metadata import dataset_description
from shinar.sparql.pool import QueryPool
from shinar.sparql.protocol import Job
from shinar.sparql.statistics import Statistics, statistics_file
from shinar.sparql.store import Store, require_store
from shinar.sparql.subsets import Subset, sources_under

if TYPE_CHECKING:
    from shinar.api.parallel import Given
    from shinar.disambiguation.disambiguator import Disambiguator
    from shinar.disambiguation.parallel.bitext import Bitext
    from shinar.disambiguation.parallel.pairs import Projected

Row = dict[str, Any]


class KnowledgeBase:
    """It stays on the release that was current when it was opened, and is safe to share between threads."""

    def __init__(
        self, folder: str | os.PathLike[str] | None = None, *, limits: Limits | None = None, automatic: bool = True
    ) -> None:
        """Without `automatic`, look-ups and disambiguation leave out the senses that gap filling made."""
        self.limits = limits or Limits.from_environment()
        self.home = Home(kb_folder(folder))
        self._release = self.home.open()
        self.index = (NameIndex if automatic else AttestedIndex)(self._release.export)
        self._queries = QueryPool(self._release.store, self.base_iri, self.limits)

    def __repr__(self) -> str:
        return f"KnowledgeBase({str(self.home.folder)!r}, release={self.release!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the query workers, and let a later build delete this release."""
        self._queries.close()
        self._release.release_lease()

    def check(self) -> None:
        """Raise ReleaseError if a file of the release is missing or cut off."""
        manifest = self._release.manifest
        for name, size in manifest.files.items() if manifest else ():
            path = self._release.export.parent / name
            # A sidecar may delete the whole store.
            if path.parent.exists() and (not path.exists() or path.stat().st_size != size):
                raise damaged(path, f"it should have {size:,} bytes")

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
        twin.index = AttestedIndex(self.export)
        vars(twin).pop("disambiguator", None)
        return twin

    def synset(self, id: str, *, lang: str = "en") -> Synset:
        """By id, IRI, sense key, ILI, NLTK name, Wikidata item or Wikipedia title. Raises NotFoundError."""
        lang = self.index.language(lang)
        return Synset(self, self.index.resolve(id, lang), lang)

    def synsets(self, word: str, lang: str = "en", pos: str | None = None) -> list[Synset]:
        """The meanings of a word, by part of speech and then commonest first.

        Case and vowel marks do not matter. The meanings of the lemmas that it is a form of follow its own.
        """
        lang = self.index.language(lang)
        wanted = parse_pos(pos) if pos else POS
        found = self._senses(fold(word), lang, wanted, ALIAS | FORM) + self._senses(fold(word), lang, wanted, ALIAS)
        # Other languages' lemmatisers take a moment to load, and give one guess where the word is already known.
        if lang == "en" or not found:
            for lemma, allowed in base_forms(self.index, word.strip(), lang).items():
                unwanted = ALIAS | FORM | (CAPITALISED if word.islower() and lang == "en" else 0)
                found += self._senses(lemma, lang, "".join(set(allowed) & set(wanted)), unwanted)
        return [Synset(self, number, lang) for number in sorted(dict.fromkeys(found), key=self.index.pos.item)]

    def _senses(self, folded: str, lang: str, pos: str, unwanted: int) -> list[int]:
        name = self.index.names.get(name_key(lang, folded))
        senses = () if name is None else self.index.senses(name)
        return [
            synset
            for synset, _, flags, *_ in senses
            if not flags & unwanted and POS[self.index.pos.item(synset)] in pos
        ]

    def translate(self, word: str, to: str, *, lang: str = "en", pos: str | None = None) -> dict[Synset, list[str]]:
        """Each meaning of a word, or the one of an id, that has names in the other language, best first."""
        to = self.index.language(to)
        return {synset: names for synset in self.lookup(word, lang, pos) if (names := synset.lemmas(to))}

    def lookup(self, word_or_id: str, lang: str = "en", pos: str | None = None) -> list[Synset]:
        if self.index.find(word_or_id) is not None:
            return [self.synset(word_or_id, lang=lang)]
        return self.synsets(word_or_id, lang, pos)

    def disambiguate(
        self,
        text: str | Mapping[str, Any] | Request,
        lang: str | None = None,
        *,
        mode: str | None = None,
        spans: Sequence[Mapping[str, Any]] | None = None,
        markup: str | None = None,
        inventory: str | None = None,
        alternatives: int = 0,
        explain: bool = False,
        unknown: bool = False,
    ) -> Result:
        """Link a text, or a whole request as HTTP takes it, to synsets. The result is what HTTP answers."""
        if not isinstance(text, Request):
            given: dict[str, Any] = {
                "text": text,
                "lang": lang,
                "mode": mode,
                "spans": spans,
                "markup": markup,
                "inventory": inventory,
            }
            given |= {"alternatives": alternatives, "explain": explain, "unknown": unknown}
            text = parse_request(given | dict(text) if isinstance(text, Mapping) else given)
        return self.disambiguator.disambiguate(text)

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

    def query(self, sparql: str) -> list[Row] | list[ox.Triple] | bool:
        """Run SPARQL as the endpoint would.

        SELECT gives a dict of pyoxigraph terms for each row, ASK a bool, CONSTRUCT and DESCRIBE triples.
        """
        media_type, content = self.queries.run(Job(sparql, TABLE_FORMATS["json"], GRAPH_FORMATS["nt"]))
        if media_type == GRAPH_FORMATS["nt"]:
            return [quad.triple for quad in ox.parse(content, ox.RdfFormat.N_TRIPLES)]
        result = ox.parse_query_results(content, ox.QueryResultsFormat.JSON)
        if isinstance(result, ox.QueryBoolean):
            return bool(result)
        names = [variable.value for variable in result.variables]
        return [dict(zip(names, solution, strict=True)) for solution in result]

    def explain(self, sparql: str) -> str:
        """The query as the planner would have it run, with the rows that it expects after each pattern."""
        return self.queries.run(Job(sparql, None, None, explain=True))[1].decode()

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
