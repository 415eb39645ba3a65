"""BabelNet's lemon model as a view of ours: each of its triple patterns becomes the patterns that give the same."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

import pyoxigraph as ox

from shinar.ontology.languages import language_tag
from shinar.ontology.vocabulary import PARTS_OF_SPEECH, prefixes
from shinar.release.errors import InputError
from shinar.sparql.babelnet_iris import RESOURCES
from shinar.sparql.estimates import constant
from shinar.sparql.syntax import (
    NAMES,
    Node,
    Reader,
    UnplannableError,
    children,
    declared_prefixes,
    form_of,
    outermost,
    parse,
    spliced,
    text_of,
    variable,
    with_a_template,
)

PREFIXES = {
    "bn": RESOURCES,
    "bn-lemon": "http://babelnet.org/model/babelnet#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "lemon": "http://www.lemon-model.net/lemon#",
    "lexinfo": "http://www.lexinfo.net/ontology/2.0/lexinfo#",
}
# The strings that a rewrite depends on.
PINNED = re.compile(r'"([A-Z][A-Z-]{1,11}|concept)"')
# As its own papers print them.
_MISSPELT = {
    "http://lemon-model.net/": "http://www.lemon-model.net/",
    "/dc/terms/#": "/dc/terms/",
    "/dc/terms#": "/dc/terms/",
}

# Its predicates that are a path of ours. These also work inside a path.
_PATHS = {
    "lemon:sense": "ontolex:sense",
    "lemon:isSenseOf": "^ontolex:sense",
    "lemon:reference": "ontolex:isLexicalizedSenseOf",
    "lemon:isReferenceOf": "^ontolex:isLexicalizedSenseOf",
    "lemon:entry": "lime:entry",
    "lemon:canonicalForm": "ontolex:canonicalForm",
    "lemon:otherForm": "ontolex:otherForm",
    "lemon:writtenRep": "ontolex:writtenRep",
    "rdfs:label": "rdfs:label",
    "bn-lemon:synsetID": "dcterms:identifier",
    "bn-lemon:definition": "shinar:gloss",
    "bn-lemon:gloss": "rdf:value",
    "bn-lemon:wikipediaPage": "foaf:isPrimaryTopicOf",
    "bn-lemon:wikipediaCategory": "dcterms:subject",
    "dc:source": "dcterms:source",
    "skos:broader": "skos:broader",
    "skos:narrower": "^skos:broader",
    "skos:exactMatch": "skos:exactMatch",
    "skos:related": "(dbo:wikiPageWikiLink|wn:also|wn:similar|wn:attribute|wn:domain_topic)",
    "lexinfo:hypernym": "skos:broader",
    "lexinfo:hyponym": "^skos:broader",
    "lexinfo:derivedForm": "(^ontolex:isLexicalizedSenseOf/wn:derivation/ontolex:isLexicalizedSenseOf)",
    **{f"lexinfo:{kind}Meronym": f"wn:mero_{kind}" for kind in ("part", "member", "substance")},
    **{f"lexinfo:{kind}Holonym": f"wn:holo_{kind}" for kind in ("part", "member", "substance")},
}
# Only in the other direction, or under another name, which a variable predicate would list twice.
_ALIASES = ("lemon:isSenseOf", "lemon:isReferenceOf", "lexinfo:hypernym", "lexinfo:hyponym")
_OUR_NAME = re.compile(r"\b[a-z]+:\w+")


class _Case(NamedTuple):
    """A pattern over S and O, with its own variables X and Y. If it does not bind O, `value` is what O is."""

    pattern: str
    value: str = ""


_LANGUAGE_OF = 'STRBEFORE(STRAFTER(STR({}), "/sense/"), "/")'
_CASES = {
    "rdf:type": [
        _Case("{S} a ontolex:LexicalConcept .", "skos:Concept"),
        _Case("{S} a ontolex:LexicalEntry .", "lemon:LexicalEntry"),
        _Case("{S} a ontolex:LexicalSense .", "lemon:LexicalSense"),
        _Case("{S} a lime:Lexicon .", "lemon:Lexicon"),
        _Case("{S} ontolex:writtenRep {X} .", "lemon:Form"),
        _Case("{X} shinar:gloss {S} .", "bn-lemon:BabelGloss"),
    ],
    "lexinfo:partOfSpeech": [
        _Case(f"{{S}} lexinfo:partOfSpeech lexinfo:{name} .", f"lexinfo:{name}") for name in PARTS_OF_SPEECH.values()
    ],
    "bn-lemon:synsetType": [
        _Case("{S} a shinar:NamedEntity .", '"NE"'),
        _Case("{ {S} a ontolex:LexicalConcept FILTER NOT EXISTS { {S} a shinar:NamedEntity } }", '"concept"'),
    ],
    "lemon:language": [
        _Case("{S} lime:language {X} .", "UCASE({X})"),
        _Case("{S} rdf:value {X} .", "UCASE(LANG({X}))"),
    ],
    # Two sources may have one licence.
    "dcterms:license": [
        _Case("""{ {S} dcterms:source {X} . {X} dcterms:license {O} FILTER NOT EXISTS {
            {S} dcterms:source {Y} . {Y} dcterms:license {O} FILTER (STR({Y}) < STR({X})) } }""")
    ],
    "lexinfo:translation": [
        _Case(
            "{ {S} ontolex:isLexicalizedSenseOf {X} . {O} ontolex:isLexicalizedSenseOf {X} "
            f"FILTER ({_LANGUAGE_OF.format('{S}')} != {_LANGUAGE_OF.format('{O}')}) }}"
        )
    ],
}


def in_our_model(query: str, base_iri: str) -> str:
    """A valid query of BabelNet's, as one that binds the same variables from our triples."""
    try:
        for step in (with_a_template, _long_form, _without_stars):
            query = step(parse(query))
        root = parse(query)
        view = _View(base_iri, declared_prefixes(root, prefixes(base_iri) | PREFIXES), Reader(query, whole_paths=True))
        return spliced(root, [(block, view.patterns(block)) for block in outermost(root, "triples_block")])
    except (UnplannableError, RecursionError, ValueError, IndexError) as error:
        cause = error if isinstance(error, UnplannableError) else "the planner does not know its form"
        raise InputError(
            f"This query cannot be put in Shinar's model, because {cause}. Rewrite it for /sparql."
        ) from error


