"""Parts of speech from a hidden Markov model, whose counts come from the build's tagged corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import marisa_trie
import numpy as np

from shinar.disambiguation import english
from shinar.disambiguation.compiled import compiled
from shinar.release.arrays import Array, load_array, load_trie, row_pointers, save_arrays
from shinar.release.names import POS

# The column of `Tagger.tag` for closed classes, after those of POS.
CLOSED = len(POS)

# The lexicon's guess for a word counts as this many tagged occurrences.
_GUESS_WEIGHT = 1.5


def save_tagger(export: Path, tokens: Iterable[tuple[str, str]]) -> None:
    """Count a corpus, given as its lower-case words with their states."""
    pairs: Counter[tuple[str, str]] = Counter()
    emitted: defaultdict[str, Counter[str]] = defaultdict(Counter)
    previous = english.BOUNDARY
    for word, state in tokens:
        pairs[previous, state] += 1
        previous = state
        if " " not in word:
            emitted[word][state] += 1
    guessed = {english.open_state(pos, end, bool(end)) for pos in POS for end in ("", "s", "ed", "ing")}
    states = sorted({english.PUNCTUATION, english.NUMBER, *guessed, *(state for pair in pairs for state in pair)})
    number = {state: n for n, state in enumerate(states)}
    transitions = np.full((len(states), len(states)), 0.1)
    for (before, after), count in pairs.items():
        transitions[number[before], number[after]] += count
    words = marisa_trie.Trie(emitted)
    words.save(str(export / "tagger.marisa"))
    rows = sorted((words[word], number[s], n) for word, seen in emitted.items() for s, n in seen.items())
    word_of, state_of, counts = np.array(rows, np.int32).reshape(-1, 3).T
    indptr = row_pointers(word_of, len(words))
    save_arrays(export, "tagger", states=np.array(states), transitions=transitions, indptr=indptr)
    save_arrays(export, "tagger", state=state_of.copy(), count=counts.copy())


class Tagger:
    def __init__(self, export: Path) -> None:
        self._words = load_trie(export, "tagger")
        self._indptr = load_array(export, "tagger.indptr").data
        self._state = load_array(export, "tagger.state").data
        self._count = load_array(export, "tagger.count").data
        states = load_array(export, "tagger.states").tolist()
        self._numbers = {state: number for number, state in enumerate(states)}
        self._classes = np.array([POS.index(state[0]) if state[1:2] == ":" else CLOSED for state in states])
        counts = load_array(export, "tagger.transitions")
        # Divided by each state's own probability, so that a word needs only P(state | word).
        self._transitions = counts / counts.sum(1, keepdims=True) / (counts.sum(0) / counts.sum())

    def emission(self, word: str, guess: Mapping[str, float]) -> bytes:
        """P(state | word), packed so that a passage's words join in one step."""
        weights = np.zeros(len(self._numbers), np.float32)
        total = sum(guess.values())
        for state, weight in guess.items():
            weights[self._numbers[state]] = _GUESS_WEIGHT * weight / total
        if (seen := self._words.get(word)) is not None:
            for row in range(self._indptr[seen], self._indptr[seen + 1]):
                weights[self._state[row]] += self._count[row]
        return weights.tobytes()

    def knows(self, word: str) -> bool:
        return word in self._words

    def tag(self, emissions: list[bytes]) -> Array:
        """For each token, the probability of each part of speech and of a closed class."""
        weights = np.frombuffer(b"".join(emissions), np.float32).reshape(len(emissions), -1)
        posteriors: Array = _forward_backward(
            weights, self._transitions, self._classes, self._numbers[english.BOUNDARY]
        )
        return posteriors


@compiled
def _forward_backward(emissions: Array, transitions: Array, classes: Array, start: int) -> Array:
    length, states = emissions.shape
    forward = np.zeros((length + 1, states))
    forward[0, start] = 1.0
    for token in range(length):
        for before in range(states):
            if forward[token, before] > 0:
                for after in range(states):
                    forward[token + 1, after] += forward[token, before] * transitions[before, after]
        total = 0.0
        for state in range(states):
            forward[token + 1, state] *= emissions[token, state]
            total += forward[token + 1, state]
        for state in range(states):
            forward[token + 1, state] /= total
    posteriors = np.zeros((length, CLOSED + 1))
    backward, earlier = np.ones(states), np.ones(states)
    for token in range(length - 1, -1, -1):
        total = 0.0
        for state in range(states):
            total += forward[token + 1, state] * backward[state]
            earlier[state] = 0.0
        for after in range(states):
            if emissions[token, after] > 0:
                posteriors[token, classes[after]] += forward[token + 1, after] * backward[after] / total
                for before in range(states):
                    earlier[before] += transitions[before, after] * emissions[token, after] * backward[after]
        scale = earlier.sum()
        for state in range(states):
            backward[state] = earlier[state] / scale
    return posteriors
