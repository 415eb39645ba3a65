"""simplemma, on its low-memory dictionaries, which take a tenth of the space."""

from functools import lru_cache

import msgspec
import numpy as np
import simplemma
from simplemma.strategies import DefaultStrategy, DictionaryLookupStrategy
from simplemma.strategies.dictionaries.stream_dictionary_factory import StreamMap

from shinar.disambiguation.unpacked import unpacked
from shinar.release.arrays import Array

_LANGUAGES_KEPT = 8


def _indexed(lang: str) -> list[Array]:
    """Indexing a dictionary reads all its words, in Python. simplemma's own cache of tries takes 7 s for Polish."""
    dictionary = StreamMap(lang)
    state = {name: getattr(dictionary, name) for name in StreamMap.__slots__}
    return [np.frombuffer(msgspec.msgpack.encode(state), np.uint8)]


@lru_cache(_LANGUAGES_KEPT)
def _dictionary(lang: str) -> StreamMap:
    [state] = unpacked(f"simplemma-{simplemma.__version__}-{lang}", 1, lambda: _indexed(lang))
    dictionary = StreamMap.__new__(StreamMap)
    for name, value in msgspec.msgpack.decode(state.data).items():
        setattr(dictionary, name, value)
    return dictionary


class Dictionaries:
    def get_dictionary(self, lang: str) -> StreamMap:
        return _dictionary(lang)


LEMMATISER = simplemma.Lemmatizer(lemmatization_strategy=DefaultStrategy(dictionary_factory=Dictionaries()))
LOOKUP = DictionaryLookupStrategy(Dictionaries())
