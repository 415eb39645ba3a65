"""The example queries with varied words, over HTTP beside Virtuoso, and with their patterns shuffled.

python bench/sparql.py KB VIRTUOSO_FOLDER
"""

import http.client
import json
import random
import re
import statistics
import sys
import time
from pathlib import Path
from urllib.parse import urlencode

import pyoxigraph as ox
import requests
from measure import cpu_seconds, report, served
from virtuoso import GRAPH, virtuoso

import shinar
from shinar.api import Synset
from shinar.sparql import EXAMPLES

SHAPES = {path.stem: path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.iterdir())}
WORDS, WARMING, ORDERS = 60, 10, 8
# Virtuoso takes long over these, so each is asked three times.
_SLOW = ("scan", "count", "search")


def filled(shape: str, synset: Synset, prefixes: dict[str, str]) -> str:
    query = shape.replace('"bank"', json.dumps(synset.label())).replace("synset:wn:02084071n", f"<{synset.iri}>")
    declared = "".join(
        f"PREFIX {name}: <{iri}>\n" for name, iri in prefixes.items() if f"{name}:" in query.replace("wn:02084071n", "")
    )
    return declared + query.replace("wn:02084071n", synset.id)


def shuffled(shape: str, seed: int) -> str:
    """With its outermost triple patterns in another order."""
    lines = shape.splitlines()
    places = [number for number, line in enumerate(lines) if re.fullmatch(r"  [?s].* \.", line)]
    for place, line in zip(
        places, random.Random(seed).sample([lines[each] for each in places], len(places)), strict=True
    ):
        lines[place] = line
    return "\n".join(lines)


def ask(connection: http.client.HTTPConnection, query: str, **more: str) -> tuple[float, int | None]:
    """The milliseconds, and the number of rows."""
    accept = "application/sparql-results+json" if "CONSTRUCT" not in query else "text/turtle"
    started = time.perf_counter()
    connection.request("GET", "/sparql?" + urlencode({"query": query, **more}), headers={"Accept": accept})
    response = connection.getresponse()
    body, taken = response.read(), 1000 * (time.perf_counter() - started)
    if response.status != 200:
        sys.exit(f"{query}\n{body[:300]!r}")
    return taken, len(json.loads(body)["results"]["bindings"]) if "SELECT" in query else None


def over_http(kb: shinar.KnowledgeBase, synsets: list[Synset], ours: tuple[int, int], theirs: tuple[int, int]) -> None:
    connections = [http.client.HTTPConnection("127.0.0.1", port) for _, port in (ours, theirs)]
    ratios, cpu = {}, [0.0, 0.0]
    # Both open their files lazily, which other words get out of the way.
    for shape in (shape for name, shape in SHAPES.items() if not name.startswith(_SLOW)):
        for synset in synsets[-WARMING:]:
            ask(connections[0], query := filled(shape, synset, kb.store.prefixes))
            ask(connections[1], query, **{"default-graph-uri": GRAPH})
    for number, (name, shape) in enumerate(SHAPES.items()):
        times: tuple[list[float], list[float]] = [], []
        before, differing = [cpu_seconds(pid) for pid, _ in (ours, theirs)], 0
        for turn, synset in enumerate(synsets[number :: len(SHAPES)][: 3 if name.startswith(_SLOW) else WORDS]):
            # The comment makes each text new.
            query = f"{filled(shape, synset, kb.store.prefixes)}# {turn}"
            answers = ask(connections[0], query), ask(connections[1], query, **{"default-graph-uri": GRAPH})
            differing += answers[0][1] != answers[1][1]
            for taken, answer in zip(times, answers, strict=True):
                taken.append(answer[0])
        shinar_ms, virtuoso_ms = map(statistics.median, times)
        figures = {"shinar_ms": shinar_ms, "virtuoso_ms": virtuoso_ms, "speed": virtuoso_ms / shinar_ms}
        if name.startswith("scan"):
            figures["bare_oxigraph_ms"] = min(bare(kb, variant) for variant in variants(shape) for _ in range(2))
        else:
            ratios[name] = virtuoso_ms / shinar_ms
        report(name, **figures, other_row_counts=differing)
        if not name.startswith(_SLOW):
            spent = (cpu_seconds(pid) - start for (pid, _), start in zip((ours, theirs), before, strict=True))
            cpu = [*map(sum, zip(cpu, spent, strict=True))]
    look_ups = [ratio for name, ratio in ratios.items() if not name.startswith(_SLOW)]
    for title, some in {"scans aside": list(ratios.values()), "look-ups alone": look_ups}.items():
        report(f"speed beside Virtuoso, {title}", geometric_mean=statistics.geometric_mean(some), least=min(some))
    report("server CPU beside Virtuoso, look-ups alone", virtuoso_to_shinar=cpu[1] / cpu[0])


def bare(kb: shinar.KnowledgeBase, query: str) -> float:
    started = time.perf_counter()
    kb.store.triples.query(query, prefixes=kb.store.prefixes).serialize(format=ox.QueryResultsFormat.JSON)
    return 1000 * (time.perf_counter() - started)


def variants(shape: str) -> set[str]:
    return {shuffled(shape, seed) for seed in range(ORDERS)}


def orders(kb: shinar.KnowledgeBase, synsets: list[Synset]) -> None:
    spreads = {}
    for name, shape in SHAPES.items():
        times: dict[str, list[float]] = {variant: [] for variant in variants(shape)}
        for synset in synsets[: 1 if name.startswith("scan") else 15] if len(times) > 1 else ():
            kb.query(filled(shape, synset, {}))
            for variant, taken in times.items():
                started = time.perf_counter()
                kb.query(filled(variant, synset, {}))
                taken.append(time.perf_counter() - started)
            medians = [statistics.median(each) for each in times.values()]
            spreads[name] = max(medians) / min(medians)
    report("the slowest order of a query to its fastest", worst=max(spreads.values()), shapes=len(spreads))


def main(folder: str, peer: Path) -> None:
    kb = shinar.open(folder)
    every = (kb.synset(kb.index.ids[each]) for each in random.Random(0).sample(range(len(kb.index.ids)), 24_000))
    synsets = [each for each in every if each.pos == "n" and len(each.translations()) > 10][
        : WORDS * len(SHAPES) + WARMING
    ]
    with virtuoso(folder, peer) as theirs, served(folder, "--workers", "1") as ours:
        query = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"
        address = f"http://127.0.0.1:{theirs[1]}/sparql"
        [row] = requests.get(address, {"query": query, "default-graph-uri": GRAPH, "format": "json"}).json()["results"][
            "bindings"
        ]
        report("triples", shinar=int(kb.query(query)[0]["n"].value), virtuoso=int(row["n"]["value"]))
        over_http(kb, synsets, ours, theirs)
    orders(kb, synsets)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
