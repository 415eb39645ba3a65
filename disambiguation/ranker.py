"""Modes `fast` and `accurate`: a small network over each candidate's features, and a softmax over the candidates."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from shinar.disambiguation import blas, collocations, features, scratch, vectors
from shinar.disambiguation.cocitation import write_cocitation
from shinar.disambiguation.compiled import vectorised
from shinar.disambiguation.context import Context, Ranking, context_of
from shinar.disambiguation.encoder import Encoder, Marked, role_for
from shinar.disambiguation.entities import echoes
from shinar.disambiguation.features import FEATURES, Network, Voters
from shinar.disambiguation.matrices import load_csr
from shinar.disambiguation.spotting import Mention, Spotter
from shinar.release.arrays import Array, load_array
from shinar.release.names import NameIndex

WEIGHTS = Path(__file__).with_name("weights.json")

# There are weights for each of what the knowledge base and the mode offer, and for each kind of mention.
GRAPH, VECTORS, ENCODER = LEVELS = ("graph", "vectors", "encoder")
ENGLISH_WORDS, OTHER_WORDS, NAMES, PARTS, LISTED_NAMES = KINDS = ("english", "translated", "names", "parts", "listed")


class Weights(NamedTuple):
    """Of the logit: a linear part, and one hidden layer. A row of `hidden` and of `present` ends in a constant."""

    linear: Array
    hidden: Array
    output: Array
    # A logistic model of whether the right answer is a candidate at all, from the best candidate's row.
    present: Array


@cache
def load_weights(level: str, kind: str) -> Weights:
    stored = msgspec.json.decode(WEIGHTS.read_bytes())[f"{level} {kind}"]
    rows = np.array([stored.get(name, [0] * len(stored["constant"])) for name in (*FEATURES, "constant")], np.float32)
    return Weights(rows[:-1, 0].copy(), rows[:, 2:].T.copy(), np.array(stored["output"], np.float32), rows[:, 1].copy())


class Evidence(NamedTuple):
    context: Context
    voters: Voters
    # Each term's vector, if the knowledge base has vectors.
    terms: Array | None
    rows: Array


class Ranker:
    def __init__(self, export: Path, index: NameIndex) -> None:
        self._export = export
        self._languages = index.header.languages
        graphs = load_csr(export, "signatures"), load_csr(export, "graph")
        self.network = Network(*graphs, index.pos, index.is_entity, index.uses)
        self._collocations = cache(partial(collocations.load_counts, export))
        self._table = cache(lambda name: load_array(export, f"synsets.{name}"))
        self.vectors = self._table("vectors") if index.header.encoders else None
        self._encoders: dict[str, tuple[Encoder, vectors.Head]] = {}

    @cached_property
    def _neighbours(self) -> vectors.Head:
        return vectors.load_head(self._export, vectors.NEIGHBOURS)

    def encoder(self, role: str) -> tuple[Encoder, vectors.Head]:
        if role not in self._encoders:
            self._encoders[role] = Encoder(self._export, role), vectors.load_head(self._export, role)
        return self._encoders[role]

    def level(self, role: str | None) -> str:
        return ENCODER if role else GRAPH if self.vectors is None else VECTORS

    @blas.one_thread
    def evidence(self, spotter: Spotter, mentions: Sequence[Mention], role: str | None) -> Evidence:
        """With the encoder of that role, or with none."""
        context, lang = context_of(spotter, mentions), spotter.lexicon.lang
        rows = features.own_rows(context, self.network, spotter.odds(context.first), bool(spotter.lexicon.tagger))
        if not self._languages[lang].links:
            # Where no link's text is known, that a name is not one says nothing against it.
            rows[:, features.ANCHORED] = 1 - rows[:, features.ALIAS]
            rows[:, features.PARTIAL] *= rows[:, features.ALIAS]
        ambiguous = context.starts[1:] - context.starts[:-1] > 1
        asked = np.flatnonzero(context.wanted & (ambiguous | context.linked[context.term]))
        linked = context.linked[context.term[asked]]
        names = asked[linked]
        for name, some, counted in (
            (collocations.OF_WORDS, asked[~linked], lang == collocations.LANGUAGE),
            (collocations.OF_LINKS, names, self._languages[lang].links),
        ):
            if counted and len(some):
                columns = rows[:, features.COLLOCATIONS]
                collocations.write_fits(self._collocations(name), context, spotter.hashes(), some, columns)
        for number in names[ambiguous[names]].tolist():
            own = rows[context.starts[number] : context.starts[number + 1]]
            own[:, features.TITLED : features.UNECHOED + 1] = echoes(spotter, mentions[number])
        terms = None
        if self.vectors is not None:
            terms = vectors.term_vectors(context, self.vectors)
            around = vectors.surroundings(context, terms, asked)
            queries = self._neighbours.queries(around.reshape(len(asked), 4 * vectors.READ))
            vectors.write_fits(context, self.vectors, 0, asked, queries, rows[:, features.NEIGHBOURS])
            vectors.write_likeness(context, self.vectors, asked, terms, around, rows[:, features.NEAR_FIT :])
        if role:
            # The other words of those sentences are encoded at no cost, and vote the better for it.
            needed = np.zeros(len(spotter.words), np.bool_)
            needed[context.sentence[context.wanted & ambiguous]] = True
            if len(encoded := np.flatnonzero(ambiguous & needed[context.sentence])):
                marked = spotter.marked([mentions[each] for each in encoded.tolist()], mentions)
                self._write_encoded(role, marked, context, encoded, rows)
        shares = features.softmax(features.first_logits(context, rows), context.starts)
        voters = features.voters_of(context, self.network, shares, rows)
        features.write_votes(context, self.network, voters, asked, rows)
        if len(names):
            with scratch.zeros(len(self.network.pos), np.float32) as shared:
                write_cocitation(context, self.network, voters, names, rows, shared)
        return Evidence(context, voters, terms, rows)

    def _write_encoded(self, role: str, text: Marked, context: Context, mentions: Array, rows: Array) -> None:
        encoder, head = self.encoder(role)
        # A head's queries are for the synsets' vectors, and then for the two halves of their prototypes.
        queries, whole, half = head.queries(encoder.encode(text)), vectors.DIMENSIONS, vectors.DIMENSIONS // 2
        for column, start, stop, table, offset in (
            (features.ENCODER, 0, whole, self._table("vectors"), 0),
            (features.USAGE, whole, whole + half, self._table("prototypes"), 0),
            (features.SETTING, whole + half, 2 * whole, self._table("prototypes"), half),
        ):
            vectors.write_fits(context, table, offset, mentions, queries[:, start:stop].copy(), rows[:, column])

    def ranked(self, spotter: Spotter, mentions: Sequence[Mention], *, encoded: bool) -> tuple[Evidence, Ranking]:
        lang = spotter.lexicon.lang
        evidence = self.evidence(spotter, mentions, role := role_for(lang) if encoded else None)
        listed = any(each.listed and len(each.candidates.synsets) > 1 for each in mentions)
        return evidence, self.rank(evidence, lang, role, listed=listed)

    def rank(self, evidence: Evidence, lang: str, role: str | None, *, listed: bool = False) -> Ranking:
        """With `listed`, the names' candidates are the caller's, of which the lexicon's priors say less."""
        level = self.level(role)
        words = load_weights(level, ENGLISH_WORDS if lang == "en" else OTHER_WORDS)
        names, parts = (load_weights(level, LISTED_NAMES if listed else kind) for kind in (NAMES, PARTS))
        scores, best, absent = _rank(evidence.context, evidence.rows, (words, names, parts))
        if lang != "en":
            # A small wordnet often lacks the very sense that is meant.
            unlisted = 1 - self._languages[lang].coverage
            absent = np.where(evidence.context.linked[evidence.context.term], absent, unlisted)
        return Ranking(scores, best, absent)


