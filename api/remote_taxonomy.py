"""`kb.taxonomy` of a knowledge base on a server."""

from typing import TYPE_CHECKING

from shinar.api import wire
from shinar.api.answers import Category, Hypernym, Inference
from shinar.api.remote_synset import RemoteSynset

if TYPE_CHECKING:
    from shinar.api.remote import RemoteKnowledgeBase


class RemoteTaxonomy:
    """The methods are those of `Taxonomy`, and each is one request."""

    def __init__(self, kb: "RemoteKnowledgeBase") -> None:
        self._kb = kb

    def hypernyms(self, synset: RemoteSynset) -> list[Hypernym[RemoteSynset]]:
        return [self._hypernym(each, synset.lang) for each in self._node(synset)["hypernyms"]]

    def lineage(self, synset: RemoteSynset) -> list[Hypernym[RemoteSynset]]:
        surest = self._node(synset)["hypernyms"][:1]
        return [self._hypernym(step, synset.lang) for each in surest for step in (each, *each["lineage"])]

    def hyponyms(self, synset: RemoteSynset) -> list[RemoteSynset]:
        return [RemoteSynset.named(self._kb, each, synset.lang) for each in self._node(synset)["hyponyms"]]

    def synset(self, name: str, lang: str = "en") -> RemoteSynset:
        return RemoteSynset.named(self._kb, self._kb.get("taxonomy", wire.Node, id=name, lang=lang), lang)

    def category(self, name: str, wiki: str | None = None) -> Category:
        found = self._kb.get("taxonomy", wire.Node, category=name, wiki=wiki)
        return Category(found["wiki"], found["name"])

    def categories(self, synset: RemoteSynset) -> list[Category]:
        return list(map(_category, self._node(synset)["categories"]))

    def category_lineage(self, category: Category) -> list[tuple[Category, Inference]]:
        return [(_category(each), _inference(each)) for each in self._node(category)["lineage"]]

    def subcategories(self, category: Category) -> list[Category]:
        return list(map(_category, self._node(category)["subcategories"]))

    def pages(self, category: Category, *, lang: str = "en") -> list[RemoteSynset]:
        return [RemoteSynset.named(self._kb, each, lang) for each in self._node(category, lang)["pages"]]

    def _node(self, node: RemoteSynset | Category, lang: str = "en") -> wire.Node:
        if isinstance(node, Category):
            return self._kb.get("taxonomy", wire.Node, category=node.name, wiki=node.wiki, lang=lang)
        return self._kb.get("taxonomy", wire.Node, id=node.id, lang=node.lang)

    def _hypernym(self, found: wire.Broader, lang: str) -> Hypernym[RemoteSynset]:
        return Hypernym(RemoteSynset.named(self._kb, found, lang), found["relation"], *_inference(found))


def _category(found: wire.Category) -> Category:
    return Category(found["wiki"], found["name"])


def _inference(found: wire.Derived) -> Inference:
    return Inference(found["method"], found["confidence"], found["source"])
