"""Text from a file or from standard input."""

import click

from shinar.release.errors import InputError


def read_text(name: str) -> str:
    """Line ends stay as they are, so that offsets point into the file."""
    with click.open_file(name, "rb") as file:
        content: bytes = file.read()
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        source = "Standard input" if name == "-" else name
        raise InputError(f"{source} is not UTF-8 text (see byte {error.start:,}). Save it as UTF-8.") from error


def markup_of(name: str) -> str | None:
    return "html" if name.lower().endswith((".html", ".htm", ".xhtml")) else None
