"""`shinar rebase`: the current release with its IRIs under another base, made without its sources."""

import io
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import msgspec
import pyoxigraph as ox

from shinar.kg.disk import naming_full_disk, require_space
from shinar.kg.progress import Progress
from shinar.ontology.iris import COLLECTIONS
from shinar.release.errors import ReleaseError
from shinar.release.files import Chunks, read_versioned, size_of, write_json
from shinar.release.home import EXPORT_HEADER, Home
from shinar.release.manifest import MANIFEST, list_files
from shinar.release.names import Header
from shinar.release.recipe import load_recipe, save_recipe
from shinar.sparql.statistics import gather, statistics_file

_BLOCK_BYTES = 1 << 22


def rebase(home: Home, base_iri: str, progress: Progress) -> str:
    """Returns the new release's name."""
    old = home.open()
    source = old.export.parent
    if not old.manifest or not home.history():
        raise ReleaseError(
            f"{home.folder} holds no releases. Use `shinar pack` and `shinar unpack` to make such a folder."
        )
    header = read_versioned(old.export / EXPORT_HEADER, Header)
    with naming_full_disk(home.folder), home.lock(), home.draft() as (name, folder):
        # The store is there twice while it is compacted.
        require_space(folder, size_of(source) + size_of(old.store), "The new release")
        shutil.copytree(source, folder, ignore=shutil.ignore_patterns(old.store.name), dirs_exist_ok=True)
        if old.store.is_dir():
            _copy_store(
                source, folder / old.store.name, header.base_iri, base_iri, old.manifest.counts["triples"], progress
            )
        write_json(folder / "export" / EXPORT_HEADER, msgspec.structs.replace(header, release=name, base_iri=base_iri))
        recipe = msgspec.structs.replace(old.manifest.recipe, base_iri=base_iri)
        write_json(
            folder / MANIFEST,
            msgspec.structs.replace(old.manifest, release=name, recipe=recipe, files=list_files(folder)),
        )
    save_recipe(home.recipe, msgspec.structs.replace(load_recipe(home.recipe), base_iri=base_iri))
    return name


def _copy_store(release: Path, path: Path, old: str, new: str, triples: int, progress: Progress) -> None:
    store = ox.Store(path)
    # In a process of its own, so that it reads while this one writes.
    command = [sys.executable, "-P", "-c", "from shinar.cli import main; main()", "dump", "--kb", str(release)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as dump, progress.stage("Copying the store"):
        blocks = (rebased(block, old, new) for block in _blocks(dump.stdout))
        store.bulk_load(io.BufferedReader(Chunks(blocks), _BLOCK_BYTES), ox.RdfFormat.N_TRIPLES, lenient=True)
    with progress.stage("Compacting the store"):
        store.optimize()
        write_json(statistics_file(path), statistics := gather(store))
    if dump.returncode or statistics.triples != triples:
        raise ReleaseError(
            f"Only {statistics.triples:,} of {triples:,} triples could be read. Run `shinar info --verify`."
        )


def _blocks(lines: IO[bytes] | None) -> Iterator[bytes]:
    while lines and (block := lines.read(_BLOCK_BYTES)):
        yield block + lines.readline()


def rebased(lines: bytes, old: str, new: str) -> bytes:
    r"""Whole lines of N-Triples. A text that quotes an IRI stays, and so does another's IRI under the same base.

    >>> rebased(b'<a:/synset/1> <a:/home> "<a:/synset/1>" .\n', "a:/", "a:/synset/")
    b'<a:/synset/synset/1> <a:/home> "<a:/synset/1>" .\n'
    """
    ours = re.compile(f"<{re.escape(old)}(?=(?:{'|'.join(COLLECTIONS)})/|ontology[#>])".encode())
    moved = f"<{new}".encode()
    if not re.search(b'"[^\n]*' + ours.pattern, lines):
        return ours.sub(moved, lines)
    parts = (line.partition(b'"') for line in lines.split(b"\n"))
    return b"\n".join(ours.sub(moved, iris) + quote + text for iris, quote, text in parts)
