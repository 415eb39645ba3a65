"""Word alignment: a small network judges each pair of words, and then again in the light of its neighbours."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from shinar.disambiguation import blas
from shinar.disambiguation.disambiguator import Disambiguator
from shinar.disambiguation.encoder import MULTILINGUAL, Encoder
from shinar.disambiguation.parallel.pairs import Link
from shinar.disambiguation.parallel.words import Words, words_of
from shinar.disambiguation.tokens import passages
from shinar.release.arrays import Array

WEIGHTS = Path(__file__).with_name("aligner.json")
# There are weights for a knowledge base with the multilingual encoder, and for one without.
ENCODER, LEXICON = "encoder", "lexicon"
LINKED = 0.45

_TEMPERATURE = 0.05
_NEIGHBOURS = [(i, j) for i in range(-2, 3) for j in range(-2, 3) if abs(i) + abs(j) < 4]


class Layer(NamedTuple):
    """One round's network. The last row of `hidden` and the last number of `output` are constants."""

    hidden: Array
    output: Array

    def __call__(self, rows: Array) -> Array:
        logits = np.tanh(rows @ self.hidden[:-1] + self.hidden[-1]) @ self.output[:-1] + self.output[-1]
        chances: Array = 1 / (1 + np.exp(-logits))
        return chances


@cache
def load_layers(level: str) -> list[Layer]:
    stored = msgspec.json.decode(WEIGHTS.read_bytes())[level]
    return [Layer(*(np.array(part, np.float32) for part in each)) for each in stored]


class Aligner:
    def __init__(self, disambiguator: Disambiguator, langs: tuple[str, str], *, encoded: bool = True) -> None:
        """It uses the multilingual encoder if it is `encoded` and the knowledge base has one."""
        self._lexicons = [disambiguator.lexicon(lang, False) for lang in langs]
        encoded = encoded and MULTILINGUAL in disambiguator.index.header.encoders
        self.encoder = disambiguator.ranker.encoder(MULTILINGUAL)[0] if encoded else None
        # The weights were fitted with English first.
        self._turned = langs[1] == "en"

    def words(self, source: str, target: str) -> tuple[Words, Words] | None:
        ours, theirs = words_of(source, self._lexicons[0]), words_of(target, self._lexicons[1])
        return (ours, theirs) if ours and theirs else None

    @blas.one_thread
    def chances(self, source: Words, target: Words) -> Array:
        """For each source word and target word, the probability that they translate each other."""
        if self._turned:
            source, target = target, source
        own = pair_features(source, target, self.encoder)
        first, *later = load_layers(ENCODER if self.encoder else LEXICON)
        chances = first(own)
        for layer in later:
            chances = layer(with_neighbours(own, chances))
        return chances.T if self._turned else chances

    def align(self, source: str, target: str) -> list[Link] | None:
        """None if a side is too long."""
        if not (words := self.words(source, target)):
            return None if all(any(passages(text)) for text in (source, target)) else []
        chances, (ours, theirs) = self.chances(*words), (each.bounds() for each in words)
        return [Link(*ours[i], *theirs[j], float(chances[i, j])) for i, j in np.argwhere(chances >= LINKED).tolist()]


def link_matrix(source: Words, target: Words, links: list[Link]) -> Array:
    """Links that were given, in the shape of `Aligner.chances`."""
    ours, theirs = (np.array([start for start, _ in each.bounds()]) for each in (source, target))
    chances = np.zeros((len(ours), len(theirs)), np.float32)
    for a, b, c, d, chance in links:
        chances[np.ix_((a <= ours) & (ours < b), (c <= theirs) & (theirs < d))] = chance
    return chances


def pair_features(source: Words, target: Words, encoder: Encoder | None) -> Array:
    """By source word, target word and feature."""
    (own, longer), (its_own, its_longer) = source.senses(), target.senses()
    shared, spelling = _overlap(own, its_own), source.spellings() @ target.spellings().T
    phrase = _overlap(longer, its_own) + _overlap(own, its_longer) + _overlap(longer, its_longer)
    rows, columns = shared.shape
    offset = ((np.arange(rows) + 0.5) / rows)[:, None] - (np.arange(columns) + 0.5) / columns
    planes = [np.sqrt(shared), shared > 0, phrase > 0, spelling, spelling > 0.99, 4 * np.abs(offset)]
    planes += _standing(np.maximum(spelling, np.sqrt(np.sqrt(shared))) - np.abs(offset) / 2)
    if encoder:
        ours, theirs = (_directions(each.states(encoder)) for each in (source, target))
        likeness = ours @ theirs.T
        planes += [2 * likeness, *_standing(likeness - np.abs(offset) / 5)]
    ours, theirs = source.kinds(), target.kinds()
    # Whether the word before and the word after are function words or marks.
    ours, theirs = (np.hstack([k, np.roll(k[:, :2], 1, 0), np.roll(k[:, :2], -1, 0)]) for k in (ours, theirs))
    kinds = np.broadcast_arrays(ours[:, None], theirs[None])
    return np.concatenate([np.stack(planes, 2, dtype=np.float32), *kinds], 2)


def with_neighbours(own: Array, chances: Array) -> Array:
    """Adds what the last round made of the pairs around, and of each word's other partners."""
    rows, columns = chances.shape
    padded = np.zeros((rows + 4, columns + 4), np.float32)
    padded[2:-2, 2:-2] = chances
    # The sentences' starts are aligned, and so are their ends.
    padded[1, 1] = padded[-2, -2] = 1
    planes = [padded[2 + i : 2 + i + rows, 2 + j : 2 + j + columns] for i, j in _NEIGHBOURS]
    for turned, some in ((False, chances), (True, chances.T)):
        totals = some.sum(1)
        taken = np.minimum(np.pad(totals, 1), 1)
        # Where the words nearby, but not the word itself, would put its partner.
        places, others = np.arange(some.shape[0]), np.arange(some.shape[1])
        steps = places[:, None] - places
        pull = np.where(steps, np.exp(-np.abs(steps) / 1.5), 0) + 1e-9
        expected = (pull @ (some @ others) + (pull * steps) @ totals) / (pull @ totals + 1e-9)
        found = [totals[:, None] - some, taken[:-2, None], taken[2:, None], np.log1p(abs(others - expected[:, None]))]
        planes += [each.T if turned else each for each in np.broadcast_arrays(*found)]
    return np.concatenate([own, np.stack(planes, 2, dtype=np.float32)], 2)


def _overlap(ours: list[dict[int, float]], theirs: list[dict[int, float]]) -> Array:
    """The Bhattacharyya coefficient of each two words' priors."""
    naming = defaultdict(list)
    for column, senses in enumerate(theirs):
        for synset, prior in senses.items():
            naming[synset].append((column, prior))
    found = np.zeros((len(ours), len(theirs)), np.float32)
    for row, senses in enumerate(ours):
        for synset in senses.keys() & naming.keys():
            for column, prior in naming[synset]:
                found[row, column] += (prior * senses[synset]) ** 0.5
    return found


def _directions(states: Array) -> Array:
    # A sentence model pulls all of a sentence's words one way.
    centred = states - states.sum(0) / (len(states) + 2)
    unit: Array = centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-9)
    return unit


def _standing(likeness: Array) -> list[Array]:
    """How each pair compares with the others of its row and of its column."""
    gaps = [likeness - likeness.max(axis, keepdims=True) for axis in (0, 1)]
    odds = [np.exp(gap / _TEMPERATURE) for gap in gaps]
    return [*(2 * gap for gap in gaps), *(each / each.sum(axis, keepdims=True) for axis, each in enumerate(odds))]
