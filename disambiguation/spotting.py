"""Finds the fragments of a passage that name something, with their candidates."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from math import log1p

import regex

from shinar.disambiguation import english
from shinar.disambiguation.analysis import Analysis
from shinar.disambiguation.candidates import ANY_CASE, LOWER, NAME_CASES, TITLE, UPPER, Candidates
from shinar.disambiguation.encoder import Marked
from shinar.disambiguation.lexicon import Lexicon, Reading, Word
from shinar.disambiguation.tagger import CLOSED
from shinar.disambiguation.tokens import Passage
from shinar.release.names import FUNCTION_WORD, LITERAL, POS

# Kana this short is nearly always a particle or an ending, and one Thai letter is no word.
_SCRAP = regex.compile(r"\p{Hiragana}{1,2}|[\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]\p{M}*")
# How sure the tagger must be that a listed function word is a noun here: "a can", "his will".
_SURE = 0.8
# A multiword is taken unless the tagger nearly rules out its part of speech.
_PLAUSIBLE = 0.15
_WELL_KNOWN = 3
# In a run with no spaces, where a word costs a little under 1.
_FUNCTION_COST, _UNKNOWN_COST = 0.7, 1.5
_LONGEST_RUN = 12

# The last token and the readings of each.
Multiwords = list[tuple[int, tuple[Reading, ...]]]


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    # Its first and last token in the passage.
    first: int
    last: int
    candidates: Candidates
    # False for the words that only serve as context.
    wanted: bool = True
    # Whether the caller gave its lemma or its candidates, so that it takes no others, and whether the latter.
    closed: bool = False
    listed: bool = False


class Spotter(Analysis):
    def __init__(self, lexicon: Lexicon, passage: Passage, inventory: str | None = None) -> None:
        super().__init__(lexicon, passage)
        self.inventory = inventory

    def longest_matches(self, taken: Container[int] = ()) -> list[Mention]:
        """From left to right, the longest fragment at each place. None overlap, and none starts at a taken token."""
        mentions, starts, ends = [], self.passage.starts, self.passage.ends
        last = -1
        for first, word in enumerate(self.words):
            if first <= last or first in taken:
                continue
            if word.is_unspaced:
                found, last = self._segments(first)
                mentions += found
                continue
            last, candidates = first, None
            joined = word.starts_multiword or (first + 1 < len(starts) and starts[first + 1] == ends[first])
            if joined and (longer := self._multiwords(first)) and (best := next(self._phrases(first, longer), None)):
                last, candidates = best
            elif word.readings and word.is_lexical:
                candidates = self._single(first, word)
            if candidates:
                mentions.append(self.mention(first, last, candidates))
        return mentions

    def all_matches(self, most_words: int) -> list[Mention]:
        """Every run of words that is a name or a part of an entity's name. Overlapping ones stay."""
        mentions = [
            self.mention(first, last, candidates)
            for first, word in enumerate(self.words)
            if not word.is_unspaced
            for last, candidates in self._fragments(first)
            if candidates and sum(each.is_lexical for each in self.words[first : last + 1]) <= most_words
        ]
        if any(word.is_unspaced for word in self.words):
            # Without spaces, the words themselves are only known by the names.
            mentions += [each for each in self.longest_matches() if self.words[each.first].is_unspaced]
            mentions.sort(key=lambda each: each.first)
        return mentions

    def inner_words(self, mentions: list[Mention]) -> list[Mention]:
        """The single words inside these, unless they are among them."""
        inside = {token for each in mentions if each.last > each.first for token in range(each.first, each.last + 1)}
        inside -= {each.first for each in mentions if each.last == each.first}
        words = ((token, self.words[token]) for token in sorted(inside))
        found = ((token, word.readings and word.is_lexical and self._single(token, word)) for token, word in words)
        return [self.mention(token, token, candidates) for token, candidates in found if candidates]

    def function_words(self, mentions: list[Mention]) -> list[Mention]:
        """The words that these leave out although the lexicon has them, such as "in" and "was"."""
        taken = {token for each in mentions for token in range(each.first, each.last + 1)}
        left = ((token, word) for token, word in enumerate(self.words) if token not in taken and word.readings)
        found = ((token, self.lexicon.candidates(word.readings, LOWER, self.inventory)) for token, word in left)
        return [self.mention(token, token, self.likeliest_pos(token, options)) for token, options in found if options]

    def every_reading(self) -> Iterator[tuple[int, int, Candidates]]:
        """The first and last token of each run that is a name, however unlikely, with all its candidates."""
        for first, word in enumerate(self.words):
            for last, readings in [*reversed(self._multiwords(first)), (first, word.readings)]:
                if options := self.lexicon.candidates(readings, self.case(first, last)):
                    yield first, last, options[""]

    def marked(self, mentions: Sequence[Mention], others: Sequence[Mention] = ()) -> Marked:
        """For the encoder. Where there are no spaces, the bounds of all these mentions cut the text into words."""
        words = self.passage.spellings
        if unspaced := [token for token, word in enumerate(self.words) if word.is_unspaced]:
            words, start = words.copy(), 0
            cuts = {bound for each in (*mentions, *others) for bound in (each.first, each.last + 1)}
            for token in unspaced:
                if token in cuts or not token or not self.words[token - 1].is_unspaced or token - start >= _LONGEST_RUN:
                    start = token
                else:
                    words[start], words[token] = words[start] + words[token], ""
        return Marked(words, self.sentences[:-1], [each.first for each in mentions], [each.last for each in mentions])

    def mention(self, first: int, last: int, candidates: Candidates) -> Mention:
        starts, ends = self.passage.starts, self.passage.ends
        return Mention(starts[first], ends[last], first, last, candidates)

    def readings(self, first: int, last: int) -> tuple[Reading, ...]:
        """The names that exactly these tokens may be."""
        return self.words[first].readings if first == last else dict(self._multiwords(first)).get(last, ())

    def _fragments(self, first: int) -> Iterator[tuple[int, Candidates | None]]:
        """The last token and the candidates of each fragment, longest first. Function words have None."""
        yield from self._phrases(first, self._multiwords(first))
        if (word := self.words[first]).readings and word.is_lexical and (candidates := self._single(first, word)):
            yield first, candidates

    def _phrases(self, first: int, found: Multiwords) -> Iterator[tuple[int, Candidates | None]]:
        for last, readings in reversed(found):
            flags = self.lexicon.index.name_flags[readings[0][0]]
            if flags & FUNCTION_WORD:
                yield last, None
            elif not flags & LITERAL and (candidates := self._multiword(first, last, readings)):
                yield last, candidates

    def _single(self, token: int, word: Word) -> Candidates | None:
        if not self._is_content(token, word):
            return None
        case = LOWER if word.case == LOWER else self.case(token, token)
        options = self.lexicon.candidates(word.readings, case, self.inventory)
        if not options:
            return None
        # "Who" is not the WHO, and "ur" is no city.
        obscure = case == LOWER and len(word.folded) <= 3 and options[""].weight < _WELL_KNOWN
        if options[""].capitalised and case != UPPER and (word.is_function or obscure):
            return None
        return options["n"] if word.is_function and "n" in options else self.likeliest_pos(token, options)

    def _segments(self, first: int) -> tuple[list[Mention], int]:
        """The mentions of a run with no spaces, cut into as few and as common words as can be, and its last token."""
        stop = first
        while stop < len(self.words) and self.words[stop].is_unspaced:
            stop += 1
        # From each token on: the least cost, and the first word's end and candidates.
        best: dict[int, tuple[float, int, Candidates | None]] = {stop: (0.0, stop, None)}
        for token in reversed(range(first, stop)):
            grammar_word = self.words[token].is_function
            ways = [(best[token + 1][0] + (_FUNCTION_COST if grammar_word else _UNKNOWN_COST), token, None)]
            for last, found in self._fragments(token):
                if last < stop:
                    cost = 1 - log1p(found.weight) / 20 if found else _FUNCTION_COST
                    ways.append((best[last + 1][0] + cost, last, found))  # type: ignore[arg-type]
            best[token] = min(ways, key=lambda way: (way[0], -way[1]))
        mentions = []
        while first < stop:
            _, last, found = best[first]
            mentions += [self.mention(first, last, found)] if found else []
            first = last + 1
        return mentions, stop - 1

    def _multiwords(self, first: int) -> Multiwords:
        words, starts, ends = self.words, self.passage.starts, self.passage.ends
        found: Multiwords = []
        last = first + 1
        if (
            last == len(words)
            or not words[first].folded
            or not (words[first].starts_multiword or starts[last] == ends[first])
        ):
            return found
        extend = self.lexicon.extend
        prefixes: tuple[str, ...] | list[str] = words[first].stems
        while prefixes and last < len(words) and words[last].folded:
            joint = "" if starts[last] == ends[last - 1] else " "
            longer: list[str] = []
            readings: tuple[Reading, ...] = ()
            for prefix in prefixes:
                for stem in words[last].stems:
                    names, continues = extend(run := prefix + joint + stem)
                    readings += names
                    if continues:
                        longer.append(run)
            if readings:
                found.append((last, readings))
            prefixes = longer
            last += 1
        return found

    def _multiword(self, first: int, last: int, readings: tuple[Reading, ...]) -> Candidates | None:
        words = self.words[first : last + 1]
        case = self.case(first, last)
        options = self.lexicon.candidates(readings, case, self.inventory)
        if not options:
            return None
        if words[0].is_unspaced:
            scrap = _SCRAP.fullmatch("".join(self.passage.spellings[first : last + 1]))
            return None if scrap else options[""]
        if options[""].extra and (
            # Nearly every phrase is the title of something: "the end", "Yesterday was".
            words[-1].is_function
            or (words[0].is_function and self.case(first, first) != TITLE)
            or (case == ANY_CASE and options[""].capitalised and words[-1].case == LOWER)
        ):
            return None
        if case not in NAME_CASES:
            # "in that" is grammar, "the city" is not London, and "in." ends a sentence.
            content = [word for word in words if word.is_lexical and not word.is_function]
            if not content or (options[""].capitalised and len(content) < len(words)):
                return None
        if (
            first
            and words[0].folded in english.GREETING_OPENERS
            and words[-1].folded in english.TIMES_OF_DAY
            and self.words[first - 1].folded in english.DETERMINERS
        ):
            return None
        if words[-1].ends_sentence and len(words) == 2 and words[0].case == LOWER:
            return None
        if not self._tags:
            return options[""]
        noun, verb, adjective, _ = range(len(POS))
        # "at home" is a noun in the dictionary, and hardly ever in text.
        nominal = 0.0 if words[0].is_function else max(self._tags[last][noun], self._tags[first][noun])
        fit = {
            "n": 1.0 if case == TITLE else nominal,
            "v": self._tags[first][verb],
            "a": 0.3 + 0.3 * self._tags[last][adjective],
            "r": 0.4,
        }
        pos = max(filter(None, options), key=fit.__getitem__)
        return options[pos] if fit[pos] >= _PLAUSIBLE else None

    def _is_content(self, token: int, word: Word) -> bool:
        if word.is_unspaced:
            return not (word.is_function or _SCRAP.fullmatch(word.folded))
        if token + 1 < len(self.words) and self.words[token + 1].folded == english.NEGATION:
            return False
        if not self._tags:
            return not word.is_function
        tags = self._tags[token]
        # "US" and "WHO" are names, unless their neighbours shout too.
        if word.case == UPPER and sum(each.case == UPPER for each in self.words[max(0, token - 1) : token + 2]) == 1:
            return True
        if word.is_function:
            return tags[0] >= _SURE
        return tags[CLOSED] < 0.5 or self.case(token, token) == TITLE
