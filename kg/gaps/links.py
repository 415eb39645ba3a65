"""The sentences of an English Wikipedia dump, whose links tag their words."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from tempfile import gettempdir

from shinar.kg.gaps.sentences import FEWEST_WORDS, MOST_WORDS, Sentence, Use
from shinar.kg.sources import wikipedia, wikipedia_xml
from shinar.kg.sources.files import find_files
from shinar.kg.sources.wikipedia_links import LINK, Targets
from shinar.kg.sources.wikipedia_markup import BOLD, GLUE, UNBOLD, expanded, plain, visible, without_notes
from shinar.kg.sources.wikipedia_site import ARTICLE, Site
from shinar.kg.tables import Tables
from shinar.release.names import NameIndex

# A dump starts with its oldest articles, which link to every common concept.
_MOST_PAGES = 50_000
_MARKED = re.compile("\ue000([0-9]{1,9})\ue001([^\ue000-\ue002]+)\ue002")
_SENTENCE_END = re.compile(r"(?<=[a-z)\ue002]\.) (?=[A-Z\ue000])")
_PROSE = re.compile(r"[A-Z][^\0-\x1f\ue000-\ue002{}\[\]|=]+\.")
_UNMARKED = str.maketrans({BOLD: "", UNBOLD: "", GLUE: " "})


def linked_sentences(dump: Path, index: NameIndex, synsets: Collection[int], enough: int) -> Iterator[Sentence]:
    """Up to `enough` for each of the synsets."""
    needed = Counter({synset: enough for synset in synsets if index.has_page[synset]})
    for site, page in islice(_articles(dump), _MOST_PAGES if needed else 0):
        for sentence in _sentences(site, page, index):
            if any(needed[use.synset] > 0 for use in sentence.uses):
                needed.subtract({use.synset for use in sentence.uses})
                yield sentence


def _articles(dump: Path) -> Iterator[tuple[Site, wikipedia_xml.Page]]:
    # They take the reader's notes of malformed pages, which the build has reported, and are never written.
    notes = Tables(Path(gettempdir()), 0)
    for file in find_files(dump, wikipedia.PATTERNS):
        if b"<mediawiki" in (head := file.head())[:4096] and (site := wikipedia_xml.read_site(file, head)).lang == "en":
            for block in wikipedia_xml.blocks(file):
                yield from ((site, p) for p in wikipedia_xml.pages(block, site, notes) if p.namespace == ARTICLE)


def _sentences(site: Site, page: wikipedia_xml.Page, index: NameIndex) -> Iterator[Sentence]:
    targets, linked = Targets(site), dict[str, int]()

    def mark(link: re.Match[str]) -> str:
        article, label = targets.article(link[1]), (link[2] or link[1]) + link[3]
        if not article or "#" in link[1] or (synset := index.find(article)) is None:
            return label
        linked[str(synset)] = synset
        return f"\ue000{synset}\ue001{label}\ue002"

    for line in "".join(expanded(without_notes(visible(page.text)), site, page.title)).split("\n"):
        if "[[" not in line or line[0] in "*#:;= ":
            continue
        for marked in _SENTENCE_END.split(plain(LINK.sub(mark, line)).translate(_UNMARKED)):
            text, *rest = _MARKED.split(marked)
            uses = []
            for number, label, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
                uses += [Use(len(text), len(text) + len(label), linked[number])] if number in linked else []
                text += label + after
            if uses and FEWEST_WORDS <= len(text.split()) <= MOST_WORDS and _PROSE.fullmatch(text):
                yield Sentence(text, tuple(uses))
