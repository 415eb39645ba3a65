"""From the readers' tables to a release's files, in stages that are each kept once they are done."""

import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
import pyarrow as pa

from shinar.disambiguation.disambiguator import Disambiguator
from shinar.disambiguation.encoder import role_for
from shinar.disambiguation.similarity import Measurer
from shinar.kg.checkpoint import Checkpoint
from shinar.kg.database import Database, columns, count, limit_memory, open_database
from shinar.kg.disk import require_space
from shinar.kg.emit import load_store
from shinar.kg.encoders import Models
from shinar.kg.estimate import disk_needed
from shinar.kg.executor import open_executor
from shinar.kg.export import EXPORTED, UNPUBLISHED, define_export_terms, name_export, write_names
from shinar.kg.graph import write_graph
from shinar.kg.merge import merge
from shinar.kg.progress import Progress
from shinar.kg.readback import claimed_properties, read_back, view_stored
from shinar.kg.resources import Resources
from shinar.kg.sense_vectors import write_sense_vectors
from shinar.kg.sensembed import write_sensembed
from shinar.kg.sew import prepare_corpus, write_corpus
from shinar.kg.vectors import write_vectors
from shinar.kg.wibi import build_taxonomy
from shinar.release.corrections import Corrections
from shinar.release.manifest import Credit
from shinar.release.names import NameIndex
from shinar.release.recipe import Recipe
from shinar.release.settings import Limits

T = TypeVar("T")


class Merged(msgspec.Struct):
    credits: list[Credit]
    counts: dict[str, int]
    skipped: dict[str, int]
    # Those of Wikidata that the store has.
    properties: str


@dataclass
class Stages:
    recipe: Recipe
    corrections: Corrections
    # The readers' folders.
    tables: list[Path]
    models: Models
    resources: Resources
    progress: Progress
    checkpoint: Checkpoint
    scratch: Path

    def __post_init__(self) -> None:
        self._store, self._export = self.checkpoint.release / "store", self.checkpoint.release / "export"
        self._stored = self.checkpoint.tables / "stored"

    def run(self, name: str, folder: Path) -> Merged:
        """Fill the folder of the release that has this name, but for its manifest."""
        once, nothing = self._once, type(None)
        merged = once("the store", self._merge_and_load, Merged)
        with open_executor(self.resources, self.checkpoint.release) as executor:
            merged.counts["triples"] = once("the store's rows", lambda: self._read_back(merged, executor), int)
        once("the name index", self._index_names, nothing)
        shutil.rmtree(self._stored, ignore_errors=True)
        with open_executor(self.resources, self.checkpoint.release) as executor:
            merged.counts["mentions"] = once("the annotated corpus", lambda: self._spread_links(executor), int)
            once("the signatures", lambda: self._compute_signatures(executor), nothing)
            encoders = once("the encoders' vectors", lambda: self._encode(executor), dict[str, str])
            name_export(self._export, name, encoders)
            if self.recipe.sensembed:
                once("SensEmbed", lambda: write_sensembed(self._export, executor, self.progress), nothing)
        once("the vectors for similarity", self._compute_sense_vectors, nothing)
        self._check()
        self.checkpoint.move_into(folder)
        return merged

    def _once(self, what: str, stage: Callable[[], T], kind: type[T]) -> T:
        result = self.checkpoint.once(what, stage, kind)
        # The allocators would keep what the stage freed, where the workers cannot use it.
        for pool in (pa.default_memory_pool(), pa.system_memory_pool()):
            pool.release_unused()
        return result

    @contextmanager
    def _database(self) -> Iterator[Database]:
        """A new one for each stage, which frees the last one's memory. It has the tables that were kept."""
        with open_database(self.scratch, self.tables, self.resources) as db:
            for path in self.checkpoint.tables.glob("*.parquet"):
                db.read_parquet(str(path)).create_view(path.stem)
            define_export_terms(db)
            yield db

    def _step_aside(self, db: Database) -> None:
        limit_memory(db, self.resources.side_database_bytes)

    def _keep(self, db: Database, *tables: str) -> None:
        for table in tables:
            db.sql(f"FROM {table}").write_parquet(str(self.checkpoint.tables / f"{table}.parquet"))

    def _merge_and_load(self) -> Merged:
        with self._database() as db:
            with self.progress.stage("Merging"):
                skipped = merge(db, self.recipe, self.corrections)
            with self.progress.stage("Building the taxonomy"):
                skipped |= build_taxonomy(db)
            counted = ("languages", "synsets", "entries", "senses", "glosses", "relations", "merges")
            counts = {table: count(db, table) for table in counted} | {"inferred hypernyms": count(db, "inferred")}
            edges = count(db, "page_links") + count(db, "claims")
            require_space(self.scratch, disk_needed(counts["senses"], counts["synsets"], edges), "The build")
            self.resources.require_room(counts["synsets"], counts["entries"])
            # The licences are in the export, so that they go wherever that is copied.
            merged = Merged(_write_licences(db, self._export / "licences"), counts, skipped, claimed_properties(db))
            self._keep(db, *UNPUBLISHED)
            self._step_aside(db)
            load_store(db, self._store, self.recipe.base_iri, self.resources.turtle_bytes, self.progress)
        return merged

    def _read_back(self, merged: Merged, executor: Executor) -> int:
        self._stored.mkdir()
        return read_back(self._store, self.recipe.base_iri, merged.properties, self._stored, executor, self.progress)

    def _index_names(self) -> None:
        with self._database() as db, self.progress.stage("Indexing names"):
            view_stored(db, self._stored)
            write_names(db, self._export, self.recipe.base_iri)
            self._keep(db, *EXPORTED)

    def _spread_links(self, executor: Executor) -> int:
        with self._database() as db:
            languages = prepare_corpus(db)
            self._step_aside(db)
            return write_corpus(db, languages, self._export, executor, self.progress) if languages else 0

    def _compute_signatures(self, executor: Executor) -> None:
        with self._database() as db:
            self._step_aside(db)
            write_graph(db, self._export, executor, self.progress)

    def _encode(self, executor: Executor) -> dict[str, str]:
        with self._database() as db:
            self._step_aside(db)
            return write_vectors(db, self._export, self.models, executor, self.progress) if self.models else {}

    def _compute_sense_vectors(self) -> None:
        with self._database() as db, self.progress.stage("Computing vectors for similarity"):
            write_sense_vectors(self._export, columns(db, "SELECT stub FROM export_synsets ORDER BY synset")["stub"])

    def _check(self) -> None:
        """Nothing goes into service untried. This also compiles the rankers, so that a server starts at once."""
        with self.progress.stage("Checking the release"):
            disambiguator = Disambiguator(self._export, index := NameIndex(self._export), Limits())
            for lang in {role_for(lang): lang for lang in index.header.languages}.values():
                disambiguator.warm_up(lang)
            Measurer(self._export, index).warm_up()


def _write_licences(db: Database, folder: Path) -> list[Credit]:
    folder.mkdir(parents=True)
    credits = []
    for *fields, notice in db.sql(
        "SELECT id, title, url, licence, automatic, notice FROM sources ORDER BY id"
    ).fetchall():
        credits.append(credit := Credit(*fields))
        text = f"{credit.title}\n{credit.url}\nLicence: {credit.licence}\n\n{notice}\n"
        (folder / f"{credit.id}.txt").write_text(text, encoding="utf-8")
    return credits
