"""The WSGI application."""

import os

from flask import Flask

from shinar.ontology.iris import COLLECTIONS
from shinar.release.settings import Limits, kb_folder
from shinar.server import api, errors, linked_data, pages, parallel, sparql
from shinar.server.current import Current
from shinar.server.front import Front


def create_app(folder: str | os.PathLike[str] | None = None, limits: Limits | None = None) -> Flask:
    """For any WSGI server. Call it after forking: a store's handle does not survive a fork."""
    limits = limits or Limits.from_environment()
    app = Flask("shinar.server")
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = limits.body_megabytes << 20
    app.jinja_options = {**app.jinja_options, "trim_blocks": True, "lstrip_blocks": True}
    for module in (api, errors, linked_data, pages, parallel, sparql):
        app.register_blueprint(module.blueprint)
    segments = {rule.rule.split("/")[1] for rule in app.url_map.iter_rules()} | set(COLLECTIONS)
    app.wsgi_app = Front(sparql.Shortcut(app.wsgi_app), Current(kb_folder(folder), limits), segments)  # type: ignore[method-assign]
    return app
