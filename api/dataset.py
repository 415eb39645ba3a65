"""An open release: its lease, its manifest and its RDF."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import msgspec
import pyoxigraph as ox

from shinar.ontology.iris import DATASET_PATH, source_path
from shinar.release.automatic import AttestedIndex
from shinar.release.babelnet_ids import BabelNetIds
from shinar.release.errors import ReleaseError
from shinar.release.files import damaged, read_versioned
from shinar.release.home import Home
from shinar.release.manifest import Credit, verify
from shinar.release.names import NameIndex
from shinar.release.settings import Limits, kb_folder
from shinar.sparql.descriptions import Description, describe
from shinar.sparql.metadata import dataset_description
from shinar.sparql.pool import QueryPool
from shinar.sparql.protocol import Job
from shinar.sparql.statistics import TYPE, Statistics, statistics_file
from shinar.sparql.store import Store, require_store
from shinar.sparql.subsets import Subset, sources_under


class Dataset:
    def __init__(
        self, folder: str | os.PathLike[str] | None = None, *, limits: Limits | None = None, automatic: bool = True
    ) -> None:
        """Without `automatic`, look-ups and disambiguation leave out the senses that gap filling made."""
        self.limits = limits or Limits.from_environment()
        self.home = Home(kb_folder(folder))
        self._release = self.home.open()
        self.index = (NameIndex if automatic else AttestedIndex)(self.export, BabelNetIds(self.home.folder))
        self._queries = QueryPool(self._release.store, self.base_iri, self.limits)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.home.folder)!r}, release={self.release!r})"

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
    def credits(self) -> dict[str, Credit]:
        """Each source, by its id."""
        manifest = self._release.manifest
        return {credit.id: credit for credit in manifest.sources} if manifest else {}

    @cached_property
    def claim_labels(self) -> dict[str, str]:
        """Wikidata's properties that the release has, such as P19, with their English names where it has those."""
        space = self.store.prefixes["wdt"]
        claims = [each.removeprefix(space) for each in self._statistics.predicates if each.startswith(space)]
        return {each: self.store.label(ox.NamedNode(space + each), "en") or each for each in claims}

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
