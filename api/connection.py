"""Requests to a Shinar server, whose failures become the errors that a local knowledge base raises."""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
import requests

from shinar.api.wire import Failure
from shinar.release import errors

T = TypeVar("T")

_ERRORS: dict[int, type[errors.ShinarError]] = {
    400: errors.InputError,
    403: errors.RefusedError,
    404: errors.NotFoundError,
    413: errors.TooLargeError,
    422: errors.LimitError,
    503: errors.BusyError,
}


class Connection:
    def __init__(self, url: str, timeout: float, always: Mapping[str, str]) -> None:
        """`always` are parameters of every request."""
        self.url, self._timeout, self._session = url, timeout, requests.Session()
        self._session.params = dict(always)
        # Looking for proxies in the environment would cost more than each request.
        settings = self._session.merge_environment_settings(url, {}, None, True, None)
        self._session.proxies, self._session.verify = settings["proxies"], settings["verify"]
        self._session.trust_env = False

    def close(self) -> None:
        self._session.close()

    def get(self, route: str, shape: type[T], **parameters: Any) -> T:
        return self._decoded(self.send(f"api/{route}", parameters)[1], shape)

    def post(self, route: str, shape: type[T], body: object) -> T:
        answer = self.send(f"api/{route}", {}, msgspec.json.encode(body), {"Content-Type": "application/json"})
        return self._decoded(answer[1], shape)

    def send(
        self, path: str, parameters: Mapping[str, Any], body: bytes | None = None, headers: Mapping[str, str] = {}
    ) -> tuple[str, bytes]:
        """The answer's media type and content. Parameters that are None are left out."""
        try:
            response = self._session.request(
                "GET" if body is None else "POST", self.url + path, parameters, body, headers, timeout=self._timeout
            )
        except requests.exceptions.ChunkedEncodingError as error:
            raise errors.LimitError(f"{self.url} broke its answer off, as it does at a query's limits.") from error
        except requests.RequestException as error:
            raise errors.ShinarError(f"{self.url} does not answer: {error}") from error
        kind, content, status = (
            response.headers.get("Content-Type", "").partition(";")[0],
            response.content,
            response.status_code,
        )
        if response.ok:
            return kind, content
        if "json" not in kind and (path != "sparql" or "html" in kind):
            raise errors.ShinarError(f"{self.url}{path} answers {status}. Is that a Shinar server?")
        message = self._decoded(content, Failure).error if "json" in kind else content.decode(errors="replace").strip()
        raise _ERRORS.get(status, errors.ShinarError)(message)

    def _decoded(self, content: bytes, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(content, type=shape)
        except msgspec.DecodeError as error:
            raise errors.ShinarError(f"{self.url} does not answer as a Shinar server does: {error}") from error
