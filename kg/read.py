"""Runs the readers, and caches their tables by what they read."""

import hashlib
import json
import pickle
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq

from shinar.kg import sources, tables
from shinar.kg.executor import run_all
from shinar.kg.progress import Progress
from shinar.kg.sources.files import checksum, find_files
from shinar.kg.tables import SCHEMAS, Part, Tables
from shinar.ontology import ids, iris, languages
from shinar.release.errors import SourceError
from shinar.release.files import stamp, sync
from shinar.release.manifest import Input
from shinar.release.recipe import KINDS, Source

# One bad page or line is skipped. Past both of these, the file is not what it claims to be.
_FEW_MALFORMED = 3
_MOST_MALFORMED = 0.01
_NAMED_BY_FILE = ("glossary", "rdf")


def read_sources(
    wanted: Sequence[Source], cache: Path, executor: Executor, progress: Progress
) -> tuple[list[Input], list[Path]]:
    """What was read of each, and the folder that holds its tables. Needs the cache's lock."""
    inputs, folders = [], []
    owners: dict[str, tuple[Path, Path]] = {}
    for source in wanted:
        reader, path = sources.reader(source.kind), Path(source.path)
        files = find_files(path, reader.PATTERNS)
        inputs.append(Input(source.kind, source.path, checksum(path, files), stamp(path)))
        key = hashlib.sha256(f"{path.name} {inputs[-1].sha256} {_version(source.kind)}".encode()).hexdigest()
        folders.append(folder := cache / "tables" / f"{source.kind}-{key[:24]}")
        if not folder.exists():
            try:
                fill(folder, reader.parts(files), executor, progress, path.name)
            except SourceError as error:
                raise SourceError(f"Cannot read {path.name} as {source.kind}. {error}") from error
        if source.kind in _NAMED_BY_FILE:
            for name in pq.read_table(list(folder.glob("sources.*")), columns=["id"])["id"].to_pylist():
                if (first := owners.setdefault(name, (folder, path)))[0] != folder:
                    raise SourceError(f"{first[1]} and {path} would both be {name}, and share ids. Rename one.")
    return inputs, folders


def _version(kind: str) -> str:
    """Changes with a reader's code, so that stale tables are never reused."""
    others = tuple(set(KINDS) - {kind})
    own = [path for path in Path(sources.__file__).parent.glob("[!_]*.*") if not path.name.startswith(others)]
    code = [*sorted(own), *(Path(str(module.__file__)) for module in (tables, ids, iris, languages))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in code)).hexdigest()


def fill(folder: Path, parts: Iterable[Part], executor: Executor, progress: Progress, name: str) -> None:
    """Run a source's parts, but for those that an interrupted build finished. The folder appears once all have."""
    draft = folder.with_suffix(".unfinished")
    draft.mkdir(parents=True, exist_ok=True)
    jobs = (partial(_run, part, draft, number) for number, part in enumerate(parts, 1))
    records, malformed, first, done = 0, 0, "", 0
    for seen, faults in run_all(executor, progress, f"Reading {name}", list(jobs) if isinstance(parts, list) else jobs):
        records, malformed, first = records + seen, malformed + len(faults), first or "".join(faults[:1])
        done += 1
    for path in draft.iterdir():
        if path.suffix != ".parquet" or not 0 < int(path.suffixes[0][1:]) <= done:
            path.unlink()
    if malformed > min(records // 2, max(_FEW_MALFORMED, _MOST_MALFORMED * records)):
        raise SourceError(f"{malformed:,} of its {records:,} records are malformed. The first is {first}")
    if malformed:
        summary = Tables(draft, 0)
        summary.skipped[f"malformed records in {name}, first {first}"] = malformed
        summary.close()
    draft.rename(folder)


def _run(part: Part, folder: Path, number: int) -> tuple[int, list[str]]:
    # Another run may cut the source into other parts.
    fingerprint, receipt = hashlib.sha256(pickle.dumps(part)).hexdigest(), folder / f"{number}.json"
    with suppress(OSError, ValueError):
        was, records, malformed = json.loads(receipt.read_bytes())
        if was == fingerprint:
            return records, malformed
    output = Tables(folder, number)
    paths = [folder / f"{name}.{number:06}.parquet" for name in SCHEMAS]
    for path in (receipt, *paths):
        path.unlink(missing_ok=True)
    try:
        part(output)
    finally:
        output.close()
    for path in filter(Path.exists, paths):
        sync(path)
    receipt.write_text(json.dumps([fingerprint, output.records, output.malformed]))
    return output.records, output.malformed
