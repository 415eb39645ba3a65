"""A sentence as the aligner sees it: its words, and what each may mean."""

from typing import NamedTuple

import numpy as np

from shinar.disambiguation.candidates import NAME_CASES
from shinar.disambiguation.encoder import Encoder, Marked
from shinar.disambiguation.lemmas import LONGEST_WORD, has_lemmatiser, written_lemma
from shinar.disambiguation.lexicon import Lexicon
from shinar.disambiguation.spotting import Spotter
from shinar.disambiguation.tokens import passages
from shinar.release.arrays import Array
from shinar.release.names import plain

# Aligning takes time and memory in the square of this.
MOST_TOKENS = 400

_APOSTROPHES = ("'", "’")
_BUCKETS = 1024


class Words(NamedTuple):
    """A word is what stands between spaces, less its punctuation: "l'eau" is one, and so is "3.5"."""

    spotter: Spotter
    # Each word's first and last token.
    firsts: list[int]
    lasts: list[int]

    def bounds(self) -> list[tuple[int, int]]:
        starts, ends = self.spotter.passage.starts, self.spotter.passage.ends
        return [(starts[first], ends[last]) for first, last in zip(self.firsts, self.lasts, strict=True)]

    def folded(self) -> list[str]:
        tokens = self.spotter.words
        return ["".join(t.folded for t in tokens[a : b + 1]) for a, b in zip(self.firsts, self.lasts, strict=True)]

    def kinds(self) -> Array:
        """For each word: whether it is a function word, a mark, capitalised or unknown, and how long it is."""
        tokens, rows = self.spotter.words, []
        for first, last, folded in zip(self.firsts, self.lasts, self.folded(), strict=True):
            own = tokens[first : last + 1]
            mark = not any(map(str.isalnum, folded))
            function = not mark and all(t.is_function or not (t.is_lexical or t.folded.isdigit()) for t in own)
            capital = first > 0 and own[0].case in NAME_CASES
            rows.append((function, mark, capital, not any(t.readings for t in own), min(len(folded), 10) / 5))
        return np.array(rows, np.float32)

    def senses(self) -> tuple[list[dict[int, float]], list[dict[int, float]]]:
        """Each word's synsets with their priors: its own, and those of the multiwords that it is in."""
        word_of = np.repeat(np.arange(len(self.firsts)), np.subtract(self.lasts, self.firsts) + 1).tolist()
        own, shared = ([dict[int, float]() for _ in self.firsts] for _ in range(2))
        for first, last, candidates in self.spotter.every_reading():
            priors = {row.synset: row.prior / candidates.weight for row in candidates.rows()}
            for word in range(word_of[first], word_of[last] + 1):
                (own if word_of[first] == word_of[last] else shared)[word].update(priors)
        return own, shared

    def spellings(self) -> Array:
        """Unit vectors of letter pairs, in which cognates are close."""
        rows = np.zeros((len(self.firsts), _BUCKETS), np.float32)
        for row, folded in zip(rows, self.folded(), strict=True):
            codes = [1, *map(ord, plain(folded[:30]).replace("k", "c").replace("y", "i"))]
            row[[(37 * a + b) % _BUCKETS for a, b in zip(codes, [*codes[1:], 2], strict=True)]] = 1
        unit: Array = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        return unit

    def states(self, encoder: Encoder) -> Array:
        spellings = self.spotter.passage.spellings.copy()
        for first, last in zip(self.firsts, self.lasts, strict=True):
            if last > first:
                whole = self.spotter.passage.text[self.spotter.passage.starts[first] : self.spotter.passage.ends[last]]
                spellings[first : last + 1] = [whole, *[""] * (last - first)]
        both = encoder.encode(Marked(spellings, [0] * len(spellings), self.firsts, self.lasts))
        return both[:, : both.shape[1] // 2]


def words_of(text: str, lexicon: Lexicon) -> Words | None:
    """None for a text with no token, or with too many."""
    passage = next(passages(text), None)
    if passage is None or len(passage.spellings) > MOST_TOKENS:
        return None
    spotter = Spotter(lexicon, passage)
    tokens, spellings = spotter.words, passage.spellings
    touching = [bool(n) and not any(map(str.isspace, passage.gap(n))) for n in range(len(tokens))] + [False]
    solid = [not token.is_unspaced and any(map(str.isalnum, token.folded)) for token in tokens] + [False]
    # Of each token: whether it goes on the word before it.
    joined = [touching[n] and solid[n] and solid[n - 1] for n in range(len(tokens))]
    for n, spelling in enumerate(spellings):
        if touching[n] and solid[n - 1] and not solid[n] and not tokens[n].is_unspaced:
            inside = touching[n + 1] and solid[n + 1]
            if spelling in _APOSTROPHES or (inside and spelling in ".,:"):
                joined[n : n + 1 + inside] = [True] * (1 + inside)
    if any(token.is_unspaced for token in tokens):
        for mention in spotter.longest_matches():
            if tokens[mention.first].is_unspaced:
                joined[mention.first + 1 : mention.last + 1] = [True] * (mention.last - mention.first)
    firsts = [n for n, goes_on in enumerate(joined) if not goes_on]
    return Words(spotter, firsts, [*(n - 1 for n in firsts[1:]), len(tokens) - 1])


def dictionary_form(spelling: str, lang: str) -> str:
    """A phrase stays as it is, and so does a word of a language with no lemmatiser."""
    words = spelling.replace("_", " ").split()
    if len(words) == 1 and len(spelling) <= LONGEST_WORD and has_lemmatiser(lang):
        return written_lemma(words[0], lang)
    return " ".join(words)
