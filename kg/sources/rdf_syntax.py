"""Tells RDF's syntaxes apart and parses them, with nothing fetched."""

import codecs
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import PurePosixPath
from xml.parsers import expat

from pyoxigraph import Quad, RdfFormat, parse

from shinar.kg.sources.files import File, cut_off
from shinar.release.errors import SourceError

# Relative IRIs resolve here and not against the file's path, so that moving the file changes no id.
RELATIVE = "relative://"

_EXPECTED = "Expected SKOS or OntoLex-Lemon in Turtle, N-Triples, N-Quads, TriG, RDF/XML or JSON-LD."
_BY_SUFFIX = {".nq": RdfFormat.N_QUADS, ".nt": RdfFormat.N_TRIPLES}
_XML = re.compile(rb"\s*<(?:\?xml|!|[\w:.-]+\s|[\w.-]+>\s*<[\w.-]+[\s>][^<]*</)")
_JSON = re.compile(rb'\s*(?:\[\s*)?\{\s*["}]')
_FIRST_TAG = re.compile(rb"<!--.*?-->|<([A-Za-z][\w:.-]*)[\s/>]", re.DOTALL)
_OTHER_ROOTS = {
    b"LexicalResource": "WN-LMF, which `--source lmf=` reads",
    b"mediawiki": "a Wikipedia dump, which `--source wikipedia=` reads",
    b"html": "a web page",
    b"Ontology": "OWL/XML, which is not RDF",
}
# The one use of entities that RDF/XML's writers make. Holding no other entity, it cannot multiply.
_ABBREVIATION = re.compile(rb"""<!ENTITY\s+[\w.-]+\s+(["'])(?:https?|urn):[^\s"'&%<>]{1,200}\1\s*>""")
_DEEPEST_JSON = 200
_DEEPEST_TRIPLE_TERM = 1000
# Strings and IRIs are matched only to be passed over.
_TRIPLE_TERM_MARKS = re.compile(rb'"(?:[^"\\\n]++|\\.)*+"|<<|>>|<[^<>\s]*+>')
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def syntax(file: File) -> RdfFormat:
    head = file.head()
    suffixes = PurePosixPath(file.name.lower()).suffixes[-2:]
    if not head.strip():
        seems = "empty"
    elif b"\0" in head:
        seems = "not UTF-8 text. If it is RDF, save it as UTF-8"
    elif _JSON.match(head):
        return RdfFormat.JSON_LD
    elif _XML.match(head):
        root = next((found[1] for found in _FIRST_TAG.finditer(head) if found[1]), b"")
        if not (seems := _OTHER_ROOTS.get(root, "")):
            return RdfFormat.RDF_XML
    elif {".csv", ".tsv"} & set(suffixes):
        seems = "a table, which `--source glossary=` reads"
    else:
        # TriG includes Turtle.
        return next((_BY_SUFFIX[suffix] for suffix in suffixes if suffix in _BY_SUFFIX), RdfFormat.TRIG)
    raise SourceError(f"{file} is {seems}. {_EXPECTED}")


def quads(file: File, name: str) -> Iterator[Quad]:
    form = syntax(file)
    if form == RdfFormat.RDF_XML:
        _check_xml(file)
    elif form == RdfFormat.JSON_LD:
        _check_depth(file)
    else:
        _check_triple_terms(file)
    with file.open() as stream:
        if stream.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
            stream.seek(0)
        try:
            yield from parse(stream, form, base_iri=f"{RELATIVE}{name}/", rename_blank_nodes=True)
        except SyntaxError as error:
            if "LoadDocumentCallback" in error.msg:
                fix = "Put the context's content in the file, or convert the file to Turtle."
                raise SourceError(f"{file} names a remote JSON-LD context, which is never fetched. {fix}") from error
            written = "Turtle" if form == RdfFormat.TRIG and ".trig" not in file.name else form.name
            raise SourceError(f"{file} is cut off, or is not valid {written}. {error.msg[:300]}") from error


def _check_depth(file: File) -> None:
    """pyoxigraph's JSON-LD parser recurses, and deep nesting would overflow its stack."""
    depth, quoted, pending = 0, False, b""
    with file.open() as stream:
        while block := stream.read(1 << 20):
            text = re.sub(rb"(?s)\\.", b"", pending + block)
            pending = b"\\" if text.endswith(b"\\") else b""
            pieces = text.split(b'"')
            brackets = b"".join(pieces[quoted::2]).translate(None, _NOT_BRACKETS)
            quoted ^= len(pieces) % 2 == 0
            depths = list(accumulate((1 if bracket in b"[{" else -1 for bracket in brackets), initial=depth))
            if max(depths) > _DEEPEST_JSON:
                raise SourceError(f"{file} nests its JSON more than {_DEEPEST_JSON} deep. Convert it to Turtle.")
            depth = depths[-1]


def _check_triple_terms(file: File) -> None:
    """Deeply nested ones would overflow pyoxigraph's stack too."""
    depth = 0
    for _, block in file.blocks():
        for mark in _TRIPLE_TERM_MARKS.findall(block) if b"<<" in block or depth else ():
            depth = max(0, depth + (mark == b"<<") - (mark == b">>"))
            if depth > _DEEPEST_TRIPLE_TERM:
                raise SourceError(f"{file} nests triple terms more than {_DEEPEST_TRIPLE_TERM:,} deep.")


def _check_xml(file: File) -> None:
    """pyoxigraph expands entities without limit, and takes a file that stops between two tags for a whole one."""
    head = file.head()
    if head.count(b"<!ENTITY") != len(_ABBREVIATION.findall(head)):
        raise SourceError(
            f"{file} declares XML entities that are not plain abbreviations of a namespace, and these are never "
            "expanded or fetched. Write their text in place, or convert the file to Turtle."
        )
    parser = expat.ParserCreate()
    started = []
    parser.StartElementHandler = lambda name, _: started.append(name)
    try:
        with file.open() as stream:
            # Entities are declared before the root, so none that is past the head may go unseen.
            parser.Parse(stream.read(len(head)), False)
            if not started and len(head) > 60_000:
                raise SourceError(f"{file} has no XML element in its first 60 kB. {_EXPECTED}")
            parser.StartElementHandler = None
            parser.ParseFile(stream)
    except expat.ExpatError as error:
        raise cut_off(file, error) from error
    except (LookupError, ValueError) as error:
        raise SourceError(f"{file} declares an encoding that cannot be read. Save it as UTF-8.") from error
