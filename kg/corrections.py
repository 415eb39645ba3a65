"""Applies the corrections of senses, hypernyms and pictures. Those of merges are in `members.py`."""

from collections import defaultdict

import pyarrow as pa

from shinar.kg.database import Database
from shinar.ontology.vocabulary import INVERSES, IS_A
from shinar.release.corrections import Corrections

_TABLES = {
    "wrong_senses": ("wrong_sense", "id", "lang", "lemma"),
    "added_senses": ("add_sense", "id", "lang", "lemma", "source"),
    "wrong_hypernyms": ("wrong_hypernym", "id", "hypernym"),
    "added_hypernyms": ("add_hypernym", "id", "hypernym", "source"),
    "wrong_pictures": ("wrong_picture", "id", "file"),
}
_NARROWER = tuple(INVERSES[name] for name in IS_A)


def stage_corrections(db: Database, corrections: Corrections) -> None:
    """Make a table of each kind for `merge.sql`, and a source for what they add."""
    for table, (kind, *fields) in _TABLES.items():
        rows = getattr(corrections, kind)
        columns = {field: pa.array([getattr(row, field) for row in rows], pa.string()) for field in fields}
        db.from_arrow(pa.table(columns)).create(table)
    db.execute("""
        INSERT INTO sources SELECT id, title, '', licence, '', false, 1, true FROM (VALUES
            ('corrections', 'The operator''s corrections', 'not stated'),
            ('players', 'Votes of the game''s players', 'CC0 1.0')
        ) AS own(id, title, licence) ANTI JOIN sources USING (id)
        WHERE id IN (SELECT source FROM added_senses UNION SELECT source FROM added_hypernyms)
    """)


def correct_hypernyms(db: Database) -> None:
    """Edit `relations`, `statements` and `claims`. A stage that adds is-a edges calls it again when it is done."""
    between = """
        SELECT a.synset AS subject, b.synset AS object, given.*
        FROM {} AS given JOIN members AS a ON a.concept = id JOIN members AS b ON b.concept = hypernym"""
    db.execute(f"CREATE OR REPLACE TABLE cut AS SELECT subject, object FROM ({between.format('wrong_hypernyms')})")
    for table in ("relations", "statements"):
        db.execute(f"""
            DELETE FROM {table} WHERE (relation IN {IS_A} AND (subject, object) IN (FROM cut))
                OR (relation IN {_NARROWER} AND (object, subject) IN (FROM cut))""")
    db.execute(f"""
        DELETE FROM claims WHERE property IN ('P31', 'P279') AND (subject, object) IN (FROM cut);
        CREATE OR REPLACE TABLE grafts AS
        SELECT subject, if(entity, 'instance_hypernym', 'hypernym') AS relation, object,
            list_sort(list(DISTINCT source)) AS sources
        FROM ({between.format("added_hypernyms")}) JOIN synsets ON synsets.id = subject
        ANTI JOIN cut USING (subject, object)
        ANTI JOIN (FROM relations WHERE relation IN {IS_A}) USING (subject, object) GROUP BY ALL;
        CREATE OR REPLACE TABLE unfit_hypernyms (subject VARCHAR, object VARCHAR)
    """)
    if unfit := _unfit(db):
        db.executemany("INSERT INTO unfit_hypernyms VALUES (?, ?)", unfit)
    db.execute("""
        DELETE FROM grafts WHERE (subject, object) IN (FROM unfit_hypernyms);
        INSERT INTO relations BY NAME FROM grafts;
        INSERT INTO statements BY NAME
        SELECT grafts.*, coalesce(last, 0) + row_number() OVER (PARTITION BY subject ORDER BY object) AS number
        FROM grafts LEFT JOIN (SELECT subject, max(number) AS last FROM statements GROUP BY subject) USING (subject)
    """)


def _unfit(db: Database) -> list[tuple[str, str]]:
    """The new edges that cross parts of speech, or would close a circle, alone or with the ones before them."""
    above = defaultdict(list)
    for subject, hypernym in db.sql(f"""
        WITH RECURSIVE edges AS (SELECT subject, object FROM relations WHERE relation IN {IS_A}),
        reached(synset) AS (SELECT object FROM grafts UNION SELECT object FROM edges JOIN reached ON subject = synset)
        FROM edges WHERE subject IN (FROM reached)
    """).fetchall():
        above[subject].append(hypernym)
    unfit = []
    for subject, hypernym in db.sql("SELECT subject, object FROM grafts ORDER BY ALL").fetchall():
        ancestors, edge = set[str](), {hypernym}
        while edge:
            ancestors |= edge
            edge = {each for synset in edge for each in above[synset]} - ancestors
        if subject in ancestors or subject[-1] != hypernym[-1]:
            unfit.append((subject, hypernym))
        else:
            above[subject].append(hypernym)
    return unfit
