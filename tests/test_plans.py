"""Each of the planner's rewrites: that it is made where it pays, and keeps the answer."""

import json
import random
import re
from itertools import permutations

import pyoxigraph as ox
import pytest
import requests
from hypothesis import given, settings
from hypothesis import strategies as st
from queries import answer, engine_of
from running import run

from shinar import InputError
from shinar.sparql import EXAMPLES

PATTERNS = [
    '?e lime:language "en"',
    "?e ontolex:sense ?s",
    "?s ontolex:isLexicalizedSenseOf ?c",
    '?e rdfs:label "dog"@en',
]


def test_every_order_of_a_query_gets_the_plan_that_starts_from_its_word(kb):
    plans = {kb.explain(f"SELECT ?c {{ {' . '.join(order)} }}") for order in permutations(PATTERNS)}
    assert {plan.splitlines()[1].partition(" . ")[0] for plan in plans} == {PATTERNS[-1]}


def test_a_filter_becomes_a_look_up_and_optional_gets_its_bindings(kb):
    query = 'SELECT ?s { ?e rdfs:label ?l OPTIONAL { ?s shinar:rank 1 . ?e ontolex:sense ?s } FILTER (?l = "dog"@en) }'
    lines = kb.explain(query).splitlines()
    assert (lines[1].startswith('VALUES ?l { "dog"@en }'), lines[3], lines[4][:16]) == (
        True,
        "LATERAL { OPTIONAL {",
        "?e ontolex:sense",
    )
    assert [row["s"].value for row in kb.query(query)] == ["http://localhost:8000/sense/en/dog/wn:02084071n"]


@pytest.mark.parametrize(
    ("query", "tabled"),
    [
        ("(COUNT(*) AS ?n) { ?s ?p ?o }", True),
        ("(count(?o) as ?n) (2 * COUNT(*) AS ?m) WHERE { ?s rdfs:label ?o } LIMIT 1", True),
        ("(COUNT(DISTINCT ?s) AS ?n) { ?s a ontolex:LexicalEntry }", True),
        ("?p (COUNT(*) AS ?n) { ?s ?p ?o } GROUP BY ?p HAVING (COUNT(*) > 3) ORDER BY DESC(?n) ?p LIMIT 5", True),
        ("?class (COUNT(?s) AS ?n) { ?s a ?class } GROUP BY ?class", True),
        ("(COUNT(*) AS ?n) { ?s a ?class } GROUP BY (STRLEN(STR(?class)))", True),
        ("?class (COUNT(DISTINCT ?s) AS ?n) { ?s a ?class } GROUP BY ?class", True),
        ("DISTINCT ?class { [] a ?class } ORDER BY ?class LIMIT 3", True),
        ("DISTINCT ?p { ?s ?p ?o }", True),
        ("DISTINCT * { ?s a ?class }", False),
        ("DISTINCT ?class { ?s a ?class } ORDER BY ?s ?class LIMIT 1", False),
        ("?class { ?s a ?class }", False),
        ("?p (COUNT(DISTINCT ?s) AS ?n) { ?s ?p ?o } GROUP BY ?p", False),
        ("(COUNT(DISTINCT ?class) AS ?n) { ?s a ?class } GROUP BY ?class", False),
        ("(COUNT(DISTINCT ?s) AS ?n) { ?s a ?class } GROUP BY (isIRI(?class))", False),
        ("(COUNT(*) AS ?n) { ?s a ?class } VALUES ?class { lime:Lexicon }", False),
        ("(COUNT(*) AS ?n) { ?s a ?class } GROUP BY ?s", False),
        ("(COUNT(DISTINCT ?o) AS ?n) { ?s rdfs:label ?o }", False),
        ("(COUNT(?x) AS ?n) { ?s ?p ?o }", False),
        ("(COUNT(*) AS ?n) (MIN(?o) AS ?m) { ?s shinar:rank ?o }", False),
        ("?o (COUNT(*) AS ?n) { ?s rdfs:label ?o } GROUP BY ?o", False),
        ("(COUNT(*) AS ?n) { ?s rdfs:label ?s }", False),
        ("(COUNT(*) AS ?n) { ?s ?p ?s }", False),
        ("(COUNT(*) AS ?n) { ?s a/a ?o }", False),
        ("(COUNT(*) AS ?n) { ?s a <urn:none> }", False),
    ],
)
def test_plain_counts_are_exact(kb, query, tabled):
    plan, store, known = kb.explain(f"SELECT {query}"), kb.store.triples, kb.store.prefixes
    assert ("from the statistics" in plan) == tabled
    assert answer(store, plan, prefixes=known) == answer(store, f"SELECT {query}", prefixes=known)


