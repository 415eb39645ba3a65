"""Word alignment error on XL-WA (Martelli and others, 2023). --fit first fits the aligner's weights on other pairs.

python bench/word_alignment.py KB FOLDER_WITH_xl-wa-en-LANG.tsv [--fit]

It scores the even lines of each file: the aligner's features were chosen on the odd ones.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from measure import report

import shinar
from shinar.disambiguation.parallel import aligner
from shinar.disambiguation.parallel.aligner import Aligner, Layer
from shinar.disambiguation.parallel.pairs import parse_pharaoh, pharaoh

PAIRS = Path(__file__).with_name("word-alignments.tsv")
ROUNDS, STEPS, FOLDS = 3, 1500, 2


def read(file: Path) -> list[list[str]]:
    return [line.split("\t") for line in file.read_text(encoding="utf-8").splitlines()]


def example(tool: Aligner, source: str, target: str, links: str) -> tuple[np.ndarray, np.ndarray]:
    words = tool.words(source, target)
    return aligner.pair_features(*words, tool.encoder), aligner.link_matrix(
        *words, parse_pharaoh(links, source, target)
    )


def fit_layer(inputs: list[np.ndarray], answers: list[np.ndarray], units: int = 16, decay: float = 4e-5) -> Layer:
    """By Adam, on the cross-entropy."""
    rows = np.concatenate([each.reshape(-1, each.shape[2]) for each in inputs])
    rows = np.hstack([rows, np.ones((len(rows), 1), np.float32)])
    right, random = np.concatenate([each.ravel() for each in answers]), np.random.default_rng(0)
    weights = [random.normal(0, 0.2, shape).astype(np.float32) for shape in ((rows.shape[1], units), units + 1)]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    for step in range(STEPS):
        some = random.integers(len(rows), size=2048)
        hidden = np.tanh((batch := rows[some]) @ weights[0])
        error = (1 / (1 + np.exp(-hidden @ weights[1][:-1] - weights[1][-1])) - right[some]) / len(some)
        slopes = batch.T @ (error[:, None] * weights[1][:-1] * (1 - hidden**2)), np.append(error @ hidden, error.sum())
        for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            slope += decay * weight
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            weight -= 0.03 * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-7)
    return Layer(*weights)


def fit(data: list[tuple[np.ndarray, np.ndarray]]) -> list[Layer]:
    """A round learns from guesses about sentences that the round before was not fitted on, as it will meet them."""
    own, answers = map(list, zip(*data, strict=True))
    inputs, layers = own, []
    for _ in range(ROUNDS - 1):
        layers.append(fit_layer(inputs, answers))
        others = [[n for n in range(len(data)) if n % FOLDS != fold] for fold in range(FOLDS)]
        blind = [fit_layer([inputs[n] for n in some], [answers[n] for n in some]) for some in others]
        inputs = [aligner.with_neighbours(own[n], blind[n % FOLDS](each)) for n, each in enumerate(inputs)]
    return [*layers, fit_layer(inputs, answers)]


def measure(name: str, tool: Aligner, rows: list[list[str]]) -> None:
    started = time.process_time()
    found = [set(pharaoh(tool.align(source, target), source, target).split()) for source, target, _ in rows]
    seconds, gold = time.process_time() - started, [set(row[2].split()) for row in rows]
    right, given, wanted = (sum(map(len, each)) for each in (map(set.intersection, found, gold), found, gold))
    figures = {"error": 100 - 200 * right / (given + wanted), "precision": 100 * right / given}
    report(name, pairs=len(rows), **figures, recall=100 * right / wanted, pairs_a_cpu_second=len(rows) / seconds)


if __name__ == "__main__":
    opened = shinar.open(sys.argv[1])
    files = {path.stem[-2:]: read(path) for path in sorted(Path(sys.argv[2]).glob("xl-wa-en-*.tsv"))}
    levels = aligner.ENCODER, aligner.LEXICON

    def tool(level: str, lang: str) -> Aligner:
        return Aligner(opened.disambiguator, ("en", lang), encoded=level == aligner.ENCODER)

    if "--fit" in sys.argv:
        pairs = read(PAIRS)[1:]
        fitted = {level: fit([example(tool(level, lang), *pair) for lang, *pair in pairs]) for level in levels}
        rounded = {
            k: [[part.astype(float).round(2).tolist() for part in each] for each in v] for k, v in fitted.items()
        }
        aligner.WEIGHTS.write_text(json.dumps(rounded, separators=(",", ":")) + "\n")
    for level in levels:
        for lang, rows in files.items():
            measure(f"{level}, en-{lang}", tool(level, lang), rows[1::2])
