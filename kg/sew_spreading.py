"""SEW's heuristics: which unlinked words of a page are marked, with what, and why."""

from typing import NamedTuple

import numba
import numpy as np

from shinar.kg.sew_phrases import CAPITAL, DIGIT, IDEOGRAPH, LETTER, MARK, STOP, Tokens, extended, place_of
from shinar.release.arrays import Array

# In the order of `corpus.HEURISTICS`, which is that of their precedence.
LINK, SURFACE, TITLE, LEMMA, PERSON, INLINK, NEIGHBOUR, CATEGORY, MONOSEMOUS, DOMINANT = range(10)
_NONE = 10

# Flags of a phrase.
STARTS_LONGER, GRAMMAR, NOT_A_NOUN = 1, 2, 4

# The share of a name's uses that a sense needs, by the heuristic that proposes it.
_LEAST_SHARE = np.array([0, 0, 0.1, 0.25, 0, 0.4, 0.5, 0.6, 0.999, 0.75], np.float32)
_LONGEST = 12


class Names(NamedTuple):
    """One language's phrases, and the senses of those that are names."""

    table: Array
    flags: Array
    # The phrase's number in the export's name index if it is a common noun, or -1.
    words: Array
    indptr: Array
    synsets: Array
    # A sense's share of the name's uses: in lower case, capitalised, and where case says nothing.
    shares: Array
    # The words that are inflected forms, and their lemmas.
    forms: Array
    lemmas: Array
    # For each synset that is a person, the first and the last word of the name.
    people: Array


class Pages(NamedTuple):
    """A batch of pages. Positions count in the batch's joined text."""

    synsets: Array
    offsets: Array
    link_rows: Array
    link_starts: Array
    link_ends: Array
    # -1 for a page that the knowledge base lacks.
    link_synsets: Array
    # What other pages suggest for each: a synset, and the heuristic that suggests it.
    hint_rows: Array
    hint_synsets: Array
    hint_kinds: Array


@numba.njit(cache=True)
def spread(tokens: Tokens, pages: Pages, names: Names) -> tuple[Array, Array]:
    """A row of page, start, end, synset and heuristic for each new mention, and of page and word for each noun."""
    mentions, nouns = np.empty((len(tokens.starts), 5), np.int32), np.empty((len(tokens.starts), 2), np.int32)
    reasons = np.full(len(names.people), _NONE, np.uint8)
    taken = np.zeros(len(tokens.starts) + 1, np.bool_)
    bounds = np.searchsorted(tokens.starts, pages.offsets)
    marked = counted = 0
    for page in range(len(pages.synsets)):
        hints, links = slice(pages.hint_rows[page], pages.hint_rows[page + 1]), pages.link_rows[page : page + 2]
        known = np.concatenate((pages.hint_synsets[hints], pages.link_synsets[links[0] : links[1]]))
        for place, synset in enumerate(known):
            if synset >= 0:
                hinted = place < hints.stop - hints.start
                reasons[synset] = min(reasons[synset], pages.hint_kinds[hints.start + place] if hinted else LEMMA)
        reasons[pages.synsets[page]] = TITLE
        own = _own_names(tokens, pages, page, names, taken)
        at = bounds[page]
        while at < bounds[page + 1]:
            if tokens.kinds[at] >= MARK:
                at += 1
                continue
            last, name, synset, reason = _longest(tokens, at, names, own, taken, reasons)
            if name >= 0 and names.words[name] >= 0:
                nouns[counted, 0], nouns[counted, 1] = page, names.words[name]
                counted += 1
            if synset >= 0 and not taken[at] and not _inside_a_name(tokens, at, last, reason):
                mentions[marked, 0], mentions[marked, 3], mentions[marked, 4] = page, synset, reason
                mentions[marked, 1], mentions[marked, 2] = tokens.starts[at], tokens.ends[last]
                marked += 1
            at = last + 1
        reasons[known[known >= 0]] = reasons[pages.synsets[page]] = _NONE
    return mentions[:marked].copy(), nouns[:counted].copy()


@numba.njit(cache=True)
def _own_names(tokens: Tokens, pages: Pages, page: int, names: Names, taken: Array) -> dict[np.uint64, tuple[int, ...]]:
    """What the page's own links call things: a synset, a heuristic, a kind of first letter, and if it goes on."""
    own = {np.uint64(0): (-1, _NONE, 0, 0)}
    for link in range(pages.link_rows[page], pages.link_rows[page + 1]):
        first = np.searchsorted(tokens.ends, np.int32(pages.link_starts[link]), side="right")
        phrase, at = np.uint64(0), first
        while tokens.starts[at] < pages.link_ends[link]:
            synset, reason, kind, _ = own.get(phrase, own[np.uint64(0)])
            if phrase:
                own[phrase] = (synset, reason, kind, 1)
            phrase, taken[at] = extended(phrase, tokens.hashes[at]), True
            at += 1
        if phrase:
            synset, reason, kind, longer = own.get(phrase, own[np.uint64(0)])
            target = int(pages.link_synsets[link])
            # One sense a page: a text that links to two is left alone.
            own[phrase] = (
                target if reason == _NONE or synset == target else -1,
                SURFACE,
                int(tokens.kinds[first]),
                longer,
            )
    for link in range(pages.link_rows[page] - 1, pages.link_rows[page + 1]):
        subject = link < pages.link_rows[page]
        person = int(pages.synsets[page] if subject else pages.link_synsets[link])
        # Only the page's subject is called by a first name.
        for part in names.people[max(0, person), 1 - subject :]:
            synset, reason, kind, longer = own.get(part, own[np.uint64(0)])
            if person >= 0 and part and reason == _NONE:
                own[part] = (person, PERSON, CAPITAL, longer)
            elif person >= 0 and part and reason == PERSON and synset not in (person, pages.synsets[page]):
                own[part] = (-1, PERSON, kind, longer)
    return own  # type: ignore[return-value]


