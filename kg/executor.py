"""Map-style work, on every core."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from shinar.kg.progress import Progress
from shinar.release.settings import cores
from shinar.release.workers import in_order, start_worker

T = TypeVar("T")

# Each worker holds about 0.3 GB, and past this the build waits on its serial stages.
_MOST_WORKERS = 12


@contextmanager
def local_executor() -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")
    executor = ProcessPoolExecutor(min(cores(), _MOST_WORKERS), context, initializer=start_worker)
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)


def run_all(executor: Executor, progress: Progress, title: str, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
    """Each job's result, in order."""
    with progress.stage(title, len(jobs) if isinstance(jobs, Sized) else None) as advance:
        for result in in_order(map(executor.submit, jobs), 2 * min(cores(), _MOST_WORKERS)):
            advance(1)
            yield result
