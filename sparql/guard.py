"""Refuses what a read-only endpoint must never run. Parsing can crash, so this runs in a worker."""

import re
from collections.abc import Mapping
from functools import partial

import pyoxigraph as ox

from shinar.release.errors import RefusedError

READ_ONLY = "This endpoint is read-only: it runs SELECT, ASK, CONSTRUCT and DESCRIBE, and no updates."

_SERVICE = re.compile("service", re.IGNORECASE)
_SERVICE_CLAUSE = re.compile(r"service(?:\s*silent)?", re.IGNORECASE)
_UPDATE = re.compile(
    r"(?:\s++|#[^\r\n]*+|(?:base|prefix)[^<]*+<[^>]*+>)*+(?:insert|delete|load|clear|drop|create|copy|move|add|with)\b",
    re.IGNORECASE,
)


def parse_only(query: str, prefixes: Mapping[str, str], base_iri: str) -> list[ox.Variable]:
    """Its columns. Raises SyntaxError. Oxigraph parses only to run, so this runs the query on no data."""
    return getattr(ox.Store().query(query, prefixes=dict(prefixes), base_iri=base_iri), "variables", [])


def check(query: str, prefixes: Mapping[str, str], base_iri: str) -> None:
    """Raises RefusedError for an update or a SERVICE clause, and may raise SyntaxError.

    Oxigraph cannot turn SERVICE off, and its parser needs no word boundary around it, so no pattern finds the
    keyword. But a query that uses the word only in names and strings still parses when the word is misspelt.
    """
    if _UPDATE.match(query):
        raise RefusedError(READ_ONLY)
    if "service" not in query.lower():
        return

    parse = partial(parse_only, prefixes=prefixes, base_iri=base_iri)
    try:
        parse(_SERVICE.sub(lambda word: word[0][:2] + "q" + word[0][3:], query))
    except SyntaxError as error:
        try:
            # GRAPH has the same grammar, which tells a SERVICE clause from a mistake elsewhere.
            parse(_SERVICE_CLAUSE.sub("graph", query))
        except SyntaxError:
            raise error from None
        raise RefusedError("SERVICE is refused: this endpoint never calls other hosts.") from None
    except RuntimeError:
        # It parsed. The real run reports whatever else is wrong.
        return
