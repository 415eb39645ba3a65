"""`shinar build`: from a recipe to a new release."""

import fcntl
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from shinar.kg import core_data, wikimedia_data
from shinar.kg.checkpoint import Checkpoint, checkpoints, discard
from shinar.kg.disk import naming_full_disk
from shinar.kg.encoders import fetch_models
from shinar.kg.estimate import announce
from shinar.kg.executor import open_executor
from shinar.kg.progress import Progress
from shinar.kg.read import read_sources
from shinar.kg.resources import Resources
from shinar.kg.sensembed import require_gensim
from shinar.kg.stages import Stages
from shinar.kg.wikidata_subset import wikidata_subset
from shinar.release.corrections import load_corrections
from shinar.release.errors import InputError
from shinar.release.files import FORMAT, write_json
from shinar.release.home import Home
from shinar.release.manifest import MANIFEST, Manifest, list_files
from shinar.release.recipe import SINGLE_KINDS, Recipe, Source, save_recipe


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
        with cache_lock(cache), open_executor(resources, cache, home.folder) as executor:
            models = fetch_models(recipe, cache, progress)
            located, dumps = _locate(corpora, recipe, cache, progress), _dumps(recipe, cache, progress)
            sources = [*located, *(Source(each.kind, str(each.target)) for each in dumps), *recipe.sources]
            inputs, tables = read_sources(sources, cache, executor, progress)
            for at, dump in enumerate(dumps, len(located)):
                if dump.is_all_of_wikidata:
                    tables[at] = wikidata_subset(tables[at], recipe.languages, resources, progress)
        made_from = recipe, corrections, [each.name for each in tables], [each.folder.name for each in models.values()]
        checkpoint = Checkpoint(home.folder, made_from, progress)
        with home.draft() as (name, folder):
            (scratch := folder / "scratch").mkdir()
            merged = Stages(recipe, corrections, tables, models, resources, progress, checkpoint, scratch).run(
                name, folder
            )
            shutil.rmtree(scratch)
            manifest = Manifest(
                format=FORMAT,
                release=name,
                built=datetime.now(UTC).isoformat(timespec="seconds"),
                shinar=version("shinar"),
                recipe=recipe,
                corrections=corrections,
                inputs=inputs,
                sources=merged.credits,
                counts=merged.counts,
                skipped=merged.skipped,
                files=list_files(folder),
            )
            write_json(folder / MANIFEST, manifest)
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


def _dumps(recipe: Recipe, cache: Path, progress: Progress) -> list[wikimedia_data.Download]:
    """What the presets `simple` and `full` add to `core`."""
    planned = wikimedia_data.plan(recipe.preset, recipe.languages, cache)
    if recipe.preset == "full" and (lacking := wikimedia_data.without_wikipedia(recipe.languages, planned)):
        progress.say(f"There is no Wikipedia in: {', '.join(lacking)}.")
    if downloads := [each for each in planned if each.kind not in recipe.without]:
        wikimedia_data.fetch(downloads, progress)
    return downloads


@contextmanager
def cache_lock(cache: Path) -> Iterator[None]:
    """Builds of different knowledge bases share the cache, and take turns to fill it."""
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "lock").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def clean(home: Home, cache: Path) -> None:
    """Delete the cache and every release but the current one."""
    if home.history() or checkpoints(home.folder).exists():
        with home.lock():
            home.prune(keep=1)
            discard(checkpoints(home.folder))
    with cache_lock(cache):
        for part in ("downloads", "tables", "encoders", "translations", "unpacked"):
            shutil.rmtree(cache / part, ignore_errors=True)
