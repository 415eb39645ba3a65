"""The one shape that HTTP, JSON Lines and Python share."""

import codecs
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, NotRequired, TypedDict, TypeVar

import msgspec

from shinar.release.errors import InputError

T = TypeVar("T")

ACCURATE, FAST, BABELFY = MODES = ("accurate", "fast", "babelfy")
WIKIPEDIA, WORDNET, ALL = INVENTORIES = ("wikipedia", "wordnet", "all")
TEXT, HTML = MARKUPS = ("text", "html")
CONCEPT, ENTITY, ARTICLE = KINDS = ("concept", "entity", "article")
NOUNS = ("adjectives", ALL)
AGNOSTIC = "agnostic"
MOST_ALTERNATIVES = 100

_POS_NAMES = {
    "n": ("noun", "propn"),
    "v": ("verb", "aux"),
    "a": ("s", "adj", "adjective"),
    "r": ("adv", "adverb"),
}
_POS_LETTERS = {name: letter for letter, names in _POS_NAMES.items() for name in (letter, *names)}


class Span(msgspec.Struct):
    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None
    candidates: list[str] | None = None
    id: str | None = None


class Request(msgspec.Struct):
    """Other fields are ignored, so that a corpus's own records can be sent as they are."""

    text: str
    lang: str | None = None
    mode: str | None = None
    spans: list[Span] | None = None
    id: Any = None
    markup: str | None = None
    inventory: str | None = None
    alternatives: Annotated[int, msgspec.Meta(ge=0, le=MOST_ALTERNATIVES)] = 0
    explain: bool = False
    unknown: bool = False
    fixed: list[Span] = []
    gloss_lang: str | None = None
    kind: str | None = None
    threshold: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0
    backoff: bool = False
    nested: bool = False
    partial: bool = True
    function_words: bool = False
    nouns: str | None = None
    densest: bool = True
    details: bool = False
    language: Any = None

    def __post_init__(self) -> None:
        # Ignored, this slip would have the language guessed.
        if self.language and not self.lang:
            raise ValueError("the field for the text's language is `lang`, not `language`")


class Fragment(TypedDict):
    start: int
    end: int
    text: str


class Meaning(TypedDict):
    id: str
    iri: str
    label: str
    gloss: str
    pos: str
    kind: str
    wikipedia: str | None
    score: float


class Annotation(Fragment, Meaning):
    alternatives: NotRequired[list[Meaning]]
    because: NotRequired[list[Fragment]]
    tokens: NotRequired[tuple[int, int]]
    coherence: NotRequired[float]
    relevance: NotRequired[float]


class Result(TypedDict):
    id: NotRequired[Any]
    lang: str
    mode: str
    annotations: list[Annotation]
    unknown: NotRequired[list[Fragment]]


_EXAMPLE = ' Send an object such as {"text": "The bank raised its rates", "lang": "en"}.'


def parse_request(given: bytes | Mapping[str, Any]) -> Request:
    return parse_json(given, Request)


def parse_json(given: bytes | Mapping[str, Any], shape: type[T], what: str = "The request") -> T:
    """Or the same fields in Python."""
    advice = _EXAMPLE * (shape is Request)
    try:
        if isinstance(given, bytes):
            return msgspec.json.decode(given.removeprefix(codecs.BOM_UTF8), type=shape)
        return msgspec.convert(given, shape)
    except msgspec.ValidationError as error:
        raise InputError(f"{what} has the wrong shape: {str(error)[:300]}.{advice}") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{what} is not valid UTF-8 JSON: {error}.{advice}") from error


def parse_choice(field: str, given: str | None, choices: tuple[str, ...]) -> str | None:
    if (choice := (given or "").strip().lower()) and choice not in choices:
        raise InputError(f"There is no {field} {choice[:40]!r}. Choose from: {', '.join(choices)}.")
    return choice or None


@lru_cache(64)
def parse_pos(name: str) -> str:
    """The letter of a part of speech, from WordNet's letter or Universal Dependencies' tag.

    >>> parse_pos("ADJ")
    'a'
    """
    if (letter := _POS_LETTERS.get(name.strip().lower())) is None:
        raise InputError(f"{name[:40]!r} is no part of speech. Use n, v, a or r, or NOUN, VERB, ADJ or ADV.")
    return letter
