"""A query's graph patterns, as the planner needs them. tree-sitter parses; expressions stay as they were written."""

import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, pairwise

import tree_sitter
import tree_sitter_sparql

Node = tree_sitter.Node

# It finds names in strings too, which only makes the planner more careful.
_VARIABLE = re.compile(r"[?$]([\w\u00b7-\U000effff]+)")
FRESH_EACH_TIME = re.compile(r"(bnode|uuid|rand)\s*[(#]", re.IGNORECASE)
_KINDS = {
    "optional_graph_pattern": "optional",
    "group_or_union_graph_pattern": "union",
    "minus_graph_pattern": "minus",
    "inline_data": "values",
    "filter": "filter",
    "bind": "bind",
}
# After one of these, a pattern cannot simply be moved forward.
BARRIERS = ("optional", "minus", "bind")


class UnplannableError(Exception):
    """The query has something that is safest left as it was written."""


@dataclass(slots=True, eq=False)
class Element:
    """Of a group. `kind` is triple, select, other, or one of _KINDS' values."""

    kind: str
    node: Node
    variables: frozenset[str]
    # A triple's subject, predicate and object.
    terms: tuple[str, ...] = ()
    groups: list[list["Element"]] = field(default_factory=list)


def parse(query: str) -> Node:
    root = _PARSER.parse(query.encode()).root_node
    # Oxigraph reads an escape as its character anywhere, and tree-sitter only in a string.
    if root.has_error or "\\u" in query or "\\U" in query:
        raise UnplannableError("the planner's parser does not know its syntax")
    return root


def text_of(node: Node) -> str:
    return (node.text or b"").decode()


def children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def variable(term: str) -> str | None:
    return term[1:] if term[0] in "?$" else None


def variables_in(text: str) -> frozenset[str]:
    return frozenset(_VARIABLE.findall(text))


def outermost(node: Node, kind: str) -> Iterator[Node]:
    """The descendants of a type that no other of that type holds."""
    for child in node.named_children:
        if child.type == kind:
            yield child
        elif child.child_count > 1 or child.named_child_count:
            yield from outermost(child, kind)


def spliced(node: Node, replacements: list[tuple[Node, str]]) -> str:
    """A node's text, with other texts in the place of some of its descendants."""
    source, parts, done = node.text or b"", [], 0
    for old, new in sorted(replacements, key=lambda each: each[0].start_byte):
        parts += [source[done : old.start_byte - node.start_byte].decode(), new]
        done = old.end_byte - node.start_byte
    return "".join(parts) + source[done:].decode()


def declared_prefixes(root: Node, known: Mapping[str, str]) -> dict[str, str]:
    prologue = [each for each in root.named_children if each.type == "prologue"]
    pairs = (map(text_of, children(each)) for part in prologue for each in outermost(part, "prefix_declaration"))
    return {**known, **{name[:-1]: address[1:-1] for name, address in pairs}}


def last_steps(path: Node) -> list[str]:
    """The text of the last part of a sequence, or of each of several alternatives."""
    parts, is_choice = children(path), any(child.type == "|" for child in path.children)
    if path.type == "binary_path" and (is_choice or "|" not in text_of(path)):
        return [step for part in (parts if is_choice else parts[-1:]) for step in last_steps(part)]
    is_bracketed = [each.type for each in path.children] == ["(", "binary_path", ")"]
    return last_steps(parts[0]) if is_bracketed else [text_of(path)]


class Reader:
    def __init__(self, query: str) -> None:
        # A blank node cannot be shared between groups, so it becomes a variable, which a star would show.
        self._may_name = (
            not re.search(r"(?i)(select|distinct|reduced|describe)(\s|#.*)*\*", query) and "_blank" not in query
        )
        self._numbers = count()

    def group(self, node: Node) -> list[Element]:
        elements: list[Element] = []
        for child in children(node):
            if child.type == "triples_block":
                elements += self.triples(child)
                continue
            kind = "select" if child.type == "sub_select" else _KINDS.get(child.type, "other")
            text = text_of(child)
            if "_:" in text and not self._may_name:
                raise UnplannableError("it has blank nodes and selects every variable")
            inner = children(child) if kind in ("optional", "union", "minus") else []
            if kind == "select" and _keys(child):
                inner = children(children(child)[1])
            elements.append(Element(kind, child, variables_in(text), groups=[self.group(each) for each in inner]))
        return elements

    def triples(self, block: Node) -> list[Element]:
        elements: list[Element] = []
        for subject, *properties in map(children, children(block)):
            self._triples(self._term(subject, elements), properties, elements)
        return elements

    def _triples(self, subject: str, properties: list[Node], into: list[Element]) -> None:
        for each in (each for listed in properties for each in children(listed)):
            predicate, objects = children(each)
            if predicate.child_count > 1 and "!" in text_of(predicate):
                # How often Oxigraph repeats a match of these depends on which ends are bound.
                raise UnplannableError("it has a negated property set")
            for value in children(objects):
                steps, ends = [predicate], [subject, self._term(value, into)]
                # The sense in between says which language the entry has.
                if (
                    self._may_name
                    and "".join(text_of(predicate).split()) == "ontolex:sense/ontolex:isLexicalizedSenseOf"
                ):
                    steps = children(predicate)
                    ends.insert(1, f"?_blank{next(self._numbers)}")
                for step, (start, end) in zip(steps, pairwise(ends), strict=True):
                    terms = start, text_of(step), end
                    into.append(Element("triple", step, frozenset(filter(None, map(variable, terms))), terms))

    def _term(self, node: Node, into: list[Element]) -> str:
        if node.type == "collection":
            raise UnplannableError("it has a collection")
        if node.type not in ("blank_node_label", "anon", "blank_node_property_list"):
            return text_of(node)
        if not self._may_name:
            raise UnplannableError("it has blank nodes and selects every variable")
        if node.type == "blank_node_label":
            return f"?_blank_{text_of(node).encode().hex()}"
        self._triples(name := f"?_blank{next(self._numbers)}", children(node), into)
        return name


