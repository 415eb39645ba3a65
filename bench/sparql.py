"""The example queries and harder shapes with varied words, over HTTP beside Virtuoso, and with their patterns shuffled.

python bench/sparql.py KB VIRTUOSO_FOLDER [NAMES]      (a regular expression, for some of the shapes)
"""

import http.client
import json
import random
import re
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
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
HARDER = dict(each.split("\n", 1) for each in EXAMPLES.with_name("workload.rq").read_text().split("\n## ")[1:])
WORDS, WARMING, ORDERS = 60, 10, 8
# Virtuoso takes long over these, so each is asked three times.
_SLOW = ("scan", "count-", "search")
# No more words are asked of a shape that has taken this long.
_ENOUGH_MS = 4000


class RefusedError(Exception):
    pass


def filled(shape: str, synset: Synset, prefixes: dict[str, str]) -> str:
    query = shape.replace('"bank"', json.dumps(synset.label())).replace("synset:wn:02084071n", f"<{synset.iri}>")
    declared = "".join(
        f"PREFIX {name}: <{iri}>\n" for name, iri in prefixes.items() if f"{name}:" in query.replace("wn:02084071n", "")
    )
    return declared + query.replace("wn:02084071n", synset.id)


def shuffled(shape: str, seed: int) -> str:
    """With each run of its outermost triple patterns in another order."""

    def mixed(run: re.Match[str]) -> str:
        lines = run[0].splitlines(keepends=True)
        return "".join(random.Random(seed).sample(lines, len(lines)))

    return re.sub(r"(?m)(^  [?s].* \.\n)+", mixed, shape)


def ask(connection: http.client.HTTPConnection, query: str, **more: str) -> tuple[float, int | None]:
    """The milliseconds, and the number of rows. Raises RefusedError."""
    is_graph = "CONSTRUCT" in query or "DESCRIBE" in query
    accept = "text/turtle" if is_graph else "application/sparql-results+json"
    started = time.perf_counter()
    connection.request("GET", "/sparql?" + urlencode({"query": query, **more}), headers={"Accept": accept})
    response = connection.getresponse()
    body, taken = response.read(), 1000 * (time.perf_counter() - started)
    if response.status != 200:
        raise RefusedError(f"{response.getheader('Server')} answers {body[:120]!r}")
    return taken, len(json.loads(body)["results"]["bindings"]) if "SELECT" in query else None


def compared(name: str, queries: list[str], servers: list[tuple[int, int]]) -> dict[str, float]:
    """The figures of one shape. Both open their files lazily, which a look-up's first words get out of the way."""
    ours, theirs = (http.client.HTTPConnection("127.0.0.1", port) for _, port in servers)

    def answers(some: list[str]) -> list[tuple[float, float, bool]]:
        found: list[tuple[float, float, bool]] = []
        for query in some:
            (mine, rows), (other, its_rows) = ask(ours, query), ask(theirs, query, **{"default-graph-uri": GRAPH})
            found.append((mine, other, rows != its_rows))
            if sum(mine + other for mine, other, _ in found) > _ENOUGH_MS:
                break
        return found

    with closing(ours), closing(theirs):
        answers([] if name.startswith(_SLOW) else queries[:WARMING])
        before = [cpu_seconds(pid) for pid, _ in servers]
        mine, other, differing = zip(*answers(queries[WARMING:][: 3 if name.startswith(_SLOW) else WORDS]), strict=True)
    spent = [1000 * (cpu_seconds(pid) - start) / len(mine) for (pid, _), start in zip(servers, before, strict=True)]
    shinar_ms, virtuoso_ms = statistics.median(mine), statistics.median(other)
    return {
        "shinar_ms": shinar_ms,
        "virtuoso_ms": virtuoso_ms,
        "speed": virtuoso_ms / shinar_ms,
        "shinar_cpu_ms": spent[0],
        "virtuoso_cpu_ms": spent[1],
        "other_row_counts": sum(differing),
    }


