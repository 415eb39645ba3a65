"""Princeton WordNet 3.0, from its database files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from shinar.kg.sources.files import NOTICE, File, cut_off, read_notice
from shinar.kg.tables import Part, Tables
from shinar.release.errors import SourceError

SOURCE = "wordnet"
# In the order in which the Interlingual Index numbers them.
_FILES = {"a": "adj", "r": "adv", "v": "verb", "n": "noun"}
_REQUIRED = (*(f"data.{name}" for name in _FILES.values()), "index.sense")
PATTERNS = (*_REQUIRED, "*.exc", "lexnames")

_POINTERS = {
    "@": "hypernym",
    "@i": "instance_hypernym",
    "~": "hyponym",
    "~i": "instance_hyponym",
    "#m": "holo_member",
    "#p": "holo_part",
    "#s": "holo_substance",
    "%m": "mero_member",
    "%p": "mero_part",
    "%s": "mero_substance",
    "!": "antonym",
    "&": "similar",
    "$": "similar",
    "^": "also",
    "=": "attribute",
    "*": "entails",
    ">": "causes",
    "+": "derivation",
    "\\": "pertainym",
    "<": "participle",
    ";c": "domain_topic",
    ";r": "domain_region",
    ";u": "exemplifies",
    "-c": "has_domain_topic",
    "-r": "has_domain_region",
    "-u": "is_exemplified_by",
}
_KEY_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}

# Offsets are byte positions, so any edit moves the last synset of its file.
_PRINCETON_LAST = {
    ("9/11", "n"): "15300051",
    ("deflagrate", "v"): "02772310",
    ("unsaponified", "a"): "03155306",
    ("wrongfully", "r"): "00516492",
}
_PRINCETON_SYNSETS = {"n": 82115, "v": 13767, "a": 18156, "r": 3621}

_VERSION = re.compile(r"WordNet (\d\.\d)")
_ADJECTIVE_POSITION = re.compile(r"\((?:a|p|ip)\)$")
# A quotation that opens a clause is an example. One inside a clause or a bracket belongs to the definition.
_FIRST_EXAMPLE = re.compile(r'(?:^|[;:,]\s*(?:e\.g\.,?\s*)?|\)\s+)"(?![^(]*\)[^"]*(?:;|$))')
_EXAMPLE = re.compile(r'"((?:[^"]|(?<=\w)"(?=\w))+?)(?:"(?!\w)|(?=;\s*")|$)')


class _Synset(NamedTuple):
    id: str
    satellite: bool
    lexfile: str
    words: list[str]
    pointers: list[list[str]]
    gloss: str


class _Sense(NamedTuple):
    key: str
    number: int
    tagged: int


def parts(files: list[File]) -> list[Part]:
    folders = sorted({file.folder for file in files if file.name == "data.noun"})
    if len(folders) > 1:
        raise SourceError(f"There are several wordnets here: {', '.join(folders)}. Name one of them.")
    named = {file.name: file for file in files if file.folder in folders}
    if missing := [name for name in _REQUIRED if name not in named]:
        if len(missing) == 1 and missing[0] == "index.sense":
            # Debian ships its sense index apart. Being renumbered is the fault to report.
            _read_synsets(named)
        raise SourceError(
            f"This is not a whole WordNet 3.0 database: it lacks {', '.join(missing)}. "
            "Name the folder or zip that holds them."
        )
    return [partial(read, named)]


def read(files: dict[str, File], tables: Tables) -> None:
    synsets = _read_synsets(files)
    senses = _read_sense_index(files["index.sense"], synsets)
    lexfiles = dict(fields[:2] for fields in _rows(files.get("lexnames")))
    whole = Counter(synset_id[-1] for synset_id in synsets) == _PRINCETON_SYNSETS
    notice = read_notice(files.get(NOTICE))
    url = "https://wordnet.princeton.edu/"
    tables.sources.add(SOURCE, "Princeton WordNet 3.0", url, "WordNet 3.0 licence", notice, False, 1.0, True)

    satellites = defaultdict(list)
    for (word, synset_id), found in senses.items():
        if synsets[synset_id].satellite:
            satellites[word].append(found.number)

    for ili, synset in enumerate(synsets.values(), 1):
        entity = any(pointer[0] == "@i" for pointer in synset.pointers)
        tables.concepts.add(synset.id, entity, lexfiles.get(synset.lexfile), SOURCE)
        for position, word in enumerate(synset.words, 1):
            if (sense := senses.get((word.lower(), synset.id))) is None:
                raise cut_off(files["index.sense"], f"it lacks {word!r} of {synset.id}")
            tables.senses.add(
                synset.id, "en", _lemma(word), SOURCE, False, position, sense.number, sense.tagged, sense.key
            )
            tables.xrefs.add(synset.id, "nltk", f"{word.lower()}.{synset.id[-1]}.{sense.number:02}")
            if synset.satellite:
                # NLTK also numbers a satellite among its word's satellites alone.
                number = sum(other <= sense.number for other in satellites[word.lower()])
                tables.xrefs.add(synset.id, "nltk", f"{word.lower()}.s.{number:02}")
        if whole:
            tables.xrefs.add(synset.id, "ili", f"i{ili}")
        definition, examples = split_gloss(synset.gloss)
        for position, text in enumerate([definition, *examples]):
            tables.glosses.add(synset.id, "en", text, position > 0, position, SOURCE)
        _add_pointers(synset, synsets, files, tables)

    for pos, name in _FILES.items():
        for form, *lemmas in _rows(files.get(f"{name}.exc")):
            for lemma in lemmas:
                tables.forms.add("en", _lemma(lemma), pos, _lemma(form), SOURCE)


def split_gloss(gloss: str) -> tuple[str, list[str]]:
    """A gloss's definition and examples.

    >>> split_gloss('go under, "The raft sank"; "it sank"- Anon')
    ('go under', ['The raft sank', 'it sank'])
    """
    gloss = gloss.strip()
    if not (first := _FIRST_EXAMPLE.search(gloss, 1)):
        return gloss.rstrip("; "), []
    definition = gloss[: first.start() + first[0].startswith(")")]
    examples = (example.strip("; ") for example in _EXAMPLE.findall(gloss, first.end() - 1))
    return definition.rstrip(";:, "), [example for example in examples if example]


def _lemma(word: str) -> str:
    return word.replace("_", " ")


def _rows(file: File | None) -> Iterator[list[str]]:
    return (line.split() for _, line in (file.lines() if file else ()) if line.strip())


def _add_pointers(synset: _Synset, synsets: dict[str, _Synset], files: dict[str, File], tables: Tables) -> None:
    for symbol, offset, letter, words in synset.pointers:
        pos = letter.replace("s", "a")
        if (target := synsets.get(f"wn:{offset}{pos}")) is None:
            raise cut_off(files[f"data.{_FILES[pos]}"], f"it lacks synset {offset}")
        if words == "0000":
            tables.relations.add(synset.id, _POINTERS[symbol], target.id, None, None, None, SOURCE)
        else:
            lemmas = synset.words[int(words[:2], 16) - 1], target.words[int(words[2:], 16) - 1]
            tables.relations.add(synset.id, _POINTERS[symbol], target.id, "en", *map(_lemma, lemmas), SOURCE)


def _read_synsets(files: dict[str, File]) -> dict[str, _Synset]:
    synsets = {}
    for pos, name in _FILES.items():
        file = files[f"data.{name}"]
        synset = None
        for number, line in file.lines():
            if line.startswith("  "):
                if (version := _VERSION.search(line)) and version[1] != "3.0":
                    raise _renumbered(file, f"it is WordNet {version[1]}")
            elif line.strip():
                try:
                    synset = _parse_synset(line, pos)
                except (ValueError, IndexError) as error:
                    raise cut_off(file, f"line {number} is not a whole synset") from error
                synsets[synset.id] = synset
        if synset and (expected := _PRINCETON_LAST.get((synset.words[0], pos))) not in (
            None,
            synset.id[3:-1],
        ):
            raise _renumbered(file, f"{synset.words[0]!r} is at {synset.id[3:-1]}, not {expected}")
    return synsets


def _parse_synset(line: str, pos: str) -> _Synset:
    head, gloss = line.split("|", 1)
    fields = head.split()
    words_end = 4 + 2 * int(fields[3], 16)
    words = [_ADJECTIVE_POSITION.sub("", word) for word in fields[4:words_end:2]]
    starts = range(words_end + 1, words_end + 1 + 4 * int(fields[words_end]), 4)
    pointers = [fields[start : start + 4] for start in starts]
    if not (line.endswith("\n") and words and all(len(p) == 4 and p[0] in _POINTERS for p in pointers)):
        raise ValueError(line)
    return _Synset(f"wn:{int(fields[0]):08}{pos}", fields[2] == "s", fields[1], words, pointers, gloss)


def _read_sense_index(file: File, synsets: dict[str, _Synset]) -> dict[tuple[str, str], _Sense]:
    senses = {}
    for number, line in file.lines():
        if not line.strip():
            continue
        try:
            key, offset, sense_number, tagged = line.split()
            word, _, rest = key.rpartition("%")
            synset_id = f"wn:{offset}{_KEY_TYPES[rest[:1]]}"
            senses[word, synset_id] = _Sense(key, int(sense_number), int(tagged))
        except (ValueError, KeyError) as error:
            raise cut_off(file, f"line {number} is not a whole sense") from error
        if synset_id not in synsets:
            raise cut_off(f"{file.folder}/data.{_FILES[synset_id[-1]]}", f"it lacks synset {offset}")
    return senses


def _renumbered(file: File, evidence: str) -> SourceError:
    return SourceError(
        f"{file} is not numbered like Princeton's WordNet 3.0 ({evidence}), so translations would land on the "
        "wrong synsets. Debian's wordnet-base and WordNet 3.1 both differ. Use Princeton's 3.0 files, or "
        "leave out --source wordnet to have them downloaded."
    )
