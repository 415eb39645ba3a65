"""The senses that `shinar fill` writes: JSON Lines, with a header on the first."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec

from shinar.kg.sources.files import NOTICE, File
from shinar.kg.sources.user_lexicons import short_name, stem
from shinar.kg.tables import Part, Tables
from shinar.ontology.languages import language_name, language_tag
from shinar.release.automatic import FILLED_PREFIX
from shinar.release.errors import SourceError
from shinar.release.files import replace_text

PATTERNS = ("*.jsonl", "*.jsonl.gz")
FORMAT = 1

# Below every wordnet that people made.
WEIGHT = 0.7
_LICENCE = "those of the sources that it was made from"


class Header(msgspec.Struct):
    format: int
    lang: str
    # The titles of the sources, corpora and models that went into it.
    made_from: list[str]


class Filled(msgspec.Struct):
    id: str
    lemma: str
    confidence: Annotated[float, msgspec.Meta(ge=0.001, le=1)]
    evidence: Annotated[str, msgspec.Meta(min_length=1)]
    # Only for the person who reads the file.
    english: str = ""


def write(path: Path, header: Header, senses: Iterable[Filled]) -> None:
    replace_text(path, msgspec.json.Encoder().encode_lines([header, *senses]).decode())


def parts(files: list[File]) -> list[Part]:
    if not (found := [partial(read, file) for file in files if file.name != NOTICE]):
        raise SourceError("It has no .jsonl file. Name the one that `shinar fill` wrote.")
    return [*found]


def read(file: File, tables: Tables) -> None:
    lines = ((number, line) for number, line in file.lines() if line.strip())
    number, first = next(lines, (1, ""))
    try:
        header = msgspec.json.decode(first, type=Header)
    except msgspec.DecodeError as error:
        raise SourceError(f"{file}, line {number}: not the header that `shinar fill` writes ({error}).") from error
    if header.format != FORMAT:
        raise SourceError(f"{file} has format {header.format}, not {FORMAT}. Run `shinar fill` again.")
    if (lang := language_tag(header.lang)) is None:
        raise SourceError(f"{file}, line {number}: {header.lang[:40]!r} is no language code.")
    source, title = FILLED_PREFIX + short_name(stem(file.name)), f"Gaps filled in {language_name(lang)}"
    notice = f"Made by `shinar fill` from: {'; '.join(header.made_from)}."
    tables.sources.add(source, title, "", _LICENCE, notice, True, WEIGHT, False)
    for number, line in lines:
        tables.records += 1
        try:
            sense = msgspec.json.decode(line, type=Filled)
        except msgspec.DecodeError as error:
            tables.malformed.append(f"{file}, line {number}: {error}")
        else:
            tables.automatic_senses.add(sense.id, lang, sense.lemma, sense.confidence, sense.evidence, source)
