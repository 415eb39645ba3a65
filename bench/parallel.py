"""Accuracy of the three methods on SemEval-2013's parallel texts, and speed and memory with alignments given.

python bench/parallel.py KB FOLDER_WITH_semeval2013.data.xml [accuracy|speed]
"""

import os
import sys
import tempfile
from pathlib import Path

from measure import SHINAR, cost, report

import shinar
from shinar.disambiguation import evaluation
from shinar.disambiguation.corpora import read_corpus
from shinar.disambiguation.parallel.bitext import Bitext
from shinar.disambiguation.parallel.pairs import JOINED, METHODS, PROJECTION


def accuracy(kb: shinar.KnowledgeBase, folder: Path, lang: str, mode: str) -> None:
    files = folder / "semeval2013.data.xml", folder / f"semeval2013-{lang}.data.xml"
    corpora, langs = [read_corpus(file, kb.index) for file in files], ("en", lang)

    def score(name: str, side: int, answers: evaluation.Answers) -> None:
        found = evaluation.score(answers, {}, corpora[side].key)
        report(
            f"en-{lang}, {mode}, {name}, {langs[side]}", precision=found.precision, coverage=found.coverage, f1=found.f1
        )

    for side, corpus in enumerate(corpora):
        predicted = evaluation.predict(kb.disambiguator, corpus.documents, mode)
        score("alone", side, {instance: synset for instance, synset, _ in predicted})
    gold = folder / "semeval2013.gold.key.txt"
    for name, method, key in [*((each, each, None) for each in METHODS), ("projection of gold", PROJECTION, gold)]:
        if method == JOINED or mode == "accurate":
            records = list(kb.project(Bitext(*files, gold=key), langs, method=method, mode=mode))
            for side, role in list(enumerate(("source", "target")))[method == PROJECTION :]:
                score(name, side, {each["instance"]: each["id"] for record in records for each in record[role]})


def speed(kb: shinar.KnowledgeBase, folder: Path) -> None:
    """The 306 pairs are repeated, so the first figure is the one with no word in any cache."""
    bitext = Bitext(folder / "semeval2013.data.xml", folder / "semeval2013-es.data.xml")
    texts = [(each.source, each.target) for each in bitext.pairs(kb.index, ("en", "es"))]
    records = kb.project(texts, ("en", "es"), mode="fast")
    rows = "".join(f"{each['source_text']}\t{each['target_text']}\t{each['alignment']}\n" for each in records)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file, open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        command = [SHINAR, "project", file.name, "--kb", str(kb.home.folder), "--langs", "en,es", "--mode", "fast"]
        start = None
        for content in (rows.partition("\n")[0], rows, 10 * rows, 50 * rows):
            Path(file.name).write_text(content, encoding="utf-8")
            found, pairs = cost([*command, "--workers", "1"], nowhere), len(content.splitlines())
            start = start or found["cpu_seconds"]
            after = (pairs - 1) / max(1e-9, found["cpu_seconds"] - start)
            report(f"{pairs} pairs", **found, a_cpu_second=pairs / found["cpu_seconds"], after_start_up=after)


if __name__ == "__main__":
    opened, sets = shinar.open(sys.argv[1]), Path(sys.argv[2])
    if "speed" not in sys.argv[3:]:
        for foreign in ("es", "fr"):
            for each_mode in opened.disambiguator.modes(foreign)[:-1]:
                accuracy(opened, sets, foreign, each_mode)
    if "accuracy" not in sys.argv[3:]:
        speed(opened, sets)
