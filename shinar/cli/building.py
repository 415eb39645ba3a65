"""Commands that make a knowledge base, and describe or tidy it."""

import re
import signal
from pathlib import Path
from typing import Any

import click

from shinar.cli.options import echo_json, echo_table, format_option, kb_option, open_kb
from shinar.release.corrections import load_corrections
from shinar.release.errors import ReleaseError
from shinar.release.files import size_of, stamp
from shinar.release.home import Home
from shinar.release.recipe import KINDS, Recipe, load_recipe, revise

_MODEL = "NAME|DIR|none|default"


def _bytes(_: click.Context, __: click.Parameter, given: str | None) -> float | None:
    if given is None:
        return None
    from shinar.kg.resources import LEAST_MEMORY

    size = re.fullmatch(r"(\d+(?:[.,]\d{1,2})?) *([MGT])(?:I?B)?", given.strip().upper())
    if (
        not size
        or (memory := float(size[1].replace(",", ".")) * {"M": 1e6, "G": 1e9, "T": 1e12}[size[2]]) < LEAST_MEMORY
    ):
        raise click.BadParameter(f"give a size of at least {LEAST_MEMORY / 1e9:g}GB with its unit, not {given!r}")
    return memory


@click.command()
@kb_option
@click.option("--preset", metavar="core|simple|full|none", help="simple adds Simple English Wikipedia to core.")
@click.option("--source", "add", multiple=True, metavar="KIND=PATH", help=f"Add a source. Kinds: {', '.join(KINDS)}.")
@click.option("--keep-link-targets/--no-keep-link-targets", default=None, help="Keep pages that a dump only links to.")
@click.option("--drop-source", "drop", multiple=True, metavar="KIND[=PATH]", help="Take a source, or a kind, out.")
@click.option("--languages", metavar="en,it|all|default", help="English is always included.")
@click.option("--base-iri", metavar="IRI", help="Where the IRIs are minted. [default: http://localhost:8000/]")
@click.option("--nltk-data", metavar="DIR", help="Take the preset's data from this folder, with no network.")
@click.option("--encoder", metavar=_MODEL, envvar="SHINAR_ENCODER", help="For the vectors, and `accurate` in English.")
@click.option("--multilingual-encoder", metavar=_MODEL, help="For `accurate` in the other languages.")
@click.option("--sensembed/--no-sensembed", default=None, help="Also train SensEmbed's vectors, with gensim.")
@click.option("--if-needed", is_flag=True, help="Do nothing if the recipe, your files and corrections are unchanged.")
@click.option("--memory", metavar="SIZE", callback=_bytes, help="The most to use, as in 4GB. [default: half of all]")
@click.option("--cluster", metavar="ADDRESS", help="Run the work that can be split on this Dask scheduler.")
def build(kb: str | None, if_needed: bool, memory: float | None, cluster: str | None, **changes: Any) -> None:
    """Build a new release. Options change the recipe in shinar.toml; without any, it is repeated."""
    from shinar.release.settings import cache_folder, kb_folder

    home = Home(kb_folder(kb))
    recipe = revise(load_recipe(home.recipe), **changes)
    if if_needed and _is_current(home, recipe):
        return

    from concurrent.futures import BrokenExecutor

    from shinar.kg.build import build as run
    from shinar.kg.progress import Progress
    from shinar.kg.resources import Resources, default_memory

    interrupts: list[int] = []

    def interrupt(number: int, _: object) -> None:
        interrupts.append(number)
        raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
    progress = Progress()
    try:
        manifest = run(home, recipe, cache_folder(), progress, Resources(memory or default_memory(), cluster))
    except (Exception, KeyboardInterrupt) as error:
        # DuckDB and Oxigraph turn an interrupt into errors of their own.
        if interrupts:
            progress.say("Run the same command again to resume.")
            raise click.Abort from error
        if isinstance(error, BrokenExecutor):
            raise ReleaseError("A build worker was killed, perhaps for lack of memory. Run the build again.") from error
        raise
    for cause, rows in manifest.skipped.items():
        progress.say(f"Left out: {cause} ({rows:,})")
    progress.say(f"Release {manifest.release} is ready: {_counts(manifest.counts)}.")


def _is_current(home: Home, recipe: Recipe) -> bool:
    try:
        current = home.open().manifest
    except ReleaseError:
        return False
    if not current or (current.recipe, current.corrections) != (recipe, load_corrections(home.corrections)):
        return False
    added = {source.path for source in recipe.sources}
    return all(each.stamp == stamp(Path(each.path)) for each in current.inputs if each.path in added)


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


@click.command()
@kb_option
def clean(kb: str | None) -> None:
    """Free disk: delete downloads, cached tables, and old releases that nobody reads."""
    from shinar.kg.build import clean as run
    from shinar.release.settings import cache_folder, kb_folder

    home, cache = Home(kb_folder(kb)), cache_folder()
    before = size_of(home.folder) + size_of(cache)
    run(home, cache)
    click.echo(f"Freed {(before - size_of(home.folder) - size_of(cache)) / 1e6:,.0f} MB.")


@click.command()
@kb_option
@format_option
@click.option("--verify", is_flag=True, help="First read every file, and compare it with its checksum.")
def info(kb: str | None, output: str, verify: bool) -> None:
    """Describe the current release: counts, languages and their level of support, sources and licences."""
    opened = open_kb(kb)
    if verify:
        opened.check(quickly=False)
        click.echo("Every file is as it was written.", err=True)
    about = opened.info()
    if output == "json":
        echo_json(about)
        return
    click.echo(f"Release {about['release']} (format {about['format']}) in {about['path']}")
    click.echo(f"IRIs under {about['base_iri']}\n{_counts(about.get('counts', {}))}\n")
    for role, name in about["encoders"].items():
        click.echo(f"The {role} encoder is {name}")
    languages = [
        [tag, f"{it['senses']:,}", f"{it['synsets']:,}", it["level"]] for tag, it in about["languages"].items()
    ]
    echo_table([["language", "senses", "synsets", "level"], *languages])
    if sources := about.get("sources"):
        click.echo()
        rows = [[it["id"], it["licence"], it["title"] + " (automatic)" * it["automatic"]] for it in sources]
        echo_table([["source", "licence", "title"], *rows])
