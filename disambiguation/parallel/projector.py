"""Annotates both sides of a parallel text."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import islice, product
from typing import Any

from msgspec.structs import replace

from shinar.disambiguation.disambiguator import Disambiguator
from shinar.disambiguation.parallel import methods
from shinar.disambiguation.parallel.aligner import Aligner
from shinar.disambiguation.parallel.joining import Joiner
from shinar.disambiguation.parallel.methods import Decision
from shinar.disambiguation.parallel.pairs import (
    FORMAT,
    INTERSECTION,
    JOINED,
    METHODS,
    PROJECTION,
    Instance,
    Link,
    Pair,
    Projected,
    Unconverted,
    blocks,
    parse_pharaoh,
    pharaoh,
)
from shinar.disambiguation.parallel.sides import Term, terms_of
from shinar.disambiguation.parallel.versions import Converter
from shinar.disambiguation.parallel.words import dictionary_form
from shinar.disambiguation.request import ACCURATE, FAST, Request, parse_choice
from shinar.disambiguation.spans import check_spans
from shinar.release.errors import InputError, NotFoundError
from shinar.release.names import fold

_MOST_STEMS = 64


class Summary(dict[str, Counter[str]]):
    """The pairs, and each side's annotations by how they were decided."""

    def __init__(self) -> None:
        super().__init__(pairs=Counter(), source=Counter(), target=Counter(), unconverted=Counter())

    def count(self, record: Projected) -> None:
        empty = not (record["source_text"].strip() and record["target_text"].strip())
        self["pairs"]["empty" if empty else "too long to align" if record["alignment"] is None else "aligned"] += 1
        self["source"].update([each["decided"] for each in record["source"]])
        self["target"].update([each["decided"] for each in record["target"]])
        self["unconverted"].update([each["cause"] for each in record.get("unconverted", ())])


