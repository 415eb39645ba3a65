"""Descriptions, their pages, the dataset's own metadata, and dumps."""

import http.client
from http.server import BaseHTTPRequestHandler
from urllib.parse import quote, urljoin, urlsplit

import lxml.html
import pyoxigraph as ox
import pytest
import rdflib
import requests
from rdflib.namespace import RDF, SKOS, VOID
from running import local_site, refusal, run, serving

import shinar

BASE = "http://localhost:8000/"
PUBLIC = "https://example.org/lexicon-of/ours/"
LIME = rdflib.Namespace("http://www.w3.org/ns/lemon/lime#")
SD = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")
NAMES = ["a/b", "..", ".", "x.ttl", "50%", "%2F", "what?", "#1", "two words", "a_b", "a~20", "كلب", "😀", "a\\b", "a+b"]
KINDS = 2300


def lines(text):
    return [line for line in text.split("\n") if line]


@pytest.fixture(scope="module")
def published(tmp_path_factory, nltk_data):
    """Under a base with a path, with odd names and a hub."""
    folder = tmp_path_factory.mktemp("published")
    rows = [f"{name}\tan odd name\t" for name in NAMES] + [f"kind {n}\ta dog\twn:02084071n" for n in range(KINDS)]
    (folder / "terms.tsv").write_text("term\tdefinition\tbroader\n" + "\n".join(rows), encoding="utf-8")
    sources = ["--nltk-data", nltk_data, "--source", f"glossary={folder / 'terms.tsv'}"]
    run("build", "--kb", folder / "kb", *sources, "--base-iri", PUBLIC)
    with shinar.open(folder / "kb") as kb, serving(folder / "kb") as url:
        yield kb, url


@pytest.fixture(params=["stripped", "passed on"])
def proxied(request, published):
    """The root as a reverse proxy shows it."""
    prefix = quote(urlsplit(PUBLIC).path)

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(prefix):
                return self.send_error(404)
            upstream = http.client.HTTPConnection(urlsplit(published[1]).netloc)
            path = self.path[len(prefix) - 1 :] if request.param == "stripped" else self.path
            upstream.request("GET", path, headers={"Accept": self.headers["Accept"], "X-Forwarded-For": "192.0.2.1"})
            response = upstream.getresponse()
            self.send_response_only(response.status)
            for header in response.getheaders():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(response.read())
            return upstream.close()

    with local_site(Proxy) as site:
        yield site + prefix[1:]


def test_odd_names_resolve_behind_a_proxy(published, proxied):
    kb, _ = published
    for name in NAMES:
        where = f"?e rdfs:label {ox.Literal(name, language='en')}; ontolex:sense ?s. ?s ontolex:isLexicalizedSenseOf ?c"
        [row] = kb.query(f"SELECT * {{ {where}. ?l lime:entry ?e }}")
        for node in (row["e"], row["s"], row["c"]):
            response = requests.get(node.value.replace(kb.base_iri, proxied))
            assert response.ok, (node, response.text)
            assert (rdflib.URIRef(node.value), RDF.type, None) in rdflib.Graph().parse(data=response.content), node


def test_links_and_redirects_stay_under_the_prefix(published, proxied):
    assert requests.get(f"{proxied}synset/mouse.n.01").url == f"{proxied}synset/wn:02330245n"
    assert requests.get(f"{proxied}.well-known/void").url == f"{proxied}dataset"
    page = requests.get(f"{proxied}synset/wn:02330245n", headers={"Accept": "text/html"})
    links = {link for _, _, link, _ in lxml.html.fromstring(page.text).iterlinks() if not link.startswith("http")}
    assert {requests.get(urljoin(page.url, link)).status_code for link in links} == {200}
    service = rdflib.Graph().parse(data=requests.get(f"{proxied}sparql").text)
    assert list(map(str, service.objects(None, SD.endpoint))) == [f"{published[0].base_iri}sparql"]


@pytest.mark.parametrize(
    ("path", "pattern"),
    [("synset/wn:02084071n", "?s ?p NODE"), ("lexicon/en", "NODE ?p ?o"), ("source/glossary-terms", "?s ?p NODE")],
)
def test_a_hub_s_pages_have_each_of_its_links_once(published, path, pattern):
    kb, server = published
    pattern = pattern.replace("NODE", f"<{kb.base_iri}{path}>")
    expected = sorted(f"{triple} ." for triple in kb.query(f"CONSTRUCT WHERE {{ {pattern} }}"))
    found, url, pages = [], f"{server}{path}?format=nt", 0
    while url:
        response, pages = requests.get(url), pages + 1
        found += lines(response.content.decode())
        url = "next" in response.links and urljoin(url, response.links["next"]["url"])
        assert bool(url) == ("hydra/core#next" in response.text)
    assert (sorted(filter(set(expected).__contains__, found)), pages > 2) == (expected, True)
    assert requests.get(f"{server}{path}?page={pages + 1}").status_code == 404
    assert requests.get(f"{server}{path}?page=0").status_code == 400


