"""Edges from each synset to the senses of the words in its glosses.

Taking each word's first sense would tie every financial gloss that says "bank" to the river's.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shinar.disambiguation.candidates import CANDIDATE, Candidates
from shinar.disambiguation.compiled import compiled
from shinar.disambiguation.matrices import Csr, load_csr
from shinar.disambiguation.signatures import RESTART
from shinar.release.arrays import Array, load_array

_SURE = 0.95
_MOST_CANDIDATES = 10
_PRIOR_POWER = 0.7
# An overlap this small is chance, and leaves the choice to the prior.
_CHANCE = 1e-7


class Links(NamedTuple):
    """For each word of a gloss, the gloss's synset and the word's candidates, likeliest first."""

    source: Array
    indptr: Array
    synset: Array
    prior: Array


def links_of(sources: Sequence[int], words: Sequence[Candidates]) -> Links:
    packed = [word.packed[: _MOST_CANDIDATES * CANDIDATE.itemsize] for word in words]
    records = np.frombuffer(b"".join(packed), CANDIDATE)
    indptr = np.cumsum([0, *map(len, packed)]) // CANDIDATE.itemsize
    return Links(np.array(sources, np.int32), indptr, records["synset"].copy(), records["prior"].copy())


def sure_edges(links: Links) -> Array:
    firsts = links.indptr[:-1]
    return np.column_stack([links.source, links.synset[firsts]])[links.prior[firsts] >= _SURE]


def chosen_edges(export: Path, links: Links) -> Array:
    """Each word's candidate whose signature overlaps most with the gloss's synset's, weighed by its prior."""
    degrees = np.maximum(1, np.diff(load_array(export, "graph.indptr")))
    return np.column_stack([links.source, _choose(links, load_csr(export, "signatures"), degrees)])


@compiled
def _choose(links: Links, signatures: Csr, degrees: Array) -> Array:
    chosen = links.synset[links.indptr[:-1]]
    near = np.zeros(len(degrees), np.float32)
    current = -1
    for word, source in enumerate(links.source):
        if links.prior[links.indptr[word]] >= _SURE:
            continue
        if source != current:
            if current >= 0:
                near[signatures.indices[signatures.indptr[current] : signatures.indptr[current + 1]]] = 0
                near[current] = 0
            for entry in range(signatures.indptr[source], signatures.indptr[source + 1]):
                near[signatures.indices[entry]] = signatures.weights[entry] / degrees[signatures.indices[entry]]
            near[source], current = RESTART / degrees[source], source
        best = 0.0
        for candidate in range(links.indptr[word], links.indptr[word + 1]):
            synset = links.synset[candidate]
            overlap = RESTART * near[synset]
            for entry in range(signatures.indptr[synset], signatures.indptr[synset + 1]):
                overlap += signatures.weights[entry] * near[signatures.indices[entry]]
            score = (overlap + _CHANCE) * links.prior[candidate] ** _PRIOR_POWER
            if score > best:
                best, chosen[word] = score, synset
    return chosen
