"""What a request's options do to a passage's mentions, and the figures that it may ask for."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from shinar.disambiguation.candidates import NOTHING, Row, pack
from shinar.disambiguation.compiled import compiled
from shinar.disambiguation.matrices import Csr
from shinar.disambiguation.request import ALL, Request
from shinar.disambiguation.spotting import Mention, Spotter
from shinar.release.arrays import Array
from shinar.release.names import POS


def reshaped(spotter: Spotter, mentions: list[Mention], request: Request, nouns: str | None) -> list[Mention]:
    if request.spans is None and (request.nested or request.function_words):
        added = spotter.inner_words(mentions) if request.nested else []
        added += spotter.function_words(mentions + added) if request.function_words else []
        mentions = sorted(mentions + added, key=lambda each: (each.first, -each.last)) if added else mentions
    if nouns:
        mentions = [found for each in mentions if (found := _as_noun(spotter, each, nouns == ALL))]
    return mentions if request.partial else list(map(_whole_names, mentions))


def with_choice(mention: Mention, fixed: Mapping[tuple[int, int], int]) -> Mention:
    if (synset := fixed.get((mention.start, mention.end))) is None:
        return mention
    return replace(mention, candidates=pack([Row(synset, 1.0)], lemma=-2 - mention.first), closed=True, listed=True)


def _as_noun(spotter: Spotter, mention: Mention, always: bool) -> Mention | None:
    index, first, last = spotter.lexicon.index, mention.first, mention.last
    has = {POS[index.pos[each]] for each in mention.candidates.synsets}
    if mention.closed or has <= {"n"} or not (always or "a" in has):
        return mention
    options = spotter.lexicon.candidates(spotter.readings(first, last), spotter.case(first, last), spotter.inventory)
    return replace(mention, candidates=options["n"]) if "n" in options else None if always else mention


def _whole_names(mention: Mention) -> Mention:
    own = mention.candidates
    rows = [row for row in own.rows() if not (row.partial and row.alias)]
    if mention.listed or len(rows) == len(own.synsets):
        return mention
    return replace(mention, candidates=pack(rows, own.lemma, extra=own.extra, linked=own.linked) if rows else NOTHING)


def connectedness(chosen: Array, signatures: Csr) -> tuple[Array, Array]:
    """For each answer: the share of the others that it is linked with, and that times its degree, summing to 1."""
    touched, degree = _links(chosen, signatures)
    coherence = touched / max(1, len(chosen) - 1)
    return coherence, coherence * degree / max(1e-9, float(coherence @ degree))


@compiled
def _links(chosen: Array, signatures: Csr) -> tuple[Array, Array]:
    linked = np.zeros((len(chosen), len(chosen)), np.int8)
    # Rules out nearly all of a signature without a search.
    present = np.zeros(1 << 14, np.bool_)
    for synset in chosen:
        present[synset % len(present)] = True
    for one in range(len(chosen)):
        for entry in range(signatures.indptr[chosen[one]], signatures.indptr[chosen[one] + 1]):
            if present[signatures.indices[entry] & (len(present) - 1)]:
                for other in range(len(chosen)):
                    linked[one, other] |= chosen[other] == signatures.indices[entry]
    touched, degree = np.zeros(len(chosen)), np.zeros(len(chosen))
    for one in range(len(chosen)):
        for other in range(len(chosen)):
            touched[one] += linked[one, other] | linked[other, one]
            degree[one] += linked[one, other] + linked[other, one]
    return touched, degree
