"""Streams WN-LMF's elements into small records. They cite each other in any order, so rows are made afterwards."""

import re
from dataclasses import dataclass, field
from sys import intern
from typing import IO, NamedTuple

from lxml import etree

from shinar.kg.sources.files import cut_off
from shinar.kg.tables import Tables
from shinar.ontology.ids import digest
from shinar.ontology.languages import language_tag
from shinar.ontology.vocabulary import RELATIONS
from shinar.release.errors import SourceError

POS = {"n": "n", "v": "v", "a": "a", "s": "a", "r": "r"}

# Version 1.1 moved Dublin Core's attributes to a namespace of its own.
_DUBLIN_CORE = ("{https://globalwordnet.github.io/schemas/dc/}", "{http://purl.org/dc/elements/1.1/}")
_LEXICONS = ("Lexicon", "LexiconExtension")
_ENTRIES = ("LexicalEntry", "ExternalLexicalEntry")
_SYNSETS = ("Synset", "ExternalSynset")
_FIRST_TAG = re.compile(rb"<!--.*?-->|<\?.*?\?>|<(!ELEMENT|!ATTLIST|[A-Za-z][\w:.-]*)", re.DOTALL)
_ADJECTIVE_POSITION = re.compile(r"\((?:a|p|ip)\)$")
_QUOTED = re.compile(r'"([^"]*)"')
_ILI = re.compile(r"i\d+")
_ITEM = re.compile(r"(?:^|\s|wikidata\.org/(?:entity|wiki)/)(Q[1-9]\d*)\b")
_LEXFILE = re.compile(r"(?:noun|verb|adj|adv)\.\w+")

Element = etree._Element


@dataclass
class Lexicon:
    id: str
    lang: str
    title: str
    url: str
    licence: str
    citation: str
    extends: str = ""
    requires: list[str] = field(default_factory=list)
    # English WordNet 2019 and 2020 number a word's senses from 0.
    first_number: int = 1

    @property
    def source(self) -> str:
        return f"lmf-{'-'.join(re.findall('[a-z0-9]+', self.id.lower())) or digest(self.id)}"


class Gloss(NamedTuple):
    lang: str
    text: str
    example: bool


class Word(NamedTuple):
    lemma: str
    pos: str


class Sense(NamedTuple):
    lexicon: Lexicon
    id: str
    entry: str
    # Empty for an ExternalSense, which only adds to a sense of the extended lexicon.
    synset: str
    # Its place in the entry, and the number that the file gives it.
    place: int | None
    number: int | None
    tagged: int | None
    identifier: str
    glosses: tuple[Gloss, ...]
    relations: tuple[tuple[str, str], ...]


class Synset(NamedTuple):
    lexicon: Lexicon
    id: str
    external: bool
    pos: str
    ili: str
    lexfile: str | None
    members: str
    items: tuple[str, ...]
    glosses: tuple[Gloss, ...]
    relations: tuple[tuple[str, str], ...]


class Spelling(NamedTuple):
    """An inflected form or a pronunciation of an entry."""

    lexicon: Lexicon
    entry: str
    text: str
    spoken: bool


class _MalformedError(Exception):
    pass


def check_head(name: str, head: bytes) -> None:
    """Refuse what is not WN-LMF, saying what it is."""
    # Without its zero bytes, UTF-16 markup reads as ASCII.
    head = head.replace(b"\0", b"").lstrip(b"\xff\xfe \t\r\n")
    tag = next((found[1].decode() for found in _FIRST_TAG.finditer(head) if found[1]), "")
    if not head:
        seems = "empty"
    elif head.startswith((b"{", b"[")):
        seems = "JSON"
    elif head.startswith((b"@prefix", b"@base", b"PREFIX", b"<http")) or tag == "rdf:RDF":
        seems = "RDF, which `--source rdf=` reads"
    elif not head.startswith(b"<"):
        seems = "not XML"
    elif tag.startswith("!") and b"<!DOCTYPE" not in head:
        seems = "a DTD, which describes the format and holds no lexicon"
    elif b"<!ENTITY" in head:
        raise _has_entities(name)
    elif tag.startswith("!") or tag in ("LexicalResource", ""):
        return
    else:
        seems = (
            "a Wikipedia dump, which `--source wikipedia=` reads" if tag == "mediawiki" else f"XML with root <{tag}>"
        )
    raise SourceError(f"{name} is {seems}. Expected WN-LMF: XML with the root <LexicalResource>.")


def _has_entities(name: str) -> SourceError:
    return SourceError(f"{name} uses XML entities of its own, which are never expanded. Write their text in place.")


