"""The synsets that a fragment may mean, weighed by how it is written and by where each sense comes from."""

import struct
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shinar.release.names import ACRONYM, ALIAS, ANCHOR, CAPITALISED, EXTRA, FORM, OWN, PARTIAL, STUB, SURNAME, Sense

# How a fragment is written. A capital at the start of a sentence says nothing.
LOWER, TITLE, UPPER, ANY_CASE = range(4)
NAME_CASES = (TITLE, UPPER)


class Row(NamedTuple):
    synset: int
    prior: float
    # Whether its name has a capital, and whether that is not the fragment's case.
    capital: bool = False
    miscased: bool = False
    bias: float = 0.0
    # Whether the fragment is a part of its name, none of its names, and the text of some link to it.
    partial: bool = False
    alias: bool = False
    anchored: bool = False
    # Whether the text has its full name too.
    recalled: bool = False


_CODES = {int: "i", float: "f", bool: "?"}
_RECORD = struct.Struct("=" + "".join(_CODES[kind] for kind in Row.__annotations__.values()))
CANDIDATE = np.dtype([(name, _CODES[kind]) for name, kind in Row.__annotations__.items()])

# Biases are in the ranker's logits. The tuning sets have none of these senses, so they are set by judgement.
_OWN_BIAS = 1.5
_EXTRA_BIAS = -2.0
# For a common word that is written like a name, where something has that name.
_COMMON_BIAS = -2.5
_MOST_EXTRA_PRIOR = 0.1
# A user's own sense counts as tagged this often. More would let it win against any context.
_OWN_PRIOR = 30.0
# How often a name must be linked to be recognised without its capital, or a lower-case page without its text.
_WELL_KNOWN = 3
# What a link in the other case counts for, and a title that no link has as its text.
_OTHER_CASE = 0.2
_TITLE_PRIOR = 0.3


@dataclass(slots=True, eq=False)
class Candidates:
    # Likeliest first.
    synsets: list[int]
    # CANDIDATE records, packed so that a passage's candidates join in one step.
    packed: bytes
    # Two fragments of one lemma are no evidence for each other.
    lemma: int
    # The sum of the priors, before they were made probabilities.
    weight: float
    # Whether all have a capital, whether none has, and whether all are from outside the wordnets.
    capitalised: bool
    common: bool
    extra: bool
    # Whether this is a name or a link's text, which is ranked as entities are and may be none of its candidates.
    linked: bool

    def row(self, place: int = 0) -> Row:
        """One that `pack` was given, by default the likeliest."""
        synset, prior, *rest = _RECORD.unpack_from(self.packed, place * _RECORD.size)
        return Row(synset, prior * self.weight, *rest)

    def rows(self) -> list[Row]:
        return [self.row(place) for place in range(len(self.synsets))]


def pack(rows: list[Row], lemma: int, *, extra: bool = False, linked: bool = False) -> Candidates:
    weight = sum([row[1] for row in rows])
    packed = b"".join([_RECORD.pack(row[0], row[1] / weight, *row[2:]) for row in rows])
    capitals = sum([row[2] for row in rows])
    return Candidates(
        [row[0] for row in rows], packed, lemma, weight, capitals == len(rows), not capitals, extra, linked
    )


# Of a name that the knowledge base lacks.
NOTHING = pack([], -1, linked=True)

# Each candidate, with the name that gave it.
Weighed = list[tuple[Row, int]]


