"""The bitaxonomy and the annotated articles: as JSON, and as pages."""

from typing import Annotated, NotRequired, TypedDict

import msgspec
from flask import Blueprint, Response, request
from msgspec import Meta, Struct

from shinar.api import wire
from shinar.api.taxonomy import SHOWN
from shinar.disambiguation.request import Fragment
from shinar.release.errors import InputError, NotFoundError
from shinar.server.current import current_kb
from shinar.server.errors import status_of
from shinar.server.openapi import operation, parameters
from shinar.server.responses import page

blueprint = Blueprint("taxonomy", __name__)


class OfNode(Struct):
    id: Annotated[str, Meta(description="An id, a Wikipedia title or a word.", examples=["dog"])] = ""
    category: Annotated[str, Meta(description="Or else a category's name.")] = ""
    wiki: Annotated[str, Meta(description="The category's Wikipedia, such as en.")] = ""
    lang: wire.Lang = "en"


class Derived(TypedDict):
    method: str
    confidence: float
    source: str | None


class Broader(wire.Named, Derived):
    relation: str
    lineage: NotRequired["list[Broader]"]


class Category(TypedDict):
    wiki: str
    name: str


class BroaderCategory(Category, Derived):
    pass


class PlacedCategory(Category):
    lineage: list[BroaderCategory]


class PlacedPage(wire.Named):
    hypernyms: list[Broader]


class Node(TypedDict, total=False):
    """A synset, with the first six fields, or a category."""

    id: str
    label: str
    gloss: str
    hypernyms: list[Broader]
    hyponyms: list[wire.Named]
    categories: list[PlacedCategory]
    wiki: str
    name: str
    lineage: list[BroaderCategory]
    subcategories: list[Category]
    pages: list[PlacedPage]


class Mention(Fragment):
    id: str
    heuristic: str


class Article(TypedDict):
    id: str
    title: str
    url: str
    licence: str
    lang: str
    text: str
    annotations: list[Mention]


@operation(blueprint, "GET", "/api/taxonomy")
def placed(asked: OfNode) -> Node:
    """A synset's or a category's place in both taxonomies."""
    taxonomy = current_kb().taxonomy
    if not (asked.category or asked.id.strip()):
        raise InputError("The request needs `id` or `category`.")
    node = (
        taxonomy.category(asked.category, asked.wiki or None)
        if asked.category
        else taxonomy.synset(asked.id.strip(), asked.lang)
    )
    return msgspec.convert(taxonomy.to_dict(node, lang=asked.lang), Node)


@blueprint.get("/taxonomy")
def side_by_side() -> Response:
    if not (request.args.get("id", "").strip() or request.args.get("category")):
        return page("taxonomy.html")
    try:
        return page("taxonomy.html", node=placed(parameters(OfNode)), shown=SHOWN)
    except (InputError, NotFoundError) as error:
        return page("taxonomy.html", status_of(error), message=str(error))


@operation(blueprint, "GET", "/api/article")
def article(asked: wire.OfSynset) -> Article:
    """A synset's Wikipedia article, with its links spread to the other mentions."""
    kb = current_kb()
    return msgspec.convert(kb.corpus.article(kb.synset(asked.id, lang=asked.lang)), Article)


@blueprint.get("/article")
def annotated() -> Response:
    found, pieces, done = article(parameters(wire.OfSynset)), [], 0
    for mention in found["annotations"]:
        pieces.append((found["text"][done : mention["start"]], mention))
        done = mention["end"]
    return page("article.html", article=found, pieces=pieces, rest=found["text"][done:])
