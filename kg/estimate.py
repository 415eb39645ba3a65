"""What a build will cost, said before it starts. The rates are from `make bench` on two cores with no VNNI."""

from collections.abc import Sequence
from pathlib import Path

from shinar.disambiguation.encoder import ENGLISH, MULTILINGUAL
from shinar.kg import core_data
from shinar.kg.disk import free_space, require_space
from shinar.kg.encoders import planned_models
from shinar.kg.progress import Progress
from shinar.release.recipe import Recipe

_WORDNET_SYNSETS = 118_000
_ENGLISH_SENSES = 207_000
_SENSES_PER_LANGUAGE = 90_000
_CORE_SENSES = 2_400_000

# At the peak, during compaction, with a fifth to spare.
_BYTES_PER_SENSE = 2_400
_BYTES_PER_SYNSET = 5_000
_BYTES_PER_EDGE = 250
_SECONDS_PER_SENSE = 1e-4
_FIXED_SECONDS = 100
_DOWNLOAD_SECONDS = 60
# To place the synsets and train the heads, and with each encoder that has yet to read the glosses and the corpus.
_VECTOR_SECONDS = 110
_ENCODING_SECONDS = {ENGLISH: 350, MULTILINGUAL: 90}
_BYTES_PER_ENCODER = 9e8


def disk_needed(senses: int, synsets: int = _WORDNET_SYNSETS, edges: int = 0) -> float:
    return senses * _BYTES_PER_SENSE + synsets * _BYTES_PER_SYNSET + edges * _BYTES_PER_EDGE


def announce(recipe: Recipe, corpora: Sequence[str], folder: Path, cache: Path, progress: Progress) -> None:
    """Say the time and disk that the preset needs, and stop if the disk is too small."""
    if not corpora:
        return
    senses = _ENGLISH_SENSES
    if "omw" not in recipe.without:
        others = len(recipe.languages) - 1 if isinstance(recipe.languages, tuple) else _CORE_SENSES
        senses = min(_CORE_SENSES, senses + others * _SENSES_PER_LANGUAGE)
    downloads = not recipe.nltk_data and not all(core_data.cached_path(cache, name).exists() for name in corpora)
    models = planned_models(recipe, cache)
    new = [role for role, model in models.items() if not model.folder.exists()]
    encoding = bool(models) * _VECTOR_SECONDS + sum(_ENCODING_SECONDS[role] for role in new)
    minutes = (_FIXED_SECONDS + senses * _SECONDS_PER_SENSE + downloads * _DOWNLOAD_SECONDS + encoding) / 60
    disk = disk_needed(senses) + len(new) * _BYTES_PER_ENCODER
    progress.say(
        f"Building in {folder}. On two cores the core data takes about {minutes:.0f} minutes, 3 GB of memory and "
        f"{disk / 1e9:.1f} GB of disk ({free_space(folder) / 1e9:.1f} GB is free)."
    )
    if new:
        progress.say(
            f"About {encoding / 60:.0f} of those minutes go to the encoders, and most of that only once. "
            "`--encoder none` does without them, and without mode `accurate`."
        )
    if recipe.sources or recipe.preset != "core":
        progress.say("The other sources add to that. The disk is checked again once they are read.")
    if downloads:
        progress.say(f"It first downloads the data to {cache}: about 50 MB, or 500 MB from behind a package mirror.")
    # A folder of the user's may hold less than the real corpora.
    if not recipe.nltk_data:
        require_space(folder, disk, "The build")
