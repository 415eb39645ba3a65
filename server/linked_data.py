"""Every IRI that Shinar mints, as a page or as RDF."""

from collections import defaultdict
from urllib.parse import quote

import pyoxigraph as ox
from flask import Blueprint, Response, abort, request
from werkzeug.urls import iri_to_uri

from shinar.api import KnowledgeBase
from shinar.ontology.iris import COLLECTIONS, sense_path, slug, source_path, synset_path
from shinar.ontology.languages import language_name
from shinar.ontology.vocabulary import PARTS_OF_SPEECH
from shinar.release.errors import InputError, NotFoundError
from shinar.server.current import current_kb
from shinar.server.responses import HTML, negotiate, page
from shinar.server.terms import Shown, Terms
from shinar.sparql.formats import GRAPH_FORMATS, named_formats

blueprint = Blueprint("linked_data", __name__)

_SUFFIXES = {**GRAPH_FORMATS, "html": HTML}
_OFFERED = tuple(_SUFFIXES.values())
_ELSEWHERE = {
    "Wikipedia": "foaf:isPrimaryTopicOf",
    "same as": "skos:exactMatch",
    "categories": "dcterms:subject",
    "picture": "foaf:depiction",
    "sources": "dcterms:source",
}


@blueprint.get("/ontology")
@blueprint.get(f"/ontology.<any{tuple(_SUFFIXES)}:rest>")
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
    media_type = _media_type(suffix or request.args.get("format"))
    if media_type == HTML and collection == "synset":
        response = _synset_page(kb, rest)
    elif not (quads := kb.store.describe(path)):
        raise NotFoundError(f"This knowledge base has nothing at {request.path[:300]}.")
    elif media_type == HTML:
        response = _generic_page(kb, quads)
    else:
        content = ox.serialize(quads, format=ox.RdfFormat.from_media_type(media_type), prefixes=kb.store.prefixes)
        response = Response(content, mimetype=media_type)
    response.vary.add("Accept")
    address = (root or "./") + quote(path, safe="/:~")
    others = ((name, kind) for name, kind in _SUFFIXES.items() if kind != media_type)
    response.headers["Link"] = ", ".join(f'<{address}.{name}>; rel="alternate"; type="{kind}"' for name, kind in others)
    # Weak, because the same tag goes with the gzipped bytes.
    response.add_etag(weak=True)
    response.make_conditional(request)
    return response


def _media_type(name: str | None) -> str:
    if name:
        if not (media_type := HTML if name == "html" else named_formats(name)[1]):
            raise InputError(f"There is no format {name[:40]!r}. Choose from: html, {', '.join(GRAPH_FORMATS)}.")
        return media_type
    return negotiate(_OFFERED) or abort(
        406, f"None of the accepted types is served. Accept one of: {', '.join(_OFFERED)}."
    )


def _synset_page(kb: KnowledgeBase, synset_id: str) -> Response:
    synset, terms = kb.synset(synset_id), Terms(kb)
    # English first.
    translations = {"en": [], **synset.translations()}
    names = {
        lang: [(it, sense_path(lang, slug(it), synset_id)) for it in lemmas] for lang, lemmas in translations.items()
    }
    related = {
        name.replace("_", " "): [(kb.index.label(kb.index.resolve(each), "en"), synset_path(each)) for each in ids]
        for name, ids in kb.store.relations(synset_id, translations["en"]).items()
    }
    return page(
        "synset.html",
        synset=synset,
        pos=PARTS_OF_SPEECH[synset.pos],
        names=names,
        related=related,
        elsewhere={
            heading: [terms.show(ox.NamedNode(iri)) for iri in kb.store.values(synset_id, predicate)]
            for heading, predicate in _ELSEWHERE.items()
        },
        glosses=kb.store.glosses(synset_id, examples=False),
        examples=kb.store.glosses(synset_id, examples=True),
        source_path=source_path,
        language_name=language_name,
        formats=GRAPH_FORMATS,
    )


def _generic_page(kb: KnowledgeBase, quads: list[ox.Quad]) -> Response:
    terms = Terms(kb)
    subjects: defaultdict[Shown, defaultdict[Shown, list[Shown]]] = defaultdict(lambda: defaultdict(list))
    for quad in quads:
        subjects[terms.show(quad.subject)][terms.show(quad.predicate)].append(terms.show(quad.object))
    return page("resource.html", title=next(iter(subjects)).text, subjects=subjects, formats=GRAPH_FORMATS)
