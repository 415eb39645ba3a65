"""The similarity of words and synsets, by each method. It reads the export and nothing else."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from shinar.disambiguation import dense
from shinar.disambiguation.lemmas import base_forms
from shinar.disambiguation.measures import DENSE, EXPLICIT, METHODS, NEEDS, STRATEGIES, available
from shinar.disambiguation.request import parse_choice
from shinar.disambiguation.semitic import AFFIXES
from shinar.ontology.languages import CAPITALISES_NOUNS
from shinar.release.arrays import Array, load_array
from shinar.release.errors import InputError
from shinar.release.hierarchy import Hierarchy
from shinar.release.names import ALIAS, CAPITALISED, EXTRA, FORM, OWN, POS, STUB, NameIndex, fold, name_key
from shinar.release.relations import Relations

if TYPE_CHECKING:
    from shinar.disambiguation.explicit import Explicit

# A word or an id, and its language.
Word = tuple[str, str]

# What a sense's prior is multiplied by: a word alone is most often meant as a noun, in the case in which it is written.
_NOUN, _OTHER_CASE, _STUB, _INFLECTED = 2.0, 0.03, 0.01, 0.3
# Rare senses count for more in a word's meaning than in its use.
_FLATTENING = 0.6
# Explicit vectors take milliseconds each.
_MOST_EXPLICIT_SENSES = 12
_LONGEST = 400


class Measurer:
    def __init__(self, export: Path, index: NameIndex) -> None:
        self._export = export
        self._index = index
        self._pos = index.pos.data
        self.methods = available(export)
        self.senses = lru_cache(1 << 16)(self._senses)
        self.table = lru_cache(None)(lambda method: load_array(export, DENSE[method]))

    def method(self, name: str | None, among: Sequence[str] = METHODS) -> str:
        """The first of `among` by default."""
        method = parse_choice("method", name, tuple(among)) or next(each for each in among if each in self.methods)
        if method not in self.methods:
            usable = ", ".join(each for each in among if each in self.methods)
            raise InputError(f"The method {method} needs {NEEDS[method]}. This one has: {usable}.")
        return method

    def warm_up(self) -> None:
        """Compile the loops, so that the first request need not."""
        word = self._index.ids[0], "en"
        for method in (METHODS[0], "path"):
            self.compare([(word, word)], method, None, POS)
        self.neighbours(0, METHODS[0], 1, POS, exact=False)

    @cached_property
    def explicit(self) -> "Explicit":
        # Imported here, because scipy takes a third of a second to load.
        from shinar.disambiguation.explicit import Explicit

        return Explicit(self._export, len(self._index.ids), len(self._index.names))

    @cached_property
    def cells(self) -> dense.Cells:
        return dense.load_cells(self._export)

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        return Hierarchy(Relations(self._export))

    def _senses(self, word: str, lang: str, pos: str) -> tuple[list[int], list[float]]:
        """The synsets of a word or an id, heaviest first, and their weights."""
        index, word = self._index, word.strip()
        if len(word) > _LONGEST:
            return [], []
        if not word.isalpha() and (synset := index.find(word)) is not None:
            return [synset], [1.0]
        folded, capital = fold(word), None if lang in CAPITALISES_NOUNS or word.isupper() else word[:1].isupper()
        found = self._weighed(folded, lang, pos, capital)
        if lang == "en" or not found:
            for lemma, allowed in base_forms(index, word, lang).items():
                # A compound's head helps to disambiguate it, but "Autogramm" is not alike to whatever "Gramm" is.
                if lang not in ("en", *AFFIXES) and len(folded) > len(lemma) + 2 and lemma[:3] in folded[3:]:
                    continue
                forms = self._weighed(lemma, lang, "".join(set(allowed) & set(pos)), capital)
                found = {synset: _INFLECTED * weight for synset, weight in forms.items()} | found
        # A surname or a link's text, and then a name that other languages take from English.
        found = found or self._weighed(folded, lang, pos, capital, without=0)
        if not found and not word.islower():
            found = self._weighed(folded, "en", pos, True, needed=CAPITALISED)
        synsets = sorted(found, key=found.__getitem__, reverse=True)
        return synsets, [(found[each] / found[synsets[0]]) ** _FLATTENING for each in synsets]

    def _weighed(
        self, folded: str, lang: str, pos: str, capital: bool | None, without: int = ALIAS, needed: int = 0
    ) -> dict[int, float]:
        name, found = self._index.names.get(name_key(lang, folded)), {}
        for synset, prior, flags, capitals, lower in () if name is None else self._index.senses(name):
            if not flags & without and flags & needed == needed and (own := POS[self._pos[synset]]) in pos:
                # Links count for a name, but editors link the rare senses of a common word.
                weight = min(prior, 1) if flags & (EXTRA | CAPITALISED) and not (capital or flags & OWN) else prior
                weight = weight or (capitals + lower) / 10 or 1e-3
                weight *= _NOUN if own == "n" else 1
                weight *= _OTHER_CASE if capital is not None and capital != bool(flags & CAPITALISED) else 1
                found[synset] = weight * (_STUB if flags & STUB else 1) * (_INFLECTED if flags & FORM else 1)
        return found

    def compare(
        self, pairs: Sequence[tuple[Word, Word]], method: str, strategy: str | None, pos: str
    ) -> tuple[list[float], list[list[int]]]:
        """Each pair's score, or NaN, and the two synsets that were chosen."""
        default = "mixed" if method in DENSE else "closest"
        way = STRATEGIES.index(parse_choice("strategy", strategy, STRATEGIES) or default)
        if method not in DENSE:
            found = [self._by_senses(self.senses(*a, pos), self.senses(*b, pos), method, way) for a, b in pairs]
            return [score for score, _ in found], [chosen for _, chosen in found]
        words = {word: number for number, word in enumerate(dict.fromkeys(chain.from_iterable(pairs)))}
        listed = [self.senses(*word, pos) for word in words]
        senses = dense.Senses(
            np.fromiter(accumulate((len(synsets) for synsets, _ in listed), initial=0), np.int64),
            np.fromiter(chain.from_iterable(synsets for synsets, _ in listed), np.int64),
            np.fromiter(chain.from_iterable(weights for _, weights in listed), np.float64),
        )
        numbers = np.fromiter(map(words.__getitem__, chain.from_iterable(pairs)), np.int64).reshape(-1, 2)
        scores, chosen = dense.word_similarities(self.table(method), senses, numbers, way)
        return scores.tolist(), chosen.tolist()

    def _by_senses(
        self, ours: tuple[list[int], list[float]], theirs: tuple[list[int], list[float]], method: str, way: int
    ) -> tuple[float, list[int]]:
        most = _MOST_EXPLICIT_SENSES if method in EXPLICIT else None
        measure, here, there = self._measure(method), ours[0][:most], theirs[0][:most]
        scores = np.array([measure(one, other) for one in here for other in there], np.float64)
        weights = np.array(ours[1][:most], np.float64), np.array(theirs[1][:most], np.float64)
        score, row, column = dense.combine(scores.reshape(len(here), len(there)), *weights, 0.0, way)
        return score, [here[row], there[column]] if row >= 0 else [-1, -1]

    def _measure(self, method: str) -> Callable[[int, int], float]:
        if method in EXPLICIT:
            return lambda one, other: self.explicit.similarity(method, one, other)
        measure = self._hierarchy.path if method == "path" else self._hierarchy.wu_palmer
        return lambda one, other: measure(one, other) if self._pos[one] == self._pos[other] else np.nan

    def neighbours(self, synset: int, method: str, wanted: int, pos: str, exact: bool) -> list[tuple[int, float]]:
        table = self.table(method)
        if not table[synset].any():
            return []
        # The cells are the default vectors', and another part of speech may have few synsets in those that are near.
        quick = method == METHODS[0] and not exact and pos in (POS, POS[self._pos[synset]])
        among: Array = dense.near_cells(self.cells, table[synset], wanted) if quick else self.cells.synsets
        if pos != POS:
            among = among[self._index.pos[among] == POS.index(pos)]
        return dense.nearest(table, synset, among, wanted)
