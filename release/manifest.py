"""`manifest.json`: what a release was made from, and what it holds."""

import msgspec

from shinar.release.corrections import Corrections
from shinar.release.recipe import Recipe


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
    # The size of each file, by its path in the release.
    files: dict[str, int]
