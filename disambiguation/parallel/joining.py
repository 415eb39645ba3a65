"""The default method: the two sides' probabilities joined, allowing for loose translations and a wordnet's gaps."""

from math import exp

import numpy as np

from shinar.disambiguation.compiled import vectorised
from shinar.disambiguation.parallel.methods import AGREED, JOINED, PROJECTED, Decision, alone, borrowable, partner_of
from shinar.disambiguation.parallel.sides import Term
from shinar.disambiguation.request import ACCURATE, FAST
from shinar.disambiguation.vectors import dot
from shinar.release.arrays import Array
from shinar.release.names import POS, NameIndex

# What it costs an English sense that the translation lacks it: in logits, for the cube of its distance from the
# translation's nearest sense. Wordnets leave out near senses all the time, and far ones for a reason.
_DISTANCE = {ACCURATE: 17.0, FAST: 20.0}
# `accurate` is seldom bettered, so it yields only to a translation that is sure of its own sense, and only so far.
_SURENESS, _MOST_COST = {ACCURATE: 4, FAST: 1}, {ACCURATE: 3.0, FAST: 9.0}
# Where there are no vectors.
_USUAL_COSINE = 0.5
# The odds that two aligned words do not mean the same synset.
_LOOSE = 0.03
# Of the chance that a word's sense is not listed, the part that falls to the very sense that its translation has.
_UNLISTED = 0.4
# A small wordnet lacks most synsets, but not most senses of the words that it has.
_MOST_ABSENT = 0.35
# Other languages' priors come from English's counts, so much of what their rankers say, English's has said.
_TEMPER = 0.25
# In logits, for a cosine of 1 between a sense and the translation's.
_NEARNESS = 4.0


class Joiner:
    """Decides the words of `lang` by their translations in `other`."""

    def __init__(self, index: NameIndex, vectors: Array | None, lang: str, other: str, mode: str) -> None:
        self._distance, self._sureness, self._most_cost = _DISTANCE[mode], _SURENESS[mode], _MOST_COST[mode]
        self._index, self._vectors, self._lang, self._other = index, vectors, lang, other

    def __call__(self, term: Term) -> Decision | None:
        own = alone(term)
        if term.fixed or not (partner := partner_of(term)):
            return own
        if self._lang == "en":
            odds, rest = self._english_beliefs(term, partner), term.absent
        else:
            odds, rest = self._odds(term, partner)
        if not any(odds.values()):
            return own
        best = max(odds, key=odds.__getitem__)
        score = odds[best] / (sum(odds.values()) + rest)
        if best not in term.synsets:
            return Decision(best, score, PROJECTED, partner)
        if own and best == own.synset:
            return Decision(best, score, AGREED, partner) if best in partner.synsets else own
        return Decision(best, score, JOINED, partner)

    def _english_beliefs(self, term: Term, partner: Term) -> dict[int, float]:
        """English's ranker knows far more than the others, so a translation only tips its scale."""
        theirs = dict(zip(partner.synsets, partner.shares, strict=True))
        # It has a say as far as it is aligned, and is itself taken in a sense that the two words share.
        shared = sum([theirs.get(synset, 0) for synset in term.synsets])
        say = self._distance * term.partners[partner] * shared**self._sureness
        odds = {
            synset: share * (1 if synset in theirs else exp(-min(self._most_cost, say * (1 - cosine) ** 3)))
            for synset, share, cosine in zip(term.synsets, term.shares, self._cosines(term, partner, True), strict=True)
        }
        scale = (1 - term.absent) / (sum(odds.values()) or 1)
        return {synset: each * scale for synset, each in odds.items()}

    def _odds(self, term: Term, partner: Term) -> tuple[dict[int, float], float]:
        """Each sense's, and those of a sense that neither word lists."""
        ours, absent = _beliefs(term)
        if self._other == "en":
            theirs, unlisted = self._english_beliefs(partner, term), 0.0
        else:
            theirs, unlisted = _beliefs(partner)
        loose, unlisted = _LOOSE / term.partners[partner] ** 2, unlisted * _UNLISTED
        # A loose translation is still a near one.
        nearest = max(cosines := self._cosines(term, partner, False), default=0)
        odds = {
            synset: belief * (theirs.get(synset, unlisted) + loose * exp(_NEARNESS * (cosine - nearest)))
            for (synset, belief), cosine in zip(ours.items(), cosines, strict=True)
        }
        if allowed := borrowable(term, partner, self._index):
            kinds = self._index.pos.data
            lacking = [each for each in theirs if each not in ours and POS[kinds[each]] in allowed]
            odds |= {synset: theirs[synset] * absent * _UNLISTED for synset in lacking}
        return odds, absent * (loose + unlisted)

    def _cosines(self, term: Term, partner: Term, nearest: bool) -> list[float]:
        if self._vectors is None or len(term.synsets) < 2 or not partner.synsets:
            return [_USUAL_COSINE] * len(term.synsets)
        arrays = np.array(term.synsets), np.array(partner.synsets), np.array(partner.shares)
        found: list[float] = _cosines(self._vectors, *arrays, nearest).tolist()
        return found


def _beliefs(term: Term) -> tuple[dict[int, float], float]:
    """Of a word that is not English, and the chance that it lacks its sense."""
    shares, absent = [share**_TEMPER for share in term.shares], min(term.absent, _MOST_ABSENT) if term.synsets else 1
    scale = (1 - absent) / (sum(shares) or 1)
    return {synset: share * scale for synset, share in zip(term.synsets, shares, strict=True)}, absent


@vectorised
def _cosines(vectors: Array, ours: Array, theirs: Array, shares: Array, nearest: bool) -> Array:
    """Of each of our senses with the nearest of theirs, or else with all of theirs in their shares."""
    rows = vectors[np.concatenate((ours, theirs))].astype(np.float32)
    lengths = np.array([dot(row, row) for row in rows]) ** 0.5 + 1e-9
    found = np.zeros(len(ours))
    for i in range(len(ours)):
        for j in range(len(ours), len(rows)):
            cosine = dot(rows[i], rows[j]) / (lengths[i] * lengths[j])
            found[i] = max(found[i], cosine) if nearest else found[i] + cosine * shares[j - len(ours)]
    return found
