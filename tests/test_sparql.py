"""The endpoint, on a real server."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib
import requests
import SPARQLWrapper

import shinar

DOG = "synset:wn:02084071n"
SELECT = f'SELECT ?name {{ {DOG} skos:prefLabel ?name FILTER (lang(?name) = "ja") }}'
CONSTRUCT = f"CONSTRUCT WHERE {{ {DOG} skos:prefLabel ?name }}"
ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c. ?d ?e ?f. ?g ?h ?i. ?j ?k ?l }"


@pytest.fixture
def ask(server):
    def post(query, accept="*/*", **fields):
        return requests.post(f"{server}sparql", {"query": query, **fields}, headers={"Accept": accept})

    return post


def test_the_three_ways_to_send_a_query_agree(server, ask):
    direct = {"Content-Type": "application/sparql-query"}
    responses = [
        ask(SELECT),
        requests.get(f"{server}sparql", {"query": SELECT}),
        requests.post(f"{server}sparql", SELECT.encode(), headers=direct),
    ]
    assert [each.json()["results"]["bindings"][0]["name"]["value"] for each in responses] == ["犬"] * 3
    assert responses[0].headers["Access-Control-Allow-Origin"] == "*"
    assert "POST" in requests.options(f"{server}sparql").headers["Access-Control-Allow-Methods"]


@pytest.mark.parametrize(
    ("accept", "sent"),
    [
        ("application/json", "application/sparql-results+json"),
        ("application/sparql-results+xml", "application/sparql-results+xml"),
        ("text/csv;q=0.9, text/tab-separated-values;q=0.5", "text/csv"),
        ("text/tab-separated-values; charset=utf-8", "text/tab-separated-values"),
        ("text/html, */*;q=0.8", "text/html"),
    ],
)
def test_tables_are_negotiated(ask, accept, sent):
    response = ask(SELECT, accept)
    assert response.headers["Content-Type"].startswith(sent)
    assert "犬" in response.content.decode()


@pytest.mark.parametrize(
    "accept", ["text/turtle", "application/ld+json", "application/n-triples", "application/rdf+xml"]
)
@pytest.mark.parametrize("query", [CONSTRUCT, f"DESCRIBE {DOG}"])
def test_graphs_are_negotiated(ask, accept, query):
    assert rdflib.Literal("犬", "ja") in rdflib.Graph().parse(data=ask(query, accept).content, format=accept).objects()


@pytest.mark.parametrize("method", [SPARQLWrapper.GET, SPARQLWrapper.POST])
def test_sparqlwrapper_works_unchanged(server, method):
    def convert(query, wanted):
        client = SPARQLWrapper.SPARQLWrapper(f"{server}sparql", returnFormat=wanted)
        client.setMethod(method)
        client.setQuery(query)
        return client.queryAndConvert()

    assert convert(SELECT, SPARQLWrapper.JSON)["results"]["bindings"][0]["name"]["value"] == "犬"
    assert "犬" in convert(SELECT, SPARQLWrapper.XML).toxml()
    assert "犬" in convert(SELECT, SPARQLWrapper.CSV).decode()
    assert convert("ASK { ?s ?p ?o }", SPARQLWrapper.JSON)["boolean"] is True
    assert len(convert(CONSTRUCT, SPARQLWrapper.XML)) == len(convert(CONSTRUCT, SPARQLWrapper.JSONLD)) == 11


def test_csv_quotes_an_iri_with_a_comma(ask):
    response = ask('SELECT ?a ?b ?c { BIND(<dbr:Paris,_Texas> AS ?a) BIND("x\\ny"@en AS ?c) }', "text/csv")
    assert response.text == 'a,b,c\r\n"dbr:Paris,_Texas",,"x\ny"\r\n'


def test_the_protocols_dataset_replaces_the_default_graph(ask):
    assert ask("ASK { ?s ?p ?o }", **{"default-graph-uri": "urn:none"}).json()["boolean"] is False
    assert ask("ASK { ?s ?p ?o }", **{"default-graph-uri": ""}).json()["boolean"] is True


@pytest.mark.parametrize(
    "pattern",
    [
        "SERVICE <URL> { ?s ?p ?o }",
        "sErViCeSILENT<URL>{?s ?p ?o}",
        "?s ?p 1SERVICE<URL>{?a ?b ?c}",
        "OPTIONAL { ?s ?p trueservice:x{?a ?b ?c} }",
        "service:x{?a ?b ?c}",
        "# note\rSERVICE # note\n SILENT <URL> { ?s ?p ?o }",
        "FILTER EXISTS { SERVICE <URL> { ?s ?p ?o } }",
        "BIND(<URL> AS ?u) LATERAL { SERVICE ?u { ?s ?p ?o } }",
        r"\u0053ERVICE <URL> { ?s ?p ?o }",
    ],
)
def test_service_never_opens_a_connection(ask, pattern):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        response = ask(f"PREFIX : <{url}> PREFIX service: <{url}> ASK {{ {pattern.replace('URL', url)} }}")
        assert response.status_code in (400, 403), response.text
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_word_service_can_be_looked_up(ask):
    assert ask('ASK { ?service rdfs:label "service"@en } # SERVICE').json()["boolean"] is True
    assert "never calls other hosts" in ask("ASK { SERVICE <urn:x> {} }").text
    assert "line 1, column" in ask('ASK { ?service rdfs:label "service"@en').text


def test_updates_are_refused(server, ask):
    update = "PREFIX x: <urn:x#> # all of it\nDELETE WHERE { ?s ?p ?o }"
    for response in (
        ask(update),
        requests.post(f"{server}sparql", {"update": update}),
        requests.post(f"{server}sparql", update, headers={"Content-Type": "application/sparql-update"}),
    ):
        assert (response.status_code, "read-only" in response.text) == (403, True)


@pytest.mark.parametrize(
    ("query", "accept", "status", "cause"),
    [
        ("SELECT * {\n ?s ?p }", "*/*", 400, "line 2, column"),
        ("ASK { ?s nope:x ?o }", "*/*", 400, "prefix is not declared"),
        (" ", "*/*", 400, "empty"),
        (SELECT, "image/png", 406, "format"),
        ("SELECT * { ?a ?b ?c. ?d ?e ?f }", "*/*", 422, "SHINAR_RESULT_MEGABYTES"),
        ("ASK " + "{" * 50_000 + "}" * 50_000, "*/*", 413, "SHINAR_QUERY_LEVELS"),
        ("ASK { FILTER (1" + "+1" * 100_000 + ") }", "*/*", 400, "too many parts"),
        ("SELECT (" + "SUBSTR(" * 40 + '"a"' + ",1)" * 40 + " AS ?x) {}", "*/*", 422, "SHINAR_QUERY_SECONDS"),
        ("#" + "x" * 2_000_000, "*/*", 413, "SHINAR_BODY_MEGABYTES"),
    ],
    ids=range(9),
)
def test_a_bad_query_gets_its_cause_and_harms_nothing(ask, query, accept, status, cause):
    response = ask(query, accept)
    assert (response.status_code, cause in response.text) == (status, True), response.text
    assert ask("ASK {}").json()["boolean"] is True


def test_bad_requests(server):
    assert requests.get(f"{server}sparql", {"qeury": "ASK {}"}).status_code == 400
    assert requests.get(f"{server}sparql", {"query": ["ASK {}", "ASK {}"]}).status_code == 400
    assert requests.post(f"{server}sparql", "ASK {}", headers={"Content-Type": "text/plain"}).status_code == 415
    assert requests.put(f"{server}sparql").status_code == 405


def test_memory_is_limited(home):
    limits = shinar.Limits(query_megabytes=50, result_megabytes=1)
    with (
        shinar.open(home, limits=limits) as kb,
        pytest.raises(shinar.LimitError, match="SHINAR_QUERY_MEGABYTES"),
    ):
        kb.query("SELECT * { ?a ?b ?c. ?d ?e ?f. ?g ?h ?i } ORDER BY ?a ?d ?g")


def test_a_full_queue_refuses_at_once(home):
    limits = shinar.Limits(query_seconds=1, query_workers=1, query_queue=1)
    with shinar.open(home, limits=limits) as kb, ThreadPoolExecutor(3) as pool:
        outcomes = [type(each.exception()).__name__ for each in [pool.submit(kb.query, ENDLESS) for _ in range(3)]]
    assert sorted(outcomes) == ["BusyError", "LimitError", "LimitError"]


def test_the_dataset_s_own_iri_names_the_default_graph(ask):
    graph = "http://localhost:8000/dataset"
    assert ask("ASK { ?s ?p ?o }", **{"default-graph-uri": graph}).json()["boolean"] is True
    assert [ask(f"ASK FROM <{each}> {{ ?s ?p ?o }}").json()["boolean"] for each in (graph, f"{graph}s")] == [
        True,
        False,
    ]
    assert "(COUNT(*) AS ?n)" in ask("SELECT COUNT(*) { ?s ?p ?o }").text
