"""Every kind of source in one build: links, alignment, corrections, and what users then see."""

import bz2
import json
import os
import shutil
from itertools import combinations

import numpy as np
import pytest
import rdflib
import requests
from hypothesis import given
from hypothesis import strategies as st
from running import refusal, run, serving
from test_rdf import violations

import shinar
from shinar.kg.clusters import REFUSED, cluster
from shinar.release.arrays import row_pointers
from shinar.release.home import Home

DOG = "wn:02084071n"
PAGES = {
    "Dog": "[[File:A dog, asleep.jpg|thumb]] The '''dog''' is a tame [[animal]] that barks, and is kept as a pet. "
    "A dog likes a [[chew toy]] and a chew toy. [[Category:Pets]] [[it:Cane]] [[de:Haushund]]",
    "Doggy": "#REDIRECT [[Pooch]]",
    "Pooch": "#REDIRECT [[Dog]]",
    "Loop": "#REDIRECT [[Hoop]]",
    "Hoop": "#REDIRECT [[Loop]]",
    "Dog (1999 film)": "'''''Dog''''' is a 1999 film about a tame animal that barks, directed by [[Ada Quill]]. "
    "[[Category:1999 films]]",
    "Bank": "A '''bank''' is a firm that keeps money and makes a [[loan]] at an [[interest rate]]. Each bank has fees.",
    "Ada Quill": "'''Ada Quill''' (born 1950) is a film director from [[Port Vesper, Ohio|Port Vesper]]. She made "
    "[[Dog (1999 film)|Dog]], about a [[doggy]], in a [[loop]]. [[Category:1950 births]]",
    "Hound": "'''Hound''' may refer to:\n* [[Dog]], an animal\n{{disambiguation}}",
    "Category:Pets": "[[Category:Animals]]",
}
GLOSSARY = """Our terms

Term;Language;Definition;Broader;Id
mouse;en;a small billing job that runs at night;batch job;
batch job;en;work that a computer does unattended;wn:00577525n;job
Stapelauftrag;de;;;job
stream;en;;;wn:09411430n
"""


def item(key, label, claims=(), **sitelinks):
    return {
        "type": "item",
        "id": key,
        "labels": {"en": {"language": "en", "value": label}},
        "sitelinks": {site: {"site": site, "title": title} for site, title in sitelinks.items()},
        "claims": {
            prop: [
                {
                    "rank": "normal",
                    "mainsnak": {
                        "snaktype": "value",
                        "property": prop,
                        "datavalue": {"type": "wikibase-entityid", "value": {"entity-type": "item", "id": value}},
                    },
                }
            ]
            for prop, value in claims
        },
    }


