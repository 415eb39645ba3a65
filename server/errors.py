"""Each error as one message: JSON under /api/, a page for a browser, and plain text elsewhere."""

from flask import Blueprint, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, RequestEntityTooLarge

from shinar.release import errors
from shinar.server.current import current_kb
from shinar.server.responses import json_response, page, wants_html
from shinar.sparql.pool import NotAcceptableError

blueprint = Blueprint("errors", __name__)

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
    return _message(error.description or error.name, error.code or 500)


def _message(text: str, status: int) -> Response:
    if request.path.startswith("/api/"):
        return json_response({"error": text}, status)
    if wants_html(request.environ):
        return page("error.html", status, message=text)
    return Response(text + "\n", status, mimetype="text/plain")
