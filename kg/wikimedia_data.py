"""What the `simple` and `full` presets add to `core`, and its download."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

import msgspec

from shinar.kg import wikimedia_sites as sites
from shinar.kg.disk import require_space
from shinar.kg.download import CutOffError, GoneError, Remote, contact, download, partial_path
from shinar.kg.progress import Progress
from shinar.kg.sources.wikidata_names import wikipedia_of
from shinar.kg.sources.wiktionary_languages import EDITIONS
from shinar.kg.wikimedia_sites import Published
from shinar.ontology.languages import language_name, wikimedia_tag
from shinar.release.errors import SourceError
from shinar.release.files import replace_text

# The Wikipedias that are not named by their language's tag.
_WIKIS = {
    wikimedia_tag(wiki): wiki
    for wiki in (
        *("als", "bat_smg", "bh", "cbk_zam", "fiu_vro", "map_bms", "no", "nrm", "roa_rup", "roa_tara"),
        *("zh_classical", "zh_min_nan", "zh_yue"),
    )
} | {"egl": "eml"}
_MOST_ATTEMPTS = 20


@dataclass(frozen=True)
class Download:
    kind: str
    remote: Remote
    target: Path
    # Names the dump that the file belongs to, so that a later build keeps to it.
    record: Path

    @property
    def is_all_of_wikidata(self) -> bool:
        return self.record == _record("wikidata-all", self.target.parent)

    @property
    def held(self) -> int:
        """How many of its bytes are in the cache."""
        if self.target.exists():
            return self.remote.size
        partial = partial_path(self.target)
        return min(partial.stat().st_size, self.remote.size) if partial.exists() else 0


def plan(preset: str, languages: Sequence[str] | str, cache: Path) -> list[Download]:
    """The files of a preset, given a recipe's languages. Only a dump that the cache lacks needs the network."""
    if preset not in ("simple", "full"):
        return []
    folder = cache / "downloads"
    folder.mkdir(parents=True, exist_ok=True)
    if preset == "simple":
        return _wikipedias(["simple"], folder)
    if languages == "all":
        wikis, editions = _all_wikis(folder), list(EDITIONS)
    else:
        tags = ["en"] if isinstance(languages, str) else languages
        wikis, editions = [_WIKIS.get(tag, tag) for tag in tags], [tag for tag in tags if tag in EDITIONS]
    downloads = _wikipedias(wikis, folder)
    for content in ("all", "lexemes"):
        downloads += _dump("wikidata", f"wikidata-{content}", partial(sites.wikidata, content), folder)
    # The English edition has most words of most languages.
    for edition in dict.fromkeys(["en", *editions]):
        downloads += _dump("wiktionary", f"{edition}wiktionary", partial(sites.wiktionary, edition), folder)
    return downloads + _dump("lmf", "cili", sites.ili_map, folder)


def without_wikipedia(languages: Sequence[str] | str, downloads: Sequence[Download]) -> list[str]:
    """The names of the chosen languages for which the plan of `full` found no Wikipedia."""
    found = {one.record for one in downloads}
    tags = [] if isinstance(languages, str) or not downloads else languages
    records = {tag: _record(f"{_WIKIS.get(tag, tag)}wiki", downloads[0].target.parent) for tag in tags}
    return [language_name(tag) for tag, record in records.items() if record not in found]


def _all_wikis(folder: Path) -> list[str]:
    if not (listed := folder / "wikipedias.txt").exists():
        replace_text(listed, "\n".join(wiki for wiki in sites.wikis() if wikipedia_of(f"{wiki}wiki")))
    return listed.read_text(encoding="utf-8").split()


def _wikipedias(wikis: Sequence[str], folder: Path) -> list[Download]:
    databases = [f"{wiki}wiki" for wiki in dict.fromkeys(wikis)]
    found = {name: _dump("wikipedia", name, partial(sites.wikipedia, name), folder) for name in databases}
    if not any(found.values()):
        # More likely a wrong address than languages with no Wikipedia, so it is not remembered.
        for name in databases:
            _record(name, folder).unlink(missing_ok=True)
        raise sites.lacking(sites.WIKIMEDIA, f"dumps of {', '.join(databases)}")
    return [one for downloads in found.values() for one in downloads]


def _record(name: str, folder: Path) -> Path:
    return folder / f"{name}.dump.json"


def _dump(kind: str, name: str, newest: Callable[[], list[Published]], folder: Path) -> list[Download]:
    """The dump that an earlier build began on, or else the newest."""
    record = _record(name, folder)

    def downloads(files: list[Published]) -> list[Download]:
        return [Download(kind, file.remote, folder / PurePosixPath(file.path).name, record) for file in files]

    with suppress(FileNotFoundError, msgspec.DecodeError):
        earlier = downloads(msgspec.json.decode(record.read_bytes(), type=list[Published]))
        if not earlier or any(one.held for one in earlier):
            return earlier
    files = newest()
    replace_text(record, msgspec.json.encode(files).decode())
    return downloads(files)


def fetch(downloads: Sequence[Download], progress: Progress) -> None:
    """Put each file at its `target`."""
    if not (missing := [one for one in downloads if not one.target.exists()]):
        return
    folder = missing[0].target.parent
    total, held = sum(one.remote.size for one in missing), sum(one.held for one in missing)
    already = f" ({_amount(held)} more is already there)" if held else ""
    progress.say(f"The preset downloads {_amount(total - held)} to {folder}{already}:")
    for one in missing:
        progress.say(f"  {_amount(one.remote.size):>9}  {one.remote.url}")
    require_space(folder, total - held, "The download")
    if not contact():
        progress.say(
            "SHINAR_CONTACT is not set. Wikimedia asks downloaders for a contact, and may block those that give "
            "none: set it to your email address or your project's URL."
        )
    for one in missing:
        try:
            _persist(one, progress)
        except GoneError as error:
            one.record.unlink(missing_ok=True)
            raise SourceError(
                f"{one.remote.url} is not on the server, which keeps only recent dumps. "
                "Run the build again to take the newest."
            ) from error


def _persist(one: Download, progress: Progress) -> None:
    """A download of many hours loses its connection now and then. Go on for as long as that gains ground."""
    for _ in range(_MOST_ATTEMPTS - 1):
        before = one.held
        try:
            return download(one.remote, one.target, progress)
        except CutOffError:
            if one.held <= before:
                raise
            progress.say(f"The connection broke at {_amount(one.held)} of {one.target.name}. Trying again.")
    return download(one.remote, one.target, progress)


def _amount(size: int) -> str:
    """
    >>> _amount(340_000_000), _amount(151_200_000_000)
    ('340.0 MB', '151.2 GB')
    """
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"
