"""English sentences in which senses are tagged, chosen so that few of them show each synset several times."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

import duckdb

from shinar.disambiguation.lexicon import Lexicon
from shinar.kg.tagged import tag_example
from shinar.release.names import NameIndex
from shinar.sparql.store import Store

# Short sentences are translated faster and better, but the shortest give no context.
FEWEST_WORDS, MOST_WORDS = 4, 32
_MOST_GLOSS_WORDS = 10
_MOST_EXAMPLES = 3
_JOINED = re.compile(r"[.,;:?!%)]|'\w{0,2}$|n't$")
_QUOTES = ("``", "''")
_ASIDE = re.compile(r"\([^()]*\)")


class Use(NamedTuple):
    start: int
    end: int
    synset: int


class Sentence(NamedTuple):
    text: str
    uses: tuple[Use, ...]


def corpus_sentences(tables: list[Path], index: NameIndex) -> Iterator[Sentence]:
    """From the readers' tables of tagged text. A semicolon or a colon ends a sentence too."""
    if not (files := [str(path) for folder in tables for path in sorted(folder.glob("tokens.*.parquet"))]):
        return
    find = lru_cache(None)(index.find)
    with duckdb.connect() as db:
        db.execute("SET enable_progress_bar = false")
        query = "SELECT document, sentence, word, key FROM read_parquet(?) WHERE lang = 'en' ORDER BY 1, position"
        rows = db.execute(query, [files]).fetchall()
    for _, tokens in groupby(rows, lambda row: row[:2]):
        text, uses = "", list[Use]()
        for _, _, word, key in chain(tokens, [(None, None, ";", None)]):
            if word in (";", ":"):
                if uses and FEWEST_WORDS <= len(text.split()) <= MOST_WORDS:
                    yield Sentence(text, tuple(uses))
                text, uses = "", []
            elif word.strip() and word not in _QUOTES:
                text += "" if not text or text[-1] in "($" or _JOINED.match(word) else " "
                if key and (synset := find(key)) is not None:
                    uses.append(Use(len(text), len(text) + len(word), synset))
                text += word


def own_sentences(synset: int, lexicon: Lexicon, store: Store) -> Iterator[Sentence]:
    """Its best name before its definition, and then its examples."""
    index = lexicon.index
    if not (names := index.lemmas(synset, "en")):
        return
    gloss = _ASIDE.sub("", index.gloss(synset, "en")).partition(";")[0].split()[:_MOST_GLOSS_WORDS]
    # Without these, a translator cannot tell the part of speech.
    opening = {"n": "" if names[0][0].isupper() else "the ", "v": "to "}.get(index.ids[synset][-1], "")
    use = Use(len(opening), len(opening) + len(names[0]), synset)
    yield Sentence(f"{opening}{names[0]}: {' '.join(gloss)}".rstrip(": "), (use,))
    examples = [each.text for each in store.glosses(index.ids[synset], "en", examples=True)]
    for text in examples[:_MOST_EXAMPLES]:
        if len(text.split()) <= MOST_WORDS and (spans := tag_example(lexicon, synset, text).spans):
            yield Sentence(text, (Use(spans[0].start, spans[0].end, synset),))


def choose(
    synsets: Iterable[int], corpus: Iterable[Sentence], lexicon: Lexicon, store: Store, enough: int
) -> Iterator[list[Sentence]]:
    """For each synset in turn, the sentences that it still needs. One that was chosen serves all its words.

    A longer list of synsets starts with the same sentences, so that it finds them translated.
    """
    showing = defaultdict(list)
    for sentence in sorted(corpus, key=lambda each: (len(each.text), each.text)):
        for synset in {use.synset for use in sentence.uses}:
            showing[synset].append(sentence)
    shown, taken = Counter[int](), set[Sentence]()
    for synset in synsets:
        chosen = []
        for sentence in chain(own_sentences(synset, lexicon, store), showing[synset]):
            if shown[synset] >= enough:
                break
            if sentence not in taken:
                taken.add(sentence)
                shown.update({use.synset for use in sentence.uses})
                chosen.append(sentence)
        yield chosen
