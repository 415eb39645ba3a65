"""The server's CPU for each protocol beside the native call that gives the same, and the pages' times.

python bench/interfaces.py KB
"""

import http.client
import json
import random
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from measure import cpu_seconds, example_sentences, report, served

import shinar

NIF = "<urn:a#char=0,%d> <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#isString> %s ."
TYPICAL = "SELECT ?synset { ?e a %s:LexicalEntry; rdfs:label %s@en; %s:sense ?s. ?s %s ?synset }"
# A path, and perhaps a body with its type.
Call = Callable[[Any], tuple[str, ...]]


def get(path: str, **parameters: str) -> tuple[str]:
    return (f"{path}?{urlencode(parameters)}",)


def native(**options: Any) -> Call:
    return lambda text: ("/api/disambiguate", json.dumps({"text": text, "lang": "en", **options}), "application/json")


def of_texts(mode: str) -> dict[str, tuple[Call, Call]]:
    return {
        "Babelfy": (
            lambda text: get("/v1/disambiguate", text=text, lang="EN", mode=mode),
            native(mode=mode, nested=True, details=True),
        ),
        "Spotlight": (
            lambda text: get("/en/annotate", text=text, mode=mode),
            native(mode=mode, kind="article", threshold=0.5, alternatives=1),
        ),
        "NIF": (
            lambda text: (f"/nif?lang=en&mode={mode}", NIF % (len(text), json.dumps(text)), "text/turtle"),
            native(mode=mode, kind="article"),
        ),
    }


def search(synset: shinar.Synset) -> tuple[str]:
    return get("/api/search", q=synset.label())


OF_SYNSETS: dict[str, tuple[Call, Call]] = {
    "getSynset": (lambda each: get("/v9/getSynset", id=each.id), lambda each: get("/api/synset", id=each.id)),
    "getSynsetIds": (lambda each: get("/v9/getSynsetIds", lemma=each.label(), searchLang="EN"), search),
    "getSenses": (
        lambda each: get("/v9/getSenses", lemma=each.label(), searchLang="EN"),
        lambda each: get("/api/senses", q=each.label()),
    ),
    "getOutgoingEdges": (
        lambda each: get("/v9/getOutgoingEdges", id=each.id),
        lambda each: get("/api/edges", id=each.id),
    ),
    "reconcile": (lambda each: get("/reconcile", queries=json.dumps({"q": {"query": each.label()}})), search),
    "BabelNet's SPARQL": (
        lambda each: get(
            "/babelnet/sparql", query=TYPICAL % ("lemon", json.dumps(each.label()), "lemon", "lemon:reference")
        ),
        lambda each: get(
            "/sparql", query=TYPICAL % ("ontolex", json.dumps(each.label()), "ontolex", "ontolex:isLexicalizedSenseOf")
        ),
    ),
}


def timed(connection: http.client.HTTPConnection, call: tuple[str, ...], accept: str = "application/json") -> float:
    path, *posted = call
    headers = {"Accept": accept} | ({"Content-Type": posted[1]} if posted else {})
    started = time.perf_counter()
    connection.request("POST" if posted else "GET", path, posted[0].encode() if posted else None, headers)
    response = connection.getresponse()
    if (body := response.read()) and response.status != 200:
        sys.exit(f"{path}: {body[:300]!r}")
    return 1000 * (time.perf_counter() - started)


def compare(
    name: str, calls: tuple[Call, Call], items: list[Any], pid: int, connection: http.client.HTTPConnection
) -> None:
    """In turns, after a pass that warms what both use."""
    cpu, times = [0.0, 0.0], ([], [])
    for start in range(0, len(items), 200):
        for item in (some := items[start : start + 200]):
            timed(connection, calls[1](item))
        for side, call in enumerate(calls):
            before = cpu_seconds(pid)
            times[side].extend(timed(connection, call(item)) for item in some)
            cpu[side] += cpu_seconds(pid) - before
    report(
        name, adapter_ms=statistics.median(times[0]), native_ms=statistics.median(times[1]), cpu_ratio=cpu[0] / cpu[1]
    )


def main(folder: str) -> None:
    kb = shinar.open(folder)
    synsets = [kb.synset(kb.index.ids[each]) for each in random.Random(0).sample(range(len(kb.index.ids)), 1500)]
    best_known = [kb.synset(kb.index.ids[each]) for each in (-kb.index.uses).argsort()[:100]]
    sentences = example_sentences(kb, 4500)
    with served(folder, "--workers", "1") as (pid, port):
        connection = http.client.HTTPConnection("127.0.0.1", port)
        pages = {
            "a synset's JSON, first request": [get("/api/synset", id=each.id) for each in synsets[1000:]],
            "a completion": [get("/api/complete", q=each.label()[: 1 + n % 4]) for n, each in enumerate(synsets[:400])],
            "a completion in no language": [get("/api/complete", q=f"zzq{n}", anywhere="1") for n in range(50)],
            "the search page": [get("/", q=each.label()) for each in best_known],
            "a random synset's page": [(f"/synset/{each.id}",) for each in synsets[:200] if each.id.isascii()],
            "a best-known synset's page": [(f"/synset/{each.id}",) for each in best_known if each.id.isascii()],
            "the page of United States": [(f"/synset/{kb.synsets('United States')[0].id}",)] * 20,
            "the pages of the English lexicon": [(f"/lexicon/en.nt?page={number}",) for number in range(1, 140, 7)],
        }
        for name, calls in pages.items():
            times = [timed(connection, call, "text/html") for call in calls]
            report(name, median_ms=statistics.median(times), percentile_95_ms=statistics.quantiles(times, n=20)[-1])
        for mode in kb.disambiguator.modes("en")[:-1]:
            for name, calls in of_texts(mode).items():
                compare(f"{name}, {mode}", calls, sentences, pid, connection)
        for name, calls in OF_SYNSETS.items():
            compare(name, calls, synsets[:1000], pid, connection)


if __name__ == "__main__":
    main(sys.argv[1])
