"""Machine translation from English on the local machine. No sentence is translated twice."""

import hashlib
import json
import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from shinar.ontology.languages import language_name
from shinar.release.errors import InputError, SourceError
from shinar.release.files import stamp

DEFAULT = "google-t5/t5-small"
DEFAULT_LANGUAGES = ("de", "fr", "ro")

# Of the converted model and of the translations beside it.
_CACHE_FORMAT = 1
_BATCH_TOKENS = 1024
_CONVERTED = ("model.bin", "config.json", "source.spm", "target.spm")


class Translator:
    def __init__(self, name: str, lang: str, cache: Path, threads: int) -> None:
        """`name` is a T5 model on the Hugging Face Hub or in a folder, or a folder with a CTranslate2 model."""
        if not find_spec("ctranslate2"):
            raise InputError(
                'Translating needs an extra. In Shinar\'s folder: pip install ".[translate]". '
                "Or do without: --translator none."
            )
        local = Path(name).expanduser()
        self._local = local.resolve() if local.is_dir() else None
        # For the release, which may be copied to others.
        self.title = self._local.name if self._local else name
        version = _CACHE_FORMAT, stamp(self._local) if self._local else name
        self._folder = cache / "translations" / hashlib.sha256(repr(version).encode()).hexdigest()[:16]
        self._lang, self._threads = lang, threads
        self._folder.mkdir(parents=True, exist_ok=True)
        try:
            self._model = self._prepared(name)
        # The hub's client, safetensors and CTranslate2 share no narrower class.
        except Exception as error:
            cause = str(error).strip().partition("\n")[0][:300]
            raise SourceError(
                f"Cannot use the translator {name}: {cause}. Name a T5 model, or a folder with {', '.join(_CONVERTED)}."
            ) from error
        self._prompt = self._prompt_for(lang)

    def _prepared(self, name: str) -> Path:
        from huggingface_hub import snapshot_download

        from shinar.kg.gaps import t5

        if self._local and all((self._local / each).exists() for each in _CONVERTED):
            return self._local
        if not (model := self._folder / "model").exists():
            with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                (draft := Path(scratch, "model")).mkdir()
                t5.convert(self._local or Path(snapshot_download(name, allow_patterns=t5.FILES)), draft)
                draft.rename(model)
        return model

    def _prompt_for(self, lang: str) -> str:
        from shinar.kg.gaps.t5 import PROMPTS

        if not (self._model / PROMPTS).exists():
            return ""
        prompts: dict[str, str] = json.loads((self._model / PROMPTS).read_text(encoding="utf-8"))
        if lang not in prompts:
            known = ", ".join(prompts) or "no language"
            raise InputError(
                f"{self.title} translates into {known}, not into {language_name(lang)}. Name another --translator."
            )
        return prompts[lang]

    def translate(self, sentences: Sequence[str]) -> list[str]:
        """Each call's work is on disk when it returns."""
        with closing(sqlite3.connect(self._folder / f"{self._lang}.sqlite", timeout=600)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS translated (english TEXT PRIMARY KEY, text TEXT)")
            query = "SELECT english, text FROM translated WHERE english IN (SELECT value FROM json_each(?))"
            known = dict(db.execute(query, [json.dumps(list(sentences))]).fetchall())
            if new := sorted(set(sentences) - known.keys(), key=len):
                done = list(zip(new, self._run(new), strict=True))
                with db:
                    db.executemany("INSERT OR IGNORE INTO translated VALUES (?, ?)", done)
                known.update(done)
        return [known[sentence] for sentence in sentences]

    @cached_property
    def _loaded(self) -> tuple[Any, Any, Any]:
        import ctranslate2
        from sentencepiece import SentencePieceProcessor

        try:
            engine = ctranslate2.Translator(
                str(self._model), compute_type="int8", inter_threads=self._threads, intra_threads=1
            )
            source, target = (SentencePieceProcessor(str(self._model / name)) for name in _CONVERTED[2:])
        except (RuntimeError, OSError) as error:
            raise SourceError(f"Cannot load the translator in {self._model}: {error}") from error
        return engine, source, target

    def _run(self, sentences: list[str]) -> list[str]:
        engine, source, target = self._loaded
        # Some converters leave it to the engine to end a sentence.
        ending = [] if json.loads((self._model / "config.json").read_bytes()).get("add_source_eos") else ["</s>"]
        pieces = [source.encode(self._prompt + each, out_type=str) + ending for each in sentences]
        # A small model may repeat itself without end.
        longest = 2 * max(map(len, pieces))
        results = engine.translate_batch(
            pieces, max_batch_size=_BATCH_TOKENS, batch_type="tokens", beam_size=1, max_decoding_length=longest
        )
        return [target.decode(each.hypotheses[0]) for each in results]
