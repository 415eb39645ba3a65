"""Linking to Wikipedia, on articles that were cut from the knowledge base's dump.

python bench/links.py KB LINKS.jsonl

A line has an article's `text`, and under `gold` the `start`, `end`, `title` and `class` of each link.
"""

import sys
from pathlib import Path

from measure import report, report_calibration

import shinar
from shinar.disambiguation import evaluation
from shinar.disambiguation.corpora import read_corpus


def main(folder: str, links: Path) -> None:
    disambiguator = shinar.open(folder).disambiguator
    corpus = read_corpus(links, disambiguator.index)
    untuned = {each for document in corpus.documents[::2] for each in document.instances.values()}
    corpus.sets["ambiguous, not tuned on"] = [each for each in corpus.sets["ambiguous"] if each in untuned]
    first = evaluation.first_senses(disambiguator, corpus.documents)
    runs = {"commonest target": first}
    for mode in disambiguator.modes("en"):
        predicted = list(evaluation.predict(disambiguator, corpus.documents, mode))
        runs[mode] = {instance: synset for instance, synset, _ in predicted}
        if mode != "babelfy":
            report_calibration(f"{mode}, not tuned on", predicted, {each: corpus.key[each] for each in untuned})
    for name, answers in runs.items():
        scores = evaluation.report(answers, first, corpus, disambiguator.index)
        report(f"{name}, accuracy", **{part: score.recall for part, score in scores.items()})


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
