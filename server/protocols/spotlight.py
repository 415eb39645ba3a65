"""DBpedia Spotlight's REST API. Its numbers are strings, and its clients rely on that."""

import re
from functools import lru_cache
from typing import Any

from flask import Blueprint, Response
from lxml import etree

from shinar.api import KnowledgeBase
from shinar.disambiguation.request import ARTICLE, Annotation, Request, Span
from shinar.release.errors import InputError
from shinar.server.current import current_kb
from shinar.server.protocols.nif import as_nif, identity, rdf_response
from shinar.server.protocols.parameters import Parameters
from shinar.server.responses import json_response, negotiate

blueprint = Blueprint("spotlight", __name__)

Json = dict[str, Any]

_CONFIDENCE = 0.5
_FORMATS = ("application/json", "text/xml", "application/xml", "text/turtle", "application/n-triples")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# DBpedia's and schema.org's common classes, by the WordNet synset above their members.
_TYPES = {
    "person.n.01": "DBpedia:Person,Schema:Person,DBpedia:Agent",
    "politician.n.02": "DBpedia:Politician",
    "athlete.n.01": "DBpedia:Athlete",
    "artist.n.01": "DBpedia:Artist",
    "writer.n.01": "DBpedia:Writer",
    "scientist.n.01": "DBpedia:Scientist",
    "organization.n.01": "DBpedia:Organisation,Schema:Organization,DBpedia:Agent",
    "company.n.01": "DBpedia:Company",
    "educational_institution.n.01": "DBpedia:EducationalInstitution",
    "location.n.01": "DBpedia:Place,Schema:Place,DBpedia:Location",
    "body_of_water.n.01": "DBpedia:BodyOfWater,DBpedia:Place,Schema:Place,DBpedia:Location",
    "geological_formation.n.01": "DBpedia:NaturalPlace,DBpedia:Place,Schema:Place,DBpedia:Location",
    "land.n.04": "DBpedia:Place,Schema:Place,DBpedia:Location",
    "administrative_district.n.01": "DBpedia:PopulatedPlace",
    "country.n.02": "DBpedia:Country,Schema:Country",
    "municipality.n.01": "DBpedia:Settlement",
    "city.n.01": "DBpedia:City,Schema:City",
    "river.n.01": "DBpedia:River",
    "building.n.01": "DBpedia:Building",
    "creation.n.02": "DBpedia:Work,Schema:CreativeWork",
    "writing.n.02": "DBpedia:WrittenWork,DBpedia:Work,Schema:CreativeWork",
    "movie.n.01": "DBpedia:Film,Schema:Movie",
    "software.n.01": "DBpedia:Software",
    "social_event.n.01": "DBpedia:Event,Schema:Event",
    "military_action.n.01": "DBpedia:MilitaryConflict,DBpedia:Event,Schema:Event",
    "animal.n.01": "DBpedia:Animal,DBpedia:Species",
    "plant.n.02": "DBpedia:Plant,DBpedia:Species",
    "disease.n.01": "DBpedia:Disease",
    "drug.n.01": "DBpedia:Drug",
    "compound.n.02": "DBpedia:ChemicalCompound",
    "food.n.01": "DBpedia:Food",
    "natural_language.n.01": "DBpedia:Language,Schema:Language",
    "sport.n.01": "DBpedia:Sport",
}
_KNOWN_TYPES = {each.lower(): each for listed in _TYPES.values() for each in listed.split(",")}


@blueprint.route("/rest/<any(annotate, spot, candidates):call>", methods=["GET", "POST"], strict_slashes=False)
@blueprint.route(
    "/<language:lang>/<any(annotate, spot, candidates):call>", methods=["GET", "POST"], strict_slashes=False
)
@blueprint.route("/<language:lang>/rest/<any(annotate, spot, candidates):call>", methods=["GET", "POST"])
def endpoint(call: str, lang: str | None = None) -> Response:
    kb, given = current_kb(), Parameters()
    for name in ("sparql", "url"):
        if given.get(name):
            raise InputError(f"`{name}` is refused: Shinar holds no copy of DBpedia, and fetches nothing.")
    given.choice("disambiguator", ("DEFAULT", "DOCUMENT"))
    text, spans = given.required("text"), None
    if given.choice("spotter", ("DEFAULT", "SPOTXMLPARSER")) != "DEFAULT":
        text, spans = _spots(text)
    confidence, support = given.number("confidence", 0, 1), given.number("support", -1, 2**31) or 0
    confidence = _CONFIDENCE if confidence is None else confidence
    policy, types = given.choice("policy", ("WHITELIST", "BLACKLIST")), set(map(_type, given.listed("types")))
    asked = Request(text, lang or given.get("lang"), given.get("mode"), spans, kind=ARTICLE)
    # Whether a word is a mention does not depend on how sure its sense is.
    asked.alternatives, asked.threshold = (0, 0.0) if call == "spot" else (1, confidence)
    found = []
    for annotation in kb.disambiguate(asked)["annotations"]:
        uses, its_types = _about(kb.release, annotation["id"])
        if uses >= support and (not types or types.isdisjoint(its_types.split(",")) == (policy == "BLACKLIST")):
            found.append((annotation, str(uses), its_types))
    media_type = negotiate(_FORMATS) or _FORMATS[0]
    if media_type in _FORMATS[3:]:
        return rdf_response(as_nif(kb, text, [each[0] for each in found]))
    if call == "annotate":
        echoed = {"confidence": confidence, "support": int(support), "types": given.get("types") or "", "sparql": ""}
        answer: Json = {"@text": text, **{f"@{name}": str(value) for name, value in echoed.items()}}
        answer |= {"@policy": policy.lower(), "Resources": [_resource(kb, *each) for each in found]}
    else:
        forms = [_surface_form(kb, call, *each) for each in found]
        answer = {"annotation": {"@text": text, **({"surfaceForm": forms} if forms else {})}}
    response = json_response(answer) if media_type == _FORMATS[0] else Response(_xml(answer), mimetype=media_type)
    response.headers["Vary"] = "Accept"
    return response


