"""The name index: from a word or an id to synsets, and from a synset to its words."""

import re
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec

from shinar.ontology.ids import cited_id, titled_id
from shinar.ontology.iris import synset_path
from shinar.ontology.languages import language_tag
from shinar.release.arrays import Strings, load_array, load_trie
from shinar.release.babelnet_ids import BabelNetIds, babelnet_id
from shinar.release.errors import InputError, NotFoundError
from shinar.release.files import read_versioned
from shinar.release.home import EXPORT_HEADER

POS = "nvar"

# Flags of a sense under a name.
CAPITALISED = 1
ACRONYM = 2
# The name is an inflected form of the sense's lemma.
FORM = 4
# The name is only a part of an entity's name.
PARTIAL = 8
# The sense is neither WordNet's nor a translation of one of its synsets.
EXTRA = 16
# The synset is a page that the build has only links to.
STUB = 32
# The sense is from the user's own glossary or thesaurus.
OWN = 64
# The name is only how text refers to the synset: a link's text, a surname, a part.
ALIAS = 128
# The name is the last word of the entity's longer name, which makes it the name of many others too.
SURNAME = 256
# The name is known only as the text of a few links, or of links in lower case.
ANCHOR = 512
# Gap filling made the sense, and no other source has it.
AUTOMATIC = 1024

# Flags of a name.
FUNCTION_WORD = 1
# A multiword whose words, side by side, are usually meant one by one: "go to", "have a".
LITERAL = 2

# A synset, its prior and flags, and how many links to it have the name as their text: with a capital, and without.
Sense = tuple[int, float, int, int, int]

LEMMA_SEPARATOR = "\t"

# Arabic and Hebrew vowel marks, tatweel, and invisible formatting characters.
_UNWRITTEN = re.compile(
    "[\u064b-\u065f\u0670\u0640\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
    "\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
)
_SEPARATORS = re.compile("[\\s_\u2010\u2011\u05be-]+")
_SPELLINGS = str.maketrans({"’": "'", "ʼ": "'", "أ": "ا", "إ": "ا", "آ": "ا", "ٱ": "ا", "ş": "ș", "ţ": "ț", "ё": "е"})
_ACCENTS = re.compile("[\u0300-\u036f]")
_STROKES = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "œ": "oe", "æ": "ae"})


def fold(name: str) -> str:
    """What two spellings of one name have in common.

    >>> fold("Change_Ringing"), fold("كلْب")
    ('change ringing', 'كلب')
    """
    if name.isascii():
        name = name.lower()
    else:
        name = _UNWRITTEN.sub("", unicodedata.normalize("NFKC", name).casefold()).translate(_SPELLINGS)
        # Case folding leaves the dot of Turkish İ behind, and Russian dictionaries mark stress.
        name = name.replace("i\u0307", "i").replace("\u0301", "")
    return name if name.isalnum() else _SEPARATORS.sub(" ", name).strip()


def plain(folded: str) -> str:
    """A folded name as someone with no such keys would type it.

    >>> plain("città"), plain("łódź"), plain("한국")
    ('citta', 'lodz', '한국')
    """
    if folded.isascii():
        return folded
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", folded))).translate(_STROKES)


def _wordnet_id(given: str) -> str | None:
    """As other programs spell WordNet 3.0's.

    >>> _wordnet_id("omw-en-01123879-s"), _wordnet_id("dog.n.1")
    ('wn:01123879a', 'dog.n.01')
    """
    if offset := re.fullmatch(r"(?:wn:|omw-en-|eng-30-|pwn-)?(\d{8})-?([nvars])", given):
        return f"wn:{offset[1]}{offset[2].replace('s', 'a')}"
    return f"{given[:-1].lower()}0{given[-1]}" if re.search(r"\.[nvars]\.\d$", given) else None


def name_key(lang: str, folded: str) -> str:
    return f"{lang}\t{folded}"


class Automatic(NamedTuple):
    confidence: float
    evidence: str


class Language(msgspec.Struct):
    senses: int
    synsets: int
    # What the disambiguator has for the language, beyond its names.
    lemmas: bool
    function_words: bool
    tagger: bool
    # The sum of its wordnet senses' priors, and the number of links whose text is known.
    uses: float
    links: int
    # The share of English's tagged words whose synset has a name in this language.
    coverage: float
    # How many of its senses gap filling made.
    automatic: int = 0

    @property
    def level(self) -> str:
        has = {"tagger": self.tagger, "lemmas": self.lemmas, "function words": self.function_words}
        return ", ".join(name for name, present in has.items() if present) or "longest match"


class Header(msgspec.Struct):
    format: int
    release: str
    base_iri: str
    languages: dict[str, Language]
    # The model that each encoder came from, by its role.
    encoders: dict[str, str] = {}


