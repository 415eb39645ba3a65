"""Coverage-guided fuzzing of the parsers that we wrote. Anything but a ShinarError is a fault.

python bench/fuzz.py KB FOLDER TARGET SECONDS      (it needs `atheris`; with no TARGET it lists them)

Inputs that reach new code stay in FOLDER/TARGET, and one that fails is written beside it.
"""

import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from xml.sax.saxutils import escape

import atheris
import pyoxigraph as ox

import shinar
from shinar.disambiguation import nif
from shinar.kg import sources
from shinar.kg.sources.files import find_files
from shinar.kg.tables import Tables
from shinar.release.babelnet_ids import read_table
from shinar.sparql.babelnet_iris import with_our_iris
from shinar.sparql.engine import BabelNetEngine, Engine
from shinar.sparql.labels import Labels, labels_file
from shinar.sparql.statistics import gather

WIKI = '<mediawiki xml:lang="en"><siteinfo><dbname>enwiki</dbname></siteinfo><page><title>Dog</title><ns>0</ns>'
WIKITEXT = """{{Infobox|a=[[b|c]]}}[[File:A.jpg|thumb|x]] The '''dog''' ({{IPA|d}}; born 1950<ref name="a">x</ref>) is a
{{convert|3|m}} [[tame]] [[animal#x|beast]]s &amp; <nowiki>[[</nowiki><!-- c -->.
== H ==
{|
| a
|}
* [http://a b] [[Category:Pets|x]] [[it:Cane]] #REDIRECT [[X]]"""
CLAIM = '{"rank":"normal","mainsnak":{"snaktype":"value","datavalue":{"type":"wikibase-entityid","value":{"id":"Q5"}}}}'
FILES = {
    "glossary": ("a.csv", 'Title\n\nterm;language;definition;broader;id\n"a ""b""";en;c;wn:00577525n;x\nd;de;;a;x\n'),
    "omw": ("wn-data-ita.tab", "# A\tita\thttp://a\tMIT\n02084071-n\tita:lemma\tcane\n02084071-n\tita:def\t0\tx\n"),
    "lmf": (
        "a.xml",
        """<LexicalResource><Lexicon id="a" label="a" language="en" email="" license="" version="1"><LexicalEntry id="e">
        <Lemma writtenForm="a" partOfSpeech="n"/><Form writtenForm="b"/><Sense id="s" synset="y" n="1"><Count>2</Count>
        <SenseRelation relType="antonym" target="s"/></Sense></LexicalEntry><Synset id="y" ili="i1" partOfSpeech="n">
        <Definition>d</Definition><SynsetRelation relType="hypernym" target="y"/></Synset></Lexicon></LexicalResource>""",
    ),
    "wikidata": (
        "a.json",
        '[\n{"type":"item","id":"Q1","labels":{"en":{"language":"en","value":"a"}},'
        f'"sitelinks":{{"enwiki":{{"title":"A"}}}},"claims":{{"P31":[{CLAIM}]}}}}\n]\n',
    ),
    "wiktionary": (
        "en-extract.jsonl",
        '{"word":"a","lang_code":"en","pos":"noun","sounds":[{"ipa":"/a/"}],"forms":[{"form":"b","tags":["plural"]}],'
        '"translations":[{"code":"it","word":"c","sense":"d"}],"senses":[{"glosses":["d"],"synonyms":[{"word":"e"}]}]}\n',
    ),
    "wikipedia": (
        "enwiki-1-page.sql",
        "CREATE TABLE `page` (\n  `page_id` int,\n  `page_namespace` int,\n  `page_title` blob,\n  `page_is_redirect` int\n);\n"
        "INSERT INTO `page` VALUES (1,0,'A\\'s',0),(2,0,'B',NULL);\n",
    ),
    "omegawiki": ("a.tsv", "English\tItalian\ndog\tcane\n"),
    "rdf": (
        "a.ttl",
        '@prefix s: <http://www.w3.org/2004/02/skos/core#> . <a:b> a s:Concept; s:prefLabel "a"@en; s:broader <a:c> .',
    ),
}
QUERY = """PREFIX x: <x:> SELECT ?l (COUNT(*) AS ?n) { ?e rdfs:label ?l; lemon:sense/lemon:reference [ a skos:Concept ]
OPTIONAL { bn:a_n_EN ?p "EN" BIND (1 AS ?x) } { ?e x:b+ 'c' } UNION { VALUES ?l { "a"@en } } # c
FILTER (REGEX(STR(?l), "^a", "i") && ?e IN (x:a, <x:b>) && NOT EXISTS { ?e ?p ?l }) } GROUP BY ?l"""
NIF = '<a:a> nif:isString "a dog"@en . <a:b> nif:referenceContext <a:a>; nif:beginIndex 2; nif:endIndex "5" .'

