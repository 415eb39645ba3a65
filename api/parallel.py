"""Parallel text, as Python gives it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from shinar.disambiguation.disambiguator import Disambiguator
from shinar.disambiguation.parallel.bitext import Bitext
from shinar.disambiguation.parallel.pairs import Given, Projected, parse_pairs
from shinar.disambiguation.parallel.projector import Projector
from shinar.disambiguation.parallel.versions import Converter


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
    return projector.project(parse_pairs(pairs))
