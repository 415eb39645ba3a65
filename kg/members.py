"""Decides which concepts are one synset: by corrections, then by known links, then by alignment."""

import pyarrow as pa

from shinar.kg.align import align
from shinar.kg.clusters import JOINED, REFUSED, cluster
from shinar.kg.database import Database, columns, count, run_script
from shinar.release.arrays import row_pointers
from shinar.release.corrections import Corrections
from shinar.release.errors import InputError

_METHODS = ["correction", "ili", "wordnet-3.1", "sense-key", "sitelink", "stated", "interlanguage-link", "alignment"]

# Within a source, two concepts are two meanings. A dictionary only says so of the senses of one word,
# and users may tie as many of their own terms to a synset as they like.
_KEYS = """
    SELECT id, source AS key FROM concepts WHERE NOT regexp_matches(id, '^(wikt:|ow:|wd:L)')
        AND NOT (is_own(id) AND id IN (SELECT a FROM joins WHERE method != 'alignment'))
    UNION SELECT concept, concat_ws(' ', source, lang, lemma) FROM read_senses
    WHERE regexp_matches(concept, '^(wikt:|wd:L)') AND position = 1
    UNION SELECT unnest([a, b]), concat_ws(' ', a, b) FROM corrections WHERE NOT must_join
"""


def find_members(db: Database, corrections: Corrections) -> None:
    """Fill `members`, with the synset of every id that leads to one, and `merges`."""
    run_script(db, "known_links.sql")
    align(db)
    _add_corrections(db, corrections)
    db.execute(f"""
        CREATE TABLE linked AS SELECT id, row_number() OVER (ORDER BY id) - 1 AS node
        FROM (SELECT a AS id FROM joins UNION SELECT b FROM joins);
        CREATE TABLE ordered AS
        SELECT joins.*, x.node AS a_node, y.node AS b_node, row_number() OVER (
            -- Of several pages that match one synset, an article has it before a mere link target, or the most linked.
            ORDER BY list_position({_METHODS}, method),
                confidence + 1.0 * (NOT coalesce(stub, true))::INT + 0.2 * ln(1 + coalesce(citations, 0)) DESC, a, b
        ) AS turn
        FROM joins JOIN linked AS x ON x.id = a JOIN linked AS y ON y.id = b LEFT JOIN concepts ON concepts.id = a
        LEFT JOIN (SELECT cited, count(*) AS citations FROM links GROUP BY cited) ON cited = a
    """)
    links = columns(db, "SELECT a_node, b_node, turn FROM ordered ORDER BY turn")
    keys = columns(
        db, f"SELECT node, dense_rank() OVER (ORDER BY key) AS key FROM ({_KEYS}) JOIN linked USING (id) ORDER BY 1"
    )
    indptr = row_pointers(keys["node"], count(db, "linked"))
    roots, outcomes = cluster(links["a_node"], links["b_node"], indptr, keys["key"])
    db.register("roots", pa.table({"node": pa.array(range(len(roots)), pa.int64()), "root": roots}))
    db.register("outcomes", pa.table({"turn": links["turn"], "outcome": outcomes}))
    db.execute("CREATE TABLE decided AS FROM ordered JOIN outcomes USING (turn)")
    for a, b in db.sql(
        f"SELECT a, b FROM decided WHERE method = 'correction' AND outcome = {REFUSED} LIMIT 1"
    ).fetchall():
        raise InputError(
            f"corrections.toml joins {a} and {b}, but that would put two concepts of one source in a synset, "
            "or two that it also separates. Take one of those corrections out."
        )
    db.execute(f"CREATE MACRO joined() AS {JOINED}; CREATE MACRO refused() AS {REFUSED}")
    run_script(db, "members.sql")


def _add_corrections(db: Database, corrections: Corrections) -> None:
    """Those that cite an id which the build lacks stay in the file, for when its source is back."""
    db.execute("CREATE TABLE given (a VARCHAR, b VARCHAR, must_join BOOLEAN)")
    pairs = [(*pair.ids, True) for pair in corrections.join] + [(*pair.ids, False) for pair in corrections.separate]
    if pairs:
        db.executemany("INSERT INTO given VALUES (?, ?, ?)", pairs)
    db.execute("""
        CREATE TABLE corrections AS
        FROM (
            SELECT coalesce(x.target, a) AS a, coalesce(y.target, b) AS b, must_join
            FROM given LEFT JOIN redirects AS x ON x.page = a LEFT JOIN redirects AS y ON y.page = b
        ) WHERE a IN (SELECT id FROM concepts) AND b IN (SELECT id FROM concepts);
        INSERT INTO joins SELECT a, b, 'correction', 1, 'corrections' FROM corrections WHERE must_join;
        INSERT INTO sources SELECT 'corrections', 'The operator''s corrections', '', 'not stated', '', false, 1, true
        WHERE EXISTS (FROM corrections WHERE must_join)
    """)
    for a, b in db.sql("SELECT a, b FROM corrections WHERE must_join AND right(a, 1) != right(b, 1)").fetchall():
        raise InputError(f"corrections.toml joins {a} and {b}, whose parts of speech differ. Take that out.")
