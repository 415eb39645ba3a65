"""Writes the part of the export that `NameIndex` reads."""

from pathlib import Path

import marisa_trie
import numpy as np
import pyarrow as pa

from shinar.disambiguation.lemmas import has_lemmatiser
from shinar.kg.database import Database, define_function
from shinar.kg.function_words import function_words
from shinar.release.arrays import row_pointers, save_arrays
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
        SELECT instr('{POS}', right(id, 1)) - 1 AS pos, entity, synset IN (SELECT synset FROM export_pages) AS page
        FROM export_synsets ORDER BY synset"""
    save_arrays(export, "synsets", **{k: np.asarray(v, np.uint8) for k, v in db.sql(query).fetchnumpy().items()})
    uses = db.sql("SELECT uses FROM export_uses ORDER BY synset").fetchnumpy()["uses"]
    save_arrays(export, "synsets", uses=np.asarray(uses, np.float32))
    key = f"synset::BIGINT * {languages} + language"
    _write_strings(db, export, "ids", "SELECT synset, id FROM export_synsets")
    lemmas = f"string_agg(lemma, '{LEMMA_SEPARATOR}' ORDER BY rank)"
    _write_strings(db, export, "lemmas", f"SELECT {key}, {lemmas} FROM export_senses GROUP BY 1")
    made = "json_group_object(lemma, [to_json(confidence), to_json(evidence)])::TEXT"
    _write_strings(db, export, "automatic", f"SELECT {key}, {made} FROM export_senses WHERE confidence > 0 GROUP BY 1")
    glosses = "export_texts JOIN export_languages USING (lang) WHERE NOT example AND number = 1"
    _write_strings(db, export, "glosses", f"SELECT {key}, text FROM {glosses}")

    _write_strings(db, export, "titles", f"SELECT {key}, title FROM export_pages")

    identified = dict(db.sql("SELECT identifier, min(synset) FROM export_identifiers GROUP BY 1").fetchall())
    trie = marisa_trie.Trie(identified)
    trie.save(str(export / "identifiers.marisa"))
    synsets = np.empty(len(trie), np.int32)
    synsets[[trie[identifier] for identifier in identified]] = list(identified.values())
    save_arrays(export, "identifiers", synset=synsets)


def _write_strings(db: Database, export: Path, group: str, query: str) -> None:
    keys, texts = db.sql(f"{query} ORDER BY 1").to_arrow_table().columns
    _, offsets, content = texts.cast(pa.large_string()).combine_chunks().buffers()
    save_arrays(
        export,
        group,
        keys=keys.to_numpy().astype(np.int64),
        offsets=np.frombuffer(offsets or bytes(8), np.int64)[: len(keys) + 1],
        bytes=np.frombuffer(content or b"", np.uint8),
    )


def _write_names(db: Database, export: Path, grammar: list[str]) -> None:
    batches = db.sql(f"SELECT DISTINCT {_NAME_KEY} FROM export_names").to_arrow_reader(100_000)
    # Function words are names with no senses, so that they take part in the longest match.
    keys = (key for some in (grammar, *(batch.column(0).to_pylist() for batch in batches)) for key in some)
    trie = marisa_trie.Trie(keys, num_tries=1)
    trie.save(str(export / "names.marisa"))

    flags = np.zeros(len(trie), np.uint8)
    flags[[trie[key] for key in grammar]] |= FUNCTION_WORD
    flags[[trie[key] for (key,) in db.sql(_LITERAL_MULTIWORDS).fetchall()]] |= LITERAL

    define_function(db, "name_number", trie.key_id, "BIGINT")
    _write_completions(db, export)
    rows = db.sql(f"""
        SELECT name_number({_NAME_KEY}) AS row, synset, prior, flags, capitals, lower FROM export_names
        ORDER BY row, number NULLS LAST, prior DESC, synset
    """).fetchnumpy()
    save_arrays(export, "names", flags=flags, indptr=row_pointers(np.asarray(rows["row"]), len(trie)))
    columns = {"synset": np.int32, "prior": np.float32, "flags": np.uint16, "capitals": np.int32, "lower": np.int32}
    save_arrays(export, "senses", **{name: np.asarray(rows[name], kind) for name, kind in columns.items()})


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
    rows = db.sql("SELECT number::INTEGER AS name, weight::FLOAT AS weight FROM completions ORDER BY place")
    save_arrays(export, "completions", **{name: np.asarray(column) for name, column in rows.fetchnumpy().items()})
    db.execute("DROP TABLE completions")
