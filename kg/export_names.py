"""Writes the part of the export that `NameIndex` reads."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import marisa_trie
import numpy as np

from shinar.disambiguation.lemmas import has_lemmatiser
from shinar.kg.database import Database, column_batches, define_function, save_columns, save_row_pointers
from shinar.kg.function_words import function_words
from shinar.release.arrays import appending, load_trie, save_arrays
from shinar.release.files import write_json
from shinar.release.home import EXPORT_HEADER
from shinar.release.names import FUNCTION_WORD, LEMMA_SEPARATOR, LITERAL, POS, Header, Language, name_key

_NAME_KEY = "concat('" + name_key("', lang, '", "', name, '") + "')"

# Multiwords that the corpus has more often as separate words than as one.
_LITERAL_MULTIWORDS = f"""
    WITH words AS (
        SELECT lang, document, position, word, lower(coalesce(lemma, word)) AS base, synset FROM export_tokens
    ),
    runs AS (
        SELECT lang, word, base, lead(word) OVER text AS second, lead(word, 2) OVER text AS third,
            coalesce(synset, lead(synset) OVER text) IS NOT NULL AS tagged
        FROM words WINDOW text AS (PARTITION BY document ORDER BY position)
    ),
    uses AS (
        SELECT lang, unnest(list_distinct([base, word])) AS name, 1 AS vote FROM runs WHERE contains(word, ' ')
        UNION ALL
        SELECT lang, unnest(list_distinct([
            base || ' ' || second, word || ' ' || second,
            base || ' ' || second || ' ' || third, word || ' ' || second || ' ' || third
        ])), if(tagged, -1, -0.5) FROM runs WHERE NOT contains(word, ' ')
    )
    SELECT {_NAME_KEY} FROM uses SEMI JOIN export_names USING (lang, name) GROUP BY lang, name HAVING sum(vote) <= -1
"""

# With few tagged words, nothing can be said of coverage.
_LANGUAGES = """
    SELECT lang, senses, synsets, round(coalesce(uses, 0)), coalesce(links, 0),
        round(if(max(covered) OVER () < 1000, 1, coalesce(covered, 0) / max(covered) OVER ()), 3)::DOUBLE,
        (SELECT count(confidence) FROM export_senses AS own WHERE own.lang = export_languages.lang)
    FROM export_languages
    LEFT JOIN (
        SELECT lang, sum(tagged) AS covered FROM (SELECT DISTINCT lang, synset, tagged FROM export_senses) GROUP BY 1
    ) USING (lang)
    LEFT JOIN (
        SELECT lang, sum(prior) AS uses FROM export_senses WHERE flags & flag('EXTRA') = 0 GROUP BY 1
    ) USING (lang)
    LEFT JOIN (SELECT lang, sum(count) AS links FROM export_anchors GROUP BY 1) USING (lang) ORDER BY language
"""


def write_name_index(db: Database, export: Path, header: Header, tagged: set[str]) -> None:
    """Fills in the header's languages, and writes it too."""
    languages, grammar = header.languages, []
    for lang, senses, synsets, *counts in db.sql(_LANGUAGES).fetchall():
        words = function_words(db, lang, tagged=lang in tagged)
        grammar += [name_key(lang, word) for word in words]
        languages[lang] = Language(senses, synsets, has_lemmatiser(lang), bool(words), lang in tagged, *counts)
    _write_synsets(db, export, len(languages))
    _write_names(db, export, grammar)
    write_json(export / EXPORT_HEADER, header)


