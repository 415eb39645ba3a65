"""What the blueprints share: JSON, content negotiation and relative links."""

from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import urlsplit

import msgspec
from flask import Response, g, render_template, request
from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_accept_header

from shinar.ontology.iris import DEFAULT_BASE_IRI
from shinar.ontology.vocabulary import PARTS_OF_SPEECH
from shinar.server.current import current_kb
from shinar.server.reader import Reader
from shinar.sparql.formats import GRAPH_FORMATS, TABLE_FORMATS

HTML = "text/html"
FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")

# Generic types that clients send for the specific ones.
_STAND_INS = {
    "application/sparql-results+json": ("application/json",),
    "application/sparql-results+xml": ("application/xml", "text/xml"),
    "application/ld+json": ("application/json",),
    "application/rdf+xml": ("application/xml", "text/xml"),
    "text/turtle": ("application/x-turtle", "application/turtle", "text/n3"),
    "application/n-triples": ("text/plain",),
    HTML: ("application/xhtml+xml",),
}
_DATA_OR_PAGE = ("text/plain", *TABLE_FORMATS.values(), *GRAPH_FORMATS.values(), HTML)
_PAGE_HEADERS = {
    # Commons redirects to its upload host. YASGUI's icons are data addresses.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data: https://commons.wikimedia.org https://upload.wikimedia.org; "
    "form-action 'self'; base-uri 'none'",
    # An address may hold what the reader looked for.
    "Referrer-Policy": "same-origin",
}


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value) + b"\n", status, mimetype="application/json")


def negotiate(offered: tuple[str, ...]) -> str | None:
    return preferred(request.headers.get("Accept", ""), offered)


@lru_cache(256)
def preferred(accept: str, offered: tuple[str, ...]) -> str | None:
    """The offered media type that the client likes best. The first is the default."""
    # Parameters such as charset or profile do not change what we would send.
    listed = parse_accept_header(accept, MIMEAccept)
    accepted = {value.partition(";")[0].lower(): quality for value, quality in reversed(listed)}

    def liking(media_type: str) -> tuple[float, int]:
        if media_type in accepted:
            return accepted[media_type], 3
        if qualities := [accepted[name] for name in _STAND_INS.get(media_type, ()) if name in accepted]:
            return max(qualities), 2
        if (family := media_type.partition("/")[0] + "/*") in accepted:
            return accepted[family], 1
        return accepted.get("*/*", not accepted), 0

    best = max(offered, key=liking)
    return best if liking(best)[0] > 0 else None


def wants_html(environ: Mapping[str, str]) -> bool:
    """Whether a client likes it better than any format of data."""
    return preferred(environ.get("HTTP_ACCEPT", ""), _DATA_OR_PAGE) == HTML


def public_root() -> str:
    """The server's address as the client knows it. Behind a proxy that is the base IRI, not what a header claims."""
    base = current_kb().base_iri
    proxied = "X-Forwarded-For" in request.headers or "Forwarded" in request.headers
    return base if base != DEFAULT_BASE_IRI and (proxied or urlsplit(base).netloc == request.host) else request.root_url


def reader(*, lenient: bool = False) -> Reader:
    """Pages link relatively, so that they work on any host, port and path prefix."""
    if "reader" not in g or lenient:
        g.reader = Reader(current_kb(), "../" * (request.path.count("/") - 1) or "./", lenient=lenient)
    seen: Reader = g.reader
    return seen


def page(template: str, status: int = 200, **values: object) -> Response:
    seen = reader(lenient=status >= 400)
    common = {"reader": seen, "root": seen.root, "status": status, "parts_of_speech": PARTS_OF_SPEECH}
    return Response(render_template(template, **common | values), status, _PAGE_HEADERS, mimetype=HTML)
