"""RDF terms as a page shows them."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

import pyoxigraph as ox

from shinar.api import KnowledgeBase
from shinar.ontology.iris import unslug
from shinar.ontology.vocabulary import prefixes
from shinar.sparql.metadata import PREFIXES

_ARTICLE = re.compile(r"https://([a-z-]+)\.wikipedia\.org/wiki/(.+)")


class Shown(NamedTuple):
    text: str
    lang: str = ""
    # Below the server's root for our own IRIs, whatever base they were minted under.
    path: str = ""
    url: str = ""


class Terms:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._prefixes = prefixes(kb.base_iri) | PREFIXES

    def show(self, term: object) -> Shown:
        if isinstance(term, ox.Literal):
            return Shown(term.value, term.language or "")
        if not isinstance(term, ox.NamedNode):
            return Shown("" if term is None else str(term))
        iri = term.value
        if not iri.startswith(self._kb.base_iri):
            # A query can make any IRI, a javascript: one too.
            if article := _ARTICLE.fullmatch(iri):
                return Shown(f"Wikipedia ({article[1]}): {unquote(article[2]).replace('_', ' ')}", url=iri)
            return Shown(self._prefixed(iri), url=iri if iri.startswith(("http://", "https://")) else "")
        path = iri.removeprefix(self._kb.base_iri)
        return Shown(self._name(path) or self._prefixed(iri), path=quote(path, safe="/:#~"))

    def _prefixed(self, iri: str) -> str:
        found = ((prefix, iri.removeprefix(space)) for prefix, space in self._prefixes.items() if iri.startswith(space))
        return ":".join(next(found, (iri,)))

    def _name(self, path: str) -> str | None:
        index = self._kb.index
        match path.split("/"):
            case ["synset", synset_id] if (synset := index.find(synset_id)) is not None:
                return f"{index.label(synset, 'en')} ({synset_id})"
            case ["sense", lang, slug, synset_id]:
                return f"{unslug(slug)} ({lang}, {synset_id})"
            case ["category", _, name]:
                return unslug(name.removesuffix("-c"))
            case ["entry" | "source" | "lexicon", *rest]:
                return unslug("/".join(rest))
        return None
