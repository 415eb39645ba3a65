"""A WSGI application on Granian's own interface, which unlike WSGI can tell that a client has hung up."""

import io
import logging
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from wsgiref.types import WSGIApplication

from granian.rsgi import RSGIProtocolClosed, RSGIProtocolError, RSGIReadError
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


class _Client:
    """Granian only offers to wait for its end, so a thread does, from the first time that anyone asks."""

    def __init__(self, protocol: Any) -> None:
        self._protocol = protocol
        self._watcher: threading.Thread | None = None

    def hung_up(self) -> bool:
        if self._watcher is None:
            self._watcher = threading.Thread(target=self._protocol.watch, daemon=True)
            self._watcher.start()
        return not self._watcher.is_alive()

    def body(self) -> Iterable[bytes]:
        try:
            yield from self._protocol.reader()
        except RSGIReadError as error:
            raise ClientDisconnected from error


class Gateway:
    def __init__(self, app: WSGIApplication, stream_seconds: float) -> None:
        self._app = app
        self._stream_seconds = stream_seconds

    def __call__(self, scope: Any, protocol: Any) -> None:
        client, started = _Client(protocol), list[Any]()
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
            "wsgi.input": io.BytesIO() if scope.method == "GET" else io.BufferedReader(Chunks(iter(client.body()))),
            HUNG_UP: client.hung_up,
        }
        for header, value in scope.headers.items():
            key = header.upper().replace("-", "_")
            key = key if key in _UNPREFIXED else "HTTP_" + key
            environ[key] = f"{environ[key]},{value}" if key in environ else value
        if scope.authority:
            environ["HTTP_HOST"] = scope.authority
        body = self._app(environ, lambda status, headers, *_: started.extend((int(status[:3]), headers)))  # type: ignore[arg-type]
        if isinstance(body, list):
            with suppress(RSGIProtocolClosed, RSGIProtocolError):
                protocol.write_bytes(*started, b"".join(body))
        else:
            self._stream(protocol.writer(*started), body)

    def _stream(self, writer: Any, body: Iterable[bytes]) -> None:
        # A client that stops reading would hold its query's place for ever.
        deadline = threading.Timer(self._stream_seconds, writer.abort)
        deadline.daemon = True
        deadline.start()
        try:
            for piece in body:
                writer.write_bytes(piece)
        except Exception as error:
            # With no last chunk, no client takes it for complete.
            writer.abort()
            if not isinstance(error, ShinarError | RSGIProtocolClosed):
                _log.exception("A response broke off")
        finally:
            deadline.cancel()
            getattr(body, "close", bool)()
