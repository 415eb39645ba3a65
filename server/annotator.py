"""The page that annotates a text, and its downloads."""

import csv
import io

import msgspec
from flask import Blueprint, Response, request

from shinar.disambiguation.markup import Page
from shinar.disambiguation.request import Result, parse_choice, parse_request
from shinar.release.errors import TooLargeError
from shinar.server.current import current_kb
from shinar.server.protocols.nif import as_nif
from shinar.server.responses import json_response, page

blueprint = Blueprint("annotator", __name__)

_EXAMPLE = "He sat on the bank of the river and fished, while in London the bank raised its interest rates."
# A browser chokes on the page long before the disambiguator does on the text.
_LONGEST_TEXT = 200_000
_COLUMNS = ("start", "end", "text", "id", "label", "pos", "kind", "score", "gloss", "wikipedia", "iri")
_TYPES = {"json": "application/json", "csv": "text/csv", "ttl": "text/turtle"}


@blueprint.get("/annotate")
def annotate() -> Response:
    text, modes = request.args.get("text"), current_kb().disambiguator.modes("en")
    return page("annotate.html", text=_EXAMPLE if text is None else text, modes=modes, longest=_LONGEST_TEXT)


@blueprint.post("/annotate/text")
def visible_text() -> Response:
    """What the reader of an HTML file sees. The browser never parses the file."""
    html, limits = request.get_data(as_text=True), current_kb().limits
    if len(html) > limits.text_characters:
        raise TooLargeError(f"The file has {len(html):,} characters, over {limits.cite('text_characters')}.")
    return json_response({"text": Page(html).text})


@blueprint.post("/annotate/download")
def download() -> Response:
    kb, asked = current_kb(), parse_request(request.form.get("request", "").encode())
    name = parse_choice("format", request.form.get("format"), tuple(_TYPES)) or "json"
    result = kb.disambiguate(asked)
    content: str | bytes = msgspec.json.encode({"text": asked.text, **result})
    if name != "json":
        content = _csv(result) if name == "csv" else as_nif(kb, asked.text, result["annotations"])
    headers = {"Content-Disposition": f"attachment; filename=annotations.{name}"}
    return Response(content, headers=headers, mimetype=_TYPES[name])


def _csv(result: Result) -> str:
    # Without the mark, spreadsheets take it for another encoding. Where `;` separates, the quotes keep a cell whole.
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_COLUMNS)
    writer.writerows([_inert(annotation.get(name)) for name in _COLUMNS] for annotation in result["annotations"])
    return "\ufeff" + output.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet runs a cell that starts so."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
