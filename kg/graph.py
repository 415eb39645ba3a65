"""The disambiguator's graph and signatures, from the store's edges, the glosses and the tagged corpus."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from shinar.disambiguation.collocations import LANGUAGE, OF_LINKS, OF_WORDS, save_counts
from shinar.disambiguation.matrices import save_csr
from shinar.disambiguation.signatures import save_signatures, signature_block, weigh_by_triangles
from shinar.kg.database import Database, column_batches, count, row_batches
from shinar.kg.evidence import corpus_edges, corpus_keys, gloss_evidence, link_keys
from shinar.kg.executor import run_all
from shinar.kg.gloss_links import chosen_edges, sure_edges
from shinar.kg.progress import Progress
from shinar.kg.spill import Entries, Spool, blocks, spooled, undirected
from shinar.release.arrays import Array

EDGES = "SELECT source, target FROM export_edges"

_GLOSSES = f"SELECT synset, example, text FROM export_texts WHERE lang = '{LANGUAGE}'"
_SIGNATURES_PER_JOB = 5000
_GLOSSES_PER_JOB = 10_000
_EDGES_AT_ONCE = 1_000_000


def write_graph(db: Database, export: Path, executor: Executor, progress: Progress) -> None:
    """The edges that need no guess give the first signatures, which choose the senses of the glosses' other words."""
    size, parts = count(db, "export_synsets"), -(-count(db, f"({_GLOSSES})") // _GLOSSES_PER_JOB)
    sure, keys = Spool(export, np.int32), Spool(export, np.int64)
    with tempfile.TemporaryFile(dir=export) as unsure:
        glosses = row_batches(db, f"{_GLOSSES} ORDER BY ALL", _GLOSSES_PER_JOB)
        jobs = (partial(gloss_evidence, export, some) for some in glosses)
        for of_examples, links in run_all(executor, progress, "Reading glosses", jobs, parts):
            keys.add(of_examples)
            sure.add(sure_edges(links))
            pickle.dump(links, unsure)
        keys.add(corpus_keys(db))
        save_counts(export, OF_WORDS, keys.finish())
        save_counts(export, OF_LINKS, spooled(export, np.int64, link_keys(db)))

        def edges(*more: Array) -> Iterator[Entries]:
            listed = (tuple(some.T) for each in more for some in blocks(each.reshape(-1, 2), _EDGES_AT_ONCE))
            return chain(column_batches(db, EDGES), corpus_edges(db), listed)

        write_signatures(export, size, edges(first := sure.finish()), executor, progress, "Computing first signatures")
        unsure.seek(0)
        choices = (partial(chosen_edges, export, pickle.load(unsure)) for _ in range(parts))
        chosen = spooled(export, np.int32, run_all(executor, progress, "Disambiguating glosses", choices, parts))
    write_signatures(export, size, edges(first, chosen), executor, progress, "Computing signatures")


def write_signatures(
    export: Path, size: int, edges: Iterable[Entries], executor: Executor, progress: Progress, title: str
) -> None:
    save_csr(export, "graph", weigh_by_triangles(undirected(export, size, edges).csr))
    # Each job starts by clearing arrays as long as the graph.
    step = max(_SIGNATURES_PER_JOB, min(size // 200, 20 * _SIGNATURES_PER_JOB))
    jobs = [partial(signature_block, export, start, min(size, start + step)) for start in range(0, size, step)]
    save_signatures(export, run_all(executor, progress, title, jobs))
