"""SensEmbed (Iacobacci and others, 2015): word2vec, trained on text with synsets in place of its words."""

import re
import tempfile
from collections.abc import Iterator
from concurrent.futures import Executor
from functools import lru_cache, partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import numpy as np

from shinar.disambiguation.corpus import articles, corpus_file
from shinar.disambiguation.disambiguator import Disambiguator
from shinar.disambiguation.measures import DENSE
from shinar.disambiguation.request import FAST, Request
from shinar.kg.executor import run_all
from shinar.kg.progress import Progress
from shinar.kg.sense_vectors import directions
from shinar.release.errors import InputError
from shinar.release.names import NameIndex
from shinar.release.settings import Limits, cores

# A text, its language, and the start, end and synset of each mention that is known already.
Text = tuple[str, str, list[tuple[int, int, int]]]

_DIMENSIONS = 400
_EPOCHS = 5
_LEAST_COUNT = 3
# The disambiguator reads this many characters of an article. The rest has only SEW's mentions.
_READ = 1000
_TEXTS_PER_JOB = 500
_WORD = re.compile(r"\w+|\n")
_MARK = "#"


def require_gensim() -> None:
    if not find_spec("gensim"):
        raise InputError('--sensembed needs gensim: pip install ".[sensembed]", or build with --no-sensembed.')


def write_sensembed(export: Path, executor: Executor, progress: Progress) -> None:
    from gensim.models import Word2Vec

    index, texts = NameIndex(export), _texts(export)
    jobs = (partial(_tagged, export, some) for some in iter(lambda: list(islice(texts, _TEXTS_PER_JOB)), []))
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=export) as corpus:
        corpus.writelines(run_all(executor, progress, "Disambiguating text for SensEmbed", jobs))
        corpus.flush()
        with progress.stage("Training SensEmbed"):
            model = Word2Vec(vector_size=_DIMENSIONS, window=5, min_count=_LEAST_COUNT, epochs=_EPOCHS, workers=cores())
            model.build_vocab(corpus_file=corpus.name)
            table = np.zeros((len(index.ids), _DIMENSIONS), np.int8)
            if keys := [key for key in model.wv.index_to_key if key[0] == _MARK]:
                model.train(corpus_file=corpus.name, total_words=model.corpus_total_words, epochs=_EPOCHS)
                # All of word2vec's vectors lean one way, and the rare ones most.
                vectors = model.wv[keys] / np.linalg.norm(model.wv[keys], axis=1, keepdims=True)
                table[[int(key[1:]) for key in keys]] = directions(vectors - vectors.mean(0))
    np.save(export / f"{DENSE['sensembed']}.npy", table)


def _texts(export: Path) -> Iterator[Text]:
    """Each English gloss after its own synset, and then the articles."""
    index = NameIndex(export)
    for synset in range(len(index.ids)):
        if (names := index.lemmas(synset, "en")) and (gloss := index.gloss(synset, "en")):
            yield f"{names[0]}: {gloss}", "en", [(0, len(names[0]), synset)]
    for article in articles(export) if corpus_file(export).exists() else ():
        yield article.text, article.lang, list(zip(article.starts, article.ends, article.synsets, strict=True))


@lru_cache(1)
def _disambiguator(export: Path) -> Disambiguator:
    return Disambiguator(export, NameIndex(export), Limits())


def _tagged(export: Path, texts: list[Text]) -> str:
    disambiguator, words = _disambiguator(export), []
    for text, lang, known in texts:
        taken = {place for start, end, _ in known if start < _READ for place in range(start, end)}
        found = disambiguator.disambiguate(Request(text[:_READ], lang, mode=FAST))["annotations"]
        free = (each for each in found if taken.isdisjoint(range(each["start"], each["end"])))
        done = 0
        for start, end, synset in sorted(
            [*known, *((it["start"], it["end"], disambiguator.index.resolve(it["id"])) for it in free)]
        ):
            words += [*_WORD.findall(text[done:start].lower()), f"{_MARK}{synset}"]
            done = end
        words += _WORD.findall(f"{text[done:].lower()}\n")
    return " ".join(words)
