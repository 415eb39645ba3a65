import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import ANY

import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat

from shinar.kg.sources import rdf, rdf_graph
from shinar.kg.sources.rdf_ids import cited, concept_id
from shinar.ontology.vocabulary import NAMESPACES
from shinar.release.errors import SourceError

PREFIXES = "".join(
    f"@prefix {prefix}: <{iri}> .\n"
    for prefix, iri in {
        **NAMESPACES,
        "": "http://acme.example/t#",
        "xl": "http://www.w3.org/2008/05/skos-xl#",
        "vartrans": "http://www.w3.org/ns/lemon/vartrans#",
    }.items()
)

SKOS = """
:scheme a skos:ConceptScheme ; dcterms:title "Acme-Begriffe"@de, "Acme terms"@en ; skos:prefLabel "Acme" ;
    dcterms:license <https://creativecommons.org/licenses/by/4.0/> .
:metric a skos:Concept ; skos:prefLabel "metric"@en-GB, "Kennzahl"@de ; skos:altLabel "KPI" ;
    skos:hiddenLabel "metrik"@en ; skos:scopeNote "Only weekly ones."@en ; skos:definition "a tracked number"@en ;
    skos:example "Churn is a metric."@en ; skos:narrower :churn ; skos:broadMatch ili:i35545 ;
    skos:closeMatch <http://www.wikidata.org/entity/Q1> .
:Term rdfs:subClassOf skos:Concept .
:churn a :Term ; xl:prefLabel [ xl:literalForm "churn rate"@en ] ; skos:related :dog ;
    skos:exactMatch <http://www.wikidata.org/entity/Q1089805>, <http://dbpedia.org/resource/Churn_rate> .
:dog a :Term ; rdfs:label "office dog" ; skos:exactMatch <http://localhost:8000/synset/wn:02084071n> .
:old a skos:Concept ; skos:prefLabel "fax" ; owl:deprecated true .
:group a skos:Collection ; skos:prefLabel "Things" .
"""

ONTOLEX = """
:lexicon a lime:Lexicon ; rdfs:label "Klein" ; lime:language "de" ; lime:entry :heiss, :kalt, :bank, :und .
:heiss ontolex:canonicalForm [ ontolex:writtenRep "heiß" ; ontolex:phoneticRep "haɪs"@de-fonipa ] ;
    ontolex:otherForm [ ontolex:writtenRep "heißer" ] ; wn:partOfSpeech wn:adjective_satellite ; ontolex:sense :heiss1 .
:heiss1 ontolex:isLexicalizedSenseOf :hot ; wn:antonym :kalt1 .
:kalt ontolex:canonicalForm [ ontolex:writtenRep "kalt"@de ] ; lexinfo:partOfSpeech lexinfo:adjective .
:kalt1 ontolex:isSenseOf :kalt ; ontolex:reference :cold .
:hot a ontolex:LexicalConcept ; wn:ili ili:i6790 ; wn:definition [ rdf:value "sehr warm" ] .
[] vartrans:source :kalt1 ; vartrans:category wn:antonym ; vartrans:target :heiss1 .
[] vartrans:source :hot ; vartrans:category wn:similar ; vartrans:target :cold .
:bank ontolex:canonicalForm [ ontolex:writtenRep "Bank" ] ;
    ontolex:sense [ skos:definition "Sitzmöbel" ], [ skos:definition "Geldinstitut" ] .
:wien ontolex:canonicalForm [ ontolex:writtenRep "Wien" ] ; ontolex:denotes <http://dbpedia.org/resource/Vienna> .
:und ontolex:canonicalForm [ ontolex:writtenRep "und" ] ; lexinfo:partOfSpeech lexinfo:conjunction ;
    ontolex:evokes :and .
"""

XML = """<?xml version="1.0"?>{doctype}
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="http://www.w3.org/2004/02/skos/core#">
<skos:Concept rdf:about="{iri}"><skos:prefLabel>{label}</skos:prefLabel></skos:Concept>
</rdf:RDF>"""


