"""Parallel text in Python and over HTTP."""

import codecs
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from shinar.disambiguation.disambiguator import Disambiguator
from shinar.disambiguation.parallel.bitext import Bitext
from shinar.disambiguation.parallel.pairs import Pair, Projected
from shinar.disambiguation.parallel.projector import Projector, Summary
from shinar.disambiguation.parallel.versions import Converter
from shinar.release.errors import InputError, TooLargeError
from shinar.release.settings import Limits

Given = Pair | Mapping[str, Any] | Sequence[str]

_EXAMPLE = '{"langs": ["en", "it"], "pairs": [{"source": "the bank", "target": "la riva"}]}'
# An empty pair is not free: its record is about as long as that of a pair with this many characters.
_LEAST_CHARACTERS = 20


class _Request(msgspec.Struct):
    langs: list[str]
    pairs: list[Pair]
    method: str | None = None
    mode: str | None = None


def project(
    disambiguator: Disambiguator,
    pairs: Iterable[Given] | Bitext,
    langs: Sequence[str],
    method: str | None,
    mode: str | None,
    wordnet: str | os.PathLike[str] | None,
) -> Iterator[Projected]:
    converter = Converter(disambiguator.index, None if wordnet is None else Path(wordnet))
    projector = Projector(disambiguator, langs, method, mode, converter)
    if isinstance(pairs, Bitext):
        return projector.project(pairs.pairs(disambiguator.index, projector.langs))
    return projector.project(_pair(given, number) for number, given in enumerate(pairs, 1))


def _pair(given: Given, number: int) -> Pair:
    if isinstance(given, list | tuple) and 2 <= len(given) <= 3:
        given = dict(zip(("source", "target", "alignment"), given, strict=False))
    try:
        pair = msgspec.convert(given, Pair)
    except msgspec.ValidationError as error:
        raise InputError(f'Pair {number}: {error}. A pair looks like ("the bank", "la riva").') from error
    return msgspec.structs.replace(pair, line=pair.line or number)


def answer(disambiguator: Disambiguator, body: bytes, limits: Limits) -> dict[str, Any]:
    """To a request in JSON."""
    try:
        request = msgspec.json.decode(body.removeprefix(codecs.BOM_UTF8), type=_Request)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"Cannot read the request: {str(error)[:300]}. Send JSON such as {_EXAMPLE}.") from error
    size = sum(max(_LEAST_CHARACTERS, len(pair.source) + len(pair.target)) for pair in request.pairs)
    if size > limits.parallel_characters:
        limit = limits.cite("parallel_characters")
        raise TooLargeError(f"The pairs count as {size:,} characters, over {limit}. Send them in parts.")
    records = list(project(disambiguator, request.pairs, request.langs, request.method, request.mode, None))
    summary = Summary()
    for record in records:
        summary.count(record)
    return {"pairs": records, "summary": dict(summary)}
