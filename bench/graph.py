"""A knowledge base's export, grown to 5 million nodes and 100 million edges with hubs: signatures, start and speed.

python bench/graph.py KB NEW_FOLDER WSD_FOLDER [NODES EDGES]

First it reports what the large graphs' budget for a signature costs on the knowledge base as it is.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from measure import SHINAR, Watch, report, served

import shinar
from shinar.disambiguation import signatures
from shinar.disambiguation.corpora import read_documents
from shinar.disambiguation.matrices import Matrix, load_csr
from shinar.kg.executor import open_executor
from shinar.kg.graph import write_signatures
from shinar.kg.progress import Progress
from shinar.kg.resources import Resources
from shinar.release.arrays import load_array

# Wikipedia's in-links fall about so with a page's rank.
SKEW = 0.8
# Half of a page's links stay among its neighbours, which is where triangles come from.
NEIGHBOURHOOD = 500
BY_SYNSET = ("synsets.pos", "synsets.entity", "synsets.page", "synsets.uses", "synsets.vectors", "synsets.prototypes")


def score(export: Path, wsd: Path) -> float:
    command = [SHINAR, "evaluate", wsd / "ALL.data.xml", "--kb", export, "--mode", "fast", "--format", "json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["all"]["f1"]


def targets_a_second(export: Path, wsd: Path) -> dict[str, float]:
    """On whole documents, and on bare sentences that have names, for which any cost by node would show."""
    kb, documents = shinar.open(export), read_documents(wsd / "ALL.data.xml")
    sentences = [each + " ." for document in documents for each in document.request.text.split(" . ")]
    for document in documents:
        document.request.mode = "fast"
    runs = {
        "targets": lambda: sum(len(kb.disambiguate(each.request)["annotations"]) for each in documents),
        "sentences": lambda: len([kb.disambiguate(each, "en", mode="fast") for each in sentences]),
    }
    speeds = {}
    for name, run in runs.items():
        run()
        started = time.process_time()
        speeds[f"{name}_a_cpu_second"] = run() / (time.process_time() - started)
    return speeds


def skewed_edges(nodes: int, edges: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    chance = np.random.default_rng(0)
    by_rank = chance.permutation(nodes).astype(np.int32)
    for left in range(edges, 0, -1_000_000):
        sources = chance.integers(nodes, size=(size := min(left, 1_000_000)))
        popular = by_rank[(nodes * chance.random(size) ** (1 / (1 - SKEW))).astype(np.int64)]
        near = (sources + chance.integers(1, NEIGHBOURHOOD, size)) % nodes
        yield sources, np.where(chance.random(size) < 0.5, popular, near)


def grow(export: Path, nodes: int) -> None:
    """The new synsets have ids and edges, and no names."""
    for name in (each for each in BY_SYNSET if (export / f"{each}.npy").exists()):
        old = load_array(export, name).copy()
        new = np.lib.format.open_memmap(export / f"{name}.npy", "w+", old.dtype, (nodes, *old.shape[1:]))
        new[: len(old)] = old
        if name == "synsets.uses":
            new[len(old) :] = 1
    offsets = load_array(export, "ids.offsets").copy()
    np.save(export / "ids.offsets.npy", np.concatenate([offsets, np.full(nodes + 1 - len(offsets), offsets[-1])]))
    np.save(export / "ids.keys.npy", np.arange(nodes))


def main(folder: str, export: Path, wsd: Path, nodes: int, edges: int) -> None:
    original = shinar.open(folder).export
    shutil.copytree(original, export, dirs_exist_ok=True)
    graph = load_csr(original, "graph")
    small = len(graph.indptr) - 1
    signatures.save_signatures(export, [signatures.signatures(graph, 0, small, *signatures.budget(nodes))])
    report("F1 of fast on ALL", as_built=score(original, wsd), with_the_budget=score(export, wsd))

    grow(export, nodes)
    ends = chain([Matrix(graph, small).whole().nonzero()], skewed_edges(nodes, edges))
    with Watch(os.getpid(), export) as watch, open_executor(Resources()) as executor:
        write_signatures(export, nodes, ends, executor, Progress(), "Computing signatures")
        spent = watch.lap()
    report(
        "triangles and signatures",
        **spent,
        largest_degree=int(np.diff(load_array(export, "graph.indptr")).max()),
        bytes_a_node=sum(each.stat().st_size for each in export.glob("signatures.*")) / nodes,
    )
    started = time.monotonic()
    with served(str(export)):
        report("server ready", seconds=time.monotonic() - started)
    report("fast, as built", **targets_a_second(original, wsd))
    report("fast, on the large graph", **targets_a_second(export, wsd))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), *map(int, sys.argv[4:] or (5_000_000, 100_000_000)))
