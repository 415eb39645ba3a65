"""Shared in-links: whether the pages that link to a candidate also link to the passage's other words.

A signature keeps too few of a much-linked page's neighbours to tell.
"""

import numpy as np

from shinar.disambiguation.compiled import compiled
from shinar.disambiguation.context import Context
from shinar.disambiguation.features import COCITED, COCITED_MOST, Network, Voters
from shinar.release.arrays import Array

_LEAST_BELIEF = 0.2
# Pages with more links than this say little, and would take most of the time.
_MOST_EDGES = 3000
_WORD_SHARE = 0.5
_CHANCE = 0.02


@compiled
def write_cocitation(
    context: Context, network: Network, voters: Voters, asked: Array, rows: Array, shared: Array
) -> None:
    """Each page's likeness to the passage is the cosine of their links. A candidate gets that of its neighbours.

    `shared` has a zero for each synset, before and after.
    """
    edges, neighbours = network.graph.indptr, network.graph.indices
    given = np.zeros(len(context.candidates), np.float32)
    for term in range(len(context.lemma)):
        for voter in range(context.indptr[term], context.indptr[term + 1]):
            synset = context.candidates[voter].synset
            degree = edges[synset + 1] - edges[synset]
            if voters.belief[voter] >= _LEAST_BELIEF and 0 < degree <= _MOST_EDGES:
                given[voter] = voters.belief[voter] * np.log(4 * _MOST_EDGES / degree) / 4
                given[voter] *= 1 if context.linked[term] else _WORD_SHARE
                shared[synset] += 2 * given[voter]
                for edge in range(edges[synset], edges[synset + 1]):
                    shared[neighbours[edge]] += given[voter]
    norm = np.sqrt((given * given).sum()) + 1
    first_row = np.full(len(context.lemma), -1)
    for mention in asked:
        term = context.term[mention]
        for place in range(context.indptr[term + 1] - context.indptr[term]):
            row = rows[context.starts[mention] + place]
            if first_row[term] >= 0:
                row[COCITED : COCITED_MOST + 1] = rows[first_row[term] + place, COCITED : COCITED_MOST + 1]
                continue
            candidate = context.indptr[term] + place
            synset = context.candidates[candidate].synset
            degree, total, most = edges[synset + 1] - edges[synset], 0.0, 0.0
            step = degree // _MOST_EDGES + 1
            for edge in range(edges[synset], edges[synset + 1], step):
                page = neighbours[edge]
                if shared[page] > given[candidate] + 1e-4:
                    likeness = (shared[page] - given[candidate]) / norm / np.sqrt(20 + edges[page + 1] - edges[page])
                    total, most = total + step * likeness**3, max(most, likeness)
            row[COCITED] = np.log1p(total / (degree + 1) / _CHANCE**3) / 3
            row[COCITED_MOST] = np.log1p(most / _CHANCE)
        if first_row[term] < 0:
            first_row[term] = context.starts[mention]
    for giver in np.flatnonzero(given):
        synset = context.candidates[giver].synset
        shared[synset] = 0
        for edge in range(edges[synset], edges[synset + 1]):
            shared[neighbours[edge]] = 0
