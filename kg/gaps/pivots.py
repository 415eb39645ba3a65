"""The cheap route: the words that a synset's names in other languages translate to, by way of their other synsets."""

from collections import defaultdict
from functools import lru_cache

from shinar.release.names import ALIAS, FORM, POS, NameIndex, fold, name_key

# The rest of a long list of synonyms are loose ones.
_MOST_NAMES = 4
# By word, and then by language: how strongly one of the synset's names translates to it.
Support = dict[str, dict[str, float]]


class Pivots:
    def __init__(self, index: NameIndex, lang: str) -> None:
        self._index = index
        self._lang = lang
        self._names = lru_cache(1 << 16)(lambda synset: index.lemmas(synset, lang)[:_MOST_NAMES])
        self.senses = lru_cache(1 << 17)(self._senses)

    def support(self, synset: int) -> tuple[Support, int]:
        """Also the number of other languages that name the synset."""
        pos, found = POS[self._index.pos[synset]], defaultdict[str, dict[str, float]](dict)
        others = {lang: names for lang, names in self._index.lemmas_by_language(synset).items() if lang != self._lang}
        for lang, names in others.items():
            for place, name in enumerate(names[:_MOST_NAMES], 1):
                senses = self.senses(lang, name, pos)
                # A word with many senses shares one with nearly anything.
                strength = (place * len(senses or [0])) ** -0.5
                for word in [word for other in senses if other != synset for word in self._names(other)]:
                    if strength > found[word].get(lang, 0):
                        found[word][lang] = strength
        return found, len(others)

    def _senses(self, lang: str, name: str, pos: str) -> dict[int, float]:
        """A word's synsets, with their priors."""
        index = self._index
        number = index.names.get(name_key(lang, fold(name)))
        senses = () if number is None else index.senses(number)
        kinds, wanted = index.pos.data, POS.index(pos)
        return {each[0]: each[1] for each in senses if not each[2] & (ALIAS | FORM) and kinds[each[0]] == wanted}
