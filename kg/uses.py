"""The tagged words that the heads learn from, each read as the disambiguator would read it."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shinar.disambiguation import vectors
from shinar.disambiguation.context import context_of
from shinar.disambiguation.encoder import ENGLISH, MULTILINGUAL, Marked
from shinar.disambiguation.spans import span_mentions, with_spans
from shinar.disambiguation.spotting import Spotter
from shinar.disambiguation.tokens import passages
from shinar.disambiguation.vectors import NEIGHBOURS
from shinar.kg import tagged
from shinar.kg.database import Database, count
from shinar.kg.encoders import Models, encode_all
from shinar.kg.evidence import english_lexicon
from shinar.kg.executor import run_all
from shinar.kg.progress import Progress
from shinar.kg.spill import Spool
from shinar.release.arrays import Array, load_array

_EXAMPLES_PER_JOB = 1000
# Half of SemCor has only its verbs tagged, which is not worth the slower encoder's time.
_FULLY_TAGGED = 0.25


class Uses(NamedTuple):
    """Tagged words, with the candidates that they have in every part of speech."""

    gold: Array
    # Its number, or -1 for an example.
    document: Array
    lemma: Array
    sizes: Array
    candidates: Array

    def first(self, count: int) -> "Uses":
        return Uses(*(column[:count] for column in self[:-1]), self.candidates[: self.sizes[:count].sum()])  # type: ignore[call-arg]


# With each head's inputs, by its name.
Batch = tuple[Uses, dict[str, Array]]


def read_uses(db: Database, export: Path, models: Models, executor: Executor, progress: Progress) -> Batch:
    """Only the first uses have inputs for the multilingual head."""
    texts, examples = sorted(tagged.documents(db), key=_is_fully_tagged, reverse=True), tagged.examples(db)
    if count(db, "export_languages") == 1:
        models = {ENGLISH: models[ENGLISH]}
    starts = range(0, len(examples), _EXAMPLES_PER_JOB)
    jobs = [partial(_read_examples, export, models, examples[start : start + _EXAMPLES_PER_JOB]) for start in starts]
    jobs += [partial(_read, export, models, number, [text]) for number, text in enumerate(texts)]
    parts, widths = [Uses(*np.empty((5, 0), np.int64))], {NEIGHBOURS: 4 * vectors.READ}
    spools = defaultdict[str, Spool](lambda: Spool(export, np.float16))
    for uses, inputs in filter(None, run_all(executor, progress, "Encoding tagged text", jobs)):
        parts.append(uses)
        for name, rows in inputs.items():
            spools[name].add(rows)
            widths[name] = rows.shape[1]
    joined = {name: spools[name].finish().reshape(-1, width) for name, width in widths.items()}
    return Uses(*map(np.concatenate, zip(*parts, strict=True))), joined


def _is_fully_tagged(text: tagged.Tagged) -> bool:
    return len(text.spans) > _FULLY_TAGGED * text.text.count(" ")


def _read_examples(export: Path, models: Models, examples: list[tuple[int, str]]) -> Batch | None:
    return _read(export, models, -1, [tagged.tag_example(english_lexicon(export), *each) for each in examples])


def _read(export: Path, models: Models, document: int, texts: Sequence[tagged.Tagged]) -> Batch | None:
    lexicon, table = english_lexicon(export), load_array(export, "synsets.vectors")
    marked: list[Marked] = []
    uses, around = [], []
    for text in texts:
        gold = {span.start: synset for span, synset in zip(text.spans, text.synsets, strict=True)}
        for passage, spans in with_spans(passages(text.text), text.spans):
            spotter = Spotter(lexicon, passage)
            mentions = [
                each for each in span_mentions(spotter, spans, text.text, any_pos=True) if each.candidates.synsets
            ]
            kept = [n for n, each in enumerate(mentions) if each.wanted and gold[each.start] in each.candidates.synsets]
            if kept:
                context = context_of(spotter, mentions)
                around.append(vectors.surroundings(context, vectors.term_vectors(context, table), np.array(kept)))
                marked.append(spotter.marked([mentions[number] for number in kept]))
                uses += [(gold[mentions[number].start], mentions[number].candidates) for number in kept]
    if not uses:
        return None
    inputs = {ENGLISH: encode_all(models[ENGLISH], marked)}
    inputs[NEIGHBOURS] = np.concatenate(around).reshape(len(uses), -1).astype(np.float16)
    if MULTILINGUAL in models and (document < 0 or _is_fully_tagged(texts[0])):
        inputs[MULTILINGUAL] = encode_all(models[MULTILINGUAL], marked)
    columns = zip(*((synset, document, its.lemma, len(its.synsets)) for synset, its in uses), strict=True)
    listed = [synset for _, its in uses for synset in its.synsets]
    return Uses(*(np.array(column, np.int64) for column in (*columns, listed))), inputs
