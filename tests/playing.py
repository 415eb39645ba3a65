"""A small invented knowledge base to play on, with articles and pictures."""

import shutil
import sqlite3
from contextlib import closing
from functools import cache

import crowd

WORLD = crowd.World(240)
PICTURED = list(WORLD.ids)[:8]


@cache
def _built(folder):
    folder.mkdir()
    site = "<siteinfo><dbname>enwiki</dbname><base>https://en.wikipedia.org/wiki/Main_Page</base></siteinfo>"
    pages = "".join(
        f"<page>\n<title>{label.title()}</title><id>{n}</id><revision><text>[[File:{label} at rest.jpg|thumb]] "
        f"The '''{label}''' is {WORLD.glosses[label]}.</text></revision>\n</page>\n"
        for n, label in enumerate(PICTURED, 1)
    )
    (folder / "wiki.xml").write_text(f'<mediawiki xml:lang="en">{site}\n{pages}</mediawiki>')
    return WORLD.build(folder, f"--source=wikipedia={folder / 'wiki.xml'}")


def fresh_home(tmp_path_factory):
    return shutil.copytree(_built(tmp_path_factory.getbasetemp() / "world"), tmp_path_factory.mktemp("game") / "kb")


def query(home, sql, *values):
    with closing(sqlite3.connect(home / "votes.sqlite")) as db, db:
        return db.execute(sql, values).fetchall()
