"""The export's names and relations, from the rows that were read back from the store."""

from pathlib import Path

import msgspec
import numpy as np
from opencc import OpenCC

from shinar.disambiguation import japanese, semitic
from shinar.disambiguation.collocations import word_hash
from shinar.kg.database import Database, count, define_function, run_script, save_columns, save_row_pointers
from shinar.kg.evidence import write_tagger
from shinar.kg.export_names import write_name_index
from shinar.ontology.ids import cited_id, wikipedia_page
from shinar.ontology.iris import unslug
from shinar.ontology.languages import wikimedia_tag
from shinar.release import names, relations
from shinar.release.files import FORMAT, read_versioned, write_json
from shinar.release.home import EXPORT_HEADER

# Merged tables that are too bulky for the store, and so reach the export directly. With their columns.
UNPUBLISHED = {
    "anchors": "synset TEXT, lang TEXT, word TEXT, count INTEGER",
    "link_settings": "synset TEXT, before TEXT, word TEXT, after TEXT",
    "filed": "synset TEXT, category TEXT, of_people BOOLEAN, of_upkeep BOOLEAN",
}
# The tables that the later stages read.
EXPORTED = [
    f"export_{name}" for name in ("synsets", "identifiers", "languages", "edges", "senses", "names", "texts", "tokens")
]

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


def define_export_terms(db: Database) -> None:
    flags = " ".join(f"WHEN '{flag}' THEN {getattr(names, flag)}" for flag in _FLAGS)
    db.execute(f"CREATE MACRO flag(name) AS CASE name {flags} END")
    db.execute(f"CREATE MACRO link_kind() AS {relations.LINK}")
    define_function(db, "word_hash", lambda word: word_hash(names.fold(word)), "BIGINT")


def write_names(db: Database, export: Path, base_iri: str) -> None:
    """Needs the views of `view_stored`, and the tables in UNPUBLISHED."""
    db.execute(f"CREATE MACRO path_of(iri) AS substr(iri, {len(base_iri) + 1})")
    define_function(db, "plain", names.plain)
    define_function(db, "unslug", unslug)
    define_function(db, "fold", names.fold)
    define_function(db, "page_title", lambda url: wikipedia_page(str(cited_id(url)))[1])
    define_function(db, "page_language", lambda url: wikimedia_tag(wikipedia_page(str(cited_id(url)))[0]))
    define_function(db, "japanese_forms", lambda word: " ".join(japanese.inflections(word[1:], word[0])))
    define_function(db, "hebrew_unpointed", semitic.unpointed)
    define_function(db, "traditional", OpenCC("s2tw").convert)
    run_script(db, "export.sql")
    write_name_index(db, export, names.Header(FORMAT, "", base_iri, {}), write_tagger(db, export))
    _write_relations(db, export)


def name_export(export: Path, release: str, encoders: dict[str, str]) -> None:
    header = read_versioned(export / EXPORT_HEADER, names.Header)
    write_json(export / EXPORT_HEADER, msgspec.structs.replace(header, release=release, encoders=encoders))


def _write_relations(db: Database, export: Path) -> None:
    inverses = " ".join(f"WHEN {kind} THEN {relations.inverse(kind)}" for kind in relations.KINDS.values())
    db.execute(f"""
        CREATE TABLE both_ways AS
        FROM (FROM export_edges UNION SELECT target, source, CASE kind {inverses} ELSE -kind END FROM export_edges)
        WHERE source != target""")
    save_row_pointers(db, "SELECT source FROM both_ways", count(db, "export_synsets"), export, "relations")
    ordered = "SELECT target, kind FROM both_ways ORDER BY source, kind < 0, abs(kind), target"
    save_columns(db, ordered, export, "relations", target=np.int32, kind=np.int32)
