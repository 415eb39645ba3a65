"""BabelNet's HTTP API, which is the same under each version's prefix."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any
from zlib import crc32

from flask import Blueprint, Response, abort, request

from shinar.api import KnowledgeBase, Synset
from shinar.ontology.iris import iri_path
from shinar.release.errors import InputError, NotFoundError
from shinar.release.names import fold
from shinar.server.current import current_kb
from shinar.server.front import ALWAYS_GZIP
from shinar.server.protocols.babelnet_terms import POS, WANTED_SOURCES, pointer, source_name
from shinar.server.protocols.parameters import Parameters
from shinar.server.responses import json_response
from shinar.sparql.store import Gloss, Sense

blueprint = Blueprint("babelnet", __name__)

Json = dict[str, Any]
# The release whose answers have these fields. Clients compare it with those that they know.
_VERSION = "V5_3"
VERSIONS = ("v5", "v6", "v7", "v8", "v9")


@blueprint.route(f"/<any{VERSIONS}:version>/<call>", methods=["GET", "POST"])
def dispatch(version: str, call: str) -> Response:
    request.environ[ALWAYS_GZIP] = True
    answer = _CALLS.get(call) or abort(404, f"There is no call {call[:40]!r}. Choose from: {', '.join(_CALLS)}.")
    return json_response(answer(current_kb(), Parameters()))


def _languages(kb: KnowledgeBase, given: Parameters, *names: str) -> list[str]:
    return list(dict.fromkeys(map(kb.index.language, given.listed(*names))))


def _targets(kb: KnowledgeBase, given: Parameters) -> list[str]:
    return _languages(kb, given, "targetLang", "filterLangs")


def _source_test(kb: KnowledgeBase, given: Parameters) -> Callable[[str], bool] | None:
    wanted = [each.upper() for each in given.listed("source")]
    for each in wanted:
        if not WANTED_SOURCES.fullmatch(each) and each not in map(source_name, kb.credits):
            raise InputError(f"There is no source {each[:40]!r}. Try WN, OMWN, WIKI, WIKIDATA, WIKT or OMWIKI.")
    if not wanted or "BABELNET" in wanted:
        return None
    return lambda source: any(name in (source, source.partition("_")[0]) for name in wanted)


def _searches(kb: KnowledgeBase, given: Parameters) -> list[tuple[str, str, str | None]]:
    """The word, with each language and part of speech."""
    lemma, languages = given.required("lemma", "word"), _languages(kb, given, "searchLang", "langs", "lang")
    if not languages:
        raise InputError("The parameter `searchLang` is missing.")
    kinds: Iterable[str | None] = dict.fromkeys(given.listed("pos")) or [None]
    return [(lemma, lang, pos) for lang in languages for pos in kinds]


def _synset_ids(kb: KnowledgeBase, given: Parameters) -> list[Json]:
    searches, is_wanted, _ = _searches(kb, given), _source_test(kb, given), _targets(kb, given)
    if is_wanted:
        senses = (sense for search in searches for sense in kb.senses(*search))
        ids = [it.synset for it in senses for each in it.sources if is_wanted(source_name(each, it.lang, it.inexact))]
    else:
        ids = [synset.id for search in searches for synset in kb.synsets(*search)]
    return list(map(_synset_id, dict.fromkeys(ids)))


def _senses(kb: KnowledgeBase, given: Parameters) -> list[Json]:
    targets, is_wanted, rows = _targets(kb, given), _source_test(kb, given), []
    for sense in (sense for search in _searches(kb, given) for sense in kb.senses(*search)):
        synset = kb.synset(sense.synset)
        for lang in targets or [sense.lang]:
            rows += _sense_rows(synset, [sense] if lang == sense.lang else synset.senses(lang))
    return [row for row in rows if not is_wanted or is_wanted(row["properties"]["source"])]


def _from_resource(kb: KnowledgeBase, given: Parameters) -> list[Json]:
    key, source = given.required("id").strip(), given.required("source").upper()
    lang, kinds = (_languages(kb, given, "searchLang", "lang") or ["en"])[0], given.listed("pos")
    if (numbering := given.get("wnVersion") or "WN_30").upper() != "WN_30":
        raise InputError(f"`wnVersion` cannot be {numbering[:20]!r}: the offsets that resolve are WN_30's.")
    if source not in ("WN", "WIKI", "WIKIRED", "WIKIDATA", "BABELNET"):
        raise InputError(f"`source` cannot be {source[:40]!r} here. Choose from: WN, WIKI, WIKIRED, WIKIDATA.")
    if source in ("WIKI", "WIKIRED"):
        key = f"https://{lang}.wikipedia.org/wiki/{iri_path(key)}"
    with suppress(NotFoundError):
        synset = kb.synset(key)
        return [_synset_id(synset.id)] if not kinds or POS[synset.pos] in map(str.upper, kinds) else []
    return []


def _synset(kb: KnowledgeBase, given: Parameters) -> Json:
    synset, targets = kb.synset(given.required("id")), _targets(kb, given) or ["en"]
    senses = {lang: _sense_rows(synset, synset.senses(lang)) for lang in targets}
    first = {lang: rows[0]["properties"]["idSense"] for lang, rows in senses.items() if rows}
    offsets = [synset.id] * synset.id.startswith("wn:")
    return {
        "senses": [row for rows in senses.values() for row in rows],
        "wnOffsets": [{"version": "WN_30", "id": each, "pos": POS[synset.pos], "source": "WN"} for each in offsets],
        "glosses": [_text(each, "gloss", first) for lang in targets for each in synset.glosses(lang)],
        "examples": [_text(each, "example", first) for lang in targets for each in synset.glosses(lang, examples=True)],
        "images": [
            {
                "name": each.url.rpartition("/")[2],
                "languages": [lang.upper() for lang in targets],
                "urlSource": source_name(each.sources[0]),
                "license": "OTHER",
                "thumbUrl": f"{each.url}?width=200",
                "url": each.url,
                "badImage": False,
            }
            for each in synset.pictures()
        ],
        "synsetType": "NAMED_ENTITY" if synset.kind == "entity" else "CONCEPT",
        "categories": [
            {"category": name.replace(" ", "_"), "language": lang.upper()}
            for lang in targets
            for name in synset.categories(lang)
        ],
        "translations": {},
        "domains": {},
        "lnToCompound": {},
        "lnToOtherForm": {},
        "filterLangs": [lang.upper() for lang in targets],
        "tags": [],
        "bkeyConcepts": False,
    }


def _edges(kb: KnowledgeBase, given: Parameters) -> list[Json]:
    steps = kb.network.edges(kb.synset(given.required("id")).number, ())
    common = {"weight": 0.0, "normalizedWeight": 0.0}
    return [{**pointer(relation), "target": kb.index.ids[target], **common} for relation, target in steps]


def _synset_id(synset_id: str) -> Json:
    return {"id": synset_id, "pos": POS[synset_id[-1]], "source": "BABELNET"}


def _text(gloss: Gloss, field: str, first_senses: dict[str, int]) -> Json:
    source, sense = source_name(gloss.sources[0], gloss.lang), first_senses.get(gloss.lang, 0)
    return {"source": source, "sourceSense": sense, "language": gloss.lang.upper(), field: gloss.text, "tokens": []}


def _sense_rows(synset: Synset, senses: list[Sense]) -> list[Json]:
    """BabelNet has a sense for each source, WordNet's first."""
    rows, own = [], _synset_id(synset.id)
    for sense in senses:
        lemma = sense.lemma.replace(" ", "_")
        for source in sorted(sense.sources, key=lambda each: each != "wordnet"):
            name = source_name(source, sense.lang, sense.inexact)
            title = name == "WIKI" and synset.wikipedia(sense.lang)
            properties = {
                "fullLemma": title.replace(" ", "_") if title and fold(title).startswith(fold(lemma)) else lemma,
                "simpleLemma": lemma,
                "lemma": {
                    "lemma": lemma,
                    "type": "POTENTIAL_NEAR_SYNONYM_OR_WORSE" if sense.inexact else "HIGH_QUALITY",
                },
                "source": name,
                "senseKey": (name == "WN" and sense.key) or sense.iri,
                "frequency": sense.count,
                "language": sense.lang.upper(),
                "pos": own["pos"],
                "synsetID": own,
                "translationInfo": "",
                "pronunciations": {"audios": [], "transcriptions": sense.pronunciations},
                "bKeySense": False,
                "idSense": crc32(f"{sense.lang} {lemma} {synset.id} {source}".encode()) >> 1,
                "tags": [],
            }
            if name == "WN":
                properties["wordNetSenseNumber"] = sense.number
                properties["wordNetOffset"] = synset.id.removeprefix("wn:")
                properties["wordNetSynsetPosition"] = sense.rank
            rows.append({"type": "WordNetSense" if name == "WN" else "BabelSense", "properties": properties})
    return rows


_CALLS: dict[str, Callable[[KnowledgeBase, Parameters], object]] = {
    "getVersion": lambda kb, _: {"version": _VERSION, "shinarRelease": kb.release},
    "getSynsetIds": _synset_ids,
    "getSynset": _synset,
    "getSenses": _senses,
    "getSynsetIdsFromResourceID": _from_resource,
    "getOutgoingEdges": _edges,
}
