"""The JSON API's requests and answers. These same definitions validate it, describe it and read it back."""

from typing import Annotated, Any, Literal, TypedDict

from msgspec import Meta, Struct

from shinar.disambiguation.request import Request, Result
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