LETTERS = "aAbıİiIßẞsſSσςΣǰKk ."
SEARCHES = [
    "STRSTARTS(?l, {})",
    "STRSTARTS(LCASE(STR(?l)), {}) && lang(?l) = 'en'",
    "UCASE(?l) = {}@en",
    "{} = LCASE(STR(?l))",
    "STR(?l) = {}",
    "(STR(?l) IN ({}, 'b') || STRSTARTS(?l, 'K')) && langMatches(lang(?l), 'EN')",
    "REGEX(?l, ^{}, 'i')",
    "REGEX(STR(?l), ^{}$, 'i')",
    "REGEX(?l, ^{}?)",
    "REGEX(?l, ^{}|b)",
    "CONTAINS(?l, {})",
    "LCASE(STR(?l)) = LCASE({})",
    "STR(?l) = UCASE({})",
    "CONTAINS(UCASE(STR(?l)), {}) && lang(?l) = 'tr'",
    "STRENDS(LCASE(?l), {}) || STRSTARTS(?l, 'K')",
]


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    store, choose = ox.Store(), random.Random(0)
    label = ox.NamedNode("http://www.w3.org/2000/01/rdf-schema#label")
    for number in range(3000):
        text = "".join(choose.choices(LETTERS, k=choose.randint(1, 3)))
        store.add(
            ox.Quad(ox.NamedNode(f"urn:{number}"), label, ox.Literal(text, language=choose.choice(["en", "tr", None])))
        )
    return engine_of(store, tmp_path_factory.mktemp("labels"))


@given(st.sampled_from(SEARCHES), st.text(LETTERS, min_size=1, max_size=2))
def test_a_search_from_the_index_finds_what_a_scan_does(labelled, search, text):
    condition = re.sub(r"\^?\{\}(\$|\?|\|b)?", lambda found: f'"{found[0].format(text)}"', search)
    query = f"SELECT ?s ?l {{ ?s rdfs:label ?l FILTER ({condition}) }}"
    plan = labelled.prepare(query).text
    # A text of one letter may be in so many that a scan is quicker.
    assert "VALUES" in plan or "REGEX" in search or ("CONTAINS" in search and len(text) == 1)
    assert answer(labelled.store, plan, prefixes=labelled.prefixes) == answer(
        labelled.store, query, prefixes=labelled.prefixes
    )


REGEX_PARTS = [
    *"aaabbßSK .^$?*+|",
    "{2}",
    "{0,1}",
    "[ab]",
    "[^a]",
    "[]a]",
    "(a|b)",
    "(ab)",
    "(?i)",
    "(?x)",
    "((a)b)",
    r"\\b",
    r"\\.",
    r"\\x61",
    r"\n",
]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(REGEX_PARTS), min_size=1, max_size=4).map("".join), st.sampled_from(["", "i", "x", "q"])
)
def test_a_regular_expression_finds_what_a_scan_does(labelled, pattern, flags):
    query = f'SELECT ?s {{ ?s rdfs:label ?l FILTER REGEX(?l, "{pattern}", "{flags}") }}'
    plan = labelled.prepare(query).text
    planned, written = (answer(labelled.store, each, prefixes=labelled.prefixes) for each in (plan, query))
    assert planned == written


def test_a_release_without_the_labels_keys_scans(labelled, tmp_path):
    engine, query = engine_of(labelled.store, tmp_path), 'SELECT * { ?s rdfs:label ?l FILTER CONTAINS(?l, "ab") }'
    (tmp_path / "labels.txt").unlink()
    assert ("VALUES" in labelled.prepare(query).text, "VALUES" in engine.prepare(query).text) == (True, False)


