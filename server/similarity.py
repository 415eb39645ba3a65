"""Similarity, neighbours and vectors: as JSON, and as a page."""

from typing import Any

import msgspec
from flask import Blueprint, Response, request

from shinar.api import wire
from shinar.disambiguation.measures import DENSE, STRATEGIES
from shinar.release.errors import InputError, NotFoundError, TooLargeError
from shinar.server.current import current_kb
from shinar.server.errors import status_of
from shinar.server.openapi import operation
from shinar.server.responses import page

blueprint = Blueprint("similarity", __name__)

# A pair costs the other methods about this many times what it costs a dense one.
_SLOWER = 1000


@operation(blueprint, "GET", "/api/similarity")
def similarity(asked: wire.TwoWords) -> wire.Likeness:
    """How alike two words or synsets are, and by which two senses."""
    found = current_kb().similarity(
        asked.a, asked.b, asked.lang, method=asked.method, strategy=asked.strategy, pos=asked.pos
    )
    return msgspec.convert({"words": [asked.a, asked.b], **found.to_dict()}, wire.Likeness)


@operation(blueprint, "POST", "/api/similarity", example={"pairs": [["cat", "dog"], ["bank", "river"]]})
def similarities(asked: wire.WordPairs) -> wire.Likenesses:
    """The same for many pairs."""
    kb = current_kb()
    dense = kb.vectors.method(asked.method) in DENSE
    if len(asked.pairs) * (1 if dense else _SLOWER) > kb.limits.similarity_pairs:
        counting = "" if dense else f", of which a pair by this method counts for {_SLOWER:,}"
        raise TooLargeError(f"The request is over {kb.limits.cite('similarity_pairs')}{counting}. Send it in parts.")
    found = kb.vectors.similarities(**msgspec.structs.asdict(asked))
    return msgspec.convert({"results": [each.to_dict() for each in found]}, wire.Likenesses)


@operation(blueprint, "GET", "/api/neighbours")
def neighbours(asked: wire.OfNeighbours) -> wire.Neighbours:
    """The synsets nearest to one, or to a word's likeliest sense."""
    vectors = current_kb().vectors
    synset = vectors.sense(asked.id, asked.lang)
    found = vectors.neighbours(synset, count=asked.count, method=asked.method, pos=asked.pos, exact=asked.exact)
    near = [each.to_dict() for each in found]
    return msgspec.convert({"id": synset.id, "label": synset.label(), "neighbours": near}, wire.Neighbours)


@operation(blueprint, "GET", "/api/vector")
def vector(asked: wire.OfVector) -> wire.Vector:
    """An explicit vector's heaviest dimensions, or by a dense method its numbers."""
    vectors = current_kb().vectors
    synset = vectors.sense(asked.id, asked.lang)
    found: dict[str, Any] = {"id": synset.id, "label": synset.label()}
    if asked.method and vectors.method(asked.method) in DENSE:
        numbers = vectors.dense(synset, method=asked.method)
        found["vector"] = None if numbers is None else numbers.astype(float).round(5).tolist()
    else:
        dimensions = vectors.explicit(synset, count=asked.count, method=asked.method)
        found["dimensions"] = [each.to_dict() for each in dimensions]
    return msgspec.convert(found, wire.Vector)


@blueprint.get("/similarity")
def form() -> Response:
    kb, lang = current_kb(), request.args.get("lang") or "en"
    given = {"a": "", "b": "", "lang_a": lang, "lang_b": lang, **request.args.to_dict()}
    values: dict[str, Any] = {"form": given, "choices": {"method": kb.vectors.methods, "strategy": STRATEGIES}}
    chosen = []
    try:
        if given["a"] and given["b"]:
            options = {name: given.get(name) for name in values["choices"]}
            found = kb.similarity(given["a"], given["b"], (given["lang_a"], given["lang_b"]), **options)
            values |= {"found": found, "message": found.reason}
            chosen = [each for each in (found.first, found.second) if each]
        elif given["a"]:
            chosen = [kb.vectors.sense(given["a"], given["lang_a"])]
    except (InputError, NotFoundError) as error:
        return page("similarity.html", status_of(error), message=str(error), **values)
    senses = [(each, kb.vectors.neighbours(each), kb.vectors.explicit(each, count=12)) for each in chosen]
    return page("similarity.html", senses=senses, **values)
