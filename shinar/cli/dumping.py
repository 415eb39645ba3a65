"""`shinar dump`."""

import signal
import sys

import click

from shinar.cli.options import automatic_option, kb_option, open_kb, split_languages
from shinar.release.errors import InputError
from shinar.sparql.formats import GRAPH_FORMATS, named_formats

_RDF = ("nt", *(name for name in GRAPH_FORMATS if name != "nt"), "json")
_WORD2VEC = ("word2vec", "word2vec-binary")
# The formats of each part, its default first.
_PARTS = {
    "triples": _RDF,
    "corpus": ("jsonl", "json", "wsd", "wsd-key"),
    "network": ("tsv", *_RDF),
    "synset-vectors": _WORD2VEC,
    "sense-vectors": _WORD2VEC,
    "word-vectors": _WORD2VEC,
}


@click.command()
@click.argument("part", type=click.Choice(list(_PARTS), case_sensitive=False), default="triples")
@kb_option
@automatic_option
@click.option(
    "--format",
    "output",
    type=click.Choice(list(dict.fromkeys(name for names in _PARTS.values() for name in names)), case_sensitive=False),
    help="[default: nt, or by the part: jsonl, tsv, word2vec]",
)
@click.option("--lang", "--languages", "languages", multiple=True, metavar="LANG,...", help="Only these languages.")
@click.option("--licence", "--license", "licences", multiple=True, metavar="NAME", help="Only these licences.")
@click.option("--method", help="Whose vectors: blend, encoder, graph, sew-embed or sensembed.")
def dump(
    part: str,
    kb: str | None,
    output: str | None,
    languages: tuple[str, ...],
    licences: tuple[str, ...],
    method: str | None,
) -> None:
    """Write to standard output the triples, the sense-annotated corpus, its network, or vectors."""
    import pyoxigraph as ox

    # The engine does not return to Python until it is done, so Ctrl-C must end the process itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    output, stream = output or _PARTS[part][0], sys.stdout.buffer
    tags = split_languages(languages)
    _check(part, output, tags, licences, method)
    rdf_format = ox.RdfFormat.from_media_type(named_formats(output)[1] or "") if output in _RDF else None
    opened, lang = open_kb(kb), tags[0] if tags else "en"
    if part == "triples":
        opened.dump(stream, rdf_format or ox.RdfFormat.N_TRIPLES, languages=tags, licences=licences)
    elif part == "network":
        opened.corpus.write_network(stream, rdf_format, tags)
    elif part != "corpus":
        keys = part.replace("-vector", "")
        opened.vectors.write_word2vec(stream, keys, lang, method=method, binary=output.endswith("binary"))
    elif output.startswith("wsd"):
        (opened.corpus.write_unified if output == "wsd" else opened.corpus.write_key)(stream, lang)
    else:
        opened.corpus.write_lines(stream, tags)


def _check(part: str, output: str, tags: list[str], licences: tuple[str, ...], method: str | None) -> None:
    if output not in _PARTS[part]:
        raise InputError(f"`shinar dump {part}` has no format {output}. Choose from: {', '.join(_PARTS[part])}.")
    if licences and part != "triples":
        raise InputError("--licence goes only with the triples. The other parts draw on every source.")
    if method and output not in _WORD2VEC:
        raise InputError("--method goes only with vectors, as in `shinar dump synset-vectors`.")
    if tags and part == "synset-vectors":
        raise InputError("A synset's vector is the same in every language. Try sense-vectors or word-vectors.")
    if len(tags) > 1 and output.startswith(("wsd", "word2vec")):
        raise InputError(f"The format {output} holds one language. Give --lang only one.")
