"""Look-ups in the store. Each is bounded by the node's own size, so they run in the calling process."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, cast

import msgspec
import pyoxigraph as ox

from shinar.ontology.iris import entry_path, lexicon_path, sense_path, slug, synset_path
from shinar.ontology.vocabulary import prefixes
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


class Gloss(msgspec.Struct, frozen=True):
    text: str
    lang: str
    sources: list[str]


class Sense(msgspec.Struct, frozen=True):
    """A word in one of its meanings."""

    lemma: str
    lang: str
    synset: str
    iri: str
    sources: list[str]
    # Its place among the synset's names, and among the word's meanings if a source orders those.
    rank: int
    number: int | None
    # How often it is tagged in text.
    count: int
    key: str | None
    inexact: bool
    # In IPA.
    pronunciations: list[str]


class Picture(msgspec.Struct, frozen=True):
    url: str
    # It names the author and the licence.
    page: str
    sources: list[str]


class Provenance(NamedTuple):
    sources: list[str]
    # Of one that the build inferred.
    method: str | None = None
    confidence: float | None = None

    @property
    def is_inferred(self) -> bool:
        return self.method is not None


class Category(NamedTuple):
    name: str
    lang: str
    iri: str


def require_store(path: Path) -> None:
    if not path.is_dir():
        raise NoStoreError(
            "This knowledge base has no store. Its export alone can disambiguate, look words up and translate; "
            "SPARQL, sources and RDF need the whole release."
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

    def glosses(self, synset_id: str, lang: str, *, examples: bool) -> list[Gloss]:
        """In their sources' order."""
        glosses: list[Gloss] = []
        path = f"{synset_path(synset_id)}#{'example' if examples else 'gloss'}-{lang}"
        while facts := self._facts(self.node(f"{path}-{len(glosses) + 1}")):
            glosses.append(Gloss(facts["value"][0], lang, self._sources(facts)))
        return glosses

    def sense(self, synset_id: str, lang: str, lemma: str) -> Sense:
        name = slug(lemma)
        facts = self._facts(node := self.node(sense_path(lang, name, synset_id)))
        sounds = self.values_of(self.node(entry_path(lang, name, synset_id[-1]) + "#form"), "ontolex:phoneticRep")
        return Sense(
            lemma=lemma,
            lang=lang,
            synset=synset_id,
            iri=node.value,
            sources=self._sources(facts),
            rank=int(facts["rank"][0]),
            number=int(facts["senseNumber"][0]) if "senseNumber" in facts else None,
            count=int(facts["count"][0]) if "count" in facts else 0,
            key=facts["senseKey"][0] if "senseKey" in facts else None,
            inexact="inexact" in facts,
            pronunciations=sounds,
        )

    def sources(self, path: str) -> list[str]:
        quads: Iterator[Any] = self.about(self.node(path), "dcterms:source")
        return sorted([quad.object.value.rpartition("/")[2] for quad in quads])

    def provenance(self, synset_id: str, relation: str, others: list[str]) -> list[Provenance]:
        """Either end may have stated it. With no statement it is WordNet's, or Wikidata's."""
        name = relation.removeprefix("^")
        if name == "link":
            return [
                Provenance([each for each in self.sources(synset_path(synset_id)) if "wikipedia" in each][:1])
            ] * len(others)
        if name.startswith("P"):
            return [Provenance(["wikidata"])] * len(others)
        own, found = self._statements(synset_id), []
        for other in others:
            both_wordnet = synset_id.startswith("wn:") and other.startswith("wn:")
            # Two of WordNet's synsets seldom have a statement, and looking costs more than the rest of a page.
            stated = own.get(other) or (not both_wordnet and self._statements(other).get(synset_id))
            found.append(stated or Provenance(["wordnet" if both_wordnet else "wikidata"]))
        return found

    def _statements(self, synset_id: str) -> dict[str, Provenance]:
        """By the synset at the other end."""
        found = {}
        for iri in self.values(synset_id, "shinar:statement"):
            facts = self._facts(ox.NamedNode(iri))
            confidence = float(facts["confidence"][0]) if "confidence" in facts else None
            stated = Provenance(self._sources(facts), facts["method"][0] if "method" in facts else None, confidence)
            found[facts["object"][0].rpartition("/")[2]] = stated
        return found

    def pictures(self, synset_id: str) -> list[Picture]:
        files = {url: self._facts(ox.NamedNode(url)) for url in self.values(synset_id, "foaf:depiction")}
        return [Picture(url, facts["page"][0], self._sources(facts)) for url, facts in files.items()]

    def categories(self, synset_id: str) -> list[Category]:
        nodes = map(ox.NamedNode, self.values(synset_id, "dcterms:subject"))
        labels: list[Any] = [quad for node in nodes for quad in self.about(node, "rdfs:label")]
        return [Category(quad.object.value, quad.object.language, quad.subject.value) for quad in labels]

    def label(self, node: ox.NamedNode, lang: str) -> str | None:
        labels: list[Any] = [quad.object for quad in self.about(node, "rdfs:label")]
        return next((each.value for each in labels if each.language == lang), None)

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

    def _facts(self, node: ox.NamedNode) -> dict[str, list[str]]:
        """By the last part of each predicate's name."""
        facts: dict[str, list[str]] = {}
        for quad in self.about(node):
            name = quad.predicate.value.rpartition("/")[2].rpartition("#")[2]
            facts.setdefault(name, []).append(cast(ox.Literal, quad.object).value)
        return facts

    def _sources(self, facts: dict[str, list[str]]) -> list[str]:
        return sorted(each.rpartition("/")[2] for each in facts.get("source", ()))
