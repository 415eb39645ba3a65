"""Bags of words by which the aligner compares concepts: of their definitions, their neighbours and their ancestors."""

import numpy as np
from scipy import sparse

from shinar.kg.database import Database, column_batches, count, scratch_folder
from shinar.kg.spill import blocks, matrix_of, stacked, undirected
from shinar.release.arrays import Array

_ANCESTOR_LEVELS = 3
_STEMS = """
    CREATE TABLE stems AS SELECT stem, row_number() OVER (ORDER BY stem) - 1 AS term,
        ln((SELECT count(*) + 20 FROM nodes) / count(DISTINCT node)) AS idf FROM node_terms GROUP BY stem"""
_TERMS = "SELECT node, term, idf FROM node_terms JOIN stems USING (stem) WHERE field = '{}'"


class Bags:
    """Needs the tables of align.sql."""

    def __init__(self, db: Database) -> None:
        db.execute(_STEMS)
        scratch, size, terms = scratch_folder(db), count(db, "nodes"), count(db, "stems") + 1
        self._gloss, self._qualifier, self._category, self._headword, self._synonym = (
            matrix_of(scratch, np.float32, size, terms, column_batches(db, _TERMS.format(field)))
            for field in ("gloss", "qualifier", "category", "headword", "synonym")
        )
        self._neighbours = undirected(scratch, size, column_batches(db, "SELECT a, b FROM node_edges"))
        is_a = column_batches(db, "SELECT a, b FROM node_edges WHERE is_a")
        self._parents = matrix_of(scratch, np.float32, size, size, is_a).whole()
        parts = list(blocks(np.arange(size)))
        names = (self._headword[rows] + self._synonym[rows] for rows in parts)
        self._names = stacked(scratch, np.float32, terms, names).whole()
        offered = (_unit(self._names[rows]) + 0.5 * _unit(self._gloss[rows] + self._category[rows]) for rows in parts)
        self._offered = stacked(scratch, np.float32, terms, offered).whole()

    def similarities(self, ours: Array, theirs: Array) -> dict[str, Array]:
        """Cosines for the most part, for each pair of nodes."""
        their_names, headword, qualifier = self._names[theirs], self._headword[ours], self._qualifier[ours]
        # That they share a name is known already.
        shared = self._names[ours].multiply(their_names).sign()
        own = self._own(ours), self._own(theirs) + 0.5 * self._headword[theirs]
        definitions = [_unit(bag - bag.multiply(shared)) for bag in own]
        offered = (self._neighbours[side] @ self._offered for side in (ours, theirs))
        around = [_unit(bag - bag.multiply(shared)) for bag in offered]
        above = _unit(self._ancestors(theirs))
        qualified = np.diff(qualifier.indptr) > 0
        explained = _dot(qualifier, definitions[1] + above + their_names) > 0
        near = _dot(qualifier, around[1]) > 0
        return {
            "headword_explained": _dot(headword, (their_names + self._gloss[theirs]).sign())
            / np.maximum(headword.sum(axis=1), 1e-9),
            "definitions": np.sqrt(_dot(definitions[0], definitions[1])),
            "ancestors": np.sqrt(_dot(definitions[0], above)),
            "their_neighbours": np.sqrt(_dot(definitions[0], around[1])),
            "our_neighbours": np.sqrt(_dot(around[0], definitions[1])),
            "neighbours": np.sqrt(_dot(around[0], around[1])),
            "qualifier_fits": explained,
            "qualifier_foreign": qualified & ~explained & ~near,
            "qualifier": qualified,
        }

    def _own(self, nodes: Array) -> sparse.csr_array:
        return (
            self._gloss[nodes] + 2 * self._qualifier[nodes] + 0.7 * self._category[nodes] + 0.5 * self._synonym[nodes]
        )

    def _ancestors(self, nodes: Array) -> sparse.csr_array:
        level, bag = self._parents[nodes], sparse.csr_array((len(nodes), self._gloss.width), dtype=np.float32)
        for height in range(_ANCESTOR_LEVELS):
            level, bag = level @ self._parents, bag + 0.6**height * (level @ self._names)
        return bag


def _unit(rows: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array(1 / np.maximum(np.sqrt(_dot(rows, rows)), 1e-9)) @ rows


def _dot(left: sparse.csr_array, right: sparse.csr_array) -> Array:
    return np.asarray(left.multiply(right).sum(axis=1)).ravel()
