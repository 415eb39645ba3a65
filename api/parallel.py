"""Parallel text, as Python gives it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from shinar.disambiguation.disambiguator import Disambiguator
from shinar.disambiguation.parallel.bitext import Bitext
from shinar.disambiguation.parallel.pairs import Pair, Projected
from shinar.disambiguation.parallel.projector import Projector
from shinar.disambiguation.parallel.versions import Converter
from shinar.release.errors import InputError

Given = Pair | Mapping[str, Any] | Sequence[str]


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
