"""An export that has never seen a part of the tagged text, so that a ranker can be fitted on that part."""

from pathlib import Path

from shinar.disambiguation.encoder import ENGLISH
from shinar.kg import tagged
from shinar.kg.database import Database, open_database
from shinar.kg.encoders import fetch_models
from shinar.kg.evidence import english_lexicon
from shinar.kg.executor import open_executor
from shinar.kg.export import UNPUBLISHED, define_export_terms, name_export, write_names
from shinar.kg.graph import write_graph
from shinar.kg.progress import Progress
from shinar.kg.read import read_sources
from shinar.kg.readback import read_back, view_stored
from shinar.kg.resources import Resources
from shinar.kg.vectors import write_vectors
from shinar.release.errors import InputError
from shinar.release.home import Release
from shinar.release.recipe import Source

# WordNet's counts and its order of senses come from the corpus too, so the held-out uses leave those as well.
_WITHOUT = """
    ALTER VIEW read_tokens RENAME TO all_tokens;
    ALTER VIEW stored_texts RENAME TO all_texts;
    ALTER VIEW stored_counts RENAME TO all_counts;
    ALTER VIEW stored_numbers RENAME TO all_numbers;
    CREATE MACRO is_held(name) AS md5_number(name) % 7 = 0;

    CREATE VIEW read_tokens AS FROM all_tokens WHERE NOT is_held(document);
    CREATE VIEW held_texts AS FROM all_texts WHERE contains(node, '#example-en-') AND is_held(text);
    CREATE VIEW stored_texts AS FROM all_texts ANTI JOIN held_texts USING (node);
    CREATE TABLE held_uses AS
    SELECT node AS sense, count(*) AS held FROM all_tokens JOIN stored_aliases ON alias = lower(key)
    WHERE is_held(document) GROUP BY node;
    CREATE VIEW stored_counts AS
    SELECT sense, greatest(0, count::INTEGER - coalesce(held, 0)) AS count
    FROM all_counts LEFT JOIN held_uses USING (sense);
    -- Among senses of one count, one that lost uses takes a place by lot.
    CREATE VIEW stored_numbers AS
    WITH entries AS (
        SELECT sense, regexp_replace(sense, '/[^/]*(.)$', '/\\1') AS entry, number::INTEGER AS old, held, count
        FROM all_numbers LEFT JOIN stored_counts USING (sense) LEFT JOIN held_uses USING (sense)
    ),
    placed AS (
        SELECT *, min(old) OVER tied AS low, max(old) OVER tied AS high FROM entries
        WINDOW tied AS (PARTITION BY entry, coalesce(count, 0))
    )
    SELECT sense, row_number() OVER (
        PARTITION BY entry
        ORDER BY coalesce(count, 0) DESC,
            if(held IS NULL, old, low + (high - low + 1) * (md5_number(sense) % 97) / 97), old
    ) AS number FROM placed;
"""
_HELD_TOKENS = """
    CREATE OR REPLACE TABLE export_tokens AS
    SELECT document, sentence, position, lang, word AS spelling, lemma, synset
    FROM all_tokens LEFT JOIN export_identifiers ON identifier = lower(key) WHERE is_held(document)
"""
_HELD_EXAMPLES = "SELECT synset, text FROM held_texts JOIN export_synsets ON id = synset_of(node) ORDER BY ALL"


def held_out_export(
    release: Release, scratch: Path, cache: Path, progress: Progress
) -> tuple[Path, list[tagged.Tagged], list[tagged.Tagged]]:
    """Writes it in `scratch`. Returns it with what it lacks: a seventh of the documents, and of the examples."""
    manifest = release.manifest
    models = fetch_models(manifest.recipe, cache, progress) if manifest else {}
    if not manifest or ENGLISH not in models:
        raise InputError("Training needs a whole release that was built with an encoder.")
    with open_executor(Resources()) as executor:
        _, tables = read_sources([Source(each.kind, each.path) for each in manifest.inputs], cache, executor, progress)
        with open_database(scratch, tables, Resources()) as db:
            for table, columns in UNPUBLISHED.items():
                db.execute(f"CREATE TABLE {table} ({columns})")
            (stored := scratch / "stored").mkdir()
            read_back(release.store, manifest.recipe.base_iri, "", stored, executor, progress)
            view_stored(db, stored)
            db.execute(_WITHOUT)
            (export := scratch / "export").mkdir()
            define_export_terms(db)
            write_names(db, export, manifest.recipe.base_iri)
            write_graph(db, export, executor, progress)
            name_export(export, "held-out", write_vectors(db, export, models, executor, progress))
            return export, *_held_texts(db, export)


def _held_texts(db: Database, export: Path) -> tuple[list[tagged.Tagged], list[tagged.Tagged]]:
    db.execute(_HELD_TOKENS)
    examples = [tagged.tag_example(english_lexicon(export), *each) for each in db.sql(_HELD_EXAMPLES).fetchall()]
    return list(tagged.documents(db)), examples