@numba.njit(cache=True, inline="always")
def _longest(
    tokens: Tokens, first: int, names: Names, own: dict[np.uint64, tuple[int, ...]], taken: Array, reasons: Array
) -> tuple[int, int, int, int]:
    """The last token of the longest name that starts here, its number, and its synset and heuristic if it has any."""
    kind, phrase = tokens.kinds[first], np.uint64(0)
    opening = first == 0 or tokens.kinds[first - 1] == STOP
    case = 2 if kind > CAPITAL or (opening and kind == CAPITAL) else int(kind == CAPITAL)
    found = (first, -1, -1, _NONE)
    for last in range(first, min(len(tokens.starts), first + _LONGEST)):
        if taken[last] != taken[first]:
            break
        form = place_of(names.forms, tokens.hashes[last]) if tokens.kinds[last] == LETTER or case == 2 else -1
        base = extended(phrase, names.lemmas[form]) if form >= 0 else np.uint64(0)
        phrase = extended(phrase, tokens.hashes[last])
        exact, inflected = place_of(names.table, phrase), place_of(names.table, base) if base else -1
        flags = names.flags[exact] if exact >= 0 else 0
        synset, reason, linked_kind, longer = own.get(phrase, (-1, _NONE, 0, 0))
        if reason == _NONE and base and base in own:
            synset, reason, linked_kind, _ = own[base]
            reason = LEMMA if reason == SURFACE and linked_kind == LETTER else _NONE
        name = exact if exact >= 0 and names.indptr[exact] < names.indptr[exact + 1] else inflected
        if flags & GRAMMAR or (last == first and tokens.ends[last] - tokens.starts[last] == 1):
            pass
        elif reason != _NONE and (linked_kind == kind or case == 2):
            verbal = kind == LETTER and name >= 0 and names.flags[name] & NOT_A_NOUN and base == 0
            found = (last, name, -1 if verbal and not _has(names, name, synset) else synset, reason)
        elif name >= 0 and names.indptr[name] < names.indptr[name + 1]:
            synset, reason = _best_sense(names, name, case, reasons)
            if name != inflected >= 0 and reason >= MONOSEMOUS and kind == LETTER:
                # "years" and "stated" are lemmas, but more often forms of others.
                synset, reason = _best_sense(names, name := inflected, case, reasons)
                synset = -1 if reason >= MONOSEMOUS else synset
            # A bare number is a year only where the page links it, and a short run of ideographs is seldom a word.
            doubtful = (last == first and kind == DIGIT) or (
                kind == IDEOGRAPH and reason > NEIGHBOUR and last < first + 2
            )
            found = (last, name, -1 if doubtful else synset, LEMMA if reason == TITLE and name != exact else reason)
        if not (flags & STARTS_LONGER or longer):
            break
    return found


@numba.njit(cache=True, inline="always")
def _has(names: Names, name: int, synset: int) -> bool:
    """Whether the word is often enough this synset, and not the verb or adjective that it mostly is."""
    for row in range(names.indptr[name], names.indptr[name + 1]):
        if names.synsets[row] == synset:
            return bool(names.shares[row, 0] >= _LEAST_SHARE[INLINK])
    return False


@numba.njit(cache=True, inline="always")
def _best_sense(names: Names, name: int, case: int, reasons: Array) -> tuple[int, int]:
    synset, reason, share = -1, _NONE, np.float32(0)
    for row in range(names.indptr[name], names.indptr[name + 1]):
        why, own = min(reasons[names.synsets[row]], MONOSEMOUS), names.shares[row, case]
        why = DOMINANT if why == MONOSEMOUS and own < _LEAST_SHARE[why] else why
        if own >= _LEAST_SHARE[why] and (why < reason or (why == reason and own > share)):
            synset, reason, share = names.synsets[row], why, own
    return synset, reason


@numba.njit(cache=True, inline="always")
def _inside_a_name(tokens: Tokens, first: int, last: int, reason: int) -> bool:
    """Whether capitals beside it show a longer name that nothing knows, as around "York" in "Old York Road"."""
    if tokens.kinds[first] != CAPITAL:
        return False
    before = first > 1 and tokens.kinds[first - 1] == CAPITAL and tokens.kinds[first - 2] != STOP
    after = tokens.kinds[last + 1] == CAPITAL and tokens.kinds[last] == CAPITAL
    return bool((before or after) and (first == last or reason > NEIGHBOUR))
