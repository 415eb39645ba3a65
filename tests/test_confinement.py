"""Slow queries, long results and clients that go away, on a real server."""

import gzip
import http.client
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlencode, urlsplit

import psutil
import pyoxigraph as ox
import pytest
import requests
from running import _run, server_process

ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c. ?d ?e ?f. ?g ?h ?i. ?j ?k ?l }"
# The planner takes this for a look-up.
SLY = 'ASK { FILTER (REGEX("x", "y") || STRLEN(%s) = 0) }' % (
    "REPLACE(" * 7 + '"aaaaaaaaaa"' + ', "a", "aaaaaaaaaa")' * 7
)
LOOK_UP = 'ASK { ?entry rdfs:label "dog"@en }'
PAIRS = "SELECT * { ?a ?b ?c. ?d ?e ?f }"
LIMITS = {
    "QUERY_WORKERS": "1",
    "QUERY_QUEUE": "2",
    "QUERY_SECONDS": "300",
    "CLIENT_SECONDS": "3",
    "RESULT_MEGABYTES": "20",
}


@pytest.fixture(scope="module")
def running(home):
    with server_process(home, "--workers", "1", **{f"SHINAR_{k}": v for k, v in LIMITS.items()}) as started:
        yield started


@pytest.fixture
def endpoint(running):
    yield f"{running[1]}sparql"
    assert soon(lambda: requests.get(f"{running[1]}sparql", {"query": f"{PAIRS} LIMIT 1"}).status_code == 200)


def soon(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return time.monotonic() < deadline


def sent(endpoint, query):
    """A connection on which a query was sent, and nothing is read."""
    connection = socket.create_connection(("127.0.0.1", urlsplit(endpoint).port))
    connection.sendall(f"GET /sparql?{urlencode({'query': query})} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
    return connection


def workers(running):
    family = psutil.Process(running[0].pid).children(recursive=True)
    return [each for each in family if each.status() != "zombie" and "shinar.sparql.worker" in each.cmdline()]


def test_a_long_result_streams_whole(endpoint):
    for encoding in ("gzip", "identity"):
        response = requests.get(endpoint, {"query": f"{PAIRS} LIMIT 9000"}, headers={"Accept-Encoding": encoding})
        assert (response.headers["Transfer-Encoding"], len(response.json()["results"]["bindings"])) == ("chunked", 9000)


@pytest.mark.parametrize("name", ["json", "xml", "csv", "tsv", "ttl", "nt", "jsonld", "rdf"])
def test_a_result_cut_short_never_looks_complete(endpoint, home, name):
    is_graph = name in ("ttl", "nt", "jsonld", "rdf")
    query = "CONSTRUCT { [] ?b ?f } { ?a ?b ?c. ?d ?e ?f }" if is_graph else PAIRS
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        requests.get(endpoint, {"query": query, "format": name})
    done = _run(["query", query, "--format", name, "--kb", home], "", {"SHINAR_RESULT_MEGABYTES": "2"})
    assert (done.returncode, "SHINAR_RESULT_MEGABYTES" in done.stderr) == (1, True)
    assert done.stdout.splitlines()[-1].startswith('"INCOMPLETE RESULT')
    if name != "csv":
        formats, parse = (ox.RdfFormat, ox.parse) if is_graph else (ox.QueryResultsFormat, ox.parse_query_results)
        with pytest.raises(SyntaxError):
            list(parse(done.stdout, formats.from_extension(name)))


def test_a_cut_result_is_no_whole_gzip_either(endpoint):
    connection = http.client.HTTPConnection(urlsplit(endpoint).netloc)
    connection.request("GET", f"/sparql?{urlencode({'query': PAIRS})}", headers={"Accept-Encoding": "gzip"})
    with pytest.raises(http.client.IncompleteRead) as broken:
        connection.getresponse().read()
    connection.close()
    with pytest.raises(EOFError):
        gzip.decompress(broken.value.partial)


@pytest.mark.parametrize("query", [ENDLESS, PAIRS, SLY], ids=["silent", "streaming", "unforeseen"])
def test_slow_queries_leave_look_ups_alone_and_end_with_their_clients(endpoint, running, query):
    def status(query):
        return requests.get(endpoint, {"query": query}).status_code

    with ExitStack() as clients:
        for _ in range(3):
            clients.enter_context(sent(endpoint, query))
        time.sleep(1.2 if query == SLY else 0.5)
        if query == ENDLESS:
            refused = requests.get(endpoint, {"query": ENDLESS})
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
        assert status(LOOK_UP) == 200
        assert requests.post(f"{running[1]}api/disambiguate", json={"text": "a dog"}).status_code == 200
    # Left to their limit, the three would take a quarter of an hour.
    assert soon(lambda: status(f"{PAIRS} LIMIT 1") == 200)
    assert soon(lambda: len(workers(running)) <= 2)


def test_a_client_that_stops_reading_loses_its_place(endpoint):
    with sent(endpoint, PAIRS):
        time.sleep(0.3)
        assert requests.get(endpoint, {"query": f"{PAIRS} LIMIT 1"}, timeout=60).status_code == 200


def test_a_body_that_stops_coming_is_given_up(endpoint):
    with socket.create_connection(("127.0.0.1", urlsplit(endpoint).port), timeout=60) as connection:
        connection.sendall(b"POST /api/disambiguate HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n{")
        assert connection.recv(100).startswith(b"HTTP/1.1 400")


def test_dead_workers_are_replaced(endpoint, running):
    assert requests.get(endpoint, {"query": LOOK_UP}).json()["boolean"]
    for worker in (before := workers(running)):
        worker.kill()
    assert before and soon(lambda: not workers(running))
    # A process shows as a zombie while its other threads still hold its pipe.
    assert soon(lambda: all(each.num_threads() == 1 for each in before if each.is_running()))
    assert requests.get(endpoint, {"query": LOOK_UP}).json()["boolean"]


def test_many_look_ups_at_once_each_get_their_own_answer(endpoint):
    def echo(number):
        query = f'SELECT ?word {{ BIND ("w{number}" AS ?word) }}'
        return requests.get(endpoint, {"query": query}).json()["results"]["bindings"][0]["word"]["value"]

    with ThreadPoolExecutor(40) as pool:
        assert list(pool.map(echo, range(200))) == [f"w{number}" for number in range(200)]
