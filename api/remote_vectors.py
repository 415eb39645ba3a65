"""`kb.vectors` of a knowledge base on a server."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from shinar.api import wire
from shinar.api.answers import Similarity, Weighted
from shinar.api.base import language_pair, two_words, word_or_id
from shinar.api.remote_synset import RemoteSynset
from shinar.disambiguation.measures import DENSE, EXPLICIT
from shinar.disambiguation.request import parse_choice
from shinar.release.errors import TooLargeError

if TYPE_CHECKING:
    from shinar.api.remote import RemoteKnowledgeBase
    from shinar.release.arrays import Array

_PAIRS_AT_ONCE = 10_000


class RemoteVectors:
    """The methods are those of `Vectors`."""

    def __init__(self, kb: "RemoteKnowledgeBase") -> None:
        self._kb = kb

    def similarities(
        self, pairs: Iterable[Sequence[str | RemoteSynset]], lang: str | Sequence[str] = "en", **options: str | None
    ) -> Iterator[Similarity[RemoteSynset]]:
        (ours, theirs), rest, named = language_pair(lang), iter(pairs), RemoteSynset.named
        while some := list(map(two_words, islice(rest, _PAIRS_AT_ONCE))):
            for found in self._compared(some, {"lang": [ours, theirs], **options}):
                if senses := found["senses"]:
                    chosen = named(self._kb, senses[0], ours), named(self._kb, senses[1], theirs)
                    yield Similarity(found["score"], *chosen, found["method"])
                else:
                    yield Similarity(None, None, None, found["method"], found["reason"])

    def neighbours(
        self,
        synset: str | RemoteSynset,
        lang: str | None = None,
        *,
        count: int = 10,
        method: str | None = None,
        pos: str | None = None,
        exact: bool = False,
    ) -> list[Weighted[RemoteSynset]]:
        asked = _about(synset, lang)
        found = self._kb.get(
            "neighbours", wire.Neighbours, **asked, count=count, method=method, pos=pos, exact=int(exact)
        )
        return self._weighted(found["neighbours"], asked["lang"])

    def explicit(
        self, synset: str | RemoteSynset, lang: str | None = None, *, count: int = 20, method: str | None = None
    ) -> list[Weighted[RemoteSynset]]:
        asked, method = _about(synset, lang), parse_choice("method", method, tuple(EXPLICIT))
        found = self._kb.get("vector", wire.Vector, **asked, count=count, method=method)
        return self._weighted(found["dimensions"], asked["lang"])

    def dense(
        self, synset: str | RemoteSynset, lang: str | None = None, *, method: str | None = None
    ) -> "Array | None":
        import numpy as np

        method = parse_choice("method", method, tuple(DENSE)) or next(iter(DENSE))
        numbers = self._kb.get("vector", wire.Vector, **_about(synset, lang), method=method)["vector"]
        return None if numbers is None else np.array(numbers, np.float32)

    def _compared(self, pairs: list[tuple[str, str]], options: dict[str, Any]) -> list[wire.Likeness]:
        """In halves while they are over the server's limit, which depends on its settings and on the method."""
        try:
            return self._kb.post("similarity", wire.Likenesses, {"pairs": pairs, **options})["results"]
        except TooLargeError:
            if not (half := len(pairs) // 2):
                raise
        return self._compared(pairs[:half], options) + self._compared(pairs[half:], options)

    def _weighted(self, found: list[wire.Scored], lang: str) -> list[Weighted[RemoteSynset]]:
        return [Weighted(RemoteSynset.named(self._kb, each, lang), each["score"]) for each in found]


def _about(synset: str | RemoteSynset, lang: str | None) -> dict[str, str]:
    return {"id": word_or_id(synset), "lang": lang or (synset.lang if isinstance(synset, RemoteSynset) else "en")}
