"""A passage's mentions as arrays, for the compiled rankers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shinar.disambiguation.candidates import CANDIDATE, Candidates
from shinar.disambiguation.spotting import Mention, Spotter
from shinar.release.arrays import Array


class Context(NamedTuple):
    """Mentions with the same candidates share one *term*, so that a repeated word is worked on once."""

    # By mention.
    term: Array
    first: Array
    last: Array
    wanted: Array
    sentence: Array
    # A ranker has a row for each candidate of each mention. This is where each mention's start.
    starts: Array
    # By term.
    lemma: Array
    linked: Array
    weight: Array
    indptr: Array
    # The CANDIDATE records of every term.
    candidates: Array


class Ranking(NamedTuple):
    # By row: the probability that the candidate is right, if one is.
    scores: Array
    # By mention: the best candidate, and the probability that none is right.
    best: Array
    absent: Array


def context_of(spotter: Spotter, mentions: Sequence[Mention]) -> Context:
    terms: dict[Candidates, int] = {}
    term = np.array([terms.setdefault(each.candidates, len(terms)) for each in mentions])
    sizes = np.array([0, *[len(each.synsets) for each in terms]])
    starts = np.zeros(len(term) + 1, np.int64)
    sizes[1:][term].cumsum(out=starts[1:])
    return Context(
        term,
        np.array([each.first for each in mentions]),
        np.array([each.last for each in mentions]),
        np.array([each.wanted for each in mentions]),
        np.array([spotter.sentences[each.first] for each in mentions]),
        starts,
        np.array([each.lemma for each in terms]),
        np.array([each.linked for each in terms]),
        np.array([each.weight for each in terms]),
        sizes.cumsum(),
        np.frombuffer(b"".join([each.packed for each in terms]), CANDIDATE),
    )
