"""Each error as one message: in its protocol's JSON, as a page for a browser, or as plain text."""

import re

from flask import Blueprint, Response, request
from werkzeug.exceptions import HTTPException, InternalServerError, MethodNotAllowed, NotFound, RequestEntityTooLarge

from shinar.release import errors
from shinar.server.current import current_kb
from shinar.server.responses import json_response, page, wants_html
from shinar.sparql.pool import NotAcceptableError

blueprint = Blueprint("errors", __name__)

_BABEL = re.compile(r"/v\d/")
_RECONCILE = re.compile(r"(/[\w-]+)?/reconcile(?!/preview)")
_STATUSES: dict[type, int] = {
    errors.InputError: 400,
    errors.RefusedError: 403,
    errors.NotFoundError: 404,
    NotAcceptableError: 406,
    errors.TooLargeError: 413,
    # The same query would fail again, so it is the request that must change.
    errors.LimitError: 422,
    errors.ShinarError: 500,
    errors.ReleaseError: 500,
    errors.NoStoreError: 404,
    errors.BusyError: 503,
}


def status_of(error: errors.ShinarError) -> int:
    return next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)


@blueprint.app_errorhandler(errors.ShinarError)
def _shinar_error(error: errors.ShinarError) -> Response:
    response = _message(str(error), status_of(error))
    if isinstance(error, errors.BusyError):
        response.headers["Retry-After"] = "5"
    return response


@blueprint.app_errorhandler(HTTPException)
def _http_error(error: HTTPException) -> Response:
    if isinstance(error, RequestEntityTooLarge):
        return _message(
            f"The request's body is over {current_kb().limits.cite('body_megabytes')}. Send it in parts.", 413
        )
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        response = _message(f"{request.path} takes {allowed}, not {request.method}.", 405)
        response.headers["Allow"] = allowed
        return response
    if isinstance(error, InternalServerError):
        return _message("Shinar met an error that it did not expect. The server's log has the details.", 500)
    if isinstance(error, NotFound) and request.url_rule is None:
        return _message(f"This server has no {request.path[:300]}.", 404)
    return _message(error.description or error.name, error.code or 500)


def _message(text: str, status: int) -> Response:
    if request.path.startswith(("/api/", "/explore/")):
        return json_response({"error": text}, status)
    if _BABEL.match(request.path):
        # BabelNet calls an unknown synset a bad request.
        return json_response({"message": text}, 400 if status == 404 and "id" in request.args else status)
    if _RECONCILE.match(request.path):
        return json_response({"status": "error", "message": text}, status)
    if wants_html(request.environ):
        return page("error.html", status, message=text)
    return Response(text + "\n", status, mimetype="text/plain")
