"""SEW, the Semantically Enriched Wikipedia (Raganato and others, 2016): links spread to unlinked mentions."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import Executor
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from shinar.disambiguation.corpus import HEURISTICS, SCHEMA, corpus_file
from shinar.disambiguation.lemmas import base_forms
from shinar.disambiguation.matrices import Matrix, load_matrix, save_csr
from shinar.kg import sew_spreading
from shinar.kg.database import Database, column_batches, columns, count, run_script
from shinar.kg.executor import run_all
from shinar.kg.progress import Progress
from shinar.kg.sew_phrases import IDEOGRAPH, Tokens, hash_table, phrase_hashes, tokenise
from shinar.kg.sew_spreading import Names, Pages, spread
from shinar.kg.spill import MatrixSpool, entries_of, matrix_of
from shinar.ontology.vocabulary import IS_A
from shinar.release.arrays import Array, load_array, load_trie, row_pointers, save_arrays
from shinar.release.names import FUNCTION_WORD, LITERAL, POS, NameIndex, name_key
from shinar.release.relations import KINDS

_PAGES = "SELECT concept, lang, source, text, starts, ends, targets FROM sew_texts WHERE lang = ?"
# A noun falls under each of its likelier senses, and under their hypernyms.
_CLUSTERS = """
    WITH likely AS (SELECT lang, name, synset FROM sew_senses WHERE common AND in_any_case > 0.1)
    SELECT lang, name, synset AS cluster FROM likely
    UNION SELECT lang, name, target FROM likely JOIN export_edges ON source = synset
    WHERE kind IN (SELECT unnest(is_a_kinds()))
"""
_PAGES_PER_JOB = 300
# To show one page, its whole row group is read.
_PAGES_PER_GROUP = 50
_MOST_WORDS = 500_000
_STORED = [field for field in Names._fields if field not in ("forms", "lemmas")]


def prepare_corpus(db: Database) -> list[str]:
    """Needs the export's tables. Returns the languages that have articles."""
    if not count(db, "(SELECT 1 FROM read_texts LIMIT 1)"):
        return []
    db.execute(f"CREATE MACRO heuristic(name) AS list_position({list(HEURISTICS)}, name) - 1")
    db.execute(f"CREATE MACRO is_a_kinds() AS {[KINDS[name] for name in IS_A]}")
    run_script(db, "sew.sql")
    return [lang for (lang,) in db.sql("SELECT DISTINCT lang FROM sew_pages ORDER BY 1").fetchall()]


