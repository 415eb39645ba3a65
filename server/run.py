"""`shinar serve`: the application on Granian."""

import errno
import http.client
import os
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from granian import Granian
from granian.constants import Interfaces, PyRuntimes
from granian.log import LogLevels

from shinar.api import KnowledgeBase
from shinar.release.errors import InputError
from shinar.release.settings import Limits, cores
from shinar.server.game.ballots import Ballots
from shinar.sparql.store import require_store

_MOST_DEFAULT_WORKERS = 4
# Beyond those that queries can hold, so that slow queries never keep a look-up waiting.
_SPARE_THREADS = 16


def serve(
    folder: str | None,
    host: str,
    port: int,
    workers: int | None,
    on_ready: Callable[[str], None],
    *,
    game: bool = False,
) -> None:
    """Runs until a signal stops it."""
    # Whatever is wrong is said once here, not by each worker.
    with KnowledgeBase(folder) as kb:
        kb.check()
        path, limits = kb.home.folder, kb.limits
    if game:
        require_store(kb.export.parent / "store")
        Ballots(path).close()
    address, port = _free_address(host, port)
    server = Granian(
        "shinar",
        address=address,
        port=port,
        interface=Interfaces.RSGI,
        py_runtime=PyRuntimes.threading,
        workers=workers or min(cores(), _MOST_DEFAULT_WORKERS),
        blocking_threads=limits.query_workers + limits.query_queue + _SPARE_THREADS,
        websockets=False,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        # A request in flight may take that long.
        workers_kill_timeout=limits.query_seconds + 5,
    )
    threading.Thread(target=_announce, args=(address, port, on_ready), daemon=True).start()
    with tempfile.TemporaryDirectory(prefix="shinar-metrics-") as metrics:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics
        server.serve(target_loader=partial(_load, path, limits, game), wrap_loader=False)


def _load(folder: Path, limits: Limits, game: bool) -> Any:
    from shinar.server.app import create_app
    from shinar.server.gateway import Gateway

    return Gateway(create_app(folder, limits, game=game), limits.client_seconds)


def _free_address(host: str, port: int) -> tuple[str, int]:
    """Granian shares its port, so without this check two servers would silently split the requests."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        with socket.create_server(address, family=family) as probe:
            return probe.getsockname()[:2]  # type: ignore[no-any-return]
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. Stop what listens there, or choose another: --port, or make serve PORT=8001."
            ) from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error}. Check --host and --port.") from error


def _announce(address: str, port: int, on_ready: Callable[[str], None]) -> None:
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    while True:
        with (
            suppress(OSError, http.client.HTTPException),
            closing(http.client.HTTPConnection(address, port)) as probe,
        ):
            probe.request("GET", "/healthz")
            if probe.getresponse().status == 200:
                break
        time.sleep(0.05)
    name = "localhost" if address == "127.0.0.1" else f"[{address}]" if ":" in address else address
    on_ready(f"http://{name}:{port}/")
