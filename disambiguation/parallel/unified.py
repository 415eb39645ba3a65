"""The unified WSD format of Raganato, Camacho-Collados and Navigli (2017), a sentence at a time."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import TextIO

from lxml import etree

from shinar.disambiguation.corpora import key_lines, open_class, token_text
from shinar.disambiguation.parallel.lines import elements, line_of
from shinar.disambiguation.parallel.pairs import Decided, Half, Instance, Projected
from shinar.disambiguation.tokens import passages
from shinar.release.errors import InputError

_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_NOT_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


def language(path: Path) -> list[tuple[int, str]]:
    """The corpus's, with its line, if it names one."""
    roots = (sentence.getroottree().getroot() for sentence in islice(elements(path, "sentence"), 1))
    return [(line_of(root), lang) for root in roots if (lang := root.get("lang"))]


def sentences(path: Path, gold: Path | None) -> Iterator[Half]:
    """Each token is one word, whose spaces are written as underscores, so that an alignment counts tokens."""
    key, found, answered = {instance: senses[0] for instance, senses in key_lines(gold)} if gold else {}, False, False
    for sentence in elements(path, "sentence"):
        words, spans, length, found = [], [], 0, True
        for token in sentence.iter("wf", "instance"):
            words.append(word := "_".join(token_text(token).split()) or "?")
            if token.tag == "instance" and ((name := token.get("id")) in key or not gold):
                lemma, pos = token.get("lemma"), open_class(token.get("pos"))
                spans.append(Instance(length, length + len(word), lemma, pos, id=key.get(name or ""), instance=name))
            length += len(word) + 1
        text, answered = sentence.getparent(), answered or bool(spans)
        document = None if text is None else text.get("id")
        yield Half(line_of(sentence), " ".join(words), spans, sentence.get("id"), document)
    if not found:
        raise InputError(f"{path} is not in the unified WSD format: it has no <sentence>.")
    if gold and not answered:
        raise InputError(f"{gold} has no instance of {path}. Name the right key with --gold.")


def write(records: Iterable[Projected], prefix: Path, langs: tuple[str, str]) -> list[Path]:
    """A corpus and a key for each side. Returns the four files, which appear only when they are whole."""
    names = langs if langs[0] != langs[1] else ("source", "target")
    paths = [Path(f"{prefix}.{name}.{ending}") for name in names for ending in ("data.xml", "gold.key.txt")]
    drafts = [path.with_name(f".{path.name}.new") for path in paths]
    with ExitStack() as stack:
        for draft in drafts:
            stack.callback(draft.unlink, missing_ok=True)
        files = [stack.enter_context(draft.open("w", encoding="utf-8")) for draft in drafts]
        for data, lang in zip(files[::2], langs, strict=True):
            data.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<corpus lang="{lang}">\n<text id="d000">\n')
        document, last = 0, None
        for number, record in enumerate(records):
            if number and record.get("document") != last:
                document += 1
                for data in files[::2]:
                    data.write(f'</text>\n<text id="d{document:03}">\n')
            name, last = f"d{document:03}.s{number:03}", record.get("document")
            _write_sentence(name, record["source_text"], record["source"], *files[:2])
            _write_sentence(name, record["target_text"], record["target"], *files[2:])
        for data in files[::2]:
            data.write("</text>\n</corpus>\n")
        for file, draft, path in zip(files, drafts, paths, strict=True):
            file.close()
            draft.replace(path)
    return paths


def _write_sentence(name: str, text: str, annotations: list[Decided], data: TextIO, key: TextIO) -> None:
    sentence, done = etree.Element("sentence", id=name), 0

    def add(tag: str, word: str, lemma: str, pos: str, **more: str) -> None:
        token = etree.SubElement(sentence, tag, more, lemma=_NOT_XML.sub(" ", lemma).replace(" ", "_"), pos=pos)
        token.text = _NOT_XML.sub(" ", word)

    def add_plain(stretch: str) -> None:
        for word in (word for passage in passages(stretch) for word in passage.spellings if word.strip()):
            add("wf", word, word.lower(), "X" if any(map(str.isalnum, word)) else ".")

    for number, each in enumerate(annotations):
        # The format has no way to write spans that overlap.
        if each["start"] >= done:
            add_plain(text[done : each["start"]])
            instance, done = "_".join(_NOT_XML.sub(" ", each.get("instance", "")).split()), each["end"]
            instance = instance or f"{name}.t{number:03}"
            add("instance", each["text"], each["lemma"], _TAGS[each["pos"]], id=instance)
            key.write(f"{instance} {each['id']}\n")
    add_plain(text[done:])
    data.write(etree.tostring(sentence, encoding="unicode", pretty_print=True))
