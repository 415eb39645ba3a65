"""The options and the output that commands share."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING

import click

from shinar.release.settings import cores

if TYPE_CHECKING:
    from shinar.api import KnowledgeBase

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_ATTESTED = "shinar.attested"
_MOST_DEFAULT_WORKERS = 16
_OBJECTS_BETWEEN_COLLECTIONS = 100_000

automatic_option = click.option(
    "--no-automatic",
    is_flag=True,
    expose_value=False,
    callback=lambda context, _, value: context.meta.update({_ATTESTED: value}),
    help="Leave out the senses that `shinar fill` made.",
)
kb_option = click.option(
    "--kb", metavar="DIR", help="The knowledge base's folder. [default: SHINAR_KB, or the user's data folder]"
)
format_option = click.option(
    "--format",
    "output",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    show_default=True,
)
lang_option = click.option("--lang", default="en", show_default=True, help="The word's language.")
pos_option = click.option("--pos", help="Only this part of speech: n, v, a or r.")


def split_languages(given: tuple[str, ...]) -> list[str]:
    """Of an option that may be repeated or list several. An empty one stays, to be refused by name."""
    return [tag for listed in given for tag in listed.replace(",", " ").split() or [listed]]


def default_workers() -> int:
    return min(cores(), _MOST_DEFAULT_WORKERS)


def open_kb(folder: str | None) -> "KnowledgeBase":
    # Imports and look-ups make many objects and few cycles.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from shinar.api import KnowledgeBase

    context = click.get_current_context()
    return context.with_resource(KnowledgeBase(folder, automatic=not context.meta.get(_ATTESTED)))


def echo_json(value: object, *, indent: int = 2) -> None:
    import msgspec

    encoded = msgspec.json.encode(value)
    click.echo(msgspec.json.format(encoded, indent=indent) if indent else encoded)


def echo_table(rows: list[list[str]]) -> None:
    """In columns, but never wrapped or cut, so that the output can be piped."""
    from rich.cells import cell_len

    widths = [min(40, max(map(cell_len, column))) for column in zip(*rows, strict=True)]
    padded = ("  ".join(c + " " * (w - cell_len(c)) for c, w in zip(row, widths, strict=True)) for row in rows)
    click.echo("".join(line.rstrip() + "\n" for line in padded), nl=False)