ITEMS = [
    item("Q1001", "dog", enwiki="Dog", itwiki="Cane"),
    item("Q1002", "Ada Quill", [("P31", "Q5"), ("P1429", "Q1001")], enwiki="Ada Quill"),
    item("Q5", "human"),
]
ENTRY = {
    "word": "river",
    "lang": "English",
    "lang_code": "en",
    "pos": "noun",
    "sounds": [{"ipa": "/ˈɹɪvə/"}],
    "senses": [
        {"glosses": ["A wide stream of water, where people fish."]},
        {"glosses": ["The last card dealt in poker."]},
    ],
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    site = """<siteinfo><dbname>enwiki</dbname><base>https://en.wikipedia.org/wiki/Main_Page</base><namespaces>
        <namespace key="6">File</namespace><namespace key="14">Category</namespace></namespaces></siteinfo>"""
    pages = "".join(
        f"<page>\n<title>{title}</title><id>{n}</id><revision><text>{text}</text></revision>\n</page>\n"
        for n, (title, text) in enumerate(PAGES.items(), 1)
    )
    (folder / "wiki.xml.bz2").write_bytes(
        bz2.compress(f'<mediawiki xml:lang="en">{site}\n{pages}</mediawiki>'.encode())
    )
    (folder / "items.json").write_text("[\n" + ",\n".join(map(json.dumps, ITEMS)) + "\n]\n")
    (folder / "en-extract.jsonl").write_text(json.dumps(ENTRY) + "\n")
    (folder / "acme.csv").write_text(GLOSSARY)
    return folder


@pytest.fixture(scope="module")
def before(home, files, tmp_path_factory):
    folder = shutil.copytree(home, tmp_path_factory.mktemp("merged") / "kb")
    run("build", "--kb", folder, "--source", f"wikipedia={files / 'wiki.xml.bz2'}", "--keep-link-targets")
    with shinar.open(folder) as kb:
        yield kb


@pytest.fixture(scope="module")
def merged(before, files):
    added = {"wikidata": "items.json", "wiktionary": "en-extract.jsonl", "glossary": "acme.csv"}
    run("build", "--kb", before.home.folder, *(f"--source={kind}={files / name}" for kind, name in added.items()))
    with shinar.open(before.home.folder) as kb:
        yield kb


def linked(kb, text):
    return {each["text"]: each["id"] for each in kb.disambiguate(text)["annotations"]}


def test_one_synset_holds_wordnet_wikipedia_and_wikidata(merged):
    dog = merged.synset(DOG)
    assert dog.members() == [DOG, "wd:Q1001n", "wp:en:Dogn"]
    assert {merge.method for merge in dog.merges()} == {"sitelink", "alignment"}
    assert all(0.5 < merge.confidence <= 1 for merge in dog.merges())
    assert dog.lemmas() == ["dog", "domestic dog", "hound", "doggy", "pooch"]
    assert (dog.lemmas("it"), dog.lemmas("de")) == (["cane"], ["Haushund"])
    assert (dog.wikipedia(), dog.wikipedia("it"), dog.definition()) == (
        "Dog",
        "Cane",
        "a tame animal that barks; kept as a pet",
    )
    assert merged.query(
        f"ASK {{ synset:{DOG} skos:exactMatch dbr:Dog, wd:Q1001; dcterms:subject/shinar:superCategory ?c }}"
    )
    for other in (
        "Q1001",
        "Dog",
        "doggy",
        "wp:en:Poochn",
        "https://it.wikipedia.org/wiki/Cane",
        "http://dbpedia.org/resource/Dog",
    ):
        assert merged.synset(other) == dog


def test_the_definition_picks_the_sense_and_a_film_matches_nothing(merged):
    assert merged.synset("Bank").id == "wn:08420278n"
    film = merged.synset("Dog (1999 film)")
    assert (film.members(), film.kind) == (["wp:en:Dog_~281999_film~29n"], "entity")
    river, card = merged.synsets("river")
    assert (river.id, card.definition()) == ("wn:09411430n", "The last card dealt in poker.")
    assert any(member.startswith("wikt:") for member in river.members())
    assert merged.query("ASK { <entry/en/river-n#form> ontolex:phoneticRep ?sound }")


def test_loops_and_disambiguation_pages_are_no_synsets_but_link_targets_are(merged):
    for title in ("Loop", "Hoop", "Hound"):
        with pytest.raises(shinar.NotFoundError):
            merged.synset(title)
    toy, town = merged.synset("Chew toy"), merged.synset("Port Vesper, Ohio")
    assert (toy.label(), toy.kind, town.kind) == ("chew toy", "concept", "entity")


def test_every_earlier_id_still_resolves(before, merged):
    assert before.synset("Ada Quill").id == "wp:en:Ada_Quilln"
    assert merged.synset("wp:en:Ada_Quilln").id == "wd:Q1002n"
    earlier = [
        row["id"].value for row in before.query("SELECT ?id { ?s dcterms:identifier|shinar:member|shinar:alias ?id }")
    ]
    assert len(earlier) > 60
    assert all(before.synset(each).label() in merged.synset(each).lemmas() for each in earlier)


def test_claims_are_edges_and_is_a_is_broader(merged):
    assert merged.query(f"ASK {{ synset:wd:Q1002n wdt:P1429 synset:{DOG}; skos:broader synset:wd:Q5n }}")
    assert merged.synset("Q5").hyponyms() == [merged.synset("Ada Quill")]


def test_names_are_linked_and_ordinary_words_stay_ordinary(merged):
    film = merged.synset("Dog (1999 film)").id
    assert linked(merged, "Then Quill made Dog near the bank") == {
        "Quill": "wd:Q1002n",
        "Dog": film,
        "bank": "wn:09213565n",
    }
    assert linked(merged, "Why A Good Dog Sat In The River")["Dog"] == DOG
    assert linked(merged, "Dog is a dog") == {"Dog": DOG, "dog": DOG}
    [found] = merged.disambiguate("Ada Quill")["annotations"]
    assert (found["kind"], found["wikipedia"]) == ("entity", "Ada Quill")


def test_a_glossarys_terms_are_in_sparql_and_in_text(merged):
    job = merged.synset("gl:acme:jobn")
    assert (job.lemmas("de"), [each.id for each in job.hypernyms()]) == (["Stapelauftrag"], ["wn:00577525n"])
    [mouse] = job.hyponyms()
    assert linked(merged, "The mouse was in batch jobs by a stream") == {
        "mouse": mouse.id,
        "batch jobs": job.id,
        "stream": "wn:09411430n",
    }
    statement = "[ rdf:predicate wn:hypernym; dcterms:source <source/glossary-acme> ]"
    assert merged.query(f"ASK {{ synset:gl:acme:jobn shinar:statement {statement} }}")


def test_the_merged_data_passes_the_shapes_and_resolves(merged):
    graph = rdflib.Graph().parse(data=run("dump", "--kb", merged.home.folder), format="nt")
    assert not violations(graph)
    ours = {
        str(term.defrag())
        for term in graph.all_nodes()
        if isinstance(term, rdflib.URIRef) and term.startswith(merged.base_iri)
    }
    with serving(merged.home.folder) as url, requests.Session() as session:
        for iri in ours:
            for name in ("ttl", "html"):
                assert (
                    session.get(url + iri.removeprefix(merged.base_iri), params={"format": name}).status_code == 200
                ), iri
        assert requests.get(f"{url}synset/wp:en:Dogn").url == f"{url}synset/{DOG}"


def test_corrections_are_applied_at_each_build(merged, tmp_path):
    home = Home(shutil.copytree(merged.home.folder, tmp_path / "kb"))
    home.corrections.write_text(f"""format = 1
        separate = [{{ ids = ["{DOG}", "wp:en:Poochn"] }}, {{ ids = ["{DOG}", "wd:Q999n"] }}]
        join = [{{ ids = ["wp:en:Bankn", "wn:09213565n"] }}]
        wrong_sense = [{{ id = "wn:09213565n", lang = "fra", lemma = "Banque" }}]""")
    run("build", "--kb", home.folder, "--if-needed")
    with shinar.open(home.folder) as kb:
        assert (kb.synset(DOG).members(), kb.synset("Dog").id) == ([DOG], "wd:Q1001n")
        bank = kb.synset("Bank")
        assert (bank.id, bank.lemmas("fr"), bank.merges()[0].method) == ("wn:09213565n", ["rive"], "correction")
        assert kb.info()["skipped"]["corrections of ids that are no member in this build, such as wd:Q999n"] == 1
    home.corrections.write_text(f'join = [{{ ids = ["{DOG}", "wn:09213565n"] }}]')
    assert "two concepts of one source" in refusal("build", "--kb", home.folder)
    home.corrections.write_text("joins = []")
    assert "corrections.toml" in refusal("build", "--kb", home.folder)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("acme.csv", "id,term\n1,scalpel\n", "Rename one"),
        ("typo.csv", "term,broader\nwidget,wn:12345678n\n", "cites wn:12345678n"),
        ("corrections.toml", 'join = [{ ids = ["gl:acme:jobn", "wn:01543123v"] }]', "parts of speech differ"),
        ("corrections.toml", 'wrong_sense = [{ id = "wn:13325010n", lang = "en", lemma = "rate" }]', "last name"),
    ],
)
def test_a_users_slip_stops_the_build(merged, tmp_path, name, content, cause):
    folder = shutil.copytree(merged.home.folder, tmp_path / "kb")
    (folder / name).write_text(content)
    added = [f"--source=glossary={folder / name}"] if name.endswith(".csv") else []
    assert cause in refusal("build", "--kb", folder, *added)