def test_a_description_has_incoming_links_and_labels_and_nothing_untrue(server, kb):
    graph = rdflib.Graph().parse(f"{server}synset/wn:00015388n?lang=it")
    dog, animal = (rdflib.URIRef(f"{BASE}synset/wn:{offset}n") for offset in ("02084071", "00015388"))
    assert (dog, SKOS.broader, animal) in graph
    assert set(graph.objects(dog, SKOS.prefLabel)) == {rdflib.Literal("dog", "en"), rdflib.Literal("cane", "it")}
    for path in (
        "synset/wn:00015388n",
        "sense/it/cane/wn:02084071n",
        "entry/it/cane-n",
        "lexicon/it",
        "source/wordnet",
    ):
        assert all(quad in kb.store.triples for quad in kb.describe(path).quads)


def test_the_dataset_s_figures_are_the_store_s(server, kb):
    def count(pattern):
        return len(kb.query(f"SELECT * {{ {pattern} }}"))

    void, dataset = rdflib.Graph().parse(f"{server}.well-known/void"), rdflib.URIRef(f"{BASE}dataset")
    assert void.value(dataset, VOID.triples).value == count("?s ?p ?o")
    for part in (classes := list(void.objects(dataset, VOID.classPartition))):
        assert void.value(part, VOID.entities).value == count(f"?s a <{void.value(part, VOID['class'])}>")
    assert len(classes) > 4
    italian = void.value(None, LIME.lexiconDataset, rdflib.URIRef(f"{BASE}lexicon/it"))
    assert void.value(italian, LIME.lexicalEntries).value == count('?e a ontolex:LexicalEntry; lime:language "it"')
    assert void.value(italian, LIME.conceptualizations).value == count('?e lime:language "it"; ontolex:sense ?s')
    service = rdflib.Graph().parse(f"{server}sparql")
    assert (None, SD.endpoint, rdflib.URIRef(f"{server}sparql")) in service
    assert (None, SD.defaultGraph, dataset) in service


@pytest.mark.parametrize(("name", "syntax"), [("nt", "nt"), ("ttl", "turtle"), ("jsonld", "json-ld"), ("rdf", "xml")])
def test_a_dump_loads_with_the_same_count(home, kb, name, syntax):
    graph = rdflib.Graph().parse(data=run("dump", "--kb", home, "--format", name), format=syntax)
    assert len(graph) == kb.info()["counts"]["triples"]


def test_all_languages_and_all_licences_are_the_whole(home, kb):
    licences = [word for each in kb.info()["sources"] for word in ("--licence", each["licence"])]
    subset = run("dump", "--kb", home, "--lang", ",".join(kb.languages), *licences)
    assert sorted(lines(subset)) == sorted(lines(run("dump", "--kb", home)))


def test_a_language_s_dump_has_its_words_and_no_others(home):
    dump = run("dump", "--kb", home, "--lang", "ITA")
    assert all(each in dump for each in ('"cane"@it', '"animale che abbaia"@it', "#broader>", "MultiWordNet"))
    assert not any(each in dump for each in ('"dog"@en', "/sense/en/", "#gloss-en", "@ja"))


def test_a_licence_s_dump_has_nothing_that_needs_another(home):
    french = run("dump", "--kb", home, "--licence", "cecill c")
    assert all(each in french for each in ('"chien"@fr', '"rive"@fr', "source/wolf-fr"))
    assert not any(each in french for each in ('"dog"@en', "#hypernym", "#broader>", "omw-wiktionary", "#definition"))
    shared = run("dump", "--kb", home, "--licence", "CC BY-SA 3.0", "--lang", "en,es")
    assert all(each in shared for each in ('"can"@es', '"perro"@es'))
    assert not any(each in shared for each in ("%1:05", '"domestic dog"', "barks", "@ar"))
    assert "They have: CC BY 3.0; " in refusal("dump", "--kb", home, "--licence", "GPL")
    assert "no language 'sv'" in refusal("dump", "--kb", home, "--lang", "sv")
