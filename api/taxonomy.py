"""The two taxonomies: of synsets, with what was inferred and how, and of Wikipedia's categories."""

from itertools import islice
from typing import TYPE_CHECKING, Any

import pyoxigraph as ox

from shinar.api.answers import Category, Hypernym, Inference
from shinar.api.synset import Synset
from shinar.ontology.ids import titled_id
from shinar.ontology.iris import source_path, synset_path, unslug
from shinar.ontology.vocabulary import IS_A
from shinar.release.errors import NotFoundError

if TYPE_CHECKING:
    from shinar.api.knowledge_base import KnowledgeBase

# Of a list that may be very long, such as the hyponyms of "person".
SHOWN = 100


class Taxonomy:
    """`kb.taxonomy`. It needs the store."""

    def __init__(self, kb: "KnowledgeBase") -> None:
        self._kb = kb
        self._store = kb.store

    def hypernyms(self, synset: Synset) -> list[Hypernym[Synset]]:
        """What a synset is a kind or an instance of, surest first."""
        node = self._store.node(synset_path(synset.id))
        inferred = self._inferences(node)
        found = [
            Hypernym(self._kb.synset(iri, lang=synset.lang), relation, *inferred.get(iri, Inference()))
            for relation in IS_A
            for iri in self._store.values_of(node, f"wn:{relation}")
        ]
        return sorted(found, key=lambda each: -each.confidence)

    def lineage(self, synset: Synset) -> list[Hypernym[Synset]]:
        """The way up by each surest hypernym."""
        way: dict[Synset, Hypernym[Synset]] = {}
        while step := next((each for each in self.hypernyms(synset) if each.synset not in way), None):
            way[synset := step.synset] = step
        return list(way.values())

    def synset(self, name: str, lang: str = "en") -> Synset:
        """By an id or a Wikipedia title, or else a word's first meaning."""
        try:
            return self._kb.synset(name, lang=lang)
        except NotFoundError:
            if found := self._kb.synsets(name, lang):
                return found[0]
            raise NotFoundError(f"No synset has the id, the title or the name {name[:200]!r}.") from None

    def category(self, name: str, wiki: str | None = None) -> Category:
        """By its name, with or without "Category:". Without `wiki`, in the first Wikipedia that has it."""
        sources = (quad.subject for quad in self._store.citing(self._store.term("shinar:Source"), "rdf:type"))
        wikis = sorted(filter(None, (str(each)[:-1].partition("/source/wikipedia-")[2] for each in sources)))
        if not wikis:
            raise NotFoundError("This knowledge base has no categories, which come from a Wikipedia.")
        for each in (each for each in wikis if wiki in (None, each) and name.isprintable()):
            for title in (name, name.partition(":")[2]):
                found = Category(each, unslug(titled_id(each, title).split(":")[2][:-1]))
                if next(self._store.about(self._store.node(found.path)), None):
                    return found
        raise NotFoundError(f"There is no category {name[:200]!r} in Wikipedia ({wiki or ', '.join(wikis)})."[:400])

    def categories(self, synset: Synset) -> list[Category]:
        return [self._category(iri) for iri in self._store.values(synset.id, "dcterms:subject")]

    def category_lineage(self, category: Category) -> list[tuple[Category, Inference]]:
        """Its hypernym, that one's, and so on. A category has at most one, and they make no cycle."""
        way = []
        while above := self._inferences(self._store.node(category.path)):
            [(iri, inference)] = above.items()
            way.append((category := self._category(iri), inference))
        return way

    def subcategories(self, category: Category, limit: int = SHOWN) -> list[Category]:
        """Its hyponyms in the taxonomy, which are fewer than the categories that are filed under it."""
        return [self._category(iri) for iri in self._citing(category.path, "shinar:broaderCategory", limit)]

    def pages(self, category: Category, limit: int = SHOWN, *, lang: str = "en") -> list[Synset]:
        return [self._kb.synset(iri, lang=lang) for iri in self._citing(category.path, "dcterms:subject", limit)]

    def hyponyms(self, synset: Synset, limit: int = SHOWN) -> list[Synset]:
        found = self._citing(synset_path(synset.id), "skos:broader", limit)
        return [self._kb.synset(iri, lang=synset.lang) for iri in found]

    def to_dict(self, node: Synset | Category, *, lang: str = "en") -> dict[str, Any]:
        """A node's place in both taxonomies, as HTTP and the command line give it."""

        def brief(synset: Synset) -> dict[str, Any]:
            return {"id": synset.id, "label": synset.label()}

        def placed(category: Category) -> dict[str, Any]:
            way = [above._asdict() | how._asdict() for above, how in self.category_lineage(category)]
            return category._asdict() | {"lineage": way}

        def lineage(synset: Synset) -> list[dict[str, Any]]:
            return [each.to_dict() for each in self.lineage(synset)]

        if isinstance(node, Category):
            return placed(node) | {
                "subcategories": [each._asdict() for each in self.subcategories(node)],
                "pages": [
                    brief(page) | {"hypernyms": [each.to_dict() for each in self.hypernyms(page)]}
                    for page in self.pages(node, lang=lang)
                ],
            }
        return brief(node) | {
            "gloss": node.definition(),
            "hypernyms": [each.to_dict() | {"lineage": lineage(each.synset)} for each in self.hypernyms(node)],
            "hyponyms": list(map(brief, self.hyponyms(node))),
            "categories": list(map(placed, self.categories(node))),
        }

    def _citing(self, path: str, predicate: str, limit: int) -> list[str]:
        quads = islice(self._store.citing(self._store.node(path), predicate), limit)
        return sorted(str(quad.subject)[1:-1] for quad in quads)

    def _category(self, iri: str) -> Category:
        wiki, name = iri.removesuffix("-c").split("/")[-2:]
        return Category(wiki, unslug(name))

    def _inferences(self, node: ox.NamedNode) -> dict[str, Inference]:
        """By the hypernym's IRI."""
        store, found = self._store, {}
        for part in (ox.NamedNode(iri) for iri in store.values_of(node, "shinar:statement") if "#inferred" in iri):
            [above], [method], [confidence], [source] = (
                store.values_of(part, name)
                for name in ("rdf:object", "shinar:method", "shinar:confidence", "dcterms:source")
            )
            found[above] = Inference(method, float(confidence), source.removeprefix(store.base_iri + source_path("")))
        return found
