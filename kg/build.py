"""`shinar build`: from a recipe to a new release."""

import fcntl
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from shinar.disambiguation.disambiguator import Disambiguator
from shinar.disambiguation.encoder import role_for
from shinar.disambiguation.similarity import Measurer
from shinar.kg import core_data, wikimedia_data
from shinar.kg.checkpoint import Checkpoint, Loaded
from shinar.kg.database import Database, columns, open_database, scalar
from shinar.kg.disk import naming_full_disk, require_space
from shinar.kg.emit import load_store
from shinar.kg.encoders import Models, fetch_models
from shinar.kg.estimate import announce, disk_needed
from shinar.kg.executor import Resources
from shinar.kg.export import UNPUBLISHED, write_export
from shinar.kg.merge import merge
from shinar.kg.progress import Progress
from shinar.kg.read import read_sources
from shinar.kg.readback import claimed_properties, read_back
from shinar.kg.sense_vectors import write_sense_vectors
from shinar.kg.sensembed import require_gensim, write_sensembed
from shinar.kg.wibi import build_taxonomy
from shinar.release.corrections import Corrections, load_corrections
from shinar.release.errors import InputError
from shinar.release.files import FORMAT, write_json
from shinar.release.home import Home
from shinar.release.manifest import MANIFEST, Credit, Input, Manifest, list_files
from shinar.release.names import NameIndex
from shinar.release.recipe import SINGLE_KINDS, Recipe, Source, save_recipe
from shinar.release.settings import Limits


def build(home: Home, recipe: Recipe, cache: Path, progress: Progress, resources: Resources) -> Manifest:
    """Write a release and make it the current one. On any failure the one before stays."""
    corpora = _preset_corpora(recipe)
    kinds = {core_data.CORPORA[name] for name in corpora} | {source.kind for source in recipe.sources}
    if not kinds:
        raise InputError("There is nothing to build from. Use --preset core, or add --source KIND=PATH.")
    if "wordnet" not in kinds and kinds & {"omw", "semcor"}:
        raise InputError("OMW and SemCor refer to WordNet. Use --preset core, or add --source wordnet=PATH.")
    if recipe.sensembed:
        require_gensim()
    corrections = load_corrections(home.corrections)
    with naming_full_disk(home.folder, cache), home.lock():
        home.prune()
        announce(recipe, corpora, home.folder, cache, progress)
        with cache_lock(cache), resources.executor(cache, home.folder) as executor:
            models = fetch_models(recipe, cache, progress)
            sources = [*_locate(corpora, recipe, cache, progress), *_dumps(recipe, cache, progress), *recipe.sources]
            inputs, tables = read_sources(sources, cache, executor, progress)
        with home.draft() as (name, folder):
            manifest = _write_release(
                home, name, folder, recipe, corrections, inputs, tables, models, progress, resources
            )
        save_recipe(home.recipe, recipe)
    return manifest


def _preset_corpora(recipe: Recipe) -> list[str]:
    replaced = {source.kind for source in recipe.sources if source.kind in SINGLE_KINDS} | set(recipe.without)
    return [name for name, kind in core_data.CORPORA.items() if recipe.preset != "none" and kind not in replaced]


def _locate(corpora: Sequence[str], recipe: Recipe, cache: Path, progress: Progress) -> list[Source]:
    if recipe.nltk_data:
        paths = [core_data.in_folder(Path(recipe.nltk_data), name) for name in corpora]
    else:
        core_data.fetch(corpora, cache, progress)
        paths = [core_data.cached_path(cache, name) for name in corpora]
    return [Source(core_data.CORPORA[name], str(path)) for name, path in zip(corpora, paths, strict=True)]


def _dumps(recipe: Recipe, cache: Path, progress: Progress) -> list[Source]:
    """What the presets `simple` and `full` add to `core`."""
    planned = wikimedia_data.plan(recipe.preset, recipe.languages, cache)
    if recipe.preset == "full" and (lacking := wikimedia_data.without_wikipedia(recipe.languages, planned)):
        progress.say(f"There is no Wikipedia in: {', '.join(lacking)}.")
    if downloads := [each for each in planned if each.kind not in recipe.without]:
        wikimedia_data.fetch(downloads, progress)
    return [Source(each.kind, str(each.target)) for each in downloads]


