"""The typical queries of BabelNet's lemon model, with no prefix declared."""

import pytest
import rdflib
import requests

BASE = "http://localhost:8000/"
DOG, SENSE = f"<{BASE}synset/wn:02084071n>", f"<{BASE}sense/es/perro/wn:02084071n>"
WORD = "?entry a lemon:LexicalEntry ; lemon:sense ?sense . ?sense lemon:reference ?synset ."
GLOSSES = f"{DOG} bn-lemon:definition ?d . ?d bn-lemon:gloss ?text ; dcterms:license ?licence ; dc:source ?source ;"
CHAIN = "?synset skos:broader ?a OPTIONAL { ?a skos:broader ?b OPTIONAL { ?b skos:broader ?c } }"


@pytest.fixture
def ask(server):
    def get(query):
        return requests.get(
            f"{server}babelnet/sparql", {"query": query, "default-graph-uri": "http://babelnet.org/rdf/"}
        )

    return get


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (f'SELECT ?synset {{ {WORD} ?entry rdfs:label ?label FILTER (?label = "dog"@en) }}', ["wn:02084071n"]),
        (f'SELECT ?synset {{ {WORD} ?entry lemon:language "IT"; rdfs:label "cane"@IT }}', ["wn:02084071n"]),
        (f"SELECT ?synset {{ {WORD} ?entry lemon:language 'EN'; rdfs:label 'cane'@it }}", []),
        (f'SELECT ?synset {{ {WORD} ?entry rdfs:label ?l FILTER (str(?l) = "bank") ?entry lexinfo:partOfSpeech lexinfo:verb }}', ["wn:02310855v"]),
        (f'SELECT ?w {{ {SENSE} lexinfo:translation ?t . ?e lemon:sense ?t; rdfs:label ?w; lemon:language ?l FILTER (?l IN ("ES", "JA")) }}', ["犬"]),
        (f"SELECT ?licence {{ {SENSE} dcterms:license ?licence }}", ["by-sa/3.0", "by/3.0"]),
        (f"SELECT ?source {{ {SENSE} dc:source ?source }}", ["omw-wiktionary", "repository-es"]),
        (f"SELECT ?language {{ {GLOSSES} lemon:language ?language }}", ["EN", "IT", "JA"]),
        (f'SELECT ?text {{ {GLOSSES} lemon:language "IT" }}', ["che abbaia"]),
        (f'SELECT ?t {{ {DOG} a skos:Concept OPTIONAL {{ {DOG} bn-lemon:definition [ lemon:language "IT"; bn-lemon:gloss ?t ] }} }}', ["che abbaia"]),
        (f"SELECT * {{ {DOG} skos:broader/skos:narrower ?x }}", ["wn:02084071n", "wn:02330245n"]),
        (f"SELECT ?x {{ {DOG} (lexinfo:hypernym|lexinfo:partHolonym)+ ?x }}", ["wn:00001740n", "wn:00015388n"]),
        (f'SELECT DISTINCT ?b {{ {{ ?entry rdfs:label "mario gomez"@en }} UNION {{ ?entry rdfs:label "Mario Gomez"@en }} {WORD} ?synset bn-lemon:synsetType "NE" . {CHAIN} }}', ["wn:00001740n"]),
        (f"SELECT * {{ {DOG} bn-lemon:synsetType ?type }}", ["concept"]),
        ("SELECT * { bn:cane_n_IT lemon:canonicalForm/lemon:writtenRep ?word }", ["cane"]),
        ("SELECT * { bn:cane_n_IT a ?class }", ["www.lemon-model.net/lemon#LexicalEntry"]),
        ("SELECT ?p { bn:cane_n_IT ?p ?o }", ["#canonicalForm", "#label", "#language", "#partOfSpeech", "#sense", "#type"]),
        ('SELECT (COUNT(*) AS ?n) { ?e a lemon:LexicalEntry; lemon:language "JA" }', ["4"]),
        ('SELECT ?e { ?e rdfs:label "cane"@it; lemon:sense [ a lemon:LexicalSense ] }', ["cane-n"]),
        ('SELECT ?synset { ?e rdfs:label "cane"@it; lemon:sense [ lemon:reference ?synset ] }', ["wn:02084071n"]),
    ],
    ids=range(20),
)  # fmt: skip
def test_a_query_gets_its_answer(ask, query, expected):
    response = ask(query)
    assert response.ok, response.text
    [name] = response.json()["head"]["vars"]
    values = [row[name]["value"].rstrip("/") for row in response.json()["results"]["bindings"]]
    assert (sorted(end for value in values for end in expected if value.endswith(end)), len(values)) == (
        expected,
        len(expected),
    )


def test_a_kept_plan_follows_the_language(ask):
    query = 'ASK { ?e lemon:language "%s"; rdfs:label "cane"@it }'
    assert [ask(query % lang).json()["boolean"] for lang in ("IT", "EN", "it", "IT")] == [True, False, False, True]


@pytest.mark.parametrize(
    "query",
    [
        f"DESCRIBE {DOG}",
        f'DESCRIBE ?synset WHERE {{ {WORD} ?entry rdfs:label "dog"@en }} LIMIT 1',
        f"CONSTRUCT WHERE {{ {DOG} a ?class; bn-lemon:synsetType ?type }}",
    ],
)
def test_a_graph_comes_in_babelnet_s_terms(ask, query):
    graph, dog = rdflib.Graph().parse(data=ask(query).content), rdflib.URIRef(DOG[1:-1])
    assert (dog, rdflib.RDF.type, rdflib.SKOS.Concept) in graph
    assert str(graph.value(dog, rdflib.URIRef("http://babelnet.org/model/babelnet#synsetType"))) == "concept"
    assert not [term for triple in graph for term in triple if "ontolex" in term]


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("SELECT * {\n ?s lemon:sense }", 400, "line 2"),
        ("DESCRIBE bn:s00015267n", 400, "shinar babelnet-ids"),
        ("ASK { ?s lexinfo:translation+ ?o }", 400, "inside a path"),
        ("ASK { SERVICE <urn:x> { ?s lemon:sense ?o } }", 403, "never calls"),
    ],
)
def test_what_cannot_be_answered_is_refused(ask, query, status, cause):
    response = ask(query)
    assert (response.status_code, cause in response.text) == (status, True), response.text
