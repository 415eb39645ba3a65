"""What the benchmarks share."""

import json
import os
import random
import re
import subprocess
import sys
import threading
import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import IO

import numpy as np
import psutil

from shinar.api import KnowledgeBase
from shinar.release.files import size_of

SHINAR = str(Path(sys.executable).with_name("shinar"))


def cost(command: list[str], output: IO[bytes] | None = None) -> dict[str, float]:
    """CPU seconds and peak memory of a command with all its children."""
    started, memory = time.monotonic(), 0
    before = os.times()
    with subprocess.Popen(command, stdout=output) as process:
        parent = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error, OSError):
                memory = max(memory, sum(each.memory_info().rss for each in (parent, *parent.children(recursive=True))))
            time.sleep(0.02)
    if process.returncode:
        sys.exit(f"{command} failed")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return {"cpu_seconds": cpu, "seconds": time.monotonic() - started, "peak_memory_gb": memory / 1e9}


class Watch:
    """Samples a process with all its children, and a folder. Mapped files are the page cache's, and do not count."""

    def __init__(self, pid: int, folder: Path) -> None:
        self._parent, self._folder, self._done = psutil.Process(pid), folder, threading.Event()
        self._size, self._peaks = size_of(folder), Counter()
        self._listed, self._grown = 0.0, 0
        self._cpu = self._cpu_before = self._sample()["cpu_seconds"]

    def __enter__(self) -> "Watch":
        threading.Thread(target=self._run, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()

    def lap(self) -> dict[str, float]:
        """The CPU time and the peaks since the last lap."""
        peaks, self._peaks = self._peaks, Counter()
        spent, self._cpu_before = self._cpu - self._cpu_before, self._cpu
        return {"cpu_seconds": spent, **{name: peaks[name] for name in ("memory_gb", "main_process_gb", "disk_gb")}}

    def _run(self) -> None:
        while not self._done.wait(0.4):
            with suppress(psutil.Error, OSError):
                self._peaks |= (now := self._sample())
                self._cpu = max(self._cpu, now["cpu_seconds"])

    def _disk(self) -> int:
        """Listing a large folder is slow, so it is done every two seconds."""
        if time.monotonic() > self._listed + 2:
            self._listed, self._grown = time.monotonic(), size_of(self._folder) - self._size
        return self._grown

    def _sample(self) -> Counter:
        family = [self._parent, *self._parent.children(recursive=True)]
        own = [((used := each.memory_info()).rss - used.shared) / 1e9 for each in family]
        # Scratch files that have no name are still open.
        links = (link for link in Path(f"/proc/{self._parent.pid}/fd").iterdir() if link.is_file())
        nameless = {status.st_ino: status.st_size for status in map(Path.stat, links) if not status.st_nlink}
        return Counter(
            cpu_seconds=sum(sum(each.cpu_times()[:4]) for each in family),
            memory_gb=sum(own),
            main_process_gb=own[0],
            disk_gb=(self._disk() + sum(nameless.values())) / 1e9,
        )


def stages(command: list, folder: Path, environment: dict[str, str] | None = None) -> dict[str, float]:
    """Reports each stage of a build, and returns the whole's figures."""
    laps, started = [], time.monotonic()
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as build,
        Watch(build.pid, folder) as watch,
    ):
        for line in build.stderr or ():
            if stage := re.fullmatch(r"(.*): (\d+) s\n", line):
                laps.append(watch.lap())
                report(stage[1], **laps[-1], seconds=int(stage[2]))
            else:
                print(line, end="", flush=True)
        laps.append(watch.lap())
    if build.returncode:
        sys.exit(f"{command} failed")
    whole = {name: (sum if name == "cpu_seconds" else max)(lap[name] for lap in laps) for name in laps[0]}
    return whole | {"seconds": time.monotonic() - started}


@contextmanager
def served(folder: str, *options: str) -> Iterator[tuple[int, int]]:
    """A server's process id and port."""
    command = [SHINAR, "serve", "--kb", folder, "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.pid, int(re.findall(r":(\d+)/", next(iter(server.stdout or ())))[0])
        finally:
            server.terminate()


def cpu_seconds(pid: int) -> float:
    parent = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:2]) for each in (parent, *parent.children(recursive=True)))


def report(name: str, **figures: float) -> None:
    print(name, json.dumps({key: round(value, 2) for key, value in figures.items()}), flush=True)


def report_calibration(name: str, predicted: list[tuple[str, str, float]], key: dict[str, list[str]]) -> None:
    """The expected calibration error over ten bins, and the share of right answers at about 0.9, in percent."""
    scores, right = np.array([(score, synset in key[each]) for each, synset, score in predicted if each in key]).T
    error = np.abs(np.bincount(np.minimum(9, 10 * scores).astype(int), scores - right)).sum() / len(scores)
    near = (scores >= 0.85) & (scores < 0.95)
    report(
        f"{name}, calibration",
        error=100 * error,
        near_90=int(near.sum()),
        right=100 * right[near].sum() / max(1, near.sum()),
    )


def example_sentences(kb: KnowledgeBase, words: int) -> list[str]:
    """WordNet's longer examples. They have a larger vocabulary than any novel, so caches help less."""
    query = "SELECT ?text { ?synset shinar:example/rdf:value ?text FILTER (lang(?text) = 'en' && strlen(?text) > 50) }"
    texts = sorted(row["text"].value for row in kb.query(query))
    random.Random(0).shuffle(texts)
    sentences = [f"{text[0].upper()}{text[1:]}." for text in texts]
    return sentences[: bisect_left(list(accumulate(len(each.split()) for each in sentences)), words) + 1]
