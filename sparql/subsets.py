"""The triples of some languages, or of the sources that have some licences."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import pyoxigraph as ox

from shinar.ontology.iris import sense_path, slug, source_path
from shinar.ontology.vocabulary import IS_A, RELATIONS
from shinar.release.automatic import FILLED_PREFIX
from shinar.release.errors import InputError
from shinar.sparql.statistics import Statistics
from shinar.sparql.store import Store

# Wikidata's claims that are also published as WordNet's relations.
_CLAIMS = {"instance_hypernym": "P31", "hypernym": "P279", "holo_part": "P361"}
_LANGUAGE_IN_PATH = re.compile(r"(?:sense|entry)/([^/]+)/|synset/[^#]*#(?:gloss|example)-(.+)-\d+$")


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _members(store: Store, kind: str) -> Iterator[Any]:
    return (quad.subject for quad in store.citing(store.term(kind), "rdf:type"))


def sources_under(store: Store, licences: Iterable[str]) -> set[ox.NamedNode]:
    """Each licence is given by its name, with any case and punctuation, or by its IRI."""
    holders: defaultdict[str, set[ox.NamedNode]] = defaultdict(set)
    names = set()
    for source in _members(store, "shinar:Source"):
        for iri in store.values_of(source, "dcterms:license"):
            names.update(labels := store.values_of(ox.NamedNode(iri), "rdfs:label"))
            for name in (iri, *labels):
                holders[_key(name)].add(source)
    if unknown := [each for each in licences if _key(each) not in holders]:
        raise InputError(f"No source has the licence {unknown[0][:80]!r}. They have: {'; '.join(sorted(names))}.")
    return {source for each in licences for source in holders[_key(each)]}


class Subset:
    """Iterates over its triples, each once. None stands for every language, or every source."""

    def __init__(
        self,
        store: Store,
        statistics: Statistics,
        languages: Collection[str] | None,
        sources: set[ox.NamedNode] | None,
        automatic: bool = True,
    ) -> None:
        self._store = store
        self._languages = languages
        self._all = set(_members(store, "shinar:Source"))
        self._sources = self._all if sources is None else sources
        if not automatic:
            self._sources = {each for each in self._sources if f"/{source_path(FILLED_PREFIX)}" not in each.value}
        self._automatic = automatic
        self._claims = [ox.NamedNode(each) for each in statistics.predicates if each.startswith(store.prefixes["wdt"])]
        self._source = store.term("dcterms:source")
        self._relations = {store.term(f"wn:{name}"): name for name in RELATIONS}

    def __iter__(self) -> Iterator[ox.Quad]:
        store = self._store
        yield from store.document(store.node("ontology"))
        yield from dict.fromkeys(quad for source in sorted(self._sources, key=str) for quad in store.document(source))
        for lexicon in _members(store, "lime:Lexicon"):
            yield from self._lexicon(lexicon)
        for synset in _members(store, "ontolex:LexicalConcept"):
            yield from self._synset(synset)
        files = store.triples.quads_for_pattern(None, store.term("foaf:page"), None, ox.DefaultGraph())
        for node in (*_members(store, "shinar:Category"), *{quad.subject for quad in files}):
            yield from (quads := self._node(node))
            # The statement of a category's hypernym.
            yield from (part for quad in quads if store.owns(quad) for part in store.about(quad.object))  # type: ignore[arg-type]
        if self._has("wikidata"):
            yield from (quad for claim in self._claims for quad in store.about(claim) if not self._foreign(quad.object))

    def _has(self, source_id: str) -> bool:
        return self._store.node(source_path(source_id)) in self._sources

    def _foreign(self, term: object) -> bool:
        if self._languages is None:
            return False
        if isinstance(term, ox.Literal):
            return bool(term.language) and term.language not in self._languages and "fonipa" not in str(term.language)
        found = _LANGUAGE_IN_PATH.match(getattr(term, "value", ""), len(self._store.base_iri))
        return bool(found and (found[1] or found[2]) not in self._languages)

    def _cited(self, quads: list[ox.Quad]) -> list[ox.Quad]:
        return [quad for quad in quads if quad.predicate != self._source or quad.object in self._sources]

    def _node(self, node: Any) -> list[ox.Quad]:
        """All of a node that stands or falls whole, or nothing."""
        quads = [] if self._foreign(node) else self._cited(list(self._store.about(node)))
        sourced = any(quad.predicate == self._source for quad in quads)
        return quads if sourced and not any(self._foreign(quad.object) for quad in quads) else []

    def _lexicon(self, lexicon: ox.NamedNode) -> Iterator[ox.Quad]:
        store, own = self._store, self._store.own(lexicon)
        if self._languages is not None and lexicon.value.rpartition("/")[2] not in self._languages:
            return
        if not any(quad.predicate == self._source for quad in self._cited(own)):
            return
        whole, counting = len(self._cited(own)) == len(own), store.term("lime:lexicalEntries")
        yield from (quad for quad in self._cited(own) if whole or quad.predicate != counting)
        for link in store.about(lexicon, "lime:entry"):
            if quads := self._entry(link.object):
                yield from (link, *quads)

    def _entry(self, entry: Any) -> list[ox.Quad]:
        store, kept, senses = self._store, list[ox.Quad](), 0
        sense, canonical, other = map(store.term, ("ontolex:sense", "ontolex:canonicalForm", "ontolex:otherForm"))
        for quad in store.about(entry):
            if quad.predicate in (sense, other):
                part = self._sense(quad.object) if quad.predicate == sense else self._node(quad.object)
                senses += bool(part) and quad.predicate == sense
                kept += [quad, *part] if part else []
            elif quad.predicate == canonical:
                # Its sources are its pronunciations', which do not say which is whose.
                form = list(store.about(quad.object))  # type: ignore[arg-type]
                written = store.about(quad.object, "ontolex:writtenRep")  # type: ignore[arg-type]
                kept += [quad, *(form if self._cited(form) == form else written)]
            else:
                kept.append(quad)
        return kept if senses else []

    def _sense(self, sense: Any) -> list[ox.Quad]:
        quads = self._node(sense)
        if not quads or self._sources == self._all:
            return quads
        store, wordnet = self._store, self._store.node(source_path("wordnet"))
        # A tagged corpus may be a source of it too.
        if not self._automatic and any(quad.predicate == store.term("shinar:automatic") for quad in quads):
            return []
        if wordnet not in self._sources and ox.Quad(sense, self._source, wordnet) in store.triples:
            wordnets = list(map(store.term, ("shinar:senseKey", "shinar:senseNumber", "shinar:count")))
            quads = [quad for quad in quads if quad.predicate not in wordnets]
        return [quad for quad in quads if quad.predicate not in self._relations or self._relation_is_kept(quad)]

    def _relation_is_kept(self, quad: Any) -> bool:
        store = self._store
        for link in store.citing(quad.subject, "rdf:subject"):
            ends = {each.object for each in store.about(link.subject)}  # type: ignore[arg-type]
            if quad.predicate in ends and quad.object in ends:
                return not self._sources.isdisjoint(ends)
        claim = _CLAIMS.get(self._relations[quad.predicate])
        claimed = claim and ox.Quad(quad.subject, store.term(f"wdt:{claim}"), quad.object) in store.triples
        return self._has("wikidata" if claimed else "wordnet")

    def _synset(self, synset: ox.NamedNode) -> Iterator[ox.Quad]:
        quads = self._cited([quad for quad in self._store.about(synset) if not self._foreign(quad.object)])
        parts = {quad: self._node(quad.object) for quad in quads if self._store.owns(quad)}
        for link, part in parts.items():
            yield from (link, *part) if part else ()
        quads = [quad for quad in quads if quad not in parts]
        if self._sources == self._all:
            yield from quads
            return
        glossed = {
            each.object for link, part in parts.items() if link.predicate.value.endswith("#gloss") for each in part
        }
        sources = [str(quad.object).rpartition("/")[2] for quad in quads if quad.predicate == self._source]
        yield from (quad for quad in quads if self._is_licensed(quad, glossed, sources))

    def _is_licensed(self, quad: Any, glossed: Collection[object], sources: list[str]) -> bool:
        """For a synset's triple that names no source of its own. `sources` are those of the synset that are kept."""
        store, value = self._store, quad.object
        if quad.predicate in self._relations:
            return self._relation_is_kept(quad)
        if quad.predicate in self._claims:
            return self._has("wikidata")
        match re.split("[#/]", quad.predicate.value)[-1]:
            case "type" | "identifier" | "partOfSpeech":
                return True
            case "definition":
                return value in glossed
            case "prefLabel":
                path = sense_path(value.language, slug(value.value), quad.subject.value.rpartition("/")[2])
                return any(each.object in self._sources for each in store.about(store.node(path), "dcterms:source"))
            case "broader":
                stated = (ox.Quad(quad.subject, store.term(f"wn:{name}"), value) for name in IS_A)
                return any(each in store.triples and self._relation_is_kept(each) for each in stated)
            case "depiction":
                return bool(self._node(value))
            case "wikiPageWikiLink" | "subject":
                return any(each.startswith("wikipedia-") for each in sources)
        return bool(sources)
