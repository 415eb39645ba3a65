"""Joins the readers' tables into multilingual synsets."""

from collections.abc import Sequence

import pyarrow as pa
import wordfreq

from shinar.kg.corrections import correct_hypernyms, stage_corrections
from shinar.kg.database import Database, count, define_function, run_script
from shinar.kg.members import find_members
from shinar.kg.sources.wikipedia_titles import title_name
from shinar.ontology.ids import wikipedia_page
from shinar.ontology.iris import slug
from shinar.ontology.languages import wikimedia_tag
from shinar.release.corrections import Corrections
from shinar.release.errors import InputError, SourceError
from shinar.release.recipe import Recipe

# A language that comes only as one of a source's hundreds joins a default build from this many senses.
WELL_COVERED = 2000
# Real wordnets cite a few synsets that WordNet 3.0 never had. Another numbering misses most of them.
_MOST_UNKNOWN = 0.1


_CITED_BY_OWN = """(
    SELECT cited FROM concept_xrefs WHERE is_own(concept) AND scheme = 'same' AND prefix_of(cited) != 'rdf'
    UNION SELECT object FROM read_relations WHERE is_own(subject)
) AS own(cited)
WHERE cited NOT IN (SELECT concept FROM members WHERE present OR redirect) AND prefix_of(cited) != 'ili'"""
_FAULTS = {
    "Your glossary or thesaurus cites {}, which WordNet 3.0 lacks. Correct the id.": f"""
        SELECT cited FROM {_CITED_BY_OWN} AND prefix_of(cited) = 'wn' AND 'wordnet' IN (SELECT id FROM sources)""",
    "corrections.toml takes away the last name of {}, and the synset with it. Give it another in a glossary first.": """
        SELECT id FROM struck WHERE synset NOT IN (SELECT id FROM synsets)""",
}
_LEFT_OUT = {
    "ids that your own files cite and this build lacks": f"SELECT cited FROM {_CITED_BY_OWN}",
    "links that would join two concepts of one source": """
        SELECT a || ' to ' || b FROM decided WHERE outcome = refused() AND method != 'alignment'""",
    "corrections of ids that are no member in this build": """
        SELECT id FROM (SELECT unnest([a, b]) AS id FROM given) ANTI JOIN concepts USING (id)
        WHERE id NOT IN (SELECT page FROM redirects WHERE target IS NOT NULL)""",
    "corrections of senses that this build lacks": """
        SELECT lemma || ' of ' || id FROM wrong_senses ANTI JOIN struck USING (id, lang, lemma)""",
    "corrections of synsets or languages that this build lacks": """
        SELECT id FROM (
            SELECT id FROM added_senses UNION SELECT id FROM wrong_pictures
            UNION SELECT unnest([id, hypernym]) FROM (FROM wrong_hypernyms UNION BY NAME FROM added_hypernyms)
        ) ANTI JOIN members ON concept = id UNION SELECT lang FROM added_senses ANTI JOIN languages USING (lang)""",
    "corrections of pictures that this build lacks": """
        SELECT file FROM wrong_pictures ANTI JOIN struck_pictures USING (id, file)""",
    "added hypernyms that would close a circle or cross parts of speech": """
        SELECT subject || ' to ' || object FROM unfit_hypernyms""",
}


def resolve(db: Database, *, keep_link_targets: bool) -> None:
    """Fill `sources` and `concepts`, with every redirect followed."""
    define_function(db, "slug", slug)
    define_function(db, "title_name", title_name)
    define_function(db, "page_title", lambda page: wikipedia_page(page)[1] if page.startswith("wp:") else "")
    define_function(db, "wiki_language", wikimedia_tag)
    db.execute(f"CREATE MACRO keep_link_targets() AS {keep_link_targets}")
    run_script(db, "resolve.sql")


def _register_common_words(db: Database) -> None:
    """Each language's commonest words, case-folded, in bands from the commonest down."""
    lists = {lang: {"hr": "sh", "sr": "sh"}.get(lang, lang) for (lang,) in db.sql("FROM languages").fetchall()}
    rows = [
        (lang, band, words)
        for lang, name in lists.items()
        if name in wordfreq.available_languages("small")
        for band, words in enumerate(wordfreq.get_frequency_list(name, "small"))
    ]
    db.register("word_bands", pa.table(list(zip(*rows, strict=True)), ["lang", "band", "words"]))