@contextmanager
def cache_lock(cache: Path) -> Iterator[None]:
    """Builds of different knowledge bases share the cache, and take turns to fill it."""
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "lock").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _write_release(
    home: Home,
    name: str,
    folder: Path,
    recipe: Recipe,
    corrections: Corrections,
    inputs: list[Input],
    tables: list[Path],
    models: Models,
    progress: Progress,
    resources: Resources,
) -> Manifest:
    scratch, export, checkpoint = folder / "scratch", folder / "export", Checkpoint(home.folder)
    scratch.mkdir()
    export.mkdir()

    def load() -> Loaded:
        with open_database(scratch, tables, resources.database_bytes) as db:
            return _merge_and_load(db, checkpoint, recipe, corrections, progress)

    loaded = checkpoint.reach((recipe, corrections, [each.name for each in tables]), load, progress)
    counts = loaded.counts
    with open_database(scratch, tables, resources.database_bytes) as db, resources.executor(home.folder) as executor:
        for table in UNPUBLISHED:
            db.read_parquet(str(checkpoint.folder / f"{table}.parquet")).create_view(table)
        counts["triples"] = read_back(
            db, checkpoint.store, recipe.base_iri, loaded.properties, scratch, executor, progress
        )
        mentions = write_export(db, export, name, recipe.base_iri, models, executor, progress)
        counts["mentions"] = sum(mentions.values())
        is_stub = columns(db, "SELECT stub FROM export_synsets ORDER BY synset")["stub"]
        if recipe.sensembed:
            write_sensembed(export, executor, progress)
    with progress.stage("Computing vectors for similarity"):
        write_sense_vectors(export, is_stub)
    shutil.rmtree(scratch)
    # Nothing goes into service untried. This also compiles the rankers, so that a server starts at once.
    with progress.stage("Checking the release"):
        disambiguator = Disambiguator(export, index := NameIndex(export), Limits())
        for lang in {role_for(lang): lang for lang in index.header.languages}.values():
            disambiguator.warm_up(lang)
        Measurer(export, index).warm_up()
    checkpoint.move_into(folder)
    manifest = Manifest(
        format=FORMAT,
        release=name,
        built=datetime.now(UTC).isoformat(timespec="seconds"),
        shinar=version("shinar"),
        recipe=recipe,
        corrections=corrections,
        inputs=inputs,
        sources=loaded.credits,
        counts=counts,
        skipped=loaded.skipped,
        files=list_files(folder),
    )
    write_json(folder / MANIFEST, manifest)
    return manifest


def _merge_and_load(
    db: Database, checkpoint: Checkpoint, recipe: Recipe, corrections: Corrections, progress: Progress
) -> Loaded:
    with progress.stage("Merging"):
        skipped = merge(db, recipe, corrections)
    with progress.stage("Building the taxonomy"):
        skipped |= build_taxonomy(db)
    counted = ("languages", "synsets", "entries", "senses", "glosses", "relations", "merges")
    counts = {table: scalar(db, f"SELECT count(*) FROM {table}") for table in counted}
    counts["inferred hypernyms"] = scalar(db, "SELECT count(*) FROM inferred")
    edges = scalar(db, "SELECT (SELECT count(*) FROM page_links) + (SELECT count(*) FROM claims)")
    require_space(checkpoint.folder.parent, disk_needed(counts["senses"], counts["synsets"], edges), "The build")
    loaded = Loaded(_write_licences(db, checkpoint.licences), counts, skipped, claimed_properties(db))
    for table in UNPUBLISHED:
        db.sql(f"FROM {table}").write_parquet(str(checkpoint.folder / f"{table}.parquet"))
    load_store(db, checkpoint.store, recipe.base_iri, progress)
    return loaded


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


def clean(home: Home, cache: Path) -> None:
    """Delete the cache and every release but the current one."""
    if home.history() or Checkpoint(home.folder).folder.exists():
        with home.lock():
            home.prune(keep=1)
            Checkpoint(home.folder).discard()
    with cache_lock(cache):
        for part in ("downloads", "tables", "encoders", "translations"):
            shutil.rmtree(cache / part, ignore_errors=True)
