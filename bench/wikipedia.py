"""The CPU that reading a Wikipedia dump takes, beside wikiextractor's on the same file, and the state of its glosses.

python bench/wikipedia.py DUMP [COMMAND OF wikiextractor]
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

import pyarrow.parquet as pq
from measure import cost, report

from shinar.release.settings import cores

READ = """
import sys
from pathlib import Path
from shinar.kg.resources import Resources
from shinar.kg.executor import open_executor
from shinar.kg.progress import Progress
from shinar.kg.read import fill
from shinar.kg.sources import wikipedia
from shinar.kg.sources.files import find_files

dump, folder = map(Path, sys.argv[1:])
with open_executor(Resources()) as executor:
    fill(folder, wikipedia.parts(find_files(dump, wikipedia.PATTERNS)), executor, Progress(), dump.name)
"""

# Markup, and the punctuation or the stranded word that is left where a template was dropped.
SUSPECT = re.compile(
    r"[{}|\x00-\x1f]|\[\[|\]\]|''|</?\w+.*>|&#?\w+;|__|==|https?:|\bthumb\b|\d+px|\w=\"|\\[a-z]"
    r"|[(（\[「『]\s*[)）\]」』,;:、]|[,;:、]\s*[)）,;、。]| [,.](?: |$)|^[,.;:)、は]|^(?:is|was|are) |\"\"|//"
    r"|\b(?:the|from) ?[,.;)](?: |$)|\b(?:of|and|or|at) ?[.;)](?: |$)|\((?:or|and),? [,)]"
)


def column(folder: Path, table: str, name: str) -> list[str]:
    return [value for file in sorted(folder.glob(f"{table}.*")) for value in pq.read_table(file)[name].to_pylist()]


def read_dump(dump: str, tables: Path) -> dict[str, float]:
    return cost([sys.executable, "-c", READ, dump, str(tables)])


def main(dump: str, *peer: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        tables = Path(scratch, "tables")
        ours = read_dump(dump, tables)
        report("shinar", **ours)

        glosses = column(tables, "glosses", "text")
        suspects = [gloss for gloss in glosses if SUSPECT.search(gloss)]
        for gloss in suspects:
            print("suspect:", gloss, file=sys.stderr)
        report("glosses", articles=len(column(tables, "concepts", "id")), glosses=len(glosses), suspect=len(suspects))

        if not peer and not shutil.which("wikiextractor"):
            sys.exit("To compare, put wikiextractor on the PATH, or give its command after the dump.")
        options = ["--quiet", "--processes", str(cores()), "--output", f"{scratch}/text", dump]
        theirs = cost([*(peer or ["wikiextractor"]), *options])
        if not any(file.stat().st_size for file in Path(scratch, "text").glob("*/*")):
            sys.exit("wikiextractor wrote nothing. Its 3.1.0 skips pages without <ns>: use 3.0.8 on an old dump.")
        report("wikiextractor", **theirs, shinar_to_wikiextractor_cpu=ours["cpu_seconds"] / theirs["cpu_seconds"])


if __name__ == "__main__":
    main(*sys.argv[1:])
