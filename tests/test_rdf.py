"""What the build emits, read by an independent parser."""

import pyshacl
import pytest
import rdflib
from rdflib.namespace import DCTERMS, RDF, RDFS, SKOS
from running import run

import shinar
from shinar.ontology.vocabulary import SHAPES

BASE = "http://localhost:8000/"
SHINAR = rdflib.Namespace(f"{BASE}ontology#")
DOG = rdflib.URIRef(f"{BASE}synset/wn:02084071n")


@pytest.fixture(scope="module")
def graph(home):
    return rdflib.Graph().parse(data=run("dump", "--kb", home), format="nt")


def violations(graph):
    conforms, _, text = pyshacl.validate(graph, shacl_graph=rdflib.Graph().parse(SHAPES, publicID=BASE))
    return "" if conforms else text


def column(kb, query):
    return [next(iter(row.values())).value for row in kb.query(query)]


def test_the_dump_passes_the_shapes(graph, kb):
    assert not violations(graph)
    assert len(graph) == kb.info()["counts"]["triples"]
    assert not any(isinstance(term, rdflib.BNode) for term in graph.all_nodes())


@pytest.mark.parametrize("predicate", [DCTERMS.source, DCTERMS.license, SKOS.definition, SHINAR.rank])
def test_the_shapes_notice_a_missing_property(graph, predicate):
    broken = rdflib.Graph() + graph
    broken.remove((None, predicate, None))
    assert violations(broken)


def test_every_own_term_is_defined(graph):
    used = {term for term in {*graph.predicates(), *graph.objects(None, RDF.type)} if term.startswith(SHINAR)}
    assert len(used) > 10
    assert all((term, RDFS.comment, None) in graph for term in used)


def test_glosses_are_split_joined_and_sourced(graph):
    assert {(str(text), text.language) for text in graph.objects(DOG, SKOS.definition)} == {
        ("a tame animal that barks; kept as a pet", "en"),
        ("animale che abbaia", "it"),
        ("吠える動物; ペットとして飼われる", "ja"),
    }
    assert set(map(str, graph.objects(DOG, SHINAR.example / RDF.value))) == {"the dog slept", "犬が寝た"}
    notices = set(map(str, graph.objects(DOG, SHINAR.gloss / DCTERMS.source / SHINAR.notice)))
    assert notices == {"The notice of the English test lexicon.", "The notice of the Japanese test lexicon."}


def test_a_sense_names_every_source_that_has_it(kb):
    query = 'SELECT ?l { ?e rdfs:label "perro"@es; ontolex:sense/dcterms:source/dcterms:license ?l } ORDER BY ?l'
    assert column(kb, query) == [
        "https://creativecommons.org/licenses/by-sa/3.0/",
        "https://creativecommons.org/licenses/by/3.0/",
    ]


def test_the_commoner_word_wins_a_tie(own_home, tmp_path):
    rows = "".join(f"02084071-n\tdeu:lemma\t{word}\n" for word in ("Bello-Tier", "Hündin", "Hund"))
    (tmp_path / "wn-data-deu.tab").write_text(f"# Hunde\tdeu\thttp://example.org/\tCC-BY SA 4.0\n{rows}")
    run("build", "--kb", own_home, "--languages", "de", "--source", f"omw={tmp_path / 'wn-data-deu.tab'}")
    with shinar.open(own_home) as kb:
        assert kb.synset("wn:02084071n").lemmas("de") == ["Hund", "Hündin", "Bello-Tier"]
        assert "CC BY-SA 4.0" in {each.licence for each in kb.credits.values()}


def test_agreement_between_sources_ranks_translations(kb):
    query = """SELECT ?word { ?sense ontolex:isLexicalizedSenseOf synset:wn:09213565n; shinar:rank ?rank .
        ?entry ontolex:sense ?sense; lime:language "fr"; rdfs:label ?word } ORDER BY ?rank"""
    assert column(kb, query) == ["rive", "banque"]
    assert kb.query('ASK { <source/wolf-fr> shinar:automatic true. synset:wn:09213565n skos:prefLabel "rive"@fr }')
    assert [synset.id for synset in kb.synsets("banque", "fr")] == ["wn:08420278n", "wn:09213565n"]


def test_pointers_join_synsets_or_senses(kb):
    assert column(kb, "SELECT ?o { synset:wn:11081828n skos:broader ?o; wn:instance_hypernym ?o }") == [
        f"{BASE}synset/wn:10663315n"
    ]
    antonym = 'SELECT ?w { ?e rdfs:label "good"@en; ontolex:sense/wn:antonym/^ontolex:sense/rdfs:label ?w }'
    assert column(kb, antonym) == ["bad"]
    assert column(kb, 'SELECT ?f { ?e rdfs:label "mouse"@en; ontolex:otherForm/ontolex:writtenRep ?f }') == ["mice"]


def test_rows_go_to_their_true_language(kb):
    assert kb.synset("dog.n.01").translations() == {
        "ar": ["كَلْب"],
        "arn": ["xewa"],
        "en": ["dog", "domestic dog"],
        "es": ["perro", "can"],
        "eu": ["txakur"],
        "fr": ["chien"],
        "gsw": ["Hund"],
        "it": ["cane"],
        "ja": ["犬"],
        "nrf": ["tchian"],
        "sq": ["qen"],
    }
    assert kb.synset("mouse.n.01").translations() == {"ar": ["فأر"], "en": ["mouse"]}


def test_no_sentence_of_the_corpus_is_published(graph, home):
    assert "zanzibarville" not in graph.serialize(format="nt").lower()
    assert not any(b"dog sat on" in path.read_bytes() for path in home.glob("releases/*/export/*.*"))
