"""A minute of 64 clients, a quarter of which send cross products and deep nesting, or hang up.

python bench/stress.py KB [SECONDS]
"""

import asyncio
import json
import random
import sys
import time
from collections import Counter
from contextlib import suppress
from urllib.parse import quote, urlencode

import numpy as np
import psutil
from measure import report, served

import shinar
from shinar.api import Synset

CLIENTS, HOSTILE = 64, 16
PRODUCT = "SELECT * { ?a ?b ?c. ?d ?e ?f }"
# Each with the time after which its client hangs up.
ABUSES = [
    (f"{PRODUCT} ORDER BY ?a", 40),
    ("SELECT (COUNT(*) AS ?n) { ?a ?b ?c. ?d ?e ?f }", 2),
    (PRODUCT, 1),
    (PRODUCT, 0.01),
    ("ASK " + "{" * 3000 + "}" * 3000, 5),
    ("SELECT (" + "SUBSTR(" * 40 + '"a"' + ",1)" * 40 + " AS ?x) {}", 3),
    ("ASK { FILTER (1" + "+1" * 12_000 + ") }", 5),
    ("SELECT (COUNT(*) AS ?n) { ?s skos:broader+ synset:wn:00001740n. ?t skos:broader+ ?s }", 1),
]


def get(path: str) -> bytes:
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()


async def look_up(port: int, synsets: list[Synset], times: list[float], seen: Counter[str]) -> None:
    """With no pause between requests, and every answer checked."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    while True:
        synset = random.choice(synsets)
        query = f"""SELECT ?id {{ ?s ontolex:isLexicalizedSenseOf/dcterms:identifier ?id.
            ?e ontolex:sense ?s; rdfs:label {json.dumps(synset.label(), ensure_ascii=False)}@en }}"""
        path = f"/sparql?{urlencode({'query': query})}" if random.random() < 0.9 else f"/synset/{quote(synset.id)}"
        started = time.perf_counter()
        writer.write(get(path))
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0]))
        times.append(time.perf_counter() - started)
        seen["right" if head[9:12] == b"200" and f'"{synset.id}"'.encode() in body else "wrong"] += 1


async def abuse(port: int, seen: Counter[str]) -> None:
    while True:
        query, patience = random.choice(ABUSES)
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        head = "POST /sparql HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/sparql-query\r\n"
        writer.write(f"{head}Content-Length: {len(query)}\r\n\r\n{query}".encode())
        try:
            seen[f"status_{(await asyncio.wait_for(reader.readline(), patience))[9:12].decode()}"] += 1
        except TimeoutError:
            seen["hung_up"] += 1
        finally:
            writer.close()
        await asyncio.sleep(0.05)


def memory(pid: int) -> tuple[float, float]:
    """In MB: the servers' own, and the query workers'."""
    found = [0.0, 0.0]
    for each in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            used = each.memory_info()
            found["shinar.sparql.worker" in each.cmdline()] += (used.rss - used.shared) / 1e6
    return found[0], found[1]


async def main(folder: str, seconds: int = 60) -> None:
    kb = shinar.open(folder)
    synsets = [kb.synset(kb.index.ids[each]) for each in random.Random(0).sample(range(len(kb.index.ids)), 20_000)]
    times: list[float] = []
    seen: Counter[str] = Counter()
    with served(folder) as (pid, port):
        servers = psutil.Process(pid).children()
        clients = [look_up(port, synsets, times, seen) for _ in range(CLIENTS - HOSTILE)]
        tasks = list(map(asyncio.create_task, clients + [abuse(port, seen) for _ in range(HOSTILE)]))
        for second in range(10, seconds + 1, 10):
            await asyncio.sleep(10)
            report(f"memory after {second} s", **dict(zip(("servers_mb", "workers_mb"), memory(pid), strict=True)))
        broken = sum(not task.cancel() for task in tasks)
        report("answers", **seen, broken_clients=broken, dead_servers=sum(not each.is_running() for each in servers))
    median, high = np.percentile(times, [50, 99]) * 1000
    report("look-ups", a_second=len(times) / seconds, median_ms=median, percentile_99_ms=high)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], *map(int, sys.argv[2:])))
