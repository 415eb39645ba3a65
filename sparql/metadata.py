"""What the dataset and its endpoint say of themselves: VoID, LIME and the service description."""

from collections.abc import Iterator
from typing import Any

import pyoxigraph as ox

from shinar.ontology.iris import DATASET_PATH, lexicon_path, source_path
from shinar.ontology.vocabulary import NAMESPACES
from shinar.release.manifest import Manifest
from shinar.release.names import NameIndex
from shinar.sparql.formats import GRAPH_FORMATS, TABLE_FORMATS
from shinar.sparql.statistics import TYPE, Statistics
from shinar.sparql.store import Store

PREFIXES = {
    "hydra": "http://www.w3.org/ns/hydra/core#",
    "sd": "http://www.w3.org/ns/sparql-service-description#",
    "void": "http://rdfs.org/ns/void#",
}
_VOCABULARIES = ("ontolex", "lime", "lexinfo", "skos", "wn", "dcterms", "shinar")


def term(name: str) -> ox.NamedNode:
    prefix, _, local = name.partition(":")
    return ox.NamedNode((PREFIXES.get(prefix) or NAMESPACES[prefix]) + local)


def _about(subject: ox.NamedNode, *facts: tuple[str, Any]) -> list[ox.Quad]:
    return [
        ox.Quad(subject, term(name), value if isinstance(value, ox.NamedNode | ox.Literal) else ox.Literal(value))
        for name, value in facts
    ]


def service_description(endpoint: str, base_iri: str) -> list[ox.Quad]:
    types = [ox.QueryResultsFormat.from_media_type(each) for each in TABLE_FORMATS.values()]
    formats = [*types, *map(ox.RdfFormat.from_media_type, GRAPH_FORMATS.values())]
    service, graphs = ox.NamedNode(endpoint), ox.NamedNode(f"{endpoint}#dataset")
    return _about(
        service,
        ("rdf:type", term("sd:Service")),
        ("sd:endpoint", service),
        ("sd:supportedLanguage", term("sd:SPARQL11Query")),
        *(("sd:resultFormat", ox.NamedNode(each.iri)) for each in formats if each),
        ("sd:defaultDataset", graphs),
    ) + _about(graphs, ("rdf:type", term("sd:Dataset")), ("sd:defaultGraph", ox.NamedNode(base_iri + DATASET_PATH)))


def dataset_description(store: Store, index: NameIndex, statistics: Statistics, manifest: Manifest) -> list[ox.Quad]:
    dataset, sources = store.node(DATASET_PATH), [store.node(source_path(each.id)) for each in manifest.sources]
    licences = {quad.object.value for each in sources for quad in store.about(each, "dcterms:license")}  # type: ignore[union-attr]
    classes = statistics.predicates[TYPE].common
    quads = _about(
        dataset,
        ("rdf:type", term("void:Dataset")),
        ("rdf:type", term("sd:Graph")),
        ("dcterms:title", ox.Literal("Shinar, a multilingual semantic network", language="en")),
        ("dcterms:issued", ox.Literal(manifest.built, datatype=term("xsd:dateTime"))),
        ("owl:versionInfo", manifest.release),
        ("void:sparqlEndpoint", store.node("sparql")),
        ("void:uriSpace", store.base_iri),
        ("void:exampleResource", ox.NamedNode(index.iri(int(index.uses.argmax())))),
        ("void:triples", statistics.triples),
        ("void:classes", len(classes)),
        ("void:properties", len(statistics.predicates)),
        *(("void:vocabulary", ox.NamedNode(store.prefixes[each])) for each in _VOCABULARIES),
        *(("dcterms:source", each) for each in sources),
        *(("dcterms:license", ox.NamedNode(each)) for each in sorted(licences)),
    )
    for link, name, facts in _parts(store, index, statistics):
        part = store.node(f"{DATASET_PATH}#{name}")
        quads += _about(dataset, (link, part)) + _about(part, *facts)
    for lang in index.header.languages:
        if lexicon := store.own(store.node(lexicon_path(lang))):
            quads += _about(dataset, ("void:subset", lexicon[0].subject)) + lexicon
    return quads


def _parts(store: Store, index: NameIndex, statistics: Statistics) -> Iterator[tuple[str, str, list[tuple[str, Any]]]]:
    for number, (kind, count) in enumerate(sorted(statistics.predicates[TYPE].common.items()), 1):
        facts = [("void:class", ox.NamedNode(kind[1:-1])), ("void:entities", count)]
        yield "void:classPartition", f"class-{number}", facts
    for number, (name, known) in enumerate(statistics.predicates.items(), 1):
        facts = [("void:property", ox.NamedNode(name)), ("void:triples", known.triples)]
        yield "void:propertyPartition", f"property-{number}", facts
    yield "void:subset", "synsets", [("rdf:type", term("ontolex:ConceptSet")), ("lime:concepts", len(index.ids))]
    for lang, language in index.header.languages.items():
        lexicon = store.node(lexicon_path(lang))
        for entries in map(int, store.values_of(lexicon, "lime:lexicalEntries")):
            facts = [
                ("rdf:type", term("lime:ConceptualizationSet")),
                ("lime:lexiconDataset", lexicon),
                ("lime:conceptualDataset", store.node(f"{DATASET_PATH}#synsets")),
                ("lime:lexicalEntries", entries),
                ("lime:concepts", language.synsets),
                ("lime:conceptualizations", language.senses),
                ("lime:avgAmbiguity", _decimal(language.senses / entries)),
                ("lime:avgSynonymy", _decimal(language.senses / language.synsets)),
            ]
            yield "void:subset", f"senses-{lang}", facts


def _decimal(number: float) -> ox.Literal:
    return ox.Literal(f"{number:.3f}", datatype=term("xsd:decimal"))