Target = tuple[Callable[[bytes], object], str]


def read(kind: str, name: str, content: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        reader = sources.reader(kind)
        for number, part in enumerate(reader.parts(find_files(path, reader.PATTERNS))):
            tables = Tables(Path(folder), number)
            try:
                part(tables)
            finally:
                tables.close()


def of_text(function: Callable[[str], object]) -> Callable[[bytes], object]:
    return lambda content: function(content.decode(errors="ignore"))


def targets(kb: shinar.KnowledgeBase) -> dict[str, Target]:
    parts = kb.store.triples, gather(kb.store.triples), kb.base_iri, kb.limits, Labels(labels_file(kb.export))

    def plan(engine: Engine, query: str) -> None:
        # What a worker reports as a bad query.
        with suppress(SyntaxError, RuntimeError):
            engine.prepare(with_our_iris(query, kb.index), hurry=True)

    def read_nif(turtle: str) -> None:
        with suppress(SyntaxError):
            nif.read_texts(ox.parse(nif.HEAD + turtle, ox.RdfFormat.TURTLE))

    def wikitext(text: str) -> None:
        page = f"{WIKI}<revision><text>{escape(text)}</text></revision></page></mediawiki>"
        read("wikipedia", "enwiki.xml", page.encode())

    texts: dict[str, tuple[Callable[[str], object], str]] = {
        "wikitext": (wikitext, WIKITEXT),
        "sparql": (partial(plan, Engine(*parts)), QUERY.replace("lemon:", "x:").replace("bn:", "x:")),
        "babelnet-sparql": (partial(plan, BabelNetEngine(*parts)), QUERY),
        "nif": (read_nif, NIF),
        "babelnet-ids": (lambda text: read_table(text, str), "a;b\nbn:00015267n\twn:02084071n\ns00000001v,a%1:05:00::"),
        "html": (
            lambda text: kb.disambiguate(text, markup="html", nested=True, details=True, unknown=True),
            "<p a='>'>Mr. Mario Gomez's dog&amp;<!-- x --> 銀行 didn't</p><script>a</script>كلب",
        ),
        "search": (lambda text: (kb.reconcile(text), kb.search(text), kb.complete(text, anywhere=True)), "Bank (río)"),
    }
    files = {kind: (partial(read, kind, name), seed) for kind, (name, seed) in FILES.items()}
    return files | {name: (of_text(function), seed) for name, (function, seed) in texts.items()}


def main(folder: str, findings: Path, name: str = "", seconds: str = "60") -> None:
    known = targets(shinar.open(folder))
    if name not in known:
        return print(*known)
    function, seed = known[name]
    (corpus := findings / name).mkdir(parents=True, exist_ok=True)
    (corpus / "seed").write_text(seed, encoding="utf-8")

    def run(content: bytes) -> None:
        with suppress(shinar.ShinarError):
            function(content)

    # The seed loads every module that the target needs. Compiled functions must keep their own bytecode.
    function(seed.encode())
    for module in [each for key, each in sys.modules.items() if key.startswith("shinar.")]:
        for value in vars(module).values():
            for member in vars(value).values() if isinstance(value, type) else [value]:
                if type(member) is type(main) and member.__module__ == module.__name__:
                    atheris.instrument_func(member)
    options = [f"-max_total_time={seconds}", "-max_len=2000", "-timeout=20", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], *options, str(corpus)], run)
    return atheris.Fuzz()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), *sys.argv[3:])
