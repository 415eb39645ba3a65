"""Map-style work: on this machine's cores, or on a Dask cluster."""

import multiprocessing
import socket
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

from shinar.kg.progress import Progress
from shinar.kg.resources import Resources
from shinar.release.errors import InputError
from shinar.release.workers import in_order, start_worker

T = TypeVar("T")

_CLUSTER_SECONDS = 60

_widths: WeakKeyDictionary[Executor, int] = WeakKeyDictionary()


@contextmanager
def open_executor(resources: Resources, *shared: Path) -> Iterator[Executor]:
    """Jobs read and write under the `shared` folders, which must exist."""
    if resources.cluster:
        with _on_cluster(resources.cluster, shared) as executor:
            yield executor
        return
    executor = ProcessPoolExecutor(resources.workers, multiprocessing.get_context("spawn"), initializer=start_worker)
    _widths[executor] = resources.workers
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _on_cluster(address: str, shared: tuple[Path, ...]) -> Iterator[Executor]:
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError as error:
        raise InputError('--cluster needs Dask. Install the extra: pip install ".[cluster]"') from error
    try:
        # A client that fails to start takes half a minute to give up, and then prints a traceback.
        socket.create_connection(get_address_host_port(address), timeout=10).close()
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, _CLUSTER_SECONDS)
            faults = client.run(_unfit, version("shinar"), shared)
        except (TimeoutError, ImportError) as error:
            raise InputError(f"The cluster at {address} needs workers that have Shinar installed: {error}") from error
        if fault := next((f"The Dask worker {name} {fault}" for name, fault in faults.items() if fault), None):
            raise InputError(fault)
        # The scheduler gives a dead worker's jobs to another.
        executor: Executor = client.get_executor(pure=False)
        _widths[executor] = sum(client.nthreads().values())
        yield executor


def _unfit(wanted: str, shared: tuple[Path, ...]) -> str | None:
    if version("shinar") != wanted:
        return f"has Shinar {version('shinar')}, not {wanted}."
    unseen = (f"cannot see {each}. Every machine needs it under that path." for each in shared if not each.exists())
    return next(unseen, None)


def run_all(
    executor: Executor, progress: Progress, title: str, jobs: Iterable[Callable[[], T]], total: int | None = None
) -> Iterator[T]:
    """Each job's result, in order."""
    with progress.stage(title, len(jobs) if isinstance(jobs, Sized) else total) as advance:
        for result in in_order(map(executor.submit, jobs), 2 * _widths.get(executor, 1)):
            advance(1)
            yield result
