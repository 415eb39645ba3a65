"""Names: those that the knowledge base lacks, and the short forms and acronyms of those that a text has in full."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from shinar.disambiguation import english, grammar
from shinar.disambiguation.candidates import LOWER, NAME_CASES, NOTHING, TITLE, UPPER, Candidates, Row, pack
from shinar.disambiguation.spans import UNLISTED
from shinar.disambiguation.spotting import Mention, Spotter
from shinar.ontology.languages import CAPITALISES_NOUNS
from shinar.release.names import fold

_LEAST_RECALLED_PRIOR = 0.2
_OFTEN_LINKED, _FAMOUS = 10, 50
# For the bearer of a full name, in logits. Editors link a page only once, so no tuning set shows these.
_SHORT_FORM_BIAS, _OWN_NAME_BIAS = 12.0, 1.5
_REMEMBERED = 2000
_LONGEST_NAME = 8


def join_names(spotter: Spotter, mentions: list[Mention]) -> list[Mention]:
    """Adds the capitalised words that have no candidate, and makes one name of words such as "Sarah Miller".

    That name is the entity whose name has all its words, or else NOTHING: neither Abraham's wife nor the playwright.
    """
    if not spotter.capitals:
        return mentions
    starting = {mention.first: mention for mention in mentions}
    inside = {token for each in mentions if each.last > each.first for token in range(each.first, each.last + 1)}
    runs: list[list[Mention]] = []
    for token in spotter.capitals:
        word = spotter.words[token]
        if token in inside or not word.is_lexical or word.is_function:
            continue
        if word.folded in grammar.ABBREVIATED_TITLES and word.case == TITLE and _precedes_name(spotter, token):
            starting.pop(token, None)
            continue
        if (
            word.folded in english.TITLES
            and spotter.lexicon.lang == "en"
            and not (runs and runs[-1][-1].last + 1 == token)
        ):
            continue
        piece = starting.get(token) or spotter.mention(token, token, NOTHING)
        # In a headline, only a word that is no everyday one goes on with a name.
        named = spotter.case(token, token) == TITLE or (word.case == TITLE and not spotter.lexicon.is_common(word))
        if runs and named and _continues(spotter, runs[-1], piece):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    for run in runs:
        first, last = run[0].first, run[-1].last
        if _is_name(spotter, run):
            for piece in run:
                starting.pop(piece.first, None)
            starting[first] = spotter.mention(first, last, _bearers(spotter, run) if len(run) > 1 else NOTHING)
        elif run[0].candidates is NOTHING:
            starting[first] = run[0]
    return [starting[first] for first in sorted(starting)]


def _precedes_name(spotter: Spotter, token: int) -> bool:
    token += spotter.passage.spellings[token + 1 : token + 2] == ["."]
    return any(word.case == TITLE and not word.is_function for word in spotter.words[token + 1 : token + 2])


def _is_name(spotter: Spotter, run: list[Mention]) -> bool:
    """Whether a run is a name other than what its words are one by one."""
    first = run[0].first
    before = spotter.words[first - 1 - (first > 1 and spotter.passage.spellings[first - 1] == ".")]
    if first and before.folded in english.FORMS_OF_ADDRESS and before.case == TITLE:
        # WordNet's people are history's, whom nobody calls so.
        in_wordnet = spotter.lexicon.index.in_wordnet
        return len(run) > 1 or not any(
            row.capital and (row.anchored or not in_wordnet(row.synset)) for row in run[0].candidates.rows()[:1]
        )
    if not all(_is_word(piece.candidates) for piece in run):
        return len(run) > 1
    # "the Court" is a court, but "at Apple" has no fruit. A word with namesakes is the ranker's to decide.
    articles = english.DETERMINERS if spotter.lexicon.lang == "en" else grammar.HINTS.get(spotter.lexicon.lang)
    if not articles or (len(run) == 1 and run[0].candidates.linked) or spotter.case(first, first) != TITLE:
        return False
    return not first or not (before.folded in articles or (before.case == TITLE and before is spotter.words[first - 1]))


def is_unknown(spotter: Spotter, mention: Mention, best: int, share: float, absent: float) -> bool:
    """Whether a ranked name is more likely none of its candidates than the best one."""
    row, case = mention.candidates.row(best), spotter.case(mention.first, mention.last)
    if case == LOWER or row.recalled:
        return False
    if row.anchored:
        return row.capital and absent > 0.5
    return absent > (1 - absent) * share if row.capital else case == TITLE


def echoes(spotter: Spotter, mention: Mention) -> list[tuple[bool, bool, float]]:
    """The features ECHOES of each candidate."""
    lexicon, words = spotter.lexicon, spotter.words
    own = {word.folded for word in words[mention.first : mention.last + 1]}
    beside = {word.folded for word in words[max(0, mention.first - 2) : mention.last + 4]}
    written = "".join(spotter.passage.spellings[mention.first : mention.last + 1])[1:]
    found = []
    for title, title_words in map(lexicon.title, mention.candidates.synsets):
        others = title_words - own
        unechoed = len(others - spotter.vocabulary) / len(others) if others else 0.0
        found.append((title == written, not others.isdisjoint(beside), unechoed))
    return found


def _continues(spotter: Spotter, run: list[Mention], piece: Mention) -> bool:
    before, words = run[-1], spotter.words
    # An initial may stand between: "John Q. Public".
    between = spotter.passage.spellings[before.last + 1 : piece.first]
    if len(run) >= _LONGEST_NAME or not (
        between == [] or (len(between[0]) == 1 and between[0].isupper() and between[1:] in ([], ["."]))
    ):
        return False
    # "Paris-London" is two names, and so is "Russia Vladimir Putin", since nobody's name has "Russia" in it.
    gap, rows = spotter.passage.gap(piece.first), before.candidates.rows()
    if "\n" in gap or (rows and rows[0].capital and (gap.strip() or not any(row.partial for row in rows))):
        return False
    if words[before.first].case == UPPER or (
        spotter.case(before.first, before.last) != TITLE and _is_word(before.candidates)
    ):
        return False
    if spotter.lexicon.lang in CAPITALISES_NOUNS and before.candidates is NOTHING:
        return piece.candidates.linked
    return not any(_is_proper_word(spotter, each.candidates) for each in (before, piece))


def _is_word(candidates: Candidates) -> bool:
    return candidates is not NOTHING and not candidates.row().capital


def _is_proper_word(spotter: Spotter, candidates: Candidates) -> bool:
    """Capitalised, but no entity: "French", "Monday", and every German noun."""
    if candidates is NOTHING or (best := candidates.row()).partial:
        return False
    return best.capital and not spotter.lexicon.index.is_entity[best.synset]


def _bearers(spotter: Spotter, run: list[Mention]) -> Candidates:
    index, lang = spotter.lexicon.index, spotter.lexicon.lang
    words = {spotter.words[piece.first].folded for piece in run}
    rows = [
        row._replace(prior=max(row.prior, 1.0), partial=False, alias=False, bias=0.0)
        for row in run[-1].candidates.rows()
        if row.capital and any(words <= set(fold(name).split()) for name in index.lemmas(row.synset, lang))
    ]
    return pack(rows, -2 - run[0].first, linked=True) if rows else NOTHING


class _FullName(NamedTuple):
    candidates: Candidates
    # Whether the short form is its last word, which stands for it even at the start of a sentence.
    surname: bool


class Recall:
    """The full names of one text, by their short forms. It keeps the latest, so that a book takes flat memory."""

    def __init__(self) -> None:
        self._short: dict[str, _FullName] = {}
        self._acronyms: dict[str, Candidates] = {}

    def resolve(self, spotter: Spotter, mentions: list[Mention]) -> None:
        """Changes the candidates of the short mentions. The nearest earlier full name counts, or else a later one."""
        words = spotter.words
        named = [each for each in mentions if each.last > each.first or words[each.first].case in NAME_CASES]
        full = [each for each in named if each.last > each.first]
        if not (named and (full or self._short or self._acronyms)):
            return
        later: dict[str, _FullName] = {}
        for mention in reversed(full):
            later.update(_short_forms(spotter, mention))
        recalled: dict[tuple[Candidates, Candidates, bool], Candidates] = {}
        for mention in named:
            word = words[mention.first]
            if mention.last > mention.first:
                self._remember(spotter, mention)
            elif word.case == UPPER and word.folded in self._acronyms and not mention.closed:
                mention.candidates = self._acronyms[word.folded]
            elif (name := self._short.get(word.folded) or later.get(word.folded)) and (
                name.surname
                or spotter.case(mention.first, mention.last) in NAME_CASES
                or not _is_word(mention.candidates)
            ):
                key = mention.candidates, name.candidates, mention.closed
                if key not in recalled:
                    recalled[key] = _recalled(*key, -2 - mention.first)
                mention.candidates = recalled[key]

    def _remember(self, spotter: Spotter, mention: Mention) -> None:
        for short, name in _short_forms(spotter, mention):
            self._short.pop(short, None)
            self._short[short] = name
        words = spotter.words[mention.first : mention.last + 1]
        following = "".join(spotter.passage.spellings[mention.last + 1 : mention.last + 3]).lower()
        for initials in {
            "".join(word.folded[:1] for word in words if every or word.is_lexical > word.is_function)
            for every in (False, True)
        }:
            # Two letters meet by chance, unless the text itself defines them.
            if following == f"({initials}" or (len(initials) > 2 and mention.candidates is not NOTHING):
                self._acronyms[initials] = mention.candidates
        for kept in (self._short, self._acronyms):
            while len(kept) > _REMEMBERED:
                del kept[next(iter(kept))]


def _short_forms(spotter: Spotter, mention: Mention) -> Iterator[tuple[str, _FullName]]:
    words = spotter.words[mention.first : mention.last + 1]
    if LOWER in (words[0].case, words[-1].case) or words[0].is_unspaced or _is_word(mention.candidates):
        return
    # "Bank of America" is not called "America".
    personal = not any(a.is_function and b.is_lexical and len(a.folded) > 1 for a, b in pairwise(words))
    # Nor is "the Red Cross" a person, whose last word would stand for it even at the start of a sentence.
    article = any(
        word.folded in english.DETERMINERS for word in spotter.words[max(0, mention.first - 1) : mention.first + 1]
    )
    for word, last in ((words[0], False), (words[-1], True)):
        if word.is_lexical and not word.is_function and (personal or not last):
            yield word.folded, _FullName(mention.candidates, last and not article)


def _is_solid(rows: list[Row]) -> bool:
    """Whether a word is a name by itself, and not only a part of names."""
    if not (rows and rows[0].capital):
        return False
    return rows[0].prior >= (_FAMOUS if rows[0].partial else _FAMOUS / 2) or not any(row.partial for row in rows)


def _recalled(own: Candidates, full: Candidates, closed: bool, lemma: int) -> Candidates:
    rows = own.rows()
    # Links often use it as the whole name of something else: "Egypt" after "Ancient Egypt".
    if rows and rows[0].anchored and not rows[0].partial and rows[0].prior >= _OFTEN_LINKED:
        return own
    if full is NOTHING:
        # After "Jane Smith", "Smith" is she. After "Acme Germany", "Germany" is still the country.
        return own if closed or _is_solid(rows) else NOTHING
    meant = {row.synset for row in full.rows() if row.prior >= _LEAST_RECALLED_PRIOR * full.weight}
    bias = 0.0 if closed else _OWN_NAME_BIAS if _is_solid(rows) else _SHORT_FORM_BIAS
    rows = [row._replace(recalled=True, bias=max(row.bias, 0.0) + bias) if row.synset in meant else row for row in rows]
    if not closed:
        added = Row(0, UNLISTED, True, False, bias, partial=True, alias=True, recalled=True)
        rows += [added._replace(synset=each) for each in sorted(meant - set(own.synsets))]
    if not any(row.recalled for row in rows):
        return own
    return pack(rows, lemma if own is NOTHING else own.lemma, extra=own.extra, linked=True)
