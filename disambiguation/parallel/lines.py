"""A file a line or an element at a time, with errors that name the line."""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from shinar.release.errors import InputError, TooLargeError

# No sentence is longer, and a file with no line ends would otherwise be read whole.
LONGEST_LINE = 1_000_000
_UNDECODED = re.compile("[\0\udc80-\udcff]")


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Without their ends. The file may be gzipped."""
    opener, number = gzip.open if path.suffix.lower() == ".gz" else open, 0
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape") as file:
            for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
                if _UNDECODED.search(line):
                    raise InputError(f"{path}, line {number}: this is not UTF-8 text. Save it as UTF-8.")
                if len(line := line.removesuffix("\n")) > LONGEST_LINE:
                    raise TooLargeError(f"{path}, line {number}: it is over the limit of {LONGEST_LINE:,} characters.")
                yield number, line
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is cut off or damaged after line {number} ({error}).") from error


def line_of(element: Any) -> int:
    return element.sourceline or 0


def elements(path: Path, *tags: str) -> Iterator[etree._Element]:
    """Each is dropped from the tree when the next is taken."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            for _, element in etree.iterparse(file, tag=tags, resolve_entities=False, remove_comments=True):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
    except (etree.XMLSyntaxError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not well-formed XML: {error}") from error
