"""The example queries with varied words, over HTTP beside Virtuoso, and with their patterns shuffled.

python bench/sparql.py KB VIRTUOSO_FOLDER
"""

import http.client
import json
import random
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlencode

import psutil
from measure import SHINAR, report
from virtuoso import GRAPH, virtuoso

import shinar
from shinar.api import Synset
from shinar.sparql import store

SHAPES = {
    path.stem: path.read_text(encoding="utf-8") for path in sorted(Path(store.__file__).with_name("examples").iterdir())
}
WORDS, ORDERS = 60, 8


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


def cpu_seconds(pid: int) -> float:
    parent = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:2]) for each in (parent, *parent.children(recursive=True)))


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
    ratios, cpu = [], [0.0, 0.0]
    for number, (name, shape) in enumerate(SHAPES.items()):
        times: tuple[list[float], list[float]] = [], []
        before, differing = [cpu_seconds(pid) for pid, _ in (ours, theirs)], 0
        for turn, synset in enumerate(
            synsets[number :: len(SHAPES)][: 2 if name.startswith(("scan", "count")) else WORDS]
        ):
            # The comment makes each query new to both servers' caches.
            query = f"{filled(shape, synset, kb.store.prefixes)}# {turn}"
            answers = ask(connections[0], query), ask(connections[1], query, **{"default-graph-uri": GRAPH})
            differing += answers[0][1] != answers[1][1]
            for taken, answer in zip(times, answers, strict=True):
                taken.append(answer[0])
        shinar_ms, virtuoso_ms = map(statistics.median, times)
        report(
            name,
            shinar_ms=shinar_ms,
            virtuoso_ms=virtuoso_ms,
            speed=virtuoso_ms / shinar_ms,
            other_row_counts=differing,
        )
        if not name.startswith("scan"):
            ratios.append(virtuoso_ms / shinar_ms)
        if not name.startswith(("scan", "count")):
            cpu = [
                used + cpu_seconds(pid) - start
                for used, (pid, _), start in zip(cpu, (ours, theirs), before, strict=True)
            ]
    report("speed beside Virtuoso, scans aside", geometric_mean=statistics.geometric_mean(ratios), least=min(ratios))
    report("server CPU beside Virtuoso, on the look-ups", virtuoso_to_shinar=cpu[1] / cpu[0])


def orders(kb: shinar.KnowledgeBase, synsets: list[Synset]) -> None:
    spreads = {}
    for name, shape in SHAPES.items():
        if len(variants := {shuffled(shape, seed) for seed in range(ORDERS)}) > 1:
            times: dict[str, list[float]] = {variant: [] for variant in variants}
            for synset in synsets[:15]:
                kb.query(filled(shape, synset, {}))
                for variant, taken in times.items():
                    started = time.perf_counter()
                    kb.query(filled(variant, synset, {}) + "\n#")
                    taken.append(time.perf_counter() - started)
            medians = [statistics.median(each) for each in times.values()]
            spreads[name] = max(medians) / min(medians)
    report("the slowest order of a query to its fastest", worst=max(spreads.values()), shapes=len(spreads))


def main(folder: str, peer: Path) -> None:
    kb = shinar.open(folder)
    every = (kb.synset(kb.index.ids[each]) for each in random.Random(0).sample(range(len(kb.index.ids)), 20_000))
    synsets = [each for each in every if each.pos == "n" and len(each.translations()) > 10][: WORDS * len(SHAPES)]
    command = [SHINAR, "serve", "--kb", folder, "--port", "0", "--workers", "1"]
    with virtuoso(folder, peer) as theirs, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            over_http(
                kb, synsets, (server.pid, int(re.findall(r":(\d+)/", next(iter(server.stdout or ())))[0])), theirs
            )
        finally:
            server.terminate()
    orders(kb, synsets)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
