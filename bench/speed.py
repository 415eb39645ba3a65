"""The speed of disambiguation beside two baselines, and through Python and the command line. bench/serve.py has HTTP.

python bench/speed.py KB FOLDER_WITH_ALL.data.xml
"""

import os
import statistics
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import nltk
import numpy as np
from measure import SHINAR, cost, example_sentences, report
from scipy import sparse

import shinar
from shinar.disambiguation import evaluation
from shinar.disambiguation.corpora import Document, read_corpus
from shinar.disambiguation.disambiguator import Disambiguator
from shinar.kg import core_data
from shinar.release.settings import cache_folder

# UKB's own defaults.
DAMPING, ITERATIONS = 0.85, 30
# It is too slow for more.
UKB_CONTEXTS = 100
BOOK_WORDS = 100_000


def rate(run: Callable[[], int]) -> float:
    started = time.process_time()
    return run() / (time.process_time() - started)


def lesk(documents: list[Document]) -> Callable[[], dict[str, str]]:
    """NLTK's, with each target's sentence as its context."""
    from nltk import wsd
    from nltk.corpus.reader import WordNetCorpusReader

    corpus = core_data.cached_path(cache_folder(), "wordnet")
    nltk.data.path.append(str(corpus.parent))

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """It would map other languages' offsets, and there are none here."""

    with warnings.catch_warnings(action="ignore"):
        wordnet = Reader(nltk.data.ZipFilePathPointer(str(corpus), "wordnet/"), None)

    def run() -> dict[str, str]:
        answers = {}
        for document in documents:
            text = document.request.text
            for span in document.request.spans:
                sentence = text[text.rfind(" . ", 0, span.start) + 1 :][:1000].partition(" . ")[0].split()
                synsets = wordnet.synsets(span.lemma, span.pos)
                if found := synsets and wsd.lesk(sentence, span.lemma, synsets=synsets):
                    answers[document.instances[span.start, span.end]] = f"wn:{found.offset():08}{span.pos}"
        return answers

    return run


def ukb(disambiguator: Disambiguator, documents: list[Document]) -> Callable[[], int]:
    """UKB's method on our graph: one personalized PageRank for each sentence, from its words' senses."""
    indptr, indices, weights = disambiguator.ranker.network.graph
    graph = sparse.csr_array((weights, indices, indptr.astype(np.int32)))
    steps = (graph @ sparse.diags_array(1 / np.maximum(graph.sum(0), 1))).tocsr()
    contexts = [
        [each for each in sentence if each.candidates.synsets]
        for document in documents
        for spotter, mentions in disambiguator.mentions(disambiguator.prepare(document.request))
        for _, sentence in groupby(mentions, lambda each, spotter=spotter: spotter.sentences[each.first])
    ]
    contexts = [each for each in contexts if any(mention.wanted for mention in each)]

    def run() -> int:
        answers = []
        for context in contexts[:: len(contexts) // UKB_CONTEXTS]:
            start = np.zeros(graph.shape[0], np.float32)
            for mention in context:
                start[mention.candidates.synsets] += [
                    row.prior / mention.candidates.weight for row in mention.candidates.rows()
                ]
            rank = start
            for _ in range(ITERATIONS):
                rank = DAMPING * (steps @ rank) + (1 - DAMPING) * start
            answers += [rank[mention.candidates.synsets].argmax() for mention in context if mention.wanted]
        return len(answers)

    return run


def on_all(folder: str, data: Path) -> None:
    disambiguator = shinar.open(folder).disambiguator
    corpus = read_corpus(data, disambiguator.index)
    run_lesk, answers = lesk(corpus.documents), {}
    of_lesk = [rate(lambda: answers.update(run_lesk()) or len(answers)) for _ in range(2)]
    report("NLTK's Lesk", first_pass=of_lesk[0], warm=of_lesk[1], f1=evaluation.score(answers, {}, corpus.key).f1)
    report("UKB's method", warm=(of_ukb := rate(ukb(disambiguator, corpus.documents))))
    for mode in disambiguator.modes("en"):
        fresh = shinar.open(folder).disambiguator
        fresh.warm_up()
        first, *later = (
            rate(lambda fresh=fresh, mode=mode: len([*evaluation.predict(fresh, corpus.documents, mode)]))
            for _ in range(4)
        )
        warm = statistics.median(later)
        ratios = {"first_to_lesk": first / of_lesk[0], "warm_to_lesk": warm / of_lesk[1], "warm_to_ukb": warm / of_ukb}
        report(f"{mode}, targets per CPU-second", first_pass=first, warm=warm, **ratios)


def interfaces(folder: str) -> None:
    kb = shinar.open(folder)
    sentences = example_sentences(kb, BOOK_WORDS)
    book = " ".join(sentences)
    for mode in kb.disambiguator.modes("en")[:-1]:
        kb, times = shinar.open(folder), []
        kb.disambiguator.warm_up()
        for sentence in sentences[:1000]:
            started = time.perf_counter()
            kb.disambiguate(sentence, mode=mode)
            times.append(1000 * (time.perf_counter() - started))
        report(f"Python, {mode}, a sentence", median_ms=statistics.median(times))
        started, cpu = time.perf_counter(), time.process_time()
        found = len(kb.disambiguate(book, mode=mode)["annotations"])
        report(
            f"Python, {mode}, a book",
            annotations=found,
            seconds=time.perf_counter() - started,
            cpu_seconds=time.process_time() - cpu,
        )
        for name, content in (("a sentence", sentences[0]), ("a book", book)):
            with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file, Path(os.devnull).open("wb") as nowhere:
                file.write(content)
                file.flush()
                figures = cost(
                    [SHINAR, "disambiguate", "--kb", folder, "--mode", mode, "--format", "json", file.name], nowhere
                )
            report(f"command line, {mode}, {name}", words=len(content.split()), **figures)


if __name__ == "__main__":
    on_all(sys.argv[1], Path(sys.argv[2], "ALL.data.xml"))
    interfaces(sys.argv[1])
