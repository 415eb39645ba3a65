"""Puts our IRIs and ids in the place of BabelNet's in a query."""

import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from shinar.ontology.iris import entry_path, lexicon_path, sense_path, slug, synset_path
from shinar.ontology.languages import language_tag
from shinar.release.errors import InputError, NotFoundError

if TYPE_CHECKING:
    # A worker imports this module, and numpy would double its start.
    from shinar.release.names import NameIndex

RESOURCES = "http://babelnet.org/rdf/"

_PREFIX = r"(?i:prefix)\s*+(?P<name>[\w-]*+):\s*+<(?P<space>[^<>\s]*+)>"
_TOKEN = re.compile(
    rf"""{_PREFIX}|(?P<dataset>(?i:from)\s*+<{RESOURCES[:-1]}/?>)|<(?P<iri>[^<>"\s]*+)>"""
    r"""|["'](?P<id>bn:\d{8}[nvar])["']|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|\#[^\n]*+"""
    r"|(?<![\w?$-])(?P<prefix>[\w-]*+):(?P<local>(?:[\w%:-]|\\.|\.(?=\w))*+)"
)
_SYNSET = r"s(?P<synset>\d{8}[nvar]|[a-z]+:.+?[nvar])"
_LANG = r"(?P<lang>[A-Z]{2,3})"
_RESOURCE = [
    re.compile(each)
    for each in (
        rf"{_SYNSET}(?:_Gloss(?P<gloss>\d+)_{_LANG})?",
        rf"(?P<lemma>.+)_{_LANG}/{_SYNSET}",
        rf"(?P<lemma>.+)_(?P<pos>[nvar])_{_LANG}(?P<form>/canonicalForm)?",
        rf"lexicon_{_LANG}",
    )
]


def with_our_iris(query: str, index: "NameIndex") -> str:
    """Raises InputError for a synset of BabelNet's that the user's own table lacks."""
    if "bn:" not in query and RESOURCES[:-1] not in query:
        return query
    spaces = {"bn": RESOURCES}

    def replaced(token: re.Match[str]) -> str:
        if token["space"] is not None:
            spaces[token["name"]] = token["space"]
        elif token["dataset"]:
            return ""
        elif token["id"]:
            return f'"{_our_id(token["id"], index)}"'
        iri = token["iri"] or spaces.get(token["prefix"], "") + (token["local"] or "").replace("\\", "")
        path = iri.startswith(RESOURCES) and _path(unquote(iri.removeprefix(RESOURCES)), index)
        return f"<{index.header.base_iri}{path}>" if path else token[0]

    return _TOKEN.sub(replaced, query)


def _our_id(given: str, index: "NameIndex") -> str:
    try:
        return index.ids[index.resolve(given)]
    except NotFoundError as error:
        raise InputError(str(error)) from error


def _path(name: str, index: "NameIndex") -> str | None:
    if len(name) > 1000 or not (found := next(filter(None, (each.fullmatch(name) for each in _RESOURCE)), None)):
        return None
    parts = found.groupdict("")
    lang, lemma = language_tag(parts["lang"]) or "und", slug(parts.get("lemma", "").replace("_", " "))
    if not (cited := parts.get("synset")):
        return entry_path(lang, lemma, parts["pos"]) + "#form" * bool(parts["form"]) if lemma else lexicon_path(lang)
    synset = _our_id(cited if ":" in cited else f"bn:{cited}", index)
    if lemma:
        return sense_path(lang, lemma, synset)
    return synset_path(synset) + (f"#gloss-{lang}-{parts['gloss']}" if parts["gloss"] else "")
