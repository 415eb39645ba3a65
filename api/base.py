"""What a synset and a knowledge base do alike, whether they are here or on a server."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Self, TypeVar

import pyoxigraph as ox

from shinar.disambiguation.request import Request, Result, parse_request
from shinar.ontology.vocabulary import IS_A, NAMESPACES
from shinar.release.errors import InputError
from shinar.sparql.formats import GRAPH_FORMATS, TABLE_FORMATS
from shinar.sparql.store import Gloss, Sense

Row = dict[str, Any]
S = TypeVar("S", bound="BaseSynset")


class Edge(NamedTuple, Generic[S]):
    # Global WordNet's name, `link` for a link between articles, or a Wikidata property. Backwards, it starts with ^.
    relation: str
    target: S


class Completion(NamedTuple, Generic[S]):
    word: str
    # Its commonest meaning.
    synset: S


class BaseSynset(ABC):
    """Methods that take a language default to `lang`, the one in which the synset was looked up."""

    __slots__ = ("lang",)
    lang: str

    def __repr__(self) -> str:
        return f"Synset({self.id!r}, {self.label()!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BaseSynset) and self.id == other.id

    def __lt__(self, other: Self) -> bool:
        return self.id < other.id

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    @abstractmethod
    def id(self) -> str: ...

    @property
    def pos(self) -> str:
        """n, v, a or r."""
        return self.id[-1]

    @property
    def ili(self) -> str | None:
        """Its id in the Interlingual Index."""
        return next((each.rpartition("/")[2] for each in self.links() if each.startswith(NAMESPACES["ili"])), None)

    @abstractmethod
    def links(self) -> list[str]: ...

    @abstractmethod
    def label(self, lang: str | None = None) -> str:
        """The best name in the language, or else in English."""

    @abstractmethod
    def definition(self, lang: str | None = None) -> str:
        """The first definition in the language, or else in English."""

    @abstractmethod
    def lemmas(self, lang: str | None = None) -> list[str]:
        """The names in the language, best first. Empty if it has none."""

    @abstractmethod
    def senses(self, lang: str | None = None) -> list[Sense]:
        """Those names, each with its sources."""

    @abstractmethod
    def glosses(self, lang: str | None = None, *, examples: bool = False) -> list[Gloss]:
        """Every definition in the language, or every example, with its sources."""

    @abstractmethod
    def edges(self, *relations: str) -> list[Edge[Self]]:
        """Those of some relations, or all that lead from it."""

    @abstractmethod
    def in_language(self, lang: str) -> Self:
        """The same synset, with another default language."""

    def translate(self, lang: str) -> list[Self]:
        """As in `wn`: itself in the other language, or nothing if it has no name there."""
        return [self.in_language(lang)] if self.lemmas(lang) else []

    def examples(self, lang: str | None = None) -> list[str]:
        return [gloss.text for gloss in self.glosses(lang, examples=True)]

    def relations(self) -> dict[str, list[Self]]:
        found: dict[str, list[Self]] = {}
        for relation, target in self.edges():
            found.setdefault(relation, []).append(target)
        return found

    def related(self, *relations: str) -> list[Self]:
        return list(dict.fromkeys(edge.target for edge in self.edges(*relations)))

    def hypernyms(self) -> list[Self]:
        """What this is a kind or an instance of."""
        return self.related(*IS_A)

    def hyponyms(self) -> list[Self]:
        return self.related("hyponym", "instance_hyponym")

    def holonyms(self) -> list[Self]:
        return self.related("holo_member", "holo_part", "holo_substance")

    def meronyms(self) -> list[Self]:
        return self.related("mero_member", "mero_part", "mero_substance")

    def closure(self, *relations: str) -> Iterator[Self]:
        """All that these relations lead to, nearest first."""
        seen, waiting = {self}, deque([self])
        while waiting:
            for synset in waiting.popleft().related(*relations):
                if synset not in seen:
                    seen.add(synset)
                    waiting.append(synset)
                    yield synset

    @abstractmethod
    def hypernym_paths(self) -> list[list[Self]]:
        """As in NLTK: each from a root down to this synset. The shortest comes first."""

    def root_hypernyms(self) -> list[Self]:
        return list(dict.fromkeys(path[0] for path in self.hypernym_paths()))

    def min_depth(self) -> int:
        return len(self.hypernym_paths()[0]) - 1

    def max_depth(self) -> int:
        return len(self.hypernym_paths()[-1]) - 1

    def lowest_common_hypernyms(self, other: Self) -> list[Self]:
        theirs = {other, *other.closure(*IS_A)}
        depths = {each: each.max_depth() for each in (self, *self.closure(*IS_A)) if each in theirs}
        return [each for each, depth in depths.items() if depth == max(depths.values())]

    @abstractmethod
    def shortest_path(self, other: Self | str, via: str = "all") -> list[Edge[Self]] | None:
        """The steps that lead to another synset, or None. `via` is `all`, `relations` (no links) or `taxonomy`."""


def word_or_id(word: str | BaseSynset) -> str:
    if isinstance(word, str):
        return word
    if not isinstance(word, BaseSynset):
        raise InputError(f"Give a word, an id or a Synset, not {type(word).__name__}.")
    return word.id


def two_words(pair: Sequence[str | BaseSynset]) -> tuple[str, str]:
    if isinstance(pair, str) or len(pair) != 2:
        raise InputError(f"A pair has two words, unlike {str(pair)[:80]!r}.")
    return word_or_id(pair[0]), word_or_id(pair[1])


def language_pair(lang: str | Sequence[str]) -> tuple[str, str]:
    codes = lang.replace(",", " ").split() if isinstance(lang, str) else lang
    if not 1 <= len(codes) <= 2:
        raise InputError("Give one language for both words, or one for each, as in en,it.")
    return codes[0], codes[-1]


class BaseKnowledgeBase(ABC, Generic[S]):
    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def synset(self, id: str, lang: str = "en") -> S:
        """By id, IRI, sense key, ILI, NLTK name, Wikidata item or Wikipedia title. Raises NotFoundError."""

    @abstractmethod
    def synsets(self, word: str, lang: str = "en", pos: str | None = None) -> list[S]:
        """The meanings of a word, by part of speech and then commonest first.

        Case and vowel marks do not matter. The meanings of the lemmas that it is a form of follow its own.
        """

    @abstractmethod
    def search(self, text: str, lang: str = "en", pos: str | None = None) -> list[S]:
        """Like `synsets`, but an id will do, and so will a word without its accents, or a part of a name."""

    @abstractmethod
    def complete(
        self, prefix: str, lang: str = "en", limit: int = 10, *, anywhere: bool = False
    ) -> list[Completion[S]]:
        """The commonest words that start so, whatever their case and accents.

        With `anywhere`, those of other languages if this one has none.
        """

    @abstractmethod
    def senses(self, word: str, lang: str = "en", pos: str | None = None) -> list[Sense]:
        """A word's own sense in each of its synsets."""

    @abstractmethod
    def translations(
        self, word: str, to: Sequence[str] = (), lang: str = "en", pos: str | None = None
    ) -> dict[S, dict[str, list[str]]]:
        """Each meaning of a word, or the one of an id, with its names in some languages or in all, best first.

        Meanings with no such name are left out.
        """

    def translate(self, word: str, to: str, lang: str = "en", pos: str | None = None) -> dict[S, list[str]]:
        """The same for one language."""
        if not isinstance(to, str) or not to or "," in to:
            raise InputError(f"A language is one code, such as 'en', not {to!r}. `translations` takes several.")
        found = self.translations(word, [to], lang=lang, pos=pos)
        return {synset: names for synset, by_language in found.items() for names in by_language.values()}

    def disambiguate(self, text: str | Mapping[str, Any] | Request, lang: str | None = None, **options: Any) -> Result:
        """Link a text, or a whole request as HTTP takes it, to synsets. The result is what HTTP answers."""
        if isinstance(text, Request):
            return self._disambiguate(text)
        if unknown := options.keys() - Request.__struct_fields__:
            raise TypeError(f"disambiguate() got an unexpected keyword argument {min(unknown)!r}")
        given = {"text": text, "lang": lang, **options}
        return self._disambiguate(parse_request(given | dict(text) if isinstance(text, Mapping) else given))

    def query(self, sparql: str) -> list[Row] | list[ox.Triple] | bool:
        """Run SPARQL as the endpoint would.

        SELECT gives a dict of pyoxigraph terms for each row, ASK a bool, CONSTRUCT and DESCRIBE triples.
        """
        media_type, content = self._query(sparql, (TABLE_FORMATS["json"], GRAPH_FORMATS["nt"]))
        if media_type == GRAPH_FORMATS["nt"]:
            return [quad.triple for quad in ox.parse(content, ox.RdfFormat.N_TRIPLES)]
        result = ox.parse_query_results(content, ox.QueryResultsFormat.JSON)
        if isinstance(result, ox.QueryBoolean):
            return bool(result)
        names = [variable.value for variable in result.variables]
        return [dict(zip(names, solution, strict=True)) for solution in result]

    def explain(self, sparql: str) -> str:
        """The query as the planner would have it run, with the rows that it expects after each pattern."""
        return self._query(sparql, None)[1].decode()

    @abstractmethod
    def _disambiguate(self, request: Request) -> Result: ...

    @abstractmethod
    def _query(self, sparql: str, formats: Sequence[str] | None) -> tuple[str, bytes]:
        """The result in the format of a table or in that of a graph. With no formats, the plan."""
