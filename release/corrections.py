"""`corrections.toml`: what the operator knows better than the sources. Every build applies it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from shinar.ontology.languages import language_tag
from shinar.release.files import editable_toml, replace_text

FORMAT = 1

Word = Annotated[str, msgspec.Meta(pattern=r"\S")]


class Correction(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    # The id of the source that a fact which it adds will cite.
    source: Literal["corrections", "players"] = "corrections"
    note: str = ""


class Pair(Correction, frozen=True):
    ids: tuple[str, str]


class Sense(Correction, frozen=True):
    id: str
    lang: str
    lemma: Word


class Hypernym(Correction, frozen=True):
    id: str
    hypernym: str


class Picture(Correction, frozen=True):
    id: str
    file: Word


class Corrections(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int = FORMAT
    join: tuple[Pair, ...] = ()
    separate: tuple[Pair, ...] = ()
    wrong_sense: tuple[Sense, ...] = ()
    add_sense: tuple[Sense, ...] = ()
    wrong_hypernym: tuple[Hypernym, ...] = ()
    add_hypernym: tuple[Hypernym, ...] = ()
    wrong_picture: tuple[Picture, ...] = ()


def load_corrections(path: Path) -> Corrections:
    with editable_toml(path, FORMAT) as stored:
        found = msgspec.convert(stored, Corrections)
        return msgspec.structs.replace(
            found, wrong_sense=_tagged(found.wrong_sense), add_sense=_tagged(found.add_sense)
        )


def append_corrections(path: Path, added: Iterable[tuple[str, Correction]]) -> None:
    """Each under its table's name, unless it is there. The operator's comments and layout stay."""
    import tomlkit

    had = load_corrections(path)
    seen = {(name, _claim(each)) for name in had.__struct_fields__[1:] for each in getattr(had, name)}
    text = path.read_text(encoding="utf-8-sig") if path.exists() else f"format = {FORMAT}"
    # Without a last line end, the next table would go on that line.
    document = tomlkit.parse(text.rstrip() + "\n\n")
    for name, correction in added:
        if (key := (name, _claim(correction))) not in seen:
            seen.add(key)
            document.setdefault(name, tomlkit.aot()).append(msgspec.to_builtins(correction))
    replace_text(path, tomlkit.dumps(document))


def _claim(correction: Correction) -> Correction:
    return msgspec.structs.replace(correction, source="corrections", note="")


def _tagged(senses: tuple[Sense, ...]) -> tuple[Sense, ...]:
    return tuple(msgspec.structs.replace(sense, lang=_tag(sense.lang)) for sense in senses)


def _tag(code: str) -> str:
    if (tag := language_tag(code)) is None:
        raise ValueError(f"{code!r} is no language code.")
    return tag
