"""The text that the reader of an HTML page sees, and where each part of it is in the page."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import msgspec

from shinar.disambiguation.request import Span
from shinar.release.errors import InputError

# A pattern, because no parser gives offsets in linear time on any input. What is left open runs to the page's end.
_MARKUP = re.compile(
    r"""
    <!--.*?(?:-->|\Z)
    | <(?P<hidden>script|style|template|noscript|svg|textarea|iframe)(?=[\s/>])(?![^>]*+(?<=/)>)
      .*?(?:</(?P=hidden)\s*>|\Z)
    | (?P<menu></a>(?=<a\s))
    | </?(?P<tag>[a-z][^\s/>]*+)(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+>?
    | <[!?][^>]*+>?
    | (?P<entity>&(?:\#[0-9]{1,7}|\#x[0-9a-f]{1,6}|[a-z][a-z0-9]{1,31});?)
    | (?P<space>\s{2,}+)
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_INLINE = frozenset(
    [
        "a",
        "abbr",
        "b",
        "bdi",
        "bdo",
        "cite",
        "code",
        "data",
        "del",
        "dfn",
        "em",
        "font",
        "i",
        "ins",
        "kbd",
        "mark",
        "q",
        "s",
        "samp",
        "small",
        "span",
        "strong",
        "time",
        "tt",
        "u",
        "var",
        "wbr",
    ]
)
_SPACING = frozenset({"img", "sub", "sup"})


class Page:
    """
    >>> page = Page("<h1>Caf&eacute;</h1><p>A <b>b</b>ank")
    >>> page.text.split(), page.source(2, 6)
    (['Café', 'A', 'bank'], (4, 15))
    """

    def __init__(self, source: str) -> None:
        # Each part of the text: where it starts, and where its source starts and ends.
        self._starts: list[int] = []
        self._sources: list[int] = []
        self._source_ends: list[int] = []
        parts: list[str] = []
        length = done = 0

        def add(text: str, start: int, end: int) -> None:
            nonlocal length
            if text:
                parts.append(text)
                self._starts.append(length)
                self._sources.append(start)
                self._source_ends.append(end)
                length += len(text)

        for match in _MARKUP.finditer(source):
            add(source[done : match.start()], done, match.start())
            add(_shown(match), *match.span())
            done = match.end()
        add(source[done:], done, len(source))
        self.text = "".join(parts)
        self._starts.append(length)

    def source(self, start: int, end: int) -> tuple[int, int]:
        """From offsets in the text to those in the page. An entity is taken whole."""
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end) - 1
        return (
            self._sources[first] + (start - self._starts[first]) * self._is_verbatim(first),
            self._source_ends[last] - (self._starts[last + 1] - end) * self._is_verbatim(last),
        )

    def visible(self, spans: Sequence[Span]) -> list[Span]:
        """The spans with offsets in the text, and without the markup at their ends."""
        moved = []
        for number, span in enumerate(spans):
            first, last = bisect_right(self._source_ends, span.start), bisect_left(self._sources, span.end) - 1
            if first > last:
                raise InputError(f"Span {number} ({span.start} to {span.end}): It holds markup and no text.")
            start = self._starts[first] + max(0, span.start - self._sources[first]) * self._is_verbatim(first)
            end = self._starts[last + 1] - max(0, self._source_ends[last] - span.end) * self._is_verbatim(last)
            moved.append(msgspec.structs.replace(span, start=start, end=end))
        return moved

    def _is_verbatim(self, part: int) -> bool:
        return self._starts[part + 1] - self._starts[part] == self._source_ends[part] - self._sources[part]


def _shown(match: re.Match[str]) -> str:
    if match["entity"]:
        return html.unescape(match[0])
    if match["menu"] or (match["tag"] or "").lower() == "br":
        return "\n"
    if tag := (match["tag"] or "").lower():
        # A blank line ends a sentence, as a block does.
        return "" if tag in _INLINE else " " if tag in _SPACING else "\n\n"
    return " " if match["space"] or match["hidden"] else ""
