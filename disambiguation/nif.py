"""The NLP Interchange Format: texts and their mentions, in RDF."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import pyoxigraph as ox

from shinar.ontology.vocabulary import NAMESPACES
from shinar.release.errors import InputError

PREFIXES = {
    "nif": "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#",
    "itsrdf": "http://www.w3.org/2005/11/its/rdf#",
    "xsd": NAMESPACES["xsd"],
}
HEAD = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())
_NIF, _ITS = PREFIXES["nif"], PREFIXES["itsrdf"]
_TYPE = ox.NamedNode(NAMESPACES["rdf"] + "type")
_STRUCTURE = {_NIF + name for name in ("Context", "Sentence", "Paragraph", "Title", "Section")}


class Phrase(NamedTuple):
    node: Any
    start: int
    end: int
    # What the file links it to.
    identities: list[str]
    anchor: str | None


class Text(NamedTuple):
    node: Any
    text: str
    lang: str | None
    phrases: list[Phrase]


def read_texts(quads: Iterable[ox.Quad]) -> tuple[list[Text], list[Phrase]]:
    """And the phrases whose text is missing, of which published corpora have a few."""
    facts: defaultdict[Any, defaultdict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for quad in quads:
        if not isinstance(quad.object, ox.Triple):
            facts[quad.subject][quad.predicate.value.removeprefix(_NIF)].append(quad.object)
    texts = {
        node: Text(node, text.value, getattr(text, "language", None), [])
        for node, its in facts.items()
        for text in its["isString"][:1]
    }
    lost: list[Phrase] = []
    for node, its in facts.items():
        identities = [each.value for each in its[_ITS + "taIdentRef"]]
        is_structure = node in texts or any(each.value in _STRUCTURE for each in its[_TYPE.value])
        if not identities and (is_structure or not (its["referenceContext"] or its["anchorOf"])):
            continue
        bounds = [each.value.strip() for name in ("beginIndex", "endIndex") for each in its[name][:1]]
        if len(bounds) < 2 or not its["referenceContext"]:
            raise InputError(f"{node} lacks its nif:beginIndex, nif:endIndex or nif:referenceContext.")
        if not all(re.fullmatch("[0-9]{1,10}", each) for each in bounds):
            raise InputError(f"The nif:beginIndex and nif:endIndex of {node} must be whole numbers.")
        anchor = its["anchorOf"][0].value if its["anchorOf"] else None
        text = texts.get(its["referenceContext"][0])
        (text.phrases if text else lost).append(Phrase(node, int(bounds[0]), int(bounds[1]), identities, anchor))
    return list(texts.values()), lost


def _string(node: object, kind: str, start: int, end: int) -> str:
    bounds = f'nif:beginIndex "{start}"^^xsd:nonNegativeInteger ; nif:endIndex "{end}"^^xsd:nonNegativeInteger'
    return f"{node} a nif:{kind} , nif:RFC5147String , nif:String ;\n\t{bounds}"


def new_text(document: str, text: str) -> tuple[Text, str]:
    """With its Turtle. Terms write themselves, escapes and all."""
    node = ox.NamedNode(f"{document}#char=0,{len(text)}")
    return Text(
        node, text, None, []
    ), f"{_string(node, 'Context', 0, len(text))} ;\n\tnif:isString {ox.Literal(text)} .\n"


def new_phrase(text: Text, start: int, end: int) -> tuple[Any, str]:
    named = isinstance(text.node, ox.NamedNode)
    node = ox.NamedNode(f"{_stem(text)}#char={start},{end}") if named else ox.BlankNode()
    if node == text.node:
        # The whole text is one phrase, and a node cannot be both.
        node = ox.NamedNode(f"{_stem(text)}#offset_{start}_{end}")
    where = f"nif:anchorOf {ox.Literal(text.text[start:end])} ; nif:referenceContext {text.node}"
    return node, f"{_string(node, 'Phrase', start, end)} ;\n\t{where} .\n"


def _stem(text: Text) -> str:
    """Sentences of one document may each be a context, and their phrases must not share IRIs."""
    stem, _, fragment = text.node.value.partition("#")
    return str(stem if re.match(r"$|char=0,|offset_0_", fragment) else f"{stem}/{fragment}")


def linked(node: object, identity: str, confidence: float) -> str:
    return f'{node} itsrdf:taIdentRef <{identity}> ; itsrdf:taConfidence "{confidence}"^^xsd:double .\n'
