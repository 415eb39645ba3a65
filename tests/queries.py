"""Random SPARQL queries and stores, and their answers in a form that can be compared."""

import random
import re
from collections import Counter

import pyoxigraph as ox

from shinar import Limits
from shinar.sparql.engine import Engine
from shinar.sparql.labels import Labels, write_labels
from shinar.sparql.statistics import gather

BASE = "http://example.org/"
NODES = [f"<{BASE}n{number}>" for number in range(5)]
LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
VERBS = [f"<{BASE}{name}>" for name in "pqr"]
STRINGS = ['"a"', '"a"@en', '"b"@EN', '"Ab"@en']
LITERALS = [*STRINGS[:3], "1", "1.0"]
SUBQUERIES = [
    "?a ?c %s",
    "* %s",
    "DISTINCT ?a ?c %s",
    "?a (COUNT(*) AS ?k) %s GROUP BY ?a",
    "?a ?b (COUNT(?c) AS ?k) %s GROUP BY ?a ?b HAVING (COUNT(*) < 3)",
    "(COUNT(?c) AS ?k) %s",
    "?a %s ORDER BY (STR(?a)) (DATATYPE(?a)) ?a LIMIT 2",
]
FORMULAS = ["IRI(STR(%s))", "STRLANG(STR(%s), 'en')", f"COALESCE(%s, {NODES[0]})", "CONCAT(LCASE(%s), '')"]
HEADS = [
    f"SELECT ?a ?b (EXISTS {{ ?a {VERBS[0]} ?c . ?c {VERBS[1]} ?d FILTER (?d = ?b) }} AS ?n) %s",
    "SELECT * %s",
    "SELECT ?a ?b ?c ?d %s",
    "SELECT ?a ?b ?c ?d %s",
    "SELECT DISTINCT ?a ?b ?c %s",
    "SELECT (COUNT(*) AS ?n) %s",
    "SELECT ?a (COUNT(?b) AS ?n) %s GROUP BY ?a",
]
OPEN = [*NODES, '"a"@en', '"b"@EN']
VARIABLES = ["?a", "?b", "?c", "$c", "?d"]


def engine_of(store, folder):
    write_labels(store, path := folder / "labels.marisa")
    return Engine(store, gather(store), BASE, Limits(), Labels(path))


def answer(store, query, **options):
    result = store.query(query, **options)
    if isinstance(result, ox.QueryBoolean):
        return bool(result)
    if isinstance(result, ox.QueryTriples):
        graph = ox.Dataset(ox.Quad(*triple) for triple in result)
        graph.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
        return set(graph)
    return result.variables, Counter(tuple(map(str, row)) for row in result)


class Queries:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.fresh = 0

    def one(self, *lists):
        return self.random.choice([each for listed in lists for each in listed])

    def triple(self):
        p, q = self.one(VERBS), self.one(VERBS)
        paths = [f"{p}/{q}", f"^{p}", f"({p}|{q})", f"{p}+", f"{p}*", f"{p}?", f"^({p}/^{q})/{p}?", f"{q}|{p}/{q}"]
        verb = self.one([p] * 28, [LABEL] * 5, ["?v", f"!{p}", f"!({p}|a)", f"!({p}|^{q})", f"{p}/{LABEL}"], paths)
        value = self.one(VARIABLES * 6, NODES, LITERALS, [f"[ {q} {self.one(VARIABLES)} ]", f"?y{self.fresh}"])
        return f"{self.one(VARIABLES * 4, NODES)} {verb} {value}{self.one([''] * 6, [f' ; {q} ?d', ' , ?b'])} ."

    def values(self):
        def value():
            return self.one(NODES * 2, LITERALS, ["UNDEF"])

        a, b = self.random.sample(["?a", "?b", "?c", "?d"], 2)
        pairs = f"({a} {b}) {{ ({value()} {value()}) ({value()} {value()}) }}"
        return "VALUES " + self.one([f"{a} {{ {value()} {value()} }}"] * 2, [pairs])

    def bind(self):
        a, name = self.one(VARIABLES), f"?x{self.fresh}"
        value = self.one(VARIABLES, NODES, STRINGS[:2], [f"LCASE(STR({a}))", f"COALESCE({a}, {NODES[0]})"])
        uses = [f"{name} {self.one(VERBS)} ?a .", f"FILTER ({name} = {self.one(VARIABLES, NODES, STRINGS)})"]
        return f"BIND ({value} AS {name}) {self.one([''], uses)}"

    def condition(self, depth):
        a, b, term = self.one(VARIABLES), self.one(VARIABLES), self.one(NODES, LITERALS)
        plain = [
            f"{a} = {term}",
            f"{term} = {a} && {b} != {a}",
            f"{a} = {term} || {b} = {term}",
            f"sameTerm({a}, {term})",
            f"{a} = {term} || {a} = {self.one(NODES)}",
            f"bound({b}) || {b} != {a} && {a} = {term}",
            f"{a} = {term} && bound({b}) || bound({a})",
        ]
        plain += [
            f"{a} IN ({term}, {self.one(NODES)})",
            f"{a} NOT IN ({term})",
            f"bound({a})",
            f"!bound({a})",
            f"!({a} = {term})",
            f"{a} = {b}",
            f"{a} = {self.one(FORMULAS) % b}",
            f"sameTerm({a}, {b}) && {a} != {term}",
            f"STR({a}) = {self.one(STRINGS, VARIABLES)}",
            f"{self.one(['CONTAINS', 'STRENDS', 'STRSTARTS'])}({a}, {self.one(STRINGS, VARIABLES)})",
        ]
        return (
            self.one(plain)
            if self.random.random() < 0.7
            else f"{self.one(['', '', 'NOT'])} EXISTS {self.group(depth - 1)}"
        )

    def element(self, depth):
        kind = self.one(
            ["triple"] * 7,
            ["filter", "filter", "values", "bind"],
            ["optional", "optional", "optional", "union", "nested", "minus", "select"] * (depth > 0),
        )
        self.fresh += 1
        return {
            "triple": self.triple,
            "filter": lambda: f"FILTER ({self.condition(depth)})",
            "values": self.values,
            "bind": self.bind,
            "optional": lambda: f"OPTIONAL {self.group(depth - 1)}",
            "union": lambda: f"{self.group(depth - 1)} UNION {self.group(depth - 1)}",
            "nested": lambda: self.group(depth - 1),
            "minus": lambda: f"MINUS {self.group(depth - 1)}",
            "select": lambda: "{ SELECT %s }" % (self.one(SUBQUERIES) % self.group(depth - 1)),
        }[kind]()

    def group(self, depth):
        return "{ " + " ".join(self.element(depth) for _ in range(self.random.randint(1, 3 + (depth > 1)))) + " }"

    def query(self):
        query = f"{self.one(HEADS) % self.group(2)} {self.one([''] * 5, [self.values()])} "
        # A comment is a node of the tree, wherever it stands.
        return re.sub(" ", lambda _: self.one(" " * 3, [" # x\n"]), query) if self.random.random() < 0.2 else query

    def store(self):
        triples = [f"{self.one(NODES)} {self.one(VERBS)} {self.one(NODES * 3, LITERALS)} ." for _ in range(24)]
        triples += [f"{self.one(NODES)} {LABEL} {self.one(STRINGS)} ." for _ in range(7)]
        (store := ox.Store()).load("\n".join(triples), ox.RdfFormat.TURTLE)
        return store
