"""WiBi's coverage, its agreement with WordNet, and its cost.

python bench/taxonomy.py KB [SAMPLE.tsv]

It repeats the merge of the knowledge base's sources. With a second name, it writes 100 random articles there to label.
"""

import os
import sys
import tempfile
from pathlib import Path

from measure import report

from shinar.kg.database import Database, open_database
from shinar.kg.executor import open_executor
from shinar.kg.merge import merge
from shinar.kg.progress import Progress
from shinar.kg.read import read_sources
from shinar.kg.resources import Resources
from shinar.kg.wibi import build_taxonomy
from shinar.release.home import Home
from shinar.release.recipe import Source
from shinar.release.settings import cache_folder

ABOVE = """
    CREATE TABLE {name} AS WITH RECURSIVE above AS (
        SELECT subject, object FROM {edges} SEMI JOIN articles ON subject = synset
        UNION SELECT above.subject, higher.object FROM above JOIN {edges} AS higher ON higher.subject = above.object
    ) FROM above
"""
SHARES = {
    "articles with a hypernym": "SELECT synset IN (SELECT subject FROM is_a) FROM articles",
    "articles that WordNet lacks, with a hypernym": """
        SELECT synset IN (SELECT subject FROM inferred) FROM articles WHERE synset NOT LIKE 'wn:%'""",
    "those that have one and reach WordNet": """
        SELECT bool_or(object LIKE 'wn:%') FROM ancestors WHERE subject NOT LIKE 'wn:%' GROUP BY subject""",
    "biographies that WordNet lacks and that reach person": """
        SELECT synset IN (SELECT subject FROM ancestors WHERE object = 'wn:00007846n') FROM articles
        WHERE person AND synset NOT LIKE 'wn:%'""",
    "merged pages with a hypernym from WiBi alone": """
        SELECT synset IN (SELECT subject FROM page_hypernyms) FROM articles WHERE synset LIKE 'wn:%'""",
    "of those, with one of WordNet's ancestors": """
        SELECT bool_or((subject, object) IN (SELECT (subject, object) FROM stated_ancestors)) FROM page_hypernyms
        SEMI JOIN articles ON subject = synset WHERE subject LIKE 'wn:%' GROUP BY subject""",
    "categories with a hypernym": "SELECT wiki || '/' || name IN (SELECT subject FROM category_edges) FROM categories",
    "the same, of those with a super-category": """
        SELECT subject IN (SELECT subject FROM category_edges) FROM (SELECT DISTINCT subject FROM supers)""",
}
SAMPLE = """
    SELECT title, coalesce(gloss, '') AS first_sentence, method, object AS hypernym,
        (SELECT min(lemma) FROM senses WHERE senses.synset = object AND senses.lang = articles.lang AND rank = 1) AS label,
        (SELECT min(value) FROM glosses WHERE glosses.synset = object AND lang = 'en' AND number = 1 AND NOT example) AS its_gloss
    FROM articles JOIN inferred ON subject = synset WHERE number = 1 ORDER BY sha1(concept) LIMIT 100
"""  # noqa: E501


def measure(db: Database) -> None:
    db.execute(ABOVE.format(name="ancestors", edges="is_a"))
    db.execute(ABOVE.format(name="stated_ancestors", edges="stated_is_a"))
    for name, query in SHARES.items():
        total, share = db.sql(f"SELECT count(*), avg(flag::INTEGER) FROM ({query}) AS found(flag)").fetchall()[0]
        report(name, of=total, percent=100 * (share or 0))
    for table in ("inferred", "category_edges"):
        report(table, **dict(db.sql(f"SELECT method, count(*) FROM {table} GROUP BY 1 ORDER BY 2 DESC").fetchall()))


def main(folder: str, sample: str = "") -> None:
    manifest = Home(Path(folder)).open().manifest
    with open_executor(Resources()) as executor:
        sources = [Source(each.kind, each.path) for each in manifest.inputs]
        _, tables = read_sources(sources, cache_folder(), executor, Progress())
    with tempfile.TemporaryDirectory() as scratch, open_database(Path(scratch), tables, Resources()) as db:
        merge(db, manifest.recipe, manifest.corrections)
        started = sum(os.times()[:2])
        build_taxonomy(db)
        report("WiBi", cpu_seconds=sum(os.times()[:2]) - started)
        measure(db)
        if sample:
            db.sql(SAMPLE).write_csv(sample, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
