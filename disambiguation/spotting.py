"""Finds the fragments of a passage that name something, with their candidates."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from math import log1p

import numpy as np
import regex

from shinar.disambiguation import english, grammar
from shinar.disambiguation.candidates import ANY_CASE, LOWER, NAME_CASES, TITLE, UPPER, Candidates
from shinar.disambiguation.encoder import Marked
from shinar.disambiguation.lexicon import Lexicon, Reading, Word
from shinar.disambiguation.tagger import CLOSED
from shinar.disambiguation.tokens import Passage
from shinar.release.arrays import Array
from shinar.release.names import FUNCTION_WORD, LITERAL, POS

_INSIDE_A_CLAUSE = frozenset(",;&/%")
# Kana this short is nearly always a particle or an ending, and one Thai letter is no word.
_SCRAP = regex.compile(r"\p{Hiragana}{1,2}|[\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]\p{M}*")
# How sure the tagger must be that a listed function word is a noun here: "a can", "his will".
_SURE = 0.8
# A multiword is taken unless the tagger nearly rules out its part of speech.
_PLAUSIBLE = 0.15
# Below this, the ranker chooses the part of speech too.
_SETTLED = 0.98
_SHORT_HEADLINE_WORDS, _HEADLINE_WORDS = 3, 5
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


class Spotter:
    """One passage, analysed."""

    def __init__(self, lexicon: Lexicon, passage: Passage, inventory: str | None = None) -> None:
        self.lexicon = lexicon
        self.passage = passage
        self.inventory = inventory
        self.words = lexicon.words(passage.spellings)
        self.sentences = list(accumulate([word.ends_sentence for word in self.words], initial=0))
        self.capitals = [token for token, word in enumerate(self.words) if word.case in NAME_CASES]
        self._posteriors = lexicon.tagger.tag([word.emission for word in self.words]) if lexicon.tagger else None
        if self._posteriors is not None:
            # The corpus has few imperatives, and recipes have little else: "Season the stock".
            for token in self.capitals:
                if (
                    token + 1 < len(self.words)
                    and self.words[token + 1].folded in english.OBJECTS
                    and self._opens(token)
                ):
                    self._posteriors[token, POS.index("v")] += 4 * self._posteriors[token, POS.index("n")]
        self._tags: list[list[float]] = [] if self._posteriors is None else self._posteriors.tolist()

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

    def odds(self, tokens: Array) -> Array:
        """For each token and part of speech: the tagger's probability, or else a factor for the priors."""
        if self._posteriors is not None:
            found: Array = self._posteriors[tokens, : len(POS)]
            return found
        if self.lexicon.lang in grammar.CAPITALISES_NOUNS:
            by_case = {TITLE: grammar.NOMINAL, LOWER: grammar.NOT_NOUN}
            return np.array([by_case.get(self.case(token, token), grammar.EVEN) for token in tokens.tolist()])
        hints = grammar.HINTS.get(self.lexicon.lang, {})
        before = (
            self.words[token - 1 - (self.words[token - 1].folded == "'" and token > 1)] for token in tokens.tolist()
        )
        return np.array([hints.get(word.folded, grammar.EVEN) for word in before])

    def mention(self, first: int, last: int, candidates: Candidates) -> Mention:
        starts, ends = self.passage.starts, self.passage.ends
        return Mention(starts[first], ends[last], first, last, candidates)

    def hashes(self) -> Array:
        return np.array([word.hash for word in self.words])

    def readings(self, first: int, last: int) -> tuple[Reading, ...]:
        """The names that exactly these tokens may be."""
        return self.words[first].readings if first == last else dict(self._multiwords(first)).get(last, ())

    def case(self, first: int, last: int) -> int:
        case = self.words[first].case
        named = last > first and self.words[last].case in NAME_CASES
        if (named or case in NAME_CASES) and self.sentences[first] in self._headlines:
            return ANY_CASE
        if named:
            return TITLE
        if case == TITLE and self._opens(first) and self.words[first].folded not in self._only_as_names:
            return TITLE if self.lexicon.lang == "en" and self._speaks(first) else ANY_CASE
        return case

    @cached_property
    def _headlines(self) -> set[int]:
        """The sentences in capitals or in title case, where a capital marks no name."""
        found = set()
        for sentence, count in Counter([self.sentences[token] for token in self.capitals]).items():
            if count >= _SHORT_HEADLINE_WORDS:
                words = self.words[bisect_left(self.sentences, sentence) : bisect_right(self.sentences, sentence)]
                plain = [word for word in words if word.is_lexical and word.case not in NAME_CASES]
                # A few capitalised words may as well be a name, unless each is a common word.
                worded = count >= _HEADLINE_WORDS or all(
                    self.lexicon.is_common(word) for word in words if word.is_lexical
                )
                if worded and all(word.is_function and len(word.folded) <= 3 for word in plain):
                    found.add(sentence)
        return found

    @cached_property
    def vocabulary(self) -> set[str]:
        return {word.folded for word in self.words}

    @cached_property
    def _only_as_names(self) -> set[str]:
        """The words that have a capital by themselves in the middle of a sentence, and never lack it."""
        after_capitals = {token + 1 for token in self.capitals}
        inside = {
            self.words[token].folded
            for token in self.capitals
            if not (token in after_capitals or self._opens(token) or self.sentences[token] in self._headlines)
        }
        return inside and inside - {word.folded for word in self.words if word.case == LOWER}

    def _speaks(self, token: int) -> bool:
        """Whether a word with no article and no ending is quoted, as only a name is: "Apple said"."""
        word, following = self.words[token], self.words[token + 1 : token + 2]
        plain = len(word.readings) == 1 and not word.is_function and word.folded not in english.SPEAKERS
        return plain and any(each.folded in english.REPORTING for each in following)

    def _opens(self, token: int) -> bool:
        """Whether any word would have a capital here: after a full stop, bullet, quote or emoji, or on a new line."""
        if not token or "\n" in self.passage.gap(token):
            return True
        before = self.passage.spellings[token - 1]
        if before == "." and token > 1 and not self.words[token].is_function:
            # The full stop of an initial, or of "Mr.".
            short = self.words[token - 2]
            initial = len(short.folded) == 1 and (token == 2 or bool(self.passage.gap(token - 2)))
            if short.case == TITLE and (initial or short.folded in grammar.ABBREVIATED_TITLES):
                return False
        return not (before[-1].isalnum() or self.words[token - 1].is_lexical or before in _INSIDE_A_CLAUSE)

    def likeliest_pos(self, token: int, options: dict[str, Candidates], *, alone: bool = False) -> Candidates:
        """The candidates of the tagger's part of speech. Where it is unsure and not `alone`, those of all."""
        if len(options) == 2 or not self._tags:
            return options[""]
        tags, best, most, total = self._tags[token], "", -1.0, 0.0
        for place, pos in enumerate(POS):
            if pos in options:
                total += tags[place]
                if tags[place] > most:
                    best, most = pos, tags[place]
        return options[best if alone or most >= _SETTLED * total else ""]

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
