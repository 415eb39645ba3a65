"""Entity linking on PPRforNED (Pershina, He and Grishman, 2015): AIDA-CoNLL's mentions, with candidates and no text.

python bench/ppr.py PPRforNED.tar.xz KB
"""

import random
import subprocess
import sys
import tarfile
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from lxml import etree
from measure import SHINAR, report

import shinar
from shinar.disambiguation import babelfy, evaluation
from shinar.disambiguation.context import context_of
from shinar.disambiguation.corpora import Corpus, Document
from shinar.disambiguation.request import Request, Span

FIRST_TEST_DOCUMENT = 1163


@dataclass
class Entity:
    title: str
    kind: str
    count: int
    links: set[str] = field(default_factory=set)


def _synset(number: str) -> str:
    return f"lmf:ppr-{number}n"


def read(archive: Path) -> tuple[dict[str, Entity], Corpus, Corpus]:
    """The entities by number, the documents to tune on, and those to test on."""
    entities: dict[str, Entity] = {}
    tuning, test = Corpus([]), Corpus([])
    with tarfile.open(archive) as files:
        texts = {
            int(name): files.extractfile(each).read().decode()
            for each in files
            if (name := Path(each.name).name).isdigit()
        }
    for number, text in sorted(texts.items()):
        mentions = []
        for kind, *cells in (line.split("\t") for line in text.splitlines() if line):
            row = dict(cell.split(":", 1) for cell in cells if ":" in cell)
            if kind == "ENTITY":
                mentions.append((row["text"], row["url"], {}))
            else:
                title = unquote(row["url"].partition("/wiki/")[2]).replace("_", " ")
                entity = entities.setdefault(row["id"], Entity(title, row["predictedType"], int(row["inCount"])))
                entity.links.update(filter(None, row["links"].split(";")))
                mentions[-1][2][row["url"]] = _synset(row["id"])
        _add_document(tuning if number < FIRST_TEST_DOCUMENT else test, number, mentions)
    return entities, tuning, test


def _add_document(corpus: Corpus, number: int, mentions: list[tuple[str, str, dict[str, str]]]) -> None:
    """Its text is its mentions in a row. One whose answer is NIL is context, and is not scored."""
    text, spans, instances, shuffler = "", [], {}, random.Random(number)
    for place, (name, answer, candidates) in enumerate(mentions):
        text += ", and "
        span = Span(
            len(text), len(text) + len(name), candidates=shuffler.sample([*candidates.values()], len(candidates))
        )
        text += name
        spans.append(span)
        instances[span.start, span.end] = f"{number}.{place}"
        if answer != "NIL":
            corpus.key[f"{number}.{place}"] = [candidates.get(answer, answer)]
    corpus.documents.append(Document(Request(text, "en", spans=spans), instances))


def build(entities: dict[str, Entity], folder: Path) -> None:
    """Each entity has its title as its name, its count of incoming links, and its links. No answer goes in."""
    if (folder / "current").exists():
        return
    root = etree.Element("LexicalResource")
    lexicon = etree.SubElement(
        root, "Lexicon", id="ppr", label="PPRforNED", language="en", license="unknown", version="1"
    )
    named = defaultdict(list)
    for number, entity in entities.items():
        named[entity.title.partition(" (")[0] or entity.title].append(number)
    for place, (name, numbers) in enumerate(named.items()):
        entry = etree.SubElement(lexicon, "LexicalEntry", id=f"ppr-entry{place}")
        etree.SubElement(entry, "Lemma", writtenForm=name, partOfSpeech="n")
        for number in sorted(numbers, key=lambda each: (-entities[each].count, each)):
            sense = etree.SubElement(entry, "Sense", id=f"ppr-sense{number}", synset=f"ppr-{number}")
            etree.SubElement(sense, "Count").text = str(entities[number].count)
    for kind in sorted({entity.kind for entity in entities.values()}):
        entry = etree.SubElement(lexicon, "LexicalEntry", id=f"ppr-entry{kind}")
        etree.SubElement(entry, "Lemma", writtenForm=f"type {kind}", partOfSpeech="n")
        etree.SubElement(entry, "Sense", id=f"ppr-sense{kind}", synset=f"ppr-{kind}")
        etree.SubElement(lexicon, "Synset", id=f"ppr-{kind}", partOfSpeech="n", ili="")
    for number, entity in entities.items():
        synset = etree.SubElement(lexicon, "Synset", id=f"ppr-{number}", partOfSpeech="n", ili="")
        etree.SubElement(synset, "SynsetRelation", relType="instance_hypernym", target=f"ppr-{entity.kind}")
        for target in sorted(entity.links - {number}):
            etree.SubElement(synset, "SynsetRelation", relType="also", target=f"ppr-{target}")
    with tempfile.TemporaryDirectory() as scratch:
        etree.ElementTree(root).write(source := Path(scratch, "ppr.xml"), encoding="utf-8", xml_declaration=True)
        options = ["--preset", "none", "--encoder", "none", "--source", f"lmf={source}"]
        subprocess.run([SHINAR, "build", "--kb", folder, *options], check=True)


def main(archive: Path, folder: Path) -> None:
    entities, _, test = read(archive)
    build(entities, folder)
    disambiguator = shinar.open(folder).disambiguator
    index, answers = disambiguator.index, defaultdict(dict)
    for mode in ("fast", "babelfy"):
        answers[mode] = {
            instance: synset for instance, synset, _ in evaluation.predict(disambiguator, test.documents, mode)
        }
    for document in test.documents:
        document.request.mode = "babelfy"
        for spotter, found in disambiguator.mentions(disambiguator.prepare(document.request)):
            if found := [each for each in found if each.candidates.synsets]:
                ranking = babelfy.rank(
                    context_of(spotter, found), disambiguator.ranker.network.signatures, index.is_entity, densest=False
                )
                for mention, best in zip(found, ranking.best, strict=True):
                    if instance := document.instances.get((mention.start, mention.end)):
                        synsets = mention.candidates.synsets
                        answers["babelfy without the densest subgraph"][instance] = index.ids[synsets[best]]
                        answers["most linked"][instance] = index.ids[
                            max(synsets, key=lambda each: entities[index.ids[each][8:-1]].count)
                        ]
    for name, given in answers.items():
        report(f"PPRforNED, {name}", mentions=len(test.key), accuracy=evaluation.score(given, {}, test.key).recall)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
