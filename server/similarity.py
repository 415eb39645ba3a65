"""Similarity, neighbours and vectors: as JSON, and as a page."""

from typing import Any

import msgspec
from flask import Blueprint, Response, request

from shinar.disambiguation.measures import DENSE, STRATEGIES
from shinar.ontology.iris import synset_path
from shinar.ontology.languages import language_name
from shinar.release.errors import InputError, TooLargeError
from shinar.server.current import current_kb
from shinar.server.errors import status_of
from shinar.server.responses import json_response, page

blueprint = Blueprint("similarity", __name__)

# A pair costs the other methods about this many times what it costs a dense one.
_SLOWER = 1000


class _Pairs(msgspec.Struct, forbid_unknown_fields=True):
    pairs: list[tuple[str, str]]
    lang: str | list[str] = "en"
    method: str | None = None
    strategy: str | None = None
    pos: str | None = None


def required(name: str) -> str:
    if not (value := request.args.get(name, "").strip()):
        raise InputError(f"{request.path} needs the parameter `{name}`.")
    return value


def _options(*names: str) -> dict[str, Any]:
    given: dict[str, Any] = {name: request.args[name] for name in names if request.args.get(name)}
    if "count" in given:
        given["count"] = request.args.get("count", 0, int)
    return given


@blueprint.get("/api/similarity")
def similarity() -> Response:
    words = required("a"), required("b")
    [found] = current_kb().vectors.similarities([words], **_options("lang", "method", "strategy", "pos"))
    return json_response({"words": words, **found.to_dict()})


@blueprint.post("/api/similarity")
def similarities() -> Response:
    kb = current_kb()
    try:
        given = msgspec.json.decode(request.get_data().removeprefix(b"\xef\xbb\xbf"), type=_Pairs)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f'Cannot use the request: {str(error)[:300]}. Send {{"pairs": [["cat", "dog"]]}}.') from error
    dense = kb.vectors.method(given.method) in DENSE
    if len(given.pairs) * (1 if dense else _SLOWER) > kb.limits.similarity_pairs:
        counting = "" if dense else f", of which a pair by this method counts for {_SLOWER:,}"
        raise TooLargeError(f"The request is over {kb.limits.cite('similarity_pairs')}{counting}. Send it in parts.")
    found = kb.vectors.similarities(**msgspec.structs.asdict(given))
    return json_response({"results": [each.to_dict() for each in found]})


@blueprint.get("/api/neighbours")
def neighbours() -> Response:
    vectors = current_kb().vectors
    synset = vectors.sense(required("id"), **_options("lang"))
    exact = request.args.get("exact", "").lower() in ("1", "true")
    found = vectors.neighbours(synset, exact=exact, **_options("count", "method", "pos"))
    return json_response({"id": synset.id, "label": synset.label(), "neighbours": [each.to_dict() for each in found]})


@blueprint.get("/api/vector")
def vector() -> Response:
    vectors = current_kb().vectors
    synset = vectors.sense(required("id"), **_options("lang"))
    found: dict[str, Any] = {"id": synset.id, "label": synset.label()}
    if (method := request.args.get("method")) and vectors.method(method) in DENSE:
        numbers = vectors.dense(synset, method=method)
        return json_response(found | {"vector": None if numbers is None else numbers.astype(float).round(5).tolist()})
    dimensions = vectors.explicit(synset, **_options("count", "method"))
    return json_response(found | {"dimensions": [each.to_dict() for each in dimensions]})


@blueprint.get("/similarity")
def form() -> Response:
    kb, given = current_kb(), {"a": "", "b": "", "lang_a": "en", "lang_b": "en", **request.args.to_dict()}
    values: dict[str, Any] = {
        "form": given,
        "languages": sorted(((tag, language_name(tag)) for tag in kb.languages), key=lambda pair: pair[1]),
        "choices": {"method": kb.vectors.methods, "strategy": STRATEGIES},
        "synset_path": synset_path,
    }
    if not (given["a"] and given["b"]):
        return page("similarity.html", **values)
    try:
        languages = given["lang_a"], given["lang_b"]
        [found] = kb.vectors.similarities([(given["a"], given["b"])], languages, **_options("method", "strategy"))
    except InputError as error:
        return page("similarity.html", status_of(error), message=str(error), **values)
    senses = [
        (each, kb.vectors.neighbours(each), kb.vectors.explicit(each, count=12))
        for each in (found.first, found.second)
        if each
    ]
    return page("similarity.html", found=found, message=found.reason, senses=senses, **values)
