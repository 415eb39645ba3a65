"""The cost of a build, beside Oxigraph's bare bulk load of the same triples.

python bench/build.py KB [OPTIONS OF shinar build]
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from measure import SHINAR, cost, report

import shinar
from shinar.kg import core_data
from shinar.kg.progress import Progress
from shinar.release.files import size_of
from shinar.release.settings import cache_folder

BULK_LOAD = "import sys, pyoxigraph; pyoxigraph.Store(sys.argv[1]).bulk_load(path=sys.argv[2])"


def main(kb: Path, *options: str) -> None:
    core_data.fetch(list(core_data.CORPORA), cache_folder(), Progress())
    kb.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=kb.parent) as scratch:
        # The downloads are there, but no table is cached: the readers' time counts.
        shutil.copytree(cache_folder() / "downloads", Path(scratch, "downloads"))
        os.environ["SHINAR_CACHE"] = scratch
        before = size_of(kb) / 1e9
        build = cost([SHINAR, "build", "--kb", str(kb), "--encoder", "none", *options], watch=kb)
        with shinar.open(kb) as opened:
            about = opened.info()
        build["peak_disk_gb"] -= before
        report("build", **build, release_gb=size_of(Path(about["path"])) / 1e9, **about["counts"])

        with Path(scratch, "dump.nt").open("wb") as dump:
            report("dump", **cost([SHINAR, "dump", "--kb", str(kb)], dump))
        bare = cost([sys.executable, "-c", BULK_LOAD, f"{scratch}/store", dump.name])
        report("bare bulk load", **bare, build_to_bare_cpu=build["cpu_seconds"] / bare["cpu_seconds"])
        for name in ("build with the encoders", "the same, with the encodings cached"):
            report(name, **cost([SHINAR, "build", "--kb", str(kb), "--encoder", "default"], watch=kb))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
