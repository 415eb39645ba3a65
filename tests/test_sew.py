"""SEW: which mentions are marked and why, and the corpus and network as users get them."""

import json
from collections import Counter

import pytest
import rdflib
import requests
from hypothesis import given
from hypothesis import strategies as st
from running import refusal, run

from shinar.disambiguation.corpora import read_corpus
from shinar.disambiguation.corpus import HEURISTICS
from shinar.kg import sew_spreading
from shinar.kg.sew_phrases import hash_table, phrase_hashes, place_of, tokenise
from shinar.kg.sources.wikipedia_links import Targets
from shinar.kg.sources.wikipedia_site import Site
from shinar.kg.sources.wikipedia_text import read_text

MARKUP = ["[[Dog]]", "[[Dog|pup]]s", "''", "{{x}}", "\n* ", "\n== H ==\n", "&amp;", "é𝔸", " ", "<br>", "[[", "]]", "a"]


def marked(kb, title):
    found = kb.corpus.article(kb.synset(title))["annotations"]
    return [(each["text"], kb.synset(each["id"]).label(), each["heuristic"]) for each in found]


@given(st.lists(st.sampled_from(MARKUP), max_size=20))
def test_links_keep_their_places_in_the_plain_text(pieces):
    site = Site.named("en", {})
    text, starts, ends, targets = read_text("".join([*pieces, " [[Last]]."]), site, "Page", Targets(site))
    assert starts + ends == sorted(starts) + sorted(ends)
    assert all(end <= start for end, start in zip(ends, starts[1:], strict=False))
    shown = [
        text[start:end] for start, end, target in zip(starts, ends, targets, strict=True) if target == "wp:en:Dogn"
    ]
    assert all(label.startswith(("Dog", "pup")) for label in shown)
    assert text[starts[-1] : ends[-1]] == "Last"


@given(st.lists(st.text(st.characters(exclude_categories=["Cs"]), max_size=12), max_size=5))
def test_tokens_lie_in_order_within_their_texts(texts):
    tokens, offsets = tokenise(texts)
    assert (tokens.starts < tokens.ends).all()
    assert (tokens.ends[:-1] <= tokens.starts[1:]).all()
    assert set(offsets[1:]) <= set(tokens.ends)


def test_a_phrase_has_one_hash_however_it_is_spelt():
    hashes, prefixes = phrase_hashes(["interest rate", "Interest-Rate", "rate interest", "interest", "كَلْب", "كلب"])
    assert hashes[0] == hashes[1] != hashes[2]
    assert hashes[4] == hashes[5]
    assert hashes[3] in prefixes
    table = hash_table(hashes[1:4])
    assert [place_of(table, key) for key in hashes] == [0, 0, 1, 2, -1, -1]


def test_heuristics_are_numbered_alike_in_the_build_and_the_corpus():
    assert [getattr(sew_spreading, name.upper()) for name in HEURISTICS] == list(range(len(HEURISTICS)))


def test_each_heuristic_fires(wiki):
    assert marked(wiki, "Zambu") == [
        ("Zambu", "Zambu", "title"),
        ("river", "river", "link"),
        ("the Shore", "Mount Shore", "link"),
        ("rivers", "river", "lemma"),
        ("Zambu", "Zambu", "title"),
        ("the Shore", "Mount Shore", "surface"),
        ("Ada Quill", "Ada Quill", "link"),
        ("river", "river", "surface"),
        ("Quill", "Ada Quill", "person"),
        ("loan", "loan", "monosemous"),
        ("interest rate", "interest rate", "monosemous"),
        ("terrier", "terrier", "monosemous"),
        # Nothing in "Old Zambu Road", and no "water", which the page links to something that the build lacks.
    ]
    assert ("Zambu", "Zambu", "inlink") in marked(wiki, "Mount Shore")
    assert ("dog", "dog", "neighbour") in marked(wiki, "Terrier")
    assert ("Ada", "Ada Quill", "person") in marked(wiki, "Ada Quill")
    assert ("money", "money", "category") in marked(wiki, "Orla")
    assert ("good", "good", "dominant") in marked(wiki, "Orla")


def test_an_ambiguous_word_is_left_alone(wiki):
    assert "bank" not in [text for text, _, _ in marked(wiki, "Orla")]


def test_the_corpus_in_each_format(wiki, wiki_home, wiki_server, tmp_path):
    articles = [json.loads(line) for line in run("dump", "corpus", "--kb", wiki_home).splitlines()]
    mentions = [(article, each) for article in articles for each in article["annotations"]]
    assert len(mentions) == wiki.info()["counts"]["mentions"]
    assert all(article["text"][each["start"] : each["end"]] == each["text"] for article, each in mentions)
    assert requests.get(f"{wiki_server}api/article", {"id": "Zambu"}).json() in articles
    assert "has no water &amp; no water" in requests.get(f"{wiki_server}article", {"id": "Zambu"}).text
    assert "no article in it. Give one of its languages: en" in refusal(
        "dump", "corpus", "--lang", "it", "--kb", wiki_home
    )

    for name, format in (("sew.data.xml", "wsd"), ("sew.gold.key.txt", "wsd-key")):
        (tmp_path / name).write_text(run("dump", "corpus", "--format", format, "--kb", wiki_home))
    corpus = read_corpus(tmp_path / "sew.data.xml", wiki.index)
    read_back = [
        (document.request.text[start:end], corpus.key[instance])
        for document in corpus.documents
        for (start, end), instance in document.instances.items()
    ]
    assert read_back == [(each["text"], [each["id"]]) for _, each in mentions]

    counts = Counter((article["id"], each["id"]) for article, each in mentions if article["id"] != each["id"])
    rows = [line.split("\t") for line in run("dump", "network", "--kb", wiki_home).splitlines()]
    assert {(one, other): int(count) for one, other, count, _ in rows} == counts
    graph = rdflib.Graph().parse(data=run("dump", "network", "--format", "ttl", "--kb", wiki_home), format="ttl")
    assert sum(map(int, graph.objects(None, rdflib.URIRef(f"{wiki.base_iri}ontology#frequency")))) == counts.total()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["corpus"], "--source wikipedia="),
        (["corpus", "--format", "ttl"], "jsonl, json, wsd, wsd-key"),
        (["network", "--licence", "MIT"], "only with the triples"),
    ],
)
def test_what_cannot_be_dumped(home, options, message):
    assert message in refusal("dump", *options, "--kb", home)
