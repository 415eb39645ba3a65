"""Requests to a Shinar server, whose failures become the errors that a local knowledge base raises."""

import os
from collections.abc import Mapping
from typing import Any, TypeVar
from urllib.parse import urlencode

import msgspec
import requests
import urllib3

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
_ONLY_REDIRECTS = urllib3.Retry(None, connect=0, read=0, other=0, redirect=5, respect_retry_after_header=False)
_CONNECTIONS_KEPT = 10


class Connection:
    """`requests` reads the settings once. It would cost more than the server does, so urllib3 sends by itself."""

    def __init__(self, url: str, timeout: float, always: Mapping[str, str]) -> None:
        """`always` are parameters of every request."""
        self.url, self._always = url, always
        options: dict[str, Any] = {"timeout": timeout, "retries": _ONLY_REDIRECTS, "maxsize": _CONNECTIONS_KEPT}
        try:
            with requests.Session() as session:
                settings = session.merge_environment_settings(url, {}, None, True, None)
                session.trust_env = False
                prepared = session.prepare_request(requests.Request("GET", url))
            self._root = requests.utils.urldefragauth(prepared.url or url)
            self._headers = {name: str(value) for name, value in prepared.headers.items()}
            trusted = (
                settings["verify"] if isinstance(settings["verify"], str) else requests.utils.DEFAULT_CA_BUNDLE_PATH
            )
            options["ca_cert_dir" if os.path.isdir(trusted) else "ca_certs"] = trusted  # noqa: PTH112
            if proxy := requests.utils.select_proxy(url, settings["proxies"]):
                proxy = proxy if "://" in proxy else f"http://{proxy}"
                adapter = requests.adapters.HTTPAdapter(pool_maxsize=options.pop("maxsize"))
                self._pool: urllib3.PoolManager = adapter.proxy_manager_for(proxy, **options)
            else:
                self._pool = urllib3.PoolManager(**options)
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise errors.ShinarError(f"Cannot connect to {url}: {error}") from error

    def close(self) -> None:
        self._pool.clear()

    def get(self, route: str, shape: type[T], **parameters: Any) -> T:
        return self._decoded(self.send(f"api/{route}", parameters)[1], shape)

    def post(self, route: str, shape: type[T], body: object) -> T:
        answer = self.send(f"api/{route}", {}, msgspec.json.encode(body), {"Content-Type": "application/json"})
        return self._decoded(answer[1], shape)

    def send(
        self, path: str, parameters: Mapping[str, Any], body: bytes | None = None, headers: Mapping[str, str] = {}
    ) -> tuple[str, bytes]:
        """The answer's media type and content. Parameters that are None are left out."""
        given = {name: value for name, value in parameters.items() if value is not None}
        address = f"{self._root}{path}?{urlencode({**given, **self._always}, doseq=True)}"
        method, response = "GET" if body is None else "POST", None
        try:
            response = self._pool.urlopen(
                method, address, body=body, headers={**self._headers, **headers}, preload_content=False
            )
            content = response.read()
        except urllib3.exceptions.HTTPError as error:
            if response is not None and isinstance(error, urllib3.exceptions.ProtocolError):
                raise errors.LimitError(f"{self.url} broke its answer off, as it does at a query's limits.") from error
            raise errors.ShinarError(f"{self.url} does not answer: {error}") from error
        kind = response.headers.get("Content-Type", "").partition(";")[0]
        if response.status < 400:
            return kind, content
        if "json" not in kind and (path != "sparql" or "html" in kind):
            raise errors.ShinarError(f"{self.url}{path} answers {response.status}. Is that a Shinar server?")
        message = self._decoded(content, Failure).error if "json" in kind else content.decode(errors="replace").strip()
        raise _ERRORS.get(response.status, errors.ShinarError)(message)

    def _decoded(self, content: bytes, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(content, type=shape)
        except msgspec.DecodeError as error:
            raise errors.ShinarError(f"{self.url} does not answer as a Shinar server does: {error}") from error
