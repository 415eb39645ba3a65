"""A small transformer, run by onnxruntime: from words in their sentences to vectors."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, chain, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shinar.disambiguation.lemmas import LONGEST_WORD
from shinar.disambiguation.pieces import load_vocabulary
from shinar.release.arrays import Array
from shinar.release.files import damaged

ENGLISH, MULTILINGUAL = "english", "multilingual"

# Short sentences share a window up to this many word pieces, which gives each more context at no cost.
_WINDOW = 100
# A longer sentence is cut.
_LONGEST_WINDOW = 200
_MOST_PIECES_OF_A_WORD = 16


class Marked(NamedTuple):
    """A text's words with the number of each one's sentence, and the first and last word of some fragments."""

    words: list[str]
    sentences: list[int]
    firsts: list[int]
    lasts: list[int]


def role_for(lang: str) -> str:
    return ENGLISH if lang == "en" else MULTILINGUAL


def encoder_file(folder: Path, role: str) -> Path:
    return folder / f"encoder.{role}.onnx"


class Encoder:
    def __init__(self, folder: Path, role: str) -> None:
        import onnxruntime

        path = encoder_file(folder, role)
        options = onnxruntime.SessionOptions()
        # Callers spread texts over the cores, which scales better than threads within a text.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            # That fused kernel is several times slower than its two parts.
            self._session = onnxruntime.InferenceSession(
                path, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
            )
            self._vocabulary = load_vocabulary(path)
        # None of these libraries has an error class of its own.
        except Exception as error:
            raise damaged(path, str(error)[:200]) from error
        _, self._opening, self._closing, self._space = self._vocabulary
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._output = [self._session.get_outputs()[0].name]
        self._pieces = lru_cache(1 << 16)(self._split)

    def encode(self, text: Marked) -> Array:
        """For each fragment, the mean state of its own pieces and then that of its sentence's.

        Only sentences with a fragment are encoded.
        """
        pieces = [self._pieces(word[:LONGEST_WORD]) for word in text.words]
        offsets = np.array([0, *accumulate(map(len, pieces))])
        firsts, lasts = np.array(text.firsts), np.array(text.lasts)
        rows: Array = np.empty(0, np.float32)
        for bounds in _windows(text, offsets.tolist()):
            inside = np.flatnonzero((firsts >= bounds[0]) & (firsts < bounds[-1]))
            states = self._states([self._opening, *chain(*pieces[bounds[0] : bounds[-1]]), self._closing])
            sentence = np.searchsorted(bounds, firsts[inside], "right")
            starts = np.column_stack([firsts[inside], np.take(bounds, sentence - 1)])
            stops = np.column_stack([np.minimum(lasts[inside] + 1, bounds[-1]), np.take(bounds, sentence)])
            # A word that the tokenizer drops whole takes the next piece's state.
            low = offsets[starts.ravel()] - offsets[bounds[0]] + 1
            high = np.maximum(offsets[stops.ravel()] - offsets[bounds[0]] + 1, low + 1)
            places = np.arange(len(states))
            shares = ((places >= low[:, None]) & (places < high[:, None])) / (high - low)[:, None]
            if not rows.size:
                rows = np.empty((len(firsts), 2 * states.shape[1]), np.float32)
            rows[inside] = (shares.astype(np.float32) @ states).reshape(len(inside), rows.shape[1])
        return rows

    def _states(self, pieces: list[int]) -> Array:
        ids = np.array([pieces], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: Array = self._session.run(self._output, {name: known[name] for name in self._inputs})[0][0]
        return states

    def _split(self, word: str) -> list[int]:
        # A blank line ends a sentence that has no full stop.
        word = "." if word.isspace() else word.encode(errors="ignore").decode()
        return [piece for piece in self._vocabulary.split(word) if piece != self._space][:_MOST_PIECES_OF_A_WORD]


def _windows(text: Marked, offsets: list[int]) -> Iterator[list[int]]:
    """The bounds, in words, of the sentences of each window."""
    needed = {text.sentences[first] for first in text.firsts}
    bounds: list[int] = []
    for sentence, group in groupby(range(len(text.words)), text.sentences.__getitem__):
        for start, stop in _parts(list(group), offsets) if sentence in needed else ():
            if bounds and (bounds[-1] != start or offsets[stop] - offsets[bounds[0]] > _WINDOW):
                yield bounds
                bounds = []
            bounds += [stop] if bounds else [start, stop]
    if bounds:
        yield bounds


def _parts(words: list[int], offsets: list[int]) -> Iterator[tuple[int, int]]:
    """A sentence whole, or in parts of about one length."""
    start, length = words[0], offsets[words[-1] + 1] - offsets[words[0]]
    if length > _LONGEST_WINDOW:
        part = length / -(-length // _LONGEST_WINDOW)
        for word in words:
            if offsets[word] - offsets[start] >= part:
                yield start, word
                start = word
    yield start, words[-1] + 1
