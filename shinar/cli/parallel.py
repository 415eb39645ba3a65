"""`shinar project`."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from shinar.cli.options import FILE, automatic_option, default_workers, kb_option, open_kb
from shinar.release.errors import InputError

if TYPE_CHECKING:
    from shinar.api import KnowledgeBase
    from shinar.disambiguation.parallel.pairs import Pair, Projected
    from shinar.disambiguation.parallel.projector import Projector, Summary

# Fewer are done before other processes could have started.
_WORTH_PROCESSES = 2000


class _Settings(NamedTuple):
    """All that another process needs to make the same projector."""

    export: Path
    automatic: bool
    langs: tuple[str, ...]
    method: str | None
    mode: str | None
    wordnet: Path | None

    def projector(self, kb: "KnowledgeBase") -> "Projector":
        from shinar.disambiguation.parallel.projector import Projector
        from shinar.disambiguation.parallel.versions import Converter

        return Projector(kb.disambiguator, self.langs, self.method, self.mode, Converter(kb.index, self.wordnet))


def split_langs(langs: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^,;:\s]+", langs))


@click.command()
@click.argument("source", type=FILE)
@click.argument("target", type=FILE, required=False)
@kb_option
@automatic_option
@click.option("--langs", metavar="en,it", help="The source's and the target's. [default: those that the files name]")
@click.option("--method", help="joined, projection or intersection. [default: joined]")
@click.option("--mode", help="accurate or fast. [default: the best that the knowledge base has]")
@click.option("--alignments", type=FILE, help="Word alignments in Pharaoh's format. [default: Shinar's own]")
@click.option("--gold", type=FILE, help="The key of a SOURCE in the unified WSD format, whose senses then stand.")
@click.option("--wordnet", type=FILE, help="The index.sense or ILI map of the WordNet whose offsets the input cites.")
@click.option("--format", "form", type=click.Choice(["json", "unified"], case_sensitive=False), default="json")
@click.option("--output", type=Path, metavar="PREFIX", help="For `unified`: writes PREFIX.LANG.data.xml and its key.")
@click.option("--workers", type=click.IntRange(1, 256), help="Processes for a long text. [default: one a core]")
def project(
    source: Path,
    target: Path | None,
    kb: str | None,
    langs: str | None,
    method: str | None,
    mode: str | None,
    alignments: Path | None,
    gold: Path | None,
    wordnet: Path | None,
    form: str,
    output: Path | None,
    workers: int | None,
) -> None:
    """Annotate a text and its translation, each with the other's help.

    SOURCE and TARGET match line by line: plain text, JSON Lines (.jsonl) or the unified WSD format (.xml).
    SOURCE alone holds both sides: TMX (.tmx), JSON Lines of pairs, or two columns with a tab between.
    """
    import msgspec

    from shinar.disambiguation.parallel import unified
    from shinar.disambiguation.parallel.bitext import Bitext
    from shinar.disambiguation.parallel.projector import Summary

    if (form == "unified") != bool(output):
        raise InputError("--format unified and --output PREFIX go together. JSON Lines go to standard output.")
    opened, bitext = open_kb(kb), Bitext(source, target, alignments, gold)
    # A pipe can be read only once.
    stored = all(path.is_file() for path in bitext if path)
    if not (langs or stored):
        raise InputError("Name the languages of what comes through a pipe, as in --langs en,it.")
    tags = split_langs(langs) if langs else bitext.languages(opened.index)
    settings = _Settings(opened.export, opened.index.automatic, tags, method, mode, wordnet)
    projector = settings.projector(opened)
    # Files that do not match would otherwise show it only at their end, after hours of wrong pairs.
    total = sum(1 for _ in bitext.pairs(opened.index, projector.langs)) if stored else None
    pairs = bitext.pairs(opened.index, projector.langs)
    workers = workers or default_workers()
    apart = workers > 1 and (total is None or total >= _WORTH_PROCESSES)
    records = _counted(
        _in_processes(settings, pairs, workers) if apart else projector.project(pairs), summary := Summary(), total
    )
    if output:
        click.echo(f"Wrote {', '.join(map(str, unified.write(records, output, projector.langs)))}", err=True)
    else:
        sys.stdout.buffer.writelines(msgspec.json.encode(record) + b"\n" for record in records)
        sys.stdout.buffer.flush()
    titles = {"source": f"source ({projector.langs[0]})", "target": f"target ({projector.langs[1]})"}
    for name, counts in summary.items():
        if counts or name != "unconverted":
            ways = ", ".join(f"{count:,} {way}" for way, count in counts.most_common())
            click.echo(f"{titles.get(name, name)}: {ways or 'none'}", err=True)


def _counted(records: Iterator["Projected"], summary: "Summary", total: int | None) -> Iterator["Projected"]:
    from shinar.cli.batch import progress_bar

    with progress_bar() as bar:
        task = bar.add_task("Projecting", total=total)
        for record in records:
            summary.count(record)
            bar.advance(task)
            yield record


def _in_processes(settings: _Settings, pairs: Iterator["Pair"], workers: int) -> Iterator["Projected"]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    from shinar.disambiguation.parallel.pairs import blocks
    from shinar.release.workers import in_order, start_worker

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=start_worker)
    try:
        for records in in_order((pool.submit(_project, settings, block) for block in blocks(pairs)), 2 * workers):
            yield from records
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _projector(settings: _Settings) -> "Projector":
    from shinar.api import KnowledgeBase

    return settings.projector(KnowledgeBase(settings.export, automatic=settings.automatic))


def _project(settings: _Settings, block: list["Pair"]) -> list["Projected"]:
    return _projector(settings).project_block(block)
