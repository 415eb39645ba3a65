"""Look-ups in the store. Each is bounded by the node's own size, so they run in the calling process."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, cast

import pyoxigraph as ox

from shinar.ontology.iris import lexicon_path, sense_path, slug, source_path, synset_path
from shinar.ontology.vocabulary import RELATIONS, prefixes
from shinar.release.errors import NoStoreError
from shinar.release.files import damaged

_DEFAULT = ox.DefaultGraph()
# These lead to the fragments of a document, such as an entry's forms.
_OWNING = (
    *("shinar:gloss", "shinar:example", "shinar:merge", "shinar:statement", "shinar:wordRelation"),
    *("ontolex:canonicalForm", "ontolex:otherForm", "dcterms:license"),
)
_OF_A_LEXICON = ("rdf:type", "dcterms:title", "lime:language", "lime:lexicalEntries", "dcterms:source")


class Merge(NamedTuple):
    ids: list[str]
    method: str
    confidence: float


class Gloss(NamedTuple):
    text: str
    lang: str
    sources: list[str]


def require_store(path: Path) -> None:
    if not path.is_dir():
        raise NoStoreError(
            "This knowledge base has no store. Its export alone can disambiguate, look words up and translate; "
            "SPARQL, relations and RDF need the whole release."
        )


def open_store(path: Path) -> ox.Store:
    require_store(path)
    try:
        return ox.Store.read_only(str(path))
    except (OSError, RuntimeError) as error:
        raise damaged(path, error) from error


class Store:
    def __init__(self, path: Path, base_iri: str) -> None:
        self.triples = open_store(path)
        self.base_iri = base_iri
        self.prefixes = prefixes(base_iri)
        self._terms: dict[str, ox.NamedNode] = {}
        self._owning = {self.term(name) for name in _OWNING}
        self._relations = {self.term(f"wn:{name}"): name for name in RELATIONS}

    def term(self, name: str) -> ox.NamedNode:
        """The node of a prefixed name such as `skos:definition`."""
        if name not in self._terms:
            prefix, _, local = name.partition(":")
            self._terms[name] = ox.NamedNode(self.prefixes[prefix] + local)
        return self._terms[name]

    def node(self, path: str) -> ox.NamedNode:
        return ox.NamedNode(self.base_iri + path)

    def about(self, node: ox.NamedNode, predicate: str | None = None) -> Iterator[ox.Quad]:
        return self.triples.quads_for_pattern(node, self.term(predicate) if predicate else None, None, _DEFAULT)

    def citing(self, node: ox.NamedNode, predicate: str) -> Iterator[ox.Quad]:
        return self.triples.quads_for_pattern(None, self.term(predicate), node, _DEFAULT)

    def own(self, node: ox.NamedNode) -> list[ox.Quad]:
        """A node's triples, less a lexicon's links to its entries."""
        if node.value.startswith(self.base_iri + lexicon_path("")):
            return [quad for predicate in _OF_A_LEXICON for quad in self.about(node, predicate)]
        return list(self.about(node))

    def owns(self, quad: ox.Quad) -> bool:
        return quad.predicate in self._owning

    def document(self, node: ox.NamedNode) -> list[ox.Quad]:
        """A node's own triples, and its fragments'."""
        quads = self.own(node)
        parts: list[Any] = [quad.object for quad in quads if self.owns(quad)]
        if node.value == self.base_iri + "ontology":
            parts = [quad.subject for quad in self.citing(node, "rdfs:isDefinedBy")]
        return quads + [quad for part in parts for quad in self.about(part)]

    def glosses(self, synset_id: str, *, examples: bool) -> list[Gloss]:
        """By language, and within one in their sources' order."""
        links = self.about(self.node(synset_path(synset_id)), "shinar:example" if examples else "shinar:gloss")
        nodes = [cast(ox.NamedNode, link.object) for link in links]
        glosses = []
        for node in sorted(nodes, key=lambda node: (node.value.rpartition("-")[0], len(node.value), node.value)):
            values = [quad.object for quad in self.about(node)]
            text = next(value for value in values if isinstance(value, ox.Literal))
            sources = [self._id(value, source_path("")) for value in values if isinstance(value, ox.NamedNode)]
            glosses.append(Gloss(text.value, text.language or "", sorted(sources)))
        return glosses

    def relations(self, synset_id: str, english: Iterable[str]) -> dict[str, list[str]]:
        """The ids of the related synsets, by relation. Antonyms and the like hold between its English words."""
        found: dict[str, set[str]] = {name: set() for name in RELATIONS}
        for path in (synset_path(synset_id), *(sense_path("en", slug(word), synset_id) for word in english)):
            for quad in self.about(self.node(path)):
                if name := self._relations.get(quad.predicate):
                    found[name].add(cast(ox.NamedNode, quad.object).value.rpartition("/")[2])
        return {name: sorted(ids - {synset_id}) for name, ids in found.items() if ids - {synset_id}}

    def narrower(self, synset_id: str) -> list[str]:
        quads = self.citing(self.node(synset_path(synset_id)), "skos:broader")
        return sorted(self._id(cast(ox.NamedNode, quad.subject), synset_path("")) for quad in quads)

    def values(self, synset_id: str, predicate: str) -> list[str]:
        """The texts or IRIs that a synset has for a property."""
        return self.values_of(self.node(synset_path(synset_id)), predicate)

    def merges(self, synset_id: str) -> list[Merge]:
        return [
            Merge(
                self.values_of(node, "shinar:joins"),
                self.values_of(node, "shinar:method")[0],
                float(self.values_of(node, "shinar:confidence")[0]),
            )
            for node in map(ox.NamedNode, self.values(synset_id, "shinar:merge"))
        ]

    def values_of(self, node: ox.NamedNode, predicate: str) -> list[str]:
        return sorted(cast(ox.Literal, quad.object).value for quad in self.about(node, predicate))

    def _id(self, node: ox.NamedNode, collection: str) -> str:
        return node.value.removeprefix(self.base_iri + collection)
