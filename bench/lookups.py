"""The Python API beside `wn`, which is given the same English words, synsets and hypernyms.

python bench/lookups.py KB WN_FOLDER
"""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import wn
from measure import cost, report

import shinar

_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="peer" label="peer" language="en" email="" license="" version="1">"""


def write_lmf(kb: shinar.KnowledgeBase, path: Path) -> None:
    entries, lines = defaultdict(list), []
    for synset in map(kb.synset, (kb.index.ids[each] for each in range(len(kb.index.ids)))):
        for lemma in synset.lemmas():
            entries[lemma, synset.pos].append(synset.number)
        above = "".join(f'<SynsetRelation relType="hypernym" target="s{each.number}"/>' for each in synset.hypernyms())
        definition = f"<Definition>{escape(synset.definition())}</Definition>"
        lines.append(f'<Synset id="s{synset.number}" ili="" partOfSpeech="{synset.pos}">{definition}{above}</Synset>')
    words = [
        f'<LexicalEntry id="e{number}"><Lemma writtenForm={quoteattr(lemma)} partOfSpeech="{pos}"/>'
        + "".join(f'<Sense id="e{number}-{each}" synset="s{each}"/>' for each in synsets)
        + "</LexicalEntry>"
        for number, ((lemma, pos), synsets) in enumerate(entries.items())
    ]
    path.write_text("\n".join([_HEAD, *words, *lines, "</Lexicon></LexicalResource>"]), encoding="utf-8")


def microseconds(step: Callable[[Any], object], items: list[Any]) -> float:
    started = time.process_time()
    for item in items:
        step(item)
    return 1e6 * (time.process_time() - started) / len(items)


def main(folder: str, data: Path) -> None:
    kb = shinar.open(folder)
    data.mkdir(parents=True, exist_ok=True)
    wn.config.data_directory = data
    if not wn.lexicons():
        write_lmf(kb, data / "peer.xml")
        wn.add(data / "peer.xml", progress_handler=None)
    peer = wn.Wordnet("peer")
    ours = [kb.synset(kb.index.ids[each]) for each in random.Random(0).sample(range(len(kb.index.ids)), 5000)]
    theirs, words = [peer.synset(f"s{each.number}") for each in ours], [each.label() for each in ours]
    steps = {
        "a word's synsets": lambda api, word: api.synsets(word),
        "with their lemmas and definitions": lambda api, word: [
            (s.lemmas(), s.definition()) for s in api.synsets(word)
        ],
    }
    walks = {"hypernyms": lambda each: each.hypernyms(), "hypernym paths": lambda each: each.hypernym_paths()}
    times = {
        name: [microseconds(lambda word, api=api, step=step: step(api, word), words) for api in (kb, peer)]
        for name, step in steps.items()
    } | {name: [microseconds(walk, synsets) for synsets in (ours, theirs)] for name, walk in walks.items()}
    for name, (mine, other) in times.items():
        report(name, shinar_us=mine, wn_us=other, speed=other / mine)
    command = [sys.executable, "-c", f"import shinar; shinar.open({folder!r}).synsets('banks')[0].definition()"]
    report(
        "start, import and first look-up", **min((cost(command) for _ in range(5)), key=lambda each: each["seconds"])
    )


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
