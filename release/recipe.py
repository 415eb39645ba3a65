"""`shinar.toml`: what a knowledge base is built from, so that a bare `shinar build` repeats it."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

import msgspec

from shinar.ontology.iris import DEFAULT_BASE_IRI
from shinar.ontology.languages import language_tag
from shinar.release.errors import InputError
from shinar.release.files import editable_toml, replace_text

FORMAT = 1
KINDS = (
    "wordnet",
    "omw",
    "semcor",
    "lmf",
    "wikipedia",
    "wikidata",
    "wiktionary",
    "omegawiki",
    "glossary",
    "rdf",
    "filled",
    "tagged",
)
PRESETS = ("core", "simple", "full", "none")
ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NO_ENCODER = "none"

# A knowledge base has one of each, so the user's own replaces the one before.
SINGLE_KINDS = ("wordnet", "semcor")

_BASE_IRI = re.compile(r"https?://([\w.-]+|\[::1\])(:\d{1,5})?(/[\w~-][\w.~-]*)*/?", re.ASCII)


class Source(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    kind: str
    path: str


class Recipe(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: int = FORMAT
    preset: str = "core"
    # Kinds of source that the preset would bring and the user left out.
    without: tuple[str, ...] = ()
    languages: tuple[str, ...] | Literal["default", "all"] = "default"
    keep_link_targets: bool = False
    base_iri: str = DEFAULT_BASE_IRI
    nltk_data: str = ""
    # A model on the Hugging Face Hub, an absolute path, or NO_ENCODER.
    encoder: str = ENCODER
    multilingual_encoder: str = MULTILINGUAL_ENCODER
    sensembed: bool = False
    sources: tuple[Source, ...] = ()


def load_recipe(path: Path) -> Recipe:
    """The stored recipe, or the default one for a new knowledge base."""
    with editable_toml(path, FORMAT) as stored:
        if isinstance(stored.get("languages"), str):
            stored["languages"] = stored["languages"].split(",")
        recipe = msgspec.convert(stored, Recipe)
        return msgspec.structs.replace(
            recipe,
            preset=_one_of(PRESETS, recipe.preset, "preset"),
            without=tuple(_one_of(KINDS, kind, "kind of source") for kind in recipe.without),
            languages=recipe.languages if isinstance(recipe.languages, str) else _languages(recipe.languages),
            base_iri=_base_iri(recipe.base_iri),
            nltk_data=recipe.nltk_data and _absolute(recipe.nltk_data, path.parent),
            encoder=_encoder(recipe.encoder, ENCODER, path.parent),
            multilingual_encoder=_encoder(recipe.multilingual_encoder, MULTILINGUAL_ENCODER, path.parent),
            sources=tuple(_source(source.kind, source.path, path.parent) for source in recipe.sources),
        )


def save_recipe(path: Path, recipe: Recipe) -> None:
    import tomlkit

    note = "# What `shinar build` builds here. Edit it, then run `shinar build` again.\n"
    replace_text(path, note + tomlkit.dumps(msgspec.to_builtins(recipe)))


def revise(
    recipe: Recipe,
    *,
    preset: str | None = None,
    add: Sequence[str] = (),
    drop: Sequence[str] = (),
    languages: str | None = None,
    keep_link_targets: bool | None = None,
    base_iri: str | None = None,
    nltk_data: str | None = None,
    encoder: str | None = None,
    multilingual_encoder: str | None = None,
    sensembed: bool | None = None,
) -> Recipe:
    """Apply the options of `shinar build`. What they do not mention stays."""
    sources = list(recipe.sources)
    without = set() if preset else set(recipe.without)
    for option in drop:
        if "=" in option:
            dropped = _parse_source(option)
            if dropped not in sources:
                known = ", ".join(f"{source.kind}={source.path}" for source in sources) or "none"
                raise InputError(f"{option} is not in the recipe. Its added sources are: {known}.")
            sources.remove(dropped)
        else:
            kind = _one_of(KINDS, option, "kind of source")
            sources = [source for source in sources if source.kind != kind]
            without.add(kind)
    for added in map(_parse_source, add):
        sources = [old for old in sources if old != added and not old.kind == added.kind in SINGLE_KINDS]
        sources.append(added)
    return Recipe(
        preset=_one_of(PRESETS, preset, "preset") if preset else recipe.preset,
        without=tuple(sorted(without)),
        languages=recipe.languages if languages is None else _languages(re.split(r"[,;\s]+", languages)),
        keep_link_targets=recipe.keep_link_targets if keep_link_targets is None else keep_link_targets,
        base_iri=recipe.base_iri if base_iri is None else _base_iri(base_iri),
        nltk_data=recipe.nltk_data if nltk_data is None else nltk_data and _absolute(nltk_data, Path.cwd()),
        encoder=_encoder(encoder, ENCODER, Path.cwd()) if encoder else recipe.encoder,
        multilingual_encoder=_encoder(multilingual_encoder, MULTILINGUAL_ENCODER, Path.cwd())
        if multilingual_encoder
        else recipe.multilingual_encoder,
        sensembed=recipe.sensembed if sensembed is None else sensembed,
        sources=tuple(sources),
    )


def _one_of(choices: Sequence[str], given: str, what: str) -> str:
    if (choice := given.strip().lower()) not in choices:
        raise InputError(f"{given!r} is no {what}. Choose from: {', '.join(choices)}.")
    return choice


def _absolute(path: str, folder: Path) -> str:
    return str((folder / Path(path).expanduser()).resolve())


def _encoder(given: str, default: str, folder: Path) -> str:
    name = given.strip()
    if name.lower() in (NO_ENCODER, "default"):
        return NO_ENCODER if name.lower() == NO_ENCODER else default
    return _absolute(name, folder) if name.startswith((".", "~")) or (folder / name).is_dir() else name


def _source(kind: str, path: str, folder: Path) -> Source:
    return Source(_one_of(KINDS, kind, "kind of source"), _absolute(path, folder))


def _parse_source(option: str) -> Source:
    kind, _, path = option.partition("=")
    if not path:
        raise InputError(f"Write a source as KIND=PATH, such as omw=wn-data-deu.tab, not {option!r}.")
    return _source(kind, path, Path.cwd())


def _languages(given: Iterable[str]) -> tuple[str, ...] | Literal["default", "all"]:
    codes = [code.strip().lower() for code in given if code.strip()]
    if "all" in codes:
        return "all"
    if codes in (["default"], []):
        return "default"
    # English holds the glosses and counts that every other language leans on.
    tags = {"en"}
    for code in codes:
        if (tag := language_tag(code)) is None:
            raise InputError(f"{code!r} is no language code. Use codes such as en,it,zh, or `all`.")
        tags.add(tag)
    return tuple(sorted(tags))


def _base_iri(given: str) -> str:
    if not _BASE_IRI.fullmatch(given):
        raise InputError(f"The base IRI must be a plain address such as https://example.org/kb/, not {given!r}.")
    return given.removesuffix("/") + "/"
