"""A knowledge base on a Shinar server, through its JSON API."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Self, TypeVar

import msgspec
import requests

from shinar.api import wire
from shinar.api.base import BaseKnowledgeBase, BaseSynset, Completion, Edge
from shinar.disambiguation.request import Request, Result
from shinar.release import errors
from shinar.release.names import Automatic
from shinar.sparql.store import Gloss, Picture, Sense

T = TypeVar("T")

_ERRORS: dict[int, type[errors.ShinarError]] = {
    400: errors.InputError,
    403: errors.RefusedError,
    404: errors.NotFoundError,
    413: errors.TooLargeError,
    422: errors.LimitError,
    503: errors.BusyError,
}
_EDGES_AT_ONCE = 10_000


class RemoteSynset(BaseSynset):
    """It asks for its details, and for other languages, when they are first wanted."""

    __slots__ = ("_kb", "_known", "_summary")

    def __init__(self, kb: "RemoteKnowledgeBase", summary: wire.Summary, lang: str) -> None:
        self._kb = kb
        self._summary = summary
        self._known = {lang: summary} if isinstance(summary, wire.Details) else {}
        self.lang = lang

    @property
    def id(self) -> str:
        return self._summary.id

    @property
    def iri(self) -> str:
        return self._summary.iri

    @property
    def kind(self) -> str:
        return self._summary.kind

    def label(self, lang: str | None = None) -> str:
        return self._in(lang).label

    def lemmas(self, lang: str | None = None) -> list[str]:
        return list(self._in(lang).lemmas)

    def definition(self, lang: str | None = None) -> str:
        return self._in(lang).gloss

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
        fields = msgspec.to_builtins(self._summary).items()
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
        return self._summary if lang in (None, self.lang) else self._details(lang)

    def _details(self, lang: str | None) -> wire.Details:
        if (lang := lang or self.lang) not in self._known:
            self._known[lang] = self._kb.get("synset", wire.Details, id=self.id, lang=lang)
        return self._known[lang]


class RemoteKnowledgeBase(BaseKnowledgeBase[RemoteSynset]):
    def __init__(self, url: str, timeout: float, *, automatic: bool = True) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/") + "/"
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

    def translate(
        self, word: str, to: str, *, lang: str = "en", pos: str | None = None
    ) -> dict[RemoteSynset, list[str]]:
        found = self.get("translations", wire.Translations, q=word, to=str(to), lang=lang, pos=pos).synsets
        return {RemoteSynset(self, each, lang): names for each in found for names in each.translations.values()}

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
