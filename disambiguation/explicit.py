"""Explicit vectors, whose dimensions are synsets, and so read the same in every language. They are made on demand."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from shinar.disambiguation.matrices import Matrix, load_matrix
from shinar.disambiguation.signatures import RESTART
from shinar.disambiguation.specificity import LEAST, lexical_specificity, weighted_overlap
from shinar.ontology.vocabulary import IS_A
from shinar.release.arrays import Array, load_array
from shinar.release.relations import KINDS, Relations, inverse

_LONGEST = 1000
# Of the pages that mention a synset, those that make its sub-corpus.
_MOST_PAGES = 100
_KIN = [each for name in IS_A for each in (KINDS[name], inverse(KINDS[name]))]


class Vector(NamedTuple):
    # Heaviest first.
    synsets: Array
    weights: Array


def _ranked(synsets: Array, weights: Array, least: float = 0) -> Vector:
    order = np.lexsort((synsets, -weights))[: min(_LONGEST, np.count_nonzero(weights > least))]
    return Vector(synsets[order], weights[order])


def _sum_of(rows: sparse.csr_array) -> tuple[Array, Array]:
    places, which = np.unique(rows.indices, return_inverse=True)
    return places, np.bincount(which, rows.data, len(places))


class Explicit:
    def __init__(self, export: Path, synsets: int, names: int) -> None:
        self._export = export
        self._size = synsets
        self._names = names
        self._relations = Relations(export)
        self.vector = lru_cache(4096)(self._vector)

    def similarity(self, method: str, one: int, other: int) -> float:
        """NaN if either has no vector."""
        ours, theirs = self.vector(method, one).synsets, self.vector(method, other).synsets
        return weighted_overlap(ours, theirs) if len(ours) and len(theirs) else np.nan

    def _vector(self, method: str, synset: int) -> Vector:
        make = {"signature": self._signature, "sew": self._of_synsets, "sew-pages": self._of_pages}
        return make.get(method, self._unified)(synset)

    @cached_property
    def _matrices(self) -> dict[str, Matrix]:
        widths = {"synsets": self._size, "pages": self._size, "nouns": self._names, "clusters": self._size}
        return {name: load_matrix(self._export, f"sew.{name}", width) for name, width in widths.items()}

    @cached_property
    def _totals(self) -> dict[str, tuple[Array, float]]:
        """Each column's sum, and the matrix's. That of `pages` is the number of mentions in a page."""
        totals = {name: load_array(self._export, f"sew.{name}.totals") for name in self._matrices}
        return {name: (each, float(each.sum())) for name, each in totals.items()}

    @cached_property
    def _signatures(self) -> Matrix:
        return load_matrix(self._export, "signatures", self._size)

    def _signature(self, synset: int) -> Vector:
        row = self._signatures[[synset]]
        # A walk is at its start at least as often as it restarts.
        return _ranked(np.append(row.indices, synset), np.append(row.data, max(RESTART, row.data.max(initial=0))))

    def _specific(self, name: str, places: Array, counts: Array) -> Array:
        totals, whole = self._totals[name]
        return lexical_specificity(counts, counts.sum(), totals[places], whole)

    def _of_pages(self, synset: int) -> Vector:
        """The pages that mention it. One that none mentions borrows from its hypernyms and hyponyms."""
        rows = self._matrices["pages"][[synset]]
        if not rows.nnz:
            relations = self._relations
            edges = slice(*relations.indptr[synset : synset + 2])
            rows = self._matrices["pages"][relations.target[edges][np.isin(relations.kind[edges], _KIN)]]
        pages, counts = _sum_of(rows)
        return _ranked(pages, self._specific("pages", pages, counts))

    def _sub_corpus(self, name: str, synset: int) -> tuple[Array, Array]:
        pages = np.union1d(self.vector("sew-pages", synset).synsets[:_MOST_PAGES], [synset]).astype(np.int64)
        return _sum_of(self._matrices[name][pages])

    def _of_synsets(self, synset: int) -> Vector:
        """SEW's: the synsets that are mentioned in the same pages."""
        synsets, counts = self._sub_corpus("synsets", synset)
        return _ranked(synsets, self._specific("synsets", synsets, counts), LEAST)

    def _unified(self, synset: int) -> Vector:
        """NASARI's and MUFFIN's: the hypernyms that several of its sub-corpus's specific nouns have in common."""
        nouns, counts = self._sub_corpus("nouns", synset)
        members = self._matrices["clusters"][nouns]
        clusters, sharing = _sum_of(members[self._specific("nouns", nouns, counts) > LEAST])
        every, sums = _sum_of(sparse.csr_array(members.multiply(counts[:, None])))
        clusters = clusters[sharing > 1]
        weights = lexical_specificity(
            sums[np.searchsorted(every, clusters)],
            counts.sum(),
            self._totals["clusters"][0][clusters],
            self._totals["nouns"][1],
        )
        return _ranked(clusters, weights, LEAST)