def weigh(senses: list[tuple[Sense, int]], case: int, *, plain: bool = False) -> tuple[Weighed, bool]:
    """From each sense with its name, to the candidates, likeliest first, and whether they are `linked`.

    An encyclopedia has a song or a film for nearly every word. So where a wordnet knows the word and the text does
    not write it as a name, the encyclopedia's names are out, and its other senses start from behind.
    With `plain`, the caller's lemma has no capital, and that counts for more than the text's.
    """
    # Nearly every word has only a wordnet's lower-case senses.
    if not [sense for sense, _ in senses if sense[2] & ~FORM]:
        miscased = case in NAME_CASES
        return _best([(Row(sense[0], sense[1], False, miscased), name) for sense, name in senses]), False
    as_word = sum([prior for (_, prior, flags, _, _), _ in senses if not flags & (EXTRA | CAPITALISED)])
    common = as_word > 0
    if plain and not all(sense[2] & EXTRA for sense, _ in senses):
        common, as_name = True, False
    elif case == ANY_CASE and common:
        # "Apple" that opens a sentence is a name if links take it for one more often than the corpus has the word.
        as_name = sum(sense[3] for sense, _ in senses if sense[2] & CAPITALISED) >= max(_WELL_KNOWN, as_word)
    else:
        as_name = case != LOWER
    names = [
        sense[2] for sense, _ in senses if as_name and sense[2] & CAPITALISED and not (common and sense[2] & PARTIAL)
    ]
    linked = any(flags & (EXTRA | PARTIAL | SURNAME) for flags in names)
    found = []
    for (synset, prior, flags, capitals, lower), name in senses:
        capital, bias = bool(flags & CAPITALISED), 0.0
        if (flags & PARTIAL and not as_name) or (flags & ANCHOR and not (linked and capitals)):
            continue
        if flags & OWN and not flags & ALIAS:
            prior, bias = min(prior, _OWN_PRIOR), _OWN_BIAS
        if common and (flags & PARTIAL or (flags & OWN and capital and case == LOWER)):
            prior, bias = min(prior, _MOST_EXTRA_PRIOR), _EXTRA_BIAS
        elif linked and not capital:
            prior = capitals + _OTHER_CASE * min(prior, _WELL_KNOWN)
        elif flags & EXTRA and not (as_name and capital):
            if common and (capital or flags & STUB):
                continue
            if (capital and flags & ALIAS) or (flags & (CAPITALISED | STUB) and prior < _WELL_KNOWN):
                continue
            if common:
                prior, bias = min(prior, _MOST_EXTRA_PRIOR), _EXTRA_BIAS
        if names and not capital and not capitals and case != ANY_CASE:
            bias += _COMMON_BIAS
        found.append((_row(synset, prior, flags, capital, case, bias, capitals + lower > 0), name))
    return _best(found), linked


def weigh_links(senses: list[tuple[Sense, int]], case: int) -> Weighed:
    """Like `weigh`, for the text of a link: the prior is how often editors linked it to each page."""
    found = []
    for (synset, prior, flags, capitals, lower), name in senses:
        counts = {LOWER: lower + _OTHER_CASE * capitals, ANY_CASE: lower + capitals}
        prior = min(prior / 10, _TITLE_PRIOR) if flags & ALIAS else _TITLE_PRIOR
        prior += counts.get(case, capitals + _OTHER_CASE * lower)
        capital = capitals > lower if flags & ANCHOR else bool(flags & CAPITALISED)
        if case != LOWER or capitals + lower or not flags & ALIAS:
            found.append((_row(synset, prior, flags, capital, case, 0.0, capitals + lower > 0), name))
    return _best(found)


def _row(synset: int, prior: float, flags: int, capital: bool, case: int, bias: float, anchored: bool) -> Row:
    miscased = capital == (case == LOWER) if case != ANY_CASE else bool(flags & ACRONYM)
    return Row(synset, prior, capital, miscased, bias, bool(flags & (PARTIAL | SURNAME)), bool(flags & ALIAS), anchored)


def _best(found: Weighed) -> Weighed:
    """One row for each synset: that of the right case, and then the likeliest."""
    if len(found) < 2:
        return found
    kept = {each[0][0]: each for each in found}
    if len(kept) < len(found):
        kept = {each[0][0]: each for each in sorted(found, key=lambda each: (not each[0].miscased, each[0].prior))}
    return sorted(kept.values(), key=lambda each: -each[0][1])
