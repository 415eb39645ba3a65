"""Many requests through every core, in order: the lines of a JSON Lines file, or the files of a folder."""

import codecs
import multiprocessing
import os
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import msgspec
from rich.console import Console
from rich.progress import DownloadColumn, Progress, ProgressColumn

from shinar.api import KnowledgeBase
from shinar.cli.reading import markup_of, read_text
from shinar.disambiguation.request import Request, parse_request
from shinar.release.errors import InputError
from shinar.release.workers import start_worker

TEXT_SUFFIXES = (".txt", ".text", ".md", ".html", ".htm", ".xhtml", "")

_CHUNK_BYTES = 1 << 15
# Less than this is done before other processes could have started.
_WORTH_PROCESSES = 1 << 17


class Line(NamedTuple):
    number: int
    content: bytes


class File(NamedTuple):
    path: Path
    name: str


class Chunk(NamedTuple):
    items: list[Line] | list[File]
    size: int


class Answers(NamedTuple):
    lines: bytes
    failures: list[str]
    size: int


class _Identified(msgspec.Struct):
    id: Any = None


def line_chunks(stream: BinaryIO, most_bytes: int) -> Iterator[Chunk]:
    """The whole lines that have arrived, so that a program that waits for each answer gets it."""
    number, open_line, length = 1, list[bytes](), 0
    while block := stream.read(_CHUNK_BYTES):
        first, *rest = block.split(b"\n")
        # What is past the limit is dropped unread, and the line then fails by its length.
        open_line += [first] if length <= most_bytes else []
        length += len(first)
        if rest:
            whole = [b"".join(open_line), *rest[:-1]]
            yield Chunk(
                [Line(*each) for each in enumerate(whole, number)], length + len(block) - len(first) - len(rest[-1])
            )
            number, open_line, length = number + len(whole), [rest[-1]], len(rest[-1])
    yield Chunk([Line(number, b"".join(open_line))], length)


def file_chunks(folder: Path) -> tuple[list[Chunk], int]:
    """A folder's text files at any depth, in the order of their names, and how many other files it has."""
    named = sorted((path.relative_to(folder).as_posix(), path) for path in folder.rglob("*") if path.is_file())
    visible = [File(path, _printable(name)) for name, path in named if "/." not in f"/{name}"]
    files = [file for file in visible if file.path.suffix.lower() in TEXT_SUFFIXES]
    if not files:
        raise InputError(f"{folder} has no text file. Their names end in: {', '.join(TEXT_SUFFIXES[:-1])}.")
    chunks, items, size = [], [], 0
    for file in files:
        items.append(file)
        size += file.path.stat().st_size
        if size >= _CHUNK_BYTES or file is files[-1]:
            chunks.append(Chunk(items, size))
            items, size = [], 0
    return chunks, len(visible) - len(files)


def answer_all(
    kb: KnowledgeBase, chunks: Iterator[Chunk], defaults: Request, workers: int, total: int | None
) -> Iterator[Answers]:
    """It reads only a little ahead of what it has answered."""
    running: queue.Queue[Future[Answers] | Exception | None] = queue.Queue(4 * workers)
    with ExitStack() as stack:

        def closing(executor: Executor) -> Executor:
            stack.callback(executor.shutdown, cancel_futures=True)
            return executor

        here = closing(ThreadPoolExecutor(1))
        apart = closing(ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=start_worker))

        def submit_all() -> None:
            seen = 0
            try:
                for chunk in chunks:
                    seen += chunk.size
                    if workers > 1 and (total or seen) > _WORTH_PROCESSES:
                        running.put(apart.submit(_answer_apart, kb.export, kb.index.automatic, chunk, defaults))
                    else:
                        running.put(here.submit(_answer, kb, chunk, defaults))
                running.put(None)
            except Exception as error:
                running.put(error)

        threading.Thread(target=submit_all, daemon=True).start()
        while (next_one := running.get()) is not None:
            if isinstance(next_one, Exception):
                raise next_one
            yield next_one.result()


_opened: Callable[..., KnowledgeBase] = cache(KnowledgeBase)


def _answer_apart(export: Path, automatic: bool, chunk: Chunk, defaults: Request) -> Answers:
    return _answer(_opened(export, automatic=automatic), chunk, defaults)


def _answer(kb: KnowledgeBase, chunk: Chunk, defaults: Request) -> Answers:
    records: list[Any] = []
    failures = []
    for item in chunk.items:
        try:
            if request := _request(kb, item, defaults):
                records.append(kb.disambiguate(request))
        except (InputError, OSError) as error:
            place = {"id": item.name} if isinstance(item, File) else {**_echoed(item), "line": item.number}
            records.append({**place, "error": _printable(str(error))})
            failures.append(f"{item.name if isinstance(item, File) else f'line {item.number}'}: {error}")
    return Answers(msgspec.json.Encoder().encode_lines(records), failures, chunk.size)


def _request(kb: KnowledgeBase, item: Line | File, defaults: Request) -> Request | None:
    if isinstance(item, File):
        markup = defaults.markup or markup_of(item.name)
        return msgspec.structs.replace(defaults, text=read_text(str(item.path)), id=item.name, markup=markup)
    if len(item.content) > kb.limits.body_megabytes << 20:
        raise InputError(f"The line is over {kb.limits.cite('body_megabytes')}.")
    if not (content := item.content.removeprefix(codecs.BOM_UTF8).strip()):
        return None
    request = parse_request(content)
    for field in ("lang", "mode", "markup", "inventory", "alternatives", "explain", "unknown"):
        setattr(request, field, getattr(request, field) or getattr(defaults, field))
    return request


def _printable(text: str) -> str:
    """A file's name need not be UTF-8."""
    return os.fsencode(text).decode(errors="replace")


def _echoed(line: Line) -> dict[str, Any]:
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        if (given := msgspec.json.decode(line.content.removeprefix(codecs.BOM_UTF8), type=_Identified).id) is not None:
            return {"id": given}
    return {}


def progress_bar(*columns: ProgressColumn) -> Progress:
    """Shown only where it would not mix with the answers."""
    hidden = sys.stdout.isatty() or not sys.stderr.isatty()
    every = *Progress.get_default_columns(), *columns
    return Progress(*every, console=Console(stderr=True), disable=hidden, redirect_stdout=False)


def write_all(answers: Iterator[Answers], total: int | None) -> None:
    failed, first = 0, ""
    with progress_bar(DownloadColumn()) as bar:
        task = bar.add_task("Linking", total=total)
        for lines, failures, size in answers:
            sys.stdout.buffer.write(lines)
            sys.stdout.buffer.flush()
            failed, first = failed + len(failures), first or "".join(failures[:1])
            bar.advance(task, size)
    if failed:
        raise InputError(f"{failed:,} of the requests failed and got an error record. The first is {first}")