def _write_synsets(db: Database, export: Path, languages: int) -> None:
    query = f"""
        SELECT instr('{POS}', right(id, 1)) - 1, entity, synset IN (SELECT synset FROM export_pages), uses
        FROM export_synsets JOIN export_uses USING (synset) ORDER BY synset"""
    save_columns(db, query, export, "synsets", pos=np.uint8, entity=np.uint8, page=np.uint8, uses=np.float32)
    key = f"synset::BIGINT * {languages} + language"
    _write_strings(db, export, "ids", "SELECT synset, id FROM export_synsets")
    lemmas = f"string_agg(lemma, '{LEMMA_SEPARATOR}' ORDER BY rank)"
    _write_strings(db, export, "lemmas", f"SELECT {key}, {lemmas} FROM export_senses GROUP BY 1")
    made = "json_group_object(lemma, [to_json(confidence), to_json(evidence)])::TEXT"
    _write_strings(db, export, "automatic", f"SELECT {key}, {made} FROM export_senses WHERE confidence > 0 GROUP BY 1")
    glosses = "export_texts JOIN export_languages USING (lang) WHERE NOT example AND number = 1"
    _write_strings(db, export, "glosses", f"SELECT {key}, text FROM {glosses}")
    _write_strings(db, export, "titles", f"SELECT {key}, title FROM export_pages")

    trie = _write_trie(db, export, "identifiers", "SELECT DISTINCT identifier FROM export_identifiers")
    define_function(db, "identifier_number", trie.key_id, "BIGINT")
    query = "SELECT min(synset) FROM export_identifiers GROUP BY identifier ORDER BY identifier_number(identifier)"
    save_columns(db, query, export, "identifiers", synset=np.int32)


def _write_trie(db: Database, export: Path, name: str, query: str, first: Sequence[str] = (), **options: int) -> Any:
    keys = (key for (some,) in column_batches(db, query) for key in some)
    marisa_trie.Trie(chain(first, keys), **options).save(str(export / f"{name}.marisa"))
    return load_trie(export, name)


def _write_strings(db: Database, export: Path, group: str, query: str) -> None:
    with (
        appending(export, f"{group}.keys", np.int64) as add_keys,
        appending(export, f"{group}.offsets", np.int64) as add_offsets,
        appending(export, f"{group}.bytes", np.uint8) as add_bytes,
    ):
        add_offsets(ends := np.zeros(1, np.int64))
        for batch in db.sql(f"{query} ORDER BY 1").to_arrow_reader(100_000):
            _, offsets, content = batch.column(1).buffers()
            own = np.frombuffer(offsets, np.int32, len(batch) + 1)
            add_keys(batch.column(0).to_numpy())
            add_offsets(ends := ends[-1] + own[1:].astype(np.int64))
            add_bytes(np.frombuffer(content, np.uint8, own[-1]))


def _write_names(db: Database, export: Path, grammar: list[str]) -> None:
    # Function words are names with no senses, so that they take part in the longest match.
    trie = _write_trie(db, export, "names", f"SELECT DISTINCT {_NAME_KEY} FROM export_names", grammar, num_tries=1)
    flags = np.zeros(len(trie), np.uint8)
    flags[[trie[key] for key in grammar]] |= FUNCTION_WORD
    flags[[trie[key] for (key,) in db.sql(_LITERAL_MULTIWORDS).fetchall()]] |= LITERAL

    define_function(db, "name_number", trie.key_id, "BIGINT")
    _write_completions(db, export)
    db.execute(f"""
        CREATE TABLE numbered AS SELECT name_number({_NAME_KEY}) AS row, * EXCLUDE (lang, name) FROM export_names""")
    save_arrays(export, "names", flags=flags)
    save_row_pointers(db, "SELECT row FROM numbered", len(trie), export, "names")
    kinds = {"synset": np.int32, "prior": np.float32, "flags": np.uint16, "capitals": np.int32, "lower": np.int32}
    columns = ", ".join(f"{name}::{'FLOAT' if name == 'prior' else 'INTEGER'}" for name in kinds)
    ordered = f"SELECT {columns} FROM numbered ORDER BY row, number NULLS LAST, prior DESC, synset"
    save_columns(db, ordered, export, "senses", **kinds)
    db.execute("DROP TABLE numbered")


def _write_completions(db: Database, export: Path) -> None:
    """A word that is used is worth completing, and a name that is linked to. Forms and aliases are only found."""
    db.execute(f"""
        CREATE TABLE completions AS
        SELECT row_number() OVER (ORDER BY spelling, number) AS place, * FROM (
            SELECT concat(lang, chr(9), plain(name)) AS spelling, name_number({_NAME_KEY}) AS number,
                coalesce(sum(prior) FILTER (flags & (flag('FORM') | flag('ALIAS')) = 0), 0) AS weight
            FROM export_names GROUP BY lang, name
        )""")
    _write_strings(db, export, "completions", "SELECT place, spelling FROM completions")
    ordered = "SELECT number, weight::FLOAT FROM completions ORDER BY place"
    save_columns(db, ordered, export, "completions", name=np.int32, weight=np.float32)
    db.execute("DROP TABLE completions")
