"""A process that runs queries, and that may hang or crash without harm to its parent."""

import codecs
import csv
import fcntl
import io
import os
import resource
import signal
import sys
from collections.abc import Callable
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import msgspec
import pyoxigraph as ox

from shinar.ontology.iris import DATASET_PATH
from shinar.release.errors import ShinarError
from shinar.release.files import read_versioned
from shinar.release.settings import Limits
from shinar.sparql.engine import BabelNetEngine, Engine
from shinar.sparql.formats import TABLE_FORMATS
from shinar.sparql.labels import Labels, labels_file
from shinar.sparql.protocol import BABELNET, HELD_BYTES, Job, Reply
from shinar.sparql.statistics import Statistics, statistics_file
from shinar.sparql.store import open_store

# About 50 ms.
_QUICK_ROWS = 5000
_PIECE_BYTES = 1 << 17
# Freed memory stays with the process, so one that has grown this much gives it back by ending.
_SPENT_BYTES = 250 << 20


class _ResultTooLargeError(Exception):
    pass


class _Output(io.BytesIO):
    """Sends what it has whenever that is enough."""

    def __init__(self, send: Callable[[Reply], None], limit: int) -> None:
        self.media_type = ""
        self._send = send
        self._left = limit
        self._enough = HELD_BYTES

    def write(self, data: Any) -> int:
        self._left -= len(data)
        if self._left < 0:
            raise _ResultTooLargeError
        if self.tell() >= self._enough:
            self._send(Reply("more", self.media_type, self.getvalue()))
            self.truncate(self.seek(0))
            self._enough = _PIECE_BYTES
        return super().write(data)


def _evaluate(engine: Engine, job: Job, output: _Output) -> Reply:
    whole_store = not job.named_graphs and job.default_graphs in (None, [], [engine.base_iri + DATASET_PATH])
    prepared = engine.prepare(job.query, whole_store=whole_store, hurry=job.hurry)
    if job.hurry and prepared.work > _QUICK_ROWS:
        return Reply("slow")
    if job.explain:
        return Reply("ok", "text/plain", engine.plan(job.query, whole_store=whole_store).text.encode() + b"\n")
    dataset: dict[str, Any] = {}
    if not whole_store:
        dataset["default_graph"] = [ox.NamedNode(iri) for iri in job.default_graphs or ()]
        dataset["named_graphs"] = [ox.NamedNode(iri) for iri in job.named_graphs or ()]
    try:
        result = engine.store.query(prepared.text, prefixes=prepared.prefixes, base_iri=engine.base_iri, **dataset)
    except SyntaxError:
        # A word or an id is malformed, and its place must be the one in the query as written.
        engine.check(job.query)
        raise
    media_type = job.graph_type if isinstance(result, ox.QueryTriples) else job.table_type
    if media_type is None:
        return Reply("unacceptable", "graph" if isinstance(result, ox.QueryTriples) else "table")
    output.media_type = media_type
    if isinstance(result, ox.QueryTriples):
        ox.serialize(result, output, ox.RdfFormat.from_media_type(media_type), prefixes=engine.prefixes)
    elif isinstance(result, ox.QuerySolutions) and media_type == TABLE_FORMATS["csv"]:
        _write_csv(result, output)
    else:
        result.serialize(output, ox.QueryResultsFormat.from_media_type(media_type))
    return Reply("ok", media_type, output.getvalue())


def _write_csv(solutions: ox.QuerySolutions, output: io.BytesIO) -> None:
    """Oxigraph's own writer leaves an IRI with a comma unquoted, which shifts the columns."""
    writer = csv.writer(codecs.getwriter("utf-8")(output))
    writer.writerow(variable.value for variable in solutions.variables)
    writer.writerows([t.value if isinstance(t, ox.NamedNode | ox.Literal) else t for t in row] for row in solutions)


def _last_reply(engine: Engine, job: Job, output: _Output) -> Reply:
    try:
        return _evaluate(engine, job, output)
    except SyntaxError as error:
        return Reply("syntax", str(error))
    except ShinarError as error:
        return Reply(type(error).__name__, str(error))
    except _ResultTooLargeError:
        return Reply("result_megabytes")
    except MemoryError:
        return Reply("query_megabytes")
    except (ValueError, RuntimeError, OSError) as error:
        return Reply("InputError", f"The query cannot be run: {str(error)[:300]}")


def main(descriptor: int, path: Path, base_iri: str, limits: Limits) -> None:
    # The parent never writes to standard input, so SIGIO means that it is gone. Unhandled, that ends us on Linux.
    fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(0, fcntl.F_SETFL, os.O_ASYNC)
    parent, jobs = Connection(descriptor), msgspec.msgpack.Decoder(Job)

    def send(reply: Reply) -> None:
        parent.send_bytes(msgspec.msgpack.encode(reply))

    try:
        store, statistics = open_store(path), read_versioned(statistics_file(path), Statistics)
    except ShinarError as error:
        send(Reply(type(error).__name__, str(error)))
        return
    parts = store, statistics, base_iri, limits, Labels(labels_file(path))
    engines = cache(lambda model: BabelNetEngine(*parts) if model == BABELNET else Engine(*parts))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    allowed = _data_in_use() + (limits.query_megabytes << 20)
    resource.setrlimit(resource.RLIMIT_DATA, (allowed, allowed))
    spent = _data_in_use() + _SPENT_BYTES
    send(Reply("ready"))
    while True:
        try:
            job = jobs.decode(parent.recv_bytes())
        except EOFError:
            return
        # Unhandled, the alarm ends the process even while the engine holds the GIL or the parent is gone.
        signal.alarm(limits.query_seconds)
        reply = _last_reply(engines(job.model), job, _Output(send, limits.result_megabytes << 20))
        signal.alarm(0)
        reply.spent = not job.hurry and _data_in_use() > spent
        send(reply)


def _data_in_use() -> int:
    """On a machine with many cores, the stacks of the store's idle threads alone could pass the limit."""
    statistics = Path("/proc/self/statm")
    return int(statistics.read_text().split()[5]) * resource.getpagesize() if statistics.exists() else 0


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], msgspec.json.decode(sys.argv[4], type=Limits))
