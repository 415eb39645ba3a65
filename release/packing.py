"""A release as one file, to be served on another machine."""

import tarfile
from pathlib import Path
from typing import IO

import msgspec

from shinar.release.corrections import Corrections
from shinar.release.errors import InputError, ReleaseError
from shinar.release.files import read_versioned, replace_text
from shinar.release.home import Home
from shinar.release.manifest import MANIFEST, Manifest, verify
from shinar.release.recipe import save_recipe


def pack(home: Home, output: IO[bytes], *, export_only: bool = False) -> None:
    release = home.open()
    if not release.manifest:
        raise ReleaseError(f"{home.folder} is an export alone. Copy that folder as it is.")
    folder = release.export.parent
    # The store is compressed already.
    with tarfile.open(fileobj=output, mode="w|", dereference=True) as archive:
        for name in (MANIFEST, "export") if export_only else sorted(each.name for each in folder.iterdir()):
            archive.add(folder / name, name)


def unpack(home: Home, packed: IO[bytes]) -> Manifest:
    """It becomes the current release once every file is checked. A recipe or corrections that are there stay."""
    with home.lock(), home.draft() as (_, folder):
        try:
            with tarfile.open(fileobj=packed, mode="r|*") as archive:
                archive.extractall(folder, filter="data")
        except (tarfile.TarError, EOFError) as error:
            raise InputError(f"That is not a whole file of `shinar pack`: {error}.") from error
        if not (folder / MANIFEST).is_file() or not (folder / "export").is_dir():
            raise InputError("That is no file of `shinar pack`: it holds no release.")
        manifest = read_versioned(folder / MANIFEST, Manifest)
        if faults := verify(folder, manifest):
            raise InputError(f"The file was damaged on its way: {faults[0]}. Copy it again.")
    if not home.recipe.exists():
        save_recipe(home.recipe, manifest.recipe)
    if not home.corrections.exists() and manifest.corrections != Corrections():
        _save(home.corrections, manifest.corrections)
    return manifest


def _save(path: Path, corrections: Corrections) -> None:
    import tomlkit

    replace_text(path, tomlkit.dumps(msgspec.to_builtins(corrections)))