def test_a_cut_off_dump_or_one_of_another_kind_leaves_the_release(own_home, files, tmp_path):
    (tmp_path / "cut.xml.bz2").write_bytes((files / "wiki.xml.bz2").read_bytes()[:-50])
    current = Home(own_home).history()
    assert "cut.xml.bz2 is cut off" in refusal(
        "build", "--kb", own_home, "--source", f"wikipedia={tmp_path / 'cut.xml.bz2'}"
    )
    assert "Cannot read items.json as wikipedia" in refusal(
        "build", "--kb", own_home, "--source", f"wikipedia={files / 'items.json'}"
    )
    assert Home(own_home).history() == current


def test_a_glossary_alone_is_a_knowledge_base(tmp_path):
    (tmp_path / "it.csv").write_text("term,language,definition\nfattura,it,un conto da pagare\n")
    run("build", "--kb", tmp_path, "--preset", "none", "--source", f"glossary={tmp_path / 'it.csv'}")
    with shinar.open(tmp_path) as kb:
        assert [each["gloss"] for each in kb.disambiguate("le fatture", "it")["annotations"]] == ["un conto da pagare"]
    # Replaced by a file that is older than the release.
    (tmp_path / "it.csv").write_text("term,language\nbolletta,it\n")
    os.utime(tmp_path / "it.csv", (0, 0))
    run("build", "--kb", tmp_path, "--if-needed")
    assert "bolletta" in run("lookup", "bolletta", "--lang", "it", "--kb", tmp_path)


NODES = st.integers(0, 7)


@given(st.lists(st.tuples(NODES, NODES), max_size=12), st.sets(st.tuples(NODES, st.integers(0, 2))))
def test_no_chain_of_links_joins_two_concepts_with_one_key(links, keyed):
    a, b = np.array(links, np.int64).reshape(-1, 2).T.copy()
    nodes, keys = np.array(sorted(keyed), np.int64).reshape(-1, 2).T.copy()
    roots, outcomes = cluster(a, b, row_pointers(nodes, 8), keys)
    assert not any(x[1] == y[1] and roots[x[0]] == roots[y[0]] for x, y in combinations(keyed, 2))
    for x, y, outcome in zip(a, b, outcomes, strict=True):
        clash = set(keys[roots[nodes] == roots[x]]) & set(keys[roots[nodes] == roots[y]])
        assert roots[x] != roots[y] and clash if outcome == REFUSED else roots[x] == roots[y]
