"""IRIs, the JSON API and the pages, on a real server."""

import socket
from urllib.parse import urldefrag, urljoin

import lxml.html
import psutil
import pytest
import rdflib
import requests
from rdflib.compare import isomorphic
from running import refusal, server_process

BASE = "http://localhost:8000/"
BROWSER = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}


def test_health_names_the_release(server, kb):
    assert requests.get(f"{server}healthz").json() == {"status": "ok", "release": kb.release}


def test_every_minted_iri_resolves_to_all_its_triples(server, kb):
    expected = {}
    for triple in kb.query("CONSTRUCT WHERE { ?s ?p ?o }"):
        for term in triple:
            if str(term).startswith(f"<{BASE}"):
                expected.setdefault(urldefrag(term.value).url, set())
        if triple.subject.value.startswith(BASE):
            expected[urldefrag(triple.subject.value).url].add(f"{triple} .")
    assert len(expected) > 100
    with requests.Session() as session:
        for iri, triples in expected.items():
            url = server + iri.removeprefix(BASE)
            assert triples <= set(session.get(url, params={"format": "nt"}).content.decode().split("\n")) != {""}, iri
            assert session.get(url, headers=BROWSER).status_code == 200, iri


@pytest.mark.parametrize("path", ["synset/wn:02084071n", "synset/wn:15280497n", "entry/ja/犬-n", "source/wordnet"])
def test_every_format_says_the_same(server, path):
    fetched = rdflib.Graph().parse(server + path)
    assert (rdflib.URIRef(BASE + path), None, None) in fetched
    for accept in ("text/turtle", "application/ld+json", "application/n-triples", "application/rdf+xml"):
        response = requests.get(server + path, headers={"Accept": accept})
        assert (response.headers["Content-Type"].partition(";")[0], response.headers["Vary"].split(", ")[0]) == (
            accept,
            "Accept",
        )
        assert isomorphic(rdflib.Graph().parse(data=response.content, format=accept), fetched)


@pytest.mark.parametrize("path", ["synset/wn:02084071n", "entry/ja/犬-n", "entry/en/km~2Fh-n", "ontology"])
def test_a_document_links_to_its_other_formats(server, path):
    response = requests.head(server + path)
    assert (response.content, int(response.headers["Content-Length"]) > 0) == (b"", True)
    links = requests.utils.parse_header_links(response.headers["Link"])
    assert len(links) == 4
    for link in links:
        other = requests.get(urljoin(response.url, link["url"]), headers={"Accept": "text/turtle"})
        assert (other.status_code, other.headers["Content-Type"].partition(";")[0]) == (200, link["type"])


def test_a_client_that_has_the_document_is_told_so(server):
    url = f"{server}synset/wn:02084071n"
    first = requests.get(url)
    again = requests.get(url, headers={"If-None-Match": first.headers["ETag"]})
    assert (again.status_code, again.content) == (304, b"")
    assert requests.get(f"{url}.nt", headers={"If-None-Match": first.headers["ETag"]}).status_code == 200
    assert requests.get(f"{server}synset/dog.n.01.nt").url == f"{url}.nt"


def test_an_answer_is_gzipped_only_for_a_client_that_takes_it(server):
    zipped, plain = (
        requests.get(f"{server}synset/wn:02084071n.nt", headers={"Accept-Encoding": each})
        for each in ("gzip", "gzip;q=0")
    )
    assert (zipped.headers["Content-Encoding"], "Content-Encoding" in plain.headers) == ("gzip", False)
    assert (zipped.content, "Accept-Encoding" in plain.headers["Vary"]) == (plain.content, True)


def test_other_ids_redirect_and_unknown_ones_do_not(server):
    for alias in ("dog.n.01", "dog%251:05:00::"):
        assert requests.get(f"{server}synset/{alias}?format=nt").url == f"{server}synset/wn:02084071n?format=nt"
    for path in ("synset/wn:99999999n", "entry/en/nothing-n", "sense/a b/<", "source/%00", "nothing"):
        assert requests.get(server + path).status_code == 404
    assert requests.get(f"{server}synset/wn:02084071n", headers={"Accept": "image/png"}).status_code == 406


