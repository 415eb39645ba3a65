"""Finds the genus of a definition, and the head of a title, with word lists and a dictionary instead of a parser."""

import re
from collections.abc import Container, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from shinar.disambiguation.lemmas import has_lemmatiser, lemmatise
from shinar.kg.wibi_rules import REWORDINGS, RULES

_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_TOKEN = re.compile(r"(?<=\w)['’]s\b|(?<=s)['’](?= )|(?:[A-Z]\.)+|St\.|\w+(?:[-.,]\w+)*|--|[,;:.&/–—]")
_WORD = re.compile(r"\w+")
_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{3}|\w\w\))\.\s+|\n")
_POSSESSIVES = ("'s", "’s", "'", "’")
_LONGEST_PHRASE = 14
_MOST_WORDS = 4
_MOST_GENERA = 4
_SENTENCES = 3
_STEM = 4
_CACHED = 1 << 16


class Genus(NamedTuple):
    # The noun with the words that may make a longer name with it, longest first, each as written and as a lemma.
    written: list[str]
    lemmas: list[str]
    plural: bool


class Reader:
    def __init__(self, lang: str, nouns: Container[str], shares: Mapping[str, tuple[float, float]]) -> None:
        """`shares` has, for words that are not only nouns, how much of their use is as a noun and as a verb."""
        self.rules = RULES[lang]
        self._lang = lang
        self._nouns = nouns
        self._shares = shares
        self._singular = lru_cache(_CACHED)(self._find_singular)
        self.of_name = lru_cache(_CACHED)(self._of_name)

    def of_article(self, names: list[str], gloss: str, opening: str, *, person: bool = False) -> list[Genus]:
        """From the first sentence that says what the subject is. The first of its names is the title."""
        words = _WORD.findall(names[0].lower())
        # "Economy of Chad" often opens with what Chad is.
        aspect = next((at for at, word in enumerate(words) if at and word in self.rules.boundaries), 0)
        aspect *= not person and self._singular(words[aspect - 1]) in self._nouns if words else 0
        # And "Free software licenses" with what free software is.
        if not aspect and self.rules.head == "last" and len(words) > 1 and names[0].split()[-1].islower():
            aspect = len(words)
        words = words[aspect - 1 : aspect] if aspect else _WORD.findall(" ".join(names).lower())
        stems = {word[:_STEM] for word in words} - self.rules.fillers or set(words)
        sentences = [gloss, *islice(_SENTENCE_END.split(_plain(opening)), _SENTENCES)]
        for number, sentence in enumerate(map(_plain, sentences)):
            if copula := self.rules.copula.search(sentence):
                subject = sentence[: copula.start()]
                if number > 1:
                    bare = subject.strip(" ,").lower()
                    titled = bare.removesuffix("s").endswith(names[0].lower().removesuffix("s"))
                    named = (titled and len(bare) < len(names[0]) + 8) or (bare in self.rules.pronouns and not aspect)
                else:
                    named = any(word[:_STEM] in stems or word[:-1] in stems for word in _WORD.findall(subject.lower()))
                # A clause that a comma has not closed has the copula for itself.
                clause = _WORD.findall(subject.replace(names[0], "").rpartition(",")[2])
                if named and self.rules.clauses.isdisjoint(clause):
                    text = self.rules.naming.sub("", sentence[copula.end() :][:400], count=1)
                    if found := list(islice(self._conjuncts(_TOKEN.findall(text), person), _MOST_GENERA)):
                        return found
        return []

    def _of_name(self, name: str) -> Genus | None:
        """The head of a title or of a category's name."""
        tokens = _TOKEN.findall(_plain(name))
        end = self._phrase_end(tokens, 0, verbs=False)
        return self._genus(tokens[:end], tokens[end:], named=True)

    def _conjuncts(self, tokens: list[str], person: bool) -> Iterator[Genus]:
        rules, start, first = self.rules, 0, True
        if tokens[:1] == [","]:
            # "is, in law, a"
            start = tokens.index(",", 1) + 1 if "," in tokens[1:] else len(tokens)
        while start < len(tokens):
            end = self._phrase_end(tokens, start, verbs=True)
            phrase, after = tokens[start:end], tokens[end].lower() if end < len(tokens) else "."
            genus = self._genus(phrase, tokens[end:])
            last = genus.lemmas[-1] if genus else phrase[-1].lower() if phrase else ""
            last = phrase[-1] if phrase and phrase[-1] in rules.transparent else last
            if last in rules.transparent and not (genus and self._is_term(genus)):
                # "A part of Kent" is no Kent.
                whole = last in ("part", "member") and not self._is_plural_phrase(tokens, end + 1)
                if after in rules.of and not whole:
                    start = end + 1
                    continue
                if last not in ("member", "number", "class", "title"):
                    genus = None
            joined = after in rules.conjunctions or after in ",/"
            following = end + 1 + ("".join(tokens[end + 1 : end + 2]) in rules.conjunctions)
            if genus and not (joined and self._is_modifier(phrase[-1], tokens, following, person)):
                yield genus
                first = False
            if not joined or (after == "," and not first and not self._list_goes_on(tokens, end)):
                return
            start = following

    def _is_term(self, genus: Genus) -> bool:
        return any(lemma in self._nouns and lemma.split()[0] not in self._shares for lemma in genus.lemmas[:-1])

    def _is_plural_phrase(self, tokens: list[str], start: int) -> bool:
        genus = self._genus(tokens[start : self._phrase_end(tokens, start, verbs=True)], [])
        return bool(genus and genus.plural and genus.written[-1].islower())

    def _list_goes_on(self, tokens: list[str], comma: int) -> bool:
        """Whether the comma is one of "a poet, critic and editor", and not that of "a town, north of"."""
        for token in tokens[comma + 1 : comma + _LONGEST_PHRASE]:
            if token in self.rules.conjunctions:
                return True
            if token in self.rules.boundaries or token in self.rules.fillers or token in ".;:":
                break
        return False

    def _is_modifier(self, word: str, tokens: list[str], following: int, person: bool) -> bool:
        """Whether a word before a comma or "and" belongs to a later noun: "a small, round fruit"."""
        if self.rules.head != "last":
            return False
        noun, verb = self._shares.get(word.lower(), (1, 0))
        later = tokens[following : self._phrase_end(tokens, following, verbs=True)]
        # "A fantasy and adventure novel" is one thing, but "a poet and literary critic" is two.
        shared = len(later) > 1 and later[0] not in self.rules.fillers and tokens[following - 1] != ","
        return noun + verb < 0.5 or (shared and not person)

    def _phrase_end(self, tokens: list[str], start: int, *, verbs: bool) -> int:
        rules, seen = self.rules, False
        for at, token in enumerate(tokens[start : start + _LONGEST_PHRASE], start):
            word = token.lower()
            if word in rules.conjunctions or not (token[0].isalnum() or token in _POSSESSIVES):
                return at
            if word in rules.boundaries and not (at == start and word in rules.fillers):
                # "A famous poet", but "a poet famous for".
                if seen or word not in self._shares or len(word) < 6:
                    return at
            elif rules.head == "last" and verbs and token.islower() and self._ends_phrase(tokens, at, start, seen):
                return at
            seen = token not in _POSSESSIVES and (seen or self._is_head(token))
        return min(len(tokens), start + _LONGEST_PHRASE)

    def _ends_phrase(self, tokens: list[str], at: int, start: int, seen: bool) -> bool:
        """At a participle, an adverb or a determiner that follows the noun, or at a verb in the noun's place."""
        word, following = tokens[at], tokens[at + 1] if at + 1 < len(tokens) else "."
        if word in self.rules.fillers:
            return seen and word in ("a", "an", "the", "first", "most", "best", "often", "also", "now", "well", "once")
        closed = following in self.rules.boundaries or not following[0].isalnum() or following in self.rules.fillers
        noun, verb = self._shares.get(word, (float(self._singular(word) in self._nouns), 0))
        if word.endswith("ing") and "-" not in word:
            if f"{tokens[at - 1]} {word}".lower() in self._nouns or f"{word} {following}" in self._nouns:
                return False
            return (at == start and not noun) or (seen and (noun < 0.5 or not closed or following in ("a", "the")))
        if (
            (word.endswith("ed") and (noun < 0.5 or at == start))
            or verb > 0.9
            or (word == "set" and following in ("in", "on"))
        ):
            return at == start or (seen and (closed or not following.islower() or not self._is_head(following)))
        return seen and word.endswith("ly") and noun < 0.5

    def _is_head(self, token: str) -> bool:
        word = self._singular(token.lower())
        known = word in self._nouns and word not in self.rules.fillers
        return token.islower() and known and sum(self._shares.get(word, (1, 0))) > 0.4

    def _find_singular(self, word: str) -> str:
        endings = (pair for pair in self.rules.plurals if word.endswith(pair[0]) and len(word) > len(pair[0]) + 1)
        guesses = [word[: -len(ending)] + stem for ending, stem in endings]
        # WordNet has "works", "parts" and "people" as lemmas too, but "physics" and "species" are no plurals.
        plural = (
            self._lang == "en" and word.endswith(("s", "people")) and not word.endswith(("ics", "ss", "cies", "us"))
        )
        for guess in (*guesses, word) if plural and word not in ("series", "means", "gas") else (word, *guesses):
            if guess in self._nouns:
                return guess
        if self._lang != "en" and has_lemmatiser(self._lang):
            return lemmatise(word.capitalize() if self.rules.head == "capital" else word, self._lang)
        return word

    def _genus(self, phrase: list[str], rest: list[str], *, named: bool = False) -> Genus | None:
        rules = self.rules
        places = [at for at, token in enumerate(phrase) if token[0].isalpha() and token.lower() not in rules.fillers]
        if rules.head == "capital":
            places = [at for at in places if phrase[at][0].isupper()]
        elif rules.head == "first":
            # With no article, a word that is no noun is a participle: "è situato".
            places = [at for at in places[:1] if at or self._singular(phrase[at].lower()) in self._nouns]
        else:
            # An adjective may trail: "a drug useful in".
            nouns = [at for at in places[-2:] if self._shares.get(phrase[at].lower(), (1, 0))[0] > 0.02 - named]
            places = nouns[-1:]
            bare = not named and phrase[:1] and phrase[0].lower() not in rules.fillers
            if bare and places and self._shares.get(phrase[places[0]].lower(), (1, 0))[0] < 0.3:
                return None
        if not places:
            return None
        at = places[0]
        lemma = self._singular(phrase[at].lower())
        left = [at] if rules.head == "first" else range(max(0, at - _MOST_WORDS + 1), at + 1)
        beyond = [*phrase[at + 1 :], *rest][: _MOST_WORDS - 1]
        spans = [(phrase[first:at], beyond[:more]) for first in left for more in range(len(beyond), -1, -1)]
        spans.sort(key=lambda span: -len(span[0]) - len(span[1]))
        spans = [span for span in spans if not (span[0] and span[0][0].lower() in rules.fillers)]
        written = [" ".join([*before, phrase[at], *after]) for before, after in spans]
        lemmas = [" ".join([*before, lemma, *after]).lower() for before, after in spans]
        if lemma not in self._nouns and (part := self._compound_head(lemma)):
            written, lemmas = [*written, part], [*lemmas, part]
        lemmas[-1] = REWORDINGS.get(lemma, lemmas[-1]) if self._lang == "en" else lemmas[-1]
        return Genus(written, lemmas, lemma != phrase[at].lower())

    def _compound_head(self, word: str) -> str:
        """Of "singer-songwriter", "subgenre" and "Hafenstadt"."""
        if self.rules.head == "capital":
            parts = [word[start:] for start in range(3, len(word) - 3)]
        else:
            parts = [word.rpartition("-")[2], word.removeprefix("sub").removeprefix("super")]
        return next((part for part in map(self._singular, parts) if part in self._nouns), "")


def _plain(text: str) -> str:
    return _BRACKETS.sub("", _BRACKETS.sub("", text))
