"""The order of a group's patterns that makes the least work, among those that give the same answer."""

from collections.abc import Callable
from typing import NamedTuple

from shinar.sparql.scopes import certain
from shinar.sparql.syntax import BARRIERS, FRESH_EACH_TIME, Element, text_of

# Each of the most selective few is tried as the first.
_STARTS = 3
# An OPTIONAL drops no row, so it waits for the patterns that may.
_PATIENCE = 100
# A pattern that shares no variable with those before it makes each later one run again for each of its rows.
_DETOUR = 10
# With a known object, subjects come in the store's order, and looking them up reads each block once.
_UNSORTED = 1.5


class Scope(NamedTuple):
    # The variables that earlier patterns may have bound, and those that they mostly have. Only the first is for safety.
    possible: frozenset[str] = frozenset()
    likely: frozenset[str] = frozenset()

    def after(self, element: Element) -> "Scope":
        binds = {"minus": (), "absent": (), "formula": element.terms}.get(element.kind, element.variables)
        return Scope(self.possible.union(binds), self.likely.union(binds))


class Step(NamedTuple):
    text: str
    # For each row before it: the rows that it gives, and those that it goes through.
    rows: float
    work: float
    lateral: bool


class Order(NamedTuple):
    work: float
    elements: list[Element]


def ordered(elements: list[Element], scope: Scope, step_of: Callable[[Element, Scope], Step]) -> Order:
    """Greedy by the fewest rows, from the start that makes the least work."""
    waits = _waits(elements)

    def delay(element: Element, reached: Scope) -> float:
        apart = reached.likely and not element.variables & reached.likely
        return step_of(element, reached).rows * (_PATIENCE if element.kind == "optional" else _DETOUR if apart else 1)

    def candidates(order: list[Element], reached: Scope) -> list[Element]:
        done, bound = set(order), certain(order) if any(waits.values()) else frozenset()
        ready = (
            each
            for each in elements
            if each not in done and all(other in done or shared <= bound for other, shared in waits[each])
        )
        return sorted(ready, key=lambda each: delay(each, reached))

    def from_start(element: Element) -> Order:
        order, rows, work, reached = [], 1.0, 0.0, scope
        while True:
            step = step_of(element, reached)
            work += rows * (1 + step.work) if step.lateral else rows + step.work
            # An estimate of none may be wrong, and the rest of the order must still be good.
            rows *= max(step.rows, 0.01)
            reached = reached.after(element)
            order.append(element)
            if len(order) == len(elements):
                return Order(work * (_UNSORTED if _is_open(order[0], scope) else 1), order)
            element = candidates(order, reached)[0]

    if not elements:
        return Order(0.0, [])
    first, *others = candidates([], scope)[:_STARTS]
    best = from_start(first)
    rivals = (from_start(each) for each in others if step_of(each, scope).work < best.work)
    return min(best, *rivals, best, key=lambda each: each.work)


def _is_open(element: Element, scope: Scope) -> bool:
    return element.kind == "triple" and len(element.variables - scope.likely) > 1


def _waits(elements: list[Element]) -> dict[Element, list[tuple[Element, frozenset[str]]]]:
    """For each pattern, the earlier ones that it may pass only once some variables are sure to be bound.

    Joins commute. An OPTIONAL, MINUS or BIND commutes with a pattern if all that they share is bound before both.
    """
    waits: dict[Element, list[tuple[Element, frozenset[str]]]] = {each: [] for each in elements}
    for place, barrier in enumerate(elements):
        if barrier.kind not in BARRIERS:
            continue
        before = certain(elements[:place])
        for number, other in enumerate(elements):
            shared = barrier.variables & other.variables
            if any(FRESH_EACH_TIME.search(text_of(each.node)) for each in (barrier, other)):
                # No variable has this name, so the two keep their order.
                shared |= {""}
            if number < place and shared:
                waits[barrier].append((other, shared))
            elif number > place and not shared <= before:
                waits[other].append((barrier, shared - before))
    return waits
