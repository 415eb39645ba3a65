"""Word similarity: agreement with people's judgements, and speed.

python bench/similarity.py KB FOLDER [METHOD ...]

FOLDER has the sets under the names below. The blend was fitted on the pairs of MEN whose place is no multiple of 3.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measure import SHINAR, cost, report
from scipy.stats import hmean, pearsonr, spearmanr

import shinar
from shinar.cli.pairs import read_pairs
from shinar.disambiguation.dense import load_cells

ENGLISH = {
    "RG-65": "EN-RG-65.txt",
    "WS-Sim": "EN-WS-353-SIM.txt",
    "WS-Rel": "EN-WS-353-REL.txt",
    "YP-130": "EN-YP-130.txt",
    "MEN": "EN-MEN-TR-3k.txt",
}
OTHERS = {
    **{lang: f"rg65_{name}.txt" for lang, name in (("de", "german"), ("fr", "french"), ("es", "spanish"))},
    **{f"en,{lang}": f"semeval17-en-{lang}.csv" for lang in ("de", "es", "it")},
}


def scored(kb: shinar.KnowledgeBase, path: Path, lang: str, method: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """People's scores, ours with each null set to our median, and which are not null."""
    pairs = read_pairs(path.read_text(encoding="utf-8"), path.name)
    gold = np.array([row.replace(",", "\t").split()[-1] for row in pairs.rows], float)
    ours = np.array([each.score for each in kb.vectors.similarities(pairs.words, lang, method=method)], float)
    return gold, np.nan_to_num(ours, nan=np.nanmedian(ours)), ~np.isnan(ours)


def agreement(kb: shinar.KnowledgeBase, folder: Path, method: str) -> None:
    sets = {name: scored(kb, folder / file, "en", method) for name, file in ENGLISH.items()}
    found = {name: 100 * spearmanr(gold, ours)[0] for name, (gold, ours, _) in sets.items()}
    unfitted = 100 * spearmanr(sets["MEN"][0][::3], sets["MEN"][1][::3])[0]
    nulls = sum(int((~covered).sum()) for _, _, covered in sets.values())
    report(method, **found, mean=np.mean(list(found.values())), MEN_not_fitted=unfitted, nulls=nulls)


def other_languages(kb: shinar.KnowledgeBase, folder: Path, method: str) -> None:
    for lang, file in OTHERS.items():
        if set(lang.split(",")) <= set(kb.languages):
            gold, ours, covered = scored(kb, folder / file, lang, method)

            def measure(*sides: np.ndarray, crossing: bool = "," in lang) -> float:
                """SemEval-2017's is the harmonic mean of the two correlations."""
                return 100 * (hmean([spearmanr(*sides)[0], pearsonr(*sides)[0]]) if crossing else spearmanr(*sides)[0])

            figures = {"on_covered": measure(gold[covered], ours[covered]), "nulls_as_median": measure(gold, ours)}
            report(f"{method}, {lang}", pairs=len(gold), covered=int(covered.sum()), **figures)


def speed(kb: shinar.KnowledgeBase, folder: str) -> None:
    lot, index = random.Random(0), kb.index
    common = np.argsort(-index.uses, kind="stable")[:60_000].tolist()
    words = sorted({index.label(each, "en") for each in common if index.in_wordnet(each)})
    with tempfile.NamedTemporaryFile("w", suffix=".tsv") as file, tempfile.TemporaryFile() as output:
        for size in (1, 100_000):
            file.writelines(f"{lot.choice(words)}\t{lot.choice(words)}\n" for _ in range(size))
            file.flush()
            used = cost([SHINAR, "similarity", "--kb", folder, "--pairs", file.name], output)
            report(f"{size:,} pairs of {len(words):,} words", **used, pairs_a_cpu_second=size / used["cpu_seconds"])
    synsets = [index.ids[each] for each in lot.sample(load_cells(kb.export).synsets.tolist(), 200)]
    found = {}
    for exact in (True, False):
        times = []
        for synset in synsets:
            started = time.process_time()
            found[synset, exact] = {each.synset for each in kb.vectors.neighbours(synset, exact=exact)}
            times.append(1000 * (time.process_time() - started))
        recall = np.mean([len(found[each, True] & found[each, exact]) for each in synsets]) * 10
        report(
            f"10 neighbours, exact={exact}", median_ms=np.median(times), p95_ms=np.percentile(times, 95), recall=recall
        )


def main(folder: str, sets: str, *methods: str) -> None:
    kb = shinar.open(folder)
    for method in methods or kb.vectors.methods[:1]:
        agreement(kb, Path(sets), method)
    if not methods:
        other_languages(kb, Path(sets), kb.vectors.methods[0])
        speed(kb, folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