def test_every_link_of_the_pages_is_relative_and_leads_somewhere(server):
    for path in ("?q=dog", "about", "sparql", "synset/wn:15280497n", "sense/en/dog/wn:02084071n"):
        document = lxml.html.fromstring(requests.get(server + path, headers=BROWSER).text)
        links = {link for _, _, link, _ in document.iterlinks() if not link.startswith("http")}
        assert len(links) > 4
        for link in links:
            assert not link.startswith("/")
            assert requests.get(urljoin(server + path, link), headers=BROWSER).status_code == 200, link


def test_a_result_is_never_a_script_link(server):
    page = requests.get(f"{server}sparql", {"query": "SELECT (<javascript:alert(1)> AS ?x) {}"}, headers=BROWSER).text
    assert "javascript:alert" in page
    assert 'href="javascript' not in page


def test_disambiguation_over_http_is_the_python_result(server, kb):
    request = {"id": [7], "text": "🐕 The bank raised its interest rates on loans", "lang": "EN"}
    answer = requests.post(f"{server}api/disambiguate", json=request).json()
    assert answer == kb.disambiguate(request)
    assert (answer["id"], answer["lang"]) == ([7], "en")
    assert answer["annotations"][0] | {"score": 1} == {
        "start": 6,
        "end": 10,
        "text": "bank",
        "id": "wn:08420278n",
        "iri": f"{BASE}synset/wn:08420278n",
        "label": "bank",
        "gloss": "a firm that keeps money and makes a loan at an interest rate",
        "pos": "n",
        "kind": "concept",
        "wikipedia": None,
        "score": 1,
    }
    assert requests.post(f"{server}api/disambiguate", '{"text": ""}').json() == {
        "lang": "en",
        "mode": "fast",
        "annotations": [],
    }


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"text": ', 400, "not valid UTF-8 JSON"),
        (b'{"text": "\xff"}', 400, "not valid UTF-8 JSON"),
        (b'{"text": "a", "id": ' + b"[" * 100_000, 400, "not valid UTF-8 JSON"),
        (b"[]", 400, "Expected `object`"),
        (b'{"txt": "a"}', 400, "`text`"),
        (b'{"text": "a", "language": "it"}', 400, "`language`"),
        (b'{"text": "a", "lang": "sv"}', 400, "no language 'sv'"),
        (b'{"text": "a", "mode": "slow"}', 400, "no mode 'slow'"),
        (b'{"text": "a", "spans": [{"start": 0, "end": 5}]}', 400, "Span 0 (0 to 5)"),
        (b'{"text": "a", "spans": [{"start": 0, "end": 1, "id": "wn:1n"}]}', 400, "wn:1n"),
        (b'{"text": "%s"}' % (b"a" * 10_001), 413, "SHINAR_TEXT_CHARACTERS"),
        (b"a" * 2_000_000, 413, "SHINAR_BODY_MEGABYTES"),
    ],
    ids=range(12),
)
def test_a_bad_request_gets_its_cause(server, body, status, cause):
    response = requests.post(f"{server}api/disambiguate", body)
    assert (response.status_code, cause in response.json()["error"]) == (status, True), response.text


def test_a_busy_port_is_named(server, home):
    assert "is in use" in refusal("serve", "--kb", home, "--port", server.rpartition(":")[2].strip("/"))


def test_it_listens_on_loopback_and_leaves_no_process(home):
    with server_process(home, "--workers", "2") as (process, url):
        requests.get(f"{url}sparql", {"query": "ASK {}"}).raise_for_status()
        family = psutil.Process(process.pid).children(recursive=True)
        sockets = [each for child in family for each in child.net_connections() if each.status == "LISTEN"]
        assert {(each.family, each.laddr.ip) for each in sockets} == {(socket.AF_INET, "127.0.0.1")}
    _, alive = psutil.wait_procs(family, timeout=3)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)
