"""A WSGI application on Granian's own interface, which unlike WSGI can tell that a client has hung up."""

import io
import logging
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any
from wsgiref.types import WSGIApplication

from granian.rsgi import RSGIProtocolClosed, RSGIProtocolError
from werkzeug.exceptions import ClientDisconnected

from shinar.release.errors import ShinarError
from shinar.release.files import Chunks

# In the environment: a function that says whether the client has gone.
HUNG_UP = "shinar.hung_up"

_log = logging.getLogger(__name__)
_COMMON = {
    "SCRIPT_NAME": "",
    "wsgi.version": (1, 0),
    "wsgi.errors": sys.stderr,
    "wsgi.input_terminated": True,
    "wsgi.multithread": True,
    "wsgi.multiprocess": True,
    "wsgi.run_once": False,
}
_UNPREFIXED = ("CONTENT_TYPE", "CONTENT_LENGTH")


def log_failure(what: str, error: BaseException) -> None:
    """Where it happened, without the error's message, which may quote what a user sent."""
    _log.error("%s failed with %s:\n%s", what, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))


class _Client:
    """Granian's blocking calls wait for ever, so these use the callbacks under them."""

    def __init__(self, protocol: Any, patience: float) -> None:
        self.protocol = protocol._inner
        self._patience = patience
        self._gone: list[None] = []
        self._unwatch: Any = None

    def hung_up(self) -> bool:
        self._unwatch = self._unwatch or self.protocol.watch(partial(self._gone.append, None))
        return bool(self._gone) or self._unwatch is None

    def leave(self) -> None:
        if self._unwatch:
            self._unwatch()

    def body(self) -> Iterator[bytes]:
        reader, ended = self.protocol.reader(), False
        while not ended:
            piece, ended = self.wait(reader.read)
            yield piece

    def wait(self, operation: Callable[..., Any]) -> Any:
        """What a read or a write gives. A client that stalls must not hold a thread, or a query's place."""
        outcomes: SimpleQueue[Any] = SimpleQueue()
        cancel = operation(lambda *outcome: outcomes.put(outcome), partial(outcomes.put, None))
        with suppress(Empty):
            if (outcome := outcomes.get(timeout=self._patience) if cancel or not outcomes.empty() else ()) is not None:
                return outcome
        if cancel:
            cancel()
        raise ClientDisconnected("The request's body stopped coming.")


class Gateway:
    def __init__(self, app: WSGIApplication, patience: float) -> None:
        self._app = app
        self._patience = patience

    def __call__(self, scope: Any, protocol: Any) -> None:
        client, started = _Client(protocol, self._patience), list[Any]()
        name, _, port = scope.server.rpartition(":")
        environ = _COMMON | {
            "REQUEST_METHOD": scope.method,
            "PATH_INFO": scope.path.encode().decode("latin-1"),
            "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
            "SERVER_NAME": name,
            "SERVER_PORT": port,
            "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
            "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
            "wsgi.url_scheme": scope.scheme,
            "wsgi.input": io.BytesIO() if scope.method == "GET" else io.BufferedReader(Chunks(client.body())),
            HUNG_UP: client.hung_up,
        }
        for header, value in scope.headers.items():
            key = header.upper().replace("-", "_")
            key = key if key in _UNPREFIXED else "HTTP_" + key
            environ[key] = f"{environ[key]},{value}" if key in environ else value
        if scope.authority:
            environ["HTTP_HOST"] = scope.authority
        try:
            body = self._app(environ, lambda status, headers, *_: started.extend((int(status[:3]), headers)))  # type: ignore[arg-type]
            if isinstance(body, list):
                with suppress(RSGIProtocolClosed, RSGIProtocolError):
                    client.protocol.write_bytes(*started, b"".join(body))
            else:
                _stream(client, client.protocol.writer(*started), body)
        except Exception as error:
            log_failure("A request", error)
        finally:
            client.leave()


def _stream(client: _Client, writer: Any, body: Iterable[bytes]) -> None:
    try:
        for piece in body:
            client.wait(partial(writer.write_bytes, piece))
    except Exception as error:
        # With no last chunk, no client takes it for complete.
        writer.abort()
        if not isinstance(error, ShinarError | ClientDisconnected):
            log_failure("A long response", error)
    finally:
        getattr(body, "close", bool)()
