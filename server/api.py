"""The JSON API."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import msgspec
from flask import Blueprint, Response

from shinar.api import Synset, wire
from shinar.api.base import Edge
from shinar.disambiguation.request import Request, Result
from shinar.release.errors import InputError, TooLargeError
from shinar.server.current import current_kb
from shinar.server.openapi import description, operation
from shinar.server.responses import json_response, page, public_root

blueprint = Blueprint("api", __name__)
get, post = (partial(operation, blueprint, method) for method in ("GET", "POST"))

_EXAMPLE = {"text": "He sat on the bank of the river and fished.", "lang": "en"}


def summary(synset: Synset) -> wire.Summary:
    return wire.Summary(**synset.to_dict())


def _steps(edges: Iterable[Edge[Synset]]) -> list[wire.Step]:
    return [wire.Step(relation, summary(target)) for relation, target in edges]


@blueprint.get("/healthz")
def health() -> Response:
    return json_response({"status": "ok", "release": current_kb().release})


@blueprint.get("/api/openapi.json")
def openapi() -> Response:
    return json_response(description() | {"servers": [{"url": public_root().rstrip("/")}]})


@blueprint.get("/api/")
def console() -> Response:
    return page("api.html", spec=description(), public=public_root())


@get("/api/search")
def search(asked: wire.Search) -> wire.Synsets:
    """A word's meanings, by part of speech and commonest first."""
    kb = current_kb()
    return wire.Synsets(list(map(summary, (kb.synsets if asked.exact else kb.search)(asked.q, asked.lang, asked.pos))))


@get("/api/complete")
def complete(asked: wire.Complete) -> wire.Completions:
    """The commonest words that start so, whatever their case and accents."""
    found = current_kb().complete(asked.q, asked.lang, asked.limit, anywhere=asked.anywhere)
    return wire.Completions([wire.Suggestion(word, synset.lang, summary(synset)) for word, synset in found])


@get("/api/synset")
def synset(asked: wire.OfSynset) -> wire.Details:
    """A synset in one language, with the source of each name and definition."""
    found = current_kb().synset(asked.id, lang=asked.lang)
    return wire.Details(
        **found.to_dict(),
        senses=found.senses(),
        glosses=found.glosses(),
        examples=found.glosses(examples=True),
        pictures=found.pictures(),
        categories=found.categories(),
        members=found.members(),
        links=found.links(),
    )


@get("/api/senses")
def senses(asked: wire.OfWord) -> wire.Senses:
    """A word's senses, or a synset's."""
    kb = current_kb()
    if kb.index.find(asked.q) is not None:
        return wire.Senses(kb.synset(asked.q, lang=asked.lang).senses())
    return wire.Senses(kb.senses(asked.q, asked.lang, asked.pos))


@get("/api/translations")
def translations(asked: wire.Translate) -> wire.Translations:
    """The names in other languages, best first, of each meaning that has any."""
    found = current_kb().translations(asked.q, asked.to, lang=asked.lang, pos=asked.pos)
    return wire.Translations([wire.Translated(**each.to_dict(), translations=names) for each, names in found.items()])


@get("/api/edges")
def edges(asked: wire.OfEdges) -> wire.Edges:
    """A synset's relations."""
    source = current_kb().synset(asked.id, lang=asked.lang)
    found = source.edges(*asked.relation)
    return wire.Edges(summary(source), len(found), _steps(found[asked.offset : asked.offset + asked.limit]))


@get("/api/hypernym-paths")
def hypernym_paths(asked: wire.OfSynset) -> wire.Paths:
    """The ways from a root down to a synset, shortest first."""
    paths = current_kb().synset(asked.id, lang=asked.lang).hypernym_paths()
    return wire.Paths([list(map(summary, path)) for path in paths])


@get("/api/shortest-path")
def shortest_path(asked: wire.Between) -> wire.Path:
    """The fewest steps from one synset to another, or null."""
    source, target = (current_kb().synset(each, lang=asked.lang) for each in (asked.source, asked.target))
    steps = source.shortest_path(target, asked.via)
    return wire.Path(summary(source), None if steps is None else _steps(steps))


@post("/api/disambiguate", _EXAMPLE)
def disambiguate(asked: Request) -> Result:
    """Link a text to senses and entities."""
    return current_kb().disambiguate(asked)


@post("/api/disambiguate/batch", {"requests": [_EXAMPLE, {"text": "A dog"}]})
def disambiguate_batch(asked: wire.Batch) -> wire.Results:
    """Link several texts. One that is refused does not stop the others."""
    kb, answer = current_kb(), wire.Results([], [])
    kb.limits.require_batch(len(asked.requests))
    if sum(len(each.text) for each in asked.requests) > kb.limits.text_characters:
        raise TooLargeError(f"The texts together are over {kb.limits.cite('text_characters')}. Send them in parts.")
    for each in asked.requests:
        outcome: Any
        try:
            outcome = kb.disambiguate(each), None
        except InputError as error:
            outcome = None, str(error)
        answer.results.append(outcome[0])
        answer.errors.append(outcome[1])
    return answer


@get("/api/info")
def info(_: wire.Nothing) -> wire.Info:
    """The release, its languages and its sources."""
    return msgspec.convert({"counts": {}, "sources": []} | current_kb().info(), wire.Info)
