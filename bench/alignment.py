"""Fits and scores the aligner on McCrae's (2018) links from Wikipedia titles to WordNet instances.

python bench/alignment.py fit DUMP INSTANCES    rewrites kg/align.json, from the even lines and our own labels
python bench/alignment.py score KB INSTANCES    scores a build, on the odd lines
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import report
from scipy.optimize import minimize

import shinar
from shinar.disambiguation.training import examples_of, softmax_loss
from shinar.kg import align, core_data
from shinar.kg.database import columns, open_database
from shinar.kg.executor import open_executor
from shinar.kg.merge import resolve
from shinar.kg.progress import Progress
from shinar.kg.read import read_sources
from shinar.kg.resources import Resources
from shinar.ontology.ids import wikipedia_id
from shinar.release.recipe import Source
from shinar.release.settings import cache_folder

OWN_LABELS = Path(__file__).with_name("alignment-labels.tsv")
RIDGE = 1e-4


def read_labels(path: Path) -> list[tuple[str, list[str]]]:
    lines = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    return [(wikipedia_id("en", title), synsets.split()) for title, synsets in lines]


def refit(dump: str, instances: str) -> None:
    labels = dict(read_labels(OWN_LABELS) + read_labels(Path(instances))[1::2])
    cache, progress = cache_folder(), Progress()
    core_data.fetch(list(core_data.CORPORA), cache, progress)
    sources = [Source(kind, str(core_data.cached_path(cache, name))) for name, kind in core_data.CORPORA.items()]
    with open_executor(Resources()) as executor:
        _, tables = read_sources([*sources, Source("wikipedia", dump)], cache, executor, progress)
    with tempfile.TemporaryDirectory() as scratch, open_database(Path(scratch), tables, Resources()) as db:
        resolve(db, keep_link_targets=True)
        batches = list(align.candidates(db)) or sys.exit("No page shares a name with WordNet.")
        ids = columns(db, "SELECT id FROM nodes ORDER BY node")["id"]

    rows, right = [], []
    for found in batches:
        features = np.column_stack(list(found.features.values()))
        for pairs in np.split(np.arange(len(features)), found.starts[1:]):
            gold = labels.get(ids[found.a[pairs[0]]])
            pairs = pairs[found.possible[pairs]]
            hits = [ids[node] in (gold or ()) for node in found.b[pairs]]
            if hits and (gold == [] or any(hits)):
                # The last row stands for "none of them".
                rows.append(np.vstack([features[pairs], np.zeros(features.shape[1])]))
                right.append([*hits, not gold])
    examples = examples_of(list(zip(rows, right, strict=True)))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, errors = softmax_loss(examples.rows @ weights, examples)
        return value + RIDGE * weights @ weights, errors @ examples.rows + 2 * RIDGE * weights

    weights = minimize(loss, np.zeros(len(batches[0].features)), method="L-BFGS-B", jac=True).x
    named = dict(zip(batches[0].features, weights.round(3).tolist(), strict=True))
    align.WEIGHTS.write_text(json.dumps(named, indent=2) + "\n", encoding="utf-8")


def score(folder: str, instances: str) -> None:
    index, labels = shinar.open(folder).index, read_labels(Path(instances))
    for name, some in (("odd lines, held out", labels[::2]), ("even lines, fitted on", labels[1::2])):
        found = [(index.ids[synset], gold) for page, gold in some if (synset := index.find(page)) is not None]
        merged = [synset in gold for synset, gold in found if synset.startswith("wn:")]
        report(
            f"alignment, {name}",
            titles=len(some),
            precision=100 * sum(merged) / len(merged),
            recall=100 * sum(merged) / len(some),
            f1=200 * sum(merged) / (len(merged) + len(some)),
        )


if __name__ == "__main__":
    {"fit": refit, "score": score}[sys.argv[1]](*sys.argv[2:])
