"""Accuracy and calibration of disambiguation, on the evaluation framework of Raganato and others (2017).

python bench/wsd.py KB FOLDER_WITH_ALL.data.xml
"""

import sys
from dataclasses import asdict
from pathlib import Path

from measure import report, report_calibration

import shinar
from shinar.disambiguation import evaluation
from shinar.disambiguation.corpora import read_corpus, read_key
from shinar.disambiguation.disambiguator import Disambiguator

HELD_OUT = ("senseval3", "semeval2013", "semeval2015")


def english(disambiguator: Disambiguator, data: Path) -> None:
    corpus = read_corpus(data, disambiguator.index)
    corpus.sets["not tuned on"] = held_out = [each for each in corpus.key if each.startswith(HELD_OUT)]
    first = evaluation.first_senses(disambiguator, corpus.documents)

    def report_f1(name: str, answers: evaluation.Answers) -> None:
        scores = evaluation.report(answers, first, corpus, disambiguator.index)
        report(name, **{part: score.f1 for part, score in scores.items()})

    report_f1("first sense", first)
    for mode in disambiguator.modes("en"):
        predicted = list(evaluation.predict(disambiguator, corpus.documents, mode))
        report_f1(mode, answers := {instance: synset for instance, synset, _ in predicted})
        if mode == "babelfy":
            decided = {instance: synset for instance, synset, score in predicted if score}
            report("babelfy without its back-off", **asdict(evaluation.score(decided, first, corpus.key)))
            continue
        rare = {each: corpus.key[each] for each in held_out if first.get(each) not in corpus.key[each]}
        report(
            f"{mode}, where the first sense is wrong",
            instances=len(rare),
            recall=evaluation.score(answers, first, rare).recall,
        )
        report_calibration(f"{mode}, not tuned on", predicted, {each: corpus.key[each] for each in held_out})
        bare = evaluation.predict(disambiguator, map(evaluation.bare, corpus.documents), mode)
        report_f1(f"{mode}, bare spans", {instance: synset for instance, synset, _ in bare})
        # With no spans, a word counts only if Shinar finds it with the same bounds.
        plain = [evaluation.bare(each) for each in corpus.documents]
        for document in plain:
            document.request.spans = None
        report_f1(
            f"{mode}, plain text",
            {instance: synset for instance, synset, _ in evaluation.predict(disambiguator, plain, mode)},
        )
    for stored in sorted(data.parent.glob("ALL.*.predictions.txt")):
        report_f1(
            stored.name, {instance: senses[0] for instance, senses in read_key(stored, disambiguator.index).items()}
        )


def other_languages(disambiguator: Disambiguator, sets: Path) -> None:
    for data in sorted(sets.glob("semeval2013-*.data.xml")):
        if (lang := data.name[12:14]) not in disambiguator.index.header.languages:
            continue
        corpus = read_corpus(data, disambiguator.index)
        first = evaluation.first_senses(disambiguator, corpus.documents)
        for mode in disambiguator.modes(lang)[:-1]:
            predicted = list(evaluation.predict(disambiguator, corpus.documents, mode))
            score = evaluation.score({instance: synset for instance, synset, _ in predicted}, first, corpus.key)
            report(f"{lang}, {mode}", f1=score.f1, first_sense=score.first_sense_f1)
            report_calibration(f"{lang}, {mode}", predicted, corpus.key)


if __name__ == "__main__":
    opened = shinar.open(sys.argv[1])
    english(opened.disambiguator, Path(sys.argv[2], "ALL.data.xml"))
    other_languages(opened.disambiguator, Path(sys.argv[2]))
