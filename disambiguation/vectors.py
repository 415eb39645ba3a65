"""Synset vectors, and the heads that map a mention's surroundings to a query among them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from shinar.disambiguation.compiled import vectorised
from shinar.disambiguation.context import Context
from shinar.release.arrays import Array, load_array, save_arrays

# Each vector has length SCALE, in 8-bit integers, with its principal components first.
DIMENSIONS = 512
SCALE = 300
# The head of mode `fast` reads the first components of its neighbours' vectors, and scores with the first of its own.
NEIGHBOURS = "neighbours"
READ = 192
SCORED = 256

# The mentions on either side that are near, and those that give the topic.
_NEAR, _WIDE = 2, 8
_LEAST_PRIOR = 0.03
# A cosine of a tenth is a feature of 1.
_USUAL = SCALE / 10


class Head(NamedTuple):
    weights: Array
    bias: Array

    def queries(self, inputs: Array) -> Array:
        queries: Array = inputs @ self.weights + self.bias
        return queries


def save_head(export: Path, name: str, head: Head) -> None:
    save_arrays(export, f"head.{name}", **head._asdict())


def load_head(export: Path, name: str) -> Head:
    return Head(*(load_array(export, f"head.{name}.{part}") for part in Head._fields))


@vectorised
def term_vectors(context: Context, vectors: Array) -> Array:
    """Each term's mean candidate, by the priors."""
    terms = np.zeros((len(context.lemma), READ), np.float32)
    for term in range(len(terms)):
        for each in context.candidates[context.indptr[term] : context.indptr[term + 1]]:
            if each.prior >= _LEAST_PRIOR:
                add_to(terms[term], vectors[each.synset], np.float32(each.prior / SCALE))
    return terms


@vectorised
def surroundings(context: Context, terms: Array, mentions: Array) -> Array:
    """For each of some mentions: the mention before it and the one after, the near ones, and the wider ones."""
    found = np.zeros((len(mentions), 4, READ), np.float32)
    for row, mention in enumerate(mentions):
        for other in range(max(0, mention - _WIDE), min(len(context.term), mention + _WIDE + 1)):
            term = context.term[other]
            if context.lemma[term] != context.lemma[context.term[mention]]:
                apart = abs(other - mention) if context.sentence[other] == context.sentence[mention] else _WIDE
                if apart == 1:
                    add_to(found[row, int(other > mention)], terms[term], np.float32(1))
                if apart <= _NEAR:
                    add_to(found[row, 2], terms[term], np.float32(0.5 / _NEAR))
                add_to(found[row, 3], terms[term], np.float32(0.5 / _WIDE))
    return found


@vectorised
def write_likeness(
    context: Context, vectors: Array, mentions: Array, terms: Array, around: Array, columns: Array
) -> None:
    """Each candidate's product with the mean of the near mentions, of the wider ones, and of the passage's terms."""
    total, topic = np.zeros(READ, np.float32), np.empty(READ, np.float32)
    for term in terms:
        add_to(total, term, np.float32(1))
    for row, mention in enumerate(mentions):
        term = context.term[mention]
        for place in range(READ):
            topic[place] = (total[place] - terms[term, place]) / np.float32(len(terms) + 2 * _WIDE)
        for place in range(context.starts[mention + 1] - context.starts[mention]):
            vector, own = (
                vectors[context.candidates[context.indptr[term] + place].synset],
                columns[context.starts[mention] + place],
            )
            own[0], own[1] = dot(around[row, 2], vector) / _USUAL, dot(around[row, 3], vector) / _USUAL
            own[2] = dot(topic, vector) / _USUAL


@vectorised
def write_fits(context: Context, vectors: Array, offset: int, mentions: Array, queries: Array, column: Array) -> None:
    """Each candidate's product with its mention's query, less their mean, which a candidate with no vector gets."""
    for row, mention in enumerate(mentions):
        own = column[context.starts[mention] : context.starts[mention + 1]]
        first, total, known = context.indptr[context.term[mention]], 0.0, 0
        for place in range(len(own)):
            own[place] = dot(queries[row], vectors[context.candidates[first + place].synset][offset:]) / SCALE
            total += own[place]
            known += own[place] != 0
        for place in range(len(own)):
            if own[place] != 0:
                own[place] -= total / known


@vectorised
def dot(query: Array, vector: Array) -> np.float32:
    """Over the query's length."""
    total = np.float32(0)
    for place in range(len(query)):
        total += query[place] * np.float32(vector[place])
    return total


@vectorised
def add_to(total: Array, vector: Array, weight: np.float32) -> None:
    for place in range(len(total)):
        total[place] += weight * np.float32(vector[place])
