"""The export: all that the disambiguator needs, as arrays made from the store and the tagged corpus."""

from concurrent.futures import Executor
from functools import partial
from pathlib import Path

import numpy as np
from opencc import OpenCC

from shinar.disambiguation import japanese, semitic
from shinar.disambiguation.collocations import LANGUAGE, OF_LINKS, OF_WORDS, save_counts, word_hash
from shinar.disambiguation.signatures import save_csr, save_signatures, signature_block, triangle_weighted
from shinar.kg.database import Database, columns, define_function, run_script, scalar
from shinar.kg.encoders import Models
from shinar.kg.evidence import corpus_evidence, gloss_evidence, link_contexts, pairs, write_tagger
from shinar.kg.executor import run_all
from shinar.kg.export_names import write_name_index
from shinar.kg.gloss_links import chosen_edges, sure_edges
from shinar.kg.progress import Progress
from shinar.kg.sew import write_corpus
from shinar.kg.vectors import write_vectors
from shinar.ontology.ids import cited_id, wikipedia_page
from shinar.ontology.iris import unslug
from shinar.ontology.languages import wikimedia_tag
from shinar.release import names, relations
from shinar.release.arrays import Array, row_pointers, save_arrays
from shinar.release.files import FORMAT, write_json
from shinar.release.home import EXPORT_HEADER

# Merged tables that are too bulky for the store, and so reach the export directly. With their columns.
UNPUBLISHED = {
    "anchors": "synset TEXT, lang TEXT, word TEXT, count INTEGER",
    "link_settings": "synset TEXT, before TEXT, word TEXT, after TEXT",
    "filed": "synset TEXT, category TEXT, of_people BOOLEAN, of_upkeep BOOLEAN",
}

_FLAGS = (
    "CAPITALISED",
    "ACRONYM",
    "FORM",
    "PARTIAL",
    "EXTRA",
    "STUB",
    "OWN",
    "ALIAS",
    "SURNAME",
    "ANCHOR",
    "AUTOMATIC",
)
_SIGNATURES_PER_JOB = 5000
_GLOSSES_PER_JOB = 10_000


def write_export(
    db: Database, export: Path, release: str, base_iri: str, models: Models, executor: Executor, progress: Progress
) -> dict[str, int]:
    """Needs the views of `read_back`, and the tables in UNPUBLISHED. Returns SEW's mentions, by heuristic."""
    header = names.Header(FORMAT, release, base_iri, {})
    with progress.stage("Indexing names"):
        flags = " ".join(f"WHEN '{flag}' THEN {getattr(names, flag)}" for flag in _FLAGS)
        db.execute(f"CREATE MACRO flag(name) AS CASE name {flags} END")
        db.execute(f"CREATE MACRO path_of(iri) AS substr(iri, {len(base_iri) + 1})")
        db.execute(f"CREATE MACRO link_kind() AS {relations.LINK}")
        define_function(db, "plain", names.plain)
        define_function(db, "unslug", unslug)
        define_function(db, "fold", names.fold)
        define_function(db, "page_title", lambda url: wikipedia_page(str(cited_id(url)))[1])
        define_function(db, "page_language", lambda url: wikimedia_tag(wikipedia_page(str(cited_id(url)))[0]))
        define_function(db, "japanese_forms", lambda word: " ".join(japanese.inflections(word[1:], word[0])))
        define_function(db, "hebrew_unpointed", semitic.unpointed)
        define_function(db, "traditional", OpenCC("s2tw").convert)
        define_function(db, "word_hash", lambda word: word_hash(names.fold(word)), "BIGINT")
        run_script(db, "export.sql")
        write_name_index(db, export, header, write_tagger(db, export))
        _write_relations(db, export)
    counts = write_corpus(db, export, executor, progress)

    glosses = db.sql(
        f"SELECT synset, example, text FROM export_texts WHERE lang = '{LANGUAGE}' ORDER BY ALL"
    ).fetchall()
    starts = range(0, len(glosses), _GLOSSES_PER_JOB)
    jobs = [partial(gloss_evidence, export, glosses[start : start + _GLOSSES_PER_JOB]) for start in starts]
    from_glosses, links = zip(*run_all(executor, progress, "Reading glosses", jobs), strict=True) if jobs else ((), ())
    edges, contexts, synsets = map(np.concatenate, zip(*from_glosses, corpus_evidence(db), strict=True))
    save_counts(export, OF_WORDS, contexts, synsets)
    save_counts(export, OF_LINKS, *link_contexts(db))

    # The edges that need no guess give the first signatures, which choose the senses of the glosses' other words.
    size = scalar(db, "SELECT count(*) FROM export_synsets")
    edges = np.concatenate([edges, pairs(db, "SELECT source, target FROM export_edges"), *map(sure_edges, links)])
    write_signatures(export, size, edges, executor, progress, "Computing first signatures")
    chosen = run_all(
        executor, progress, "Disambiguating glosses", [partial(chosen_edges, export, some) for some in links]
    )
    write_signatures(export, size, np.concatenate([edges, *chosen]), executor, progress, "Computing signatures")
    if models:
        header.encoders = write_vectors(db, export, models, executor, progress)
        write_json(export / EXPORT_HEADER, header)
    return counts


def _write_relations(db: Database, export: Path) -> None:
    inverses = " ".join(f"WHEN {kind} THEN {relations.inverse(kind)}" for kind in relations.KINDS.values())
    found = columns(
        db,
        f"""
        FROM (FROM export_edges UNION SELECT target, source, CASE kind {inverses} ELSE -kind END FROM export_edges)
        WHERE source != target ORDER BY source, kind < 0, abs(kind), target""",
    )
    indptr = row_pointers(found["source"], scalar(db, "SELECT count(*) FROM export_synsets"))
    save_arrays(export, "relations", indptr=indptr, target=found["target"], kind=found["kind"].astype(np.int32))


def write_signatures(export: Path, size: int, edges: Array, executor: Executor, progress: Progress, title: str) -> None:
    save_csr(export, "graph", triangle_weighted(size, *edges.T))
    # Each job starts by clearing arrays as long as the graph.
    step = max(_SIGNATURES_PER_JOB, min(size // 200, 20 * _SIGNATURES_PER_JOB))
    jobs = [partial(signature_block, export, start, min(size, start + step)) for start in range(0, size, step)]
    save_signatures(export, run_all(executor, progress, title, jobs))
