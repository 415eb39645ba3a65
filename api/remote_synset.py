"""A synset on a Shinar server."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import msgspec

from shinar.api import wire
from shinar.api.base import BaseSynset, Edge
from shinar.release.names import Automatic
from shinar.sparql.store import Gloss, Picture, Sense

if TYPE_CHECKING:
    from shinar.api.remote import RemoteKnowledgeBase

_EDGES_AT_ONCE = 10_000


class Brief(NamedTuple):
    id: str
    label: str
    gloss: str | None


class RemoteSynset(BaseSynset):
    """It asks for its details, and for other languages, when they are first wanted."""

    __slots__ = ("_kb", "_known", "_summary")

    def __init__(self, kb: "RemoteKnowledgeBase", summary: wire.Summary | Brief, lang: str) -> None:
        self._kb = kb
        self._summary = summary
        self._known = {lang: summary} if isinstance(summary, wire.Details) else {}
        self.lang = lang

    @classmethod
    def named(cls, kb: "RemoteKnowledgeBase", fields: Mapping[str, Any], lang: str) -> Self:
        """From an answer that gives only its id, its label and perhaps its gloss."""
        return cls(kb, Brief(fields["id"], fields["label"], fields.get("gloss")), lang)

    @property
    def id(self) -> str:
        return self._summary.id

    @property
    def iri(self) -> str:
        return self._in(None).iri

    @property
    def kind(self) -> str:
        return self._in(None).kind

    def label(self, lang: str | None = None) -> str:
        return self._summary.label if lang in (None, self.lang) else self._details(lang).label

    def lemmas(self, lang: str | None = None) -> list[str]:
        return list(self._in(lang).lemmas)

    def definition(self, lang: str | None = None) -> str:
        known = self._summary.gloss if lang in (None, self.lang) else None
        return self._in(lang).gloss if known is None else known

    def wikipedia(self, lang: str | None = None) -> str | None:
        return self._in(lang).wikipedia

    def automatic_lemmas(self, lang: str | None = None) -> dict[str, Automatic]:
        return {lemma: Automatic(**made) for lemma, made in self._in(lang).automatic.items()}

    def translations(self) -> dict[str, list[str]]:
        return self._kb.get("translations", wire.Translations, q=self.id).synsets[0].translations

    def in_language(self, lang: str) -> Self:
        return type(self)(self._kb, self._in(lang), lang)

    def senses(self, lang: str | None = None) -> list[Sense]:
        return list(self._details(lang).senses)

    def glosses(self, lang: str | None = None, *, examples: bool = False) -> list[Gloss]:
        return list(self._details(lang).examples if examples else self._details(lang).glosses)

    def pictures(self) -> list[Picture]:
        return list(self._details(None).pictures)

    def categories(self, lang: str | None = None) -> list[str]:
        return list(self._details(lang).categories)

    def links(self) -> list[str]:
        return list(self._details(None).links)

    def members(self) -> list[str]:
        return list(self._details(None).members)

    def to_dict(self) -> dict[str, Any]:
        fields = msgspec.to_builtins(self._in(None)).items()
        return {name: value for name, value in fields if name in wire.Summary.__struct_fields__}

    def edges(self, *relations: str) -> list[Edge[Self]]:
        edges: list[Edge[Self]] = []
        asked = {"id": self.id, "lang": self.lang, "relation": relations, "limit": _EDGES_AT_ONCE}
        while True:
            page = self._kb.get("edges", wire.Edges, offset=len(edges), **asked)
            edges += self._steps(page.edges)
            if len(edges) >= page.total:
                return edges

    def hypernym_paths(self) -> list[list[Self]]:
        paths = self._kb.get("hypernym-paths", wire.Paths, id=self.id, lang=self.lang).paths
        return [[type(self)(self._kb, each, self.lang) for each in path] for path in paths]

    def shortest_path(self, other: Self | str, via: str = "all") -> list[Edge[Self]] | None:
        steps = self._kb.get(
            "shortest-path", wire.Path, source=self.id, target=getattr(other, "id", other), via=via, lang=self.lang
        ).steps
        return None if steps is None else self._steps(steps)

    def _steps(self, steps: Iterable[wire.Step]) -> list[Edge[Self]]:
        return [Edge(step.relation, type(self)(self._kb, step.target, self.lang)) for step in steps]

    def _in(self, lang: str | None) -> wire.Summary:
        if lang in (None, self.lang) and isinstance(self._summary, wire.Summary):
            return self._summary
        return self._details(lang)

    def _details(self, lang: str | None) -> wire.Details:
        if (lang := lang or self.lang) not in self._known:
            self._known[lang] = self._kb.get("synset", wire.Details, id=self.id, lang=lang)
        return self._known[lang]