def over_http(
    kb: shinar.KnowledgeBase, shapes: dict[str, str], synsets: Iterator[Synset], servers: list[tuple[int, int]]
) -> None:
    found = {}
    for name, shape in shapes.items():
        # The comment makes each text new.
        queries = [f"{filled(shape, next(synsets), kb.store.prefixes)}# {turn}" for turn in range(WARMING + WORDS)]
        try:
            figures = compared(name, queries, servers)
        except RefusedError as error:
            print(name, "is left out:", error)
            continue
        if name.startswith("scan"):
            figures["bare_oxigraph_ms"] = min(bare(kb, variant) for variant in variants(shape))
        else:
            found[name] = figures
        report(name, **figures)
    look_ups = [figures for name, figures in found.items() if not name.startswith(_SLOW)]
    for title, some in {"scans aside": list(found.values()), "look-ups alone": look_ups}.items():
        if speeds := [each["speed"] for each in some]:
            mean, median = statistics.geometric_mean(speeds), statistics.median(speeds)
            report(
                f"speed beside Virtuoso, {title}",
                geometric_mean=mean,
                median=median,
                least=min(speeds),
                shapes=len(some),
            )
    if look_ups:
        ours, theirs = (sum(each[key] for each in look_ups) for key in ("shinar_cpu_ms", "virtuoso_cpu_ms"))
        report("server CPU beside Virtuoso, look-ups alone", virtuoso_to_shinar=theirs / ours)


def bare(kb: shinar.KnowledgeBase, query: str) -> float:
    started = time.perf_counter()
    kb.store.triples.query(query, prefixes=kb.store.prefixes).serialize(format=ox.QueryResultsFormat.JSON)
    return 1000 * (time.perf_counter() - started)


def variants(shape: str) -> set[str]:
    return {shuffled(shape, seed) for seed in range(ORDERS)}


def orders(kb: shinar.KnowledgeBase, shapes: dict[str, str], synsets: list[Synset]) -> None:
    spreads = {}
    for name, shape in shapes.items():
        times: dict[str, list[float]] = {variant: [] for variant in variants(shape)}
        for synset in synsets[: 1 if name.startswith("scan") else 15] if len(times) > 1 else ():
            # It reads the word's triples. With the space, its plan is not kept for one of the orders.
            kb.query(" " + filled(shape, synset, {}))
            for variant, taken in times.items():
                started = time.perf_counter()
                kb.query(filled(variant, synset, {}))
                taken.append(time.perf_counter() - started)
            medians = [statistics.median(each) for each in times.values()]
            spreads[name] = max(medians) / min(medians)
    if worst := max(spreads, key=spreads.__getitem__, default=None):
        report(f"the slowest order of a query to its fastest, in {worst}", worst=spreads[worst], shapes=len(spreads))


def read_through(*paths: Path) -> None:
    """So that neither server waits for the disk."""
    for path in paths:
        with path.open("rb") as file:
            while file.read(1 << 20):
                pass


def main(folder: str, peer: Path, names: str = "") -> None:
    kb = shinar.open(folder)
    count = len(kb.index.ids)
    every = (kb.synset(kb.index.ids[each]) for each in random.Random(0).sample(range(count), count))
    synsets = (each for each in every if each.pos == "n" and len(each.translations()) > 10)
    sets = [{name: shape for name, shape in each.items() if re.search(names, name)} for each in (SHAPES, HARDER)]
    with virtuoso(folder, peer) as theirs, served(folder, "--workers", "1") as ours:
        read_through(peer / "virtuoso.db", *(kb.export.parent / "store").glob("*.sst"))
        query = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"
        fields = {"query": query, "default-graph-uri": GRAPH, "format": "json"}
        [row] = requests.get(f"http://127.0.0.1:{theirs[1]}/sparql", fields).json()["results"]["bindings"]
        report("triples", shinar=int(kb.query(query)[0]["n"].value), virtuoso=int(row["n"]["value"]))
        for shapes in sets:
            over_http(kb, shapes, synsets, [ours, theirs])
    orders(kb, sets[0] | sets[1], list(islice(synsets, 15)))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), *sys.argv[3:])