class NameIndex:
    """Synsets are numbered from 0 in the order of their ids. Names are numbered by the trie."""

    # Whether it shows the senses that gap filling made. AttestedIndex does not.
    automatic = True

    def __init__(self, export: Path, babelnet: BabelNetIds | None = None) -> None:
        self._export = export
        self.babelnet = babelnet
        self.header = read_versioned(export / EXPORT_HEADER, Header)
        self._tags = list(self.header.languages)
        self._language_numbers = {tag: number for number, tag in enumerate(self._tags)}

        self.ids = Strings(export, "ids")
        self._titles = Strings(export, "titles")
        self.pos = load_array(export, "synsets.pos")
        self.is_entity = load_array(export, "synsets.entity")
        self.has_page = load_array(export, "synsets.page")
        self.has_wikipedia = bool(len(self._titles))
        self.uses = load_array(export, "synsets.uses")
        self._identifiers = load_trie(export, "identifiers")
        self._identified = load_array(export, "identifiers.synset").data
        self._lemmas = Strings(export, "lemmas")
        self._glosses = Strings(export, "glosses")

        self.names = load_trie(export, "names")
        self.name_flags = load_array(export, "names.flags").data
        self._name_rows = load_array(export, "names.indptr").data
        self._synsets = load_array(export, "senses.synset").data
        self._priors = load_array(export, "senses.prior").data
        self._flags = load_array(export, "senses.flags").data
        self._capitals = load_array(export, "senses.capitals").data
        self._lower = load_array(export, "senses.lower").data

    def language(self, code: str) -> str:
        """The knowledge base's tag for a code such as EN, eng or en-US."""
        if not isinstance(code, str):
            raise InputError(f"A language is one code, such as 'en', not {code!r}.")
        tag = code if code in self._language_numbers else language_tag(code[:64])
        if tag is None or tag not in self._language_numbers:
            known = ", ".join(self._tags[:80]) + (", ..." if len(self._tags) > 80 else "")
            advice = " Add it with `shinar build --languages`." if tag else ""
            raise InputError(f"This knowledge base has no language {code[:64]!r}. It has: {known}.{advice}")
        return tag

    def senses(self, name: int) -> list[Sense]:
        """Likeliest first."""
        rows = slice(self._name_rows[name], self._name_rows[name + 1])
        columns = self._synsets[rows], self._priors[rows], self._flags[rows], self._capitals[rows], self._lower[rows]
        return list(zip(*columns, strict=True))

    def find(self, identifier: str) -> int | None:
        """The synset of an id, IRI, sense key, ILI, NLTK name, Wikidata item, or Wikipedia or DBpedia address."""
        key = identifier.strip().removeprefix(self.header.base_iri + synset_path(""))
        if key.isprintable():
            for spelling in (str, str.lower, cited_id, _wordnet_id):
                if (number := self._identifiers.get(spelling(key) or "")) is not None:
                    return int(self._identified[number])
        if self.babelnet and (theirs := babelnet_id(key)) and (ours := self.babelnet.get(theirs)):
            return self.find(ours)
        return None

    def resolve(self, identifier: str, lang: str = "en") -> int:
        """Like `find`, but a Wikipedia title will do too."""
        if (synset := self.find(identifier)) is not None:
            return synset
        for wiki in (lang, "en", "simple") if identifier.isprintable() else ():
            if (synset := self.find(titled_id(wiki, identifier))) is not None:
                return synset
        if babelnet_id(identifier.strip()):
            raise NotFoundError(
                f"{identifier} is BabelNet's id, and Shinar's are others, such as wn:02084071n. "
                "`shinar babelnet-ids FILE` loads a table of yours from the one to the other."
            )
        raise NotFoundError(
            f"No synset has the id {identifier[:200]!r}. "
            "Ids look like wn:02084071n, dog.n.01, dog%1:05:00:: or i46360, and with Wikidata like Q144."
        )

    def iri(self, synset: int) -> str:
        return self.header.base_iri + synset_path(self.ids[synset])

    def in_wordnet(self, synset: int) -> bool:
        return self.ids[synset].startswith("wn:")

    def kind(self, synset: int) -> str:
        return "entity" if self.is_entity[synset] else "concept"

    def lemmas(self, synset: int, lang: str) -> list[str]:
        """The synset's names in a language, best first."""
        joined = self._lemmas.get(self._key(synset, lang))
        return joined.split(LEMMA_SEPARATOR) if joined else []

    def lemmas_by_language(self, synset: int) -> dict[str, list[str]]:
        low = synset * len(self._tags)
        found = self._lemmas.between(low, low + len(self._tags))
        return {self._tags[key - low]: joined.split(LEMMA_SEPARATOR) for key, joined in found}

    def automatic_lemmas(self, synset: int, lang: str) -> dict[str, Automatic]:
        """Those of its names that gap filling made."""
        stored = self.header.languages[lang].automatic and self._automatic.get(self._key(synset, lang))
        return msgspec.json.decode(stored, type=dict[str, Automatic]) if stored else {}

    @cached_property
    def _automatic(self) -> Strings:
        return Strings(self._export, "automatic")

    def label(self, synset: int, lang: str) -> str:
        """The best name in the language, else in English, else in any."""
        return self._nearest(self._lemmas, synset, lang)[0].partition(LEMMA_SEPARATOR)[0]

    def gloss(self, synset: int, lang: str) -> str:
        """The first definition in the language, else in English, else in any."""
        return self._nearest(self._glosses, synset, lang)[0]

    def gloss_with_language(self, synset: int, lang: str) -> tuple[str, str]:
        return self._nearest(self._glosses, synset, lang)

    def wikipedia(self, synset: int, lang: str) -> str | None:
        """The title of the synset's article in the language's Wikipedia, else in the English one."""
        return self._titles.get(self._key(synset, lang)) or self._titles.get(self._key(synset, "en"))

    def _key(self, synset: int, lang: str) -> int:
        return synset * len(self._tags) + self._language_numbers[lang]

    def _nearest(self, texts: Strings, synset: int, lang: str) -> tuple[str, str]:
        for tag in (lang, "en"):
            if text := texts.get(self._key(synset, tag)):
                return text, tag
        others = texts.between(synset * len(self._tags), (synset + 1) * len(self._tags))
        return (others[0][1], self._tags[others[0][0] % len(self._tags)]) if others else ("", lang)
