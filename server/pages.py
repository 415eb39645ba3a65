"""The pages that are no IRI's: search, explore and about."""

from itertools import groupby

from flask import Blueprint, Response, request

from shinar.ontology.iris import lexicon_path, source_path
from shinar.server.current import current_kb
from shinar.server.resource_pages import relation_label
from shinar.server.responses import json_response, page, reader

blueprint = Blueprint("pages", __name__)

_EXAMPLES = {"bank": "en", "play": "en", "Lincoln": "en", "città": "it", "犬": "ja", "كتاب": "ar"}
_MOST_RESULTS, _SUGGESTIONS, _NEIGHBOURS = 150, 6, 12


@blueprint.get("/")
def search() -> Response:
    kb, seen, text = current_kb(), reader(), request.args.get("q", "").strip()[:300]
    if not text:
        examples = {word: lang for word, lang in _EXAMPLES.items() if lang in seen.languages and kb.search(word, lang)}
        return page("search.html", text="", examples=examples, synsets=len(kb.index.ids))
    elsewhere = [tag for tag in kb.languages_of(text) if tag != seen.lang]
    found, lang = kb.search(text, seen.lang), seen.lang
    if not found and elsewhere:
        lang = elsewhere.pop(0)
        found = kb.search(text, lang)
    near = [] if found else kb.corrections(text, lang, _SUGGESTIONS) + kb.complete(text, lang, _SUGGESTIONS)
    groups = [(pos, list(some)) for pos, some in groupby(found[:_MOST_RESULTS], key=lambda each: each.pos)]
    shown = [tag for tag in dict.fromkeys([seen.lang, *seen.others]) if tag != lang]
    values = {"groups": groups, "total": len(found), "lang": lang, "shown": shown, "elsewhere": elsewhere}
    return page("search.html", 200, text=text, near=list(dict.fromkeys(each.word for each in near)), **values)


@blueprint.get("/explore")
def explore() -> Response:
    kb, seen = current_kb(), reader()
    if key := request.args.get("id"):
        start = kb.synset(key, lang=seen.lang)
    else:
        start = next(iter(kb.search("dog")), kb.synset(kb.index.ids[0])).in_language(seen.lang)
    return page("explore.html", start=start)


@blueprint.get("/explore/neighbours")
def neighbours() -> Response:
    """The best-known few of each kind. Unlike the JSON API, this may change with the page that reads it."""
    kb, seen = current_kb(), reader()
    synset = kb.synset(request.args.get("id", ""), lang=seen.lang)
    groups = [
        {
            "relation": relation,
            "name": relation_label(kb, relation),
            "total": total,
            "members": [
                {"id": each.id, "kind": each.kind, **seen.label(each)._asdict(), "inferred": stated.is_inferred}
                for each, stated in zip(some, synset.provenance(relation, some), strict=True)
            ],
        }
        for relation, total, some in synset.neighbourhood(_NEIGHBOURS)
    ]
    about = {
        "id": synset.id,
        "kind": synset.kind,
        **seen.label(synset)._asdict(),
        "gloss": seen.gloss(synset)._asdict(),
    }
    return json_response({**about, "groups": groups})


@blueprint.get("/about")
def about() -> Response:
    kb = current_kb()
    info = kb.info()
    languages = sorted(info["languages"].items(), key=lambda pair: -pair[1]["senses"])
    sources = sorted(((each, kb.cited_by(each.id)) for each in kb.credits.values()), key=lambda pair: -pair[1])
    return page("about.html", about=info, counted=languages, sources=sources, paths=(lexicon_path, source_path))


@blueprint.get("/related")
def related() -> Response:
    kb, relation = current_kb(), request.args.get("relation", "")
    synset = kb.synset(request.args.get("id", ""), lang=reader().lang)
    start = max(0, request.args.get("start", 0, int))
    found = sorted(synset.related(relation), key=lambda each: -each.uses)
    some = found[start : start + _MOST_RESULTS]
    members = list(zip(some, synset.provenance(relation, some), strict=True))
    name = relation_label(kb, relation)
    return page("related.html", synset=synset, name=name, total=len(found), start=start, members=members)
