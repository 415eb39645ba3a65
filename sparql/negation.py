"""Negated property sets. Oxigraph matches one once for each triple, but only once in all if both its ends are bound."""

import re
from collections import Counter

from shinar.sparql.statistics import TYPE
from shinar.sparql.syntax import (
    BARRIERS,
    FRESH_EACH_TIME,
    Element,
    Node,
    Reader,
    UnplannableError,
    children,
    form_of,
    outermost,
    spliced,
    text_of,
    variable,
)

_SET = "path_negated_property_set"
_PLAIN = re.compile(r"![^^]*[^*+?]")
_KIND_TEST = re.compile(r"is[a-z]+\s*\(", re.IGNORECASE)
_AS_A_SET = re.compile(r"(select\s+distinct|ask|describe|construct)\b", re.IGNORECASE)


def with_variables_for_sets(root: Node, reader: Reader) -> str:
    """Each set that Oxigraph would reach from one end alone, as a variable and a filter."""
    where = next(outermost(form_of(root), "where_clause"), None)
    if not where or not reader.may_name or "_negated" in text_of(root) or children(root)[-1].type == "values_clause":
        return spliced(root, [])
    group = children(where)[0]
    patterns = [each for each in reader.group(group) if each.kind != "filter"]
    replacements, filters = [], ""
    for place, each in enumerate(patterns):
        is_plain = each.node.children[:1] and each.node.children[0].type == "!" and _PLAIN.fullmatch(text_of(each.node))
        if not is_plain or any(other.kind in BARRIERS for other in patterns[:place]):
            continue
        objects = _objects(each.node)
        if len(objects) == 1 and _is_a_bridge(each, patterns):
            names = (text_of(name) for name in outermost(each.node, "path_one_in_property_set"))
            listed = ", ".join(f"<{TYPE}>" if name == "a" else name for name in names)
            replacements.append((each.node, name := f" ?_negated{place} "))
            filters += f"FILTER ({name} NOT IN ({listed})) "
    return spliced(root, [*replacements, (group.children[-1], filters + "}")])


def _objects(predicate: Node) -> list[Node]:
    """None for a part of a path."""
    parent = predicate.parent
    return children(children(parent)[-1]) if parent and parent.type == "property" else []


def _is_a_bridge(triple: Element, patterns: list[Element]) -> bool:
    """Whether nothing else ties its two ends. Oxigraph joins outwards from one pattern, so one end comes first."""
    start, _, end = map(variable, triple.terms)
    reached = {start}
    for _ in patterns:
        reached = reached.union(
            *(each.variables for each in patterns if each is not triple and each.variables & reached)
        )
    return bool(start and end) and end not in reached


def require_steady_repeats(root: Node) -> None:
    """That the order of the patterns cannot matter: repeats do not count, or nothing else can bind a set's object."""
    text = text_of(form := form_of(root))
    counts = next(outermost(form, "aggregate"), None) or next(outermost(form, "sub_select"), None)
    counts_triples = form.type != "select_query" and re.search(r"(?i)limit|offset|_:|\[", text)
    if _AS_A_SET.match(text) and not (counts or counts_triples or FRESH_EACH_TIME.search(text)):
        return
    parts = (each for each in children(form) + children(root) if each.type in ("where_clause", "values_clause"))
    mentions = (each for part in parts for each in outermost(part, "var"))
    uses = Counter(text_of(each)[1:] for each in mentions if not _KIND_TEST.match(text_of(each.parent or each)))
    for each in outermost(form, _SET):
        objects = _objects(each.parent or each)
        if not objects or not all(end.type == "var" and uses[text_of(end)[1:]] == 1 for end in objects):
            raise UnplannableError("the order of its patterns may change how often a negated property set matches")
