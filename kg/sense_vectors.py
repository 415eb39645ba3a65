"""The dense vectors that similarity uses: from the graph, from SEW, and their blend with the encoder's."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from scipy import sparse

from shinar.disambiguation.dense import Cells
from shinar.disambiguation.matrices import load_matrix
from shinar.disambiguation.measures import DENSE, available
from shinar.disambiguation.signatures import RESTART
from shinar.disambiguation.specificity import lexical_specificity
from shinar.kg.linear import principal_components, sample_of, unit, weighted_sums
from shinar.kg.spill import blocks, row_blocks
from shinar.release.arrays import Array, appending, load_array, row_pointers, save_arrays
from shinar.release.names import POS

_DIMENSIONS = 256
_BLENDED = 512
# The graph's axes are found from the signatures of this many of its best connected synsets.
_FITTED = 30_000
_MOST_COLUMNS = 200_000
_WHITENING = 0.2
# Each part's share of a blended cosine: the two halves of the prototypes, the graph, and SEW-EMBED. Fitted on MEN.
_WORD, _SENTENCE, _GRAPH, _SEW = 1.0, 0.4, 0.6, 0.2
# A mean over about this few synsets would take away their own meaning.
_FEW = 50
_CELL = 200
_ROUNDS = 4


def write_sense_vectors(export: Path, is_stub: Array) -> None:
    """A page that is only a link's target gets vectors, but is nobody's neighbour and moves no axis."""
    size, described = len(is_stub), np.flatnonzero(~is_stub)
    graph = _save(export, "graph", map(_graph_vectors(export, size, described), blocks(np.arange(size))))
    parts = [(graph, _GRAPH)]
    if "encoder" in available(export):
        word, sentence = np.hsplit(load_array(export, DENSE["encoder"]), 2)
        parts += [(word, _WORD), (sentence, _SENTENCE)]
    if "sew" in available(export):
        embedded = _save(export, "sew-embed", _sew_embed(export, size, parts[-1][0]))
        # Beside the encoder it adds nothing.
        parts += [(embedded, _SEW)] if len(parts) == 1 else []

    def joined(rows: Array) -> Array:
        return np.hstack([unit(table[rows].astype(np.float32)) * share**0.5 for table, share in parts])

    # Without the mean of its part of speech, "sunny" is nearer to "sun" than to any other adjective.
    pos, seen = load_array(export, "synsets.pos"), joined(sample := sample_of(described))
    means = np.array([seen[pos[sample] == each].sum(0) / (_FEW + sum(pos[sample] == each)) for each in range(len(POS))])
    projection = principal_components(seen - means[pos[sample]], min(_BLENDED, seen.shape[1]), 0)
    centred = (joined(rows) - means[pos[rows]].astype(np.float32) for rows in blocks(np.arange(size)))
    blend = _save(export, "blend", (some @ projection for some in centred))
    save_arrays(export, "cells", **cluster(blend, described)._asdict())


def _save(export: Path, method: str, vectors: Iterable[Array]) -> Array:
    with appending(export, DENSE[method], np.int8) as append:
        for some in vectors:
            append(directions(some))
    return load_array(export, DENSE[method])


def directions(vectors: Array) -> Array:
    """In 8-bit integers. Only cosines are taken of them, so each row uses the whole range."""
    codes: Array = np.rint(127 * vectors / np.maximum(np.abs(vectors).max(1, keepdims=True), 1e-9)).astype(np.int8)
    return codes


def _graph_vectors(export: Path, size: int, described: Array) -> Callable[[Array], Array]:
    """The principal components of the signatures, in which a hub counts for less, as every walk ends there."""
    signatures, degrees = load_matrix(export, "signatures", size), 1 + load_matrix(export, "graph", size).row_sums()
    kept = np.sort(np.argsort(-degrees, kind="stable")[:_MOST_COLUMNS])
    surprise = (5e3 / degrees**0.45).astype(np.float32)

    def features(rows: Array) -> sparse.csr_array:
        own = sparse.csr_array(
            (np.full(len(rows), RESTART, np.float32), rows, np.arange(len(rows) + 1)), (len(rows), size)
        )
        found = signatures[rows] + own
        found.data = np.log1p(found.data * surprise[found.indices])
        return found[:, kept]

    seen = features(described[np.argsort(-degrees[described], kind="stable")[:_FITTED]])
    seen = sparse.diags_array(np.maximum((seen * seen).sum(1), 1e-9) ** -0.5) @ seen
    # A randomised range finder (Halko, Martinsson and Tropp, 2011).
    basis = np.random.default_rng(0).standard_normal((seen.shape[0], _DIMENSIONS + 64), np.float32)
    for _ in range(2):
        basis = seen @ (seen.T @ basis)
        basis = basis @ principal_components(basis, basis.shape[1], 0.5)
    axes = seen.T @ basis
    projection = axes @ principal_components(axes, _DIMENSIONS + 1, 0.5 + _WHITENING)
    # The first axis is what all synsets have in common. A graph with few axes cannot spare it.
    projection = projection[:, 1:] if projection[:, -1].any() else projection[:, :-1]
    return lambda rows: features(rows) @ projection


def _sew_embed(export: Path, size: int, of_pages: Array) -> Iterator[Array]:
    """SEW-EMBED: the mean of the vectors of the pages that mention a synset, weighted by its specificity in each."""
    mentions, lengths = load_matrix(export, "sew.pages", size), load_array(export, "sew.pages.totals")
    centre = unit(of_pages[sample_of(np.flatnonzero(lengths))].astype(np.float32)).mean(0) if lengths.any() else 0
    norms = [np.linalg.norm(some.astype(np.float32), axis=1) for some in blocks(of_pages)]
    scales = 1 / np.maximum(np.concatenate(norms), 1e-6)
    for rows in row_blocks(mentions.csr.indptr):
        found = mentions[rows]
        counts = np.repeat(found.sum(1), np.diff(found.indptr))
        found.data = np.sqrt(lexical_specificity(found.data, counts, lengths[found.indices], lengths.sum()))
        shifts = found.sum(1)[:, None] * centre
        found.data *= scales[found.indices]
        yield weighted_sums(found, of_pages) - shifts


def cluster(table: Array, synsets: Array) -> Cells:
    """Spherical k-means."""
    count = min(-(-len(synsets) // _CELL), 2 * int(len(synsets) ** 0.5))
    seen = unit(table[sample_of(synsets, 50 * count)].astype(np.float32))
    centres = sample_of(seen, count)
    for _ in range(_ROUNDS):
        nearest = np.concatenate([(some @ centres.T).argmax(1) for some in blocks(seen)])
        members = sparse.csr_array(
            (np.ones(len(seen), np.float32), (nearest, np.arange(len(seen)))), (len(centres), len(seen))
        )
        centres = unit(members @ seen)
    cells = np.concatenate([(table[rows] @ centres.T).argmax(1) for rows in blocks(synsets)])
    return Cells(centres, row_pointers(cells, len(centres)), synsets[np.argsort(cells, kind="stable")].astype(np.int32))
