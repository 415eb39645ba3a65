"""The HTML of a synset's, an entry's or a sense's IRI, and of any other node's."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import pyoxigraph as ox
from flask import Response

from shinar.api import KnowledgeBase, Synset
from shinar.ontology.iris import entry_path, sense_path, slug, unslug
from shinar.release.errors import NotFoundError
from shinar.server.responses import page, reader
from shinar.server.terms import Shown, Terms
from shinar.sparql.formats import GRAPH_FORMATS
from shinar.sparql.store import Provenance

# Of each kind of relation, and of names whose sources are looked up.
_MOST_RELATED, _MOST_SOURCED = 48, 250
RELATION_NAMES = {
    "hypernym": "is a kind of",
    "instance_hypernym": "is an instance of",
    "hyponym": "has kinds",
    "instance_hyponym": "has instances",
    "holo_member": "is a member of",
    "holo_part": "is part of",
    "holo_substance": "is used to make",
    "mero_member": "has members",
    "mero_part": "has parts",
    "mero_substance": "is made of",
    "antonym": "opposite",
    "similar": "similar to",
    "also": "see also",
    "derivation": "related forms",
    "pertainym": "pertains to",
    "^pertainym": "its adjectives",
    "^entails": "is entailed by",
    "^causes": "is caused by",
    "^also": "is referred to by",
    "domain_topic": "topic",
    "domain_region": "region",
    "exemplifies": "usage",
    "has_domain_topic": "terms of this topic",
    "has_domain_region": "terms of this region",
    "is_exemplified_by": "terms of this usage",
    "link": "its article links to",
    "^link": "articles that link here",
}


class Group(NamedTuple):
    relation: str
    name: str
    total: int
    members: list[tuple[Synset, Provenance]]
    sources: list[str]


class Name(NamedTuple):
    lemma: str
    path: str
    sources: list[str]


def relation_label(kb: KnowledgeBase, relation: str) -> str:
    if name := RELATION_NAMES.get(relation):
        return name
    if relation.startswith("^"):
        return f"is the {relation_label(kb, relation[1:])} of"
    return kb.claim_labels.get(relation, relation) if relation.startswith("P") else relation


def synset_page(kb: KnowledgeBase, synset_id: str) -> Response:
    seen = reader()
    synset, terms = kb.synset(synset_id, lang=seen.lang), Terms(kb)
    translations, first = synset.translations(), list(dict.fromkeys([seen.lang, *seen.others, "en"]))
    names, sourced = {}, 0
    for lang in [*first, *(tag for tag in seen.languages if tag not in first)]:
        paths = {lemma: sense_path(lang, slug(lemma), synset_id) for lemma in translations.get(lang, ())}
        sourced += len(paths)
        known = sourced <= _MOST_SOURCED or lang in first
        names[lang] = [Name(lemma, path, kb.store.sources(path) if known else []) for lemma, path in paths.items()]
    groups = []
    for relation, total, some in synset.neighbourhood(_MOST_RELATED):
        members = list(zip(some, synset.provenance(relation, some), strict=True))
        sources = list(dict.fromkeys(source for _, stated in members for source in stated.sources))
        groups.append(Group(relation, relation_label(kb, relation), total, members, sources))
    label, path = seen.label(synset), synset.hypernym_paths()[0]
    above = pairwise(path)
    return page(
        "synset.html",
        synset=synset,
        label=label,
        sounds=kb.store.sense(synset_id, label.lang, label.text).pronunciations,
        names={lang: some for lang, some in names.items() if some},
        sources_of={lang: [source for name in some for source in name.sources] for lang, some in names.items()},
        first=first,
        glosses=[each for lang in first for each in synset.glosses(lang)],
        examples=[each for lang in first for each in synset.glosses(lang, examples=True)],
        taxonomy=[(upper, lower.provenance("hypernym", [upper])[0]) for upper, lower in above],
        groups=groups,
        categories=[
            terms.show(ox.NamedNode(each.iri)) for each in kb.store.categories(synset_id) if each.lang in first
        ],
        links=[terms.show(ox.NamedNode(iri)) for iri in synset.links()],
        sources=kb.store.sources(f"synset/{synset_id}"),
        formats=GRAPH_FORMATS,
    )


def word_page(kb: KnowledgeBase, path: str, quads: list[ox.Quad]) -> Response:
    """An entry with all its senses, or one sense."""
    collection, lang, name, *cited = path.split("/")
    name, _, pos = (name, "", cited[0][-1]) if cited else name.rpartition("-")
    entry, lemma = entry_path(lang, name, pos), unslug(name)
    ids = cited or [each.rpartition("/")[2] for each in kb.store.values_of(kb.store.node(entry), "ontolex:sense")]
    commonest = {each.id: place for place, each in enumerate(kb.synsets(lemma, lang, pos))}
    ids.sort(key=lambda each: commonest.get(each, len(commonest)))
    written = (quad.object for quad in quads if quad.predicate == kb.store.term("ontolex:writtenRep"))
    terms = Terms(kb)
    related = [
        quad
        for quad in quads
        if quad.predicate.value.startswith(kb.store.prefixes["wn"]) and quad.subject == kb.store.node(path)
    ]
    return page(
        "word.html",
        is_entry=collection == "entry",
        lemma=lemma,
        lang=lang,
        pos=pos,
        entry=entry,
        senses=[
            (kb.synset(each, lang=lang), kb.store.sense(each, lang, lemma), sense_path(lang, name, each))
            for each in ids
        ],
        forms=sorted({each.value for each in written if isinstance(each, ox.Literal)} - {lemma}),
        related=[
            (relation_label(kb, each.predicate.value.partition("#")[2]), terms.show(each.object)) for each in related
        ],
        formats=GRAPH_FORMATS,
    )


def node_page(kb: KnowledgeBase, path: str, quads: list[ox.Quad], turns: dict[str, str]) -> Response:
    if path.startswith(("entry/", "sense/")):
        if turns:
            raise NotFoundError(f"/{path} has only one page.")
        return word_page(kb, path, quads)
    terms, node = Terms(kb), kb.store.node(path)
    subjects: defaultdict[Shown, defaultdict[Shown, list[Shown]]] = defaultdict(lambda: defaultdict(list))
    incoming: defaultdict[Shown, list[Shown]] = defaultdict(list)
    for quad in quads:
        if str(quad.subject).partition("#")[0].rstrip(">") == f"<{node.value}":
            subjects[terms.show(quad.subject)][terms.show(quad.predicate)].append(terms.show(quad.object))
        elif quad.object == node:
            incoming[terms.show(quad.predicate)].append(terms.show(quad.subject))
    title = next(iter(kb.store.values_of(node, "dcterms:title")), terms.show(node).text)
    placed = {"wiki": path.split("/")[1], "category": title} if path.startswith("category/") else None
    return page(
        "resource.html",
        title=title,
        placed=placed,
        subjects=subjects,
        incoming=incoming,
        turns=turns,
        formats=GRAPH_FORMATS,
    )
