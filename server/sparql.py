"""The SPARQL 1.1 Protocol's query operation."""

from collections.abc import Iterable
from functools import cache
from itertools import islice
from urllib.parse import parse_qs
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import pyoxigraph as ox
from flask import Blueprint, Response, request
from werkzeug import Request
from werkzeug.exceptions import HTTPException, UnsupportedMediaType
from werkzeug.utils import get_content_type

from shinar.api import KnowledgeBase
from shinar.release.errors import InputError, RefusedError, ShinarError
from shinar.server.current import KB, current_kb
from shinar.server.errors import status_of
from shinar.server.gateway import HUNG_UP
from shinar.server.linked_data import graph_response, graph_type
from shinar.server.responses import FORMS, page, preferred, public_root, wants_html
from shinar.server.terms import Terms
from shinar.sparql import EXAMPLES
from shinar.sparql.babelnet_iris import with_our_iris
from shinar.sparql.formats import GRAPH_FORMATS, TABLE_FORMATS, named_formats
from shinar.sparql.guard import READ_ONLY
from shinar.sparql.metadata import service_description
from shinar.sparql.pool import Result
from shinar.sparql.protocol import BABELNET, Job

blueprint = Blueprint("sparql", __name__)

_TABLES, _GRAPHS = tuple(TABLE_FORMATS.values()), tuple(GRAPH_FORMATS.values())
_BABELNET_PATH = "/babelnet/sparql"
_FAILURE = "shinar.failure"
_ROWS_ON_A_PAGE = 1000
_EXAMPLE = """SELECT ?synset ?label ?definition WHERE {
  ?entry rdfs:label "bank"@en ; ontolex:sense/ontolex:isLexicalizedSenseOf ?synset .
  ?synset skos:prefLabel ?label ; skos:definition ?definition .
  FILTER (lang(?label) = "en" && lang(?definition) = "en")
}"""
_BABELNET_EXAMPLE = """SELECT ?synset ?gloss WHERE {
  ?entry rdfs:label "bank"@en ; lemon:sense/lemon:reference ?synset .
  ?synset bn-lemon:definition ?definition .
  ?definition lemon:language "EN" ; bn-lemon:gloss ?gloss .
}"""


class Shortcut:
    """Answers programs' queries ahead of Flask, whose contexts and routing cost as much as a look-up."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app = app

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        method = environ["REQUEST_METHOD"]
        asks = method == "POST" or (method == "GET" and environ["QUERY_STRING"].startswith("query="))
        if environ["PATH_INFO"] not in ("/sparql", _BABELNET_PATH) or not asks or wants_html(environ):
            return self._app(environ, start_response)
        asked, kb = Request(environ, populate_request=False), environ[KB]
        asked.max_content_length = asked.max_form_memory_size = kb.limits.body_megabytes << 20
        try:
            media_type, content = answer(kb, asked, *read_query(asked))
        except (ShinarError, HTTPException) as error:
            return self._app(environ | {_FAILURE: error}, start_response)
        headers = [("Content-Type", get_content_type(media_type, "utf-8")), ("Vary", "Accept")]
        if isinstance(content, bytes):
            start_response("200 OK", [*headers, ("Content-Length", str(len(content)))])
            return [content]
        start_response("200 OK", headers)
        return content


@blueprint.route("/sparql", methods=["GET", "POST"], strict_slashes=False)
@blueprint.route(_BABELNET_PATH, methods=["GET", "POST"], strict_slashes=False)
def endpoint() -> Response:
    if failure := request.environ.get(_FAILURE):
        raise failure
    kb, (query, fields) = current_kb(), read_query(request)
    if wants_html(request.environ) and not fields.keys() & {"format", "explain"}:
        response = _page(query, fields)
    elif query is None and request.method != "POST" and fields.keys() <= {"format"}:
        description = service_description(public_root() + "sparql", kb.base_iri)
        response = graph_response(description, graph_type(request.args.get("format"), html=False))
    else:
        media_type, content = answer(kb, request, query, fields)
        response = Response(content, mimetype=media_type)
    response.vary.add("Accept")
    return response


def read_query(asked: Request) -> tuple[str | None, dict[str, list[str]]]:
    """With all the request's fields."""
    posted = asked.mimetype if asked.method == "POST" else None
    try:
        encoded = asked.query_string + b"&" + asked.get_data() if posted == FORMS[0] else asked.query_string
        # Werkzeug's own parser is slower, and hides bytes that are not UTF-8.
        fields = parse_qs(encoded.decode(), keep_blank_values=True, errors="strict")
        body = [asked.get_data().decode("utf-8-sig")] if posted == "application/sparql-query" else []
    except UnicodeDecodeError as error:
        raise InputError("The query is not UTF-8 text.") from error
    for name, values in asked.form.lists() if posted == FORMS[1] else ():
        fields.setdefault(name, []).extend(values)
    if posted == "application/sparql-update" or "update" in fields:
        raise RefusedError(READ_ONLY)
    if posted not in (None, *FORMS) and not body:
        raise UnsupportedMediaType(f"POST a query as application/sparql-query, or as {FORMS[0]} with a field `query`.")
    if len(queries := fields.get("query", []) + body) > 1:
        raise InputError(f"The request has {len(queries)} queries. Send one at a time.")
    return queries[0] if queries else None, fields


