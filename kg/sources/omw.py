"""Open Multilingual Wordnet's tab files, and its extension made from Wiktionary."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import regex

from shinar.kg.sources.files import NOTICE, File, cut_off, read_notice
from shinar.kg.sources.omw_lemmas import RomanianSpacer, clean_lemma
from shinar.kg.tables import Part, Tables
from shinar.ontology.languages import language_tag
from shinar.release.errors import SourceError

PATTERNS = ("wn-data-*.tab", "wn-wikt-*.tab")

EXTENSION = "omw-wiktionary"
# Made mostly by machine, with no confidence given: "banque" names the river bank.
_AUTOMATIC = ("wolf-", "wordnet-bahasa-")
_WEIGHTS = {"manual": 1.0, "extension": 0.8, "automatic": 0.5}

# The extension stars the Wiktionary codes that ISO 639 lacked.
_STARRED = {
    "cbk-zam": "cbk",
    "cel-gau": "xtg",
    "cpe-nor": "pih",
    "dk": "da",
    "dlc": "ovd",
    "nds-de": "nds",
    "nds-nl": "nds",
    "pt-pt": "pt",
    "roa-grn": "nrf",
    "roa-jer": "nrf",
    "roa-nor": "nrf",
    "tj": "tg",
    "zh-yue": "yue",
}

_SYNSET = re.compile(r"(\d{8})-([nvasr])", re.IGNORECASE)
_FILE_LANGUAGE = re.compile(r"wn-(?:data|wikt)-(.+)\.tab")
_ARABIC = regex.compile(r"\p{Arabic}")
_KINDS = ("lemma", "def", "exe")
_MOST_PARTS = 32


@dataclass(frozen=True)
class _Header:
    title: str
    code: str
    url: str
    licence: str

    @property
    def source(self) -> str:
        if self.title == "Wiktionary":
            return EXTENSION
        name = "-".join(re.findall("[a-z0-9]+", self.title.partition("(")[0].lower())) or "omw"
        return f"{name}-{language_tag(self.code) or 'mul'}"


def parts(files: list[File]) -> list[Part]:
    notices = {file.folder: file for file in files if file.name == NOTICE}
    tabs = [(file, notices.get(file.folder)) for file in files if file.name != NOTICE]
    if not tabs:
        raise SourceError("It has no wn-data-*.tab or wn-wikt-*.tab file. Name the file itself, or its folder.")
    count = min(len(tabs), _MOST_PARTS)
    return [partial(read, tabs[start::count]) for start in range(count)]


def read(tabs: list[tuple[File, File | None]], tables: Tables) -> None:
    for file, notice in tabs:
        header = _read_header(file)
        _add_source(header, read_notice(notice), tables)
        _read_rows(file, header, tables)


def _read_header(file: File) -> _Header:
    named = _FILE_LANGUAGE.fullmatch(file.name)
    for _, line in islice(file.lines(), 20):
        fields = [field.strip() for field in line.strip().removeprefix("#").split("\t")]
        if line.lstrip().startswith("#") and len(fields) > 1:
            title, code, url, licence = [*fields, "", ""][:4]
            return _Header(" ".join(title.split()), code, url, licence or "not stated")
    return _Header(file.name, named[1] if named else "", "", "not stated")


def _add_source(header: _Header, notice: str, tables: Tables) -> None:
    if header.source == EXTENSION:
        title = "Extended Open Multilingual Wordnet, from Wiktionary"
        tables.sources.add(EXTENSION, title, header.url, "CC BY-SA 3.0", notice, True, _WEIGHTS["extension"], False)
        return
    automatic = header.source.startswith(_AUTOMATIC)
    licence = f"{header.title} licence, after WordNet's" if header.licence == "wordnet" else header.licence
    weight = _WEIGHTS["automatic" if automatic else "manual"]
    tables.sources.add(header.source, header.title, header.url, licence, notice, automatic, weight, True)


def _row_type(label: str, header: _Header) -> tuple[str | None, str]:
    """The language and kind of the rows labelled `lemma`, `ita:def`, `arb:lemma:root` and so on."""
    code, _, kind = label.strip().lower().partition(":")
    if code in _KINDS and not kind.startswith(_KINDS):
        code, kind = header.code.lower(), label.strip().lower()
    if code.startswith("*"):
        code = _STARRED.get(code[1:]) or code[1:].replace("-", "-x-")
    # Wiktionary's own als is Alemannic. The Albanian rows sit in the Spanish file.
    if code == header.code == "als" and header.source == EXTENSION:
        return "gsw", kind
    return language_tag(code), kind


def _rows(file: File, header: _Header, tables: Tables) -> Iterator[tuple[str, str, str, list[str]]]:
    """Each row's concept, language, kind and values."""
    types: dict[str, tuple[str | None, str]] = {}
    malformed, total = [], 0
    for number, line in file.lines():
        fields = line.strip().split("\t")
        if not fields[0] or fields[0][0] == "#":
            continue
        total += 1
        if len(fields) < 2 or not (synset := _SYNSET.fullmatch(fields[0].rstrip())):
            if not line.endswith("\n") and total > 1:
                raise cut_off(file, f"it ends inside line {number}")
            malformed.append(number)
            continue
        lang, kind = types.get(fields[1]) or types.setdefault(fields[1], _row_type(fields[1], header))
        if lang is None and header.source != EXTENSION:
            raise SourceError(
                f"{file}, line {number}: {fields[1]!r} names no language. Write it as deu:lemma, or start the "
                "file with a line of '# TITLE', language, URL and licence, separated by tabs."
            )
        if lang is None or len(fields) < 3:
            tables.skipped["OMW rows with no word or no known language"] += 1
            continue
        if lang == "arn" and _ARABIC.search(fields[2]):
            lang = "ar"
        yield f"wn:{synset[1]}{synset[2].lower().replace('s', 'a')}", lang, kind, fields[2:]
    if header.source != EXTENSION and len(malformed) > min(total // 2, max(3, total // 100)):
        raise SourceError(
            f"{file} is not an OMW tab file: {len(malformed):,} of its {total:,} rows, first line {malformed[0]}, "
            "are not a synset such as 02084071-n, a type such as deu:lemma, and a word, separated by tabs."
        )
    if header.source != EXTENSION and not total:
        raise SourceError(f"{file} has no rows.")
    # The extension has one file that is only a template.
    if malformed and header.code != "iso639_3":
        tables.skipped[f"malformed rows in {file.name}, first line {malformed[0]}"] += len(malformed)


def _read_rows(file: File, header: _Header, tables: Tables) -> None:
    source = header.source
    # Princeton's English is the authority: the Japanese file repeats it, and the extension's is looser.
    english = language_tag(header.code) in ("en", None) and source != EXTENSION
    spacer = RomanianSpacer(line for _, line in file.lines()) if source == "romanian-wordnet-ro" else None
    definitions: defaultdict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
    last = None
    for concept, lang, kind, values in _rows(file, header, tables):
        if lang == "en" and not english:
            continue
        if kind == "lemma":
            for lemma, inexact, stem in clean_lemma(values[0], lang):
                lemma = spacer.restore(lemma) if spacer else lemma
                tables.senses.add(concept, lang, lemma, source, inexact, None, None, None, None)
                last = (concept, lemma)
                if stem:
                    tables.forms.add(lang, lemma, concept[-1], stem, source)
        elif kind == "lemma:brokenplural" and last and last[0] == concept:
            tables.forms.add(lang, last[1], concept[-1], values[0], source)
        elif kind in ("def", "exe"):
            position = int(values[0]) if len(values) > 1 and values[0].isdecimal() else 0
            if kind == "def":
                definitions[concept, lang].append((position, values[-1].strip()))
            else:
                tables.glosses.add(concept, lang, values[-1], True, position, source)
    # Definitions come cut at their semicolons.
    for (concept, lang), pieces in definitions.items():
        text = "; ".join(dict.fromkeys(piece for _, piece in sorted(pieces)))
        tables.glosses.add(concept, lang, text, False, 0, source)
