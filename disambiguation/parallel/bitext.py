"""Reads parallel text from two files that go line by line, or from one: TMX, TSV or JSON Lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from shinar.disambiguation.parallel import tmx, unified
from shinar.disambiguation.parallel.lines import numbered_lines, suffix_of
from shinar.disambiguation.parallel.pairs import Half, Instance, Pair, parse_pharaoh
from shinar.ontology.languages import language_name, language_tag
from shinar.release.errors import InputError
from shinar.release.names import NameIndex

T = TypeVar("T")

_JSON_LINES = (".jsonl", ".ndjson")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_QUOTED_HEADER = re.compile(r'"[\w-]+"\t"[\w-]+"')
_TOP_ROWS = 10
_CODE = re.compile(r"[a-z]{2,3}(?:[-_][a-z0-9]{2,4})?", re.IGNORECASE)


class _Line(msgspec.Struct):
    text: str
    lang: str | None = None
    spans: list[Instance] | None = None
    annotations: list[Instance] | None = None
    id: object = None


class Bitext(NamedTuple):
    source: Path
    target: Path | None = None
    # Pharaoh's format, a line for each pair.
    alignments: Path | None = None
    # The key of a source in the unified WSD format.
    gold: Path | None = None

    def languages(self, index: NameIndex) -> tuple[str, str]:
        """Those that the files name."""
        paths = [self.source, self.target] if self.target else [self.source]
        named: list[tuple[Path, int, str]] = []
        for path in paths:
            if (suffix := suffix_of(path)) == ".tmx":
                named += [(path, *each) for each in tmx.languages(path)]
            elif suffix == ".xml":
                named += [(path, *each) for each in unified.language(path)]
            elif self.target:
                named += [(path, 1, suffix[1:])] if suffix[1:] in index.header.languages else []
            else:
                number, cells = _header(islice(_rows(path), _TOP_ROWS))
                named += [(path, number, cell) for cell in cells if _CODE.fullmatch(cell)]
        if len(named) != 2:
            raise InputError("Name the source's language and the target's, as in --langs en,it.")
        source, target = (_language(index, *each) for each in named)
        return source, target

    def pairs(self, index: NameIndex, langs: tuple[str, str]) -> Iterator[Pair]:
        if self.gold and suffix_of(self.source) != ".xml":
            raise InputError("--gold is the key of a source in the unified WSD format, whose name ends in .xml.")
        pairs = self._apart(self.target, index, langs) if self.target else self._together(langs)
        if self.alignments:
            lines = numbered_lines(self.alignments)
            for count, (pair, line) in enumerate(zip_longest(pairs, lines), 1):
                if pair is None:
                    if line[1].strip():
                        raise _unequal(self.alignments, line[0], self.source)
                elif line is None and (pair.source + pair.target).strip():
                    raise InputError(f"{self.alignments} ends before line {count}, so {self.source} has more pairs.")
                else:
                    pair.alignment = line[1].strip() if line else ""
                    yield _with_sound_links(pair, self.alignments, count)
        else:
            yield from (_with_sound_links(pair, self.source, pair.line) for pair in pairs)

    def _apart(self, target: Path, index: NameIndex, langs: tuple[str, str]) -> Iterator[Pair]:
        sides = _halves(self.source, index, langs[0], self.gold), _halves(target, index, langs[1], None)
        for number, (ours, theirs) in enumerate(zip_longest(*sides), 1):
            if ours and theirs:
                document = ours.document or theirs.document
                yield Pair(ours.text, theirs.text, None, ours.spans, theirs.spans, ours.id, document, number)
            elif (left := ours or theirs).text.strip():
                raise _unequal(self.source if ours else target, left.line, target if ours else self.source)

    def _together(self, langs: tuple[str, str]) -> Iterator[Pair]:
        if (suffix := suffix_of(self.source)) == ".tmx":
            return tmx.pairs(self.source, langs)
        if suffix in _JSON_LINES:
            lines = _decoded(self.source, Pair)
            return (msgspec.structs.replace(pair or Pair("", ""), line=number) for number, pair in lines)
        return _table(self.source, langs)


def _unequal(longer: Path, line: int, shorter: Path) -> InputError:
    return InputError(
        f"{longer}, line {line}: {shorter} has ended, and this file goes on. They must match line by line. "
        "Keep an empty line where a sentence has no translation."
    )


def _with_sound_links(pair: Pair, path: Path, line: int) -> Pair:
    try:
        if pair.alignment:
            parse_pharaoh(pair.alignment, pair.source, pair.target)
    except InputError as error:
        raise InputError(f"{path}, line {line}: {error}") from error
    return pair


def _language(index: NameIndex, path: Path, line: int, code: str) -> str:
    try:
        return index.language(code)
    except InputError as error:
        raise InputError(f"{path}, line {line}: {error}") from error


def _decoded(path: Path, shape: type[T]) -> Iterator[tuple[int, T | None]]:
    decoder = msgspec.json.Decoder(shape)
    for number, line in numbered_lines(path):
        try:
            yield number, decoder.decode(line) if line.strip() else None
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"{path}, line {number}: {error}") from error


def _halves(path: Path, index: NameIndex, lang: str, gold: Path | None) -> Iterator[Half]:
    if (suffix := suffix_of(path)) == ".tmx":
        raise InputError(f"{path} holds both sides. Name it alone.")
    if suffix == ".xml":
        yield from unified.sentences(path, gold)
    elif suffix in _JSON_LINES:
        for number, line in _decoded(path, _Line):
            line = line or _Line("")
            if line.lang and _language(index, path, number, line.lang) != lang:
                raise InputError(f"{path}, line {number}: its language is {line.lang!r}, not {lang!r}.")
            yield Half(number, line.text, line.spans if line.annotations is None else line.annotations, line.id)
    else:
        yield from (Half(*each) for each in numbered_lines(path))


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """A corpus's quotation marks are text. A spreadsheet's are doubled in a cell, or are in the header too."""
    quoting = False
    for number, line in numbered_lines(path):
        quoting = quoting or (number == 1 and bool(_QUOTED_HEADER.match(line)))
        cells = [cell.strip() for cell in line.split("\t")]
        quoted = [(quoting or '""' in cell) and _QUOTED.fullmatch(cell) for cell in cells]
        yield (
            number,
            [found[1].replace('""', '"') if found else cell for found, cell in zip(quoted, cells, strict=True)],
        )


def _header(rows: Iterable[tuple[int, list[str]]]) -> tuple[int, list[str]]:
    """The first row with two cells, which may stand under a title."""
    return next(((number, cells[:2]) for number, cells in rows if len(cells) > 1 and all(cells[:2])), (0, ["", ""]))


def _table(path: Path, langs: tuple[str, str]) -> Iterator[Pair]:
    """A header may name the two columns by language, or as source and target."""
    names = [{lang, language_name(lang).lower(), role} for lang, role in zip(langs, ("source", "target"), strict=True)]
    rows = _rows(path)
    line, cells = _header(top := list(islice(rows, _TOP_ROWS)))
    first, second = ((_CODE.fullmatch(cell) and language_tag(cell)) or cell.lower() for cell in cells)
    straight, turned = first in names[0] and second in names[1], first in names[1] and second in names[0]
    rows, order = (
        chain(top[line:] if straight or turned else top, rows),
        slice(None, None, -1 if turned > straight else 1),
    )
    for number, cells in rows:
        if not any(cells):
            yield Pair("", "", line=number)
        elif len(cells) < 2 or any(cells[3:]):
            raise InputError(
                f"{path}, line {number}: expected a sentence, a tab and its translation, and perhaps a tab and their "
                f"alignment. It has {len(cells) - 1} tabs. If the translations are in another file, name that too."
            )
        else:
            links = [*cells, ""][2].split()
            alignment = " ".join("".join(re.split("([-?p])", link)[order]) for link in links)
            source, target = cells[:2][order]
            yield Pair(source, target, alignment or None, line=number)
