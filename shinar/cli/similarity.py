"""Commands that compare meanings, and place them in the taxonomy."""

import sys
from typing import TYPE_CHECKING, Any

import click

from shinar.cli.options import (
    automatic_option,
    echo_json,
    echo_table,
    format_option,
    kb_option,
    lang_option,
    open_kb,
    pos_option,
)
from shinar.cli.reading import read_text
from shinar.disambiguation.measures import DENSE, EXPLICIT, METHODS, STRATEGIES
from shinar.release.errors import InputError

if TYPE_CHECKING:
    from shinar.api import KnowledgeBase, Synset
    from shinar.api.answers import Weighted

_NULL = "null"


@click.command()
@click.argument("words", nargs=-1, metavar="WORD WORD")
@click.option(
    "--pairs", metavar="FILE", help="Print each row of this file (- for standard input), a tab and its score."
)
@kb_option
@automatic_option
@click.option("--lang", "--langs", default="en", show_default=True, help="One language for both words, or two: en,it.")
@click.option("--method", metavar="|".join(METHODS), help="[default: blend]")
@click.option("--strategy", metavar="|".join(STRATEGIES), help="How the senses' scores make one.")
@pos_option
@format_option
def similarity(words: tuple[str, ...], pairs: str | None, kb: str | None, output: str, **options: Any) -> None:
    """Say how alike two words, senses or synsets are, and which two senses were chosen."""
    if len(words) != (0 if pairs else 2):
        raise InputError("Give two words or ids, or --pairs FILE. Put quotes around a name of several words.")
    if pairs:
        _score_file(open_kb(kb), pairs, output, options)
        return
    [found] = open_kb(kb).vectors.similarities([words], **options)
    if output == "json":
        echo_json({"words": words, **found.to_dict()})
    elif found.first and found.second:
        click.echo(f"{found.score:.4f}\n{_line(found.first)}\n{_line(found.second)}")
    else:
        click.echo(_NULL)
        click.echo(found.reason, err=True)


def _score_file(kb: "KnowledgeBase", name: str, output: str, options: dict[str, Any]) -> None:
    from shinar.cli.pairs import read_pairs

    pairs, reasons = read_pairs(read_text(name), "Standard input" if name == "-" else name), []
    for title in pairs.titles:
        click.echo(f"Taken for a title, and left out: {title[:80]!r}", err=True)
    lines = [f"{pairs.header}\tscore\n"] if pairs.header and output == "text" else []
    for row, words, found in zip(pairs.rows, pairs.words, kb.vectors.similarities(pairs.words, **options), strict=True):
        reasons += [found.reason] if found.reason else []
        if output == "json":
            echo_json({"words": words, **found.to_dict()}, indent=0)
        else:
            lines.append(f"{row}\t{_NULL if found.score is None else format(found.score, '.4f')}\n")
    sys.stdout.buffer.write("".join(lines).encode())
    if reasons:
        click.echo(f"{len(reasons):,} of {len(pairs.rows):,} pairs have no score. The first: {reasons[0]}", err=True)


def _line(synset: "Synset") -> str:
    return f"{synset.id}  {click.style(synset.label(), bold=True)}: {synset.definition()}"


def _echo_weighted(synset: "Synset", name: str, found: "list[Weighted[Synset]]", output: str) -> None:
    if output == "json":
        echo_json({"id": synset.id, "label": synset.label(), name: [each.to_dict() for each in found]})
        return
    click.echo(_line(synset))
    echo_table([[f"{score:.3f}", each.id, each.label(), each.definition()] for each, score in found])
    if not found:
        click.echo("This method has no vector for it.", err=True)


@click.command()
@click.argument("word_or_id")
@kb_option
@automatic_option
@lang_option
@click.option("--count", "-n", default=10, show_default=True)
@click.option("--method", metavar="|".join(DENSE), help="[default: blend]")
@click.option("--exact", is_flag=True, help="Compare with every synset, not only with those of the near clusters.")
@pos_option
@format_option
def neighbours(word_or_id: str, kb: str | None, lang: str, output: str, **options: Any) -> None:
    """List the synsets nearest to one, or to a word's likeliest sense."""
    vectors = open_kb(kb).vectors
    synset = vectors.sense(word_or_id, lang)
    _echo_weighted(synset, "neighbours", vectors.neighbours(synset, **options), output)


@click.command()
@click.argument("word_or_id")
@kb_option
@automatic_option
@lang_option
@click.option("--count", "-n", default=20, show_default=True)
@click.option("--method", metavar="|".join(EXPLICIT), help="[default: unified, or with no Wikipedia signature]")
@format_option
def vector(word_or_id: str, kb: str | None, lang: str, output: str, **options: Any) -> None:
    """Show the heaviest dimensions of a synset's explicit vector."""
    vectors = open_kb(kb).vectors
    synset = vectors.sense(word_or_id, lang)
    _echo_weighted(synset, "dimensions", vectors.explicit(synset, **options), output)


@click.command()
@click.argument("name", metavar="WORD_OR_ID")
@kb_option
@automatic_option
@lang_option
@click.option("--category", is_flag=True, help="The name is that of a Wikipedia category.")
@click.option("--wiki", metavar="CODE", help="The category's Wikipedia. [default: the first that has it]")
@format_option
def taxonomy(name: str, kb: str | None, lang: str, category: bool, wiki: str | None, output: str) -> None:
    """Show the hypernyms of a synset and of its categories, with how each was inferred."""
    placing = open_kb(kb).taxonomy
    found = placing.to_dict(placing.category(name, wiki) if category or wiki else placing.synset(name, lang), lang=lang)
    if output == "json":
        echo_json(found)
        return

    def climb(steps: list[dict[str, Any]]) -> str:
        def shown(step: dict[str, Any]) -> str:
            how = f" [{step['method']}, {step['confidence']:.2f}]" if step["source"] else ""
            return f" > {step.get('label') or step['name']}{how}"

        return "".join(map(shown, steps))

    if "id" in found:
        click.echo(f"{found['id']}  {click.style(found['label'], bold=True)}: {found['gloss']}")
        for each in found["hypernyms"]:
            kind = "instance of" if each["relation"] == "instance_hypernym" else "kind of"
            click.echo(f"  {kind}{climb([each, *each['lineage']])}")
    for each in found.get("categories", [found]):
        click.echo(f"  category {each['name']}{climb(each['lineage'])}")
    for each in found.get("subcategories", ()):
        click.echo(f"  subcategory {each['name']}")
    for each in found.get("pages", ()):
        click.echo(f"  page {each['label']}{climb(each['hypernyms'][:1])}")
