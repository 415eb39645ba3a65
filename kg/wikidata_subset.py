"""The part of Wikidata that the preset `full` keeps. Most of its items are papers, stars and genes with no article."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

from shinar.kg.database import define_function, open_database
from shinar.kg.progress import Progress
from shinar.kg.resources import Resources
from shinar.kg.tables import SCHEMAS
from shinar.ontology.languages import wikimedia_tag
from shinar.release.files import sync

_KEPT = """
    CREATE TABLE kept AS
    WITH RECURSIVE items(item) AS (
        SELECT concept FROM read_xrefs
        WHERE NOT starts_with(value, 'wp:') OR $all OR list_contains($languages, wiki_language(split_part(value, ':', 2)))
        UNION SELECT object FROM read_relations JOIN items ON item = subject WHERE relation IN ('P31', 'P279')
    )
    FROM items
"""  # noqa: E501
_ROWS = {name: f"FROM read_{name}" for name in SCHEMAS} | {
    **{name: f"FROM read_{name} SEMI JOIN kept ON item = concept" for name in ("senses", "glosses", "xrefs", "media")},
    "concepts": "FROM read_concepts SEMI JOIN kept ON item = id",
    "relations": "FROM read_relations WHERE subject IN (FROM kept) AND object IN (FROM kept)",
    "skipped": """FROM read_skipped UNION ALL
        SELECT 'Wikidata items with no article in the chosen languages', count(*)::INTEGER
        FROM read_concepts ANTI JOIN kept ON item = id""",
}


def wikidata_subset(tables: Path, languages: Sequence[str] | str, resources: Resources, progress: Progress) -> Path:
    """From the folder of a dump's tables, that of the items with an article or a link to a lexicon, and their classes.

    Needs the cache's lock.
    """
    wanted = {"all": languages == "all", "languages": ["en"] if isinstance(languages, str) else sorted(languages)}
    key = hashlib.sha256(repr(wanted).encode() + Path(__file__).read_bytes()).hexdigest()
    if not (folder := tables.with_name(f"{tables.name}-{key[:12]}")).exists():
        shutil.rmtree(draft := folder.with_suffix(".unfinished"), ignore_errors=True)
        draft.mkdir()
        with progress.stage("Choosing Wikidata's items"), open_database(draft, [tables], resources) as db:
            define_function(db, "wiki_language", wikimedia_tag)
            db.execute(_KEPT, wanted)
            for name, query in _ROWS.items():
                db.sql(query).write_parquet(str(path := draft / f"{name}.000001.parquet"))
                sync(path)
        draft.rename(folder)
    return folder
