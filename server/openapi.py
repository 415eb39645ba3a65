"""Routes of the JSON API, each validated and described from its function's annotations."""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from importlib.metadata import version
from typing import Any, NamedTuple, TypeVar, get_origin, get_type_hints

import msgspec
from flask import Blueprint, Response, request

from shinar.api.wire import Failure
from shinar.disambiguation.request import parse_json
from shinar.release.errors import InputError
from shinar.server.responses import json_response

View = TypeVar("View", bound=Callable[[Any], Any])

_ABOUT = "Every call also takes `?automatic=false`, which leaves out the senses that gap filling made."
_FAILURES = {
    "400": "A malformed request, or an unknown language, mode or relation.",
    "404": "An unknown id, or a knowledge base that lacks what is needed.",
    "413": "A request over a limit, which the message names.",
}


class Operation(NamedTuple):
    method: str
    path: str
    summary: str
    asked: Any
    answered: Any
    example: object


OPERATIONS: list[Operation] = []


def operation(blueprint: Blueprint, method: str, path: str, example: object = None) -> Callable[[View], View]:
    """For a function from a Struct to what JSON can hold. GET fills the Struct from the query, and POST from JSON."""

    def register(function: View) -> View:
        asked, answered = get_type_hints(function).values()
        OPERATIONS.append(Operation(method, path, inspect.getdoc(function) or "", asked, answered, example))

        @wraps(function)
        def view() -> Response:
            # The body is JSON whatever its type says: curl calls it a form unless told otherwise.
            return json_response(
                function(parameters(asked) if method == "GET" else parse_json(request.get_data(), asked))
            )

        blueprint.add_url_rule(path, view_func=view, methods=[method])
        return function

    return register


@cache
def _lists(shape: Any) -> set[str]:
    return {name for name, kind in get_type_hints(shape).items() if get_origin(kind) is list}


def parameters(shape: Any) -> Any:
    given: dict[str, Any] = request.args.to_dict()
    for name in _lists(shape) & given.keys():
        given[name] = [item for listed in request.args.getlist(name) for item in listed.split(",") if item]
    try:
        return msgspec.convert(given, shape, strict=False)
    except msgspec.ValidationError as error:
        cause = str(error).replace("Object missing required field", "it lacks").replace("`$.", "`")
        raise InputError(f"The request's parameters are wrong: {cause[:300]}.") from error


@cache
def description() -> dict[str, Any]:
    shapes = [Failure, *(shape for each in OPERATIONS for shape in (each.asked, each.answered))]
    references, schemas = msgspec.json.schema_components(shapes, ref_template="#/components/schemas/{name}")

    def content(shape: Any, **more: object) -> dict[str, Any]:
        return {"content": {"application/json": {"schema": references[shapes.index(shape)], **more}}}

    paths: dict[str, Any] = {}
    for method, path, summary, asked, answered, example in OPERATIONS:
        failures = {status: {"description": cause, **content(Failure)} for status, cause in _FAILURES.items()}
        about: dict[str, Any] = {
            "operationId": path.removeprefix("/api/").replace("/", "-") + f"-{method.lower()}" * (path in paths),
            "summary": summary,
            "responses": {"200": {"description": "The answer.", **content(answered)}, **failures},
        }
        if method == "GET":
            fields = schemas[asked.__name__]
            about["parameters"] = [
                {"name": name, "in": "query", "required": name in fields["required"], "schema": schema}
                for name, schema in fields["properties"].items()
            ]
        else:
            about["requestBody"] = {"required": True, **content(asked, example=example)}
        paths.setdefault(path, {})[method.lower()] = about
    return {
        "openapi": "3.1.0",
        "info": {"title": "Shinar", "version": version("shinar"), "description": _ABOUT},
        "paths": paths,
        "components": {"schemas": schemas},
    }