@pytest.mark.parametrize(
    ("pattern", "condition", "looked_up"),
    [
        ("?s ?p ?l", 'STR(?s) IN ("urn:7", "URN:8", "urn:7", "no IRI", "urn:9"@en)', True),
        ("?s rdfs:label ?l", '"a" = STR(?s)', True),
        ("?s rdfs:label ?l", 'UCASE(STR(?s)) = "URN:7"', False),
        ("?s ^rdfs:label? ?l", 'STR(?s) = "a"', False),
    ],
)
def test_an_iri_spelt_as_a_string_is_looked_up(labelled, pattern, condition, looked_up):
    query = f"SELECT ?s ?l {{ {pattern} FILTER ({condition}) }}"
    plan = labelled.prepare(query).text
    assert ("VALUES" in plan) == looked_up
    planned, written = (answer(labelled.store, each, prefixes=labelled.prefixes) for each in (plan, query))
    assert planned == written


@pytest.mark.parametrize(
    "order", ["?e ?s", "DESC(?n) DESC(?e) ?s", "ASC( ?s ) ?e", "?l ?e ?s", "STRLEN(STR(?e)) ?e ?s"]
)
def test_a_scan_keeps_its_order(kb, order):
    pattern = "?e ontolex:sense ?s; rdfs:label ?l . ?s shinar:rank ?n"
    query = f"SELECT DISTINCT ?e ?s {{ {pattern} }} ORDER BY {order} LIMIT 40 OFFSET 3"
    plan, store, known = kb.explain(query), kb.store.triples, kb.store.prefixes
    assert ("CONCAT" in plan, "SELECT *" in plan) == (True, True)
    assert [*map(tuple, store.query(plan, prefixes=known))] == [*map(tuple, store.query(query, prefixes=known))]


@pytest.mark.parametrize("word", ['"""a"""', "'''a'''@en", r'"a\'"', '"a"^^xsd:string', 'STRLANG("a", "tr")'])
def test_a_word_is_looked_up_however_it_is_spelt(labelled, word):
    query = f"CONSTRUCT {{ ?s rdfs:label ?l }} {{ ?s rdfs:label ?l FILTER (?l = {word}) }}"
    plan = labelled.prepare(query).text
    assert "LATERAL { ?s rdfs:label ?l }" in plan
    planned, written = (answer(labelled.store, each, prefixes=labelled.prefixes) for each in (plan, query))
    assert planned == written


@pytest.mark.parametrize(
    "group",
    [
        "?s ?p ?o FILTER (?s = synset:wn:02084071n || (?o = synset:wn:02084071n || ?o = 'dog'@en))",
        "?s ?p ?o . ?s ?q ?r FILTER (?o = 'dog'@en || ?r = 'dog'@en)",
        "?s shinar:senseKey ?key; ?p ?o FILTER (STR(?key) = 'dog%1:05:00::')",
    ],
)
def test_alternatives_and_sense_keys_are_looked_up(kb, group):
    query = f"SELECT * {{ {group} }}"
    assert "VALUES" in kb.explain(query)
    assert len(kb.query(query)) == len(list(kb.store.triples.query(query, prefixes=kb.store.prefixes))) > 0


def test_a_search_that_finds_nothing_still_counts(kb):
    query = 'SELECT (COUNT(*) AS ?n) { ?e rdfs:label ?l FILTER REGEX(?l, "^zz", "i") }'
    assert ("VALUES" in kb.explain(query), kb.query(query)) == (True, [{"n": ox.Literal(0)}])


def test_a_kept_plan_is_not_used_for_any_language(kb):
    query = """ASK { ?e rdfs:label ?w; ontolex:sense/ontolex:isLexicalizedSenseOf synset:wn:02084071n
        FILTER langMatches(lang(?w), "%s") }"""
    assert [kb.query(query % tag) for tag in ("it", "*", "zz")] == [True, True, False]


def test_a_search_that_had_to_scan_leaves_no_plan_for_the_next(labelled):
    query = 'SELECT ?s { ?s rdfs:label ?l FILTER REGEX(?l, "%s") }'
    assert ["VALUES" in labelled.prepare(query % pattern).text for pattern in (".", "ab")] == [False, True]


@pytest.mark.parametrize(
    "group",
    [
        'BIND (EXISTS { ?s rdfs:label "a" } AS ?x) ?s rdfs:label ?l FILTER (?x)',
        '?s rdfs:label ?l FILTER REGEX(?l, "ab+*")',
    ],
)
def test_what_only_looks_like_an_anchor_is_none(labelled, group):
    plan = labelled.prepare(query := f"SELECT * {{ {group} }}").text
    planned, written = (answer(labelled.store, each, prefixes=labelled.prefixes) for each in (plan, query))
    assert planned == written


