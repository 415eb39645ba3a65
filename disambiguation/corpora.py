"""Annotated text to measure on: the unified WSD format, NIF, and our own JSON Lines."""

import gzip
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import pyoxigraph as ox
from lxml import etree

from shinar.disambiguation.nif import read_texts
from shinar.disambiguation.request import WIKIPEDIA, Request, Span, parse_pos
from shinar.release.errors import InputError, NotFoundError
from shinar.release.names import NameIndex

# Each instance's right synset ids. One that the knowledge base lacks stays as it was written, and matches nothing.
Key = dict[str, list[str]]

_TREEBANK_MARKS = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")"}


@dataclass
class Document:
    request: Request
    # Instance ids, by their start and end.
    instances: dict[tuple[int, int], str]


@dataclass
class Corpus:
    documents: list[Document]
    key: Key = field(default_factory=dict)
    # The instances of each part that is also scored apart.
    sets: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    # The phrases whose text the file lacks.
    skipped: list[str] = field(default_factory=list)


def read_corpus(path: Path, index: NameIndex, lang: str | None = None, gold: Path | None = None) -> Corpus:
    """The format goes by the file's name. Only the unified one has its key in another file."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix == ".xml":
        return _unified(path, index, lang, gold or key_beside(path))
    if gold:
        raise InputError(f"--gold goes with a .xml file. {path} must hold its own answers.")
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix.lower() == ".gz" else path.read_bytes()
        if suffix in (".jsonl", ".ndjson"):
            corpus = _lines(content.decode("utf-8-sig"), index, lang)
        elif suffix in (".ttl", ".nif", ".nt"):
            corpus = _nif(content.decode("utf-8-sig"), index, lang)
        else:
            raise InputError("Its name must end in .xml (unified WSD format), .ttl (NIF) or .jsonl.")
    except (InputError, SyntaxError, ValueError, EOFError, gzip.BadGzipFile) as error:
        raise InputError(f"Cannot read {path}: {error}") from error
    if not corpus.key:
        raise InputError(f"{path} has no span with an answer: an `id` or `title`, or NIF's itsrdf:taIdentRef.")
    return corpus


def _synset_id(index: NameIndex, given: str, lang: str | None = None) -> str:
    try:
        return index.ids[index.resolve(given, lang or "en")]
    except NotFoundError:
        return given


def _unified(path: Path, index: NameIndex, lang: str | None, gold: Path) -> Corpus:
    corpus = Corpus(read_documents(path, lang))
    if not gold.exists():
        raise InputError(f"There is no gold key at {gold}. Name it with --gold.")
    corpus.key = read_key(gold, index)
    if corpus.key.keys().isdisjoint(each for document in corpus.documents for each in document.instances.values()):
        raise InputError(f"{gold} has no instance of {path}. Name the right key with --gold.")
    # In a concatenation of sets, ids read SET.TEXT.SENTENCE.TOKEN.
    for instance in corpus.key:
        if instance.count(".") == 3:
            corpus.sets[instance.partition(".")[0]].append(instance)
    return corpus


def read_documents(path: Path, lang: str | None = None) -> list[Document]:
    """The unified WSD format of Raganato, Camacho-Collados and Navigli (2017)."""
    try:
        root = etree.parse(path, etree.XMLParser(resolve_entities=False, no_network=True)).getroot()
    except (etree.XMLSyntaxError, OSError) as error:
        raise InputError(f"{path} is not well-formed XML: {error}") from error
    if root.tag != "corpus":
        raise InputError(f"{path} is not in the unified WSD format: it starts with <{root.tag}>, not <corpus>.")
    return [_document(text, lang or root.get("lang")) for text in root.iter("text")]


def _document(element: etree._Element, lang: str | None) -> Document:
    pieces, spans, instances, length = [], [], {}, 0
    for sentence in element.iter("sentence"):
        for token in sentence.iter("wf", "instance"):
            word = token_text(token)
            if token.tag == "instance":
                spans.append(Span(length, length + len(word), token.get("lemma"), open_class(token.get("pos"))))
                instances[length, length + len(word)] = token.get("id", "")
            pieces.append(word + " ")
            length += len(word) + 1
        if pieces and pieces[-1] not in (". ", "? ", "! "):
            pieces.append("\n\n")
            length += 2
    return Document(Request("".join(pieces), lang, spans=spans), instances)


def token_text(token: etree._Element) -> str:
    word = (token.text or "").strip() or token.get("lemma") or "?"
    return _TREEBANK_MARKS.get(word, word)


def open_class(tag: str | None) -> str | None:
    try:
        return parse_pos(tag or "")
    except InputError:
        return None


def key_beside(data: Path) -> Path:
    return data.with_name(data.name.removesuffix(".xml").removesuffix(".data") + ".gold.key.txt")


def read_key(path: Path, index: NameIndex) -> Key:
    return {instance: [_synset_id(index, sense) for sense in senses] for instance, senses in key_lines(path)}


def key_lines(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each instance, with its senses as they are written."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        instance, *senses = line.split()
        if not senses:
            raise InputError(f"{path}, line {number}: expected an instance id, a space and a sense key or synset id.")
        yield instance, senses


class _Answered(Span):
    """Its `id` is the answer, so it is not sent."""

    title: str | None = None
    wikipedia: str | None = None
    part: str | None = msgspec.field(default=None, name="class")


class _Line(msgspec.Struct):
    text: str
    lang: str | None = None
    markup: str | None = None
    inventory: str | None = None
    spans: list[_Answered] = []
    gold: list[_Answered] = []
    annotations: list[_Answered] = []


def _lines(content: str, index: NameIndex, lang: str | None) -> Corpus:
    corpus = Corpus([])
    for number, text in enumerate(content.split("\n"), 1):
        if not text.strip():
            continue
        try:
            line = msgspec.json.decode(text, type=_Line)
        except msgspec.DecodeError as error:
            raise InputError(f"line {number}: {error}") from error
        spans, instances = [], dict[tuple[int, int], str]()
        for span in line.gold or line.spans or line.annotations:
            if (span.start, span.end) not in instances:
                # An annotation's part of speech would give away a part of the answer.
                spans.append(
                    Span(
                        span.start, span.end, span.lemma, span.pos if line.gold or line.spans else None, span.candidates
                    )
                )
            instance = instances[span.start, span.end] = f"{number}:{span.start}-{span.end}"
            if answer := span.id or span.title or span.wikipedia:
                corpus.key.setdefault(instance, []).append(_synset_id(index, answer, lang or line.lang))
                if span.part:
                    corpus.sets[span.part].append(instance)
        request = Request(line.text, lang or line.lang, spans=spans, markup=line.markup, inventory=line.inventory)
        corpus.documents.append(Document(request, instances))
    return corpus


def _nif(content: str, index: NameIndex, lang: str | None) -> Corpus:
    texts, lost = read_texts(ox.parse(content, ox.RdfFormat.TURTLE, lenient=True))
    corpus = Corpus([], skipped=[str(phrase.node) for phrase in lost if phrase.identities])
    for text in texts:
        linked = [phrase for phrase in text.phrases if phrase.identities]
        instances: dict[tuple[int, int], str] = {}
        for phrase in linked:
            answers = corpus.key.setdefault(instances.setdefault((phrase.start, phrase.end), phrase.node.value), [])
            answers += [_synset_id(index, each) for each in phrase.identities]
        request = Request(text.text, lang or text.lang, spans=[Span(*bounds) for bounds in instances])
        # Such a corpus asks which article is meant, which a sentence's few spans cannot show by themselves.
        if any("pedia.org/" in each for phrase in linked for each in phrase.identities):
            request.inventory = WIKIPEDIA
        corpus.documents.append(Document(request, instances))
    return corpus
