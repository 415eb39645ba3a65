"""Commands that publish the RDF."""

import os
import re

import click

from shinar.cli.options import kb_option, open_kb
from shinar.cli.reading import read_text
from shinar.release.errors import InputError
from shinar.sparql.formats import GRAPH_FORMATS, TABLE_FORMATS, named_formats


@click.command()
@kb_option
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 opens the server to the network.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free port.")
@click.option("--workers", type=click.IntRange(1, 256), help="Server processes. [default: one a core, up to 4]")
@click.option("--game", is_flag=True, help="Serve the game at /game, and keep its votes beside the releases.")
def serve(kb: str | None, host: str, port: int, workers: int | None, game: bool) -> None:
    """Serve SPARQL, the IRIs, the disambiguation API and the home page."""
    from shinar.server.run import serve as run

    run(
        kb,
        host,
        port,
        workers,
        on_ready=lambda url: click.echo(f"Shinar is ready at {url} (Ctrl-C stops it)"),
        game=game,
    )


@click.command()
@click.argument("query_or_file")
@kb_option
@click.option(
    "--format",
    "output",
    type=click.Choice([*TABLE_FORMATS, *GRAPH_FORMATS], case_sensitive=False),
    help="[default: tsv for SELECT and ASK, ttl for CONSTRUCT and DESCRIBE]",
)
@click.option("--explain", is_flag=True, help="Show the plan, and do not run it.")
def query(query_or_file: str, kb: str | None, output: str | None, explain: bool) -> None:
    """Run a SPARQL query, given as text, as a file, or on standard input (-)."""
    from shinar.sparql.protocol import Job

    # os.path, because pathlib raises for a query that is longer than a file's name may be.
    if query_or_file == "-" or os.path.exists(query_or_file):  # noqa: PTH110
        query_or_file = read_text(query_or_file)
    elif re.fullmatch(r"[^\s{<]*[./][^\s{<]*", query_or_file):
        raise InputError(f"There is no file {query_or_file}.")
    formats = named_formats(output) if output else (TABLE_FORMATS["tsv"], GRAPH_FORMATS["ttl"])
    # With no other query to keep waiting, one worker will do.
    result = open_kb(kb).queries.stream(Job(query_or_file, *formats, explain=explain, hurry=False))
    piece = b""
    for piece in result.pieces():
        click.echo(piece, nl=False)
    if not piece.endswith(b"\n"):
        click.echo()
