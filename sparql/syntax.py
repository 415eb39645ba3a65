"""A query's graph patterns, as the planner needs them. tree-sitter parses; expressions stay as they were written."""

import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import count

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
BARRIERS = ("optional", "minus", "absent", "bind")
# The types of the nodes that are one predicate, and of those that are one IRI or string.
NAMES = ("a", "prefixed_name", "iri_reference")
CONSTANTS = ("iri_reference", "prefixed_name", "rdf_literal")


class UnplannableError(Exception):
    """The query has something that is safest left as it was written."""


@dataclass(slots=True, eq=False)
class Element:
    """Of a group. `kind` is triple, select, other, one of _KINDS' values, or the planner's table, formula or absent."""

    kind: str
    node: Node
    variables: frozenset[str]
    # A triple's subject, predicate and object, or the text of a VALUES.
    terms: tuple[str, ...] = ()
    groups: list[list["Element"]] = field(default_factory=list)
    columns: dict[str, list[Node]] = field(default_factory=dict)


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


def form_of(root: Node) -> Node:
    return [each for each in children(root) if each.type.endswith("_query")][-1]


def with_a_template(root: Node) -> str:
    """CONSTRUCT WHERE in its long form."""
    form = form_of(root)
    if form.type != "construct_query" or any(each.type == "construct_template" for each in form.children):
        return spliced(root, [])
    triples = "".join(text_of(each) for each in children(form) if each.type == "triples_template")
    return spliced(root, [(form.children[0], f"CONSTRUCT {{ {triples}\n}}")])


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


def columns_of(block: Node) -> dict[str, list[Node]]:
    """The values of each variable of a VALUES that has no UNDEF."""
    cells = [each for each in block.children if each.type not in ("(", ")", "{", "}", "comment", "nil")]
    names = [text_of(each)[1:] for each in cells if each.type == "var"]
    columns = {name: cells[len(names) + place :: len(names)] for place, name in enumerate(names)}
    return {name: values for name, values in columns.items() if all(each.type != "UNDEF" for each in values)}


def _is_sequence(path: Node) -> bool:
    """The grammar gives `/` no precedence over `|`."""
    left = path.children[0]
    return any(each.type == "/" for each in path.children) and (left.type != "binary_path" or _is_sequence(left))


class Reader:
    def __init__(self, query: str, *, whole_paths: bool = False) -> None:
        self._whole_paths = whole_paths
        # A blank node cannot be shared between groups, so it becomes a variable, which a star would show.
        self.may_name = (
            not re.search(r"(?i)(select|distinct|reduced|describe)(\s|#.*)*\*", query) and "_blank" not in query
        )
        self._numbers = count()
        self.group = cache(self._group)

    def _group(self, node: Node) -> list[Element]:
        elements: list[Element] = []
        for child in children(node):
            if child.type == "triples_block":
                elements += self.triples(child)
                continue
            kind = "select" if child.type == "sub_select" else _KINDS.get(child.type, "other")
            text = text_of(child)
            if "_:" in text and not self.may_name:
                raise UnplannableError("it has blank nodes and selects every variable")
            element = Element(kind, child, variables_in(text))
            parts = children(child)
            if kind in ("optional", "union", "minus", "select"):
                element.groups = [self.group(each) for each in (children(parts[1]) if kind == "select" else parts)]
            elif kind == "values":
                element.terms, element.columns = (text,), columns_of(parts[0])
            elif kind == "bind" and parts[0].type in CONSTANTS and "^^" not in text:
                # Unlike the other BINDs, this can be joined in any order.
                value, name = map(text_of, parts)
                terms = (f"VALUES {name} {{ {value} }}",)
                element = Element("values", child, frozenset([name[1:]]), terms, columns={name[1:]: parts[:1]})
            elements.append(element)
        return elements

    def triples(self, block: Node) -> list[Element]:
        elements: list[Element] = []
        for subject, *properties in map(children, children(block)):
            self._triples(self._term(subject, elements), properties, elements)
        return elements

    def _triples(self, subject: str, properties: list[Node], into: list[Element]) -> None:
        for each in (each for listed in properties for each in children(listed)):
            # In brackets after a semicolon, a predicate is bare, and `a` is not a named node.
            predicate, objects = (part for part in each.children if part.type != "comment")
            for value in children(objects):
                self._steps(subject, predicate, self._term(value, into), into)

    def _steps(self, start: str, path: Node, end: str, into: list[Element]) -> None:
        """A sequence or an inverse as the triples that it stands for."""
        parts = [each for each in path.children if each.type not in ("(", ")", "comment")]
        kinds = {each.type for each in parts}
        if not self._whole_paths and path.type == "path_element" and not kinds & {"path_mod", "!"}:
            start, end = (end, start) if "path_inverse" in kinds else (start, end)
            self._steps(start, parts[-1], end, into)
        elif not self._whole_paths and self.may_name and path.type == "binary_path" and _is_sequence(path):
            self._steps(start, parts[0], middle := f"?_blank{next(self._numbers)}", into)
            self._steps(middle, parts[-1], end, into)
        else:
            terms = start, text_of(path), end
            into.append(Element("triple", path, frozenset(filter(None, map(variable, terms))), terms))

    def _term(self, node: Node, into: list[Element]) -> str:
        if node.type == "collection":
            raise UnplannableError("it has a collection")
        if node.type not in ("blank_node_label", "anon", "blank_node_property_list"):
            return text_of(node)
        if not self.may_name:
            raise UnplannableError("it has blank nodes and selects every variable")
        if node.type == "blank_node_label":
            return f"?_blank_{text_of(node).encode().hex()}"
        self._triples(name := f"?_blank{next(self._numbers)}", children(node), into)
        return name


with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    # The grammar's package still hands over its pointer as an integer.
    _PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_sparql.language()))
