"""The SPARQL 1.1 Protocol's query operation."""

from itertools import islice

import pyoxigraph as ox
from flask import Blueprint, Response, abort, request

from shinar.release.errors import InputError, RefusedError, ShinarError
from shinar.server.current import current_kb
from shinar.server.errors import status_of
from shinar.server.responses import negotiate, page, wants_html
from shinar.server.terms import Terms
from shinar.sparql.formats import GRAPH_FORMATS, TABLE_FORMATS, named_formats
from shinar.sparql.guard import READ_ONLY
from shinar.sparql.protocol import Job

blueprint = Blueprint("sparql", __name__)

_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")
_ROWS_ON_A_PAGE = 1000
_EXAMPLE = """SELECT ?synset ?label ?definition WHERE {
  ?entry rdfs:label "bank"@en ; ontolex:sense/ontolex:isLexicalizedSenseOf ?synset .
  ?synset skos:prefLabel ?label ; skos:definition ?definition .
  FILTER (lang(?label) = "en" && lang(?definition) = "en")
}"""


@blueprint.route("/sparql", methods=["GET", "POST"])
def endpoint() -> Response:
    query = _query()
    name = request.values.get("format")
    if query is not None and request.values.get("explain", "").lower() not in ("", "0", "false"):
        response = Response(current_kb().explain(query), mimetype="text/plain")
    elif not name and wants_html():
        response = _page(query)
    elif query is None:
        raise InputError("There is no query. Send it as the parameter `query`, or as application/sparql-query.")
    else:
        formats = named_formats(name) if name else (None, None)
        if name and formats == (None, None):
            raise InputError(
                f"There is no format {name[:40]!r}. Choose from: {', '.join(TABLE_FORMATS | GRAPH_FORMATS)}."
            )
        table, graph = (
            formats[0] or negotiate(TABLE_FORMATS.values()),
            formats[1] or negotiate(GRAPH_FORMATS.values()),
        )
        result = current_kb().queries.run(_job(query, table, graph))
        response = Response(result.content, mimetype=result.media_type)
    response.vary.add("Accept")
    return response


def _query() -> str | None:
    if request.mimetype == "application/sparql-update" or "update" in request.values:
        raise RefusedError(READ_ONLY)
    queries = request.values.getlist("query")
    if request.method == "POST" and request.mimetype == "application/sparql-query":
        try:
            queries.append(request.get_data().decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            raise InputError("The query is not UTF-8 text.") from error
    elif request.method == "POST" and request.mimetype not in _FORMS:
        abort(415, f"POST a query as application/sparql-query, or as {_FORMS[0]} with the field `query`.")
    if len(queries) > 1:
        raise InputError(f"The request has {len(queries)} queries. Send one at a time.")
    return queries[0] if queries else None


def _job(query: str, table: str | None, graph: str | None) -> Job:
    default, named = (list(filter(None, request.values.getlist(f"{kind}-graph-uri"))) for kind in ("default", "named"))
    return Job(query, table, graph, default, named)


def _page(query: str | None) -> Response:
    if query is None:
        return page("sparql.html", query=_EXAMPLE)
    kb = current_kb()
    try:
        media_type, content = kb.queries.run(_job(query, TABLE_FORMATS["json"], GRAPH_FORMATS["ttl"]))
    except ShinarError as error:
        return page("sparql.html", status_of(error), query=query, message=str(error))
    if media_type == GRAPH_FORMATS["ttl"]:
        return page("sparql.html", query=query, text=content.decode())
    result = ox.parse_query_results(content, ox.QueryResultsFormat.JSON)
    if isinstance(result, ox.QueryBoolean):
        return page("sparql.html", query=query, text=str(bool(result)).lower())
    terms = Terms(kb)
    rows = [[terms.show(term) for term in solution] for solution in islice(result, _ROWS_ON_A_PAGE)]
    more = next(result, None) is not None
    return page("sparql.html", query=query, heads=[each.value for each in result.variables], rows=rows, more=more)
