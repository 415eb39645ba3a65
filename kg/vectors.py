"""The export's vectors: one for each synset, from its gloss and its neighbours', and the heads that query them."""

import tempfile
from concurrent.futures import Executor
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import sparse

from shinar.disambiguation.encoder import ENGLISH, MULTILINGUAL, Marked
from shinar.disambiguation.signatures import load_csr
from shinar.disambiguation.tokens import passages
from shinar.disambiguation.vectors import DIMENSIONS, NEIGHBOURS, Head, save_head
from shinar.kg.database import Database, scalar
from shinar.kg.encoders import Model, Models, encode_all, install
from shinar.kg.evidence import pairs
from shinar.kg.executor import run_all
from shinar.kg.heads import train
from shinar.kg.linear import blocks, principal_components, quantised, sample_of, unit
from shinar.kg.progress import Progress
from shinar.kg.prototypes import Glosses, imitation, prototypes
from shinar.kg.uses import read_uses
from shinar.release.arrays import Array, save_arrays

# A page that is known only by its title is placed by the pages that link to it.
_DESCRIPTIONS = """
    SELECT synset, names, coalesce(text, '') FROM export_synsets
    JOIN (
        SELECT synset, array_to_string(list(lemma ORDER BY rank)[:4], ', ') AS names
        FROM export_senses WHERE lang = 'en' AND (number IS NOT NULL OR rank = 1) GROUP BY synset
    ) USING (synset)
    LEFT JOIN (FROM export_texts WHERE lang = 'en' AND NOT example AND number = 1) USING (synset)
    WHERE NOT stub ORDER BY synset
"""
_GLOSSES_PER_JOB = 1000
_MOST_WORDS = 40
_COLUMNS_AT_ONCE = 128
_WHITENING = 0.125
# Nothing ties the multilingual encoder's states to the vectors but its training.
_LEAST_MULTILINGUAL_USES = 20


def write_vectors(db: Database, export: Path, models: Models, executor: Executor, progress: Progress) -> dict[str, str]:
    """Returns the names of the encoders that the export got, by role."""
    size = scalar(db, "SELECT count(*) FROM export_synsets")
    texts = db.sql(_DESCRIPTIONS).fetchall()
    if not texts:
        return {}
    starts = range(0, len(texts), _GLOSSES_PER_JOB)
    jobs = [partial(_encode_glosses, models[ENGLISH], texts[start : start + _GLOSSES_PER_JOB]) for start in starts]
    described = np.array([synset for synset, _, _ in texts])
    with tempfile.TemporaryFile(dir=export) as scratch:
        views = np.empty(0)
        for states, start in zip(run_all(executor, progress, "Encoding glosses", jobs), starts, strict=True):
            if not start:
                views = np.memmap(scratch, np.float16, "w+", shape=(4, size, states.shape[1]))
            views[0, described[start : start + len(states)]] = states
        with progress.stage("Placing the synsets"):
            glosses, means = _centred(views[0], described), _means_over_neighbours(db, export, size)
            vectors, likeness = synset_vectors(views, described, *means)
            save_arrays(export, "synsets", vectors=vectors)
        uses, inputs = read_uses(db, export, models, executor, progress)
        with progress.stage("Training the heads"):
            states = inputs.get(ENGLISH, views[0, :0])
            table, to_prototypes = prototypes(glosses, states, uses.gold, means)
            save_arrays(export, "synsets", prototypes=table)
            save_head(export, NEIGHBOURS, train(NEIGHBOURS, inputs.pop(NEIGHBOURS), uses, vectors))
            heads = {ENGLISH: (train(ENGLISH, states, uses, vectors, likeness), to_prototypes)}
            if len(others := inputs.get(MULTILINGUAL, states[:0])) >= _LEAST_MULTILINGUAL_USES:
                own = train(MULTILINGUAL, others, uses.first(len(others)), vectors)
                heads[MULTILINGUAL] = own, imitation(others, to_prototypes, states[: len(others)])
    for role, both in heads.items():
        save_head(export, role, Head(*(np.concatenate(parts, axis=-1) for parts in zip(*both, strict=True))))
        install(models[role], export)
    return {role: models[role].title for role in heads}


def _encode_glosses(model: Model, glosses: list[tuple[int, str, str]]) -> Array:
    """Each as "names: gloss", with the names as its fragment."""

    def words(text: str) -> list[str]:
        return [word for passage in islice(passages(text), 1) for word in passage.spellings[:_MOST_WORDS]]

    texts = []
    for _, names, gloss in glosses:
        whole = [*(named := words(names)), ":", *words(gloss)]
        texts.append(Marked(whole, [0] * len(whole), [0], [max(0, len(named) - 1)]))
    return encode_all(model, texts)


def _centred(states: Array, described: Array) -> Glosses:
    mean = states[sample_of(described)].mean(0, np.float32)
    for rows in blocks(described):
        states[rows] = unit((states[rows] - mean).reshape(len(rows), 2, -1)).reshape(len(rows), -1)
    return Glosses(states, described, mean)


def _means_over_neighbours(db: Database, export: Path, size: int) -> tuple[sparse.csr_array, ...]:
    """By the store's relations, and by the disambiguator's whole graph, in which hubs count for less."""
    ends = pairs(db, "SELECT source, target FROM export_edges")
    related = sparse.csr_array((np.ones(len(ends), np.float32), tuple(ends.T)), shape=(size, size))
    indptr, indices, weights = load_csr(export, "graph")
    graph = sparse.csr_array((weights, indices, indptr), shape=(size, size))
    both = (related + related.T).sign(), graph @ sparse.diags_array((1 + graph.sum(0)) ** -0.5)
    return tuple(sparse.diags_array(1 / np.maximum(edges.sum(1), 1e-9)) @ edges for edges in both)


def synset_vectors(
    views: Array, described: Array, related: sparse.csr_array, graph: sparse.csr_array
) -> tuple[Array, Array]:
    """From the glosses in `views[0]`. The other views become means over one and two relations, and over the graph.

    Also returns the matrix that takes a centred encoding to the vector of a synset that is like it in every view.
    """
    for target, (source, means) in enumerate([(0, related), (1, related), (0, graph)], 1):
        for start in range(0, views.shape[2], _COLUMNS_AT_ONCE):
            columns = slice(start, start + _COLUMNS_AT_ONCE)
            views[target, :, columns] = means @ views[source, :, columns].astype(np.float32)
        for rows in blocks(np.arange(views.shape[1])):
            views[target, rows] = unit(views[target, rows].astype(np.float32))

    def joined(rows: Array) -> Array:
        return np.concatenate(views[:, rows], axis=1, dtype=np.float32)

    centre = (seen := joined(sample_of(described))).mean(0)
    projection = principal_components(seen - centre, DIMENSIONS, _WHITENING)
    vectors = np.zeros((views.shape[1], DIMENSIONS), np.int8)
    for rows in blocks(np.arange(len(vectors))):
        whole = joined(rows)
        vectors[rows] = quantised((whole - centre) @ projection * whole.any(1, keepdims=True))
    return vectors, projection.reshape(len(views), -1, DIMENSIONS).sum(0)
