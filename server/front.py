"""What every request and response goes through: the release, the path prefix, the common headers and gzip."""

import zlib
from collections.abc import Generator, Iterable
from functools import lru_cache
from time import perf_counter
from typing import Any
from urllib.parse import unquote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.http import parse_accept_header

from shinar.server.current import KB, Current
from shinar.server.metrics import timer

# In the environment, for a protocol whose clients unzip whatever they get.
ALWAYS_GZIP = "shinar.always_gzip"

_HEADERS = [
    # Everything served is public, and no request carries credentials.
    ("Access-Control-Allow-Origin", "*"),
    ("Access-Control-Expose-Headers", "ETag, Link, Retry-After"),
    ("X-Content-Type-Options", "nosniff"),
]
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", "GET, HEAD, POST"),
    ("Access-Control-Allow-Headers", "*"),
    ("Access-Control-Max-Age", "86400"),
]
# Less fits in one packet anyway.
_WORTH_COMPRESSING = 1400
_LEVEL, _GZIP = 1, 31


class Front:
    def __init__(self, app: WSGIApplication, current: Current, own_segments: set[str]) -> None:
        self._app = app
        self._current = current
        self._own_segments = own_segments
        self._prefix = lru_cache(4)(self._path_of)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = perf_counter()
        kb = environ[KB] = self._current.get()
        prefix, path = self._prefix(kb.base_iri), environ["PATH_INFO"]
        # A proxy may pass on the base IRI's path or strip it.
        if prefix and path.startswith(f"{prefix}/"):
            environ["SCRIPT_NAME"], environ["PATH_INFO"] = prefix, path[len(prefix) :]
        elif prefix and path == prefix:
            start_response("301 Moved Permanently", [("Location", urlsplit(kb.base_iri).path), *_HEADERS])
            return []
        started: list[Any] = []
        body = self._app(environ, lambda status, headers, *_: started.extend((status, headers)))  # type: ignore[arg-type]
        status, named = started[0], dict(started[1])
        headers = [each for each in started[1] if each[0] not in ("Content-Length", "Vary")] + _HEADERS
        if environ["REQUEST_METHOD"] == "OPTIONS":
            headers += _PREFLIGHT
        length, varies = named.get("Content-Length"), named.get("Vary", "").split(", ")
        zipped = False
        if length is None or int(length) >= _WORTH_COMPRESSING or ALWAYS_GZIP in environ:
            varies.append("Accept-Encoding")
            has_body = status[:3] not in ("204", "206", "304") and environ["REQUEST_METHOD"] != "HEAD"
            zipped = has_body and _takes_gzip(environ.get("HTTP_ACCEPT_ENCODING", "")[:200])
        if zipped:
            headers.append(("Content-Encoding", "gzip"))
        if length is not None:
            content = _joined(body)
            body = [zlib.compress(content, _LEVEL, _GZIP) if zipped else content]
            headers.append(("Content-Length", str(len(body[0])) if zipped else length))
        elif zipped:
            body = _zipped(body)
        if vary := ", ".join(filter(None, varies)):
            headers.append(("Vary", vary))
        # Never a part of the path that a user made up.
        first, second, _ = f"{environ['PATH_INFO'][1:]}//".split("/", 2)
        route = first if first in self._own_segments else second if second and second in self._own_segments else "other"
        timer(f"/{route}", status[:3]).observe(perf_counter() - began)
        start_response(status, headers)
        return body

    def _path_of(self, base_iri: str) -> str:
        """As WSGI spells it. Empty if it could be one of our own routes, for then the proxy must strip it."""
        path = unquote(urlsplit(base_iri).path).encode().decode("latin-1").rstrip("/")
        return "" if path[1:].partition("/")[0] in self._own_segments else path


@lru_cache(64)
def _takes_gzip(accept_encoding: str) -> bool:
    return bool(parse_accept_header(accept_encoding)["gzip"])


def _joined(body: Iterable[bytes]) -> bytes:
    try:
        return b"".join(body)
    finally:
        getattr(body, "close", bool)()


def _zipped(body: Iterable[bytes]) -> Generator[bytes, None, None]:
    packer = zlib.compressobj(_LEVEL, wbits=_GZIP)
    try:
        for piece in body:
            yield packer.compress(piece) + packer.flush(zlib.Z_SYNC_FLUSH)
        yield packer.flush()
    finally:
        getattr(body, "close", bool)()
