"""The shapes of parallel text that files, HTTP and Python share, and Pharaoh's format for word alignments."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, NotRequired, TypedDict

import msgspec

from shinar.disambiguation.request import Annotation, Fragment, Span
from shinar.release.errors import InputError

JOINED, PROJECTION, INTERSECTION = METHODS = ("joined", "projection", "intersection")
FORMAT = 1

# About a passage. Its sentences are each other's context.
_BLOCK_CHARACTERS = 8000
_BLOCK_PAIRS = 500

_WORD = re.compile(r"\S+")
# A link that is only possible has ? or p for its hyphen.
_LINK = re.compile(r"([0-9]{1,9})[-?p]([0-9]{1,9})")


class Instance(Span):
    # Its id in the unified WSD format, which the answer repeats.
    instance: str | None = None


class Pair(msgspec.Struct):
    source: str
    target: str
    # In Pharaoh's format, over the words between spaces: "0-0 1-2".
    alignment: str | None = None
    source_spans: list[Instance] | None = None
    target_spans: list[Instance] | None = None
    id: Any = None
    # Sentences are each other's context only within one.
    document: str | None = None
    # In the file, or else its place in the request.
    line: int = 0


Given = Pair | Mapping[str, Any] | Sequence[str]


class Half(NamedTuple):
    """One side of a pair, as its own file has it."""

    line: int
    text: str
    spans: list[Instance] | None = None
    id: Any = None
    document: str | None = None


class Decided(Annotation):
    lemma: str
    decided: str
    # The word of the other side that had a say.
    aligned: NotRequired[Fragment]
    instance: NotRequired[str]


class Unconverted(Fragment):
    id: str
    cause: str


class Projected(TypedDict):
    format: int
    line: int
    id: NotRequired[Any]
    document: NotRequired[str]
    langs: list[str]
    source_text: str
    target_text: str
    # None where a side is too long to align.
    alignment: str | None
    source: list[Decided]
    target: list[Decided]
    unconverted: NotRequired[list[Unconverted]]


class Link(NamedTuple):
    """Two stretches of characters that translate each other."""

    source_start: int
    source_end: int
    target_start: int
    target_end: int
    chance: float = 1.0

    def turned(self) -> "Link":
        return Link(self.target_start, self.target_end, self.source_start, self.source_end, self.chance)


def parse_pairs(pairs: Iterable[Given]) -> Iterator[Pair]:
    """As Python gives them."""
    for number, given in enumerate(pairs, 1):
        if isinstance(given, list | tuple) and 2 <= len(given) <= 3:
            given = dict(zip(("source", "target", "alignment"), given, strict=False))
        try:
            pair = msgspec.convert(given, Pair)
        except msgspec.ValidationError as error:
            raise InputError(f'Pair {number}: {error}. A pair looks like ("the bank", "la riva").') from error
        yield msgspec.structs.replace(pair, line=pair.line or number)


def blocks(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """The pairs that are annotated together. One whose sides are both empty ends a document."""
    block, size = list[Pair](), 0
    for pair in pairs:
        if block and _kind(pair) != _kind(block[0]):
            yield block
            block, size = [], 0
        block.append(pair)
        size += max(len(pair.source), len(pair.target))
        if size >= _BLOCK_CHARACTERS or len(block) >= _BLOCK_PAIRS or not (pair.source + pair.target).strip():
            yield block
            block, size = [], 0
    if block:
        yield block


def _kind(pair: Pair) -> object:
    return pair.document, pair.source_spans is None, pair.target_spans is None


def parse_pharaoh(alignment: str, source: str, target: str) -> list[Link]:
    """
    >>> parse_pharaoh("1-0", "red wine", "vino rosso")
    [Link(source_start=4, source_end=8, target_start=0, target_end=4, chance=1.0)]
    """
    ours, theirs = ([word.span() for word in _WORD.finditer(text)] for text in (source, target))
    links = []
    for written in dict.fromkeys(alignment.split()):
        if not (found := _LINK.fullmatch(written)):
            raise InputError(f"{written[:40]!r} is no link. Write two word numbers, counted from 0, as in 0-0 1-2.")
        i, j = int(found[1]), int(found[2])
        if i >= len(ours) or j >= len(theirs):
            side, words = ("source", ours) if i >= len(ours) else ("target", theirs)
            raise InputError(
                f"The link {written} is past the end of the {side}, which has {len(words)} words. "
                "Words are what stands between spaces, and are counted from 0."
            )
        links.append(Link(*ours[i], *theirs[j]))
    return links


def pharaoh(links: Iterable[Link], source: str, target: str) -> str:
    ours, theirs = ([word.start() for word in _WORD.finditer(text)] for text in (source, target))
    found = {(bisect_right(ours, link.source_start), bisect_right(theirs, link.target_start)) for link in links}
    return " ".join(f"{i - 1}-{j - 1}" for i, j in sorted(found) if i and j)
