"""WiBi: from first sentences and categories to the two taxonomies, and what users then see."""

import json
import shutil

import numpy as np
import pytest
import rdflib
import requests
from hypothesis import given
from hypothesis import strategies as st
from running import refusal, run
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from test_rdf import violations

import shinar
from shinar.api.answers import Category
from shinar.kg.cycles import closing_edges
from shinar.kg.wibi_genus import Reader
from shinar.kg.wibi_rules import RULES

PERSON, RIVER, ANIMAL = "wn:00007846n", "wn:09411430n", "wn:00015388n"
NOUNS = """poet critic novel fantasy fruit river town capital film director film_director mammal country economy kind
    island part genre bird vessel name team football design"""
WORDS = ["Zed", "is", "è", "ist", "a", "of", ",", "and", "(", ")", ".", "'s", "kind", "town", "-", "1"]
SHARES = {
    "small": (0.0, 0.0),
    "round": (0.3, 0.1),
    "famous": (0.0, 0.0),
    "born": (0, 1),
    "grown": (0, 1),
    "native": (0.2, 0.0),
}


def genera(sentence, title="Zed", lang="en", nouns=NOUNS, opening="", **options):
    reader = Reader(lang, {noun.replace("_", " ") for noun in nouns.split()}, SHARES if lang == "en" else {})
    return [genus.lemmas[-1] for genus in reader.of_article([title], sentence, opening, **options)]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Zed (1900-1950) was a famous Welsh poet, critic and director.", ["poet", "critic", "director"]),
        ("A zed is a small, round fruit grown in Peru.", ["fruit"]),
        ("Zed is a fantasy and adventure novel by Ada Quill.", ["novel"]),
        ("Zed is one of the longest rivers of Peru.", ["river"]),
        ("Zeds are a kind of mammal that digs.", ["mammal"]),
        ("Zed is a town, north of the capital.", ["town"]),
        ("Zed is a term used to describe a vessel designed for oil.", ["vessel"]),
        ("The zed is a ground-dwelling bird native to Peru.", ["bird"]),
        ("Zed is, in law, a town.", ["town"]),
        ("Zed was born in a town.", []),
        ("Zed is a part of Kent.", []),
        ("Zed moved to Lima, which is a town.", []),
        ("Peru is a country.", []),
        ("", []),
    ],
)
def test_english_genus(sentence, expected):
    assert genera(sentence) == expected


def test_a_page_about_an_aspect_is_not_what_its_subject_is():
    assert genera("Chad is a country in Africa.", "Economy of Chad") == []
    assert genera("The economy of Chad is a small economy.", "Economy of Chad") == ["economy"]


def test_a_later_sentence_defines_only_the_subject():
    assert genera("", opening="Zed lies in Peru. It is a town.") == ["town"]
    assert genera("", opening="Zed lies in Peru. The mayor of the place is a poet.") == []


@pytest.mark.parametrize(
    ("lang", "sentence", "expected"),
    [
        ("it", "Zed (1900) è stato un celebre poeta e pittore italiano.", ["poeta", "pittore"]),
        ("it", "Lo Zed è uno dei principali fiumi d'Italia.", ["fiume"]),
        ("it", "Zed è situato in Piemonte.", []),
        ("fr", "Zed est une ancienne commune française du Nord.", ["commune"]),
        ("es", "El zed es un tipo de árbol frutal de Perú.", ["árbol"]),
        ("de", "Zed ist eine kleine, alte Hafenstadt an der Ostsee.", ["stadt"]),
        ("de", "Zed war ein deutscher Dichter und Maler.", ["dichter", "maler"]),
        ("fur", "Zed al è un dai distrets dal stât federât.", ["distret"]),
        ("fur", "Zed al è stât un gjeograf e un gjornalist furlan.", ["gjeograf", "gjornalist"]),
    ],
)
def test_other_languages(lang, sentence, expected):
    nouns = "poeta pittore fiume commune árbol stadt dichter maler distret gjeograf gjornalist"
    assert genera(sentence, lang=lang, nouns=nouns) == expected


