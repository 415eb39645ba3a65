"""What the worker processes of a build and of a batch have in common."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def start_worker() -> None:
    """Leave Ctrl-C to the parent, and do not outlive one that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Their work makes millions of tuples and few cycles.
    gc.set_threshold(1_000_000)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def in_order(futures: Iterable[Future[T]], ahead: int) -> Iterator[T]:
    """Each one's result. They are taken only as workers come free, so that an input is never held whole."""
    running: deque[Future[T]] = deque()
    for future in futures:
        running.append(future)
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()
