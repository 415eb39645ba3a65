"""How likely each proposed word is to name a synset, from both routes' evidence."""

from collections.abc import Iterator
from functools import cache
from math import log1p
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from shinar.disambiguation.lemmas import has_lemmatiser, is_known
from shinar.disambiguation.parallel.aligner import Layer
from shinar.kg.gaps.pivots import Pivots
from shinar.kg.gaps.votes import Votes
from shinar.kg.sources.filled import Filled
from shinar.release.arrays import Array
from shinar.release.names import POS, NameIndex, fold, plain

WEIGHTS = Path(__file__).with_name("judge.json")

_FEWEST_LANGUAGES, _MOST_PIVOTED = 2, 6
# A corpus may have a word thousands of times, and its aligner repeats its mistakes.
_MOST_SENTENCES = 20
# For a word that no sentence was translated with. Where many languages share an ambiguity, they all err together.
_UNSEEN = 0.5
# The network gives the probability that a dictionary would list the word. One that it would not may still be right.
_UNLISTED_RIGHT, _UNLISTED_SLOPE = 0.35, 0.43


class Proposals(NamedTuple):
    lemmas: list[str]
    # A row of features for each. The last two columns come from the synsets' vectors.
    rows: Array
    languages: list[list[str]]


@cache
def load_layer() -> Layer:
    return Layer(*(np.array(part, np.float32) for part in msgspec.json.decode(WEIGHTS.read_bytes())))


class Judge:
    def __init__(self, index: NameIndex, vectors: Array | None, lang: str) -> None:
        self._index, self._vectors, self._lang = index, vectors, lang
        self._pivots = Pivots(index, lang)

    def senses(self, synset: int, votes: Votes, least: float) -> Iterator[Filled]:
        """The new names whose confidence is at least `least`, best first."""
        index, (lemmas, rows, languages) = self._index, self.proposals(synset, votes)
        if not lemmas:
            return
        taken, listed = {fold(name) for name in index.lemmas(synset, self._lang)}, load_layer()(rows)
        listed *= [1 if lemma in votes.counts else _UNSEEN for lemma in lemmas]
        unlisted = _UNLISTED_RIGHT + _UNLISTED_SLOPE * listed
        # Where people have named the synset, we know that they did not list the word.
        chances = (unlisted if taken else listed + (1 - listed) * unlisted).tolist()
        for chance, lemma, langs in sorted(zip(chances, lemmas, languages, strict=True), reverse=True):
            if chance >= least and fold(lemma) not in taken:
                taken.add(fold(lemma))
                count = votes.counts[lemma]
                evidence = [f"the translation in {count} of {votes.sentences} sentences"] * bool(count)
                evidence += [f"a translation of the names in {', '.join(langs)}"] * bool(langs)
                english = f"{index.label(synset, 'en')}: {index.gloss(synset, 'en')}"
                yield Filled(index.ids[synset], lemma, round(chance, 3), "; ".join(evidence), english)

    def proposals(self, synset: int, votes: Votes) -> Proposals:
        """They do not depend on the names that the synset has in the language."""
        index, lang, pos = self._index, self._lang, POS[self._index.pos[synset]]
        support, languages = self._pivots.support(synset)
        strength = {word: sum(each.values()) for word, each in support.items()}
        agreed = [word for word, each in support.items() if len(each) >= _FEWEST_LANGUAGES]
        lemmas = [*dict.fromkeys([*votes.counts, *sorted(agreed, key=lambda w: (-strength[w], w))[:_MOST_PIVOTED]])]
        if not lemmas:
            return Proposals([], np.empty(0), [])
        english = index.lemmas(synset, "en")
        # A translator gives a word's commonest sense far too often.
        meanings = [self._pivots.senses("en", name, pos) for name in english[:3]]
        usual = [each.get(synset, 0) / (sum(each.values()) or 1) for each in meanings] or [0]
        scale = min(1, _MOST_SENTENCES / max(1, votes.sentences))
        common = [usual[0], max(usual), log1p(languages) - 3, votes.sentences > 0, log1p(scale * votes.sentences)]
        common += [pos == "n", pos == "v", index.is_entity[synset], " " in "".join(english[:1])]
        strongest, heaviest = max(strength.values(), default=1), max(votes.weights.values(), default=1)
        rows = []
        for lemma in lemmas:
            by_language, weight = support.get(lemma, {}), votes.weights.get(lemma, 0)
            others = [each for each in self._pivots.senses(lang, lemma, pos) if each != synset]
            likeness = max((_likeness(lemma, name) for name in english[:3]), default=0)
            translated = [log1p(scale * weight), weight / max(1, votes.sentences), weight / heaviest]
            pivoted = [log1p(len(by_language)), len(by_language) / max(1, languages), log1p(strength.get(lemma, 0))]
            pivoted += [strength.get(lemma, 0) / strongest, by_language.get("en", 0)]
            word = [bool(others), log1p(len(others)), " " in lemma, likeness, likeness == 1]
            word += [has_lemmatiser(lang) and is_known(lemma, lang)]
            rows.append([*common, *translated, *pivoted, *word, *self._nearness(synset, others)])
        return Proposals(lemmas, np.array(rows, np.float32), [sorted(support.get(each, ())) for each in lemmas])

    def _nearness(self, synset: int, others: list[int]) -> tuple[float, float]:
        """Whether it is known, and the cosine with the nearest of the word's other senses."""
        if self._vectors is None or not others:
            return 0, 0
        rows = self._vectors[[synset, *others]].astype(np.float32)
        rows /= np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9
        return 1, 2 * float((rows[1:] @ rows[0]).max())


def _likeness(word: str, other: str) -> float:
    """Dice's coefficient of their letter pairs."""
    texts = (f" {plain(fold(each)).replace('k', 'c')} " for each in (word, other))
    ours, theirs = ({text[n : n + 2] for n in range(len(text) - 1)} for text in texts)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))
