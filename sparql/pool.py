"""Runs queries in worker processes, under the limits. One short query can hang or crash the engine.

Look-ups have workers of their own. A query that is expected to be slow, or turns out so, waits for one of the others.
"""

import re
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from shinar.release import errors
from shinar.release.settings import Limits
from shinar.sparql.process import Worker
from shinar.sparql.protocol import Job, Reply

HungUp = Callable[[], bool]

_POSITION = re.compile(r"error at (\d+):(\d+): ")
_QUICK_SECONDS = 0.25
_BARE_AGGREGATE = re.compile(r"select(\s++(distinct|[?$]\w++)){0,50}+\s++(count|sum|min|max|avg)\b", re.IGNORECASE)
_START_SECONDS = 30
_QUICK_CHARACTERS = 20_000
# How often a waiting query asks whether its client is still there.
_GLANCE_SECONDS = 0.1


class NotAcceptableError(errors.InputError):
    """The caller accepts no format that this form of query has."""

    def __init__(self, form: str) -> None:
        super().__init__(f"The result is a {form}, which the format asked for cannot hold.")


class Result(NamedTuple):
    media_type: str
    # The whole of a short result. A long one comes in pieces, and closing them ends the query.
    content: bytes | Generator[bytes, None, None]

    def pieces(self) -> Iterator[bytes]:
        return iter([self.content]) if isinstance(self.content, bytes) else self.content


class _Lane:
    """Places go in the order asked for. A semaphore lets newcomers in first, and a few queries then wait very long."""

    def __init__(self, size: int, start: Callable[[], Worker]) -> None:
        self._size = self._free = size
        self._waiting: deque[threading.Lock] = deque()
        self._lock = threading.Lock()
        self._start = start
        self.idle: list[Worker] = []

    def enter(self, hung_up: HungUp) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            self._waiting.append(turn := threading.Lock())
            turn.acquire()
        try:
            while not turn.acquire(timeout=_GLANCE_SECONDS):
                _require_client(hung_up)
        except BaseException:
            with self._lock:
                if turn in self._waiting:
                    self._waiting.remove(turn)
                    raise
            self.leave()
            raise

    def leave(self) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().release()
            else:
                self._free += 1

    def take(self) -> Worker:
        try:
            while not (worker := self.idle.pop()).is_idle():
                worker.stop()
        except IndexError:
            return self._start()
        return worker

    def give_back(self, worker: Worker, last: Reply) -> None:
        if last.spent or len(self.idle) >= self._size:
            worker.stop()
        else:
            self.idle.append(worker)


def _require_client(hung_up: HungUp) -> None:
    if hung_up():
        raise errors.InputError("The client hung up.")


