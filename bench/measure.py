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


def cost(command: list[str], output: IO[bytes] | None = None, watch: Path | None = None) -> dict[str, float]:
    """CPU seconds and peak memory of a command with all its children, and the peak size of a folder."""
    started, memory, disk = time.monotonic(), 0, 0
    before = os.times()
    with subprocess.Popen(command, stdout=output) as process:
        parent = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error, OSError):
                memory = max(memory, sum(each.memory_info().rss for each in (parent, *parent.children(recursive=True))))
                if watch:
                    disk = max(disk, sum(path.stat().st_size for path in watch.rglob("*")))
            time.sleep(0.25 if watch else 0.02)
    if process.returncode:
        sys.exit(f"{command} failed")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    found = {"cpu_seconds": cpu, "seconds": time.monotonic() - started, "peak_memory_gb": memory / 1e9}
    return found | ({"peak_disk_gb": disk / 1e9} if watch else {})


def stages(command: list, folder: Path, environment: dict[str, str] | None = None, unseen: int = 0) -> dict[str, float]:
    """Reports each stage of a build, and returns the whole's figures. Disk is the folder's, less `unseen` bytes."""
    now = {"cpu_seconds": 0.0, "memory_gb": 0.0, "main_process_gb": 0.0, "disk_gb": 0.0}
    whole, started = dict(now), time.monotonic()

    def watch(parent: psutil.Process) -> None:
        while parent.is_running():
            with suppress(psutil.Error, OSError):
                family = [parent, *parent.children(recursive=True)]
                now["cpu_seconds"] = sum(sum(each.cpu_times()[:4]) for each in family)
                # Mapped files are the page cache's, and go when memory is short.
                own = [((used := each.memory_info()).rss - used.shared) / 1e9 for each in family]
                now["memory_gb"] = max(now["memory_gb"], sum(own))
                now["main_process_gb"] = max(now["main_process_gb"], own[0])
                now["disk_gb"] = max(now["disk_gb"], (size_of(folder) - unseen) / 1e9)
            time.sleep(0.25)

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as build:
        threading.Thread(target=watch, args=(psutil.Process(build.pid),), daemon=True).start()
        for line in build.stderr or ():
            if stage := re.fullmatch(r"(.*): (\d+) s\n", line):
                spent = {"cpu_seconds": now["cpu_seconds"] - whole["cpu_seconds"], "seconds": int(stage[2])}
                report(stage[1], **now | spent)
                whole = {name: max(whole[name], now[name]) for name in now}
                now.update(memory_gb=0.0, main_process_gb=0.0, disk_gb=0.0)
            else:
                print(line, end="", flush=True)
    if build.returncode:
        sys.exit(f"{command} failed")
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