@given(st.sampled_from(list(RULES)), st.lists(st.sampled_from(WORDS)))
def test_no_sentence_breaks_the_reader(lang, words):
    found = genera(" ".join(words), " ".join(words[:3]), lang)
    assert len(found) <= 4
    assert all(found)


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=25))
def test_exactly_the_edges_that_close_a_cycle_go(edges):
    def cyclic(some):
        graph = sparse.csr_array((np.ones(len(some)), np.array(some, int).reshape(-1, 2).T), shape=(8, 8))
        return connected_components(graph, connection="strong")[0] < 8 or graph.diagonal().any()

    closing, kept = set(closing_edges(*np.array(edges, int).reshape(-1, 2).T)), []
    for place, edge in enumerate(edges):
        assert (place in closing) == cyclic([*kept, edge])
        kept += [] if place in closing else [edge]


def found(kb, title):
    return [(it.synset.label(), it.relation, it.method) for it in kb.taxonomy.hypernyms(kb.synset(title))]


def test_a_corrected_hypernym_is_not_inferred_again(wiki, wiki_home, tmp_path):
    home, zambu = shutil.copytree(wiki_home, tmp_path / "kb"), wiki.synset("Zambu")
    [river] = zambu.hypernyms()
    wrong = f'format = 1\n[[wrong_hypernym]]\nid = "{zambu.id}"\nhypernym = "{river.id}"\n'
    (home / "corrections.toml").write_text(wrong)
    run("build", "--kb", home, "--no-sensembed")
    with shinar.open(home) as kb:
        assert "river" not in [label for label, *_ in found(kb, "Zambu")]
        assert found(kb, "Yarra") == found(wiki, "Yarra")


def test_each_step_gives_its_pages_a_hypernym(wiki):
    assert found(wiki, "Zambu") == [("river", "instance_hypernym", "link")]
    assert found(wiki, "Terrier") == [("dog", "hypernym", "monosemous")]
    assert found(wiki, "Cairn terrier") == [("terrier", "hypernym", "link")]
    assert found(wiki, "Mount Shore") == [("bank", "instance_hypernym", "similarity")]
    assert wiki.synset("Mount Shore").hypernyms() == [wiki.synset("wn:09213565n")]
    # With no first sentence: by the title, by a category's name, and by the other pages of a category.
    assert found(wiki, "Field mouse") == [("mouse", "hypernym", "title")]
    assert found(wiki, "Orla") == [("river", "instance_hypernym", "category-name")]
    assert found(wiki, "Tessin") == [("river", "instance_hypernym", "categories")]
    assert found(wiki, "List of rivers") == []


def test_stated_hypernyms_come_first(wiki):
    [only] = wiki.taxonomy.hypernyms(wiki.synset("Dog"))
    assert (only.synset.id, only.inferred, only.confidence, only.source) == (ANIMAL, False, 1, None)


def test_a_biography_reaches_person(wiki):
    for title in ("Ada Quill", "Bo Vesper"):
        assert wiki.query(f"ASK {{ <{wiki.synset(title).iri}> skos:broader+ synset:{PERSON} }}")
    assert [each[0] for each in found(wiki, "Ada Quill")] == ["poet", "striker"]
    assert [each[2] for each in found(wiki, "Bo Vesper")] == ["stated", "biography"]


def test_nothing_is_its_own_ancestor(wiki):
    assert not wiki.query("ASK { { ?x skos:broader+ ?x } UNION { ?x shinar:broaderCategory+ ?x } }")
    assert len(found(wiki, "Gizmo") + found(wiki, "Widget")) == 1
    # Wikidata's own cycle stays among its claims.
    assert wiki.query("ASK { ?x wdt:P279+ ?x }")
    assert wiki.info()["skipped"]["Wikidata's is-a edges that would close a cycle"] == 1


