"""Rewrites a query so that Oxigraph runs it in a good order. A rewrite never changes an answer.

Oxigraph's optimiser has no statistics. It does keep the order of a chain of LATERAL groups, and runs each with the
bindings of those before it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from shinar.sparql import scans, tables
from shinar.sparql.conditions import NO_CONDITIONS, Conditions, Filters
from shinar.sparql.counts import counted
from shinar.sparql.estimates import Estimator
from shinar.sparql.negation import require_steady_repeats, with_variables_for_sets
from shinar.sparql.ordering import Scope, Step, ordered
from shinar.sparql.scopes import (
    certain,
    grouping,
    is_a_test,
    mentioned,
    require_well_designed,
    takes_bindings,
    with_distinct_names,
)
from shinar.sparql.senses import language_tests
from shinar.sparql.syntax import (
    FRESH_EACH_TIME,
    NAMES,
    Element,
    Node,
    Reader,
    UnplannableError,
    children,
    columns_of,
    declared_prefixes,
    form_of,
    outermost,
    parse,
    spliced,
    text_of,
    variable,
    variables_in,
    with_a_template,
)

_MOST_PATTERNS = 60
_MOST_CASES = 4
_UNKNOWN_ROWS = 1000
# A group that makes less work is not worth a search of the labels, a second run of an EXISTS, or a scan's rewrites.
_MUCH_WORK = 2000
_NEVER = 1e100
_NEEDLESS = Step("", 1.0, 0.0, True)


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
        query = _normal(query, columns)
        root, reader = parse(query), Reader(query)
        declared = declared_prefixes(root, prefixes)
        if whole_store and (text := counted(root, estimator.statistics, declared, reader)):
            return Plan(text, 1, False)
        planning = _Planning(estimator, declared, reader)
        step = planning.query(root, Scope())
        # Another regular expression may have a text to search for.
        return Plan(step.text, step.work, planning.general and (step.work < _MUCH_WORK or "regex" not in query.lower()))
    except RecursionError as error:
        raise UnplannableError("it is nested too deeply") from error
    except (ValueError, IndexError) as error:
        # The grammar is not ours, and a valid query must run whatever tree it makes.
        raise UnplannableError("the planner does not know its form") from error


def _normal(query: str, columns: str) -> str:
    """The same query, in a form that has fewer exceptions."""
    root = parse(with_a_template(parse(query)))
    # Blank nodes and the middles of paths become variables, which a star would show.
    stars = [each for each in form_of(root).children[0].children if each.type == "*" and columns]
    query = spliced(root, [(each, f" {columns} ") for each in stars])
    if next(outermost(root, "sub_select"), None) and "_own" not in query:
        query = with_distinct_names(parse(query))
    if next(outermost(root, "path_negated_property_set"), None):
        query = with_variables_for_sets(parse(query), Reader(query))
        require_steady_repeats(parse(query))
    return query


@dataclass
class _Planning:
    estimator: Estimator
    prefixes: dict[str, str]
    reader: Reader
    general: bool = True

    def __post_init__(self) -> None:
        self._steps: dict[tuple[Element, Scope], Step] = {}
        self._tables: dict[Element, Step] = {}
        self._much = min(_MUCH_WORK, self.estimator.statistics.triples / 1000)

    def query(self, node: Node, scope: Scope) -> Step:
        """A query or a subquery, with its groups planned."""
        form = node if node.type == "sub_select" else form_of(node)
        where = [children(each)[0] for each in children(form) if each.type == "where_clause"]
        if not where:
            return Step(spliced(node, []), 1, 1, False)
        after = [children(each)[0] for each in children(node) if each.type == "values_clause"]
        group = self.reader.group(where[0])
        require_well_designed(group, scope.possible.union(*(variables_in(text_of(each)) for each in after)))
        known = self._listed(form, after[0]) if after else NO_CONDITIONS
        step = self._group(group, scope, known, whole=scans.reads_every_row(form))
        if step.work > self._much:
            step = min([step, *self._by_cases(group, scope, known)], key=lambda each: each.work)
        # The EXISTS in its other clauses see its rows.
        others = [each for each in outermost(node, "group_graph_pattern") if each != where[0]]
        seen = variables_in(spliced(node, [(each, "") for each in others]))
        tests = [(each, self._exists(each, Scope(seen, mentioned(group)))) for each in others]
        keys = scans.sort_keys(form, group) if step.rows > self._much else []
        text = spliced(node, [(where[0], step.text), *keys, *((each, test.text) for each, test in tests)])
        return Step(text, step.rows, step.work + step.rows * (1 + sum(test.work for _, test in tests)), False)

    def _by_cases(self, group: list[Element], scope: Scope, known: Conditions) -> Iterator[Step]:
        """A filter such as `?s = :a || ?o = :a` as a UNION. A row counts under the first test that it passes."""
        filters = " ".join(text_of(each.node) for each in group if each.kind == "filter")
        if {each.kind for each in group} != {"triple", "filter"} or "{" in filters or FRESH_EACH_TIME.search(filters):
            return
        for cases in Filters(group, self.prefixes, scope.possible).cases():
            if len(cases) <= _MOST_CASES:
                branches, failed = [], ""
                for test, conditions in cases:
                    step = self._group(group, scope, known & conditions)
                    branches.append(step._replace(text=f"{{ {step.text} {failed}FILTER ({test}) }}"))
                    failed += f"FILTER (COALESCE(!({test}), true)) "
                text = "{ " + " UNION ".join(each.text for each in branches) + " }"
                yield Step(text, sum(each.rows for each in branches), sum(each.work for each in branches), False)

    def _expression(self, node: Node, scope: Scope) -> Step:
        tests = [(each, self._exists(each, scope)) for each in outermost(node, "group_graph_pattern")]
        text = spliced(node, [(each, test.text) for each, test in tests])
        return Step(text, 1.0, sum(test.work for _, test in tests), False)

    def _exists(self, body: Node, scope: Scope) -> Step:
        # Its filters are meant to see the outer variables.
        require_well_designed(group := self.reader.group(body), scope.possible, scope.possible)
        return self._group(group, scope)

    def _listed(self, query: Node, block: Node) -> Conditions:
        """A VALUES after a query says as much as a filter does, but of grouped rows only by their keys."""
        conditions, keys = NO_CONDITIONS, grouping(query)
        for name, values in columns_of(block).items():
            if keys is None or name in keys:
                conditions &= Filters([], self.prefixes).listing(name, values)
        return conditions

    def _group(
        self, group: list[Element], scope: Scope, conditions: Conditions = NO_CONDITIONS, *, whole: bool = False
    ) -> Step:
        """With `whole`, all its rows are needed before the first is of use."""
        if len(group) > _MOST_PATTERNS:
            raise UnplannableError(f"a group has more than {_MOST_PATTERNS} patterns")
        conditions &= Filters(group, self.prefixes, scope.possible).conditions()
        tests = language_tests(group, conditions, self.prefixes, self.estimator.base_iri)
        lines: list[str] = []
        rows, work = 1.0, 0.0
        for element in self._order(group, scope, conditions):
            if (step := self._step(element, scope)) is _NEEDLESS:
                continue
            # Only of a scan of plain triples is the estimate sure enough.
            whole = whole and element.kind == "triple" and element.node.type in NAMES
            whole = whole and (bool(lines) or (step.rows > self._much and not scope.possible))
            if whole and lines and scans.is_worth_hashing(rows, matches := self._step(element, Scope()).rows):
                step, lines = Step(scans.hashed(lines, step.text), step.rows, matches, False), []
            elif element in tests and variable(element.terms[0]) not in scope.possible:
                step = step._replace(
                    text=f"{step.text} {tests[element]}" if lines else f"{{ {step.text} {tests[element]} }}"
                )
            work += rows * step.work if step.lateral else rows + step.work
            rows *= step.rows
            text = f"LATERAL {{ {step.text} }}" if step.lateral and lines else step.text
            if element.kind != "select":
                text += f"{' .' * (element.kind == 'triple' and step.lateral and not lines)} # {rows:,.0f}"
            lines.append(text)
            scope = scope.after(element)
        for step in (self._step(each, scope) for each in group if each.kind == "filter"):
            lines.append(step.text)
            work += rows * step.work
        return Step("{\n" + "\n".join(lines) + "\n}", rows, work, False)

    def _order(self, group: list[Element], scope: Scope, conditions: Conditions) -> list[Element]:
        """Of its patterns, and of the tables that its filters imply."""
        patterns = [
            replace(each, kind="absent")
            if each.kind == "minus" and is_a_test(each, group[:place], scope.possible)
            else each
            for place, each in enumerate(group)
            if each.kind != "filter"
        ]
        free = certain(patterns) - scope.possible
        listed = ((name, tables.listed(name, terms)) for name, terms in conditions.terms.items() if name in free)
        helpers = [self._table(name, table, patterns) for name, table in listed]
        helpers += [
            Element("formula", value, variables_in(text_of(value)) | {name}, (name,))
            for name, value in conditions.formulas
            if name in free and tables.is_exact(name, value, patterns, self.estimator, self.prefixes)
        ]
        best = ordered(patterns + helpers, scope, self._step)
        if best.work <= self._much:
            return best.elements
        if found := [*self._searched(conditions, patterns, free), *self._witnessed(conditions, patterns, scope)]:
            helpers += [self._table(name, table, patterns) for name, table in found]
            best = min(ordered(patterns + helpers, scope, self._step), best, key=lambda each: each.work)
        return best.elements

    def _table(self, name: str, table: Step, patterns: list[Element]) -> Element:
        self._tables[element := Element("table", patterns[0].node, frozenset([name]))] = table
        return element

    def _searched(
        self, conditions: Conditions, patterns: list[Element], free: frozenset[str]
    ) -> Iterator[tuple[str, Step]]:
        for name in sorted(free & conditions.searches.keys()):
            self.general = False
            if table := tables.searched(name, conditions, patterns, self.estimator, self.prefixes):
                yield name, table

    def _witnessed(self, conditions: Conditions, patterns: list[Element], scope: Scope) -> Iterator[tuple[str, Step]]:
        """The values that a group has for an outer variable, if it must match: an EXISTS, or a filtered OPTIONAL."""
        nodes, outer = list(conditions.witnesses), scope.possible | mentioned(patterns)
        for each in (each for each in patterns if each.kind == "optional"):
            own = each.variables - scope.possible - mentioned([other for other in patterns if other is not each])
            if own & {*conditions.terms, *conditions.searches}:
                nodes += children(each.node)
        for node in nodes:
            body = self.reader.group(node)
            body = [each for each in body if each.kind != "filter" or each.variables & outer <= certain(body)]
            if takes_bindings(body, outer) and not FRESH_EACH_TIME.search(text_of(node)):
                step = self._group(body, Scope(scope.possible), conditions._replace(formulas=(), witnesses=()))
                for name in sorted(certain(body) & certain(patterns) - scope.possible):
                    yield name, step._replace(text=f"{{ SELECT DISTINCT ?{name} {step.text} }}")

    def _step(self, element: Element, scope: Scope) -> Step:
        key = element, Scope(scope.possible & element.variables, scope.likely & element.variables)
        if key not in self._steps:
            self._steps[key] = self._new_step(*key)
        return self._steps[key]

    def _new_step(self, element: Element, scope: Scope) -> Step:
        match element.kind:
            case "triple":
                subject, _, value = (variable(term) in (None, *scope.likely) for term in element.terms)
                rows = self.estimator.rows(element, subject, value, self.prefixes)
                return Step(" ".join(element.terms), rows, rows, True)
            case "table":
                return _NEEDLESS if scope.possible else self._tables[element]
            case "formula":
                [name] = element.terms
                if name in scope.possible:
                    return _NEEDLESS
                rows = 1.0 if element.variables - {name} <= scope.likely else _NEVER
                return Step(f"BIND ({text_of(element.node)} AS ?{name})", rows, 1, False)
            case "union" | "optional" | "minus":
                return self._nested(element, scope)
            case "absent":
                step = self._group(element.groups[0], scope)
                return Step(f"FILTER NOT EXISTS {step.text}", 1.0, step.work, True)
            case "select":
                return self._subquery(element, scope)
            case "values":
                rows = max([1, *map(len, element.columns.values())])
                step = Step(element.terms[0], rows, rows, False)
            case "bind" | "filter":
                step = self._expression(element.node, scope)
            case _:
                step = Step(text_of(element.node), _UNKNOWN_ROWS, _UNKNOWN_ROWS, False)
        return step._replace(rows=1.0) if scope.likely else step

    def _subquery(self, element: Element, scope: Scope) -> Step:
        _, where, *modifiers = children(element.node)
        if takes_bindings([element], scope.possible):
            inner = self._group(element.groups[0], scope)
            return inner._replace(text=spliced(element.node, [(children(where)[0], inner.text)]))
        step = self.query(element.node, Scope(scope.possible & certain([element])))
        limits = [int(text_of(children(each)[0])) for part in modifiers for each in outermost(part, "limit_clause")]
        is_one_row = scope.likely or grouping(element.node) == frozenset()
        return step._replace(rows=1.0 if is_one_row else min([step.rows, *limits]))

    def _nested(self, element: Element, scope: Scope) -> Step:
        optional = element.kind == "optional"
        lateral = all(takes_bindings(each, scope.possible, own_filters=not optional) for each in element.groups)
        lateral &= element.kind != "minus"
        steps = [self._group(each, scope if lateral else Scope(scope.possible)) for each in element.groups]
        rows, work = sum(each.rows for each in steps), sum(each.work for each in steps)
        rows = rows if lateral or not scope.likely else 1.0
        if element.kind == "union":
            return Step(" UNION ".join(each.text for each in steps), rows, work, lateral)
        return Step(f"{element.kind.upper()} {steps[0].text}", max(1.0, rows) if optional else 1.0, work, lateral)
