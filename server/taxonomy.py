"""The bitaxonomy and the annotated articles: as JSON, and as pages."""

from typing import Any

from flask import Blueprint, Response, request

from shinar.api.taxonomy import SHOWN
from shinar.ontology.iris import synset_path
from shinar.release.errors import InputError, NotFoundError
from shinar.server.current import current_kb
from shinar.server.errors import status_of
from shinar.server.responses import json_response, page
from shinar.server.similarity import required

blueprint = Blueprint("taxonomy", __name__)


def _placed() -> dict[str, Any]:
    taxonomy, lang = current_kb().taxonomy, request.args.get("lang") or "en"
    if name := request.args.get("category"):
        return taxonomy.to_dict(taxonomy.category(name, request.args.get("wiki") or None), lang=lang)
    return taxonomy.to_dict(taxonomy.synset(required("id"), lang), lang=lang)


def _article() -> dict[str, Any]:
    kb = current_kb()
    return kb.corpus.article(kb.synset(required("id"), lang=request.args.get("lang") or "en"))


@blueprint.get("/api/taxonomy")
def placed() -> Response:
    return json_response(_placed())


@blueprint.get("/taxonomy")
def side_by_side() -> Response:
    values = {"form": request.args, "synset_path": synset_path, "shown": SHOWN}
    if not (request.args.get("id", "").strip() or request.args.get("category")):
        return page("taxonomy.html", 200, **values)
    try:
        return page("taxonomy.html", 200, node=_placed(), **values)
    except (InputError, NotFoundError) as error:
        return page("taxonomy.html", status_of(error), message=str(error), **values)


@blueprint.get("/api/article")
def article() -> Response:
    return json_response(_article())


@blueprint.get("/article")
def annotated() -> Response:
    found, pieces, done = _article(), [], 0
    for mention in found["annotations"]:
        pieces.append((found["text"][done : mention["start"]], mention))
        done = mention["end"]
    return page("article.html", article=found, pieces=pieces, rest=found["text"][done:], synset_path=synset_path)