def test_categories_have_a_taxonomy(wiki):
    def above(name):
        return [(it.name, how.method) for it, how in wiki.taxonomy.category_lineage(wiki.taxonomy.category(name))]

    assert above("Terrier breeding") == [("Pets", "pages"), ("Wildlife", "pages")]
    assert above("category:rivers of Peru") == [("Rivers", "same-head")]
    assert above("Amazonia") == [("Peru", "sole-parent")]
    assert len(above("Hen") + above("Egg")) == 1
    assert wiki.taxonomy.subcategories(Category("en", "Rivers")) == [Category("en", "Rivers of Peru")]


def test_inferences_are_valid_rdf_and_follow_their_licence(wiki_home, wiki):
    graph = rdflib.Graph().parse(data=run("dump", "--kb", wiki_home), format="nt")
    assert violations(graph) == ""

    def inferences(*options):
        lines = run("dump", "--kb", wiki_home, *options).splitlines()
        marks = (
            "#inferred",
            "#broaderCategory> <",
            f"<{wiki.synset('Zambu').iri}> <http://www.w3.org/2004/02/skos/core#broader",
        )
        return {
            line
            for line in lines
            if any(mark in line for mark in marks) and "/ontology#broaderCategory> <http://www.w3" not in line
        }

    whole = inferences()
    assert len(whole) > 100
    assert inferences("--lang", "en") == inferences("--licence", "CC BY-SA 4.0") == whole
    assert inferences("--licence", "WordNet 3.0 licence") == set()


def test_command_and_server_agree(wiki_home, wiki_server):
    shown = json.loads(run("taxonomy", "Cairn terrier", "--kb", wiki_home, "--format", "json"))
    assert requests.get(f"{wiki_server}api/taxonomy", {"id": "Cairn terrier"}).json() == shown
    assert [step["label"] for step in shown["hypernyms"][0]["lineage"]] == ["dog", "animal", "entity"]
    assert "category Terrier breeding > Pets [pages" in run("taxonomy", "Cairn terrier", "--kb", wiki_home)

    page = requests.get(f"{wiki_server}taxonomy", {"id": "Cairn terrier"}).text
    pages, categories = page.split("<h2>Categories</h2>")
    assert "inferred: link" in pages
    assert "taxonomy?category=Pets&amp;wiki=en" in categories
    assert "Zambu" in requests.get(f"{wiki_server}taxonomy", {"category": "Rivers of Peru"}).text
    missing = requests.get(f"{wiki_server}taxonomy", {"category": "<b>"})
    assert missing.status_code == 404
    assert "<b>" not in missing.text


def test_a_remote_taxonomy_is_the_local_one(wiki, wiki_server):
    def seen(taxonomy):
        terrier, pets = taxonomy.synset("Cairn terrier"), taxonomy.category("Category:Pets")
        [filed, *_] = taxonomy.categories(terrier)
        return [
            taxonomy.hypernyms(terrier),
            [(step, step.synset.definition(), step.synset.iri) for step in taxonomy.lineage(terrier)],
            taxonomy.hyponyms(taxonomy.synset("dog")),
            taxonomy.category_lineage(filed),
            taxonomy.subcategories(pets),
            taxonomy.pages(filed),
        ]

    with shinar.connect(wiki_server) as remote:
        assert seen(remote.taxonomy) == seen(wiki.taxonomy)
    assert all(seen(wiki.taxonomy))


def test_without_wikipedia(home, kb):
    assert [step.synset.label() for step in kb.taxonomy.lineage(kb.synset("dog.n.01"))] == ["animal", "entity"]
    assert "come from a Wikipedia" in refusal("taxonomy", "--category", "Pets", "--kb", home)
    with pytest.raises(shinar.NotFoundError):
        kb.taxonomy.synset("no such word")
