"""The JSON API's requests and answers. These same definitions validate it, describe it and read it back."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from msgspec import Meta, Struct

from shinar.disambiguation.measures import MOST_NEIGHBOURS, STRATEGIES
from shinar.disambiguation.parallel.pairs import Pair, Projected
from shinar.disambiguation.request import Fragment, Request, Result
from shinar.sparql.store import Gloss, Picture, Sense

Id = Annotated[str, Meta(description="A synset's id, IRI, sense key, ILI or Wikidata item.", examples=["wn:02084071n"])]
Lang = Annotated[str, Meta(description="A language, such as en, IT or fra.", examples=["en"])]
Pos = Annotated[str, Meta(description="Only this part of speech: n, v, a or r.")]
Word = Annotated[str, Meta(description="A word, a phrase or an id.", examples=["bank"])]


class Nothing(Struct):
    pass


class OfSynset(Struct):
    id: Id
    lang: Lang = "en"


class OfWord(Struct):
    q: Word
    lang: Lang = "en"
    pos: Pos = ""


class Search(OfWord):
    exact: Annotated[bool, Meta(description="Accents must match, and no id or part of a name will do.")] = False


class Complete(Struct):
    q: Annotated[str, Meta(description="The start of a word.", examples=["ban"])]
    lang: Lang = "en"
    limit: Annotated[int, Meta(ge=1, le=100)] = 10
    anywhere: Annotated[bool, Meta(description="If the language has none, take those of others.")] = False


class Translate(OfWord, kw_only=True):
    to: Annotated[list[str], Meta(description="These languages, or else all.", examples=[["it"]])] = []


class OfEdges(OfSynset):
    relation: Annotated[list[str], Meta(description="Only these, such as hypernym, link, P19 or ^link.")] = []
    limit: Annotated[int, Meta(ge=1, le=10_000)] = 1000
    offset: Annotated[int, Meta(ge=0, le=2**31)] = 0


class Between(Struct):
    source: Id
    target: Annotated[str, Meta(description="The other synset.", examples=["wn:09411430n"])]
    via: Literal["all", "relations", "taxonomy"] = "all"
    lang: Lang = "en"


class Batch(Struct):
    requests: list[Request]


class Named(TypedDict):
    id: str
    label: str


class Evidence(TypedDict):
    confidence: float
    evidence: str


class Summary(Struct, kw_only=True, omit_defaults=True):
    """A synset in one language."""

    id: str
    iri: str
    pos: str
    kind: str
    label: str
    lemmas: list[str]
    gloss: str
    wikipedia: str | None
    automatic: Annotated[dict[str, Evidence], Meta(description="Those of the lemmas that gap filling made.")] = {}


class Details(Summary, kw_only=True):
    senses: list[Sense]
    glosses: list[Gloss]
    examples: list[Gloss]
    pictures: list[Picture]
    categories: list[str]
    members: list[str]
    links: list[str]


class Translated(Summary, kw_only=True):
    translations: dict[str, list[str]]


class Step(Struct):
    relation: str
    target: Summary


class Suggestion(Struct):
    word: str
    lang: str
    synset: Summary


class Synsets(Struct):
    synsets: list[Summary]


class Completions(Struct):
    completions: list[Suggestion]


class Senses(Struct):
    senses: list[Sense]


class Translations(Struct):
    synsets: list[Translated]


class Edges(Struct):
    source: Summary
    total: int
    edges: list[Step]


class Paths(Struct):
    paths: list[list[Summary]]


class Path(Struct):
    source: Summary
    steps: list[Step] | None


class Failure(Struct):
    error: str


class Results(Struct):
    results: Annotated[list[Result | None], Meta(description="In the requests' order. Null where one failed.")]
    errors: Annotated[list[str | None], Meta(description="The cause, where one failed.")]


class Info(Struct):
    release: str
    base_iri: str
    languages: dict[str, dict[str, Any]]
    counts: dict[str, int]
    sources: list[dict[str, Any]]


Method = Annotated[str, Meta(description="Such as blend, graph, unified or wu-palmer.")]
Strategy = Annotated[str, Meta(description=f"How words' senses combine: {', '.join(STRATEGIES)}.")]
Count = Annotated[int, Meta(ge=1, le=MOST_NEIGHBOURS)]


class TwoWords(Struct):
    a: Word
    b: Annotated[str, Meta(description="The other.", examples=["river"])]
    lang: Annotated[str, Meta(description="One language for both, or two: en,it.", examples=["en"])] = "en"
    method: Method = ""
    strategy: Strategy = ""
    pos: Pos = ""


class WordPairs(Struct, forbid_unknown_fields=True):
    pairs: list[tuple[str, str]]
    lang: str | list[str] = "en"
    method: Method | None = None
    strategy: Strategy | None = None
    pos: Pos | None = None


class OfVector(Struct):
    id: Word
    lang: Lang = "en"
    count: Count = 20
    method: Method = ""


class OfNeighbours(OfVector):
    count: Count = 10
    pos: Pos = ""
    exact: Annotated[bool, Meta(description="Search every synset, not only the near clusters.")] = False


class Glossed(Named):
    gloss: str


class Scored(Glossed):
    score: float


class Likeness(TypedDict):
    words: NotRequired[list[str]]
    score: Annotated[float | None, Meta(description="Null where it cannot be told, and then `reason` says why.")]
    method: str
    senses: list[Glossed] | None
    reason: str | None


class Likenesses(TypedDict):
    results: list[Likeness]


class Neighbours(Named):
    neighbours: list[Scored]


class Vector(Named, total=False):
    vector: list[float] | None
    dimensions: list[Scored]


class OfNode(Struct):
    id: Annotated[str, Meta(description="An id, a Wikipedia title or a word.", examples=["dog"])] = ""
    category: Annotated[str, Meta(description="Or else a category's name.")] = ""
    wiki: Annotated[str, Meta(description="The category's Wikipedia, such as en.")] = ""
    lang: Lang = "en"


class Derived(TypedDict):
    method: str
    confidence: float
    source: str | None


class Broader(Named, Derived):
    relation: str
    lineage: NotRequired["list[Broader]"]


class Category(TypedDict):
    wiki: str
    name: str


class BroaderCategory(Category, Derived):
    pass


class PlacedCategory(Category):
    lineage: list[BroaderCategory]


class PlacedPage(Named):
    hypernyms: list[Broader]


class Node(TypedDict, total=False):
    """A synset, with the first six fields, or a category."""

    id: str
    label: str
    gloss: str
    hypernyms: list[Broader]
    hyponyms: list[Named]
    categories: list[PlacedCategory]
    wiki: str
    name: str
    lineage: list[BroaderCategory]
    subcategories: list[Category]
    pages: list[PlacedPage]


class Mention(Fragment):
    id: str
    heuristic: str


class Article(TypedDict):
    id: str
    title: str
    url: str
    licence: str
    lang: str
    text: str
    annotations: list[Mention]


class ParallelText(Struct):
    langs: list[str]
    pairs: list[Pair]
    method: str | None = None
    mode: str | None = None


class Projection(TypedDict):
    pairs: list[Projected]
    summary: dict[str, dict[str, int]]
