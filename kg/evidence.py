"""What running text says about synsets: edges for the graph, and collocations for the ranker."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shinar.disambiguation import english
from shinar.disambiguation.collocations import LANGUAGE, SLOTS, contexts_of
from shinar.disambiguation.disambiguator import Disambiguator
from shinar.disambiguation.lexicon import Lexicon
from shinar.disambiguation.spotting import Spotter
from shinar.disambiguation.tagger import save_tagger
from shinar.disambiguation.tokens import passages
from shinar.kg.database import Database, columns, scalar
from shinar.kg.gloss_links import Links, links_of
from shinar.release.arrays import Array
from shinar.release.names import NameIndex
from shinar.release.settings import Limits

# From fewer tokens, a tagger is worse than the priors.
_LEAST_TAGGED_TOKENS = 100

# Tagged words with at most two other tagged words between them.
_NEIGHBOURS = """
    SELECT synset AS source, unnest([lead(synset) OVER s, lead(synset, 2) OVER s, lead(synset, 3) OVER s]) AS target
    FROM export_tokens WHERE synset IS NOT NULL WINDOW s AS (PARTITION BY document, sentence ORDER BY position)
"""
_TEXT = f"export_tokens WHERE lang = '{LANGUAGE}' ORDER BY document, position"


class Evidence(NamedTuple):
    # A source and a target in each row.
    edges: Array
    # The contexts of tagged occurrences, and their synsets.
    contexts: Array
    synsets: Array


def write_tagger(db: Database, export: Path) -> set[str]:
    """Returns the languages that have one."""
    if scalar(db, f"SELECT count(*) FROM (FROM {_TEXT})") < _LEAST_TAGGED_TOKENS:
        return set()

    def tokens() -> Iterator[tuple[str, str]]:
        db.execute(f"SELECT word, tag, lemma FROM {_TEXT}")
        while rows := db.fetchmany(50_000):
            yield from ((word, english.tagged_state(word, tag, lemma)) for word, tag, lemma in rows)

    save_tagger(export, tokens())
    return {LANGUAGE}


def pairs(db: Database, query: str) -> Array:
    return np.column_stack(list(columns(db, query).values())).astype(np.int32)


def corpus_evidence(db: Database) -> Evidence:
    text = db.sql(f"SELECT word_hash(word) AS hash, coalesce(synset, -1) AS synset FROM {_TEXT}").fetchnumpy()
    hashes, synsets = np.asarray(text["hash"], np.int64), np.asarray(text["synset"], np.int32)
    tagged = np.flatnonzero(synsets >= 0).astype(np.int32)
    edges = pairs(db, f"FROM ({_NEIGHBOURS}) WHERE target IS NOT NULL")
    return Evidence(edges, contexts_of(hashes, tagged, tagged), synsets[tagged])


def link_contexts(db: Database) -> tuple[Array, Array]:
    """The contexts of links, and their synsets."""
    links = columns(
        db,
        """SELECT word_hash(before) AS before, word_hash(word) AS word, word_hash(after) AS after, export_synsets.synset
        FROM link_settings JOIN export_synsets ON id = link_settings.synset""",
    )
    words = np.column_stack([links["before"], links["word"], links["after"], np.zeros_like(links["word"])]).ravel()
    places = np.arange(1, len(words), 4, dtype=np.int32)
    return contexts_of(words, places, places), links["synset"]


@lru_cache(1)
def english_lexicon(export: Path) -> Lexicon:
    return Disambiguator(export, NameIndex(export), Limits()).lexicon(LANGUAGE)


def gloss_evidence(export: Path, glosses: list[tuple[int, bool, str]]) -> tuple[Evidence, Links]:
    """From each gloss's synset, whether it is an example, and its text. An example is a tagged use of its synset."""
    lexicon = english_lexicon(export)
    sentences = [f"{text} . " for _, _, text in glosses]
    ends = list(accumulate(map(len, sentences)))
    contexts, synsets, sources, words = [np.empty((0, len(SLOTS)), np.int64)], [], [], []
    for passage in passages("".join(sentences)):
        spotter, uses = Spotter(lexicon, passage), []
        for mention in spotter.longest_matches():
            synset, example, _ = glosses[bisect_right(ends, mention.start)]
            if example and synset in mention.candidates.synsets:
                uses.append((mention.first, mention.last))
                synsets.append(synset)
            elif not (mention.candidates.linked and mention.candidates.row().alias):
                sources.append(synset)
                words.append(mention.candidates)
        contexts.append(contexts_of(spotter.hashes(), *np.array(uses, np.int32).reshape(-1, 2).T.copy()))
    evidence = Evidence(np.empty((0, 2), np.int32), np.concatenate(contexts), np.array(synsets, np.int32))
    return evidence, links_of(sources, words)
