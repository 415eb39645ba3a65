"""A query worker, as its parent holds it."""

import os
import select
import signal
import subprocess
import sys
import weakref
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path

import msgspec

from shinar.release.settings import Limits
from shinar.sparql.protocol import Reply

_REPLIES = msgspec.msgpack.Decoder(Reply)
_NICENESS = 10
# The engine makes many small allocations all over its caches. With more of them at hand, and huge pages, it is quicker.
_ALLOCATOR = "glibc.malloc.tcache_count=500:glibc.malloc.hugetlb=1"
# What ends a worker at each limit: its alarm, a failed allocation, or the kernel.
_SIGNALS = {signal.SIGALRM: "query_seconds", signal.SIGABRT: "query_megabytes", signal.SIGKILL: "query_megabytes"}


class Worker:
    def __init__(self, store: Path, base_iri: str, limits: Limits) -> None:
        self._connection, theirs = Pipe()
        # -P keeps the working folder off the import path.
        command = [sys.executable, "-P", "-m", "shinar.sparql.worker", str(theirs.fileno()), str(store), base_iri]
        with theirs:
            self._process = subprocess.Popen(
                [*command, msgspec.json.encode(limits).decode()],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={"GLIBC_TUNABLES": _ALLOCATOR, **os.environ},
                # Ctrl-C is the parent's. And a paused process in a group of its own ends when its parent does.
                process_group=0,
            )
        self._replies = select.poll()
        self._replies.register(self._connection, select.POLLIN)
        self.stop = weakref.finalize(self, _end, self._process)

    def send(self, job: bytes) -> None:
        # If it is dead, `reply` says why.
        with suppress(OSError):
            self._connection.send_bytes(job)

    def reply(self, seconds: float) -> Reply | None:
        """None if it has none within that time. Its death is a reply too."""
        if not self._replies.poll(1000 * seconds):
            return None
        try:
            return _REPLIES.decode(self._connection.recv_bytes())
        except (EOFError, OSError):
            code = self._process.wait()
        if -code in (signal.SIGSEGV, signal.SIGBUS):
            return Reply(
                "InputError", "The query chains too many parts to be parsed. Split it, or use VALUES.", spent=True
            )
        cause = f"The query's worker ended unexpectedly, with status {code}. Try again."
        return Reply(_SIGNALS.get(-code, "ShinarError"), cause, spent=True)  # type: ignore[call-overload]

    def is_idle(self) -> bool:
        """False if it has died since its last job."""
        return not self._replies.poll(0)

    def pause(self) -> None:
        self._process.send_signal(signal.SIGSTOP)

    def resume_behind_others(self) -> None:
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, self._process.pid, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)
        self._process.send_signal(signal.SIGCONT)


def _end(process: "subprocess.Popen[bytes]") -> None:
    with process:
        process.kill()
