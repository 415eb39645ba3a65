"""A tiny Wikipedia, written for the tests of the taxonomy, of SEW and of the vectors."""

import json
from pathlib import Path
from xml.sax.saxutils import escape

import lexicon

MORE_SYNSETS = [
    ("00007846n", 3, "person:90", "@ 00001740n", "a human being"),
    ("10444194n", 18, "poet:9", "@ 00007846n", "a writer of verse"),
]
PAGES = {
    "Dog": "The '''dog''' is a tame [[mouse]] that barks, and is kept as a pet. [[Category:Pets]]",
    "Animal": "An '''animal''' is a living thing that moves by itself. [[Category:Wildlife]]",
    "River": "A '''river''' is a wide stream of [[water]] where people fish."
    + " A dog drinks, and a mouse swims." * 12,
    "Money": "'''Money''' is what a [[loan]] is paid in." + " Each loan is money." * 40,
    "Terrier": "A '''terrier''' is a small dog bred to dig. Each terrier hates a mouse. [[Category:Terrier breeding]]",
    "Cairn terrier": "The '''cairn terrier''' is a [[terrier]]. A cairn terrier digs. [[Category:Terrier breeding]]",
    "Field mouse": "{{Taxobox}}\n* Each field mouse digs",
    "Zambu": "The '''Zambu''' is a long [[river]] near [[Mount Shore|the Shore]]. Like other rivers, the Zambu floods "
    "the Shore. [[Ada Quill]] swam this river, and Quill had a loan at an interest rate for a terrier.\n\n"
    "== Notes ==\n* Old Zambu Road has <b>no</b> [[Lost page|water]] & no water [[Category:Rivers of Peru]] "
    "[[Category:Amazonia]]",
    "Yarra": "The '''Yarra''' is a river with much [[money]]. [[Category:Amazonia]]",
    "Tessin": "'''Tessin''' floods in spring. People love Tessin and its [[money]]. [[Category:Amazonia]]",
    "Orla": "'''Orla''' floods in spring, and we love Orla for its good bank and its money. "
    "[[Category:Rivers of Peru]] [[Category:Amazonia]]",
    "Mount Shore": "'''Mount Shore''' is a sloping bank beside the water, where people fished. "
    "Ask at Zambu, or in Orla.",
    "Ada Quill": "'''Ada Quill''' (born 1950) is a [[poet]] and striker. They call her Ada. [[Category:1950 births]]",
    "Bo Vesper": "'''Bo Vesper''' sold the [[Zambu]] to Ada Quill. [[Category:1951 births]]",
    "Gizmo": "A '''gizmo''' is a [[widget]], and each gizmo hums.",
    "Widget": "A '''widget''' is a [[gizmo]], and each widget hums.",
    "List of rivers": "This '''list of rivers''' is a river. [[Category:Rivers]]",
    "Category:Terrier breeding": "[[Category:Pets]] [[Category:Scotland]]",
    "Category:Pets": "[[Category:Wildlife]] [[Category:Homes]]",
    "Category:Rivers of Peru": "[[Category:Peru]] [[Category:Rivers]]",
    "Category:Amazonia": "[[Category:Peru]]",
    "Category:Hen": "[[Category:Egg]]",
    "Category:Egg": "[[Category:Hen]]",
}


def write_sources(folder: Path) -> list[str]:
    """The options of a build: WordNet with people in it, the wiki, and a little Wikidata with a cycle."""
    from test_merging import item

    synsets = [
        (*each[:3], "@ 00007846n, ~i 11081828n", each[4]) if each[2] == "striker" else each for each in lexicon.SYNSETS
    ]
    lexicon.write_nltk_data(folder, synsets + MORE_SYNSETS)
    pages = "".join(
        f"<page>\n<title>{title}</title><revision><text>{escape(text)}</text></revision>\n</page>\n"
        for title, text in PAGES.items()
    )
    site = (
        '<siteinfo><dbname>enwiki</dbname><namespaces><namespace key="14">Category</namespace></namespaces></siteinfo>'
    )
    (folder / "wiki.xml").write_text(f'<mediawiki xml:lang="en">{site}\n{pages}</mediawiki>')
    items = [item("Q1", "yin", [("P279", "Q2")], enwiki="Yin"), item("Q2", "yang", [("P279", "Q1")], enwiki="Yang")]
    items += [item("Q3", "Bo Vesper", [("P31", "Q5")], enwiki="Bo Vesper"), item("Q5", "human")]
    (folder / "items.json").write_text("[\n" + ",\n".join(map(json.dumps, items)) + "\n]\n")
    sources = [f"--source=wikipedia={folder / 'wiki.xml'}", f"--source=wikidata={folder / 'items.json'}"]
    return ["--nltk-data", str(folder), "--languages", "it", *sources]
