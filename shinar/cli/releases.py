"""Commands that move a finished release: back in time, to another machine, or under another base IRI."""

import sys
from pathlib import Path

import click

from shinar.cli.options import kb_option
from shinar.release.home import Home
from shinar.release.settings import kb_folder


@click.command()
@kb_option
def rollback(kb: str | None) -> None:
    """Go back to the release before. A running server follows, and doing it again undoes it."""
    click.echo(f"Release {Home(kb_folder(kb)).roll_back()} is the current one again.")


@click.command()
@click.argument("iri")
@kb_option
def rebase(iri: str, kb: str | None) -> None:
    """Write a release with its IRIs under another base. It needs no source."""
    from shinar.kg.progress import Progress
    from shinar.kg.rebase import rebase as run
    from shinar.release.recipe import Recipe, revise

    base_iri = revise(Recipe(), base_iri=iri).base_iri
    click.echo(f"Release {run(Home(kb_folder(kb)), base_iri, Progress())} is ready, under {base_iri}")


@click.command()
@click.argument("file")
@kb_option
@click.option("--export-only", is_flag=True, help="Leave the store out: enough to disambiguate, look up and translate.")
def pack(file: str, kb: str | None, export_only: bool) -> None:
    """Write the current release to a tar file, or to standard output (-)."""
    from shinar.release.packing import pack as run

    home = Home(kb_folder(kb))
    if file == "-":
        return run(home, sys.stdout.buffer, export_only=export_only)
    draft = Path(f"{file}.unfinished")
    try:
        with draft.open("wb") as output:
            run(home, output, export_only=export_only)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
    return None


@click.command()
@click.argument("file")
@kb_option
def unpack(file: str, kb: str | None) -> None:
    """Check a file of `shinar pack`, or standard input (-), and make it the current release."""
    from shinar.release.packing import unpack as run

    with click.open_file(file, "rb") as packed:
        click.echo(f"Release {run(Home(kb_folder(kb)), packed).release} is ready.")
