"""The build's sense-tagged English text: the tagged corpus, and the examples of each synset."""

from collections.abc import Iterator
from itertools import chain, groupby
from typing import NamedTuple

from shinar.disambiguation.lexicon import Lexicon
from shinar.disambiguation.request import Span
from shinar.disambiguation.spotting import Spotter
from shinar.disambiguation.tokens import SENTENCE_ENDS, passages
from shinar.kg.database import Database, row_batches

_TOKENS = """
    SELECT document, sentence, spelling, lemma, synset, right(id, 1)
    FROM export_tokens LEFT JOIN export_synsets USING (synset) WHERE lang = 'en' ORDER BY document, position
"""
_QUOTES = {"``": '"', "''": '"'}


class Tagged(NamedTuple):
    text: str
    spans: list[Span]
    # Of each span.
    synsets: list[int]


def documents(db: Database) -> Iterator[Tagged]:
    for _, tokens in groupby(chain.from_iterable(row_batches(db, _TOKENS, 50_000)), lambda token: token[0]):
        words: list[str] = []
        spans, synsets, length, previous = [], [], 0, 0
        for _, sentence, spelling, lemma, synset, pos in tokens:
            if words and sentence != previous and words[-1] not in SENTENCE_ENDS:
                words.append("\n\n")
                length += 3
            if synset is not None and spelling.strip():
                spans.append(Span(length, length + len(spelling), lemma, pos))
                synsets.append(synset)
            words.append(_QUOTES.get(spelling, spelling))
            length, previous = length + len(words[-1]) + 1, sentence
        yield Tagged(" ".join(words), spans, synsets)


def examples(db: Database) -> list[tuple[int, str]]:
    return db.sql("SELECT synset, text FROM export_texts WHERE lang = 'en' AND example ORDER BY ALL").fetchall()


def tag_example(lexicon: Lexicon, synset: int, text: str) -> Tagged:
    """With a span for the first word that can be its synset."""
    for passage in passages(text):
        spotter = Spotter(lexicon, passage)
        for first, last, candidates in spotter.every_reading():
            if synset in candidates.synsets:
                return Tagged(text, [Span(passage.starts[first], passage.ends[last])], [synset])
    return Tagged(text, [], [])
