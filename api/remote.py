"""A knowledge base on a Shinar server, through its JSON API."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

import msgspec
import requests

from shinar.api import wire
from shinar.api.answers import Similarity
from shinar.api.base import BaseKnowledgeBase, Completion
from shinar.api.remote_synset import RemoteSynset
from shinar.api.remote_taxonomy import RemoteTaxonomy
from shinar.api.remote_vectors import RemoteVectors
from shinar.disambiguation.parallel.pairs import Given, Projected, blocks, parse_pairs
from shinar.disambiguation.request import Request, Result
from shinar.release import errors
from shinar.sparql.store import Sense

T = TypeVar("T")

_ERRORS: dict[int, type[errors.ShinarError]] = {
    400: errors.InputError,
    403: errors.RefusedError,
    404: errors.NotFoundError,
    413: errors.TooLargeError,
    422: errors.LimitError,
    503: errors.BusyError,
}


class RemoteKnowledgeBase(BaseKnowledgeBase[RemoteSynset]):
    def __init__(self, url: str, timeout: float, *, automatic: bool = True) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/") + "/"
        self.vectors, self.taxonomy = RemoteVectors(self), RemoteTaxonomy(self)
        self._timeout = timeout
        self._session = requests.Session()
        self._session.params = {} if automatic else {"automatic": "false"}
        # Looking for proxies and credentials in the environment would cost more than each request.
        self._session.proxies = requests.utils.get_environ_proxies(self.url)
        self._session.verify = self._session.merge_environment_settings(self.url, {}, None, True, None)["verify"]
        self._session.trust_env = False

    def __repr__(self) -> str:
        return f"RemoteKnowledgeBase({self.url!r})"

    def close(self) -> None:
        self._session.close()

    def info(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self.get("info", wire.Info))

    @property
    def release(self) -> str:
        return str(self.info()["release"])

    @cached_property
    def languages(self) -> list[str]:
        return list(self.info()["languages"])

    def synset(self, id: str, *, lang: str = "en") -> RemoteSynset:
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
        self, word: str, to: Sequence[str] = (), *, lang: str = "en", pos: str | None = None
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

    def get(self, route: str, shape: type[T], **parameters: Any) -> T:
        return self._decoded(self._send("GET", f"api/{route}", params=parameters), shape)

    def post(self, route: str, shape: type[T], body: object) -> T:
        headers = {"Content-Type": "application/json"}
        return self._decoded(self._send("POST", f"api/{route}", data=msgspec.json.encode(body), headers=headers), shape)

    def _found(self, **parameters: Any) -> list[RemoteSynset]:
        found = self.get("search", wire.Synsets, **parameters).synsets
        return [RemoteSynset(self, each, parameters["lang"]) for each in found]

    def _disambiguate(self, request: Request) -> Result:
        return self.post("disambiguate", Result, request)

    def _query(self, sparql: str, formats: Sequence[str] | None) -> tuple[str, bytes]:
        fields, accept = {"query": sparql, "explain": int(not formats)}, ", ".join(formats or ["*/*"])
        response = self._send("POST", "sparql", data=fields, headers={"Accept": accept})
        return response.headers.get("Content-Type", "").partition(";")[0], response.content

    def _send(self, method: str, path: str, **options: Any) -> requests.Response:
        try:
            response = self._session.request(method, self.url + path, timeout=self._timeout, **options)
        except requests.exceptions.ChunkedEncodingError as error:
            raise errors.LimitError(f"{self.url} broke its answer off, as it does at a query's limits.") from error
        except requests.RequestException as error:
            raise errors.ShinarError(f"{self.url} does not answer: {error}") from error
        if response.ok:
            return response
        kind = response.headers.get("Content-Type", "")
        if "json" not in kind and (path != "sparql" or "html" in kind):
            raise errors.ShinarError(f"{self.url}{path} answers {response.status_code}. Is that a Shinar server?")
        message = self._decoded(response, wire.Failure).error if "json" in kind else response.text.strip()
        raise _ERRORS.get(response.status_code, errors.ShinarError)(message)

    def _decoded(self, response: requests.Response, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(response.content, type=shape)
        except msgspec.DecodeError as error:
            raise errors.ShinarError(f"{self.url} does not answer as a Shinar server does: {error}") from error
