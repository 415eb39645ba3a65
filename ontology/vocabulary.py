"""The namespaces and terms that Shinar publishes."""

from pathlib import Path

ONTOLOGY = Path(__file__).with_name("shinar.ttl")
SHAPES = Path(__file__).with_name("shapes.ttl")

NAMESPACES = {
    "dbo": "http://dbpedia.org/ontology/",
    "dbr": "http://dbpedia.org/resource/",
    "dcterms": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "ili": "http://ili.globalwordnet.org/ili/",
    "lexinfo": "http://www.lexinfo.net/ontology/3.0/lexinfo#",
    "lime": "http://www.w3.org/ns/lemon/lime#",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "wn": "https://globalwordnet.github.io/schemas/wn#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}

# Global WordNet's relations, by their names in the `wn` namespace.
RELATIONS = (
    "hypernym",
    "instance_hypernym",
    "hyponym",
    "instance_hyponym",
    "holo_member",
    "holo_part",
    "holo_substance",
    "mero_member",
    "mero_part",
    "mero_substance",
    "antonym",
    "similar",
    "also",
    "attribute",
    "entails",
    "causes",
    "derivation",
    "pertainym",
    "participle",
    "domain_topic",
    "domain_region",
    "exemplifies",
    "has_domain_topic",
    "has_domain_region",
    "is_exemplified_by",
)
IS_A = ("hypernym", "instance_hypernym")
_PAIRED = {
    "hypernym": "hyponym",
    "instance_hypernym": "instance_hyponym",
    "holo_member": "mero_member",
    "holo_part": "mero_part",
    "holo_substance": "mero_substance",
    "domain_topic": "has_domain_topic",
    "domain_region": "has_domain_region",
    "exemplifies": "is_exemplified_by",
    **{name: name for name in ("antonym", "similar", "attribute", "derivation")},
}
INVERSES = _PAIRED | {inverse: name for name, inverse in _PAIRED.items()}


def prefixes(base_iri: str) -> dict[str, str]:
    """Every prefix that a query may use without declaring it."""
    return {**NAMESPACES, "shinar": f"{base_iri}ontology#", "synset": f"{base_iri}synset/"}
