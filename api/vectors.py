"""Similarity, nearest neighbours, and the vectors behind them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import isnan
from typing import IO, TYPE_CHECKING

import numpy as np

from shinar.api.answers import Similarity, Weighted
from shinar.api.base import language_pair, two_words, word_or_id
from shinar.api.synset import Synset
from shinar.disambiguation import dense
from shinar.disambiguation.measures import DENSE, EXPLICIT, MOST_NEIGHBOURS
from shinar.disambiguation.request import parse_choice, parse_pos
from shinar.disambiguation.similarity import Measurer
from shinar.release.arrays import Array
from shinar.release.errors import InputError, NotFoundError
from shinar.release.names import ALIAS, FORM, POS, name_key

if TYPE_CHECKING:
    from shinar.api.knowledge_base import KnowledgeBase

KEYS = ("synsets", "senses", "words")
_PAIRS_AT_ONCE = 10_000
_DIGITS = 4


class Vectors:
    """`kb.vectors`. It needs only the export. Wherever a synset is asked for, a word stands for its likeliest sense."""

    def __init__(self, kb: "KnowledgeBase") -> None:
        self._kb = kb
        self._measurer = Measurer(kb.export, kb.index)
        # Those that this knowledge base has, the default first.
        self.methods = self._measurer.methods

    def method(self, name: str | None = None) -> str:
        """A method's name as it is listed. Raises InputError, saying what it needs, if this knowledge base lacks it."""
        return self._measurer.method(name)

    def similarities(
        self,
        pairs: Iterable[Sequence[str | Synset]],
        lang: str | Sequence[str] = "en",
        *,
        method: str | None = None,
        strategy: str | None = None,
        pos: str | None = None,
    ) -> Iterator[Similarity[Synset]]:
        """Of pairs of words, ids or synsets. `lang` is one language for both sides, or two: "en,it"."""
        measurer, (ours, theirs) = self._measurer, map(self._kb.index.language, language_pair(lang))
        method, wanted, rest = measurer.method(method), parse_pos(pos) if pos else POS, iter(pairs)
        while some := [((a, ours), (b, theirs)) for a, b in map(two_words, islice(rest, _PAIRS_AT_ONCE))]:
            for pair, score, (one, other) in zip(some, *measurer.compare(some, method, strategy, wanted), strict=True):
                if isnan(score):
                    yield Similarity(None, None, None, method, self._reason(pair, method, wanted))
                else:
                    chosen = Synset(self._kb, one, ours), Synset(self._kb, other, theirs)
                    yield Similarity(round(score, _DIGITS), *chosen, method)

    def neighbours(
        self,
        synset: str | Synset,
        lang: str | None = None,
        *,
        count: int = 10,
        method: str | None = None,
        pos: str | None = None,
        exact: bool = False,
    ) -> list[Weighted[Synset]]:
        """The nearest synsets by a dense method. Without `exact`, the default method searches only near clusters."""
        number, lang = self._find(synset, lang)
        method, wanted = self._measurer.method(method, list(DENSE)), parse_pos(pos) if pos else POS
        found = self._measurer.neighbours(number, method, _checked(count), wanted, exact)
        return [Weighted(Synset(self._kb, each, lang), round(cosine, _DIGITS)) for each, cosine in found]

    def explicit(
        self, synset: str | Synset, lang: str | None = None, *, count: int = 20, method: str | None = None
    ) -> list[Weighted[Synset]]:
        """The heaviest dimensions of an explicit vector. Empty if the corpus never mentions the synset."""
        number, lang = self._find(synset, lang)
        vector = self._measurer.explicit.vector(self._measurer.method(method, list(EXPLICIT)), number)
        found = islice(zip(vector.synsets.tolist(), vector.weights.tolist(), strict=True), _checked(count))
        return [Weighted(Synset(self._kb, each, lang), round(weight, _DIGITS)) for each, weight in found]

    def dense(self, synset: str | Synset, lang: str | None = None, *, method: str | None = None) -> Array | None:
        """A vector of length 1, or None if the method has none for the synset."""
        table = self._measurer.table(self._measurer.method(method, list(DENSE)))
        vector = table[self._find(synset, lang)[0]].astype(np.float32)
        return vector / np.linalg.norm(vector) if vector.any() else None

    def sense(self, word: str | Synset, lang: str | None = None) -> Synset:
        """The synset that a word or an id stands for here."""
        return Synset(self._kb, *self._find(word, lang))

    def write_word2vec(
        self,
        output: IO[bytes],
        keys: str = "synsets",
        lang: str = "en",
        *,
        method: str | None = None,
        binary: bool = False,
    ) -> None:
        """Keyed by synset id, by a language's senses (`bank_wn:09213565n`), or by its words."""
        table = self._measurer.table(self._measurer.method(method, list(DENSE)))
        keys, lang, known = (
            parse_choice("keys", keys, KEYS) or KEYS[0],
            self._kb.index.language(lang),
            np.asarray(table.any(1)),
        )
        rows = [row for row in self._keyed(keys, lang) if known[row[1]].any()]
        output.write(f"{len(rows)} {table.shape[1]}\n".encode())
        # A table of texts is twenty times faster than formatting each number.
        texts = np.array([f" {value / 1000:.3f}".encode() for value in (*range(1001), *range(-1000, 0))], "S7")
        for key, synsets, weights in rows:
            vector = dense.centroid(table, np.array(synsets), np.array(weights))
            vector /= np.linalg.norm(vector)
            if binary:
                numbers = b" " + vector.astype("<f4").tobytes()
            else:
                numbers = texts[np.rint(1000 * vector).astype(np.int64)].tobytes().replace(b"\0", b"")
            output.write("_".join(key.split()).encode() + numbers + b"\n")

    def _keyed(self, keys: str, lang: str) -> Iterator[tuple[str, list[int], list[float]]]:
        index = self._kb.index
        if keys == "words":
            for key, name in sorted(index.names.iteritems(name_key(lang, ""))):
                if any(not sense[2] & (ALIAS | FORM) for sense in index.senses(name)):
                    yield (word := key.partition("\t")[2]), *self._measurer.senses(word, lang, POS)
            return
        for synset in range(len(index.ids)):
            names = [""] if keys == "synsets" else [f"{lemma} " for lemma in index.lemmas(synset, lang)]
            yield from ((name + index.ids[synset], [synset], [1.0]) for name in names)

    def _find(self, word: str | Synset, lang: str | None) -> tuple[int, str]:
        lang = self._kb.index.language(lang or (word.lang if isinstance(word, Synset) else "en"))
        if not (synsets := self._measurer.senses(word_or_id(word), lang, POS)[0]):
            raise NotFoundError(_unknown(word_or_id(word), lang, POS) + ".")
        return synsets[0], lang

    def _reason(self, pair: tuple[tuple[str, str], ...], method: str, pos: str) -> str:
        unknown = [_unknown(*word, pos) for word in dict.fromkeys(pair) if not self._measurer.senses(*word, pos)[0]]
        if unknown:
            return ". ".join(unknown) + "."
        if method in DENSE or method in EXPLICIT:
            return f"The method {method} has no vector for one of the two."
        return f"The method {method} needs two senses of one part of speech."


def _unknown(word: str, lang: str, pos: str) -> str:
    kind = "" if pos == POS else f" of the part of speech {pos}"
    return f"No synset{kind} has the id or the name {word[:80]!r} in {lang}"


def _checked(count: int) -> int:
    if not 1 <= count <= MOST_NEIGHBOURS:
        raise InputError(f"`count` must be from 1 to {MOST_NEIGHBOURS:,}.")
    return count
