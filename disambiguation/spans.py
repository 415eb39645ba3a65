"""Turns the spans that a caller marked into mentions."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from math import log

from shinar.disambiguation import grammar
from shinar.disambiguation.candidates import LOWER, NOTHING, Candidates, Row, pack
from shinar.disambiguation.lexicon import Lexicon
from shinar.disambiguation.request import Span, parse_pos
from shinar.disambiguation.spotting import Mention, Spotter
from shinar.disambiguation.tokens import Passage
from shinar.release.errors import InputError, ShinarError
from shinar.release.names import EXTRA, NameIndex, fold

# No name is longer.
_LONGEST_SPAN = 1000
# A given candidate that the name does not list is taken for a rare sense, or for a rare name of what is well known.
UNLISTED = 0.05
# As logarithms: a link's text is about as common among links as among words, and a running noun seven times rarer.
_BETWEEN = -1.15
_LINK_EVIDENCE = 2.0


def check_spans(spans: Sequence[Span], text: str, index: NameIndex) -> None:
    for number, span in enumerate(spans):
        try:
            if not 0 <= span.start < span.end <= len(text):
                raise InputError(f"It must start before it ends, within the text's {len(text):,} characters.")
            if span.end - span.start > _LONGEST_SPAN:
                raise InputError(f"It is longer than the limit of {_LONGEST_SPAN:,} characters.")
            if span.pos:
                parse_pos(span.pos)
            for identifier in [span.id] if span.id else span.candidates or ():
                index.resolve(identifier)
        except ShinarError as error:
            raise InputError(f"Span {number} ({span.start} to {span.end}): {error}") from error


def look_like_links(spans: Sequence[Span], text: str, lexicon: Lexicon) -> bool:
    """Whether bare spans are, taken together, more like the texts of Wikipedia's links than like running words."""
    language = lexicon.index.header.languages[lexicon.lang]
    if not language.links or any(span.lemma or span.pos for span in spans):
        return False
    evidence = 0.0
    for spelling in {text[span.start : span.end] for span in spans if not span.id}:
        senses = [sense for name, _ in lexicon.readings(spelling) for sense in lexicon.index.senses(name)]
        links = sum(capitals + lower for _, _, _, capitals, lower in senses)
        uses = sum(prior for _, prior, flags, _, _ in senses if not flags & EXTRA)
        # As if each had been seen once in a million.
        evidence += log((links / language.links + 1e-6) / (uses / max(1, language.uses) + 1e-6)) - _BETWEEN
    return evidence > _LINK_EVIDENCE


def with_spans(found: Iterator[Passage], spans: Sequence[Span]) -> Iterator[tuple[Passage, list[Span]]]:
    """The passages that have spans. A span belongs to the passage in which it starts."""
    ordered = sorted(spans, key=lambda span: span.start)
    starts = [span.start for span in ordered]
    # A text of white space has no token, and its spans still need one to stand on.
    done = 0
    passage: Passage | None = next(found, Passage(["."], [0], [0], ""))
    while passage and done < len(ordered):
        following = next(found, None)
        stop = bisect_left(starts, passage.ends[-1]) if following else len(ordered)
        if stop > done:
            yield passage, ordered[done:stop]
        done, passage = stop, following


def span_mentions(
    spotter: Spotter, spans: Sequence[Span], text: str, inventory: str | None = None, *, any_pos: bool = False
) -> list[Mention]:
    """A mention for each span, among the passage's other words as context. One with no candidate has NOTHING."""
    starts, ends = spotter.passage.starts, spotter.passage.ends
    mentions, covered = [], set[int]()
    for span in spans:
        first = min(bisect_right(ends, span.start), len(starts) - 1)
        last = max(first, bisect_left(starts, span.end) - 1)
        covered.update(range(first, last + 1))
        if span.id:
            candidates = pack([Row(spotter.lexicon.index.resolve(span.id), 1.0)], lemma=-2 - first)
        else:
            candidates = _candidates(spotter, span, text[span.start : span.end], first, last, inventory, any_pos)
        listed = bool(span.id) or span.candidates is not None
        mentions.append(
            Mention(span.start, span.end, first, last, candidates, True, listed or bool(span.lemma), listed)
        )
    for mention in spotter.longest_matches(covered):
        if covered.isdisjoint(range(mention.first, mention.last + 1)):
            mention.wanted = False
            mentions.append(mention)
    return sorted(mentions, key=lambda mention: mention.start)


def _candidates(
    spotter: Spotter, span: Span, spelling: str, first: int, last: int, inventory: str | None, any_pos: bool
) -> Candidates:
    lexicon, passage = spotter.lexicon, spotter.passage
    pos = parse_pos(span.pos) if span.pos else ""
    case = spotter.case(first, last)

    options = lexicon.of_lemma(span.lemma[:_LONGEST_SPAN], case, inventory) if span.lemma else {}
    if pos not in options:
        whole_tokens = (passage.starts[first], passage.ends[last]) == (span.start, span.end)
        readings = (whole_tokens and spotter.readings(first, last)) or lexicon.readings(spelling)
        if not readings and lexicon.lang in grammar.COMPOUNDING and "-" in spelling:
            readings = spotter.words[last].readings
        options = lexicon.candidates(readings, case, inventory)

    if span.candidates is not None:
        return _restricted(options.get(""), span.candidates, spelling, case, -2 - first, lexicon)
    if pos or any_pos or not options:
        return options.get("" if any_pos else pos, NOTHING)
    return spotter.likeliest_pos(last if "n" in options else first, options, alone=last > first)


def _restricted(
    listed: Candidates | None, given: list[str], spelling: str, case: int, lemma: int, lexicon: Lexicon
) -> Candidates:
    index, words = lexicon.index, set(fold(spelling).split())
    synsets = sorted({index.resolve(each) for each in given})
    named = case != LOWER and any(index.is_entity[each] for each in synsets)
    linked = named or bool(listed and listed.linked) or not any(map(index.in_wordnet, synsets))
    known = {row.synset: row for row in listed.rows()} if listed else {}
    for synset in synsets:
        if synset not in known and linked:
            label = index.label(synset, lexicon.lang)
            partial = words <= set(fold(label).split())
            capital = label[:1].isupper()
            known[synset] = Row(synset, UNLISTED * float(index.uses[synset]), capital, partial=partial, alias=True)
    rows = sorted((known.get(synset, Row(synset, UNLISTED)) for synset in synsets), key=lambda row: -row.prior)
    return pack(rows, listed.lemma if listed else lemma, linked=linked) if rows else NOTHING
