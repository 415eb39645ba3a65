"""One language's half of some sentence pairs: its words, each with the probabilities of its senses."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from shinar.disambiguation.candidates import NOTHING
from shinar.disambiguation.disambiguator import Disambiguator, Job
from shinar.disambiguation.entities import is_unknown
from shinar.disambiguation.parallel.pairs import Instance
from shinar.disambiguation.request import ACCURATE, Request, Span, parse_pos
from shinar.disambiguation.spotting import Mention, Spotter

_BETWEEN = "\n\n"


@dataclass(slots=True, eq=False)
class Term:
    """A mention, or a content word that names nothing. Its offsets are in its own sentence."""

    start: int
    end: int
    # Commonest first, with their probabilities if one of them is right.
    synsets: Sequence[int] = ()
    shares: Sequence[float] = ()
    # The probability that none is.
    absent: float = 1.0
    # False for the words that only have a say in the other side's senses.
    wanted: bool = True
    span: Instance | None = None
    # The folded lemmas that it may be a form of.
    stems: tuple[str, ...] = ()
    # The other side's terms that it is aligned with, and how surely.
    partners: dict["Term", float] = field(default_factory=dict)

    @property
    def fixed(self) -> bool:
        return bool(self.span and self.span.id)

    @property
    def pos(self) -> str | None:
        return parse_pos(self.span.pos) if self.span and self.span.pos else None


def terms_of(
    disambiguator: Disambiguator,
    texts: Sequence[str],
    spans: Sequence[Sequence[Instance] | None],
    lang: str,
    mode: str,
    *,
    ranked: bool,
) -> list[list[Term]]:
    """Each sentence's terms, in order. The sentences are context for each other. Unless `ranked`, priors decide.

    Either all sentences have spans, or none has.
    """
    starts = list(accumulate((len(text) + len(_BETWEEN) for text in texts), initial=0))
    given = {
        (start + s.start, start + s.end): s for start, some in zip(starts, spans, strict=False) for s in some or ()
    }
    moved = [Span(*bounds, span.lemma, span.pos, span.candidates, span.id) for bounds, span in given.items()]
    # The caller has checked each sentence, and could name its line.
    job = disambiguator.prepare(Request("", lang, mode))
    job.request.text, job.spans = _BETWEEN.join(texts), moved or None
    found: list[list[Term]] = [[] for _ in texts]
    for spotter, mentions in disambiguator.mentions(job):
        for term in _terms(disambiguator, job, spotter, mentions, ranked):
            line = bisect_right(starts, term.start) - 1
            term.span = given.get((term.start, term.end))
            term.wanted = spans[line] is None or term.span is not None
            term.start, term.end = term.start - starts[line], term.end - starts[line]
            found[line].append(term)
    return [sorted(terms, key=lambda term: term.start) for terms in found]


def _terms(
    disambiguator: Disambiguator, job: Job, spotter: Spotter, mentions: list[Mention], ranked: bool
) -> Iterator[Term]:
    words, passage = spotter.words, spotter.passage

    def stems(mention: Mention) -> tuple[str, ...]:
        return words[mention.first].stems if mention.first == mention.last else ()

    yield from (Term(each.start, each.end, stems=stems(each)) for each in mentions if each.candidates is NOTHING)
    covered = {token for each in mentions for token in range(each.first, each.last + 1)}
    for token, word in enumerate(words):
        if word.is_lexical and not (word.readings or word.is_function or word.is_unspaced or token in covered):
            yield Term(passage.starts[token], passage.ends[token], stems=word.stems)

    known = [each for each in mentions if each.candidates is not NOTHING]
    if not (ranked and known):
        for each in known:
            priors = [row.prior / each.candidates.weight for row in each.candidates.rows()]
            yield Term(each.start, each.end, each.candidates.synsets, priors, 0.0, stems=stems(each))
        return
    for each in known:
        each.wanted = True
    evidence, ranking = disambiguator.ranker.ranked(spotter, known, encoded=job.mode == ACCURATE)
    scores, rows = ranking.scores.tolist(), evidence.context.starts.tolist()
    for each, low, high, best, absent in zip(
        known, rows, rows[1:], ranking.best.tolist(), ranking.absent.tolist(), strict=False
    ):
        if each.candidates.linked and not each.closed and is_unknown(spotter, each, best, scores[low + best], absent):
            yield Term(each.start, each.end, stems=stems(each))
        else:
            absent = 0.0 if each.listed else absent
            yield Term(each.start, each.end, each.candidates.synsets, scores[low:high], absent, stems=stems(each))
