"""Parallel text."""

from flask import Blueprint, Response, request

from shinar.api.parallel import answer
from shinar.server.current import current_kb
from shinar.server.responses import json_response

blueprint = Blueprint("parallel", __name__)


@blueprint.post("/api/project")
def project() -> Response:
    kb = current_kb()
    return json_response(answer(kb.disambiguator, request.get_data(), kb.limits))
