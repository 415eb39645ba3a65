"""Commands that link text to synsets, and score the links."""

import os
import stat
import sys
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from shinar.cli.options import (
    FILE,
    automatic_option,
    default_workers,
    echo_json,
    echo_table,
    format_option,
    kb_option,
    open_kb,
)
from shinar.cli.reading import markup_of, read_text
from shinar.release.errors import InputError

if TYPE_CHECKING:
    from shinar.api import KnowledgeBase
    from shinar.disambiguation.request import Annotation, Request

_LANG = click.option("--lang", help="The text's language, or `agnostic`. [default: the file's own, or detected]")
_MODE = click.option("--mode", help="accurate, fast or babelfy. [default: the best that the knowledge base has]")


@click.command()
@click.argument("file", default="-")
@kb_option
@automatic_option
@_LANG
@_MODE
@click.option("--inventory", help="Answer only with synsets of wikipedia or of wordnet, or with all.")
@click.option("--markup", help="text or html. [default: by the file's name]")
@click.option("--alternatives", type=click.IntRange(0, 100), default=0, metavar="N", help="Add N runners-up.")
@click.option("--explain", is_flag=True, help="Add the words that decided.")
@click.option("--unknown", is_flag=True, help="List the names that the knowledge base lacks.")
@click.option("--jsonl", is_flag=True, help="Read a request from each line, whatever the file's name.")
@click.option(
    "--workers", type=click.IntRange(1, 256), help="Processes for a folder or JSON Lines. [default: one a core]"
)
@format_option
def disambiguate(file: str, kb: str | None, jsonl: bool, workers: int | None, output: str, **fields: Any) -> None:
    """Link text to senses and entities.

    FILE is plain text, HTML, a folder of those, JSON Lines (.jsonl) with a request on each line, or the unified
    WSD format (.xml). Without it, text comes from standard input.
    """
    from shinar.disambiguation.request import Request

    if file != "-" and not os.path.exists(file):  # noqa: PTH110
        raise InputError(f"There is no file {file[:100]!r}. To give text itself: echo TEXT | shinar disambiguate")
    opened, request = open_kb(kb), Request("", **fields)
    # A wrong option is said once, not for each line.
    opened.disambiguator.prepare(request)
    if jsonl or file.lower().endswith((".jsonl", ".ndjson")) or Path(file).is_dir():
        _disambiguate_batch(opened, file, request, workers or default_workers())
    elif file.lower().endswith(".xml"):
        from shinar.disambiguation.corpora import read_documents
        from shinar.disambiguation.evaluation import predict

        documents = read_documents(Path(file), request.lang)
        for document in documents:
            document.request.inventory = request.inventory
        for instance, synset, score in predict(opened.disambiguator, documents, request.mode):
            if output == "json":
                echo_json({"instance": instance, "id": synset, "score": score}, indent=0)
            else:
                click.echo(f"{instance} {synset}")
    else:
        request.text, request.markup = read_text(file), request.markup or markup_of(file)
        if output == "json":
            sys.stdout.buffer.writelines(opened.disambiguator.json_parts(request))
        else:
            _echo_annotations(opened, request)


def _echo_annotations(kb: "KnowledgeBase", request: "Request") -> None:
    for annotations, unknown in kb.disambiguator.annotate(kb.disambiguator.prepare(request)):
        rows = []
        for each in sorted([*annotations, *unknown], key=lambda each: each["start"]):
            place = [f"{each['start']}-{each['end']}", " ".join(each["text"].split())]
            if "id" not in each:
                rows.append([*place, "-", "", "a name that the knowledge base lacks"])
                continue
            found: Annotation = each  # type: ignore[assignment]
            for meaning in (found, *found.get("alternatives", ())):
                about = meaning["gloss"] or meaning["wikipedia"] or meaning["label"]
                rows.append([*place, meaning["id"], f"{meaning['score']:.2f}", about])
                place = ["", ""]
            if because := found.get("because"):
                rows.append(
                    [*place, "", "", "because of: " + ", ".join(" ".join(it["text"].split()) for it in because)]
                )
        echo_table(rows)


def _disambiguate_batch(kb: "KnowledgeBase", file: str, defaults: "Request", workers: int) -> None:
    from shinar.cli import batch

    if file != "-" and Path(file).is_dir():
        chunks, others = batch.file_chunks(Path(file))
        if others:
            click.echo(f"Files left out, as their names are not those of text or HTML: {others:,}", err=True)
        size = sum(chunk.size for chunk in chunks)
        batch.write_all(batch.answer_all(kb, iter(chunks), defaults, workers, size), size)
        return
    # Unbuffered, because a thread that waits in a buffered read keeps Python from exiting.
    with open(sys.stdin.fileno() if file == "-" else file, "rb", buffering=0) as stream:  # noqa: PTH123
        status = os.fstat(stream.fileno())
        total = status.st_size if stat.S_ISREG(status.st_mode) else None
        lines = batch.line_chunks(stream, kb.limits.body_megabytes << 20)
        batch.write_all(batch.answer_all(kb, lines, defaults, workers, total), total)


@click.command()
@click.argument("data", type=FILE)
@kb_option
@automatic_option
@click.option("--gold", type=FILE, help="The key of a .data.xml file. [default: the .gold.key.txt beside it]")
@click.option("--predictions", type=FILE, help="Score these answers instead of Shinar's own.")
@_LANG
@_MODE
@click.option("--bare", is_flag=True, help="Give Shinar no lemma and no part of speech.")
@click.option("--no-backoff", is_flag=True, help="Leave out what babelfy only answers with the commonest sense.")
@format_option
def evaluate(
    data: Path,
    kb: str | None,
    gold: Path | None,
    predictions: Path | None,
    lang: str | None,
    mode: str | None,
    bare: bool,
    no_backoff: bool,
    output: str,
) -> None:
    """Score disambiguation beside the first sense.

    DATA is in the unified WSD format (.data.xml), NIF (.ttl) or JSON Lines (.jsonl). The last two may be gzipped.
    """
    from shinar.disambiguation import corpora, evaluation

    opened = open_kb(kb)
    corpus = corpora.read_corpus(data, opened.index, lang, gold)
    if corpus.skipped:
        click.echo(
            f"Phrases left out, as their context has no text: {len(corpus.skipped):,}, such as {corpus.skipped[0]}",
            err=True,
        )
    documents = [evaluation.bare(each) for each in corpus.documents] if bare else corpus.documents
    if predictions:
        answers = {instance: senses[0] for instance, senses in corpora.read_key(predictions, opened.index).items()}
    else:
        predicted = evaluation.predict(opened.disambiguator, documents, mode)
        answers = {instance: synset for instance, synset, score in predicted if score or not no_backoff}
    report = evaluation.report(answers, evaluation.first_senses(opened.disambiguator, documents), corpus, opened.index)
    if output == "json":
        echo_json(report)
        return
    heads = ["set", "instances", "coverage", "precision", "recall", "F1", "first sense F1", "on the same words"]
    rows = [[name, str(it.instances), *(f"{x:.1f}" for x in astuple(it)[1:])] for name, it in report.items()]
    echo_table([heads, *rows])
