"""A process that runs queries, and that may hang or crash without harm to its parent."""

import codecs
import csv
import fcntl
import io
import os
import resource
import signal
import sys
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import msgspec
import pyoxigraph as ox

from shinar.release.errors import RefusedError, ReleaseError
from shinar.release.files import read_versioned
from shinar.sparql.engine import Engine
from shinar.sparql.formats import TABLE_FORMATS
from shinar.sparql.protocol import Job, Outcome
from shinar.sparql.statistics import Statistics, statistics_file
from shinar.sparql.store import open_store


class _ResultTooLargeError(Exception):
    pass


class _BoundedBuffer(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._limit:
            raise _ResultTooLargeError
        return super().write(data)


def _evaluate(engine: Engine, job: Job, output: io.BytesIO) -> Outcome:
    known, whole_store = engine.prefixes, not (job.default_graphs or job.named_graphs)
    query = engine.planned(job.query, whole_store)
    if job.explain:
        output.write(query.encode() + b"\n")
        return Outcome("ok", "text/plain")
    dataset: dict[str, Any] = {}
    if not whole_store:
        dataset["default_graph"] = [ox.NamedNode(iri) for iri in job.default_graphs or ()]
        dataset["named_graphs"] = [ox.NamedNode(iri) for iri in job.named_graphs or ()]
    result = engine.store.query(query, prefixes=known, base_iri=engine.base_iri, **dataset)
    media_type = job.graph_type if isinstance(result, ox.QueryTriples) else job.table_type
    if media_type is None:
        return Outcome("unacceptable", "graph" if isinstance(result, ox.QueryTriples) else "table")
    if isinstance(result, ox.QueryTriples):
        ox.serialize(result, output, ox.RdfFormat.from_media_type(media_type), prefixes=known)
    elif isinstance(result, ox.QuerySolutions) and media_type == TABLE_FORMATS["csv"]:
        _write_csv(result, output)
    else:
        result.serialize(output, ox.QueryResultsFormat.from_media_type(media_type))
    return Outcome("ok", media_type)


def _write_csv(solutions: ox.QuerySolutions, output: io.BytesIO) -> None:
    """Oxigraph's own writer leaves an IRI with a comma unquoted, which shifts the columns."""
    writer = csv.writer(codecs.getwriter("utf-8")(output))
    writer.writerow(variable.value for variable in solutions.variables)
    writer.writerows([t.value if isinstance(t, ox.NamedNode | ox.Literal) else t for t in row] for row in solutions)


def _outcome(engine: Engine, job: Job, output: io.BytesIO) -> Outcome:
    try:
        return _evaluate(engine, job, output)
    except SyntaxError as error:
        return Outcome("syntax", str(error))
    except RefusedError as error:
        return Outcome("refused", str(error))
    except _ResultTooLargeError:
        return Outcome("result_megabytes")
    except MemoryError:
        return Outcome("query_megabytes")
    except (ValueError, RuntimeError, OSError) as error:
        return Outcome("failed", str(error))


def main(descriptor: int, path: Path, base_iri: str, seconds: int, memory: int, result_size: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The parent never writes to standard input, so SIGIO means that it is gone. Unhandled, that ends us on Linux.
    fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(0, fcntl.F_SETFL, os.O_ASYNC)
    parent = Connection(descriptor)
    try:
        engine = Engine(open_store(path), read_versioned(statistics_file(path), Statistics), base_iri)
    except ReleaseError as error:
        parent.send_bytes(msgspec.msgpack.encode(Outcome("damaged", str(error))))
        return
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The result is held whole, and has a limit of its own.
    allowed = _data_in_use() + memory + result_size
    resource.setrlimit(resource.RLIMIT_DATA, (allowed, allowed))
    while True:
        try:
            job = msgspec.msgpack.decode(parent.recv_bytes(), type=Job)
        except EOFError:
            return
        output = _BoundedBuffer(result_size)
        # Unhandled, the alarm ends the process even while the engine holds the GIL or the parent is gone.
        signal.alarm(seconds)
        outcome = _outcome(engine, job, output)
        signal.alarm(0)
        parent.send_bytes(msgspec.msgpack.encode(outcome))
        if outcome.status == "ok":
            parent.send_bytes(output.getbuffer())
        del output


def _data_in_use() -> int:
    """On a machine with many cores, the stacks of the store's idle threads alone could pass the limit."""
    statistics = Path("/proc/self/statm")
    return int(statistics.read_text().split()[5]) * resource.getpagesize() if statistics.exists() else 0


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], *map(int, sys.argv[4:]))
