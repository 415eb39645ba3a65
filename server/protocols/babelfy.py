"""Babelfy's HTTP API."""

from collections.abc import Iterator
from typing import Any

from flask import Blueprint, Response, request

from shinar.api import KnowledgeBase
from shinar.disambiguation.request import BABELFY, MOST_ALTERNATIVES, WIKIPEDIA, Annotation, Request
from shinar.release.errors import InputError
from shinar.server.current import current_kb
from shinar.server.front import ALWAYS_GZIP
from shinar.server.protocols.parameters import Parameters
from shinar.server.responses import json_response

blueprint = Blueprint("babelfy", __name__)

_KINDS = {"ALL": None, "CONCEPTS": "concept", "NAMED_ENTITIES": "entity"}
_INVENTORIES = {"BN": None, "WN": "wordnet", "WIKI": "wikipedia"}
_NOUNS = {
    "STANDARD": None,
    "NOMINALIZE_ADJECTIVES": "adjectives",
    "INPUT_FRAGMENTS_AS_NOUNS": "all",
    "CHAR_BASED_TOKENIZATION_ALL_NOUN": "all",
}
# Their characters are tokens anyway.
_UNSPACED = ("zh", "ja", "th", "lo", "km", "my", "yue", "lzh")
# With no back-off and no `th`, an answer must be likelier than not.
_THRESHOLD = 0.5


@blueprint.route("/v1/disambiguate", methods=["GET", "POST"])
def disambiguate() -> Response:
    request.environ[ALWAYS_GZIP] = True
    kb, given = current_kb(), Parameters()
    if given.truth("extAIDA"):
        raise InputError("`extAIDA` cannot be true: Shinar does not have AIDA's table of names.")
    backoff, dense = given.choice("MCS", ("ON", "OFF", "ON_WITH_STOPWORDS")), given.truth("dens")
    threshold, tagging = given.number("th", 0, 1), given.choice("posTag", _NOUNS)
    asked = Request(
        given.required("text"),
        given.get("lang"),
        given.get("mode") or (BABELFY if dense else None),
        inventory=_INVENTORIES[given.choice("annRes", _INVENTORIES)],
        kind=_KINDS[given.choice("annType", _KINDS)],
        partial=given.choice("match", ("PARTIAL_MATCHING", "EXACT_MATCHING")) == "PARTIAL_MATCHING",
        alternatives=MOST_ALTERNATIVES * (given.choice("cands", ("TOP", "ALL")) == "ALL"),
        threshold=_THRESHOLD * (backoff == "OFF") if threshold is None else threshold,
        backoff=backoff != "OFF",
        function_words=backoff == "ON_WITH_STOPWORDS",
        nouns=_NOUNS[tagging],
        densest=dense is not False,
        nested=True,
        details=True,
    )
    if asked.inventory == WIKIPEDIA and not kb.index.has_wikipedia:
        raise InputError("`annRes` cannot be WIKI: this knowledge base was built without Wikipedia.")
    result = kb.disambiguate(asked)
    if tagging.startswith("CHAR") and result["lang"] not in _UNSPACED:
        raise InputError(f"`posTag` can be {tagging} only for a language without spaces, such as ZH or JA.")
    return json_response([row for annotation in result["annotations"] for row in _rows(kb, annotation)])


def _rows(kb: KnowledgeBase, annotation: Annotation) -> Iterator[dict[str, Any]]:
    """Ends are inclusive."""
    (first, last), backed_off = annotation["tokens"], not annotation["score"]
    tokens, characters = {"start": first, "end": last}, {"start": annotation["start"], "end": annotation["end"] - 1}
    for meaning in (annotation, *annotation.get("alternatives", ())):
        best = meaning is annotation
        yield {
            "tokenFragment": tokens,
            "charFragment": characters,
            "babelSynsetID": meaning["id"],
            "DBpediaURL": (meaning["wikipedia"] and kb.dbpedia(meaning["id"])) or "",
            "BabelNetURL": meaning["iri"],
            "score": meaning["score"],
            "coherenceScore": annotation["coherence"] * best,
            "globalScore": annotation["relevance"] * best,
            "source": "MCS" if backed_off and best else "BABELFY",
        }
