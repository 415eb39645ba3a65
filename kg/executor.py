"""Map-style work: on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import socket
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

from shinar.kg.progress import Progress
from shinar.release.errors import InputError
from shinar.release.settings import cores
from shinar.release.workers import in_order, start_worker

T = TypeVar("T")

# Past this the build waits on its serial stages.
_MOST_WORKERS = 12
_WORKER_BYTES = 600e6
# The main process's libraries, and the store's bulk loader.
_FIXED_BYTES = 1.2e9
LEAST_MEMORY = 2.5e9
_LEAST_DATABASE_BYTES = 2e9
_CLUSTER_SECONDS = 60

_widths: WeakKeyDictionary[Executor, int] = WeakKeyDictionary()


@dataclass(frozen=True)
class Resources:
    """What a build may use. It changes nothing in the result."""

    # In bytes.
    memory: float | None = None
    # The address of a Dask scheduler.
    cluster: str | None = None

    @property
    def workers(self) -> int:
        fitting = (self.memory - _FIXED_BYTES) / 2 // _WORKER_BYTES if self.memory else _MOST_WORKERS
        return max(1, min(cores(), _MOST_WORKERS, int(fitting)))

    @property
    def database_bytes(self) -> int:
        """DuckDB spills to disk past this, and overshoots it by a fair part."""
        if not self.memory:
            machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
            return int(max(_LEAST_DATABASE_BYTES, machine / 6))
        return int(0.8 * (self.memory - _FIXED_BYTES - self.workers * _WORKER_BYTES))

    @contextmanager
    def executor(self, *shared: Path) -> Iterator[Executor]:
        """Jobs read and write under the `shared` folders, which must exist."""
        if self.cluster:
            with _on_cluster(self.cluster, shared) as executor:
                yield executor
            return
        executor = ProcessPoolExecutor(self.workers, multiprocessing.get_context("spawn"), initializer=start_worker)
        _widths[executor] = self.workers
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


def run_all(executor: Executor, progress: Progress, title: str, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
    """Each job's result, in order."""
    with progress.stage(title, len(jobs) if isinstance(jobs, Sized) else None) as advance:
        for result in in_order(map(executor.submit, jobs), 2 * _widths.get(executor, 1)):
            advance(1)
            yield result