def _keys(select: Node) -> frozenset[str]:
    """The variables of a subquery by which its answer can be split: it has the same rows for one value alone."""
    head, _, *rest = children(select)
    modifiers = [each for part in rest for each in children(part)]
    if any(each.type != "solution_modifier" for each in rest) or any("limit" in each.type for each in modifiers):
        return frozenset()
    if FRESH_EACH_TIME.search(text_of(select)):
        return frozenset()
    named = frozenset(text_of(each)[1:] for each in children(head) if each.type == "var")
    grouping = [each for part in modifiers if part.type == "group_clause" for each in children(part)]
    if grouping or any(next(outermost(each, "aggregate"), None) for each in (head, *rest)):
        return named & {text_of(each)[1:] for each in grouping}
    return named


def certain(group: list[Element]) -> frozenset[str]:
    """Variables that every solution of a group binds."""
    found: frozenset[str] = frozenset()
    for element in group:
        if element.kind == "triple":
            found |= element.variables
        elif element.kind == "union":
            found |= frozenset.intersection(*map(certain, element.groups))
        elif element.kind == "values" and "undef" not in text_of(element.node).lower():
            found |= {text_of(each)[1:] for each in children(children(element.node)[0]) if each.type == "var"}
    return found


def takes_bindings(group: list[Element], outer: frozenset[str], *, own_filters: bool = True) -> bool:
    """Whether running a group once for each outer solution gives what joining it with them would.

    It does unless an outer variable could reach a part of it where its own patterns have not yet bound that variable.
    Without `own_filters`, its filters are an OPTIONAL's, which see the outer variables either way.
    """
    for place, element in enumerate(group):
        shared = element.variables & outer
        match element.kind:
            case "triple":
                fine = True
            case "union":
                fine = all(takes_bindings(each, outer) for each in element.groups)
            case "filter":
                fine = not own_filters or shared <= certain(group)
            case "optional":
                fine = shared <= certain(group[:place]) and takes_bindings(element.groups[0], outer, own_filters=False)
            case "bind":
                fine = shared <= certain(group[:place]) and not FRESH_EACH_TIME.search(text_of(element.node))
            case "select":
                fine = bool(shared and element.groups) and shared <= _keys(element.node) & certain(element.groups[0])
                fine = fine and takes_bindings(element.groups[0], shared)
            case "values":
                fine = not shared
            case _:
                fine = False
        if not fine:
            return False
    return True


def require_well_designed(group: list[Element], outside: frozenset[str], seen: frozenset[str] = frozenset()) -> None:
    """That no OPTIONAL or filter has a variable of an outer or later pattern which its own group may leave unbound.

    On other queries Oxigraph's answer depends on the order that it happens to take. An OPTIONAL's filters have `seen`.
    """
    patterns = [each for each in group if each.kind != "filter"]
    for element in group:
        place = patterns.index(element) if element in patterns else len(patterns)
        before = frozenset().union(*(each.variables for each in patterns[:place]))
        after = frozenset().union(*(each.variables for each in patterns[place + 1 :] if each.kind not in BARRIERS))
        exposed = element.variables & ((outside | after) - seen if element.kind == "filter" else outside | after)
        if element.kind in ("optional", "filter") and not exposed <= certain(patterns[:place]):
            raise UnplannableError("an OPTIONAL or a filter has a variable that is bound only outside it")
        for inner in element.groups if element.kind != "select" else ():
            require_well_designed(
                inner, outside | before | after, before if element.kind == "optional" else frozenset()
            )


with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    # The grammar's package still hands over its pointer as an integer.
    _PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_sparql.language()))
