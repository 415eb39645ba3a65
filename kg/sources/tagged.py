"""Sense-tagged text in a language other than English, as `shinar project` writes it. Only its counts are kept."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import msgspec

from shinar.disambiguation.corpora import key_beside
from shinar.disambiguation.parallel import unified
from shinar.disambiguation.parallel.methods import ALONE, NONE_SHARED
from shinar.disambiguation.parallel.pairs import FORMAT
from shinar.kg.sources.files import NOTICE, File, read_notice
from shinar.kg.sources.user_lexicons import citation, short_name, stem
from shinar.kg.tables import Part, Tables
from shinar.ontology.languages import language_tag
from shinar.release.errors import InputError, SourceError

PATTERNS = ("*.jsonl", "*.jsonl.gz", "*.data.xml", "*.gold.key.txt")

# A language's code, a synset's id and a lemma.
Tag = tuple[str, str, str]


class _Annotation(msgspec.Struct):
    id: str
    lemma: str
    decided: str


class _Record(msgspec.Struct):
    format: int
    langs: tuple[str, str]
    source: list[_Annotation]
    target: list[_Annotation]


def parts(files: list[File]) -> list[Part]:
    notice = next((file for file in files if file.name == NOTICE), None)
    if not (texts := [file for file in files if file.name != NOTICE and not file.name.endswith(".key.txt")]):
        raise SourceError("It has no .jsonl or .data.xml file. Name the output of `shinar project`.")
    return [partial(read, file, notice) for file in texts]


def read(file: File, notice: File | None, tables: Tables) -> None:
    source = f"tagged-{short_name(stem(file.name))}"
    is_xml = file.name.lower().removesuffix(".gz").endswith(".xml")
    tables.sources.add(
        source, f"Sense counts of {file.name}", "", "not stated", read_notice(notice), not is_xml, 0, False
    )
    for (code, given, lemma), count in Counter(_unified(file) if is_xml else _projected(file, tables)).items():
        if (lang := language_tag(code)) is None:
            raise SourceError(f"{file}: {code[:40]!r} is no language code.")
        if lang == "en":
            tables.skipped["English words of tagged text, as WordNet has its own counts"] += count
        elif (cited := citation(given)) and cited.scheme == "same":
            tables.sense_counts.add(cited.value, lang, lemma.replace("_", " "), count, source)
        else:
            tables.skipped["tagged words whose sense is not a synset's id, such as wn:02084071n"] += count


def _projected(file: File, tables: Tables) -> Iterator[Tag]:
    decoder = msgspec.json.Decoder(_Record)
    for number, line in file.lines():
        if not line.strip():
            continue
        tables.records += 1
        try:
            record = decoder.decode(line)
        except msgspec.DecodeError as error:
            tables.malformed.append(f"{file}, line {number}: not a record of `shinar project` ({error})")
            continue
        if record.format != FORMAT:
            raise SourceError(f"{file} has format {record.format}, not {FORMAT}. Run `shinar project` again.")
        for lang, side in zip(record.langs, (record.source, record.target), strict=True):
            # Counting the disambiguator's unaided guesses would only make it surer of them.
            yield from ((lang, each.id, each.lemma) for each in side if each.decided not in (ALONE, NONE_SHARED))


def _unified(file: File) -> Iterator[Tag]:
    if file.member or not (key := key_beside(file.path)).exists():
        raise SourceError(f"{file} needs its key beside it, as {key_beside(file.path).name}, and outside any zip.")
    try:
        if not (named := unified.language(file.path)):
            raise InputError(f'{file} must name its language, as in <corpus lang="it">.')
        for sentence in unified.sentences(file.path, key):
            for span in sentence.spans or ():
                yield named[0][1], span.id or "", span.lemma or sentence.text[span.start : span.end]
    except InputError as error:
        raise SourceError(str(error)) from error