def write(folder, content, name="acme.ttl"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def columns(rows, *names):
    """As a set, with the namespace taken off ids."""
    return {tuple(str(row[name]).removeprefix("rdf:acme.example:t:") for name in names) for row in rows}


def everything(tables):
    names = ("sources", "concepts", "senses", "names", "forms", "glosses", "relations", "xrefs")
    return {name: sorted(map(str, tables(name))) for name in names}


def test_skos(read, tmp_path):
    tables = read(rdf, write(tmp_path, PREFIXES + SKOS))
    assert columns(tables("sources"), "id", "title", "licence", "core") == {
        ("rdf-acme", "Acme terms", "https://creativecommons.org/licenses/by/4.0/", "True")
    }
    assert columns(tables("concepts"), "id") == {("metricn",), ("churnn",), ("dogn",)}
    assert columns(tables("senses"), "concept", "lang", "lemma", "position") == {
        ("metricn", "en", "metric", "1"),
        ("metricn", "en", "KPI", "None"),
        ("metricn", "de", "Kennzahl", "1"),
        ("churnn", "en", "churn rate", "1"),
        ("dogn", "en", "office dog", "1"),
    }
    assert columns(tables("names"), "concept", "name") == {("metricn", "metrik")}
    assert columns(tables("glosses"), "text", "example", "position") == {
        ("a tracked number", "False", "0"),
        ("Only weekly ones.", "False", "1"),
        ("Churn is a metric.", "True", "0"),
    }
    assert columns(tables("relations"), "subject", "relation", "object") == {
        ("churnn", "hypernym", "metricn"),
        ("churnn", "also", "dogn"),
        ("metricn", "hypernym", "ili:i35545"),
    }
    assert columns(tables("xrefs"), "concept", "scheme", "value") == {
        ("churnn", "same", "wd:Q1089805n"),
        ("churnn", "same", "wp:en:Churn_raten"),
        ("dogn", "same", "wn:02084071n"),
        *((f"{name}n", "iri", f"http://acme.example/t#{name}") for name in ("metric", "churn", "dog")),
    }
    assert sum(row["rows"] for row in tables("skipped")) == 2


def test_ontolex(read, tmp_path):
    tables = read(rdf, write(tmp_path, PREFIXES + ONTOLEX))
    senses = columns(tables("senses"), "concept", "lang", "lemma")
    assert {sense for sense in senses if sense[2] != "Bank"} == {
        ("hota", "de", "heiß"),
        ("colda", "de", "kalt"),
        ("rdf:dbpedia.org:resource:Viennan", "de", "Wien"),
    }
    assert len([sense for sense in senses if sense[0].startswith("rdf:acme:Bank:")]) == 2
    assert columns(tables("concepts"), "id") == {sense[:1] for sense in senses}
    assert columns(tables("glosses"), "lang", "text") == {("de", t) for t in ("sehr warm", "Sitzmöbel", "Geldinstitut")}
    assert tables("forms") == [{"lang": "de", "lemma": "heiß", "pos": "a", "form": "heißer", "source": ANY}]
    assert tables("pronunciations") == [{"lang": "de", "lemma": "heiß", "pos": "a", "ipa": "haɪs", "source": ANY}]
    assert columns(tables("relations"), "subject", "relation", "object", "subject_lemma", "object_lemma") == {
        ("hota", "antonym", "colda", "heiß", "kalt"),
        ("colda", "antonym", "hota", "kalt", "heiß"),
        ("hota", "similar", "colda", "None", "None"),
    }
    assert columns(tables("xrefs"), "scheme", "value") >= {("ili", "i6790"), ("same", "wp:en:Viennan")}


@pytest.mark.parametrize("suffix", ["nt", "nq", "trig", "rdf", "jsonld"])
def test_every_syntax_gives_the_same_rows(read, tmp_path, suffix):
    turtle = PREFIXES + SKOS + ONTOLEX
    form = RdfFormat.from_extension(suffix)
    graph = pyoxigraph.NamedNode("http://acme.example/g") if form.supports_datasets else None
    quads = (pyoxigraph.Quad(*quad.triple, graph) for quad in pyoxigraph.parse(turtle, RdfFormat.TURTLE))
    packed = gzip.compress(b"\xef\xbb\xbf" + pyoxigraph.serialize(quads, format=form))
    other = read(rdf, write(tmp_path, packed, f"acme.{suffix}.gz"))
    assert everything(other) == everything(read(rdf, write(tmp_path, turtle)))


def test_a_large_graph_goes_to_disk_and_gives_the_same_rows(read, tmp_path, monkeypatch):
    path = write(tmp_path, PREFIXES + SKOS + ONTOLEX)
    small = everything(read(rdf, path))
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(rdf_graph, "_BATCH", 40)
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    assert everything(read(rdf, path)) == small
    assert list(scratch.iterdir()) == []


def test_the_files_of_a_folder_are_one_graph(read, tmp_path):
    (folder := tmp_path / "Acme Terms").mkdir()
    write(folder, PREFIXES + ':a a skos:Concept ; skos:definition "first" .', "structure.ttl")
    write(folder, PREFIXES + ':a skos:prefLabel "eins"@de .', "labels.ttl")
    tables = read(rdf, folder)
    assert columns(tables("glosses"), "concept", "text", "source") == {("an", "first", "rdf-acme-terms")}


def test_relative_iris_do_not_depend_on_the_folder(read, tmp_path):
    tables = read(rdf, write(tmp_path, PREFIXES + '<#a> skos:prefLabel "one" ; skos:broader "number" .'))
    assert [row["id"] for row in tables("concepts")] == ["rdf:acme::an"]
    assert tables("xrefs") == []
    assert columns(tables("word_relations"), "relation", "lang", "lemma") == {("hypernym", "en", "number")}


def test_entities_may_only_abbreviate_a_namespace(read, tmp_path):
    doctype = '<!DOCTYPE rdf:RDF [<!ENTITY t "http://acme.example/t#">]>'
    tables = read(rdf, write(tmp_path, XML.format(doctype=doctype, iri="&t;a", label="A &amp; B"), "acme.owl"))
    assert columns(tables("senses"), "concept", "lemma") == {("an", "A & B")}


@pytest.mark.parametrize(
    "declarations",
    [
        '<!ENTITY a "http://x/"><!ENTITY e "&a;&a;">',
        '<!ENTITY e SYSTEM "{file}">',
        '<!-- <!ENTITY e "text"> -->',
        f'<!-- {"." * 70_000} --><!ENTITY e "text">',
    ],
    ids=["nested", "external", "commented", "late"],
)
def test_other_entities_are_refused(read, tmp_path, declarations):
    doctype = f"<!DOCTYPE rdf:RDF [{declarations.format(file=write(tmp_path, 'own', 'own.txt').as_uri())}]>"
    with pytest.raises(SourceError, match=r"never expanded|no XML element"):
        read(rdf, write(tmp_path, XML.format(doctype=doctype, iri="http://acme.example/a", label="&e;"), "acme.rdf"))


def test_a_remote_context_is_not_fetched(read, tmp_path):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        document = f'{{"@context": "http://127.0.0.1:{server.server_port}/c.json", "@id": "http://acme.example/a"}}'
        with pytest.raises(SourceError, match="remote JSON-LD context"):
            read(rdf, write(tmp_path, document, "acme.jsonld"))
        server.shutdown()
    assert requests == []


WHOLE_XML = XML.format(doctype="", iri="http://acme.example/a", label="a")
BAD = {
    "empty.ttl": ("", "is empty"),
    "cut.ttl": ((PREFIXES + SKOS)[:-12], f"not valid Turtle.*line {len((PREFIXES + SKOS)[:-12].splitlines())} "),
    "cut.rdf": (WHOLE_XML.removesuffix("</rdf:RDF>"), "cut off.*line 4"),
    "cut.ttl.gz": (gzip.compress((PREFIXES + SKOS).encode())[:-30], "cut off or damaged"),
    "cut.jsonld": ('{"@id": "http://acme.example/a", ', "not valid JSON-LD"),
    "deep.jsonld": ('{"http://acme.example/\\"}":' * 5000 + "1" + "}" * 5000, "more than 200 deep"),
    "deep.ttl": (PREFIXES + ":a :b " + "<<( <a:a> <a:b> " * 50_000 + '">>"' + " )>>" * 50_000 + " .", "1,000 deep"),
    "wide.ttl": ((PREFIXES + SKOS).encode("utf-16"), "save it as UTF-8"),
    "latin.ttl": ((PREFIXES + ':a skos:prefLabel "café" .').encode("latin-1"), "UTF-8"),
    "wordnet.xml": ('<?xml version="1.0"?>\n<LexicalResource></LexicalResource>', "--source lmf="),
    "page.rdf": ("<!DOCTYPE html><html><body>Not found</body></html>", "a web page"),
    "terms.csv": ("term,definition\na,b\n", "--source glossary="),
    "people.ttl": (PREFIXES + ':ann a foaf:Person ; foaf:name "Ann" .', "2 triples, but no concept.*skos:Concept"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_files(read, tmp_path, name):
    content, message = BAD[name]
    with pytest.raises(SourceError, match=f"{name}.*{message}"):
        read(rdf, write(tmp_path, content, name))


@pytest.mark.parametrize(
    ("iri", "scheme", "value"),
    [
        ("https://de.wikipedia.org/wiki/K%C3%B6ln", "same", "wp:de:Kölnn"),
        ("http://fr.dbpedia.org/resource/AC/DC", "same", "wp:fr:AC~2FDCn"),
        ("https://www.wikidata.org/wiki/Q42", "same", "wd:Q42n"),
        ("http://globalwordnet.org/ili/i46360", "ili", "i46360"),
        ("http://wordnet-rdf.princeton.edu/id/02086723-n", "wn31", "02086723n"),
    ],
)
def test_known_iris(iri, scheme, value):
    assert cited(iri) == (scheme, value, "n")


@given(st.lists(st.text("ab_-.~é/", min_size=1), min_size=2, max_size=2, unique=True))
def test_different_iris_have_different_ids(paths):
    ids = {concept_id(f"http://acme.example/{path}", "n") for path in paths}
    assert len(ids) == 2
    assert not any("/" in key for key in ids)


def test_real_rdf_that_is_no_lexicon(read, samples):
    with pytest.raises(SourceError, match="but no concept"):
        read(rdf, samples / "linking/kore50-nif.ttl.gz")
