"""Choosing a word's sense with the help of its translation: intersection, projection, and what all methods share."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from shinar.disambiguation.parallel.pairs import Link
from shinar.disambiguation.parallel.sides import Term
from shinar.release.names import POS, NameIndex

# How a sense was decided.
GIVEN, ALONE, AGREED, JOINED, PROJECTED = "given", "alone", "agreed", "joined", "projected"
ONLY_SHARED, FIRST_SENSE, COMMONEST_SHARED, NONE_SHARED = (
    "only-shared",
    "first-sense",
    "commonest-shared",
    "none-shared",
)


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
    if chosen.synset not in term.synsets and POS[index.pos[chosen.synset]] not in borrowable(term, partner, index):
        return None
    return Decision(chosen.synset, chosen.score * term.partners[partner], PROJECTED, partner)


def borrowable(term: Term, partner: Term, index: NameIndex) -> str:
    """The parts of speech in which a word may take a sense that the lexicon does not list for it.

    None where either word has a second partner: "pulmón" is not "lung cancer".
    """
    if len(term.partners) > 1 or len(partner.partners) > 1 or (term.span and term.span.candidates is not None):
        return ""
    return term.pos or "".join({POS[index.pos[synset]] for synset in term.synsets}) or POS
