"""What the planner knows of our own model: a sense's IRI names its language.

A synset has senses in dozens of languages, and reading each one's IRI costs half as much as asking its entry.
"""

from collections.abc import Mapping

import pyoxigraph as ox

from shinar.ontology.vocabulary import NAMESPACES
from shinar.sparql.conditions import Conditions
from shinar.sparql.estimates import constant
from shinar.sparql.syntax import Element, variable

SENSE, MEANS = (ox.NamedNode(NAMESPACES["ontolex"] + name) for name in ("sense", "isLexicalizedSenseOf"))
_LANGUAGE, _LABEL = ox.NamedNode(NAMESPACES["lime"] + "language"), ox.NamedNode(NAMESPACES["rdfs"] + "label")


def language_tests(
    group: list[Element], conditions: Conditions, prefixes: Mapping[str, str], base_iri: str
) -> dict[Element, str]:
    """For each pattern from a sense to its synset, a filter that every sense in the group's solutions passes."""
    triples = [(each, constant(each.terms[1], prefixes)) for each in group if each.kind == "triple"]
    languages: dict[str, list[str]] = {}
    told: dict[object, dict[str, list[str]]] = {_LANGUAGE: conditions.terms, _LABEL: conditions.languages}
    for (entry, _, value), verb in ((each.terms, verb) for each, verb in triples):
        if verb == _LANGUAGE and isinstance(constant(value, prefixes), ox.Literal):
            languages[entry] = [value]
        elif verb in told and (tags := told[verb].get(variable(value) or "")):
            languages.setdefault(entry, tags)
    wanted = {each.terms[2]: languages.get(each.terms[0]) for each, verb in triples if verb == SENSE}
    tests = {}
    for each, verb in triples:
        if verb == MEANS and variable(sense := each.terms[0]) and (tags := wanted.get(sense)):
            starts = (f'STRSTARTS(STR({sense}), CONCAT("{base_iri}sense/", LCASE(STR({tag}))))' for tag in tags)
            tests[each] = f"FILTER ({' || '.join(starts)})"
    return tests
