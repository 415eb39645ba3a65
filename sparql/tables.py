"""Turns what a group's filters say of a variable into a table to start from. The filters stay."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress

import pyoxigraph as ox

from shinar.ontology.vocabulary import NAMESPACES
from shinar.ontology.vocabulary import prefixes as prefixes_of
from shinar.sparql.conditions import Conditions
from shinar.sparql.estimates import Estimator, constant
from shinar.sparql.labels import LABELLING
from shinar.sparql.ordering import Step
from shinar.sparql.syntax import NAMES, Element, Node, last_steps, text_of, variable


def _identifying(estimator: Estimator) -> tuple[str, ...]:
    """The emitter writes their objects as strings with no language."""
    own = prefixes_of(estimator.base_iri)["shinar"]
    return NAMESPACES["dcterms"] + "identifier", *(own + name for name in ("senseKey", "alias", "member"))


def listed(name: str, terms: list[str]) -> Step:
    """Of terms as they were written, of which two may be one term."""
    table = _values(name, terms)
    return table if len(terms) == 1 else table._replace(text=f"{{ SELECT DISTINCT * {{ {table.text} }} }}")


def searched(
    name: str, conditions: Conditions, group: list[Element], estimator: Estimator, prefixes: Mapping[str, str]
) -> Step | None:
    """Every term that a variable of a group can have and pass its searches, if they are few."""
    searches, labels = conditions.searches[name], estimator.labels
    texts = dict.fromkeys(each.text for each in searches)
    if all(each.exact for each in searches):
        if is_subject(name, group):
            return _values(name, list(_iris(texts)))
        if _is_object(name, group, _identifying(estimator), prefixes):
            return _values(name, [str(ox.Literal(text)) for text in texts])
    if not labels or not _is_object(name, group, LABELLING, prefixes):
        return None
    languages = [each.value for tag in conditions.languages.get(name, ()) if (each := constant(tag, prefixes))]
    terms: dict[str, None] = {}
    for search in searches:
        if (found := labels.like(search.text, starts=search.starts, ends=search.ends, languages=languages)) is None:
            return None
        terms |= dict.fromkeys(found)
    return _values(name, list(terms))


def is_exact(name: str, value: Node, group: list[Element], estimator: Estimator, prefixes: Mapping[str, str]) -> bool:
    """Whether a variable equals a value only as the same term. An IRI or a string does, and a number does not."""
    names = [name, *filter(None, [variable(text_of(value))])]
    of_strings = LABELLING + _identifying(estimator)
    return any(is_subject(each, group) or _is_object(each, group, of_strings, prefixes) for each in names)


def is_subject(name: str, group: list[Element]) -> bool:
    """Then it is an IRI. A path may start from a literal."""
    return _always(group, lambda each: variable(each.terms[0]) == name and each.node.type in (*NAMES, "var"))


def _is_object(name: str, group: list[Element], verbs: tuple[str, ...], prefixes: Mapping[str, str]) -> bool:
    def holds(triple: Element) -> bool:
        steps = (constant(step, prefixes) for step in last_steps(triple.node))
        return variable(triple.terms[2]) == name and all(step and step.value in verbs for step in steps)

    return _always(group, holds)


def _always(group: list[Element], holds: Callable[[Element], bool]) -> bool:
    """Whether every solution matches some triple pattern of a kind."""
    return any(
        holds(each)
        if each.kind == "triple"
        else each.kind == "union" and all(_always(one, holds) for one in each.groups)
        for each in group
    )


def _iris(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        with suppress(ValueError):
            yield str(ox.NamedNode(text))


def _values(name: str, terms: list[str]) -> Step:
    # With an empty table, Oxigraph would drop the one row of a count.
    return Step(f"VALUES ?{name} {{ {' '.join(terms) or 0} }}", len(terms), len(terms), False)
