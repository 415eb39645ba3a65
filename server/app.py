"""The WSGI application."""

import os
from typing import Any

from flask import Flask, request
from werkzeug.routing import BaseConverter

from shinar.ontology.iris import COLLECTIONS
from shinar.release.settings import Limits, kb_folder
from shinar.server import annotator, api, errors, linked_data, metrics, pages, parallel, similarity, sparql, taxonomy
from shinar.server.current import Current
from shinar.server.front import Front
from shinar.server.game.routes import add_game
from shinar.server.gateway import log_failure
from shinar.server.protocols import babelfy, babelnet, nif, reconciliation, spotlight


class _Language(BaseConverter):
    regex = "(?!api$)[A-Za-z]{2,3}(?:-[A-Za-z0-9-]+)?"


class _Application(Flask):
    def log_exception(self, *details: Any) -> None:
        log_failure(f"{request.method} {request.url_rule}", details[-1][1])


def create_app(
    folder: str | os.PathLike[str] | None = None, limits: Limits | None = None, *, game: bool = False
) -> Flask:
    """For any WSGI server. Call it after forking: a store's handle does not survive a fork."""
    limits = limits or Limits.from_environment()
    app = _Application("shinar.server")
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = limits.body_megabytes << 20
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = 3600
    app.jinja_options = {**app.jinja_options, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals["has_game"] = game
    app.jinja_env.tests["wikipedia"] = lambda source: source.startswith("wikipedia-")
    app.url_map.converters["language"] = _Language
    for module in (
        annotator,
        api,
        errors,
        linked_data,
        metrics,
        pages,
        parallel,
        similarity,
        sparql,
        taxonomy,
        babelfy,
        babelnet,
        nif,
        reconciliation,
        spotlight,
    ):
        app.register_blueprint(module.blueprint)
    if game:
        add_game(app, kb_folder(folder), limits)
    segments = {rule.rule.split("/")[1] for rule in app.url_map.iter_rules()} | {*COLLECTIONS, *babelnet.VERSIONS}
    app.wsgi_app = Front(sparql.Shortcut(app.wsgi_app), Current(kb_folder(folder), limits), segments)  # type: ignore[method-assign]
    return app