@vectorised
def _rank(context: Context, rows: Array, weights: tuple[Weights, Weights, Weights]) -> tuple[Array, Array, Array]:
    """With the weights of words, of names, and of those that are only a part of their likeliest candidate's name."""
    kinds = np.zeros(len(context.lemma), np.int64)
    for term in np.flatnonzero(context.linked):
        likeliest = context.candidates[context.indptr[term]]
        kinds[term] = 2 if likeliest.partial and not likeliest.anchored else 1
    logits, starts = np.zeros(len(rows), np.float32), context.starts
    for mention, term in enumerate(context.term):
        if context.wanted[mention] and starts[mention + 1] - starts[mention] > 1:
            linear, hidden, output, _ = weights[kinds[term]]
            for row in range(starts[mention], starts[mention + 1]):
                logits[row] = rows[row, features.BIAS] + vectors.dot(rows[row], linear)
                for unit in range(len(output)):
                    logits[row] += output[unit] * np.tanh(vectors.dot(rows[row], hidden[unit]) + hidden[unit, -1])
    scores = features.softmax(logits, starts)
    best, absent = np.zeros(len(context.term), np.int64), np.zeros(len(context.term), np.float32)
    for mention, term in enumerate(context.term):
        if context.wanted[mention]:
            best[mention] = logits[starts[mention] : starts[mention + 1]].argmax()
            chosen = rows[starts[mention] + best[mention]]
            # A surname that the lexicon lists as a name, such as "Einstein", is more than a part.
            present = weights[kinds[term] if chosen[features.ALIAS] else min(1, kinds[term])].present
            # What speaks for a candidate beforehand, such as its full name, also says that it is one.
            logit = vectors.dot(chosen, present) + present[-1] + max(0, chosen[features.BIAS]) / 3
            absent[mention] = 1 / (1 + np.exp(logit))
    return scores, best, absent
