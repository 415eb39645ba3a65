"""What an IRI resolves to: its own triples, the links to it, and its neighbours' labels."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pyoxigraph as ox

from shinar.ontology.iris import unslug
from shinar.release.names import NameIndex
from shinar.sparql.formats import TABLE_FORMATS
from shinar.sparql.pool import QueryPool
from shinar.sparql.protocol import Job
from shinar.sparql.store import Store

PAGE = 1000

# The links up to a node, which the first page has in full however many others there are.
_ESSENTIAL = {"synset": "ontolex:isLexicalizedSenseOf", "sense": "ontolex:sense"}
_NAMED_BY = {"category": "rdfs:label", "source": "dcterms:title", "lexicon": "dcterms:title"}


class Description(NamedTuple):
    # Empty if there is no such node or page.
    quads: list[ox.Quad]
    more: bool


def describe(store: Store, queries: QueryPool, index: NameIndex, path: str, page: int, lang: str) -> Description:
    try:
        node = store.node(path)
    except ValueError:
        return Description([], False)
    if "#" in path or next(store.about(node), None) is None:
        return Description([], False)
    collection = path.partition("/")[0]
    quads, essential = store.document(node) if page == 1 else [], _ESSENTIAL.get(collection)
    if essential and page == 1:
        quads += store.citing(node, essential)
    pattern = f"?s ?p {node} FILTER (?p != {store.term(essential)})" if essential else f"?s ?p {node}"
    if collection == "lexicon":
        pattern = f"{node} {store.term('lime:entry')} ?o BIND ({store.term('lime:entry')} AS ?p)"
    query = f"SELECT ?s ?p ?o {{ {pattern} }} LIMIT {PAGE + 1} OFFSET {(page - 1) * PAGE}"
    # Only the first page's cost is bounded.
    rows: Any = store.triples.query(query) if page == 1 else _confined(queries, query)
    links = [ox.Quad(subject or node, predicate, value or node) for subject, predicate, value in rows]
    quads = list(dict.fromkeys(quads + links[:PAGE]))
    return Description([*quads, *_labels(store, index, quads, node, lang)], len(links) > PAGE)


def _confined(queries: QueryPool, query: str) -> object:
    return ox.parse_query_results(queries.run(Job(query, TABLE_FORMATS["tsv"], None))[1], ox.QueryResultsFormat.TSV)


def _labels(store: Store, index: NameIndex, quads: list[ox.Quad], own: ox.NamedNode, lang: str) -> Iterator[ox.Quad]:
    preferred = store.term("skos:prefLabel")
    for node in dict.fromkeys(end for quad in quads for end in (quad.subject, quad.object)):
        if not isinstance(node, ox.NamedNode) or node == own or "#" in node.value:
            continue
        collection, _, rest = node.value.removeprefix(store.base_iri).partition("/")
        if collection == "entry":
            tag, _, name = rest.partition("/")
            yield ox.Quad(node, store.term("rdfs:label"), ox.Literal(unslug(name[:-2]), language=tag))
        elif collection in _NAMED_BY:
            yield from store.about(node, _NAMED_BY[collection])
        elif collection == "synset" and (synset := index.find(rest)) is not None:
            named = {tag: names for tag in (lang, "en") if (names := index.lemmas(synset, tag))}
            for tag, names in named.items() or list(index.lemmas_by_language(synset).items())[:1]:
                yield ox.Quad(node, preferred, ox.Literal(names[0], language=tag))
