"""What the tagged words of English sentences became in their translations."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from shinar.disambiguation import grammar
from shinar.disambiguation.disambiguator import Disambiguator
from shinar.disambiguation.parallel.aligner import LINKED, Aligner, link_matrix
from shinar.disambiguation.parallel.pairs import parse_pharaoh
from shinar.disambiguation.parallel.words import Words, dictionary_form
from shinar.kg.gaps.sentences import Sentence
from shinar.ontology.languages import CAPITALISES_NOUNS
from shinar.release.arrays import Array
from shinar.release.names import ALIAS, POS, fold

_MOST_WORDS = 4


@dataclass(slots=True)
class Votes:
    """Of one synset."""

    # The sentences that have it.
    sentences: int = 0
    # By lemma: in how many it was the translation, and the sum of the aligner's probabilities.
    counts: Counter[str] = field(default_factory=Counter)
    weights: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))


class Tally(defaultdict[int, Votes]):
    def __init__(self) -> None:
        super().__init__(Votes)

    def add(self, synset: int, lemma: str | None, chance: float) -> None:
        votes = self[synset]
        votes.sentences += 1
        if lemma:
            votes.counts[lemma] += 1
            votes.weights[lemma] += chance


class Reader:
    def __init__(self, disambiguator: Disambiguator, lang: str) -> None:
        self._aligner = Aligner(disambiguator, ("en", lang))
        self._lexicon = disambiguator.lexicon(lang, False)
        self._lemma = lru_cache(1 << 16)(self._find_lemma)

    def read(
        self, sentence: Sentence, translation: str, alignment: str | None = None
    ) -> list[tuple[int, str | None, float]]:
        """For each tagged word: its synset, the lemma of its translation if that is clear, and how surely."""
        if not (words := self._aligner.words(sentence.text, translation)):
            return []
        if alignment is None:
            chances = self._aligner.chances(*words)
        else:
            chances = link_matrix(*words, parse_pharaoh(alignment, sentence.text, translation))
        return list(self._translations(sentence, *words, chances))

    def _translations(
        self, sentence: Sentence, source: Words, target: Words, chances: Array
    ) -> Iterator[tuple[int, str | None, float]]:
        ours, theirs = np.array(source.bounds()), target.bounds()
        content, its_content = (each.kinds()[:, :2].sum(1) == 0 for each in (source, target))
        for start, end, synset in sentence.uses:
            own = (ours[:, 0] < end) & (ours[:, 1] > start)
            best = chances[own].max(0, initial=0)
            found = np.flatnonzero((best >= LINKED) & its_content)
            # "Klimakonferenz" is not "conference", and neither is the translation of "conference-goer".
            shared = (chances[content & ~own][:, found] >= LINKED).any()
            inside = (ours[own, 0] < start).any() or (ours[own, 1] > end + len("'s")).any()
            between = its_content[found[0] : found[-1] + 1] if len(found) else found
            if shared or inside or not 0 < len(between) <= _MOST_WORDS or between.sum() > len(found):
                yield synset, None, 0.0
            else:
                spelling = target.spotter.passage.text[theirs[found[0]][0] : theirs[found[-1]][1]]
                pos = POS[self._lexicon.index.pos[synset]]
                named = sentence.text[start].isupper() and bool(self._lexicon.index.is_entity[synset])
                yield synset, self._lemma(spelling, pos, named, not found[0]), float(best[found].mean())

    def _find_lemma(self, spelling: str, pos: str, named: bool, opens: bool) -> str | None:
        """As the lexicon spells it, if it has the word in this part of speech."""
        lexicon, index, lang = self._lexicon, self._lexicon.index, self._lexicon.lang
        article, mark, rest = spelling.replace("’", "'").partition("'")
        if mark and rest and lexicon.words([article])[0].is_function:
            spelling, opens = rest, False
        capital = named or (pos == "n" and lang in CAPITALISES_NOUNS)
        if opens and not capital and spelling[1:].islower():
            spelling = spelling.lower()
        if lang in CAPITALISES_NOUNS and capital != spelling.split()[-1][0].isupper():
            return None
        # Elsewhere, a name has few endings and a lemmatiser would take it for a common word.
        lemma = spelling if named and lang not in CAPITALISES_NOUNS else dictionary_form(spelling, lang)
        listed = False
        for folded in dict.fromkeys([fold(lemma), fold(spelling)]):
            name = lexicon.name(folded)
            for synset, _, flags, _, _ in () if name is None else index.senses(name):
                listed = listed or not flags & ALIAS
                for known in index.lemmas(synset, lang) if POS[index.pos[synset]] == pos else ():
                    if fold(known) == folded and known[0].isupper() == spelling[0].isupper():
                        return known
        # The lemmatiser takes a participle for its verb, and a noun for the verb that it looks like.
        if pos != "v" and (
            lemma[0].isupper() != spelling[0].isupper() or grammar.is_conjugated(fold(spelling), fold(lemma), lang)
        ):
            return spelling
        return None if listed and pos == "v" else lemma
