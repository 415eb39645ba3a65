"""Cuts text into tokens with their offsets, and tokens into passages of bounded size."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import regex

# Scripts written without spaces: each character is a token, and names decide where words end.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d\u00ad]--[{_UNSPACED}]]"
_TOKEN = regex.compile(
    rf"""
    # Most tokens, at a third of the cost.
    [A-Za-z]++(?=[ ,]) | [,.](?=\ ) |
    (?:https?://|www\.)[!-~]+ | [A-Za-z0-9][A-Za-z0-9_.+-]{{0,63}}+@[A-Za-z0-9-]++\.[A-Za-z0-9.-]*[A-Za-z]
    | {_LETTER}{{1,12}}(?=[nN]['’][tT]\b) | [nN]['’][tT]\b | (?<=\w)['’](?i:s|re|ve|ll|d|m)\b
    | (?:[OD]['’](?=\p{{Lu}}\p{{Ll}}))?{_LETTER}+
    | [{_UNSPACED}]\p{{M}}*
    | \n[^\S\n]*\n
    | (?!(?<=\w)[-\u2010\u2011\u05be]\w)[^\s_\p{{Cf}}\p{{Cs}}]
    """,
    regex.VERBOSE | regex.V1,
)
UNSPACED = regex.compile(f"[{_UNSPACED}]")

SENTENCE_ENDS = frozenset(".!?…。！？؟।")

# A passage is the "document" whose words vote for each other. Bounding it keeps a book linear.
_PASSAGE_TOKENS = 2000


class Passage(NamedTuple):
    spellings: list[str]
    starts: list[int]
    ends: list[int]
    # The whole text, which the offsets count in.
    text: str
    # How many tokens come before it.
    offset: int = 0

    def gap(self, token: int) -> str:
        """What stands between a token and the one before: spaces, a line break, a hyphen."""
        return self.text[self.ends[token - 1] : self.starts[token]] if token else ""


def ends_sentence(spelling: str) -> bool:
    return spelling in SENTENCE_ENDS or spelling[0] == "\n"


def passages(text: str) -> Iterator[Passage]:
    """Words, English clitics, marks and blank lines. A hyphen inside a word counts as a space.

    >>> next(passages("She didn't re-read it.")).spellings
    ['She', 'did', "n't", 're', 'read', 'it', '.']
    """
    matches, offset = _TOKEN.finditer(text), 0
    while found := list(islice(matches, _PASSAGE_TOKENS)):
        while len(found) < 2 * _PASSAGE_TOKENS and not ends_sentence(found[-1][0]) and (match := next(matches, None)):
            found.append(match)
        starts, ends = [each.start() for each in found], [each.end() for each in found]
        yield Passage([each[0] for each in found], starts, ends, text, offset)
        offset += len(found)
