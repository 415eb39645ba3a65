"""Rewrites a query so that Oxigraph runs it in a good order. A rewrite never changes an answer.

Oxigraph's optimiser has no statistics. It does keep the order of a chain of LATERAL groups, and runs each with the
bindings of those before it.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pyoxigraph as ox

from shinar.sparql.conditions import NO_CONDITIONS, Conditions, conditions_of, one_of
from shinar.sparql.counts import counted
from shinar.sparql.estimates import Estimator, constant
from shinar.sparql.labels import LABELLING
from shinar.sparql.senses import language_tests
from shinar.sparql.syntax import (
    BARRIERS,
    FRESH_EACH_TIME,
    Element,
    Node,
    Reader,
    UnplannableError,
    certain,
    children,
    declared_prefixes,
    last_steps,
    outermost,
    parse,
    require_well_designed,
    spliced,
    takes_bindings,
    text_of,
    variable,
)

_MOST_PATTERNS = 60
# Each of the most selective few is tried as the first.
_STARTS = 3
_SELECTED_ROWS = 1000
_ONE_STEP = re.compile(r"<[^<>]*>|[\w-]*:[\w-]*")


class Scope(NamedTuple):
    # The variables that earlier patterns may have bound, and those that they mostly have. Only the first is for safety.
    possible: frozenset[str] = frozenset()
    likely: frozenset[str] = frozenset()

    def after(self, element: Element) -> "Scope":
        binds = element.variables if element.kind != "minus" else frozenset()
        return Scope(self.possible | binds, self.likely | binds)


class Step(NamedTuple):
    text: str
    # For each row before it: the rows that it gives, and those that it goes through.
    rows: float
    work: float
    lateral: bool


class Plan(NamedTuple):
    text: str
    # The rows that it is expected to go through.
    work: float
    # Whether it stays right with other words and ids in the place of its own.
    general: bool


def plan(
    query: str, estimator: Estimator, prefixes: Mapping[str, str], columns: str, *, whole_store: bool = True
) -> Plan:
    """Raises UnplannableError. Without `whole_store`, the request names graphs of its own."""
    try:
        root = parse(query)
        # Blank nodes become variables, which a star would show.
        head = next(outermost(root, "select_clause"), root)
        if (
            columns
            and any(each in query for each in ("[", "_:", "sense/ontolex"))
            and (stars := [each for each in head.children if each.type == "*"])
        ):
            root = parse(query := spliced(root, [(stars[0], f" {columns} ")]))
        declared = declared_prefixes(root, prefixes)
        planning = _Planning(estimator, declared, Reader(query))
        if whole_store and (text := counted(root, estimator.statistics, declared, planning.reader)):
            return Plan(text, 1, False)
        return Plan(planning.whole(root), planning.work, planning.general)
    except RecursionError as error:
        raise UnplannableError("it is nested too deeply") from error
    except (ValueError, IndexError) as error:
        # The grammar is not ours, and a valid query must run whatever tree it makes.
        raise UnplannableError("the planner does not know its form") from error


@dataclass
class _Planning:
    estimator: Estimator
    prefixes: dict[str, str]
    reader: Reader
    work: float = 0.0
    general: bool = True

    def __post_init__(self) -> None:
        self._steps: dict[tuple[Element, Scope], Step] = {}
        self._tables: dict[Element, Step] = {}
        self._constants: dict[Element, Element] = {}

    def whole(self, root: Node) -> str:
        """A VALUES after the query says as much as a filter does, unless the rows were grouped before it."""
        for clause in (each for each in children(root) if each.type == "values_clause"):
            name, *values = children(children(clause)[0])
            values *= name.type == "var" and "undef" not in text_of(clause).lower()
            if not any(next(outermost(root, kind), None) for kind in ("aggregate", "group_clause")):
                return self.rewritten(root, Scope(), one_of(name, values, self.prefixes))
        return self.rewritten(root, Scope())

    def rewritten(self, node: Node, scope: Scope, known: Conditions = NO_CONDITIONS) -> str:
        """A node's text, with its groups planned."""
        planned = []
        for group in outermost(node, "group_graph_pattern"):
            # Only the body of an EXISTS has an outer scope here, and its filters are meant to see that.
            require_well_designed(elements := self.reader.group(group), scope.possible, scope.possible)
            is_main = group.parent is not None and group.parent.type == "where_clause"
            step = self._group(elements, scope, known if is_main else NO_CONDITIONS)
            self.work += step.work + step.rows
            planned.append((group, step.text))
        return spliced(node, planned)

    def _group(self, group: list[Element], scope: Scope, conditions: Conditions = NO_CONDITIONS) -> Step:
        if len(group) > _MOST_PATTERNS:
            raise UnplannableError(f"a group has more than {_MOST_PATTERNS} patterns")
        filters = [each for each in group if each.kind == "filter"]
        for each in filters:
            conditions &= conditions_of(children(each.node)[0], self.prefixes)
        tests = language_tests(group, conditions, self.prefixes, self.estimator.base_iri)
        lines: list[str] = []
        done: list[Element] = []
        rows, work = 1.0, 0.0
        for joined, barrier in _runs([self._as_table(each) for each in group if each.kind != "filter"]):
            for name in sorted({*conditions.terms, *conditions.searches} & certain(joined) - scope.possible):
                if terms := self._table(name, conditions, joined):
                    joined.append(table := Element("table", joined[0].node, frozenset([name])))
                    self._tables[table] = terms
            for element in [*self._ordered(joined, scope), *barrier]:
                if element.kind == "table" and element.variables <= scope.possible:
                    continue
                step = self._excluding(element, scope, done) or self._step(element, scope)
                if element in tests and variable(element.terms[0]) not in scope.possible:
                    step = step._replace(
                        text=f"{step.text} {tests[element]}" if lines else f"{{ {step.text} {tests[element]} }}"
                    )
                work += rows * step.work if step.lateral else rows + step.work
                rows *= step.rows
                text = f"LATERAL {{ {step.text} }}" if step.lateral and lines else step.text
                if element.kind != "select":
                    text += f"{' .' * (element.kind == 'triple' and not lines)} # {rows:,.0f}"
                lines.append(text)
                done.append(element)
                scope = scope.after(element)
        lines += [
            self.rewritten(each.node, scope) if b"{" in (each.node.text or b"") else text_of(each.node)
            for each in filters
        ]
        return Step("{\n" + "\n".join(lines) + "\n}", rows, work, False)

    def _as_table(self, element: Element) -> Element:
        """A BIND of a constant, which unlike the others can be joined in any order."""
        parts = children(element.node) if element.kind == "bind" else []
        if not parts or not one_of(parts[-1], parts[:-1], self.prefixes).terms:
            return element
        if element not in self._constants:
            table = self._constants[element] = Element("constant", element.node, frozenset([text_of(parts[1])[1:]]))
            self._tables[table] = Step(f"VALUES {text_of(parts[1])} {{ {text_of(parts[0])} }}", 1, 1, False)
        return self._constants[element]

    def _excluding(self, element: Element, scope: Scope, before: list[Element]) -> Step | None:
        """MINUS as a test of each row, which it is where both sides always bind all that they share."""
        shared = element.variables & scope.possible
        if element.kind != "minus" or not shared or not shared <= certain(before) & certain(element.groups[0]):
            return None
        if not takes_bindings(element.groups[0], shared):
            return None
        step = self._group(element.groups[0], Scope(shared, shared))
        return Step(f"FILTER NOT EXISTS {step.text}", 1.0, step.work, True)

    def _ordered(self, elements: list[Element], scope: Scope) -> list[Element]:
        """Greedy by the fewest rows, from the start that makes the least work."""

        def from_start(element: Element) -> tuple[float, list[Element]]:
            order, left, rows, work, reached = [], list(elements), 1.0, 0.0, scope
            while True:
                step = self._step(element, reached)
                work += rows * (1 + step.work) if step.lateral else rows + step.work
                # An estimate of none may be wrong, and the rest of the order must still be good.
                rows *= max(step.rows, 0.01)
                reached = reached.after(element)
                order.append(element)
                left.remove(element)
                if not left:
                    return work, order
                element = min(left, key=lambda each, reached=reached: self._step(each, reached).rows)  # type: ignore[misc]

        if len(elements) < 2:
            return elements
        first, *others = sorted(elements, key=lambda each: self._step(each, scope).rows)[:_STARTS]
        best = from_start(first)
        rivals = (from_start(each) for each in others if self._step(each, scope).work < best[0])
        return min(best, *rivals, best, key=lambda each: each[0])[1]

    def _step(self, element: Element, scope: Scope) -> Step:
        key = element, Scope(scope.possible & element.variables, scope.likely & element.variables)
        if key not in self._steps:
            self._steps[key] = self._new_step(*key)
        return self._steps[key]

    def _new_step(self, element: Element, scope: Scope) -> Step:
        if element.kind == "triple":
            subject, _, value = (variable(term) in (None, *scope.likely) for term in element.terms)
            rows = self.estimator.rows(element, subject, value, self.prefixes)
            return Step(" ".join(element.terms), rows, rows, True)
        if element.kind in ("union", "optional", "minus"):
            optional = element.kind == "optional"
            lateral = element.kind != "minus" and all(
                takes_bindings(each, scope.possible, own_filters=not optional) for each in element.groups
            )
            steps = [self._group(each, scope if lateral else Scope(scope.possible)) for each in element.groups]
            rows, work = sum(each.rows for each in steps), sum(each.work for each in steps)
            rows = rows if lateral or not scope.likely else 1.0
            if element.kind == "union":
                return Step(" UNION ".join(each.text for each in steps), rows, work, lateral)
            return Step(f"{element.kind.upper()} {steps[0].text}", max(1.0, rows) if optional else 1.0, work, lateral)
        if element.kind == "select" and takes_bindings([element], scope.possible):
            inner = self._group(element.groups[0], scope)
            return inner._replace(text=spliced(element.node, [(children(children(element.node)[1])[0], inner.text)]))
        if element in self._tables:
            step = self._tables[element]
        elif element.kind == "values":
            rows = max(1, len(children(children(element.node)[0])) / max(1, len(element.variables)) - 1)
            step = Step(text_of(element.node), rows, rows, False)
        elif element.kind == "other":
            step = Step(text_of(element.node), _SELECTED_ROWS, _SELECTED_ROWS, False)
        else:
            rows = 1 if element.kind == "bind" else _SELECTED_ROWS
            step = Step(self.rewritten(element.node, scope if element.kind == "bind" else Scope()), rows, rows, False)
        return step._replace(rows=1.0) if scope.likely else step

    def _table(self, name: str, conditions: Conditions, patterns: list[Element]) -> Step | None:
        """Every term that a variable of these patterns can have and pass the filters, if they are few."""
        if terms := conditions.terms.get(name):
            table = f"VALUES ?{name} {{ {' '.join(terms)} }}"
            # Two spellings may be one term.
            return Step(
                table if len(terms) == 1 else f"{{ SELECT DISTINCT * {{ {table} }} }}", len(terms), len(terms), False
            )
        searches = conditions.searches[name]
        if all(each.exact for each in searches) and any(self._is_subject(name, each) for each in patterns):
            self.general = False
            return _values(name, [str(iri) for each in searches if (iri := _iri(each.text))])
        labelled = (each for each in patterns if each.kind == "triple" and variable(each.terms[2]) == name)
        verbs = ([constant(step, self.prefixes) for step in last_steps(each.node)] for each in labelled)
        labels = self.estimator.labels
        if not labels or not any(all(verb and verb.value in LABELLING for verb in some) for some in verbs):
            return None
        self.general, terms = False, []
        languages = [each.value for tag in conditions.languages.get(name, ()) if (each := constant(tag, self.prefixes))]
        for text, whole, _ in searches:
            if (found := labels.like(text, whole=whole, languages=languages)) is None:
                return None
            terms += found
        return _values(name, terms)

    def _is_subject(self, name: str, pattern: Element) -> bool:
        """Then it is an IRI. A path may start from a literal."""
        if pattern.kind != "triple" or variable(pattern.terms[0]) != name:
            return False
        verb = pattern.terms[1]
        return bool(verb == "a" or variable(verb) or _ONE_STEP.fullmatch(verb))


def _iri(text: str) -> ox.NamedNode | None:
    try:
        return ox.NamedNode(text)
    except ValueError:
        return None


def _values(name: str, terms: list[str]) -> Step:
    terms = list(dict.fromkeys(terms))
    # With an empty table, Oxigraph would drop the one row of a count.
    return Step(f"VALUES ?{name} {{ {' '.join(terms) or 0} }}", len(terms), len(terms), False)


def _runs(group: list[Element]) -> list[tuple[list[Element], list[Element]]]:
    """The patterns that may be joined in any order, each run with the barrier after it if there is one."""
    runs: list[tuple[list[Element], list[Element]]] = [([], [])]
    for element in group:
        if element.kind in BARRIERS:
            runs[-1][1].append(element)
            runs.append(([], []))
            continue
        place = len(runs) - 1
        # A triple may go before an OPTIONAL or a BIND if all that they share is bound before both.
        while place and element.kind == "triple" and (barrier := runs[place - 1][1][0]).kind != "minus":
            if not element.variables & barrier.variables <= certain([each for run in runs[:place] for each in run[0]]):
                break
            if barrier.kind == "bind" and FRESH_EACH_TIME.search(text_of(barrier.node)):
                break
            place -= 1
        runs[place][0].append(element)
    return runs
