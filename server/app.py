"""The WSGI application."""

import gzip
import os

from flask import Flask, Response, request

from shinar.release.settings import Limits, kb_folder
from shinar.server import api, errors, linked_data, pages, sparql
from shinar.server.current import Current

_HEADERS = {
    # Everything served is public and read-only, and no request carries credentials.
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "ETag, Link, Retry-After",
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
}
# Less fits in one packet anyway.
_WORTH_COMPRESSING = 1400


def create_app(folder: str | os.PathLike[str] | None = None, limits: Limits | None = None) -> Flask:
    """For any WSGI server. Call it after forking: a store's handle does not survive a fork."""
    limits = limits or Limits.from_environment()
    app = Flask("shinar.server")
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = limits.body_megabytes << 20
    app.jinja_options = {**app.jinja_options, "trim_blocks": True, "lstrip_blocks": True}
    app.extensions["shinar"] = Current(kb_folder(folder), limits)
    for module in (api, errors, linked_data, pages, sparql):
        app.register_blueprint(module.blueprint)
    app.after_request(_add_headers)
    app.after_request(_compress)
    return app


def _add_headers(response: Response) -> Response:
    response.headers.extend(_HEADERS)
    if request.method == "OPTIONS":
        response.headers["Access-Control-Allow-Methods"] = "GET, HEAD, POST"
        response.headers["Access-Control-Allow-Headers"] = "*"
        response.headers["Access-Control-Max-Age"] = "86400"
    return response


def _compress(response: Response) -> Response:
    if not response.direct_passthrough and (response.content_length or 0) >= _WORTH_COMPRESSING:
        response.vary.add("Accept-Encoding")
        if request.accept_encodings["gzip"] and response.status_code != 304:
            response.set_data(gzip.compress(response.get_data(), compresslevel=2))
            response.content_encoding = "gzip"
    return response
