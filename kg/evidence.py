"""What running text says about synsets: edges for the graph, and collocations for the ranker."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, chain
from pathlib import Path

import numpy as np

from shinar.disambiguation import english
from shinar.disambiguation.collocations import LANGUAGE, SLOTS, contexts_of, keys_of
from shinar.disambiguation.disambiguator import Disambiguator
from shinar.disambiguation.lexicon import Lexicon
from shinar.disambiguation.spotting import Spotter
from shinar.disambiguation.tagger import save_tagger
from shinar.disambiguation.tokens import passages
from shinar.kg.database import Database, column_batches, columns, count, row_batches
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


def write_tagger(db: Database, export: Path) -> set[str]:
    """Returns the languages that have one."""
    if count(db, f"(FROM {_TEXT})") < _LEAST_TAGGED_TOKENS:
        return set()

    rows = chain.from_iterable(row_batches(db, f"SELECT word, tag, lemma FROM {_TEXT}", 50_000))
    save_tagger(export, ((word, english.tagged_state(word, tag, lemma)) for word, tag, lemma in rows))
    return {LANGUAGE}


def corpus_edges(db: Database) -> Iterator[tuple[Array, ...]]:
    return column_batches(db, f"FROM ({_NEIGHBOURS}) WHERE target IS NOT NULL")


def corpus_keys(db: Database) -> Array:
    hashes, synsets = columns(db, f"SELECT word_hash(word) AS hash, coalesce(synset, -1) FROM {_TEXT}").values()
    tagged = np.flatnonzero(synsets >= 0).astype(np.int32)
    return keys_of(contexts_of(hashes, tagged, tagged), synsets[tagged])


def link_keys(db: Database) -> Iterator[Array]:
    query = """
        SELECT word_hash(before), word_hash(word), word_hash(after), 0, export_synsets.synset
        FROM link_settings JOIN export_synsets ON id = link_settings.synset"""
    for *words, synsets in column_batches(db, query):
        places = np.arange(1, 4 * len(synsets), 4, dtype=np.int32)
        yield keys_of(contexts_of(np.column_stack(words).ravel(), places, places), synsets)


@lru_cache(1)
def english_lexicon(export: Path) -> Lexicon:
    return Disambiguator(export, NameIndex(export), Limits()).lexicon(LANGUAGE)


def gloss_evidence(export: Path, glosses: list[tuple[int, bool, str]]) -> tuple[Array, Links]:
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
    return keys_of(np.concatenate(contexts), np.array(synsets, np.int32)), links_of(sources, words)
