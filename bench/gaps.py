"""Gap filling, on synsets whose names are hidden. With --fit, it first fits the weights on other synsets.

python bench/gaps.py KB [--fit] [--translator NAME]

The hidden lists are short, so gap-labels.tsv judges the other names that come back. It is model-labelled.
"""

import json
import random
import sys
from pathlib import Path

import numpy as np
from measure import report
from word_alignment import fit_layer

from shinar.cli.filling import CONFIDENCE
from shinar.kg.gaps import judge
from shinar.kg.gaps.fill import Filler
from shinar.kg.gaps.translator import DEFAULT, Translator
from shinar.kg.gaps.votes import Votes
from shinar.kg.progress import Progress
from shinar.release.automatic import AttestedIndex
from shinar.release.home import Home, Release
from shinar.release.names import NameIndex, Sense, fold
from shinar.release.settings import cache_folder, cores

LANGUAGES, HIDDEN = ("de", "fr"), 500
LABELS = Path(__file__).with_name("gap-labels.tsv")


class Hiding(AttestedIndex):
    """The aligner and the pivots see a language that never had names for these synsets."""

    def __init__(self, export: Path, lang: str, synsets: list[int]) -> None:
        super().__init__(export)
        self._lang, self._hidden = lang, set(synsets)

    def senses(self, name: int) -> list[Sense]:
        found = super().senses(name)
        kept = [sense for sense in found if sense[0] not in self._hidden]
        return kept if len(kept) < len(found) and self.names.restore_key(name).startswith(f"{self._lang}\t") else found

    def lemmas(self, synset: int, lang: str) -> list[str]:
        return [] if lang == self._lang and synset in self._hidden else super().lemmas(synset, lang)


def hiding(release: Release, lang: str, synsets: list[int], translator: str | None) -> Filler:
    filler = Filler(release, Hiding(release.export, lang, synsets), lang, cache_folder(), Progress())
    if translator:
        filler.translate(synsets, Translator(translator, lang, cache_folder(), cores()))
    return filler


def samples(release: Release, index: NameIndex) -> tuple[list[int], list[int]]:
    """In a random order, the synsets that both languages name: those that SemCor has, and the rest."""
    filler = hiding(release, "de", [], None)
    named = [each for each in range(len(index.ids)) if all(index.lemmas(each, lang) for lang in LANGUAGES)]
    random.Random(0).shuffle(named)
    return [each for each in named if filler.tagged[each]], [each for each in named if not filler.tagged[each]]


def examples(filler: Filler, index: NameIndex, synsets: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """With the translations and without, as `shinar fill` meets both."""
    rows, answers = [], []
    for synset in synsets:
        right = set(map(fold, index.lemmas(synset, filler.lang)))
        for votes in [Votes(), filler.tally[synset]] if synset in filler.tally else [Votes()]:
            found = filler.judge.proposals(synset, votes)
            rows += list(found.rows)
            answers += [fold(lemma) in right for lemma in found.lemmas]
    return np.array(rows), np.array(answers, np.float32)


def fit(parts: list[tuple[np.ndarray, np.ndarray]]) -> None:
    rows, answers = map(np.concatenate, zip(*parts, strict=True))
    # As in a knowledge base with no vectors.
    blind = rows * (np.arange(rows.shape[1]) < rows.shape[1] - 2)
    layer = fit_layer([rows[None], blind[None]], [answers, answers], units=6, decay=5e-4)
    judge.WEIGHTS.write_text(json.dumps([part.astype(float).round(3).tolist() for part in layer]) + "\n")


def measure(filler: Filler, index: NameIndex, synsets: list[int]) -> None:
    rows = (line.split("\t") for line in LABELS.read_text(encoding="utf-8").splitlines()[1:])
    labels = {(synset, lemma): right == "1" for _, lang, synset, lemma, right in rows if lang == filler.lang}
    for route, tally in (("both routes", filler.tally), ("other languages' names alone", {})):
        senses = [s for each in synsets for s in filler.judge.senses(each, tally.get(each) or Votes(), 0.6)]
        for least in (0.6, CONFIDENCE, 0.85) if tally else (CONFIDENCE,):
            kept = [each for each in senses if each.confidence >= least]
            new = [s for s in kept if fold(s.lemma) not in map(fold, index.lemmas(index.resolve(s.id), filler.lang))]
            verdicts = [labels.get((each.id, each.lemma)) for each in new]
            report(
                f"{filler.lang}, {route}, from {least}",
                synsets=len({each.id for each in kept}),
                names=len(kept),
                among_the_hidden=100 - 100 * len(new) / max(1, len(kept)),
                or_labelled_right=100 - 100 * (len(new) - verdicts.count(True)) / max(1, len(kept)),
                unlabelled=verdicts.count(None),
            )


if __name__ == "__main__":
    opened = Home(Path(sys.argv[1])).open()
    model = sys.argv[sys.argv.index("--translator") + 1] if "--translator" in sys.argv else DEFAULT
    whole = AttestedIndex(opened.export)
    tagged, others = samples(opened, whole)
    if "--fit" in sys.argv:
        plan = [("de", tagged[HIDDEN : 3 * HIDDEN], model), ("fr", tagged[3 * HIDDEN : 4 * HIDDEN], model)]
        plan += [("de", others[: 2 * HIDDEN], None), ("fr", others[2 * HIDDEN : 3 * HIDDEN], None)]
        fit([examples(hiding(opened, lang, some, name), whole, some) for lang, some, name in plan])
    for language in LANGUAGES:
        measure(hiding(opened, language, tagged[:HIDDEN], model), whole, tagged[:HIDDEN])
