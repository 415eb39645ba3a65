"""Which variables a pattern binds, and when it may be given the bindings of the patterns around it."""

from collections import Counter

from shinar.sparql.syntax import (
    BARRIERS,
    FRESH_EACH_TIME,
    Element,
    Node,
    UnplannableError,
    children,
    outermost,
    spliced,
    text_of,
)


def certain(group: list[Element]) -> frozenset[str]:
    """Variables that every solution of a group binds."""
    found: frozenset[str] = frozenset()
    for element in group:
        if element.kind == "triple":
            found |= element.variables
        elif element.kind == "union":
            found |= frozenset.intersection(*map(certain, element.groups))
        elif element.kind == "values":
            found |= frozenset(element.columns)
        elif element.kind == "select":
            found |= {name for name in certain(element.groups[0]) if _shows(element.node, name)}
    return found


def mentioned(group: list[Element]) -> frozenset[str]:
    """In its patterns, as against its filters."""
    return frozenset().union(*(each.variables for each in group if each.kind != "filter"))


def _shows(select: Node, name: str) -> bool:
    return any(
        each.type == "*" or (each.type == "var" and text_of(each)[1:] == name) for each in select.children[0].children
    )


def grouping(query: Node) -> frozenset[str] | None:
    """The variables that a query groups its rows by. None if it does not group them."""
    clauses = [each for each in children(query) if each.type != "where_clause"]
    keys = [key for each in clauses for part in outermost(each, "group_clause") for key in children(part)]
    if keys or any(next(outermost(each, "aggregate"), None) for each in clauses):
        return frozenset(text_of(each)[1:] for each in keys if each.parent and each.parent.parent in clauses)
    return None


def _splits_by(select: Node, names: frozenset[str]) -> bool:
    """Whether a subquery has the same rows for one value of these when it is asked for that value alone."""
    _, _, *rest = children(select)
    if any(each.type != "solution_modifier" or next(outermost(each, "limit_offset_clauses"), None) for each in rest):
        return False
    keys = grouping(select)
    return not FRESH_EACH_TIME.search(text_of(select)) and (keys is None or names <= keys)


def is_a_test(minus: Element, before: list[Element], outer: frozenset[str]) -> bool:
    """Whether a MINUS says what NOT EXISTS would, as it does where both sides always bind all that they share."""
    shared, body = minus.variables & (outer | mentioned(before)), minus.groups[0]
    return bool(shared) and shared <= certain(before) & certain(body) and takes_bindings(body, shared)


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
            case "minus":
                fine = is_a_test(element, group[:place], outer)
            case "bind":
                fine = shared <= certain(group[:place]) and not FRESH_EACH_TIME.search(text_of(element.node))
            case "select":
                fine = bool(shared) and shared <= certain([element]) and _splits_by(element.node, shared)
                fine = fine and takes_bindings(element.groups[0], shared)
            case "values":
                fine = not shared
            case _:
                fine = False
        if not fine:
            return False
    return True


def require_well_designed(group: list[Element], outside: frozenset[str], seen: frozenset[str] = frozenset()) -> None:
    """That no OPTIONAL, MINUS or filter has a variable of an outer or later pattern that its group may leave unbound.

    On other queries Oxigraph's answer depends on the order that it happens to take. An OPTIONAL's filters have `seen`.
    """
    patterns = [each for each in group if each.kind != "filter"]
    for element in group:
        place = patterns.index(element) if element in patterns else len(patterns)
        before = mentioned(patterns[:place])
        after = mentioned([each for each in patterns[place + 1 :] if each.kind not in BARRIERS])
        exposed = element.variables & {"filter": (outside | after) - seen, "minus": outside}.get(
            element.kind, outside | after
        )
        if element.kind in ("optional", "minus", "filter") and not exposed <= certain(patterns[:place]):
            raise UnplannableError("an OPTIONAL, MINUS or filter has a variable that is bound only outside it")
        if element.kind == "minus" and not element.variables & certain(patterns[:place]):
            raise UnplannableError("a MINUS may share no variable with the patterns before it")
        around = frozenset() if element.kind == "select" else outside | before | after
        for inner in element.groups:
            require_well_designed(inner, around, before if element.kind == "optional" else frozenset())


def with_distinct_names(root: Node) -> str:
    """A variable that a subquery does not select is its own, though another may have its name."""
    owned = []
    for each in outermost(root, "var"):
        name, owner = text_of(each)[1:], each.parent
        while owner and (owner.type != "sub_select" or _shows(owner, name)):
            owner = owner.parent
        owned.append((each, name, owner.start_byte if owner else 0))
    owners = Counter(name for name, _ in {each[1:] for each in owned})
    return spliced(root, [(each, f"?_own{at}_{name}") for each, name, at in owned if at and owners[name] > 1])
