"""Commands that look words up."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from shinar.cli.options import (
    automatic_option,
    echo_json,
    format_option,
    kb_option,
    lang_option,
    open_kb,
    pos_option,
    split_languages,
)
from shinar.cli.reading import read_text
from shinar.release.errors import InputError, NoStoreError, NotFoundError

if TYPE_CHECKING:
    from shinar.api import KnowledgeBase, Synset


def _find(kb: "KnowledgeBase", word: str, lang: str, pos: str | None) -> list["Synset"]:
    if found := kb.lookup(word, lang, pos) or kb.search(word, lang, pos):
        return found
    if ":" in word:
        return [kb.synset(word)]
    # A Wikipedia title with its label, such as "Titanic (1997 film)".
    with suppress(NotFoundError):
        return [kb.synset(word, lang=lang)]
    raise NotFoundError(f"No synset is named {word!r} in {kb.index.language(lang)}. Set --lang for other languages.")


def _names(synset: "Synset", lang: str) -> str:
    made = synset.automatic_lemmas(lang)
    return ", ".join(f"{name} (automatic)" if name in made else name for name in synset.lemmas(lang))


def _line(synset: "Synset", names: str) -> str:
    return f"{synset.id}  {click.style(names, bold=True)}: {synset.definition() or synset.wikipedia() or ''}"


@click.command()
@click.argument("word_or_id")
@kb_option
@automatic_option
@lang_option
@pos_option
@format_option
def lookup(word_or_id: str, kb: str | None, lang: str, pos: str | None, output: str) -> None:
    """List a word's meanings, or show one synset by its id, sense key, ILI or NLTK name."""
    opened = open_kb(kb)
    synsets = _find(opened, word_or_id, lang, pos)
    details = _details(synsets[0]) if opened.index.find(word_or_id) is not None else {}
    if output == "json":
        echo_json([synset.to_dict() | details for synset in synsets])
        return
    for synset in synsets:
        click.echo(_line(synset, _names(synset, lang) or synset.label()))
    for example in details.get("examples", ()):
        click.echo(f'  "{example}"')
    for merge in details.get("merges", ()):
        click.echo(f"  merged {' and '.join(merge['ids'])}: {merge['method']}, {merge['confidence']:.2f}")
    for name, ids in details.get("relations", {}).items():
        click.echo(f"  {name}: " + ", ".join(f"{opened.synset(each).label(lang)} ({each})" for each in ids))
    for tag in details.get("translations", ()):
        click.echo(f"  {tag}: {_names(synsets[0], tag)}")


def _details(synset: "Synset") -> dict[str, Any]:
    relations = {name: [each.id for each in related] for name, related in synset.relations().items() if name != "link"}
    details: dict[str, Any] = {"translations": synset.translations(), "relations": relations}
    # An export alone has no examples or merges.
    with suppress(NoStoreError):
        details["members"] = synset.members()
        details["merges"] = [merge._asdict() for merge in synset.merges()]
        details["examples"] = synset.examples()
    return details


@click.command()
@click.argument("word")
@click.option("--to", required=True, multiple=True, metavar="LANG,...", help="The languages to translate into.")
@kb_option
@automatic_option
@lang_option
@pos_option
@format_option
def translate(word: str, to: tuple[str, ...], kb: str | None, lang: str, pos: str | None, output: str) -> None:
    """Translate each meaning of a word, or one synset. The best translation comes first."""
    opened = open_kb(kb)
    tags = list(dict.fromkeys(map(opened.index.language, split_languages(to))))
    translations = opened.translations(word, tags, lang=lang, pos=pos)
    if not translations:
        raise NotFoundError(
            f"None of the {len(_find(opened, word, lang, pos))} meanings of {word!r} has a name in {' or '.join(tags)}."
        )
    if output == "json":
        echo_json([synset.to_dict() | {"translations": names} for synset, names in translations.items()])
        return
    for synset, names in translations.items():
        labelled = (f"[{tag}] " * (len(tags) > 1) + _names(synset, tag) for tag in names)
        click.echo(_line(synset, " ".join(labelled)))


@click.command("babelnet-ids")
@click.argument("file")
@kb_option
def babelnet_ids(file: str, kb: str | None) -> None:
    """Load your table of BabelNet ids and WordNet 3.0 offsets, so that those ids resolve."""
    from shinar.release.babelnet_ids import BabelNetIds, read_table

    opened, text = open_kb(kb), read_text(file)
    try:
        table, unknown = read_table(text, lambda cited: None if opened.index.find(cited) is None else cited)
    except InputError as error:
        raise InputError(f"Cannot use {file}. {error}") from error
    BabelNetIds(opened.home.folder).add(table)
    click.echo(f"{len(table):,} BabelNet ids now resolve." + f" Left out: {unknown:,} unknown offsets." * bool(unknown))
