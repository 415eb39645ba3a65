"""The `shinar` command. Each command imports what it needs when it runs, so that all start quickly."""

import gc
import os
import sys

import click

from shinar.cli import building, dumping, filling, lexical, linking, parallel, releases, serving, similarity, votes
from shinar.release.errors import ShinarError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="shinar")
def shinar() -> None:
    """Build, serve and query a multilingual semantic network, and link text to it."""


for _command in (
    building.build,
    building.clean,
    building.info,
    releases.rollback,
    releases.rebase,
    releases.pack,
    releases.unpack,
    filling.fill,
    serving.serve,
    serving.query,
    dumping.dump,
    lexical.lookup,
    lexical.translate,
    lexical.babelnet_ids,
    linking.disambiguate,
    linking.evaluate,
    votes.votes,
    similarity.similarity,
    similarity.neighbours,
    similarity.vector,
    similarity.taxonomy,
    parallel.project,
):
    shinar.add_command(_command)


def main() -> None:
    # Our matrices are tiny, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        shinar()
    except ShinarError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        sys.exit(f"Error: {error.strerror or error}{place}")
    finally:
        # Or else Python walks through all that numba made, several times, on its way out.
        gc.freeze()
