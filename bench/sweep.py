"""Each feature through each interface, in milliseconds of CPU: the first call / a small input / a large one.

python bench/sweep.py KB [FEATURE ...]
"""

import http.client
import io
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import psutil
from measure import SHINAR, cpu_seconds, example_sentences, served

import shinar

# Each call has an input that no earlier one had.
SMALL_CALLS = 100
# Their processes, which are not query workers.
SERVERS: set[int] = set()
NAMES = "SELECT ?synset ?name {{ ?synset skos:prefLabel ?name FILTER (lang(?name) = 'en') }} LIMIT {}"
SENSES = "SELECT ?sense {{ ?entry rdfs:label {}@en; ontolex:sense ?sense }}"
PAGE = (
    '<div class="row"><p style="margin: 0">{} <a href="/a?b=1&amp;c">&raquo;</a></p><script>f(1 < 2)</script></div>\n'
)


class File(NamedTuple):
    name: str
    text: str


class Feature(NamedTuple):
    """The inputs, and then a function of one for each interface that has the feature."""

    small: list[Any]
    large: list[Any]
    python: Callable[[Any, Any], object]
    command: Callable[[Any], list[str | File]] | None = None
    # A path and a body.
    http: Callable[[Any], tuple[str, str | None]] | None = None


class Head(io.BytesIO):
    """Takes only the start of an output."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size

    def write(self, data: Any) -> int:
        if self.tell() >= self.size:
            raise BrokenPipeError
        return super().write(data)


def get(route: str, **parameters: object) -> tuple[str, None]:
    return f"/{route}?{urlencode(parameters)}", None


def post(route: str, **body: object) -> tuple[str, str]:
    return f"/{route}", json.dumps(body)


def shown(found: Any) -> list[dict[str, Any]]:
    return [each.to_dict() for each in found]


def linking(small: list[str], large: str, name: str, **fields: str) -> Feature:
    return Feature(
        small,
        [large],
        lambda kb, text: kb.disambiguate(text, **fields),
        lambda text: ["disambiguate", File(name, text), "--format=json", *(f"--{k}={v}" for k, v in fields.items())],
        lambda text: post("api/disambiguate", text=text, **fields),
    )


def features(kb: shinar.KnowledgeBase) -> dict[str, Feature]:
    index, draw = kb.index, random.Random(0)
    synsets = [kb.synset(index.ids[each]) for each in draw.sample(range(len(index.ids)), 20_000)]
    labels, some = [each.label() for each in synsets], SMALL_CALLS + 1
    words, ids = labels[:some], [each.id for each in synsets[:some]]
    tangled = [each.id for each in sorted(synsets[:5000], key=lambda each: -len(each.hypernym_paths()))[:20]]
    broad = [each.id for each in sorted(synsets, key=lambda each: -len(each.hyponyms()))[:20]]
    busy = sorted(dict.fromkeys(labels), key=lambda each: -len(kb.synsets(each)))[:20]
    english = iter(example_sentences(kb, 60_000))
    # Definitions of one synset are the nearest thing to parallel text that a knowledge base has.
    defined = ((each.definition(), *index.gloss_with_language(each.number, "it")) for each in map(kb.synset, index.ids))
    parallel = draw.sample([(ours, theirs) for ours, theirs, lang in defined if lang == "it" and len(theirs) > 30], 900)
    italian = [theirs for _, theirs in parallel]

    def sentences(count: int) -> list[str]:
        return [next(english) for _ in range(count)]

    def table(rows: Any) -> File:
        return File("rows.tsv", "".join(f"{first}\t{second}\n" for first, second in rows))

    return {
        "look-up": Feature(
            words,
            busy,
            lambda kb, word: shown(kb.synsets(word)),
            lambda word: ["lookup", word, "--format=json"],
            lambda word: get("api/search", q=word, exact=1),
        ),
        "translate": Feature(
            [each.label() for each in synsets[:2000] if each.lemmas("it")][:some],
            busy,
            lambda kb, word: shown(kb.translate(word, "it")),
            lambda word: ["translate", word, "--to=it", "--format=json"],
            lambda word: get("api/translations", q=word, to="it"),
        ),
        "search": Feature(
            words, busy, lambda kb, word: shown(kb.search(word)), None, lambda word: get("api/search", q=word)
        ),
        "completion": Feature(
            [(word[:4], 10) for word in words],
            [(letter, 100) for letter in "abcdefghilmnoprstuvw"],
            lambda kb, asked: shown(each.synset for each in kb.complete(asked[0], limit=asked[1])),
            http=lambda asked: get("api/complete", q=asked[0], limit=asked[1]),
        ),
        "hypernym paths": Feature(
            ids,
            tangled,
            lambda kb, id: list(map(shown, kb.synset(id).hypernym_paths())),
            http=lambda id: get("api/hypernym-paths", id=id),
        ),
        "shortest path": Feature(
            [(each.id, each.hypernym_paths()[0][-3:][0].id) for each in synsets[:some]],
            list(zip(ids[:20], tangled, strict=True)),
            lambda kb, ends: shown(each.target for each in kb.synset(ends[0]).shortest_path(ends[1]) or ()),
            http=lambda ends: get("api/shortest-path", source=ends[0], target=ends[1]),
        ),
        "text, fast": linking(sentences(some), " ".join(sentences(1500)), "a.txt", mode="fast"),
        "text, default": linking(sentences(some), " ".join(sentences(300)), "a.txt"),
        "Italian, fast": linking(italian[:some], ". ".join(italian[some:600]), "a.txt", mode="fast"),
        "HTML, fast": linking(
            list(map(PAGE.format, sentences(some))),
            "".join(map(PAGE.format, sentences(1000))),
            "a.html",
            mode="fast",
            markup="html",
        ),
        "batch, fast": Feature(
            [[{"text": text, "mode": "fast"}] for text in sentences(some)],
            [[{"text": text, "mode": "fast"} for text in sentences(1000)]],
            lambda kb, requests: list(map(kb.disambiguate, requests)),
            lambda requests: ["disambiguate", File("a.jsonl", "\n".join(map(json.dumps, requests)))],
            lambda requests: post("api/disambiguate/batch", requests=requests),
        ),
        "similarity": Feature(
            [[draw.sample(labels, 2)] for _ in range(some)],
            [[draw.sample(labels, 2) for _ in range(20_000)]],
            lambda kb, pairs: shown(kb.vectors.similarities(pairs)),
            lambda pairs: ["similarity", "--format=json", *(["--pairs", table(pairs)] if pairs[1:] else pairs[0])],
            lambda pairs: post("api/similarity", pairs=pairs),
        ),
        "neighbours": Feature(
            [(id, 10) for id in ids],
            [(id, 1000) for id in broad],
            lambda kb, asked: shown(kb.vectors.neighbours(asked[0], count=asked[1])),
            lambda asked: ["neighbours", asked[0], f"--count={asked[1]}", "--format=json"],
            lambda asked: get("api/neighbours", id=asked[0], count=asked[1]),
        ),
        "taxonomy": Feature(
            ids,
            broad,
            lambda kb, id: (kb.taxonomy.lineage(found := kb.synset(id)), kb.taxonomy.hyponyms(found)),
            lambda id: ["taxonomy", id, "--format=json"],
            lambda id: get("api/taxonomy", id=id),
        ),
        "project": Feature(
            [[pair] for pair in parallel[600:631]],
            [parallel[700:]],
            lambda kb, pairs: list(kb.project(pairs, ("en", "it"))),
            lambda pairs: ["project", table(pairs), "--langs=en,it"],
            lambda pairs: post("api/project", langs=["en", "it"], pairs=[{"source": a, "target": b} for a, b in pairs]),
        ),
        "SPARQL": Feature(
            [SENSES.format(json.dumps(word)) for word in words],
            [NAMES.format(5000)],
            lambda kb, query: kb.query(query),
            lambda query: ["query", query, "--format=json"],
            lambda query: get("sparql", query=query),
        ),
        "dump of Italian": Feature(
            [1 << 20] * 2,
            [20 << 20],
            lambda kb, size: kb.dump(Head(size), languages=["it"]),
            lambda _: ["dump", "--lang=it"],
        ),
    }


def cost(call: Callable[[Any], object], inputs: list[Any], server: int | None = None) -> float:
    """Of this process, its query workers and the server."""

    def spent() -> float:
        workers = sum(cpu_seconds(each.pid) for each in psutil.Process().children() if each.pid not in SERVERS)
        return workers + (cpu_seconds(server) if server else 0)

    others, own = spent(), time.process_time()
    for each in inputs:
        with suppress(BrokenPipeError):
            call(each)
    return 1000 * (time.process_time() - own + spent() - others) / len(inputs)


def command_cost(folder: str, feature: Feature, given: Any) -> float:
    # A dump's input is how much of it to read.
    arguments, most_bytes = feature.command(given), given if isinstance(given, int) else -1
    with tempfile.TemporaryDirectory() as scratch:
        command = [SHINAR, arguments[0], "--kb", folder]
        for each in arguments[1:]:
            if isinstance(each, File):
                Path(scratch, each.name).write_text(each.text, encoding="utf-8")
            command.append(Path(scratch, each.name) if isinstance(each, File) else each)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            if cut := len(process.stdout.read(most_bytes)) == most_bytes:
                process.terminate()
        if process.returncode and not cut:
            sys.exit(f"{command} failed")
        return 1000 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def send(connection: http.client.HTTPConnection, feature: Feature, given: Any) -> None:
    path, body = feature.http(given)
    connection.request("POST" if body else "GET", path, body and body.encode())
    response = connection.getresponse()
    if (content := response.read()) and response.status != 200:
        sys.exit(f"{path}: {content[:300]!r}")


def main(folder: str, *chosen: str) -> None:
    with shinar.open(folder) as source:
        table = {name: each for name, each in features(source).items() if name in chosen or not chosen}
    # Two servers, so that each interface finds the same caches.
    with served(folder, "--workers=1") as (plain, port), served(folder, "--workers=1") as (other, other_port):
        SERVERS.update((plain, other))
        kb, remote = shinar.open(folder), shinar.connect(f"127.0.0.1:{other_port}")
        print("| feature | Python | command | HTTP | `connect` |\n|---|---|---|---|---|")
        for name, feature in table.items():
            sizes = feature.small[:1], feature.small[1:], feature.large
            asking = partial(send, http.client.HTTPConnection("127.0.0.1", port), feature)
            cells = [
                [cost(partial(feature.python, kb), inputs) for inputs in sizes],
                [command_cost(folder, feature, inputs[0]) for inputs in sizes[1:] if feature.command],
                [cost(asking, inputs, plain) for inputs in sizes if feature.http],
                [cost(partial(feature.python, remote), inputs, other) for inputs in sizes if feature.http],
            ]
            written = (" / ".join(f"{each:,.{(each < 1) + (each < 10)}f}" for each in cell) for cell in cells)
            print(f"| {name} | {' | '.join(written)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