class QueryPool:
    """Thread-safe. Workers start when they are first needed, and a dead one is replaced."""

    def __init__(self, store: Path, base_iri: str, limits: Limits) -> None:
        self._limits = limits
        self._worker = partial(Worker, store, base_iri, limits)
        self._quick = _Lane(limits.query_workers, partial(self._start, behind=False))
        self._slow = _Lane(limits.query_workers, partial(self._start, behind=True))
        self._admitted = threading.Semaphore(limits.query_workers + limits.query_queue)

    def run(self, job: Job) -> tuple[str, bytes]:
        """The media type, and the whole result."""
        result = self.stream(job)
        return result.media_type, b"".join(result.pieces())

    def stream(self, job: Job, hung_up: HungUp = bool) -> Result:
        """A result that fails halfway ends in a line that no format allows, and then raises."""
        if len(job.query) > self._limits.query_characters:
            limit = self._limits.cite("query_characters")
            raise errors.TooLargeError(f"The query has {len(job.query):,} characters, over {limit}.")
        if not job.query.strip():
            raise errors.InputError("The query is empty. Try: SELECT * { ?s ?p ?o } LIMIT 10")
        worker, reply = None, None
        if job.hurry and len(job.query) <= _QUICK_CHARACTERS:
            worker, reply = self._hurry(job, hung_up)
        if worker or not reply or reply.status == "slow":
            replies = self._wait(job, worker, reply if worker else None, hung_up)
            if (reply := next(replies)).status == "more":
                return Result(reply.detail, self._pieces(reply, replies, job))
        if reply.status != "ok":
            raise self._failure(reply, job.query)
        return Result(reply.detail, reply.content)

    def close(self) -> None:
        for lane in (self._quick, self._slow):
            while lane.idle:
                lane.idle.pop().stop()

    def _start(self, *, behind: bool) -> Worker:
        worker = self._worker()
        if behind:
            worker.resume_behind_others()
        reply = worker.reply(self._limits.query_seconds + _START_SECONDS) or Reply("query_seconds")
        if reply.status != "ready":
            worker.stop()
            raise self._failure(reply, "")
        return worker

    def _hurry(self, job: Job, hung_up: HungUp) -> tuple[Worker | None, Reply | None]:
        """The worker too if it is not done."""
        message = _encoded(job)
        self._quick.enter(hung_up)
        try:
            worker = self._quick.take()
            worker.send(message)
            if not (reply := worker.reply(_QUICK_SECONDS)) or reply.status == "more":
                return worker, reply
            self._quick.give_back(worker, reply)
            return None, reply
        finally:
            self._quick.leave()

    def _wait(
        self, job: Job, worker: Worker | None, reply: Reply | None, hung_up: HungUp
    ) -> Generator[Reply, None, None]:
        """The replies, from a worker that has begun or from another. The last comes once the worker is free."""
        try:
            if worker:
                worker.pause()
            with self._slow_place(hung_up):
                if worker:
                    worker.resume_behind_others()
                else:
                    worker = self._slow.take()
                    worker.send(_encoded(msgspec.structs.replace(job, hurry=False)))
                while not reply or reply.status == "more":
                    if reply:
                        yield reply
                    else:
                        _require_client(hung_up)
                    reply = worker.reply(_GLANCE_SECONDS)
                self._slow.give_back(worker, reply)
                worker = None
        finally:
            if worker:
                worker.stop()
        # Only a worker that was slow to plan says this so late.
        yield from self._wait(job, None, None, hung_up) if reply.status == "slow" else [reply]

    @contextmanager
    def _slow_place(self, hung_up: HungUp) -> Iterator[None]:
        if not self._admitted.acquire(blocking=False):
            variable = self._limits.variable("query_queue")
            raise errors.BusyError(f"Too many slow queries are waiting ({variable}). Try again in a few seconds.")
        try:
            self._slow.enter(hung_up)
            try:
                yield
            finally:
                self._slow.leave()
        finally:
            self._admitted.release()

    def _pieces(self, reply: Reply, replies: Generator[Reply, None, None], job: Job) -> Generator[bytes, None, None]:
        with closing(replies):
            while reply.status == "more":
                yield reply.content
                reply = next(replies)
        if reply.status != "ok":
            error = self._failure(reply, job.query)
            # For a pipe or a proxy that hides the broken transfer. CSV and TSV have no end of their own.
            yield b'\n"INCOMPLETE RESULT: %b\n' % str(error).replace('"', "'").encode()
            raise error
        yield reply.content

    def _failure(self, reply: Reply, query: str) -> errors.ShinarError:
        if reply.status == "syntax":
            return errors.InputError(f"The query is not valid SPARQL: {_explain(reply.detail, query)}")
        if reply.status == "unacceptable":
            return NotAcceptableError(reply.detail)
        if kind := getattr(errors, reply.status, None):
            return kind(reply.detail)  # type: ignore[no-any-return]
        return errors.LimitError(
            f"The query was stopped at {self._limits.cite(reply.status)}. Narrow it, or add a LIMIT."
        )


def _encoded(job: Job) -> bytes:
    try:
        return msgspec.msgpack.encode(job)
    except UnicodeError as error:
        raise errors.InputError("The query is not valid Unicode text.") from error


def _explain(error: str, query: str) -> str:
    cause = " ".join(error.split())
    if not (place := _POSITION.match(cause)):
        return cause[:300]
    line, column, expected = int(place[1]), int(place[2]), cause[place.end() :]
    before = "".join(query.split("\n")[line - 1 : line])[:column][-40:].strip()
    if "Prefix not found" in expected:
        expected = "a prefix is not declared. Add a PREFIX line for it."
    elif "variable that is unbound" in expected:
        expected = "SELECT has a variable that GROUP BY lacks."
    elif _BARE_AGGREGATE.search(query):
        expected = "an aggregate needs brackets and a name, as in (COUNT(*) AS ?n)."
    else:
        # What the parser last tried is often no help, and SERVICE would be refused.
        expected = re.sub(
            r"^expected( one of)?[ ,]*$",
            "this is not expected here.",
            re.sub(r",? ?(\[_\]|SERVICE|LATERAL)", "", expected),
        )
    return f"line {line}, column {column}, after {before!r}: {expected[:120]}"
