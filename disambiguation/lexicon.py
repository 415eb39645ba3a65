"""One language's view of the name index: what each spelling can be, worked out once."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from shinar.disambiguation import english, grammar
from shinar.disambiguation.candidates import (
    ANY_CASE,
    LOWER,
    NAME_CASES,
    TITLE,
    UPPER,
    Candidates,
    Row,
    pack,
    weigh,
    weigh_links,
)
from shinar.disambiguation.collocations import word_hash
from shinar.disambiguation.lemmas import LONGEST_WORD, base_forms, has_lemmatiser, lemmatise
from shinar.disambiguation.request import WIKIPEDIA, WORDNET
from shinar.disambiguation.tagger import Tagger
from shinar.disambiguation.tokens import UNSPACED, ends_sentence
from shinar.release.names import (
    ALIAS,
    ANCHOR,
    CAPITALISED,
    EXTRA,
    FORM,
    FUNCTION_WORD,
    OWN,
    PARTIAL,
    POS,
    NameIndex,
    Sense,
    fold,
    name_key,
)

# A name's number in the index, and the parts of speech that it may have here or one of the two marks below.
Reading = tuple[int, str]
# An English name that the language lacks: only its capitalised senses count.
_BORROWED = "n?"
# Another language's word, in a text of mixed languages.
_FOREIGN = f"{POS}?"
_FOREIGN_SHARE = 0.1

_COMMON = 3
_CACHED = 1 << 16


@dataclass(slots=True, eq=False)
class Word:
    folded: str
    hash: int
    case: int
    readings: tuple[Reading, ...]
    # Its own spelling and its lemmas, any of which may stand in a multiword.
    stems: tuple[str, ...]
    starts_multiword: bool
    is_function: bool
    is_lexical: bool
    is_unspaced: bool
    ends_sentence: bool
    emission: bytes = b""


def case_of(spelling: str) -> int:
    if spelling.islower():
        return LOWER
    if spelling.isupper() and len(spelling) > 1:
        return UPPER
    return TITLE if spelling[:1].isupper() else ANY_CASE


class Lexicon:
    def __init__(self, index: NameIndex, lang: str, tagger: Tagger | None, others: Sequence[str] = ()) -> None:
        """With `others`, the names of those languages are this one's too."""
        self.index = index
        self.lang = lang
        self.tagger = tagger
        self._others = [other for other in others if other != lang]
        self._searched = [lang, *(self._others or ["en"] * (lang != "en"))]
        self._pos = index.pos.data
        self._words: dict[str, Word] = {}
        self._senses = lru_cache(256)(index.senses)
        self.candidates = lru_cache(_CACHED)(self._candidates)
        self.of_lemma = lru_cache(_CACHED // 4)(self._of_lemma)
        self.title = lru_cache(_CACHED // 4)(self._title)
        self.extend = lru_cache(_CACHED)(self._extend)

    def words(self, spellings: list[str]) -> list[Word]:
        if len(self._words) > _CACHED:
            self._words = {}
        known = self._words
        # Cut first, so that a megabyte with no space is neither analysed nor kept.
        return [known.get(spelling) or self._add(known, spelling[: LONGEST_WORD + 1]) for spelling in spellings]

    def name(self, folded: str, lang: str = "") -> int | None:
        number: int | None = self.index.names.get(name_key(lang or self.lang, folded))
        return number

    def readings(self, spelling: str) -> tuple[Reading, ...]:
        """The names that a word or phrase is, or is a form of."""
        return self._readings({fold(spelling): POS, **base_forms(self.index, spelling, self.lang)})

    def is_common(self, word: Word) -> bool:
        """Whether it is an everyday word in lower case. English has "vie" and "belle" too, but hardly uses them."""
        options = self.candidates(word.readings, LOWER)
        return word.is_function or bool(options and not options[""].capitalised and options[""].weight >= _COMMON)

    def _readings(self, lemmas: dict[str, str]) -> tuple[Reading, ...]:
        found = [(name, pos) for lemma, pos in lemmas.items() if (name := self.name(lemma)) is not None]
        if self._others or not found:
            folded, mark = next(iter(lemmas)), _FOREIGN if self._others else _BORROWED
            found += [(name, mark) for lang in self._searched[1:] if (name := self.name(folded, lang)) is not None]
        return tuple(found)

    def _add(self, known: dict[str, Word], spelling: str) -> Word:
        folded = fold(spelling)
        unspaced = not spelling.isascii() and bool(UNSPACED.match(spelling))
        lemmas = {folded: POS, **({} if unspaced else base_forms(self.index, spelling, self.lang))}
        readings = self._readings(lemmas)
        own = self.name(folded)
        # "took" already leads to the senses of "take", but "took place" needs the lemma itself.
        irregular = own is not None and any(sense[2] & FORM for sense in self._senses(own))
        if irregular and has_lemmatiser(self.lang):
            lemmas.setdefault(lemmatise(spelling, self.lang), POS)
        stems, auxiliaries = tuple(lemmas), grammar.AUXILIARIES.get(self.lang, frozenset())
        word = known[spelling] = Word(
            folded=folded,
            hash=word_hash(folded),
            case=case_of(spelling),
            readings=readings,
            stems=stems,
            starts_multiword=any(stem and self._continues(f"{stem} ") for stem in stems),
            is_function=self._is_function(own, readings, folded) or (own is None and not auxiliaries.isdisjoint(stems)),
            is_lexical=(unspaced or len(folded) > 1) and any(character.isalpha() for character in folded),
            is_unspaced=unspaced,
            ends_sentence=ends_sentence(spelling),
        )
        if self.tagger:
            tagged = english.BOUNDARY if word.ends_sentence else folded
            word.emission = self.tagger.emission(tagged, self._guess_states(word, own, self.tagger))
        return word

    def _is_function(self, own: int | None, readings: tuple[Reading, ...], folded: str) -> bool:
        flags = self.index.name_flags
        if own is not None and flags[own] & FUNCTION_WORD:
            return True
        # A short word that is grammar in some language, and rare in this one.
        foreign = len(folded) <= 4 and any(flags[name] & FUNCTION_WORD for name, pos in readings if pos == _FOREIGN)
        return (
            foreign and sum(sense[1] for name, pos in readings if pos != _FOREIGN for sense in self._senses(name)) < 3
        )

    def _guess_states(self, word: Word, own: int | None, tagger: Tagger) -> dict[str, float]:
        """How the lexicon alone would tag a word, which decides for those that the corpus lacks."""
        guess: defaultdict[str, float] = defaultdict(float)
        if tagger.knows(word.folded) and (word.is_function or not word.readings):
            return {}
        if not word.is_lexical:
            return {english.NUMBER if word.folded.isalnum() else english.PUNCTUATION: 1}
        priors: defaultdict[tuple[str, bool], float] = defaultdict(float)
        for name, allowed in word.readings:
            for synset, prior, flags, _, _ in self._senses(name):
                if (pos := POS[self._pos[synset]]) in allowed and not flags & (PARTIAL | EXTRA):
                    inflected = (name != own and allowed != _FOREIGN) or bool(flags & FORM)
                    priors[pos, inflected] += prior * (_FOREIGN_SHARE if allowed == _FOREIGN else 1)
        for (pos, inflected), prior in priors.items():
            guess[english.open_state(pos, word.folded, inflected)] += prior
        if word.case != LOWER or not guess:
            guess["n:"] += 1 + sum(guess.values()) / 3
        return guess

    def _title(self, synset: int) -> tuple[str, frozenset[str]]:
        """A synset's title or else its best name, without its first letter and spaces, and its content words."""
        title = self.index.wikipedia(synset, self.lang) or self.index.label(synset, self.lang)
        names = ((word, self.name(word)) for word in re.findall(r"\w\w+", fold(title)))
        words = frozenset(
            word for word, name in names if name is None or not self.index.name_flags[name] & FUNCTION_WORD
        )
        return re.sub("[ -]", "", title[1:]), words

    def _continues(self, prefix: str) -> bool:
        for lang in self._searched:
            key = name_key(lang, prefix)
            for longer in self.index.names.iterkeys(key):
                if longer != key:
                    return True
        return False

    def _extend(self, prefix: str) -> tuple[tuple[Reading, ...], bool]:
        """The names that a run of tokens is, and whether a longer name starts with it."""
        return self._readings({prefix: POS}), self._continues(prefix)

    def _of_lemma(self, lemma: str, case: int, inventory: str | None) -> dict[str, Candidates]:
        name = self.name(fold(lemma))
        return {} if name is None else self._candidates(((name, POS),), case, inventory, case_of(lemma))

    def _candidates(
        self, readings: tuple[Reading, ...], case: int, inventory: str | None = None, lemma_case: int | None = None
    ) -> dict[str, Candidates]:
        """The candidates of each part of speech, and under "" those of all. A lemma that was given has a case."""
        senses = [(sense, name) for name, allowed in readings for sense in self._allowed(name, allowed, case)]
        if lemma_case is not None:
            senses = [each for each in senses if not each[0][2] & (FORM | PARTIAL)]
        if inventory == WORDNET:
            senses = [each for each in senses if self.index.in_wordnet(each[0][0]) and not each[0][2] & ANCHOR]
        if inventory == WIKIPEDIA:
            senses = [each for each in senses if self.index.has_page[each[0][0]]]
            # Editors who link "apples" and "Apple" mean different pages.
            exact = [each for each in senses if each[1] == readings[0][0] and each[0][3] + each[0][4]]
            weighed, linked = weigh_links([each for each in senses if not exact or each[1] == exact[0][1]], case), True
        else:
            weighed, linked = weigh(senses, case, plain=lemma_case == LOWER)
        groups: dict[str, list[Row]] = {}
        lemmas: dict[str, int] = {}
        for row, name in weighed:
            groups.setdefault(pos := POS[self._pos[row[0]]], []).append(row)
            lemmas.setdefault(pos, name)
        extra = all(sense[2] & EXTRA for sense, _ in senses)
        options = {
            pos: pack(rows, lemmas[pos], extra=extra, linked=linked and pos == "n") for pos, rows in groups.items()
        }
        if len(options) > 1:
            options[""] = pack([row for row, _ in weighed], weighed[0][1], extra=extra, linked=linked)
        elif options:
            [options[""]] = options.values()
        return options

    def _allowed(self, name: int, allowed: str, case: int) -> list[Sense]:
        senses = self._senses(name)
        if allowed == POS:
            return senses
        if allowed == _BORROWED:
            named = case in NAME_CASES
            return [
                each
                for each in senses
                if each[2] & OWN or (named and each[2] & CAPITALISED and self._pos[each[0]] == 0)
            ]
        if allowed == _FOREIGN:
            return [
                (synset, _FOREIGN_SHARE * min(prior, 10), flags, 0, 0)
                for synset, prior, flags, _, _ in senses
                if not flags & ALIAS
            ]
        # Without its ending, "gas" would be Georgia, and "Williams" every William.
        return [
            sense
            for sense in senses
            if POS[self._pos[sense[0]]] in allowed
            and not (sense[2] & CAPITALISED and self.lang == "en" and (case == LOWER or sense[2] & (EXTRA | PARTIAL)))
        ]