class Resource:
    """What one or more documents hold."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.lexicons: list[Lexicon] = []
        self.words: dict[str, Word] = {}
        self.spellings: list[Spelling] = []
        self.senses: list[Sense] = []
        self.synsets: list[Synset] = []

    def parse(self, name: str, stream: IO[bytes]) -> None:
        events = etree.iterparse(
            stream,
            events=("start", "end"),
            tag=(*_LEXICONS, *_ENTRIES, *_SYNSETS, "Extends", "Requires"),
            load_dtd=False,
            no_network=True,
            resolve_entities=False,
            remove_comments=True,
            remove_pis=True,
        )
        lexicon, records = None, self._tables.records
        try:
            for event, element in events:
                if element.tag in _LEXICONS:
                    if event == "start":
                        self.lexicons.append(lexicon := _lexicon(name, element))
                elif event == "end" and lexicon:
                    self._read(name, lexicon, element)
                    element.clear()
                    while element.getprevious() is not None:
                        del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise cut_off(name, error.msg) from error
        if any("UNDECLARED_ENTITY" in fault.type_name for fault in events.error_log):
            raise _has_entities(name)
        if self._tables.records == records:
            raise SourceError(f"{name} has no <Lexicon> with a <LexicalEntry> or a <Synset> in it.")

    def _read(self, name: str, lexicon: Lexicon, element: Element) -> None:
        if element.tag in ("Extends", "Requires"):
            # Version 1.4 renamed `id` to `ref`.
            lexicon.requires.append(other := element.get("ref") or element.get("id") or "")
            if element.tag == "Extends":
                lexicon.extends = other
            return
        self._tables.records += 1
        try:
            (self._read_entry if element.tag in _ENTRIES else self._read_synset)(lexicon, element)
        except _MalformedError as error:
            self._tables.malformed.append(f"{name}, line {element.sourceline}: {error}")

    def _read_entry(self, lexicon: Lexicon, element: Element) -> None:
        entry = _required(element, "id")
        external = element.tag != "LexicalEntry"
        word = None
        senses: list[Sense] = []
        spellings = []
        for child in element:
            if child.tag == "Lemma":
                lemma, pos = _required(child, "writtenForm"), _required(child, "partOfSpeech")
                word = Word(_ADJECTIVE_POSITION.sub("", lemma) if pos in ("a", "s") else lemma, POS.get(pos, pos))
            if child.tag in ("Lemma", "ExternalLemma"):
                spoken = (sound for sound in child if sound.tag == "Pronunciation" and _is_ipa(sound))
                spellings += [Spelling(lexicon, entry, _text(sound), True) for sound in spoken]
            elif child.tag == "Form":
                spellings.append(Spelling(lexicon, entry, _required(child, "writtenForm"), False))
            elif child.tag in ("Sense", "ExternalSense"):
                senses.append(self._sense(lexicon, entry, None if external else len(senses) + 1, child))
        if word:
            self.words[entry] = word
        elif not external:
            raise _MalformedError("<LexicalEntry> has no <Lemma>")
        self.senses += senses
        self.spellings += spellings

    def _sense(self, lexicon: Lexicon, entry: str, place: int | None, element: Element) -> Sense:
        synset = intern(_required(element, "synset")) if element.tag == "Sense" else ""
        if (number := _number(element.get("n", ""))) == 0:
            lexicon.first_number = 0
        counts = [_number(_text(child)) or 0 for child in element if child.tag == "Count"]
        return Sense(
            lexicon,
            intern(_required(element, "id")),
            entry,
            synset,
            place,
            number,
            max(counts, default=None),
            _dublin_core(element, "identifier"),
            self._glosses(lexicon, element),
            self._relations(element),
        )

    def _read_synset(self, lexicon: Lexicon, element: Element) -> None:
        ili, subject = element.get("ili", ""), _dublin_core(element, "subject")
        lexfile = element.get("lexfile") or (subject if _LEXFILE.fullmatch(subject) else "")
        synset = Synset(
            lexicon,
            intern(_required(element, "id")),
            element.tag != "Synset",
            element.get("partOfSpeech", ""),
            ili if _ILI.fullmatch(ili) else "",
            intern(lexfile) or None,
            element.get("members", ""),
            tuple(_ITEM.findall(f"{element.get('wikidata', '')} {_dublin_core(element, 'source')}")),
            self._glosses(lexicon, element),
            self._relations(element),
        )
        self.synsets.append(synset)

    def _glosses(self, lexicon: Lexicon, element: Element) -> tuple[Gloss, ...]:
        glosses = []
        for child in element:
            if child.tag in ("Definition", "Example") and (text := _text(child)):
                example = child.tag == "Example"
                if example and (quoted := _QUOTED.fullmatch(text)):
                    text = quoted[1]
                if lang := language_tag(child.get("language") or lexicon.lang):
                    glosses.append(Gloss(lang, text, example))
                else:
                    self._tables.skipped["WN-LMF glosses in no known language"] += 1
        return tuple(glosses)

    def _relations(self, element: Element) -> tuple[tuple[str, str], ...]:
        relations = []
        for child in element:
            if child.tag in ("SynsetRelation", "SenseRelation"):
                if (relation := _required(child, "relType")) in RELATIONS:
                    relations.append((intern(relation), intern(_required(child, "target"))))
                else:
                    self._tables.skipped["WN-LMF relations of a type that Shinar does not publish"] += 1
        return tuple(relations)


def _lexicon(name: str, element: Element) -> Lexicon:
    # libxml2 would expand entities in attributes, whatever it is told.
    if (dtd := element.getroottree().docinfo.internalDTD) is not None and dtd.entities():  # type: ignore[attr-defined]
        raise _has_entities(name)
    key, code = element.get("id", "").strip(), element.get("language", "")
    if not key or not (lang := language_tag(code)):
        raise SourceError(
            f"{name}, line {element.sourceline}: <{element.tag}> has id {key!r} and language {code!r}. "
            'WN-LMF needs an id and a BCP 47 tag, as in id="mywn" language="en".'
        )
    title, url, licence, citation = (element.get(part, "").strip() for part in ("label", "url", "license", "citation"))
    return Lexicon(key, lang, title or key, url, licence or "not stated", citation)


def _required(element: Element, attribute: str) -> str:
    if not (value := element.get(attribute, "").strip()):
        raise _MalformedError(f"<{element.tag}> has no {attribute}")
    return value


def _dublin_core(element: Element, term: str) -> str:
    return element.get(_DUBLIN_CORE[0] + term) or element.get(_DUBLIN_CORE[1] + term) or ""


def _text(element: Element) -> str:
    return (element.text or "").strip()


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _is_ipa(element: Element) -> bool:
    return bool(_text(element)) and "ipa" in element.get("notation", "ipa").lower()
