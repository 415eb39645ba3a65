"""A knowledge base on a Shinar server, through its JSON API."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

import msgspec

from shinar.api import wire
from shinar.api.answers import Similarity
from shinar.api.base import BaseKnowledgeBase, Completion
from shinar.api.connection import Connection
from shinar.api.remote_synset import RemoteSynset
from shinar.api.remote_taxonomy import RemoteTaxonomy
from shinar.api.remote_vectors import RemoteVectors
from shinar.disambiguation.parallel.pairs import Given, Projected, blocks, parse_pairs
from shinar.disambiguation.request import Request, Result
from shinar.sparql.store import Sense


class RemoteKnowledgeBase(BaseKnowledgeBase[RemoteSynset]):
    def __init__(self, url: str, timeout: float, *, automatic: bool = True) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/") + "/"
        self.vectors, self.taxonomy = RemoteVectors(self), RemoteTaxonomy(self)
        self._connection = Connection(self.url, timeout, {} if automatic else {"automatic": "false"})
        self.get, self.post = self._connection.get, self._connection.post

    def __repr__(self) -> str:
        return f"RemoteKnowledgeBase({self.url!r})"

    def close(self) -> None:
        self._connection.close()

    def info(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self.get("info", wire.Info))

    @property
    def release(self) -> str:
        return str(self.info()["release"])

    @cached_property
    def languages(self) -> list[str]:
        return list(self.info()["languages"])

    def synset(self, id: str, lang: str = "en") -> RemoteSynset:
        return RemoteSynset(self, self.get("synset", wire.Details, id=id, lang=lang), lang)

    def synsets(self, word: str, lang: str = "en", pos: str | None = None) -> list[RemoteSynset]:
        return self._found(q=word, lang=lang, pos=pos, exact="true")

    def search(self, text: str, lang: str = "en", pos: str | None = None) -> list[RemoteSynset]:
        return self._found(q=text, lang=lang, pos=pos)

    def complete(
        self, prefix: str, lang: str = "en", limit: int = 10, *, anywhere: bool = False
    ) -> list[Completion[RemoteSynset]]:
        found = self.get(
            "complete", wire.Completions, q=prefix, lang=lang, limit=limit, anywhere=int(anywhere)
        ).completions
        return [Completion(each.word, RemoteSynset(self, each.synset, each.lang)) for each in found]

    def senses(self, word: str, lang: str = "en", pos: str | None = None) -> list[Sense]:
        return self.get("senses", wire.Senses, q=word, lang=lang, pos=pos).senses

    def translations(
        self, word: str, to: Sequence[str] = (), lang: str = "en", pos: str | None = None
    ) -> dict[RemoteSynset, dict[str, list[str]]]:
        found = self.get("translations", wire.Translations, q=word, to=to, lang=lang, pos=pos).synsets
        return {RemoteSynset(self, each, lang): each.translations for each in found}

    def similarity(
        self,
        first: str | RemoteSynset,
        second: str | RemoteSynset,
        lang: str | Sequence[str] = "en",
        **options: str | None,
    ) -> Similarity[RemoteSynset]:
        return next(self.vectors.similarities([(first, second)], lang, **options))

    def project(
        self, pairs: Iterable[Given], langs: Sequence[str], *, method: str | None = None, mode: str | None = None
    ) -> Iterator[Projected]:
        # A block's sentences are each other's context, so a request for each block leaves the answers as they are.
        for block in blocks(parse_pairs(pairs)):
            asked = {"langs": langs, "pairs": block, "method": method, "mode": mode}
            yield from self.post("project", wire.Projection, asked)["pairs"]

    def _found(self, **parameters: Any) -> list[RemoteSynset]:
        found = self.get("search", wire.Synsets, **parameters).synsets
        return [RemoteSynset(self, each, parameters["lang"]) for each in found]

    def _disambiguate(self, request: Request) -> Result:
        return self.post("disambiguate", Result, request)

    def _query(self, sparql: str, formats: Sequence[str] | None) -> tuple[str, bytes]:
        form = urlencode({"query": sparql, "explain": int(not formats)}).encode()
        headers = {"Accept": ", ".join(formats or ["*/*"]), "Content-Type": "application/x-www-form-urlencoded"}
        return self._connection.send("sparql", {}, form, headers)