def merge(db: Database, recipe: Recipe, corrections: Corrections) -> dict[str, int]:
    """Fill the merged tables, and return the number of rows left out for each cause."""
    resolve(db, keep_link_targets=recipe.keep_link_targets)
    skipped = dict(db.execute("SELECT cause, sum(rows) FROM read_skipped GROUP BY 1 ORDER BY 1").fetchall())
    skipped["senses of synsets that WordNet 3.0 lacks"] = _count_unknown_concepts(db)
    languages, too_small = _choose_languages(db, recipe.languages)
    largest = ", ".join(too_small[:3])
    skipped[f"languages with few senses, such as {largest}; --languages all keeps them"] = len(too_small)
    db.execute("CREATE TABLE languages AS SELECT unnest(?) AS lang", [languages])
    find_members(db, corrections)
    stage_corrections(db, corrections)
    _register_common_words(db)
    run_script(db, "merge.sql")
    correct_hypernyms(db)
    for problem, query in _FAULTS.items():
        for (found,) in db.sql(f"{query} ORDER BY 1 LIMIT 1").fetchall():
            raise InputError(problem.format(found))
    for cause, query in _LEFT_OUT.items():
        rows, some = db.sql(f"SELECT count(*), min(item, 3) FROM ({query}) AS found(item)").fetchall()[0]
        skipped[f"{cause}, such as {', '.join(some or ())}"] = rows
    if not count(db, "synsets"):
        raise InputError("These sources have no concept with a name in the chosen languages. Add a source that has.")
    # A wordnet of a language that was not chosen gave nothing, and needs no credit.
    db.execute("""
        DELETE FROM sources WHERE id NOT IN (
            SELECT DISTINCT unnest(string_split(sources, ' '))
            FROM (SELECT DISTINCT sources FROM senses UNION SELECT DISTINCT sources FROM glosses)
            UNION SELECT unnest(sources) FROM forms UNION SELECT unnest(sources) FROM pronunciations
        ) AND id IN (SELECT DISTINCT source FROM read_senses) AND id NOT IN (SELECT DISTINCT source FROM concepts)
    """)
    return {cause: rows for cause, rows in skipped.items() if rows}


def _count_unknown_concepts(db: Database) -> int:
    rows = db.execute("""
        SELECT title, count(*), count(*) - count(concepts.id)
        FROM read_senses JOIN sources ON read_senses.source = sources.id LEFT JOIN concepts ON concepts.id = concept
        WHERE starts_with(concept, 'wn:') GROUP BY sources.id, title ORDER BY sources.id
    """).fetchall()
    for title, total, unknown in rows:
        if unknown > max(1, _MOST_UNKNOWN * total) or unknown == total:
            raise SourceError(
                f"{title}: {unknown:,} of its {total:,} senses name synsets that WordNet 3.0 lacks. It seems to "
                "follow another numbering, such as WordNet 3.1's, which would give wrong translations. "
                "Use its edition for Princeton's 3.0."
            )
    return sum(unknown for _, _, unknown in rows)


def _choose_languages(db: Database, wanted: Sequence[str] | str) -> tuple[list[str], list[str]]:
    """Those to build, and those that the default leaves out, largest first."""
    query = f"""
        WITH counted AS (
            SELECT lang, source, count(*) AS senses, count(*) FILTER (position = 1) AS headwords
            FROM concept_senses WHERE concept IN (SELECT id FROM concepts) GROUP BY ALL
        ),
        -- A wiki's own language, or that of a dictionary's extract, is wanted however small it is.
        main AS (SELECT arg_max(lang, (headwords, senses, lang)) FROM counted WHERE headwords > 0 GROUP BY source)
        SELECT lang, bool_or(core) OR sum(senses) >= {WELL_COVERED} OR lang IN (FROM main)
        FROM counted JOIN sources ON source = id GROUP BY lang ORDER BY sum(senses) DESC, lang"""
    covered = dict(db.sql(query).fetchall())
    if isinstance(wanted, str):
        chosen = {lang for lang, well in covered.items() if well or wanted == "all"} - {"en"}
        return ["en", *sorted(chosen)], [lang for lang in covered if lang not in {"en", *chosen}]
    if missing := [lang for lang in wanted if lang not in covered and lang != "en"]:
        best = ", ".join(sorted(lang for lang, well in covered.items() if well))
        raise InputError(f"No source has words in {', '.join(missing)}. The best-covered languages are: {best}.")
    return list(wanted), []
