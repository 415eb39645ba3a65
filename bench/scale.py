"""Each stage's CPU, memory and disk on a Wikipedia dump that is grown to several times its size.

python bench/scale.py DUMP.xml.bz2 FOLDER TIMES [OPTIONS OF shinar build]

Each copy of a page gets a new title, and its links go to the same copy. Links to the most cited pages stay, so hubs
grow with the whole, and a third of the new titles are namesakes, so names grow more ambiguous.
"""

import bz2
import os
import re
import sys
from collections import Counter
from pathlib import Path
from zlib import crc32

from measure import SHINAR, report, stages

from shinar.release.files import size_of

HUBS = 1000
TITLE = re.compile(r"<title>([^<]*)</title>")
LINK = re.compile(r"\[\[([^\[\]|#:]+)(?:#[^\[\]|]*)?(\|[^\[\]]*)?\]\]")
OTHER_LANGUAGE = re.compile(r"\[\[[a-z-]{2,12}:[^\]]*\]\]")


def grow(dump: Path, grown: Path, times: int) -> None:
    text = bz2.decompress(dump.read_bytes()).decode()
    start, end = text.index("<page>"), text.rindex("</page>") + len("</page>")
    pages = OTHER_LANGUAGE.sub("", text[start:end])
    hubs = {title for title, _ in Counter(each[1].lower() for each in LINK.finditer(pages)).most_common(HUBS)}
    with grown.open("w", encoding="utf-8") as file:
        file.write(text[:end])
        for copy in range(1, times):
            word = "".join("bdfgklmnpr"[int(digit)] + "a" for digit in f"{copy:03}")

            def renamed(title: str, word: str = word) -> str:
                return f"{title} ({word})" if crc32(title.lower().encode()) % 3 == 0 else f"{title} {word.title()}"

            def relinked(link: re.Match[str]) -> str:
                return link[0] if link[1].lower() in hubs else f"[[{renamed(link[1])}{link[2] or '|' + link[1]}]]"

            file.write("\n" + LINK.sub(relinked, TITLE.sub(lambda title: f"<title>{renamed(title[1])}</title>", pages)))
        file.write("\n</mediawiki>\n")


def main(dump: Path, folder: Path, times: int, options: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    grow(dump, grown := folder / "enwiki.xml", times)
    command = [SHINAR, "build", "--kb", folder / "kb", "--preset", "none", f"--source=wikipedia={grown}", *options]
    environment = os.environ | {"SHINAR_CACHE": str(folder / "cache")}
    whole = stages(command, folder, environment)
    report("all", **whole, dump_mb=grown.stat().st_size / 1e6, release_gb=size_of(folder / "kb") / 1e9)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])