class Projector:
    def __init__(
        self,
        disambiguator: Disambiguator,
        langs: Sequence[str],
        method: str | None = None,
        mode: str | None = None,
        converter: Converter | None = None,
    ) -> None:
        if isinstance(langs, str) or len(langs) != 2:
            raise InputError("Name two languages: the source's and the target's, such as en and it.")
        self._disambiguator, self._index = disambiguator, disambiguator.index
        self.langs = self._index.language(langs[0]), self._index.language(langs[1])
        self.method = parse_choice("method", method, METHODS) or JOINED
        mode = parse_choice("mode", mode, (ACCURATE, FAST))
        self._modes = [disambiguator.prepare(Request("", lang, mode)).mode for lang in self.langs]
        self._converter = converter or Converter(self._index)
        self._lemma = lru_cache(1 << 15)(self._find_lemma)

    @cached_property
    def _aligner(self) -> Aligner:
        return Aligner(self._disambiguator, self.langs, encoded=ACCURATE in self._modes)

    @cached_property
    def _deciders(self) -> Sequence[Callable[[Term], Decision | None]]:
        """For the source's words, and for the target's."""
        if self.method == JOINED:
            vectors = self._disambiguator.ranker.vectors
            return [Joiner(self._index, vectors, self.langs[n], self.langs[1 - n], self._modes[n]) for n in range(2)]
        if self.method == PROJECTION:
            return methods.alone, partial(methods.projection, index=self._index)
        return methods.intersection, methods.intersection

    def project(self, pairs: Iterable[Pair]) -> Iterator[Projected]:
        """A record for each pair, in order. Only a block is in memory at a time."""
        for block in blocks(pairs):
            yield from self.project_block(block)

    def project_block(self, block: list[Pair]) -> list[Projected]:
        pairs, links, lost = zip(*map(self._checked, block), strict=True)
        texts = [pair.source for pair in pairs], [pair.target for pair in pairs]
        spans = [pair.source_spans for pair in pairs], [pair.target_spans for pair in pairs]
        ranked = self.method != INTERSECTION, self.method == JOINED
        sources, targets = (
            terms_of(self._disambiguator, texts[n], spans[n], self.langs[n], self._modes[n], ranked=ranked[n])
            for n in range(2)
        )
        return list(map(self._record, pairs, links, lost, sources, targets))

    def _checked(self, pair: Pair) -> tuple[Pair, list[Link] | None, list[Unconverted]]:
        lost: list[Unconverted] = []
        try:
            if pair.source_spans or pair.target_spans:
                ours = self._converted(pair.source_spans, pair.source, lost)
                pair = replace(
                    pair, source_spans=ours, target_spans=self._converted(pair.target_spans, pair.target, lost)
                )
            if pair.alignment is not None:
                return pair, parse_pharaoh(pair.alignment, pair.source, pair.target), lost
        except InputError as error:
            raise InputError(f"Line {pair.line}: {error}") from error
        return pair, self._aligner.align(pair.source, pair.target), lost

    def _converted(self, spans: list[Instance] | None, text: str, lost: list[Unconverted]) -> list[Instance] | None:
        if spans is None:
            return None
        check_spans([replace(span, id=None) for span in spans], text, self._index)
        kept = []
        for span in spans:
            spelling = text[span.start : span.end]
            try:
                kept.append(replace(span, id=span.id and self._converter.convert(span.id, span.lemma or spelling)))
            except NotFoundError as error:
                cause = "The knowledge base has no such id." if str(span.id)[:200] in str(error) else str(error)
                lost.append(Unconverted(start=span.start, end=span.end, text=spelling, id=str(span.id), cause=cause))
        return kept

    def _record(
        self, pair: Pair, links: list[Link] | None, lost: list[Unconverted], source: list[Term], target: list[Term]
    ) -> Projected:
        if self.method == PROJECTION:
            # With spans, only they are projected.
            source = [term for term in source if term.wanted]
        methods.link_terms(source, target, links or ())
        alignment = pair.alignment if links is None else pair.alignment or pharaoh(links, pair.source, pair.target)
        record: Projected = {
            "format": FORMAT,
            "line": pair.line,
            "langs": list(self.langs),
            "source_text": pair.source,
            "target_text": pair.target,
            "alignment": alignment,
            "source": self._annotations(0, source, pair.source, pair.target),
            "target": self._annotations(1, target, pair.target, pair.source),
        }
        if pair.id is not None:
            record["id"] = pair.id
        if pair.document is not None:
            record["document"] = pair.document
        if lost:
            record["unconverted"] = lost
        # Partners cite each other, and the collector would be slow to notice.
        for term in source:
            term.partners.clear()
        return record

    def _annotations(self, side: int, terms: list[Term], text: str, other: str) -> list[Any]:
        lang, decide, found = self.langs[side], self._deciders[side], []
        for term in terms:
            decision = decide(term) if term.wanted else None
            if decision is None:
                continue
            spelling, span = text[term.start : term.end], term.span
            annotation = {
                "start": term.start,
                "end": term.end,
                "text": spelling,
                "lemma": (span and span.lemma) or self._lemma(decision.synset, lang, spelling, term.stems),
                **self._disambiguator.describe(decision.synset, lang),
                "score": round(decision.score, 4),
                "decided": decision.way,
            }
            if partner := decision.partner:
                annotation["aligned"] = {
                    "start": partner.start,
                    "end": partner.end,
                    "text": other[partner.start : partner.end],
                }
            if span and span.instance:
                annotation["instance"] = span.instance
            found.append(annotation)
        return found

    def _find_lemma(self, synset: int, lang: str, spelling: str, stems: tuple[str, ...]) -> str:
        """The synset's own spelling of the word, if it has the word."""
        names = {fold(name): name for name in reversed(self._index.lemmas(synset, lang))}
        if not stems:
            words = self._disambiguator.lexicon(lang, False).words(fold(spelling).split())
            stems = tuple(map(" ".join, islice(product(*(word.stems for word in words)), _MOST_STEMS)))
        return next((names[stem] for stem in stems if stem in names), None) or dictionary_form(spelling, lang)
