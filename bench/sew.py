"""SEW's yield and precision: hide a tenth of a dump's links, build from what is left, and compare.

python bench/sew.py hide DUMP.xml.bz2 HIDDEN.xml
shinar build --kb KB --keep-link-targets --source wikipedia=HIDDEN.xml
python bench/sew.py score KB DUMP.xml.bz2

The build never sees a hidden link, so neither do its names, counts and merges.
"""

import bz2
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
from measure import report
from wikipedia import read_dump

import shinar
from shinar.disambiguation.corpus import HEURISTICS, articles

# To an article, and not inside the redirect of a page.
LINK = re.compile(r"(?i:(#redirect[^\[]{0,3}))?\[\[([^\[\]|:\n]+)(?:\|([^\[\]]+))?\]\]")


def hide(dump: str, target: str) -> None:
    lot = random.Random(0)
    with bz2.open(dump, "rt", encoding="utf-8") as lines, Path(target).open("w", encoding="utf-8") as output:
        for line in lines:
            output.write(LINK.sub(lambda it: it[0] if it[1] or lot.random() >= 0.1 else it[3] or it[2], line))


def score(folder: str, dump: str) -> None:
    kb = shinar.open(folder)
    with tempfile.TemporaryDirectory() as scratch:
        read_dump(dump, tables := Path(scratch, "tables"))
        whole = {row["concept"]: row for row in pq.read_table(list(tables.glob("texts.*"))).to_pylist()}
    mentions, marked, right, hidden = Counter(), Counter(), Counter(), 0
    for article in articles(kb.export):
        mentions.update(HEURISTICS[each] for each in article.heuristics)
        if (original := whole.get(article.concept)) is None or original["text"] != article.text:
            continue
        spans = zip(article.starts, article.ends, strict=True)
        found = dict(zip(spans, zip(article.synsets, article.heuristics, strict=True), strict=True))
        # The thresholds were set on the articles whose text has an even length.
        half = "not tuned on" if len(article.text) % 2 else "tuned on"
        for start, end, target in zip(original["starts"], original["ends"], original["targets"], strict=True):
            synset, heuristic = found.get((start, end), (None, None))
            hidden += heuristic != 0
            for part in ("all", half, HEURISTICS[heuristic]) if heuristic else ():
                marked[part] += 1
                right[part] += synset == kb.index.find(target)
    report("mentions", **mentions, to_links=mentions.total() / mentions["link"])
    report("links that the build lacks", links=hidden, marked_percent=100 * marked["all"] / hidden)
    for part, count in marked.most_common():
        report(part, marked=count, right_percent=100 * right[part] / count)


if __name__ == "__main__":
    {"hide": hide, "score": score}[sys.argv[1]](*sys.argv[2:])
