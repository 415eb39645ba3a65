"""The sidecar's entry point."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import msgspec

from shinar.disambiguation import babelfy
from shinar.disambiguation.candidates import ANY_CASE, NAME_CASES, NOTHING, Row, pack
from shinar.disambiguation.context import context_of
from shinar.disambiguation.detection import detect
from shinar.disambiguation.encoder import role_for
from shinar.disambiguation.entities import Recall, is_unknown, join_names
from shinar.disambiguation.lexicon import Lexicon
from shinar.disambiguation.markup import Page
from shinar.disambiguation.options import connectedness, reshaped, with_choice
from shinar.disambiguation.ranker import Ranker
from shinar.disambiguation.reasons import deciding_mentions
from shinar.disambiguation.request import (
    ACCURATE,
    AGNOSTIC,
    ALL,
    ARTICLE,
    BABELFY,
    FAST,
    HTML,
    INVENTORIES,
    KINDS,
    MARKUPS,
    MODES,
    NOUNS,
    WIKIPEDIA,
    Annotation,
    Fragment,
    Request,
    Result,
    Span,
    parse_choice,
)
from shinar.disambiguation.spans import check_spans, look_like_links, span_mentions, with_spans
from shinar.disambiguation.spotting import Mention, Spotter
from shinar.disambiguation.tagger import Tagger
from shinar.disambiguation.tokens import passages
from shinar.release.errors import InputError, TooLargeError
from shinar.release.names import POS, NameIndex
from shinar.release.settings import Limits, cores
from shinar.release.workers import in_order

# Each keeps its recent words, some tens of MB when full.
_LEXICONS_KEPT = 8
# From this many characters on, the encoder works on several passages at once.
_BOOK = 100_000
_MOST_THREADS = 4


@dataclass(slots=True)
class Job:
    """A request that was checked, with everything that it left open settled."""

    request: Request
    lexicon: Lexicon
    # As the answer gives it.
    lang: str
    mode: str
    inventory: str | None
    # What the reader of an HTML page sees. Mentions have offsets into that text.
    page: Page | None
    spans: list[Span] | None
    kind: str | None = None
    nouns: str | None = None
    gloss_lang: str | None = None
    # The synset that the caller chose for some fragments, by their start and end.
    fixed: dict[tuple[int, int], int] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return self.page.text if self.page else self.request.text

    def empty_result(self) -> Result:
        result: Result = {"lang": self.lang, "mode": self.mode, "annotations": []}
        return result if self.request.id is None else {"id": self.request.id, **result}

    def fragment(self, mention: Mention) -> Fragment:
        start, end = self.page.source(mention.start, mention.end) if self.page else (mention.start, mention.end)
        return {"start": start, "end": end, "text": self.request.text[start:end]}


class Disambiguator:
    """Links text to synsets. It reads the export and nothing else."""

    def __init__(self, export: Path, index: NameIndex, limits: Limits) -> None:
        self._export = export
        self._limits = limits
        self.index = index
        self.lexicon = lru_cache(_LEXICONS_KEPT)(self._lexicon)
        self.describe = lru_cache(1 << 15)(self._description)

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker(self._export, self.index)

    def modes(self, lang: str) -> tuple[str, ...]:
        """Best first."""
        return MODES if role_for(lang) in self.index.header.encoders else (FAST, BABELFY)

    def disambiguate(self, request: Request) -> Result:
        job = self.prepare(request)
        result, lacking = job.empty_result(), []
        for annotations, unknown in self.annotate(job):
            result["annotations"] += annotations
            lacking += unknown
        if request.unknown:
            result["unknown"] = lacking
        return result

    def json_parts(self, request: Request) -> Iterator[bytes]:
        """The same answer as a line of JSON, of which only a passage is in memory at a time."""
        job, lacking, comma = self.prepare(request), [], b""
        yield msgspec.json.encode(job.empty_result()).removesuffix(b"]}")
        for annotations, unknown in self.annotate(job):
            lacking += unknown
            if annotations:
                yield comma + msgspec.json.encode(annotations)[1:-1]
                comma = b","
        yield b'],"unknown":%b}\n' % msgspec.json.encode(lacking) if request.unknown else b"]}\n"

    def warm_up(self, lang: str = "en") -> None:
        """Load the compiled code of every mode and the language's encoder, so that no request waits for them."""
        rows = [Row(0, 1.0), Row(len(self.index.ids) - 1, 1.0)]
        for mode in self.modes(lang):
            job = self.prepare(Request("a word", lang, mode, explain=True, details=True))
            spotter = Spotter(job.lexicon, next(passages(job.text)))
            self._annotate(job, spotter, [spotter.mention(n, n, pack(rows, n, linked=bool(n))) for n in range(2)])

    def prepare(self, request: Request) -> Job:
        if len(request.text) > self._limits.text_characters:
            limit = self._limits.cite("text_characters")
            raise TooLargeError(f"The text has {len(request.text):,} characters, over {limit}. Send it in parts.")
        mode = parse_choice("mode", request.mode, MODES)
        inventory = parse_choice("inventory", request.inventory, INVENTORIES)
        check_spans([*(request.spans or ()), *request.fixed], request.text, self.index)
        page = Page(request.text) if parse_choice("markup", request.markup, MARKUPS) == HTML else None
        text = page.text if page else request.text

        given = (request.lang or "").strip()
        agnostic = given.lower() == AGNOSTIC
        if agnostic or given.lower() in ("", "auto"):
            lang = detect(text, self.lexicon("en", False), strict=not agnostic)
        else:
            lang = self.index.language(given)
        if mode == ACCURATE and mode not in self.modes(lang):
            option = "--multilingual-encoder" if self.index.header.encoders else "--encoder"
            raise InputError(
                f"This knowledge base has no encoder for {lang!r}, which mode `accurate` needs. "
                f"Use mode `fast`, or run `shinar build {option} default`."
            )
        lexicon = self.lexicon(lang, agnostic)
        spans = page.visible(request.spans) if page and request.spans else request.spans
        if inventory is None and spans and look_like_links(spans, text, lexicon):
            inventory = WIKIPEDIA
        inventory = None if inventory == ALL else inventory
        shown, mode = AGNOSTIC if agnostic else lang, mode or self.modes(lang)[0]
        kind, nouns = parse_choice("kind", request.kind, KINDS), parse_choice("nouns", request.nouns, NOUNS)
        gloss_lang = self.index.language(request.gloss_lang) if request.gloss_lang else lang
        chosen = page.visible(request.fixed) if page and request.fixed else request.fixed
        fixed = {(span.start, span.end): self.index.resolve(span.id or "") for span in chosen}
        return Job(request, lexicon, shown, mode, inventory, page, spans, kind, nouns, gloss_lang, fixed)

    def mentions(self, job: Job) -> Iterator[tuple[Spotter, list[Mention]]]:
        """Each passage's mentions. Those with no candidate have NOTHING."""
        recall, spans = Recall(), job.spans
        if spans is None:
            for passage in passages(job.text):
                spotter = Spotter(job.lexicon, passage, job.inventory)
                if job.mode == BABELFY:
                    yield spotter, spotter.all_matches(babelfy.MOST_WORDS)
                else:
                    recall.resolve(spotter, found := join_names(spotter, spotter.longest_matches()))
                    yield spotter, found
            return
        for passage, its_spans in with_spans(passages(job.text), spans):
            spotter = Spotter(job.lexicon, passage)
            found = span_mentions(spotter, its_spans, job.text, job.inventory)
            if job.mode != BABELFY:
                recall.resolve(spotter, found)
            yield spotter, found

    def annotate(self, job: Job) -> Iterator[tuple[list[Annotation], list[Fragment]]]:
        """Each passage's annotations, and its names that the knowledge base lacks."""
        if job.mode != ACCURATE or len(job.text) < _BOOK:
            yield from (self._annotate(job, *passage) for passage in self.mentions(job))
            return
        self.ranker.encoder(role_for(job.lexicon.lang))
        with ThreadPoolExecutor(threads := min(cores(), _MOST_THREADS)) as pool:
            yield from in_order((pool.submit(self._annotate, job, *passage) for passage in self.mentions(job)), threads)

    def _annotate(self, job: Job, spotter: Spotter, found: list[Mention]) -> tuple[list[Annotation], list[Fragment]]:
        found = reshaped(spotter, found, job.request, job.nouns)
        found = [with_choice(each, job.fixed) for each in found] if job.fixed else found
        known = [each for each in found if each.candidates is not NOTHING]
        unknown = [each for each in found if each.candidates is NOTHING and each.wanted]
        annotations = self._rank(job, spotter, known, unknown) if any(each.wanted for each in known) else []
        if not job.request.unknown:
            return annotations, []
        if job.request.spans is None:
            # A word that opens a sentence may be only a form that we lack, but English has few of those.
            cases = (*NAME_CASES, ANY_CASE) if job.lexicon.lang == "en" else NAME_CASES
            unknown = [each for each in unknown if spotter.case(each.first, each.last) in cases]
        return annotations, [job.fragment(each) for each in sorted(unknown, key=lambda each: each.start)]

    def _rank(self, job: Job, spotter: Spotter, mentions: list[Mention], unknown: list[Mention]) -> list[Annotation]:
        """Adds to `unknown` the names that are more likely none of their candidates than the best one."""
        request, ranker = job.request, self.ranker
        evidence = None
        if job.mode == BABELFY:
            context = context_of(spotter, mentions)
            ranking = babelfy.rank(context, ranker.network.signatures, self.index.is_entity, densest=request.densest)
        else:
            evidence, ranking = ranker.ranked(spotter, mentions, encoded=job.mode == ACCURATE)
            context = evidence.context
        annotations: list[Any] = []
        shares = ranking.scores[context.starts[:-1] + ranking.best].tolist()
        if request.details:
            chosen = context.candidates["synset"][context.indptr[context.term] + ranking.best]
            coherence, relevance = (each.round(4).tolist() for each in connectedness(chosen, ranker.network.signatures))
        answers = zip(mentions, ranking.best.tolist(), shares, ranking.absent.tolist(), strict=True)
        for number, (mention, best, share, absent) in enumerate(answers):
            if not mention.wanted:
                continue
            synsets, present = mention.candidates.synsets, 1.0 if mention.listed else 1 - absent
            # Babelfy's method would score the caller's own choice 0 where nothing is connected to it.
            share = 1.0 if mention.listed and len(synsets) == 1 else share
            if mention.candidates.linked and not mention.closed and is_unknown(spotter, mention, best, share, absent):
                unknown.append(mention)
                continue
            if present * share < request.threshold:
                if not request.backoff:
                    continue
                best, share = 0, 0.0
            about = self.describe(synsets[best], job.gloss_lang)
            if job.kind and not self._is_of_kind(about, job.kind):
                continue
            annotations.append({**job.fragment(mention), **about, "score": round(present * share, 4)})
            if request.details:
                offset, kept = spotter.passage.offset, share > 0
                annotations[-1]["tokens"] = offset + mention.first, offset + mention.last
                annotations[-1] |= {"coherence": coherence[number] * kept, "relevance": relevance[number] * kept}
            if request.alternatives or request.explain:
                scores = ranking.scores[context.starts[number] : context.starts[number + 1]].tolist()
                rivals = sorted((each for each in range(len(synsets)) if each != best), key=lambda each: -scores[each])
                if request.alternatives:
                    annotations[-1]["alternatives"] = [
                        {**self.describe(synsets[each], job.gloss_lang), "score": round(present * scores[each], 4)}
                        for each in rivals[: request.alternatives]
                        if present * scores[each] >= request.threshold
                    ]
                if request.explain:
                    reasons = (
                        evidence
                        and rivals
                        and deciding_mentions(ranker, evidence, number, synsets[best], synsets[rivals[0]])
                    )
                    annotations[-1]["because"] = [job.fragment(mentions[each]) for each in reasons or ()]
        return annotations

    def _is_of_kind(self, about: dict[str, Any], kind: str) -> bool:
        if kind == ARTICLE:
            return bool(about["wikipedia"]) if self.index.has_wikipedia else bool(about["pos"] == "n")
        return bool(about["kind"] == kind)

    def _lexicon(self, lang: str, agnostic: bool = False) -> Lexicon:
        languages = self.index.header.languages
        tagger = Tagger(self._export) if languages[lang].tagger else None
        return Lexicon(self.index, lang, tagger, list(languages) if agnostic else ())

    def _description(self, synset: int, lang: str) -> dict[str, Any]:
        index = self.index
        return {
            "id": index.ids[synset],
            "iri": index.iri(synset),
            "label": index.label(synset, lang),
            "gloss": index.gloss(synset, lang),
            "pos": POS[index.pos[synset]],
            "kind": index.kind(synset),
            "wikipedia": index.wikipedia(synset, lang),
        }
