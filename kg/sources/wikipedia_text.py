"""A whole article as plain text, with the places of its links."""

import re
from itertools import accumulate
from typing import NamedTuple

from shinar.kg.sources.wikipedia_links import LINK, Targets
from shinar.kg.sources.wikipedia_markup import expanded, without_notes
from shinar.kg.sources.wikipedia_site import Site
from shinar.kg.sources.wikipedia_templates import HOLE
from shinar.kg.sources.wikipedia_titles import unescape

# Each starts with a literal, which the engine finds many times faster than a choice.
_MARKUP = [
    (re.compile(pattern), shown)
    for pattern, shown in (
        (r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ ?([^\[\]\n]*+)\]", r"\1"),
        (r"<(?i:/?(?:br|p|div|li|hr))\b[^<>]*+>", " "),
        (r"</?[a-zA-Z]++[1-6]?(?:\s[^<>]*+)?/?>", ""),
        (r"__[A-Z]++__", ""),
        (r"'''?+'?+'?+", ""),
        # Headings, rules, what is left of tables, the marks of lists, and empty lines.
        (r"\n(?:[=|!][^\n]*+|----++|[*#:;\s]++)++", "\n"),
    )
]
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class Text(NamedTuple):
    # A paragraph or an item of a list on each line.
    text: str
    # Of each link to an article, in code points.
    starts: list[int]
    ends: list[int]
    targets: list[str]


def read_text(wikitext: str, site: Site, title: str, targets: Targets) -> Text:
    """
    >>> site = Site.named("en", {})
    >>> read_text("A '''pup''' is a young [[dog]].\\n== Uses ==\\n* [[Pet|pet]]s", site, "Pup", Targets(site))
    Text(text='A pup is a young dog.\\npets', starts=[17, 22], ends=[20, 26], targets=['wp:en:Dogn', 'wp:en:Petn'])
    """
    text = "".join(["\n", *expanded(without_notes(wikitext), site, title)]).replace(HOLE, "")
    for pattern, shown in _MARKUP:
        text = pattern.sub(shown, text)
    parts = LINK.split(text.strip())
    written = parts[1::4]
    # Plain text and links' labels, in turn.
    pieces = [""] * (2 * len(written) + 1)
    pieces[::2] = parts[::4]
    pieces[1::2] = [
        (label.strip() or target.strip(": ")) + trail
        for target, label, trail in zip(written, parts[2::4], parts[3::4], strict=True)
    ]
    pieces = [_CONTROLS.sub("", unescape(piece)) if "&" in piece else piece for piece in pieces]
    offsets = list(accumulate(map(len, pieces)))
    links = [
        (start, end, page)
        for start, end, page in zip(offsets[::2], offsets[1::2], map(targets.__getitem__, written), strict=False)
        if type(page) is str and start < end
    ]
    return Text("".join(pieces), *map(list, zip(*links, strict=True) if links else ((), (), ())))
