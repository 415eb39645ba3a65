"""From what someone types to synsets, by their numbers."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from shinar.disambiguation.lemmas import LONGEST_WORD, base_forms, has_lemmatiser, lemmatise
from shinar.release.arrays import Array, Strings, load_array
from shinar.release.names import ALIAS, ANCHOR, CAPITALISED, FORM, POS, NameIndex, fold, name_key, plain

# No name is longer.
_LONGEST = 300
_LONGEST_MISSPELT = 30
_MOST_WORDS, _MOST_PHRASES = 6, 200
_LAST = "\U0010ffff"


class Words:
    def __init__(self, export: Path, index: NameIndex) -> None:
        self._export = export
        self._index = index
        self._pos = index.pos.data

    @cached_property
    def _sorted(self) -> tuple[Strings, Array, Array]:
        """Every name without its accents, with its number and how common it is."""
        numbers, weights = (load_array(self._export, f"completions.{part}") for part in ("name", "weight"))
        return Strings(self._export, "completions"), numbers, weights

    def meanings(self, word: str, lang: str, pos: str) -> list[int]:
        name = self._name(fold(word[:_LONGEST]), lang)
        found = self._senses(name, pos, ALIAS | FORM) + self._senses(name, pos, ALIAS)
        # Other languages' lemmatisers take a moment to load, and give one guess where the word is already known.
        if lang == "en" or not found:
            for lemma, allowed in base_forms(self._index, word[:_LONGEST].strip(), lang).items():
                unwanted = ALIAS | FORM | (CAPITALISED if word.islower() and lang == "en" else 0)
                found += self._senses(self._name(lemma, lang), "".join(set(allowed) & set(pos)), unwanted)
        for phrase in () if found else self._uninflected(word[:_LONGEST], lang):
            found += self._senses(self._name(phrase, lang), pos, ALIAS | FORM)
        return self._by_pos(found)

    def _uninflected(self, phrase: str, lang: str) -> Iterator[str]:
        """A phrase with the lemmas of some of its words in their place: "gave up", "pommes de terre"."""
        words = fold(phrase).split()
        if 1 < len(words) <= _MOST_WORDS and max(map(len, words)) <= LONGEST_WORD:
            guessed = [[lemmatise(word, lang)] if has_lemmatiser(lang) else [] for word in words]
            stems = (
                [word, *more, *base_forms(self._index, word, lang)] for word, more in zip(words, guessed, strict=True)
            )
            yield from map(" ".join, islice(product(*map(dict.fromkeys, stems)), _MOST_PHRASES))

    def lemmas_meant(self, word: str, lang: str, synsets: list[int]) -> list[str]:
        """For each of a word's synsets, the name that it is, or is a form of."""
        names = [self._index.lemmas(each, lang) for each in synsets]
        own, shared = fold(word), Counter(fold(name) for some in names for name in some)
        guesses = (
            {own}
            if own in shared and len(synsets) == shared[own]
            else {*base_forms(self._index, word.strip(), lang), *self._uninflected(word, lang)}
        )
        return [
            max(some, key=lambda name: (fold(name) == own, fold(name) in guesses, shared[fold(name)]), default="")
            for some in names
        ]

    def search(self, text: str, lang: str, pos: str) -> list[int]:
        if (synset := self._index.find(text)) is not None:
            return [synset]
        own, alike = self._name(fold(text[:_LONGEST]), lang), self.spelt_alike(text, lang)
        found = self._senses(own, pos, ALIAS)
        found += [each for name in alike for each in self._senses(name, pos, ALIAS)]
        # A lemmatiser's guess counts for less than a word that only lacks its accents.
        found = found + self.meanings(text, lang, pos) if own is None else self.meanings(text, lang, pos) + found
        return self._by_pos(found + [each for name in alike for each in self._senses(name, pos, ANCHOR)])

    def spelt_alike(self, text: str, lang: str) -> list[int]:
        """The names that differ from a text at most in case and accents, commonest first."""
        spellings, numbers, weights = self._sorted
        key = name_key(lang, plain(fold(text[:_LONGEST])))
        low = high = bisect_left(spellings, key)
        while high < len(spellings) and spellings[high] == key:
            high += 1
        places = range(low, high)
        return [int(numbers[each]) for each in sorted(places, key=lambda each: -weights[each])]

    def is_word(self, text: str, lang: str) -> bool:
        return any(self._senses(name, POS, ALIAS) for name in self.spelt_alike(text, lang))

    def completions(self, prefix: str, lang: str, limit: int) -> list[tuple[str, int]]:
        spellings, numbers, weights = self._sorted
        if limit < 1 or not (typed := plain(fold(prefix[:_LONGEST]))):
            return []
        key = name_key(lang, typed + " " * prefix.endswith(" "))
        low, high = bisect_left(spellings, key), bisect_left(spellings, key + _LAST)
        if low == high:
            return []
        best = np.argpartition(weights[low:high], -limit)[-limit:] if high - low > limit else np.arange(high - low)
        # The word itself comes first, however rare.
        whole = range(low, bisect_left(spellings, key + "\0", low, high))
        places = {*whole, *(low + best).tolist()}
        ordered = sorted(places, key=lambda each: (each not in whole, -weights[each], each))
        names = (int(numbers[each]) for each in ordered if weights[each] > 0)
        return [self._written(name, lang) for name in names if self._senses(name, POS, ALIAS | FORM)][:limit]

    def corrections(self, text: str, lang: str, limit: int) -> list[tuple[str, int]]:
        """The commonest words that are one slip of the hand away."""
        word = fold(text[:_LONGEST])
        if not 2 < len(word) <= _LONGEST_MISSPELT:
            return []
        letters = {*word, *ascii_lowercase, " "}
        cuts = [(word[:place], word[place:]) for place in range(len(word) + 1)]
        near = {head + letter + tail[skip:] for head, tail in cuts for letter in ("", *letters) for skip in (0, 1)}
        near |= {head + tail[1::-1] + tail[2:] for head, tail in cuts}
        names = (name for each in sorted(near - {word}) if (name := self._name(each, lang)) is not None)
        weighed = [(sum(s[1] for s in self._index.senses(name) if not s[2] & (ALIAS | FORM)), name) for name in names]
        return [self._written(name, lang) for weight, name in sorted(weighed, reverse=True)[:limit] if weight]

    def _written(self, name: int, lang: str) -> tuple[str, int]:
        """A name as its commonest meaning spells it, and that meaning."""
        index = self._index
        synset = max((each for each in index.senses(name) if not each[2] & (ALIAS | FORM)), key=lambda s: s[1])[0]
        folded = index.names.restore_key(name).partition("\t")[2]
        return next((each for each in index.lemmas(synset, lang) if fold(each) == folded), folded), synset

    def _name(self, folded: str, lang: str) -> int | None:
        return self._index.names.get(name_key(lang, folded))  # type: ignore[no-any-return]

    def _senses(self, name: int | None, pos: str, unwanted: int) -> list[int]:
        senses = () if name is None else self._index.senses(name)
        return [each[0] for each in senses if not each[2] & unwanted and POS[self._pos[each[0]]] in pos]

    def _by_pos(self, synsets: list[int]) -> list[int]:
        return sorted(dict.fromkeys(synsets), key=self._pos.__getitem__)
