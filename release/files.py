"""Writes that survive a crash, and the versioned JSON files of a release."""

import hashlib
import io
import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from shinar.release.errors import InputError, ReleaseError

# Of the whole release: manifest, store and export.
FORMAT = 3

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    format: int


class Chunks(io.RawIOBase):
    """A file to read, made of chunks as they come."""

    def __init__(self, chunks: Iterator[bytes | memoryview]) -> None:
        self._chunks = (memoryview(chunk) for chunk in chunks if chunk)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or next(self._chunks, self._rest)
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def replace_text(path: Path, text: str) -> None:
    """Readers see the old content or the new, never a part."""
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(text, encoding="utf-8")
    sync(draft)
    draft.replace(path)
    sync(path.parent)


def write_json(path: Path, value: object) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def read_versioned(path: Path, shape: type[T]) -> T:
    try:
        content = path.read_bytes()
        found = msgspec.json.decode(content, type=_Versioned).format
        if found != FORMAT:
            advice = "Upgrade Shinar." if found > FORMAT else "Run `shinar build` to write a new release."
            raise ReleaseError(f"{path.parent} has format {found}, and this Shinar reads format {FORMAT}. {advice}")
        return msgspec.json.decode(content, type=shape)
    except (OSError, msgspec.DecodeError) as error:
        raise damaged(path, error) from error


@contextmanager
def editable_toml(path: Path, version: int) -> Iterator[dict[str, Any]]:
    """A file that users edit, empty if there is none. What the block finds wrong is laid at its door."""
    try:
        stored = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
        if stored.get("format", version) != version:
            raise InputError(f"It has format {stored['format']}, not {version}. Upgrade Shinar.")
        yield stored
    except (ValueError, msgspec.ValidationError, InputError) as error:
        raise InputError(f"Cannot use {path}: {error}") from error


def damaged(path: Path, cause: object) -> ReleaseError:
    return ReleaseError(f"{path} is missing or damaged ({cause}). Run `shinar build` to write a new release.")


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def stamp(path: Path) -> str:
    """Changes whenever a file or a folder's content does, without reading a dump again."""
    found = [(str(each), each.stat()) for each in sorted([path, *path.rglob("*")]) if each.is_file()]
    listing = [(name, status.st_size, status.st_mtime_ns, status.st_ctime_ns) for name, status in found]
    return hashlib.sha256(repr(listing).encode()).hexdigest()[:16]
