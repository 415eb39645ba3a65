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
from scipy import sparse

from shinar.disambiguation.corpus import HEURISTICS, SCHEMA, corpus_file
from shinar.disambiguation.lemmas import base_forms
from shinar.disambiguation.signatures import Csr, save_csr
from shinar.kg import sew_spreading
from shinar.kg.database import Database, columns, run_script, scalar
from shinar.kg.executor import run_all
from shinar.kg.progress import Progress
from shinar.kg.sew_phrases import IDEOGRAPH, Tokens, hash_table, phrase_hashes, tokenise
from shinar.kg.sew_spreading import Names, Pages, spread
from shinar.ontology.vocabulary import IS_A
from shinar.release.arrays import Array, load_array, row_pointers, save_arrays
from shinar.release.names import FUNCTION_WORD, LITERAL, POS, NameIndex, name_key
from shinar.release.relations import KINDS

_PAGES = """
    SELECT concept, lang, source, synset, text, coalesce(link_starts, []) AS starts, coalesce(link_ends, []) AS ends,
        coalesce(link_synsets, []) AS synsets, coalesce(hints, []) AS hints, coalesce(kinds, []) AS kinds
    FROM (SELECT concept, source, text FROM sew_texts) JOIN sew_pages USING (concept)
    LEFT JOIN sew_hints ON page = synset
    LEFT JOIN (
        SELECT concept, list(start) AS link_starts, list("end") AS link_ends, list(synset) AS link_synsets
        FROM sew_links GROUP BY concept
    ) USING (concept) WHERE lang = ?
"""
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
_STORED = [field for field in Names._fields if field not in ("forms", "lemmas")]


def write_corpus(db: Database, export: Path, executor: Executor, progress: Progress) -> dict[str, int]:
    """Write the annotated corpus, and the counts of each page's synsets and nouns. Returns the mentions by heuristic.

    Needs the name index, and the export's tables.
    """
    if not scalar(db, "SELECT count(*) FROM (SELECT 1 FROM read_texts LIMIT 1)"):
        return {}
    index = NameIndex(export)
    db.execute(f"CREATE MACRO heuristic(name) AS list_position({list(HEURISTICS)}, name) - 1")
    db.execute(f"CREATE MACRO is_a_kinds() AS {[KINDS[name] for name in IS_A]}")
    run_script(db, "sew.sql")
    if not (languages := [lang for (lang,) in db.sql("SELECT DISTINCT lang FROM sew_pages ORDER BY 1").fetchall()]):
        return {}
    corpus_file(export).parent.mkdir()
    counts, mentions, nouns = np.zeros(len(HEURISTICS), np.int64), [], []
    subjects, groups, written = [], [], 0
    with (
        tempfile.TemporaryDirectory(dir=export) as scratch,
        pq.ParquetWriter(corpus_file(export), SCHEMA, compression="zstd") as writer,
    ):

        def jobs() -> Iterator[partial[tuple[pa.RecordBatch, Array, Array]]]:
            for lang in languages:
                _save_names(db, index, lang, Path(scratch))
                for batch in db.sql(_PAGES, params=[lang]).to_arrow_reader(_PAGES_PER_JOB):
                    yield partial(_annotate, export, Path(scratch), lang, batch)

        for batch, synsets, words in run_all(executor, progress, "Spreading links", jobs()):
            writer.write_batch(batch, _PAGES_PER_GROUP)
            groups.append(written + np.arange(len(batch)) // _PAGES_PER_GROUP)
            written = groups[-1][-1] + 1
            subjects.append(batch["synset"].to_numpy().copy())
            counts += np.bincount(batch["heuristics"].values.to_numpy(), minlength=len(counts))
            mentions.append(synsets)
            nouns.append(words)
    order = np.argsort(about := np.concatenate(subjects))
    save_arrays(corpus_file(export).parent, "groups", synsets=about[order], numbers=np.concatenate(groups)[order])
    _save_counts(db, export, index, mentions, nouns)
    db.execute("DROP TABLE sew_links; DROP TABLE sew_hints; DROP TABLE sew_senses")
    return dict(zip(HEURISTICS, counts.tolist(), strict=True))


def _save_counts(db: Database, export: Path, index: NameIndex, mentions: list[Array], nouns: list[Array]) -> None:
    """What explicit vectors are made from: each matrix, with the sums of its columns."""
    size = len(index.ids)
    network, words = _matrix(mentions, (size, size)), _matrix(nouns, (size, len(index.names)))
    found = columns(db, _CLUSTERS)
    names = [index.names[name_key(*key)] for key in zip(found["lang"], found["name"], strict=True)]
    clusters = _matrix([np.array([names, found["cluster"], np.ones(len(names))], np.int32)], (len(index.names), size))
    for name, matrix in {"synsets": network, "pages": network.T.tocsr(), "nouns": words, "clusters": clusters}.items():
        save_csr(
            export, f"sew.{name}", Csr(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data)
        )
        save_arrays(export, f"sew.{name}", totals=words.sum(0) @ matrix if name == "clusters" else matrix.sum(0))


def _matrix(parts: list[Array], shape: tuple[int, int]) -> sparse.csr_array:
    rows, places, counts = np.concatenate(parts, axis=1)
    return sparse.csr_array((counts, (rows, places)), shape=shape)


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
    texts, subjects = batch["text"].to_pylist(), batch["synset"].to_numpy()
    tokens, offsets = tokenise(texts)
    stored = {name: load_array(folder, f"{lang}.{name}") for name in _STORED}
    forms, lemmas = _lemmas(export, lang).of_words("\n".join(texts), tokens)
    starts, ends, targets, hints, kinds = (
        batch[name].flatten().to_numpy() for name in ("starts", "ends", "synsets", "hints", "kinds")
    )
    of_link, of_hint = (pc.list_parent_indices(batch[name]).to_numpy() for name in ("starts", "hints"))
    starts, ends = starts + offsets[of_link], ends + offsets[of_link]
    link_rows, hint_rows = row_pointers(of_link, len(texts)), row_pointers(of_hint, len(texts))
    pages = Pages(subjects, offsets, link_rows, starts, ends, targets, hint_rows, hints, kinds)
    new, nouns = spread(tokens, pages, Names(forms=forms, lemmas=lemmas, **stored))

    links = np.column_stack([of_link, starts, ends, targets, np.full(len(starts), sew_spreading.LINK)])
    mentions = np.concatenate([links[targets >= 0], new])
    page, starts, ends, synsets, reasons = mentions[np.argsort(mentions[:, 1])].T
    rows = row_pointers(page, len(texts)).astype(np.int32)
    lists = [
        pa.ListArray.from_arrays(rows, each)
        for each in (starts - offsets[page], ends - offsets[page], synsets, reasons)
    ]
    annotated = pa.record_batch([*batch.select(SCHEMA.names[:5]).columns, *lists], SCHEMA.names).cast(SCHEMA)
    return annotated, _counted(subjects[page], synsets), _counted(subjects[nouns[:, 0]], nouns[:, 1])


def _counted(rows: Array, places: Array) -> Array:
    pairs, counts = np.unique(rows.astype(np.int64) << 32 | places, return_counts=True)
    return np.array([pairs >> 32, pairs & 0xFFFFFFFF, counts], np.int32)
