"""A server's start, its latencies for one client, and its workers' memory.

python bench/serve.py KB
"""

import http.client
import json
import random
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

import numpy as np
import psutil
from measure import example_sentences, report, served

import shinar

TRANSLATE = """SELECT ?word {{ ?entry rdfs:label {word}@en ; ontolex:sense ?sense .
    ?sense ontolex:isLexicalizedSenseOf ?synset . ?synset skos:prefLabel ?word FILTER (lang(?word) = "es") }}"""

FOREIGN = {
    "it": "La banca centrale ha alzato i tassi, e molte famiglie non possono pagare il mutuo.",
    "de": "Die Zentralbank hat die Zinsen erhöht, und viele Familien können den Kredit nicht bezahlen.",
    "es": "El banco central ha subido los tipos, y muchas familias no pueden pagar la hipoteca.",
}


def time_requests(name: str, port: int, requests: Iterable[tuple[str, str | None]], accept: str = "*/*") -> None:
    connection, times = http.client.HTTPConnection("127.0.0.1", port), []
    for path, body in requests:
        started = time.perf_counter()
        connection.request("POST" if body else "GET", path, body and body.encode(), {"Accept": accept})
        response = connection.getresponse()
        response.read()
        times.append(1000 * (time.perf_counter() - started))
        if response.status != 200:
            sys.exit(f"{path}: {response.status}")
    percentiles = np.percentile(times, range(1, 100))
    report(name, median_ms=percentiles[49], p95_ms=percentiles[94], p99_ms=percentiles[98])


def report_workers(name: str, server: int, export: str) -> None:
    for worker in psutil.Process(server).children():
        maps = worker.memory_maps()
        if mapped := [each for each in maps if each.path.startswith(export)]:
            report(
                name,
                own_mb=sum(each.anonymous for each in maps) / 1e6,
                export_resident_mb=sum(each.rss for each in mapped) / 1e6,
                export_copied_mb=sum(each.anonymous for each in mapped) / 1e6,
            )


def main(folder: str) -> None:
    with shinar.open(folder) as kb:
        synsets = [kb.synset(kb.index.ids[n]) for n in random.Random(0).sample(range(len(kb.index.ids)), 3000)]
        # The synsets of an everyday text are the well-connected ones, with names in most languages.
        sentences = [example for synset in synsets for example in synset.examples()]
        found = (kb.disambiguate(text, "en", mode="fast")["annotations"] for text in sentences)
        common = list(dict.fromkeys(each["id"] for annotations in found for each in annotations))
        sentences, modes = example_sentences(kb, 100_000), kb.disambiguator.modes("en")
        foreign = [lang for lang in ("it", "de", "es") if lang in kb.languages]
        ids, words = [synset.id for synset in synsets], [synset.label() for synset in synsets]
        export = str(Path(kb.info()["path"], "export"))

    started = time.monotonic()
    with served(folder, "--workers", "2") as (pid, port):
        report("ready", seconds=time.monotonic() - started)
        for offset, accept in enumerate(("text/turtle", "application/ld+json", "text/html")):
            for name, some in (("random", ids), ("common", common)):
                paths = ((f"/synset/{each}", None) for each in some[offset::3])
                time_requests(f"IRI of a {name} synset, {accept}", port, paths, accept)
        queries = (TRANSLATE.format(word=json.dumps(word)) for word in words[:1000])
        time_requests("SPARQL translation", port, ((f"/sparql?query={quote(each)}", None) for each in queries))
        # Several connections, so that both workers get their share.
        for number, mode in enumerate(modes * 2):
            bodies = (json.dumps({"text": text, "mode": mode}) for text in sentences[number::10])
            time_requests(f"one sentence, {mode}", port, (("/api/disambiguate", body) for body in bodies))
        for mode in modes[:-1]:
            time_requests(
                f"a book, {mode}",
                port,
                [("/api/disambiguate", json.dumps({"text": " ".join(sentences), "mode": mode}))],
            )
        report_workers("worker, after English", pid, export)
        for lang in foreign * 2:
            time_requests(
                f"one sentence, {lang} detected",
                port,
                [("/api/disambiguate", json.dumps({"text": FOREIGN[lang]}))] * 50,
            )
        report_workers("worker, after other languages too", pid, export)


if __name__ == "__main__":
    main(sys.argv[1])