def test_a_kept_plan_lets_no_bad_word_through(kb):
    assert kb.query('ASK { ?e rdfs:label "dog"@en }')
    with pytest.raises(InputError, match="line 1, column"):
        kb.query('ASK { ?e rdfs:label "dog"@e-n-toolongforatag }')


def test_a_count_comes_from_the_statistics_unless_graphs_are_named(kb, server):
    query = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"
    assert "from the statistics" in kb.explain(query)
    response = requests.get(f"{server}sparql", {"query": query, "default-graph-uri": "http://example.org/none"})
    assert json.loads(response.text)["results"]["bindings"][0]["n"]["value"] == "0"


def test_every_interface_explains(kb, home, server):
    query = f"SELECT ?c {{ {' . '.join(PATTERNS)} }}"
    assert "LATERAL" in (plan := kb.explain(query))
    assert run("query", query, "--explain", "--kb", home) == plan
    assert requests.get(f"{server}sparql", {"query": query, "explain": "1"}).text == plan
    assert "runs as written" in kb.explain("SELECT * { ?s !a ?o . ?o ?p ?s } LIMIT 1")


@pytest.mark.parametrize("example", sorted(EXAMPLES.iterdir()), ids=lambda path: path.stem)
def test_each_example_has_an_answer_and_the_same_one_unplanned(kb, example):
    query, store, known = example.read_text(encoding="utf-8"), kb.store.triples, kb.store.prefixes
    assert kb.query(query)
    assert "runs as written" not in (plan := kb.explain(query))
    assert answer(store, plan, prefixes=known) == answer(store, query, prefixes=known)


WORKLOAD = dict(each.split("\n", 1) for each in EXAMPLES.with_name("workload.rq").read_text().split("\n## ")[1:])


@pytest.mark.parametrize("name", WORKLOAD)
def test_each_harder_shape_has_the_same_answer_and_starts_from_its_word(kb, name):
    store, known = kb.store.triples, kb.store.prefixes
    for word in ('"bank"', '"dog"'):
        # The order within a group is not defined.
        query = (
            WORKLOAD[name].replace('"bank"', word).replace('GROUP_CONCAT(DISTINCT ?word; separator=", ")', "MIN(?word)")
        )
        plan = kb.explain(query)
        assert answer(store, plan, prefixes=known) == answer(store, query, prefixes=known)
        assert "runs as written" not in plan
        assert name.startswith("scan") or int(re.search(r"# (\d+)\n", plan)[1]) < 10, plan


@pytest.mark.parametrize("tag", ['"fr"', "'it'", '"EN"', '"e"', '"es"@es'])
@pytest.mark.parametrize(
    "pattern",
    [
        "?o lime:language TAG; ontolex:sense ?t. ?t ontolex:isLexicalizedSenseOf ?c",
        "?o rdfs:label ?w; ontolex:sense/ontolex:isLexicalizedSenseOf ?c FILTER (langMatches(lang(?w), TAG))",
        "OPTIONAL { ?o lime:language ?w; ontolex:sense [ ontolex:isLexicalizedSenseOf ?c ] FILTER(?w IN (TAG,'ja')) }",
        "FILTER NOT EXISTS { ?o lime:language TAG; ontolex:sense ?t. ?t ontolex:isLexicalizedSenseOf ?c }",
    ],
)
def test_a_sense_s_iri_stands_in_for_its_language(kb, pattern, tag):
    query = f'SELECT * {{ ?c dcterms:identifier "wn:02084071n" . {pattern.replace("TAG", tag)} }}'
    plan, store, known = kb.explain(query), kb.store.triples, kb.store.prefixes
    assert answer(store, plan, prefixes=known) == answer(store, query, prefixes=known)
    assert len(kb.query(query)) == answer(store, query, prefixes=known)[1].total()


def test_translations_test_the_sense_s_iri_first(kb):
    query = (EXAMPLES / "translations.rq").read_text(encoding="utf-8").replace('"fr"', '"en"')
    assert "/sense/" in kb.explain(query)
