"""Words and phrases as 64-bit hashes, so that a whole wiki is matched against its names in compiled code."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numba
import numpy as np

from shinar.disambiguation.tokens import UNSPACED
from shinar.release.arrays import Array
from shinar.release.names import fold

# Kinds of character, and of token. An ideograph is a token by itself, and so is a mark.
SPACE, LETTER, CAPITAL, DIGIT, IDEOGRAPH, MARK, STOP = range(7)
_PLANE = 0x10000
_PRIME = np.uint64(0x100000001B3)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Tokens(NamedTuple):
    starts: Array
    ends: Array
    # Of the folded spelling.
    hashes: Array
    # That of the first character.
    kinds: Array


@cache
def _characters() -> tuple[Array, Array]:
    """The kind of each character, and what it folds to: 0 for one that `fold` drops."""
    kinds, folded = [], []
    for character in map(chr, range(_PLANE)):
        category = unicodedata.category(character)
        if character in ".!?\n。":
            kind = STOP
        elif category[0] in "ZC" or character in "-_\u2010\u2011\u05be":
            kind = SPACE
        elif category[0] in "LM":
            kind = CAPITAL if category in ("Lu", "Lt") else IDEOGRAPH if UNSPACED.match(character) else LETTER
        else:
            kind = DIGIT if category[0] == "N" else MARK
        kinds.append(kind)
        same = fold(character) if category != "Lo" or character < "\u3000" or character > "\uf8ff" else character
        folded.append(ord(same if len(same) == 1 else character.lower()[0]) if same or kind == STOP else 0)
    return np.array(kinds, np.uint8), np.array(folded, np.uint32)


def tokenise(texts: Sequence[str]) -> tuple[Tokens, Array]:
    """The tokens of the texts joined by line breaks, and the offset of each text there, with the end of the last."""
    codes = np.frombuffer("\n".join([*texts, ""]).encode("utf-32-le"), np.uint32)
    return Tokens(*_tokens(codes, *_characters())), np.cumsum([0, *(len(text) + 1 for text in texts)])


def phrase_hashes(texts: Sequence[str]) -> tuple[Array, Array]:
    """The hash of each name, and of each run of words that starts a longer one."""
    tokens, offsets = tokenise(texts)
    return _phrases(tokens.hashes, np.searchsorted(tokens.starts, offsets))


@numba.njit(cache=True, inline="always")
def extended(phrase: np.uint64, word: np.uint64) -> np.uint64:
    """A phrase of no words is 0."""
    return (phrase ^ (phrase >> np.uint64(29))) * _MIXER + word


@numba.njit(cache=True)
def _tokens(codes: Array, kinds: Array, folded: Array) -> tuple[Array, Array, Array, Array]:
    starts, ends = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
    hashes, firsts = np.empty(len(codes), np.uint64), np.empty(len(codes), np.uint8)
    count, in_word = 0, False
    for at, code in enumerate(codes):
        kind = kinds[code] if code < _PLANE else IDEOGRAPH
        if kind != SPACE:
            if not (in_word and kind <= DIGIT):
                starts[count], hashes[count], firsts[count] = at, _MIXER, kind
                count += 1
            if letter := folded[code] if code < _PLANE else code:
                hashes[count - 1] = (hashes[count - 1] ^ np.uint64(letter)) * _PRIME
            ends[count - 1] = at + 1
        in_word = LETTER <= kind <= DIGIT
    return starts[:count].copy(), ends[:count].copy(), hashes[:count].copy(), firsts[:count].copy()


@numba.njit(cache=True)
def _phrases(words: Array, bounds: Array) -> tuple[Array, Array]:
    whole, prefixes, count = np.zeros(len(bounds) - 1, np.uint64), np.empty(len(words), np.uint64), 0
    for text in range(len(whole)):
        # The last token is the line break.
        for at in range(bounds[text], bounds[text + 1] - 1):
            if at > bounds[text]:
                prefixes[count] = whole[text]
                count += 1
            whole[text] = extended(whole[text], words[at])
    return whole, prefixes[:count]


def hash_table(keys: Array) -> Array:
    """Open addressing over distinct keys: each slot has a key and its place among them, plus one."""
    table: Array = _filled(keys, 2 << max(2, len(keys)).bit_length())
    return table


@numba.njit(cache=True)
def _filled(keys: Array, size: int) -> Array:
    table = np.zeros((size, 2), np.uint64)
    for place, key in enumerate(keys):
        slot = _slot(table, key)
        table[slot, 0], table[slot, 1] = key, place + 1
    return table


@numba.njit(cache=True, inline="always")
def _slot(table: Array, key: np.uint64) -> int:
    slot = int(np.int64((key * _MIXER) >> np.uint64(32))) & (len(table) - 1)
    while table[slot, 1] and table[slot, 0] != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@numba.njit(cache=True, inline="always")
def place_of(table: Array, key: np.uint64) -> int:
    """-1 for a key that the table lacks."""
    return int(np.int64(table[_slot(table, key), 1])) - 1
