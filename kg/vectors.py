"""The export's vectors: one for each synset, from its gloss and its neighbours', and the heads that query them."""

from concurrent.futures import Executor
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from shinar.disambiguation.encoder import ENGLISH, MULTILINGUAL, Marked
from shinar.disambiguation.matrices import load_matrix
from shinar.disambiguation.tokens import passages
from shinar.disambiguation.vectors import DIMENSIONS, NEIGHBOURS, Head, save_head
from shinar.kg.database import Database, column_batches, count, row_batches
from shinar.kg.encoders import Model, Models, encode_all, install
from shinar.kg.executor import run_all
from shinar.kg.graph import EDGES
from shinar.kg.heads import train
from shinar.kg.linear import principal_components, quantised, sample_of, unit
from shinar.kg.progress import Progress
from shinar.kg.prototypes import Glosses, Neighbours, imitation, prototypes
from shinar.kg.spill import blocks, undirected, zeros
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
    WHERE NOT stub
"""
_GLOSSES_PER_JOB = 1000
_MOST_WORDS = 40
_WHITENING = 0.125
# Nothing ties the multilingual encoder's states to the vectors but its training.
_LEAST_MULTILINGUAL_USES = 20


def write_vectors(db: Database, export: Path, models: Models, executor: Executor, progress: Progress) -> dict[str, str]:
    """Returns the names of the encoders that the export got, by role."""
    size, wanted = count(db, "export_synsets"), count(db, f"({_DESCRIPTIONS})")
    if not wanted:
        return {}
    texts = row_batches(db, f"{_DESCRIPTIONS} ORDER BY synset", _GLOSSES_PER_JOB)
    jobs = (partial(_encode_glosses, models[ENGLISH], some) for some in texts)
    views, parts = np.empty(0), list[Array]()
    for synsets, states in run_all(executor, progress, "Encoding glosses", jobs, -(-wanted // _GLOSSES_PER_JOB)):
        if not parts:
            views = zeros(export, np.float16, 4, size, states.shape[1])
        views[0, synsets] = states
        parts.append(synsets)
    with progress.stage("Placing the synsets"):
        glosses, neighbours = _centred(views[0], np.concatenate(parts)), _neighbours(db, export, size)
        vectors, likeness = _synset_vectors(export, views, glosses.described, *neighbours)
        save_arrays(export, "synsets", vectors=vectors)
    uses, inputs = read_uses(db, export, models, executor, progress)
    with progress.stage("Training the heads"):
        states = inputs.get(ENGLISH, views[0, :0])
        table, to_prototypes = prototypes(export, glosses, states, uses.gold, neighbours)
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


def _encode_glosses(model: Model, glosses: list[tuple[int, str, str]]) -> tuple[Array, Array]:
    """Their synsets, and each encoded as "names: gloss", with the names as its fragment."""

    def words(text: str) -> list[str]:
        return [word for passage in islice(passages(text), 1) for word in passage.spellings[:_MOST_WORDS]]

    texts = []
    for _, names, gloss in glosses:
        whole = [*(named := words(names)), ":", *words(gloss)]
        texts.append(Marked(whole, [0] * len(whole), [0], [max(0, len(named) - 1)]))
    return np.array([synset for synset, _, _ in glosses], np.int32), encode_all(model, texts)


def _centred(states: Array, described: Array) -> Glosses:
    mean = states[sample_of(described)].mean(0, np.float32)
    for rows in blocks(described):
        states[rows] = unit((states[rows] - mean).reshape(len(rows), 2, -1)).reshape(len(rows), -1)
    return Glosses(states, described, mean)


def _neighbours(db: Database, export: Path, size: int) -> tuple[Neighbours, Neighbours]:
    """By the store's relations, and by the disambiguator's whole graph, in which hubs count for less."""
    related, graph = undirected(export, size, column_batches(db, EDGES)), load_matrix(export, "graph", size)
    return Neighbours(related, np.ones(size, np.float32)), Neighbours(graph, (1 + graph.row_sums()) ** -0.5)


def _synset_vectors(
    scratch: Path, views: Array, described: Array, related: Neighbours, graph: Neighbours
) -> tuple[Array, Array]:
    """From the glosses in `views[0]`. The other views become means over one and two relations, and over the graph.

    Also returns the matrix that takes a centred encoding to the vector of a synset that is like it in every view.
    """
    for target, (source, neighbours) in enumerate([(0, related), (1, related), (0, graph)], 1):
        for rows, means in neighbours.means(views[source]):
            views[target, rows] = means

    def joined(rows: Array) -> Array:
        return np.concatenate(views[:, rows], axis=1, dtype=np.float32)

    centre = (seen := joined(sample_of(described))).mean(0)
    projection = principal_components(seen - centre, DIMENSIONS, _WHITENING)
    vectors = zeros(scratch, np.int8, views.shape[1], DIMENSIONS)
    for rows in blocks(np.arange(len(vectors))):
        whole = joined(rows)
        vectors[rows] = quantised((whole - centre) @ projection * whole.any(1, keepdims=True))
    return vectors, projection.reshape(len(views), -1, DIMENSIONS).sum(0)
