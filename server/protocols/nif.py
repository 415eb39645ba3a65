"""NIF, as GERBIL sends it: link the mentions that a text has, or else find them too."""

from typing import Any

import pyoxigraph as ox
from flask import Blueprint, Response, abort, request

from shinar.api import KnowledgeBase
from shinar.disambiguation import nif
from shinar.disambiguation.request import ALL, ARTICLE, KINDS, WIKIPEDIA, Annotation, Request, Span, parse_choice
from shinar.release.errors import InputError, TooLargeError
from shinar.server.current import current_kb
from shinar.server.protocols.parameters import Parameters
from shinar.server.responses import negotiate, public_root
from shinar.sparql.formats import GRAPH_FORMATS
from shinar.sparql.shapes import nesting

blueprint = Blueprint("nif", __name__)

_TURTLE, _SYNTAXES = ox.RdfFormat.TURTLE, tuple(GRAPH_FORMATS.values())
_UNREAD = ("application/rdf+xml", "application/ld+json", "application/json", "application/xml", "multipart/form-data")


@blueprint.post("/nif")
def link() -> Response:
    kb, body = current_kb(), request.get_data()
    if request.mimetype in _UNREAD:
        abort(415, "POST NIF as text/turtle or application/n-triples, or a bare text as text/plain.")
    try:
        content = body.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("The body is not UTF-8 text.") from error
    if request.mimetype == "text/plain" and nif.PREFIXES["nif"] not in content:
        text, head = nif.new_text(f"{public_root()}text", content)
        texts, head = [text], nif.HEAD + head
    else:
        quads = _parsed(kb, content)
        texts, head = (
            nif.read_texts(quads)[0],
            (ox.serialize(quads, format=_TURTLE, prefixes=nif.PREFIXES) or b"").decode(),
        )
    if not texts:
        raise InputError("The NIF has no text. It needs a nif:Context with a nif:isString.")
    kb.limits.require_batch(len(texts))
    given = Parameters()
    return rdf_response("".join([head, *(_links(kb, text, given) for text in texts)]))


def rdf_response(turtle: str) -> Response:
    """In the syntax that the client asks for."""
    media_type = negotiate(_SYNTAXES) or _SYNTAXES[0]
    content: str | bytes | None = turtle
    if media_type != _SYNTAXES[0]:
        content = ox.serialize(ox.parse(turtle, _TURTLE), format=ox.RdfFormat.from_media_type(media_type))
    return Response(content, headers={"Vary": "Accept"}, mimetype=media_type)


def as_nif(kb: KnowledgeBase, text: str, annotations: list[Annotation]) -> str:
    context, turtle = nif.new_text(f"{public_root()}text", text)
    return nif.HEAD + turtle + _phrases(kb, context, annotations)


def _phrases(kb: KnowledgeBase, text: nif.Text, annotations: list[Annotation]) -> str:
    made = ((each, *nif.new_phrase(text, each["start"], each["end"])) for each in annotations)
    return "".join(phrase + _linked(kb, node, annotation) for annotation, node, phrase in made)


def identity(kb: KnowledgeBase, annotation: Annotation) -> str:
    return (annotation["wikipedia"] and kb.dbpedia(annotation["id"])) or annotation["iri"]


def _linked(kb: KnowledgeBase, node: Any, annotation: Annotation) -> str:
    return nif.linked(node, identity(kb, annotation), annotation["score"])


def _parsed(kb: KnowledgeBase, content: str) -> list[ox.Quad]:
    # Only triple terms make the parser recurse.
    if "<<" in content and nesting(content, kb.limits.query_levels) > kb.limits.query_levels:
        raise TooLargeError(f"The Turtle's brackets are nested past {kb.limits.cite('query_levels')}.")
    try:
        return list(ox.parse(content, _TURTLE, base_iri=f"{kb.base_iri}text"))
    except SyntaxError as error:
        raise InputError(f"The body is not valid Turtle: {str(error)[:300]}") from error


def _links(kb: KnowledgeBase, text: nif.Text, given: Parameters) -> str:
    asked = Request(text.text, given.get("lang") or text.lang, given.get("mode"), inventory=given.get("inventory"))
    asked.threshold = given.number("threshold", 0, 1) or 0.0
    kind = parse_choice("kind", given.get("kind"), (*KINDS, ALL)) or (ALL if text.phrases else ARTICLE)
    asked.kind = None if kind == ALL else kind
    for node, start, end, identities, anchor in text.phrases:
        if not identities and anchor not in (None, there := text.text[start:end]):
            raise InputError(f"{node} is anchored to {str(anchor)[:80]!r}, but its code points are {there[:80]!r}.")
    if not text.phrases:
        return _phrases(kb, text, kb.disambiguate(asked)["annotations"])
    asked.inventory = asked.inventory or (WIKIPEDIA if kb.index.has_wikipedia else None)
    asked.spans = [Span(*bounds) for bounds in dict.fromkeys((each.start, each.end) for each in text.phrases)]
    found = {(each["start"], each["end"]): each for each in kb.disambiguate(asked)["annotations"]}
    # A phrase that came with its link keeps it.
    unlinked = (each for each in text.phrases if not each.identities and (each.start, each.end) in found)
    return "".join(_linked(kb, each.node, found[each.start, each.end]) for each in unlinked)
