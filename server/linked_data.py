"""Every IRI that Shinar mints, as a page or as RDF."""

import re
from urllib.parse import quote, urlencode

import pyoxigraph as ox
from flask import Blueprint, Response, abort, request
from werkzeug.urls import iri_to_uri

from shinar.api import KnowledgeBase
from shinar.ontology.iris import COLLECTIONS, DATASET_PATH, synset_path
from shinar.release.errors import InputError, NotFoundError
from shinar.server.current import current_kb
from shinar.server.resource_pages import node_page, synset_page
from shinar.server.responses import HTML, negotiate
from shinar.sparql.formats import GRAPH_FORMATS, named_formats
from shinar.sparql.metadata import PREFIXES, term

blueprint = Blueprint("linked_data", __name__)

_SUFFIXES = {**GRAPH_FORMATS, "html": HTML}


@blueprint.get("/.well-known/void")
def void() -> Response:
    return Response(status=303, headers={"Location": f"../{DATASET_PATH}"})


@blueprint.get("/ontology")
@blueprint.get(f"/{DATASET_PATH}")
@blueprint.get(f"/<any(ontology, {DATASET_PATH}):collection>.<any{tuple(_SUFFIXES)}:rest>")
@blueprint.get(f"/<any{COLLECTIONS}:collection>/<path:rest>")
def resolve(collection: str = "", rest: str = "") -> Response:
    kb, path = current_kb(), request.path[1:]
    # No IRI of ours ends in one of these.
    stem, _, suffix = path.rpartition(".")
    path, suffix = (stem, suffix) if suffix in _SUFFIXES else (path, "")
    root, rest = "../" * path.count("/"), path.partition("/")[2]
    if collection == "synset" and (synset_id := kb.synset(rest).id) != rest:
        query = f"?{request.query_string.decode('latin-1')}" if request.query_string else ""
        moved = f"{root}{synset_path(synset_id)}{suffix and '.'}{suffix}{query}"
        return Response(status=301, headers={"Location": iri_to_uri(moved)})
    media_type = graph_type(suffix or request.args.get("format"))
    if media_type == HTML and collection == "synset":
        response = synset_page(kb, rest)
    else:
        response = _description(kb, path, media_type)
    response.vary.add("Accept")
    address = (root or "./") + quote(path, safe="/:~")
    others = ((name, kind) for name, kind in _SUFFIXES.items() if kind != media_type)
    links = [f'<{address}.{name}>; rel="alternate"; type="{kind}"' for name, kind in others]
    response.headers["Link"] = ", ".join([*links, *response.headers.getlist("Link")])
    # Weak, because the same tag goes with the gzipped bytes.
    response.add_etag(weak=True)
    response.make_conditional(request)
    return response


def graph_type(name: str | None, *, html: bool = True) -> str:
    offered = tuple(each for each in _SUFFIXES.values() if html or each != HTML)
    if name:
        if (media_type := HTML if name == "html" else named_formats(name)[1]) not in offered:
            raise InputError(f"There is no format {name[:40]!r}. Choose from: {', '.join(_SUFFIXES)}.")
        return str(media_type)
    return negotiate(offered) or abort(406, f"None of the accepted types is served. Accept: {', '.join(offered)}.")


def graph_response(quads: list[ox.Quad], media_type: str) -> Response:
    prefixes = current_kb().store.prefixes | PREFIXES
    content = ox.serialize(quads, format=ox.RdfFormat.from_media_type(media_type), prefixes=prefixes)
    return Response(content, mimetype=media_type)


def _description(kb: KnowledgeBase, path: str, media_type: str) -> Response:
    given = request.args.get("page", "1")
    if not re.fullmatch("[1-9][0-9]{0,8}", given):
        raise InputError(f"`page` must be a number from 1, not {given[:40]!r}.")
    number = int(given)
    quads, more = kb.describe(path, page=number, lang=request.args.get("lang", "en"))
    if not quads:
        missing = f"page {number} of" if number > 1 else "nothing at"
        raise NotFoundError(f"This knowledge base has {'no ' * (number > 1)}{missing} /{path[:300]}.")
    kept = {name: request.args[name] for name in ("format", "lang") if name in request.args}
    pages = {"prev": number - 1, "next": (number + 1) * more}
    turns = {rel: "?" + urlencode({**kept, "page": each}) for rel, each in pages.items() if each}
    if media_type == HTML:
        response = node_page(kb, path, quads, turns)
    else:
        if more:
            this = kb.store.node(f"{path}?page={number}" if number > 1 else path)
            quads.append(ox.Quad(this, term("hydra:next"), kb.store.node(f"{path}?page={number + 1}")))
        response = graph_response(quads, media_type)
    response.headers.setlist("Link", [f'<{address}>; rel="{rel}"' for rel, address in turns.items()])
    return response
