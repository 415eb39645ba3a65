"""A synset: one meaning, with its names in every language."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from shinar.api.base import BaseSynset, Edge
from shinar.release.names import Automatic
from shinar.sparql.store import Provenance

if TYPE_CHECKING:
    from shinar.api.knowledge_base import KnowledgeBase
    from shinar.sparql.store import Gloss, Merge, Picture, Sense


class Synset(BaseSynset):
    __slots__ = ("_kb", "_number")

    def __init__(self, kb: "KnowledgeBase", number: int, lang: str) -> None:
        self._kb = kb
        self._number = number
        self.lang = lang

    @property
    def id(self) -> str:
        return self._kb.index.ids[self._number]

    @property
    def number(self) -> int:
        """Its row in this release's arrays."""
        return self._number

    @property
    def iri(self) -> str:
        return self._kb.index.iri(self._number)

    @property
    def kind(self) -> str:
        """`concept` or `entity`."""
        return self._kb.index.kind(self._number)

    @property
    def uses(self) -> int:
        """How often it is tagged in text or linked to, plus one."""
        return int(self._kb.index.uses[self._number])

    def label(self, lang: str | None = None) -> str:
        return self._kb.index.label(self._number, self._language(lang))

    def lemmas(self, lang: str | None = None) -> list[str]:
        return self._kb.index.lemmas(self._number, self._language(lang))

    def automatic_lemmas(self, lang: str | None = None) -> dict[str, Automatic]:
        """Those of its names that gap filling made, each with its `confidence` and `evidence`."""
        return self._kb.index.automatic_lemmas(self._number, self._language(lang))

    def translations(self) -> dict[str, list[str]]:
        """The names in every language that has any."""
        return self._kb.index.lemmas_by_language(self._number)

    def in_language(self, lang: str) -> Self:
        return type(self)(self._kb, self._number, self._language(lang))

    def definition(self, lang: str | None = None) -> str:
        return self._kb.index.gloss(self._number, self._language(lang))

    def senses(self, lang: str | None = None) -> list["Sense"]:
        synset_id, lang = self.id, self._language(lang)
        return [self._kb.store.sense(synset_id, lang, lemma) for lemma in self.lemmas(lang)]

    def glosses(self, lang: str | None = None, *, examples: bool = False) -> list["Gloss"]:
        return self._kb.store.glosses(self.id, self._language(lang), examples=examples)

    def edges(self, *relations: str) -> list[Edge[Self]]:
        return [Edge(name, self._other(each)) for name, each in self._kb.network.edges(self._number, relations)]

    def neighbourhood(self, most: int) -> list[tuple[str, int, list[Self]]]:
        """Each relation, backward ones too, with its number of synsets and the best known of them."""
        found = self._kb.network.neighbourhood(self._number, self._kb.index.uses, most)
        return [(relation, total, [self._other(each) for each in some]) for relation, total, some in found]

    def provenance(self, relation: str, others: Sequence[Self]) -> list[Provenance]:
        """Where its relation to each of some synsets comes from."""
        if not self._kb.has_store:
            return [Provenance([])] * len(others)
        return self._kb.store.provenance(self.id, relation, [each.id for each in others])

    def hypernyms(self) -> list[Self]:
        return [self._other(each) for each in self._kb.network.hypernyms(self._number)]

    def ancestors(self) -> list[Self]:
        """Itself and all above it, nearest first."""
        return [self._other(each) for each in self._kb.network.ancestors(self._number)]

    def hypernym_paths(self) -> list[list[Self]]:
        return [[self._other(each) for each in path] for path in self._kb.network.hypernym_paths(self._number)]

    def shortest_path(self, other: Self | str, via: str = "all") -> list[Edge[Self]] | None:
        target = self._kb.index.resolve(other if isinstance(other, str) else other.id)
        steps = self._kb.network.shortest_path(self._number, target, via)
        return None if steps is None else [Edge(name, self._other(each)) for name, each in steps]

    def wikipedia(self, lang: str | None = None) -> str | None:
        """The title of its article in the language's Wikipedia, or else in the English one."""
        return self._kb.index.wikipedia(self._number, self._language(lang))

    def links(self) -> list[str]:
        """The addresses of the same thing elsewhere: Wikipedia, DBpedia, Wikidata, the Interlingual Index."""
        predicates = ("foaf:isPrimaryTopicOf", "skos:exactMatch", "wn:ili")
        return [iri for predicate in predicates for iri in self._kb.store.values(self.id, predicate)]

    def pictures(self) -> list["Picture"]:
        return self._kb.store.pictures(self.id)

    def categories(self, lang: str | None = None) -> list[str]:
        """The names of its categories in the language's Wikipedia."""
        lang = self._language(lang)
        return [category.name for category in self._kb.store.categories(self.id) if category.lang == lang]

    def members(self) -> list[str]:
        """The ids of the sources' concepts that were merged into it, its own first."""
        return [self.id, *self._kb.store.values(self.id, "shinar:member")]

    def merges(self) -> list["Merge"]:
        """How its members were joined: each merge's `ids`, `method` and `confidence`."""
        return self._kb.store.merges(self.id)

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "iri": self.iri,
            "pos": self.pos,
            "kind": self.kind,
            "label": self.label(),
            "lemmas": self.lemmas(),
            "gloss": self.definition(),
            "wikipedia": self.wikipedia(),
        } | ({"automatic": {k: v._asdict() for k, v in made.items()}} if (made := self.automatic_lemmas()) else {})

    def _other(self, number: int) -> Self:
        return type(self)(self._kb, number, self.lang)

    def _language(self, lang: str | None) -> str:
        return self._kb.index.language(lang) if lang else self.lang
