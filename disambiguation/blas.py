"""Our matrices are tiny. BLAS would wake a thread on each core for them, and those spin while they wait."""

import threading
from contextlib import ContextDecorator
from functools import cached_property
from typing import Any

from threadpoolctl import ThreadpoolController


class _OneThread(ContextDecorator):
    """The setting is the whole process's, so the first thread in changes it and the last one out restores it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0
        self._before: list[tuple[Any, int]] = []

    @cached_property
    def _libraries(self) -> Any:
        return ThreadpoolController().select(user_api="blas").lib_controllers

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._before = [(each, each.num_threads) for each in self._libraries]
                for library, _ in self._before:
                    library.set_num_threads(1)
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            for library, threads in () if self._inside else self._before:
                library.set_num_threads(threads)


one_thread = _OneThread()
