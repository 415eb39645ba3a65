"""A passage's words and sentences, their parts of speech, and which capitals mark names."""

from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property
from itertools import accumulate

import numpy as np

from shinar.disambiguation import english, grammar
from shinar.disambiguation.candidates import ANY_CASE, LOWER, NAME_CASES, TITLE, Candidates
from shinar.disambiguation.lexicon import Lexicon
from shinar.disambiguation.tokens import Passage
from shinar.ontology.languages import CAPITALISES_NOUNS
from shinar.release.arrays import Array
from shinar.release.names import POS

_INSIDE_A_CLAUSE = frozenset(",;&/%")
# Below this, the ranker chooses the part of speech too.
_SETTLED = 0.98
_SHORT_HEADLINE_WORDS, _HEADLINE_WORDS = 3, 5


class Analysis:
    def __init__(self, lexicon: Lexicon, passage: Passage) -> None:
        self.lexicon = lexicon
        self.passage = passage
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

    def odds(self, tokens: Array) -> Array:
        """For each token and part of speech: the tagger's probability, or else a factor for the priors."""
        if self._posteriors is not None:
            found: Array = self._posteriors[tokens, : len(POS)]
            return found
        if self.lexicon.lang in CAPITALISES_NOUNS:
            by_case = {TITLE: grammar.NOMINAL, LOWER: grammar.NOT_NOUN}
            return np.array([by_case.get(self.case(token, token), grammar.EVEN) for token in tokens.tolist()])
        hints = grammar.HINTS.get(self.lexicon.lang, {})
        before = (
            self.words[token - 1 - (self.words[token - 1].folded == "'" and token > 1)] for token in tokens.tolist()
        )
        return np.array([hints.get(word.folded, grammar.EVEN) for word in before])

    def hashes(self) -> Array:
        return np.array([word.hash for word in self.words])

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
