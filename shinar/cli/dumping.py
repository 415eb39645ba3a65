"""`shinar dump`."""

import signal
import sys

import click

from shinar.cli.options import automatic_option, kb_option, open_kb
from shinar.sparql.formats import GRAPH_FORMATS, named_formats


@click.command()
@kb_option
@automatic_option
@click.option(
    "--format",
    "output",
    type=click.Choice([*GRAPH_FORMATS, "json"], case_sensitive=False),
    default="nt",
    show_default=True,
)
@click.option("--lang", "--languages", "languages", multiple=True, metavar="LANG,...", help="Only these languages.")
@click.option("--licence", "--license", "licences", multiple=True, metavar="NAME", help="Only these licences.")
def dump(kb: str | None, output: str, languages: tuple[str, ...], licences: tuple[str, ...]) -> None:
    """Write the triples to standard output, with each source's licence notice."""
    import pyoxigraph as ox

    # The engine does not return to Python until it is done, so Ctrl-C must end the process itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    rdf_format = ox.RdfFormat.from_media_type(named_formats(output)[1] or "") or ox.RdfFormat.N_TRIPLES
    tags = [tag for listed in languages for tag in listed.replace(",", " ").split() or [listed]]
    open_kb(kb).dump(sys.stdout.buffer, rdf_format, languages=tags, licences=licences)
