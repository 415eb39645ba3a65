"""`manifest.json`: what a release was made from, and what it holds."""

import hashlib
from pathlib import Path

import msgspec

from shinar.release.corrections import Corrections
from shinar.release.recipe import Recipe

MANIFEST = "manifest.json"
# The store's own, which say nothing of its content.
_VOLATILE = ("LOG", "LOCK", MANIFEST)


class File(msgspec.Struct):
    size: int
    sha256: str


class Input(msgspec.Struct):
    """A file or folder that the build read."""

    kind: str
    path: str
    sha256: str
    stamp: str


class Credit(msgspec.Struct):
    """A resource whose facts are in the release. Its notice is in `export/licences/ID.txt`."""

    id: str
    title: str
    url: str
    licence: str
    automatic: bool

    @property
    def short_title(self) -> str:
        """For a label beside a fact."""
        if "Wiktionary" in self.title:
            return "Wiktionary"
        title = self.title.partition(" (")[0].removeprefix("Princeton ").removesuffix(" 3.0")
        return title if len(title) <= 22 else "".join(word[0] for word in title.split() if word[0].isupper()) or self.id


class Manifest(msgspec.Struct, kw_only=True):
    format: int
    release: str
    built: str
    shinar: str
    recipe: Recipe
    corrections: Corrections
    inputs: list[Input]
    sources: list[Credit]
    counts: dict[str, int]
    # Rows left out, by cause.
    skipped: dict[str, int]
    # By their paths in the release.
    files: dict[str, File]


def _file(path: Path) -> File:
    with path.open("rb") as content:
        return File(path.stat().st_size, hashlib.file_digest(content, "sha256").hexdigest())


def list_files(release: Path) -> dict[str, File]:
    paths = (path for path in sorted(release.rglob("*")) if path.is_file() and not path.name.startswith(_VOLATILE))
    return {path.relative_to(release).as_posix(): _file(path) for path in paths}


def verify(release: Path, manifest: Manifest, *, quickly: bool = False) -> list[str]:
    """What is wrong with its files. `quickly` goes by their sizes alone."""
    faults = []
    for name, expected in manifest.files.items():
        # A sidecar needs only the export.
        if not name.startswith("export/") and not (release / "store").exists():
            continue
        if not (path := release / name).is_file():
            faults.append(f"{name} is missing")
        elif path.stat().st_size != expected.size:
            faults.append(f"{name} should have {expected.size:,} bytes")
        elif not quickly and _file(path) != expected:
            faults.append(f"{name} has changed")
    return faults
