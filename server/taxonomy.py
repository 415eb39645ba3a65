"""The bitaxonomy and the annotated articles: as JSON, and as pages."""

import msgspec
from flask import Blueprint, Response, request

from shinar.api import wire
from shinar.api.taxonomy import SHOWN
from shinar.release.errors import InputError, NotFoundError
from shinar.server.current import current_kb
from shinar.server.errors import status_of
from shinar.server.openapi import operation, parameters
from shinar.server.responses import page

blueprint = Blueprint("taxonomy", __name__)


@operation(blueprint, "GET", "/api/taxonomy")
def placed(asked: wire.OfNode) -> wire.Node:
    """A synset's or a category's place in both taxonomies."""
    taxonomy = current_kb().taxonomy
    if not (asked.category or asked.id.strip()):
        raise InputError("The request needs `id` or `category`.")
    node = (
        taxonomy.category(asked.category, asked.wiki or None)
        if asked.category
        else taxonomy.synset(asked.id.strip(), asked.lang)
    )
    return msgspec.convert(taxonomy.to_dict(node, lang=asked.lang), wire.Node)


@blueprint.get("/taxonomy")
def side_by_side() -> Response:
    if not (request.args.get("id", "").strip() or request.args.get("category")):
        return page("taxonomy.html")
    try:
        return page("taxonomy.html", node=placed(parameters(wire.OfNode)), shown=SHOWN)
    except (InputError, NotFoundError) as error:
        return page("taxonomy.html", status_of(error), message=str(error))


@operation(blueprint, "GET", "/api/article")
def article(asked: wire.OfSynset) -> wire.Article:
    """A synset's Wikipedia article, with its links spread to the other mentions."""
    kb = current_kb()
    return msgspec.convert(kb.corpus.article(kb.synset(asked.id, lang=asked.lang)), wire.Article)


@blueprint.get("/article")
def annotated() -> Response:
    found, pieces, done = article(parameters(wire.OfSynset)), [], 0
    for mention in found["annotations"]:
        pieces.append((found["text"][done : mention["start"]], mention))
        done = mention["end"]
    return page("article.html", article=found, pieces=pieces, rest=found["text"][done:])