def _type(name: str) -> str:
    name = re.sub("^(dbo:|https?://dbpedia.org/ontology/)", "dbpedia:", name.lower())
    if not (known := _KNOWN_TYPES.get(name) or _KNOWN_TYPES.get(f"dbpedia:{name}")):
        raise InputError(f"Shinar cannot tell the type {name[:60]!r}. It can tell: {', '.join(_KNOWN_TYPES.values())}.")
    return known


@lru_cache(2)
def _typed(release: str) -> dict[int | None, list[str]]:
    return {current_kb().index.find(name): types.split(",") for name, types in _TYPES.items()}


@lru_cache(1 << 14)
def _about(release: str, synset_id: str) -> tuple[int, str]:
    """Its support and its types. Cached by the release's name, which keeps no release from being deleted."""
    synset, typed = current_kb().synset(synset_id), _typed(release)
    above = current_kb().network.ancestors(synset.number)
    return synset.uses, ",".join(dict.fromkeys(name for each in above for name in typed.get(each, ())))


def _second(annotation: Annotation) -> str:
    rivals = annotation["alternatives"]
    return str(round(rivals[0]["score"] / annotation["score"], 4) if rivals and annotation["score"] else 0.0)


def _resource(kb: KnowledgeBase, annotation: Annotation, support: str, types: str) -> Json:
    return {
        "@URI": identity(kb, annotation),
        "@support": support,
        "@types": types,
        "@surfaceForm": annotation["text"],
        "@offset": str(annotation["start"]),
        "@similarityScore": str(annotation["score"]),
        "@percentageOfSecondRank": _second(annotation),
    }


def _surface_form(kb: KnowledgeBase, call: str, annotation: Annotation, support: str, types: str) -> Json:
    form: Json = {"@name": annotation["text"], "@offset": str(annotation["start"])}
    if call == "candidates":
        form["resource"] = {
            "@label": annotation["wikipedia"] or annotation["label"],
            "@uri": identity(kb, annotation).partition("//dbpedia.org/resource/")[2] or annotation["id"],
            "@contextualScore": str(annotation["score"]),
            "@percentageOfSecondRank": _second(annotation),
            "@support": support,
            "@finalScore": str(annotation["score"]),
            "@types": types,
        }
    return form


def _spots(document: str) -> tuple[str, list[Span]]:
    try:
        root = etree.fromstring(document.encode(), etree.XMLParser(resolve_entities=False, no_network=True))
        bounds = [(int(each.attrib["offset"]), len(each.attrib["name"])) for each in root.iter("surfaceForm")]
        return str(root.attrib["text"]), [Span(start, start + length) for start, length in bounds]
    except (etree.XMLSyntaxError, KeyError, ValueError) as error:
        example = '<annotation text="In Berlin"><surfaceForm name="Berlin" offset="3"/></annotation>'
        raise InputError(f"With SpotXmlParser, `text` must be XML such as {example}.") from error


def _xml(answer: Json) -> bytes:
    def element(tag: str, fields: Json) -> etree._Element:
        made = etree.Element(tag)
        for name, value in fields.items():
            if name.startswith("@"):
                made.set(name[1:], _NOT_XML.sub(" ", value))
            elif name == "Resources":
                made.append(element(name, {"Resource": value}))
            else:
                made.extend(element(name, each) for each in (value if isinstance(value, list) else [value]))
        return made

    root = element("annotation", answer["annotation"]) if "annotation" in answer else element("Annotation", answer)
    return etree.tostring(root, xml_declaration=True, encoding="utf-8")
