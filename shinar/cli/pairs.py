"""A file of word pairs, as evaluation sets and spreadsheets have them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from shinar.release.errors import InputError

# In order of trust: a word may hold a comma or a space, but hardly a tab.
_DELIMITERS = "\t;,| "
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_NUMBER = re.compile(r"[\W_]*\d[\W\d]*(?:e[-+]?\d+)?|n/?a|nan|null|-?inf(?:inity)?|#\S+|-", re.IGNORECASE)
_WORD_TITLE = re.compile(
    r"(?:word|w|term|lemma|token|concept|synset|sense|item|text|wort|mot|parola|palabra)s?([12ab])"
    r"|(first|second|source|target|left|right)(?:word|term)?|([ab])"
)
_SECOND = ("2", "b", "second", "target", "right")
_RULE = re.compile(r"[-=:|+\s]{3,}|```\w*")
_BLANK = re.compile(r'[\s,;|"\ufeff\u200b]*')
_SAMPLE = 200


class Pairs(NamedTuple):
    # As written, without the ends of their lines.
    titles: list[str]
    header: str | None
    rows: list[str]
    words: list[tuple[str, str]]


def read_pairs(text: str, name: str) -> Pairs:
    if "\x00" in text[:1000]:
        raise InputError(f"{name} is UTF-16, or is not text. Save it as UTF-8.")
    lines = [
        (number, line.lstrip("\ufeff"))
        for number, line in enumerate(re.split(r"\r*\n|\r", text.rstrip("\x1a")), 1)
        if not (_BLANK.fullmatch(line) or _RULE.fullmatch(line))
    ]
    stated = _SEP_LINE.fullmatch(lines[0][1]) if lines else None
    lines = lines[bool(stated) :]
    if not lines:
        raise InputError(f"{name} has no pair of words.")
    delimiter = stated[1] if stated else _delimiter([line for _, line in lines[:_SAMPLE]])
    rows = [(number, line, _cells(line, delimiter)) for number, line in lines]
    start, header, columns = _find_table([cells for _, _, cells in rows[:_SAMPLE]])
    kept = [row for row in rows[start:] if not (row[1].startswith("# ") or (header and row[2] == rows[start - 1][2]))]
    if not kept:
        raise InputError(f"{name} has no pair of words.")
    width = Counter(len(cells) for _, _, cells in kept).most_common(1)[0][0]
    words = list(_words(kept, columns, delimiter, width, name))
    titles = [line for _, line, _ in rows[: start - header]]
    return Pairs(titles, rows[start - 1][1] if header else None, [line for _, line, _ in kept], words)


def _delimiter(lines: list[str]) -> str:
    """The first that cuts most lines in two or more."""
    cut = {mark: sum(sum(map(bool, _cells(line, mark))) > 1 for line in lines) for mark in _DELIMITERS}
    return next((mark for mark in _DELIMITERS if 2 * cut[mark] >= len(lines)), max(cut, key=cut.__getitem__))


def _cells(line: str, delimiter: str) -> list[str]:
    if '"' not in line or len(line) > csv.field_size_limit():
        cells = line.split(delimiter.strip(" ") or None)
    else:
        cells = next(csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _find_table(rows: list[list[str]]) -> tuple[int, bool, list[int]]:
    """The first row of pairs, whether the one above it is a header, and the columns of the two words."""
    for place, cells in enumerate(rows):
        titles = {at: _WORD_TITLE.fullmatch(re.sub(r"[\W_]", "", cell.lower())) for at, cell in enumerate(cells)}
        sides = {found[found.lastindex or 0] in _SECOND: at for at, found in reversed(titles.items()) if found}
        # Further down, "left" and "right" are two words to compare.
        if len(sides) == 2 and not any(_NUMBER.fullmatch(cell) for cell in cells if cell):
            above_is_table = any(sum(map(bool, row)) >= sum(map(bool, cells)) for row in rows[:place])
            if not above_is_table and (len(cells) > 2 or any(found and found[1] for found in titles.values())):
                return place + 1, True, [sides[False], sides[True]]
    shapes = [
        "".join("-" if not it else "9" if _NUMBER.fullmatch(it) else "w" for it in row).rstrip("-") for row in rows
    ]
    usual = max(shapes, key=lambda shape: (shapes.count(shape), "9" in shape, len(shape)))
    columns = [at for at, kind in enumerate(usual) if kind == "w"][:2]
    # A title fills one cell, and a header has words where the other rows have their numbers.
    start = next((at for at, shape in enumerate(shapes) if len(shape.replace("-", "")) > 1), 0)
    header = len(shapes[start]) == len(usual) and "9" in usual and not re.search(r"\d", rows[start][usual.rindex("9")])
    header = header and shapes[start][usual.rindex("9")] == "w"
    return start + header, header, columns if len(columns) == 2 else [0, 1]


def _words(
    rows: list[tuple[int, str, list[str]]], columns: list[int], delimiter: str, width: int, name: str
) -> Iterator[tuple[str, str]]:
    for number, line, cells in rows:
        if len(cells) <= max(columns) or not all(cells[at] and cells[at].count('"') != 1 for at in columns):
            raise InputError(
                f"{name}, line {number}: {line[:80]!r} does not have two words. Put a tab, a comma or a semicolon "
                "between them, or delete the line if it is a title or a note."
            )
        if (
            len(cells) > width
            and any(cell and not _NUMBER.fullmatch(cell) for cell in cells[max(columns) + 1 :])
            and delimiter != "\t"
        ):
            raise InputError(
                f"{name}, line {number}: {line[:80]!r} has more cells than the other lines. "
                f"Put double quotes around a word that holds {delimiter!r}, or put tabs between the words."
            )
        yield cells[columns[0]], cells[columns[1]]