def _long_form(root: Node) -> str:
    """DESCRIBE, with the patterns that it implies."""
    parts = children(form := form_of(root))
    if form.type != "describe_query":
        return spliced(root, [])
    rest = " ".join(text_of(each) for each in parts if each.type in ("where_clause", "solution_modifier"))
    terms = [text_of(each) for each in parts if each.type in ("var", "iri_reference", "prefixed_name")]
    terms = terms or _visible(form)
    facts = [f"{term} ?_p{number} ?_o{number} ." for number, term in enumerate(terms)]
    branches = [
        f"{{ {{ SELECT {term} {rest} }} {fact} }}" if variable(term) else f"{{ {fact} }}"
        for term, fact in zip(terms, facts, strict=True)
    ]
    return spliced(root, [(form, f"CONSTRUCT {{ {' '.join(facts)} }} {{ {' UNION '.join(branches)} }}")])


def _visible(node: Node) -> list[str]:
    """The variables that a star stands for."""
    if node.type == "var":
        return [f"?{text_of(node)[1:]}"]
    inner = [each for each in children(node) if each.type not in ("filter", "minus_graph_pattern", "solution_modifier")]
    if node.type in ("sub_select", "bind"):
        inner = (inner[0] if node.type == "sub_select" else node).children_by_field_name("bound_variable") or inner
    return list(dict.fromkeys(name for each in inner for name in _visible(each)))


def _without_stars(root: Node) -> str:
    """They would show the view's own variables."""
    stars = [
        (each, clause.parent)
        for clause in outermost(root, "select_clause")
        for each in clause.children
        if each.type == "*"
    ]
    return spliced(root, [(star, f" {' '.join(_visible(form or star)) or '?_none'} ") for star, form in stars])