def answer(kb: KnowledgeBase, asked: Request, query: str | None, fields: dict[str, list[str]]) -> Result:
    if query is None:
        raise InputError("There is no query. Send it as the parameter `query`, or as application/sparql-query.")
    name, accept = fields.get("format", [""])[0], asked.environ.get("HTTP_ACCEPT", "")
    table, graph = named_formats(name) if name else (None, None)
    if name and not (table or graph):
        raise InputError(f"There is no format {name[:40]!r}. Choose from: {', '.join(TABLE_FORMATS | GRAPH_FORMATS)}.")
    job = _job(kb, asked, query, table or preferred(accept, _TABLES), graph or preferred(accept, _GRAPHS), fields)
    return kb.queries.stream(job, asked.environ.get(HUNG_UP, bool))


def _job(
    kb: KnowledgeBase, asked: Request, query: str, table: str | None, graph: str | None, fields: dict[str, list[str]]
) -> Job:
    explain = fields.get("explain", [""])[0].lower() not in ("", "0", "false")
    if asked.path.startswith(_BABELNET_PATH):
        # The graph that its clients name is our default one.
        within = len(query) <= kb.limits.query_characters
        return Job(with_our_iris(query, kb.index) if within else query, table, graph, explain=explain, model=BABELNET)
    default, named = (list(filter(None, fields.get(key, ()))) for key in ("default-graph-uri", "named-graph-uri"))
    return Job(query, table, graph, default, named, explain)


def _page(query: str | None, fields: dict[str, list[str]]) -> Response:
    if query is None:
        return _editor(query=_BABELNET_EXAMPLE if request.path.startswith(_BABELNET_PATH) else _EXAMPLE)
    kb = current_kb()
    try:
        job = _job(kb, request, query, TABLE_FORMATS["json"], GRAPH_FORMATS["ttl"], fields)
        result = kb.queries.stream(job, request.environ.get(HUNG_UP, bool))
        if not isinstance(content := result.content, bytes):
            content.close()
            raise InputError("The result is too long for a page. Add a LIMIT, or `format=csv` to the request.")
    except ShinarError as error:
        return _editor(status_of(error), query=query, message=str(error))
    if result.media_type == GRAPH_FORMATS["ttl"]:
        return _editor(query=query, text=content.decode())
    table = ox.parse_query_results(content, ox.QueryResultsFormat.JSON)
    if isinstance(table, ox.QueryBoolean):
        return _editor(query=query, text=str(bool(table)).lower())
    terms = Terms(kb)
    rows = [[terms.show(term) for term in solution] for solution in islice(table, _ROWS_ON_A_PAGE)]
    more = next(table, None) is not None
    return _editor(query=query, heads=[each.value for each in table.variables], rows=rows, more=more)


def _editor(status: int = 200, **values: object) -> Response:
    kb = current_kb()
    setup = {"base": kb.base_iri, "prefixes": kb.store.prefixes, "terms": kb.vocabulary, "examples": _examples()}
    if request.path.startswith(_BABELNET_PATH):
        setup |= {"terms": [], "examples": {"A word's glosses": _BABELNET_EXAMPLE}}
    return page("sparql.html", status, setup=setup, **values)


@cache
def _examples() -> dict[str, str]:
    """By their first line."""
    queries = [path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("*.rq"))]
    return {query.partition("\n")[0].strip("# ."): query for query in queries}
