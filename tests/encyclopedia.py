"""The tiny lexicon with a small wiki, Wikidata items, a Wiktionary entry and a glossary full of markup."""

import json
from xml.sax.saxutils import escape

from running import run

MARKUP = '<img src=x onerror="alert(1)">'
PAGES = {
    "Dog": "[[File:A dog, asleep.jpg|thumb]] The '''dog''' is a tame [[animal]] that barks, and is kept as a pet. "
    "[[Category:Pets]] [[it:Cane]]",
    "Bank": "A '''bank''' is a firm that keeps money and makes a [[loan]] at an [[interest rate]].",
    "Ada Quill": "'''Ada Quill''' (born 1950) is a film director from [[Port Vesper]]. She has a [[dog]].",
    "Port Vesper": "'''Port Vesper''' is a town in Ohio, and the home of [[Ada Quill]].",
    "Port Vesper (film)": "'''''Port Vesper''''' is a 1999 film about a [[bank]].",
    "Café O'Neil": "'''Café O'Neil''' is a restaurant in [[Port Vesper]].",
}
GLOSSARY = f"""term\tdefinition\tbroader
{MARKUP}\t</textarea><script>alert(2)</script>\twn:02084071n
=SUM(1,2)\t@a formula\t
"""
ENTRY = {"word": "river", "lang": "English", "lang_code": "en", "pos": "noun", "sounds": [{"ipa": "/ˈɹɪvə/"}]}


def _item(key, label, title=None, **claims):
    def claim(name, value):
        cited = {"type": "wikibase-entityid", "value": {"entity-type": "item", "id": value}}
        return [{"rank": "normal", "mainsnak": {"snaktype": "value", "property": name, "datavalue": cited}}]

    return {
        "type": "item",
        "id": key,
        "labels": {"en": {"language": "en", "value": label}},
        "sitelinks": {"enwiki": {"site": "enwiki", "title": title}} if title else {},
        "claims": {name: claim(name, value) for name, value in claims.items()},
    }


def add_encyclopedia(home, folder):
    site = """<siteinfo><dbname>enwiki</dbname><base>https://en.wikipedia.org/wiki/Main_Page</base><namespaces>
        <namespace key="6">File</namespace><namespace key="14">Category</namespace></namespaces></siteinfo>"""
    pages = "".join(
        f"<page><title>{title}</title><revision><text>{escape(text)}</text></revision></page>\n"
        for title, text in PAGES.items()
    )
    items = [
        _item("Q1001", "dog", "Dog"),
        _item("Q1002", "Ada Quill", "Ada Quill", P31="Q5", P19="Q1003"),
        _item("Q1003", "Port Vesper", "Port Vesper"),
        _item("Q5", "human"),
    ]
    files = {
        "wikipedia": ("wiki.xml", f'<mediawiki xml:lang="en">{site}\n{pages}</mediawiki>'),
        "wikidata": ("items.json", "[\n" + ",\n".join(map(json.dumps, items)) + "\n]\n"),
        "wiktionary": ("en-extract.jsonl", json.dumps(ENTRY | {"senses": [{"glosses": ["A wide stream of water."]}]})),
        "glossary": ("odd.tsv", GLOSSARY),
    }
    for name, content in files.values():
        (folder / name).write_text(content, encoding="utf-8")
    run("build", "--kb", home, *(f"--source={kind}={folder / name}" for kind, (name, _) in files.items()))
    return home