class _View:
    def __init__(self, base_iri: str, declared: Mapping[str, str], reader: Reader) -> None:
        self._ours, self._declared, self._reader = prefixes(base_iri), declared, reader
        self._theirs = self._ours | PREFIXES
        self._paths = {self._full(name, self._theirs): self._full(path, self._ours) for name, path in _PATHS.items()}
        self._cases = {self._full(name, self._theirs): cases for name, cases in _CASES.items()}
        self._fresh = (f"?_view{number}" for number in count())

    @staticmethod
    def _full(text: str, spaces: Mapping[str, str]) -> str:
        if text.startswith("bn-lemon:"):
            return str(constant(text, spaces))
        return _OUR_NAME.sub(lambda name: str(constant(name[0], spaces)), text)

    def _term(self, text: str) -> str:
        """In one spelling, if it is a constant."""
        term = str(constant(text, self._declared) or text)
        for wrong, right in _MISSPELT.items():
            term = term.replace(wrong, right)
        return term

    def patterns(self, block: Node) -> str:
        found = (self._triple(each.terms[0], each.node, each.terms[2]) for each in self._reader.triples(block))
        return "\n".join(found)

    def _triple(self, subject: str, path: Node, value: str) -> str:
        verb = self._term(text_of(path))
        if variable(verb):
            names = [*self._cases, *(self._full(each, self._theirs) for each in _PATHS if each not in _ALIASES)]
            found = ((name, each) for name in names for each in self._alternatives(subject, name, value))
            return " UNION ".join(f"{{ {each} VALUES {verb} {{ {name} }} }}" for name, each in found)
        if verb in self._cases:
            alternatives = list(self._alternatives(subject, verb, value)) or [f"{subject} {verb} {value} ."]
            return (
                alternatives[0] if len(alternatives) == 1 else " UNION ".join(f"{{ {each} }}" for each in alternatives)
            )
        if path.type == "binary_path" and "|" not in verb:
            (first, second), middle = children(path), next(self._fresh)
            return f"{self._triple(subject, first, middle)} {self._triple(middle, second, value)}"
        steps = [path] if path.type in NAMES else [each for kind in NAMES for each in outermost(path, kind)]
        if unfit := [text_of(each) for each in steps if self._term(text_of(each)) in self._cases]:
            raise UnplannableError(f"it has {unfit[0]} inside a path")
        ours = [(each, self._paths.get(self._term(text_of(each)), text_of(each))) for each in steps]
        plain = len(steps) == 1 and text_of(steps[0]) == text_of(path)
        return f"{subject} {spliced(path, [(each, text if plain else f'({text})') for each, text in ours])} {value} ."

    def _alternatives(self, subject: str, verb: str, value: str) -> Iterator[str]:
        wanted = constant(value, self._declared)
        for case in self._cases.get(verb) or [_Case(f"{{S}} {self._paths[verb]} {{O}} .")]:
            terms = {"S": subject, "O": value, "X": next(self._fresh), "Y": next(self._fresh)}
            pattern = self._full(case.pattern, self._ours) if verb in self._cases else case.pattern
            given = self._full(case.value, self._theirs)
            if given and variable(value):
                pattern = f"{{ {pattern} BIND ({given} AS {{O}}) }}"
            elif "{X}" in given and isinstance(wanted, ox.Literal) and PINNED.fullmatch(str(wanted)):
                # In this form the planner knows how many there are.
                tag = ox.Literal(language_tag(wanted.value) or "-")
                pattern = (
                    f"{{ {pattern} FILTER (LANG({{X}}) = {tag}) }}"
                    if "LANG" in given
                    else pattern.replace("{X}", str(tag))
                )
            elif "{X}" in given:
                pattern = f"{{ {pattern} FILTER ({given} = {{O}}) }}"
            elif given and given != self._term(value):
                continue
            yield re.sub(r"\{([SOXY])\}", lambda name, terms=terms: terms[name[1]], pattern)  # type: ignore[misc]
