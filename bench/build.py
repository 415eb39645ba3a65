"""The cost of a build, beside Oxigraph's bare bulk load of the same triples.

python bench/build.py KB [OPTIONS OF shinar build]
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from measure import SHINAR, cost, report, stages

import shinar
from shinar.kg import core_data
from shinar.kg.progress import Progress
from shinar.release.files import size_of
from shinar.release.settings import cache_folder

BULK_LOAD = "import sys, pyoxigraph; pyoxigraph.Store(sys.argv[1]).bulk_load(path=sys.argv[2])"


def main(kb: Path, *options: str) -> None:
    core_data.fetch(list(core_data.CORPORA), cache_folder(), Progress())
    kb.mkdir(parents=True, exist_ok=True)
    # The downloads are there, but no table is cached: the readers' time counts. It stays, as the release cites it.
    shutil.rmtree(cache := kb.resolve().with_name(f"{kb.name}-cache"), ignore_errors=True)
    shutil.copytree(cache_folder() / "downloads", cache / "downloads")
    os.environ["SHINAR_CACHE"] = str(cache)
    build = stages([SHINAR, "build", "--kb", kb, "--encoder", "none", *options], kb)
    with shinar.open(kb) as opened:
        about = opened.info()
    report("build", **build, release_gb=size_of(Path(about["path"])) / 1e9, **about["counts"])

    with tempfile.TemporaryDirectory(dir=kb.parent) as scratch:
        with Path(scratch, "dump.nt").open("wb") as dump:
            report("dump", **cost([SHINAR, "dump", "--kb", str(kb)], dump))
        bare = cost([sys.executable, "-c", BULK_LOAD, f"{scratch}/store", dump.name])
    report("bare bulk load", **bare, build_to_bare_cpu=build["cpu_seconds"] / bare["cpu_seconds"])
    encoded = [SHINAR, "build", "--kb", kb, "--encoder", "default", *options]
    report("build with the encoders", **stages(encoded, kb))
    report("the same, cached and in little memory", **stages([*encoded, "--memory", "3GB"], kb))
    report("at the end", release_gb=size_of(shinar.open(kb).export.parent) / 1e9, cache_gb=size_of(cache) / 1e9)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
