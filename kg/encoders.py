"""Gets the recipe's encoders ready, and keeps what they have encoded, so that no text is encoded twice."""

import hashlib
import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from shinar.disambiguation.encoder import ENGLISH, MULTILINGUAL, Encoder, Marked, encoder_file
from shinar.disambiguation.pieces import SENTENCEPIECE, use_sentencepiece
from shinar.kg.progress import Progress
from shinar.release.arrays import Array
from shinar.release.errors import ShinarError, SourceError
from shinar.release.files import stamp
from shinar.release.recipe import NO_ENCODER, Recipe

# The middle layers of a sentence model know most about a word's sense, and the later ones would double the cost.
_LAYERS = {ENGLISH: 6, MULTILINGUAL: 8}
_OPTIONS = {ENGLISH: "--encoder", MULTILINGUAL: "--multilingual-encoder"}
_ONNX_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_SMALL_FILES = ["config.json", "tokenizer.json", "README.md", SENTENCEPIECE]
# Of the converted model and of the encodings beside it.
_CACHE_FORMAT = 1


class Model(NamedTuple):
    role: str
    name: str
    # In the cache.
    folder: Path

    @property
    def title(self) -> str:
        """For the export, which may be copied to others."""
        return Path(self.name).name if Path(self.name).is_absolute() else self.name


Models = dict[str, Model]


def planned_models(recipe: Recipe, cache: Path) -> Models:
    """The multilingual encoder scores against the English one's vectors, so it is never there alone."""
    names = {
        ENGLISH: recipe.encoder,
        MULTILINGUAL: NO_ENCODER if recipe.languages == ("en",) else recipe.multilingual_encoder,
    }
    models: Models = {}
    for role, name in names.items():
        if name == NO_ENCODER:
            break
        version = _CACHE_FORMAT, name, stamp(Path(name)) if Path(name).is_absolute() else ""
        folder = cache / "encoders" / f"{role}-{hashlib.sha256(repr(version).encode()).hexdigest()[:16]}"
        models[role] = Model(role, name, folder)
    return models


def fetch_models(recipe: Recipe, cache: Path, progress: Progress) -> Models:
    models = planned_models(recipe, cache)
    for model in models.values():
        if not model.folder.exists():
            with progress.stage(f"Preparing {model.title}"):
                _prepare(model)
    return models


def _prepare(model: Model) -> None:
    from shinar.kg import bert

    draft = model.folder.with_suffix(".unfinished")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    target = encoder_file(draft, model.role)
    try:
        source = _files(model.name, [*_SMALL_FILES, bert.WEIGHTS])
        if bert.is_bert(source):
            bert.convert(source, target, _LAYERS[model.role])
        elif graph := next((name for name in _ONNX_FILES if (_files(model.name, [name]) / name).exists()), None):
            shutil.copyfile(source / graph, target)
        else:
            raise SourceError(f"It has neither a BERT model's {bert.WEIGHTS} nor {' nor '.join(_ONNX_FILES[2:])}.")
        shutil.copyfile(source / "tokenizer.json", target.with_suffix(".json"))
        if (source / SENTENCEPIECE).exists():
            use_sentencepiece(target, source / SENTENCEPIECE)
        if (source / "README.md").exists():
            shutil.copyfile(source / "README.md", target.with_suffix(".md"))
        Encoder(draft, model.role).encode(Marked(["word"], [0], [0], [0]))
    # The hub's client, safetensors and onnxruntime share no narrower class.
    except Exception as error:
        cause = str(error) if isinstance(error, ShinarError) else f"{str(error).strip().splitlines()[0][:300]}."
        raise SourceError(
            f"Cannot use the encoder {model.name}: {cause} Name another model or a folder with "
            f"{_OPTIONS[model.role]}, or do without: {_OPTIONS[model.role]} none."
        ) from error
    draft.rename(model.folder)


def _files(name: str, wanted: list[str]) -> Path:
    if Path(name).is_absolute():
        return Path(name).resolve(strict=True)
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(name, allow_patterns=wanted))


def install(model: Model, export: Path) -> None:
    """Copy an encoder and its model card into the export, which must work alone."""
    for file in model.folder.glob(f"{encoder_file(model.folder, model.role).stem}.*"):
        shutil.copyfile(file, export / file.name)


@cache
def _encoder(model: Model) -> Encoder:
    return Encoder(model.folder, model.role)


def encode_all(model: Model, texts: Sequence[Marked]) -> Array:
    """A row for each fragment of each text."""
    with closing(sqlite3.connect(model.folder / "encoded.sqlite", timeout=600)) as db:
        db.execute("CREATE TABLE IF NOT EXISTS encoded (key BLOB PRIMARY KEY, states BLOB)")
        found, new = [], []
        for text in texts:
            key = hashlib.blake2b(msgspec.msgpack.encode(text), digest_size=16).digest()
            if (row := db.execute("SELECT states FROM encoded WHERE key = ?", [key]).fetchone()) is None:
                row = [_encoder(model).encode(text).astype(np.float16).tobytes()]
                new.append((key, row[0]))
            found.append(row[0])
        with db:
            db.executemany("INSERT OR IGNORE INTO encoded VALUES (?, ?)", new)
    return np.frombuffer(b"".join(found), np.float16).reshape(sum(len(text.firsts) for text in texts), -1)
