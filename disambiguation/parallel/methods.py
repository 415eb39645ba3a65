"""Three ways to choose a word's sense with the help of its translation."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from math import exp
from typing import NamedTuple

import numpy as np

from shinar.disambiguation.parallel.pairs import Link
from shinar.disambiguation.parallel.sides import Term
from shinar.release.arrays import Array
from shinar.release.names import POS, NameIndex

# How a sense was decided.
GIVEN, ALONE, AGREED, JOINED, PROJECTED = "given", "alone", "agreed", "joined", "projected"
ONLY_SHARED, FIRST_SENSE, COMMONEST_SHARED, NONE_SHARED = "only-shared", "first-sense", "commonest-shared", "none-shared"

# The odds that two aligned words do not mean the same synset.
_FREE_TRANSLATION = 0.03
# Of the chance that a word's sense is not listed, the part that falls to the very sense that its translation has.
_UNLISTED = 0.25
# Other languages' priors come from English's counts, so much of what their rankers say, English's has said.
_TEMPER = 0.5
# In logits, for a cosine of 1 between a sense and the translation's.
_NEARNESS = 3.0


class Decision(NamedTuple):
    synset: int
    score: float
    way: str
    partner: Term | None = None


def link_terms(source: list[Term], target: list[Term], links: Iterable[Link]) -> None:
    """Fills in the terms' partners."""
    starts = [[term.start for term in side] for side in (source, target)]
    # The caller's spans may overlap.
    reach = [list(accumulate((term.end for term in side), max)) for side in (source, target)]

    def under(side: int, terms: list[Term], start: int, end: int) -> list[Term]:
        return [t for t in terms[bisect_right(reach[side], start) : bisect_left(starts[side], end)] if t.end > start]

    for link in links:
        for ours in under(0, source, link.source_start, link.source_end):
            for theirs in under(1, target, link.target_start, link.target_end):
                ours.partners[theirs] = theirs.partners[ours] = max(link.chance, ours.partners.get(theirs, 0))


def partner_of(term: Term) -> Term | None:
    """Of several, one that shares a sense with it, and then the surest."""
    partners = [each for each in term.partners if each.synsets]
    if len(partners) < 2:
        return partners[0] if partners else None
    own = set(term.synsets)
    return max(partners, key=lambda each: (not own.isdisjoint(each.synsets), term.partners[each]))


def alone(term: Term) -> Decision | None:
    if not term.synsets:
        return None
    share = max(term.shares)
    return Decision(term.synsets[term.shares.index(share)], (1 - term.absent) * share, GIVEN if term.fixed else ALONE)


def intersection(term: Term) -> Decision | None:
    """Bonansinga (2014). It takes the commonest of the shared senses, or of all if none is shared."""
    if term.fixed:
        return alone(term)
    if not term.synsets or not (partner := partner_of(term)):
        return None
    theirs = set(partner.synsets)
    shared = [place for place, synset in enumerate(term.synsets) if synset in theirs]
    if not shared:
        return Decision(term.synsets[0], term.shares[0], NONE_SHARED, partner)
    way = ONLY_SHARED if len(shared) == 1 else COMMONEST_SHARED if shared[0] else FIRST_SENSE
    score = term.shares[shared[0]] / sum(term.shares[place] for place in shared)
    return Decision(term.synsets[shared[0]], score, way, partner)


def projection(term: Term, index: NameIndex) -> Decision | None:
    """The sense of the source's word, as in MultiSemCor (Bentivogli and Pianta, 2005)."""
    if term.fixed:
        return alone(term)
    if not (partner := partner_of(term)) or not (chosen := alone(partner)):
        return None
    if chosen.synset not in term.synsets and POS[index.pos[chosen.synset]] not in _borrowable(term, partner, index):
        return None
    return Decision(chosen.synset, chosen.score * term.partners[partner], PROJECTED, partner)


def _borrowable(term: Term, partner: Term, index: NameIndex) -> str:
    """The parts of speech in which a word may take a sense that the lexicon does not list for it.

    None where either word has a second partner: "pulmón" is not "lung cancer".
    """
    if len(term.partners) > 1 or len(partner.partners) > 1 or (term.span and term.span.candidates is not None):
        return ""
    return term.pos or "".join({POS[index.pos[synset]] for synset in term.synsets}) or POS


class Joiner(NamedTuple):
    """Multiplies the two sides' probabilities. It allows for a loose translation, and for a sense that a word lacks."""

    index: NameIndex
    vectors: Array | None
    lang: str
    other: str

    def __call__(self, term: Term) -> Decision | None:
        own = alone(term)
        if term.fixed or not (partner := partner_of(term)):
            return own
        ours, theirs = self._beliefs(term, self.lang), self._beliefs(partner, self.other)
        # WordNet lists an English word's senses nearly in full.
        allowed = "" if self.lang == "en" else _borrowable(term, partner, self.index)
        loose = _FREE_TRANSLATION / term.partners[partner] ** 2
        unlisted = partner.absent * _UNLISTED * (self.other != "en")
        odds = {
            synset: belief * (theirs.get(synset, unlisted) + loose * near)
            for (synset, belief), near in zip(ours.items(), self._nearness(term, partner), strict=True)
        }
        for synset, belief in theirs.items() if allowed else ():
            if synset not in ours and POS[self.index.pos[synset]] in allowed:
                odds[synset] = belief * term.absent * _UNLISTED
        if not any(odds.values()):
            return own
        best = max(odds, key=odds.__getitem__)
        # The rest is the chance of a sense that neither word lists.
        score = odds[best] / (sum(odds.values()) + term.absent * (loose + partner.absent * _UNLISTED))
        if best not in ours:
            return Decision(best, score, PROJECTED, partner)
        if own and best == own.synset:
            return Decision(best, score, AGREED, partner) if best in theirs else own
        return Decision(best, score, JOINED, partner)

    def _beliefs(self, term: Term, lang: str) -> dict[int, float]:
        shares = term.shares if lang == "en" else [share**_TEMPER for share in term.shares]
        scale = (1 - term.absent) / (sum(shares) or 1)
        return {synset: share * scale for synset, share in zip(term.synsets, shares, strict=True)}

    def _nearness(self, term: Term, partner: Term) -> list[float]:
        """A loose translation is still a near one. The nearest sense has 1."""
        if self.vectors is None or len(term.synsets) < 2:
            return [1.0] * len(term.synsets)
        rows = self.vectors[[*term.synsets, *partner.synsets]].astype(np.float32)
        rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + 1e-9
        count = len(term.synsets)
        cosines = (rows[:count] @ (np.array(partner.shares, np.float32) @ rows[count:])).tolist()
        return [exp(_NEARNESS * (cosine - most)) for most in [max(cosines)] for cosine in cosines]
