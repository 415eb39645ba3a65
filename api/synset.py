"""A synset: one meaning, with its names in every language."""

from typing import TYPE_CHECKING, Any

from shinar.ontology.vocabulary import RELATIONS
from shinar.release.errors import InputError
from shinar.release.names import POS, Automatic

if TYPE_CHECKING:
    from shinar.api.knowledge_base import KnowledgeBase
    from shinar.sparql.store import Merge


class Synset:
    """Methods that take a language default to `lang`, the one in which the synset was looked up."""

    __slots__ = ("_kb", "_number", "lang")

    def __init__(self, kb: "KnowledgeBase", number: int, lang: str) -> None:
        self._kb = kb
        self._number = number
        self.lang = lang

    def __repr__(self) -> str:
        return f"Synset({self.id!r}, {self.label()!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Synset) and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def id(self) -> str:
        return self._kb.index.ids[self._number]

    @property
    def iri(self) -> str:
        return self._kb.index.iri(self._number)

    @property
    def pos(self) -> str:
        """n, v, a or r."""
        return POS[self._kb.index.pos[self._number]]

    @property
    def kind(self) -> str:
        """`concept` or `entity`."""
        return self._kb.index.kind(self._number)

    def label(self, lang: str | None = None) -> str:
        """The best name in the language, or else in English."""
        return self._kb.index.label(self._number, self._language(lang))

    def lemmas(self, lang: str | None = None) -> list[str]:
        """The names in the language, best first. Empty if it has none."""
        return self._kb.index.lemmas(self._number, self._language(lang))

    def automatic_lemmas(self, lang: str | None = None) -> dict[str, Automatic]:
        """Those of its names that gap filling made, each with its `confidence` and `evidence`."""
        return self._kb.index.automatic_lemmas(self._number, self._language(lang))

    def translations(self) -> dict[str, list[str]]:
        """The names in every language that has any."""
        return self._kb.index.lemmas_by_language(self._number)

    def definition(self, lang: str | None = None) -> str:
        """The first definition in the language, or else in English."""
        return self._kb.index.gloss(self._number, self._language(lang))

    def examples(self, lang: str | None = None) -> list[str]:
        lang = self._language(lang)
        return [gloss.text for gloss in self._kb.store.glosses(self.id, examples=True) if gloss.lang == lang]

    def relations(self) -> dict[str, list["Synset"]]:
        """The related synsets, by Global WordNet's name for the relation."""
        found = self._kb.store.relations(self.id, self.lemmas("en"))
        return {name: [self._kb.synset(each, lang=self.lang) for each in ids] for name, ids in found.items()}

    def related(self, *relations: str) -> list["Synset"]:
        if unknown := set(relations) - set(RELATIONS):
            raise InputError(f"There is no relation {min(unknown)!r}. Choose from: {', '.join(RELATIONS)}.")
        found = self._kb.store.relations(self.id, self.lemmas("en"))
        return [self._kb.synset(each, lang=self.lang) for name in relations for each in found.get(name, ())]

    def hypernyms(self) -> list["Synset"]:
        """What this is a kind or an instance of."""
        broader = self._kb.store.values(self.id, "skos:broader")
        return [self._kb.synset(each, lang=self.lang) for each in broader]

    def hyponyms(self) -> list["Synset"]:
        return [self._kb.synset(each, lang=self.lang) for each in self._kb.store.narrower(self.id)]

    def wikipedia(self, lang: str | None = None) -> str | None:
        """The title of its article in the language's Wikipedia, or else in the English one."""
        return self._kb.index.wikipedia(self._number, self._language(lang))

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

    def _language(self, lang: str | None) -> str:
        return self._kb.index.language(lang) if lang else self.lang
