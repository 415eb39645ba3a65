"""The Reconciliation API 0.2, which OpenRefine speaks."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated, Any, Literal

from flask import Blueprint, Response, request
from msgspec import Meta, Struct

from shinar.api import KnowledgeBase, Synset
from shinar.api.reconciliation import CONTEXT, FACTS, KINDS, values
from shinar.disambiguation.request import parse_json
from shinar.ontology.iris import synset_path
from shinar.ontology.languages import language_name
from shinar.ontology.vocabulary import RELATIONS
from shinar.release.errors import InputError, NotFoundError
from shinar.server.current import current_kb
from shinar.server.protocols.parameters import Parameters
from shinar.server.responses import json_response, page, public_root

blueprint = Blueprint("reconciliation", __name__)

Json = dict[str, Any]

_CANDIDATES, _SUGGESTIONS, _MOST_VALUES = 10, 10, 1000
_USUAL_TYPES = ("person.n.01", "location.n.01", "organization.n.01")


class _Cited(Struct):
    id: str


_Value = str | float | int | bool | _Cited


class _Property(Struct):
    pid: str
    v: _Value | list[_Value] | None


class _Query(Struct):
    query: str | None = None
    type: str | list[str] | None = None
    type_strict: Literal["any", "should", "all"] = "any"
    limit: Annotated[float, Meta(ge=0, le=1e9)] = _CANDIDATES
    properties: Annotated[list[_Property], Meta(max_length=50)] = []


class _Column(Struct):
    id: str
    settings: dict[str, Any] = {}


class _Extension(Struct):
    ids: list[str]
    properties: Annotated[list[_Column], Meta(max_length=100)]


def _route(path: str) -> Callable[[Callable[..., Response]], None]:
    def register(view: Callable[..., Response]) -> None:
        for prefix in ("", "/<language:lang>"):
            blueprint.add_url_rule(
                f"{prefix}/reconcile{path}", None, view, methods=["GET", "POST"], strict_slashes=False
            )

    return register


def _language(lang: str | None) -> str:
    return current_kb().index.language(lang or request.args.get("lang") or "en")


@_route("")
def service(lang: str | None = None) -> Response:
    kb, given, lang = current_kb(), Parameters(), _language(lang)
    if queries := given.get("queries"):
        batch = parse_json(queries.encode(), dict[str, _Query], "`queries`")
        kb.limits.require_batch(len(batch))
        return json_response({key: _answer(kb, query, lang) for key, query in batch.items()})
    if extension := given.get("extend"):
        return json_response(_extended(kb, parse_json(extension.encode(), _Extension, "`extend`"), lang))
    if request.method == "POST":
        raise InputError("POST a form with the field `queries` or `extend`.")
    return json_response(_manifest(kb, lang))


def _manifest(kb: KnowledgeBase, lang: str) -> Json:
    root = public_root()
    here = f"{root}{'' if lang == 'en' else f'{lang}/'}reconcile"
    usual = [kb.synset(each, lang=lang) for each in _USUAL_TYPES if kb.index.find(each) is not None]
    suggesting = {
        each: {"service_url": here, "service_path": f"/suggest/{each}"} for each in ("entity", "type", "property")
    }
    settings = [
        {"name": "lang", "label": "Language", "type": "text", "default": lang, "help_text": "Of names and definitions"},
        {
            "name": "limit",
            "label": "Limit",
            "type": "number",
            "default": 0,
            "help_text": "Values in a row, or 0 for all",
        },
    ]
    return {
        "versions": ["0.2"],
        "name": f"Shinar ({language_name(lang)})",
        "identifierSpace": kb.base_iri + synset_path(""),
        "schemaSpace": f"{kb.base_iri}ontology#",
        "serviceVersion": version("shinar"),
        "batchSize": min(50, kb.limits.batch_items),
        "defaultTypes": [*({"id": key, "name": name} for key, name in KINDS.items()), *map(_named, usual)],
        "view": {"url": root + synset_path("{{id}}")},
        "preview": {"url": here + "/preview?id={{id}}", "width": 420, "height": 160},
        "suggest": suggesting,
        "extend": {
            "propose_properties": {"service_url": here, "service_path": "/properties"},
            "property_settings": settings,
        },
    }


def _named(synset: Synset) -> Json:
    return {"id": synset.id, "name": synset.label()}


def _described(synset: Synset) -> Json:
    return {**_named(synset), "description": synset.definition()}


def _answer(kb: KnowledgeBase, query: _Query, lang: str) -> Json:
    if query.query is None and not query.properties:
        raise InputError("Each query needs its `query`, or some `properties`.")
    try:
        return {"result": _candidates(kb, query, lang)}
    except NotFoundError as error:
        # Its type is unknown, which is no reason to fail the others.
        return {"result": [], "error": str(error)}


def _candidates(kb: KnowledgeBase, query: _Query, lang: str) -> list[Json]:
    properties = [
        (each.pid, [value.id if isinstance(value, _Cited) else str(value) for value in _listed(each.v)[:50]])
        for each in query.properties
        if each.v not in (None, "", [])
    ]
    types = list(filter(None, _listed(query.type)))[:50]
    found = kb.reconcile(query.query or "", lang, types=types, strictness=query.type_strict, properties=properties)
    return [
        {**_described(synset), "score": score, "match": sure, "type": _types(synset)}
        for synset, score, sure in found[: int(query.limit)]
    ]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _types(synset: Synset) -> list[Json]:
    return [*map(_named, synset.hypernyms()), {"id": synset.kind, "name": KINDS[synset.kind]}]


def _properties(kb: KnowledgeBase, prefix: str = "") -> dict[str, str]:
    """Those of other languages only where they are asked for."""
    named = FACTS | {name: name.replace("_", " ").capitalize() for name in RELATIONS} | kb.claim_labels
    for tag in kb.languages if prefix else ():
        named |= {
            f"{fact}:{tag}": f"{FACTS[fact]} in {language_name(tag)}" for fact in ("label", "lemmas", "definition")
        }
    return named


def _extended(kb: KnowledgeBase, asked: _Extension, lang: str) -> Json:
    kb.limits.require_batch(len(asked.ids))
    names, rows = _properties(kb, "all"), dict[str, Json]()
    for key in asked.ids:
        rows[key] = {}
        for column in asked.properties:
            limit = str(column.settings.get("limit") or 0)
            if not (limit.isascii() and limit.isdigit() and len(limit) < 10):
                raise InputError(f"The setting `limit` must be a whole number, not {limit[:20]!r}.")
            # One stale id must not cost the others their values.
            known = kb.index.find(key) is not None
            found = values(kb.synset(key, lang=str(column.settings.get("lang") or lang)), column.id) if known else []
            cells = found[: min(int(limit) or _MOST_VALUES, _MOST_VALUES)]
            rows[key][column.id] = [{"str": each} if isinstance(each, str) else _named(each) for each in cells]
    return {"meta": [{"id": each.id, "name": names.get(each.id, each.id)} for each in asked.properties], "rows": rows}


@_route("/properties")
def proposed(lang: str | None = None) -> Response:
    given = Parameters()
    limit = given.number("limit", 0, 1e9)
    listed = [{"id": key, "name": name} for key, name in _properties(current_kb()).items()]
    answer = {"type": given.get("type") or "", "properties": listed[: int(limit) if limit else None]}
    return json_response(answer | ({"limit": int(limit)} if limit else {}))


@_route("/suggest/<any(entity, type, property):what>")
def suggest(what: str, lang: str | None = None) -> Response:
    kb, given, lang = current_kb(), Parameters(), _language(lang)
    prefix, start = given.required("prefix"), int(given.number("cursor", 0, 1000) or 0)
    fixed = {"entity": {}, "type": KINDS, "property": {CONTEXT: "Any text about it"}}[what]
    fixed = fixed | _properties(kb, prefix) if what == "property" else fixed
    found: list[Json] = [
        {"id": key, "name": name} for key, name in fixed.items() if prefix.lower() in f"{key} {name}".lower()
    ]
    if what != "property":
        completed = [each.synset for each in kb.complete(prefix, lang, start + _SUGGESTIONS)]
        synsets = [
            each for each in dict.fromkeys(kb.search(prefix, lang) + completed) if what == "entity" or each.hyponyms()
        ]
        found += [{**_described(each), "notable": _types(each)} for each in synsets[: start + _SUGGESTIONS]]
    return json_response({"result": found[start : start + _SUGGESTIONS]})


@_route("/preview")
def preview(lang: str | None = None) -> Response:
    return page("preview.html", synset=current_kb().synset(Parameters().required("id"), lang=_language(lang)))
