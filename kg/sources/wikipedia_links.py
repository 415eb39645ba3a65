"""Page links and their anchor texts. A dump has some eighty to a page, so this is where reading spends its time."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from shinar.kg.sources.wikipedia_site import ARTICLE, INTERLANGUAGE, Place, Site
from shinar.kg.sources.wikipedia_titles import unescape
from shinar.ontology.ids import wikipedia_id

_TARGET = r"([^\[\]|\n]++)"
# The label, and the small letters after the link, which MediaWiki shows as part of it.
_REST = r"\|?+([^\[\]]*+)\]\]([a-zß-öø-žά-ώа-џ]*+)"
LINK = re.compile(rf"\[\[{_TARGET}{_REST}")
# Most targets need neither cleaning nor escapes. This gives the first letter and the rest of those apart.
_PLAIN = r"([A-Za-z0-9])([A-Za-z0-9.-]{0,23}+(?: [A-Za-z0-9.-]{1,24}+){0,9}+)(?=[|\]])"
_PLAIN_OR_NOT = re.compile(rf"\[\[(?:{_PLAIN}|{_TARGET}){_REST}")

# A link whose label is one word, with the word or mark after it. That may be the label of the next link.
_ONE_WORD = re.compile(rf"\[\[{_TARGET}\|(\w++)\]\]\w*+(?=[ '-]*+(?:\[\[(?:[^\[\]|]*+\|)?)?(\w++|.|$))")
_LAST_WORD = re.compile(r"\w++|.")
_WINDOW = 30

_LONGEST_ANCHOR = 100
_MARKUP = re.compile(r"[{}<>|\x01]|.#")
_TIDY = re.compile(r"[^{}<>|\x01#&'_:\n ]{1,19}+(?: [^{}<>|\x01#&'_:\n ]{1,19}+){0,4}+")


class Targets(dict[str, str | Place]):
    """By a link's target as written: the id of its article, or else the other place where it leads."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def __missing__(self, target: str) -> str | Place:
        namespace, wiki, title = place = self._site.locate(target)
        if namespace == INTERLANGUAGE and "#" in unescape(target):
            # A section there is not the same subject as a page here.
            place = (namespace, wiki, "")
        found = self[target] = wikipedia_id(wiki, title) if namespace == ARTICLE and title else place
        return found

    def article(self, target: str) -> str | None:
        return found if isinstance(found := self[target], str) else None


class Links:
    """The links of one part's pages."""

    def __init__(self, site: Site) -> None:
        self.targets = Targets(site)
        self._around = wikipedia_id(site.wiki, "X").split("X")
        self._anchors: Counter[tuple[str | Place, str]] = Counter()

    def read(self, text: str) -> Iterable[str | Place]:
        """The distinct articles and other places that a page links to."""
        targets, (before, after) = self.targets, self._around
        links = [
            (
                f"{before}{first.upper()}{rest.replace(' ', '_')}{after}",
                f"{label}{trail}" if label else f"{first}{rest}{trail}",
            )
            if first
            else (targets[other], (label or other) + trail)
            for first, rest, other, label, trail in _PLAIN_OR_NOT.findall(text)
        ]
        self._anchors.update(links)
        return dict(links).keys()

    def settings(self, text: str) -> Iterator[tuple[str, str, str, str]]:
        """The article, and the words before, in and after it, of links such as "in [[French language|French]],"."""
        for link in _ONE_WORD.finditer(text):
            if article := self.targets.article(link[1]):
                before = text[max(0, link.start() - _WINDOW) : link.start()].rstrip(" '-]")
                last = _LAST_WORD.match(before[::-1])
                yield article, last[0][::-1] if last else ".", link[2], link[3] or "."

    def anchors(self) -> Counter[tuple[str | Place, str]]:
        """How often each text links to each place. Texts that are no names are counted as empty."""
        counts, is_tidy = self._anchors, _TIDY.fullmatch
        for link in [link for link in counts if not (link[1].isalnum() or type(link[0]) is tuple or is_tidy(link[1]))]:
            count = counts.pop(link)
            counts[link[0], _tidy(link[1])] += count
        return counts


def _tidy(text: str) -> str:
    text = unescape(text).replace("'''", "").replace("''", "").replace("_", " ").lstrip(": ")
    # "C#" is a name, and "Paris#History" a target that was given no label.
    return "" if len(text) > _LONGEST_ANCHOR or _MARKUP.search(text.rstrip("# ")) else " ".join(text.split())