def write_corpus(db: Database, languages: list[str], export: Path, executor: Executor, progress: Progress) -> int:
    """Write the annotated corpus, and the counts of each page's synsets and nouns. Returns the number of mentions."""
    index = NameIndex(export)
    corpus_file(export).parent.mkdir()
    size, subjects, groups, written = len(index.ids), [], [], 0
    mentions, nouns = (MatrixSpool(export, np.int32, size, width) for width in (size, len(index.names)))
    with (
        tempfile.TemporaryDirectory(dir=export) as scratch,
        pq.ParquetWriter(corpus_file(export), SCHEMA, compression="zstd") as writer,
    ):
        save_csr(
            Path(scratch), "hints", matrix_of(export, np.uint8, size, size, column_batches(db, "FROM sew_hints")).csr
        )

        def jobs() -> Iterator[partial[tuple[pa.RecordBatch, Array, Array]]]:
            for lang in languages:
                _save_names(db, index, lang, Path(scratch))
                for batch in db.sql(_PAGES, params=[lang]).to_arrow_reader(_PAGES_PER_JOB):
                    yield partial(_annotate, export, Path(scratch), lang, batch)

        for batch, synsets, words in run_all(executor, progress, "Spreading links", jobs()):
            if len(batch):
                writer.write_batch(batch, _PAGES_PER_GROUP)
                groups.append(written + np.arange(len(batch)) // _PAGES_PER_GROUP)
                written = groups[-1][-1] + 1
                subjects.append(batch["synset"].to_numpy().copy())
                mentions.add(*synsets)
                nouns.add(*words)
    order = np.argsort(about := np.concatenate(subjects))
    save_arrays(corpus_file(export).parent, "groups", synsets=about[order], numbers=np.concatenate(groups)[order])
    _save_counts(db, export, index, network := mentions.finish(), nouns.finish())
    return int(network.csr.weights.sum())


def _save_counts(db: Database, export: Path, index: NameIndex, network: Matrix, nouns: Matrix) -> None:
    """What explicit vectors are made from: each matrix, with the sums of its columns."""
    size = len(index.ids)
    pages = matrix_of(export, np.int32, size, size, ((b, a, counts) for a, b, counts in entries_of(network)))
    named = (
        (np.array([index.names[key] for key in map(name_key, langs, names)]), synsets)
        for langs, names, synsets in column_batches(db, _CLUSTERS)
    )
    clusters = matrix_of(export, np.int32, len(index.names), size, named)
    for name, matrix in {"synsets": network, "pages": pages, "nouns": nouns, "clusters": clusters}.items():
        totals = np.zeros(matrix.width, np.int64)
        of_rows = load_array(export, "sew.nouns.totals") if matrix is clusters else None
        for rows, places, counts in entries_of(matrix):
            np.add.at(totals, places, counts.astype(np.int64) if of_rows is None else of_rows[rows])
        save_csr(export, f"sew.{name}", matrix.csr)
        save_arrays(export, f"sew.{name}", totals=totals)


def _save_names(db: Database, index: NameIndex, lang: str, folder: Path) -> None:
    of_language = f"sew_senses WHERE lang = '{lang}'"
    spelt = db.sql(
        f"SELECT name, count(*) AS senses, any_value(verbal), any_value(common) FROM {of_language} GROUP BY 1"
    )
    texts, sizes, verbal, common = spelt.order("name").to_arrow_table().columns
    senses = columns(
        db, f"SELECT synset, in_lower_case, in_capitals, in_any_case FROM {of_language} ORDER BY name, synset"
    )
    prefix, marks = name_key(lang, ""), np.asarray(index.name_flags)
    grammar = map(index.names.restore_key, np.flatnonzero(marks & (FUNCTION_WORD | LITERAL)).tolist())
    names = texts.to_pylist()
    whole, prefixes = phrase_hashes([*names, *(key.removeprefix(prefix) for key in grammar if key.startswith(prefix))])
    keys, places = np.unique(np.concatenate([whole, prefixes]), return_inverse=True)
    named = places[: len(names)]

    flags, words = np.zeros(len(keys), np.uint8), np.full(len(keys), -1, np.int32)
    flags[places[len(whole) :]] |= sew_spreading.STARTS_LONGER
    flags[places[len(names) : len(whole)]] |= sew_spreading.GRAMMAR
    flags[named[verbal.to_numpy()]] |= sew_spreading.NOT_A_NOUN
    nouns = np.flatnonzero(common.to_numpy())
    words[named[nouns]] = [index.names[prefix + names[at]] for at in nouns]
    order = np.argsort(rows := np.repeat(named, sizes.to_numpy()), kind="stable")
    synsets, *shares = (column[order] for column in senses.values())

    people = np.zeros((len(index.ids), 2), np.uint64)
    found = columns(db, f"SELECT synset, first, last FROM sew_people WHERE lang = '{lang}'")
    for part, name in enumerate(("first", "last")):
        people[found["synset"], part] = phrase_hashes(found[name].tolist())[0]
    arrays: tuple[Array, ...] = (
        hash_table(keys),
        flags,
        words,
        row_pointers(rows, len(keys)),
        synsets,
        np.column_stack(shares).astype(np.float32),
        people,
    )
    save_arrays(folder, lang, **dict(zip(_STORED, arrays, strict=True)))


class _Lemmas(dict[int, str]):
    """By a word's hash: the lemma that it is a form of, or ""."""

    def __init__(self, export: Path, lang: str) -> None:
        self._index = NameIndex(export)
        self._lang = lang

    def of_words(self, text: str, tokens: Tokens) -> tuple[Array, Array]:
        """A table of the inflected words of a text, and their lemmas' hashes."""
        if len(self) > _MOST_WORDS:
            self.clear()
        long = np.flatnonzero((tokens.kinds < IDEOGRAPH - 1) & (tokens.ends - tokens.starts > 3))
        words = pa.array(tokens.hashes[long]).dictionary_encode()
        somewhere = np.empty(len(words.dictionary), np.int64)
        somewhere[words.indices.to_numpy()] = long
        hashes = words.dictionary.to_pylist()
        for key, start, end in zip(
            hashes, tokens.starts[somewhere].tolist(), tokens.ends[somewhere].tolist(), strict=True
        ):
            if key not in self:
                self[key] = self._lemma(text[start:end].lower())
        forms = [key for key in hashes if self[key]]
        return hash_table(np.array(forms, np.uint64)), phrase_hashes([self[key] for key in forms])[0]

    def _lemma(self, word: str) -> str:
        if self._lang == "en" and not word.endswith(("s", "men", "ed", "ing")):
            return ""
        guesses = base_forms(self._index, word, self._lang)
        known = {lemma: weight for lemma, pos in guesses.items() if (weight := self._weight(lemma, pos))}
        return max(known, key=known.__getitem__, default="")

    def _weight(self, lemma: str, allowed: str) -> float:
        """Of a lemma's senses in the parts of speech that the form allows. 0 unless they are most of its uses."""
        name = self._index.names.get(name_key(self._lang, lemma))
        senses = [] if name is None else self._index.senses(name)
        weight = sum(prior for synset, prior, *_ in senses if POS[self._index.pos.item(synset)] in allowed)
        return weight if 2 * weight > sum(sense[1] for sense in senses) else 0


@lru_cache(1)
def _lemmas(export: Path, lang: str) -> _Lemmas:
    return _Lemmas(export, lang)


def _annotate(export: Path, folder: Path, lang: str, batch: pa.RecordBatch) -> tuple[pa.RecordBatch, Array, Array]:
    """The pages with their mentions, and rows of page, synset or noun, and count."""
    subjects = _synsets_of(export, batch["concept"])
    batch, subjects = batch.filter(subjects >= 0), subjects[subjects >= 0]
    if not (texts := batch["text"].to_pylist()):
        return batch, subjects, subjects
    tokens, offsets = tokenise(texts)
    stored = {name: load_array(folder, f"{lang}.{name}") for name in _STORED}
    forms, lemmas = _lemmas(export, lang).of_words("\n".join(texts), tokens)
    of_link, targets = (
        pc.list_parent_indices(batch["starts"]).to_numpy(),
        _synsets_of(export, batch["targets"].flatten()),
    )
    starts, ends = (batch[name].flatten().to_numpy() + offsets[of_link] for name in ("starts", "ends"))
    hints = load_matrix(folder, "hints", len(stored["people"]))[subjects]
    link_rows = row_pointers(of_link, len(texts))
    pages = Pages(subjects, offsets, link_rows, starts, ends, targets, hints.indptr, hints.indices, hints.data)
    new, nouns = spread(tokens, pages, Names(forms=forms, lemmas=lemmas, **stored))

    links = np.column_stack([of_link, starts, ends, targets, np.full(len(starts), sew_spreading.LINK)])
    mentions = np.concatenate([links[targets >= 0], new])
    page, starts, ends, synsets, reasons = mentions[np.argsort(mentions[:, 1])].T
    rows = row_pointers(page, len(texts)).astype(np.int32)
    lists = [
        pa.ListArray.from_arrays(rows, each)
        for each in (starts - offsets[page], ends - offsets[page], synsets, reasons)
    ]
    annotated = pa.record_batch([*batch.columns[:3], pa.array(subjects), batch["text"], *lists], SCHEMA.names).cast(
        SCHEMA
    )
    return annotated, _counted(subjects[page], synsets), _counted(subjects[nouns[:, 0]], nouns[:, 1])


def _synsets_of(export: Path, identifiers: pa.Array) -> Array:
    """-1 for a page that the knowledge base lacks."""
    trie, distinct = load_trie(export, "identifiers"), identifiers.dictionary_encode()
    numbers = np.array([trie.get(each, -1) for each in distinct.dictionary.to_pylist()], np.int64)
    synsets = np.where(numbers >= 0, load_array(export, "identifiers.synset")[numbers], -1)
    return np.asarray(synsets[distinct.indices.to_numpy()])


def _counted(rows: Array, places: Array) -> Array:
    pairs, counts = np.unique(rows.astype(np.int64) << 32 | places, return_counts=True)
    return np.array([pairs >> 32, pairs & 0xFFFFFFFF, counts], np.int32)
