"""Reads a finished store back into tables, so that the export says what the store says."""

from concurrent.futures import Executor
from functools import partial
from pathlib import Path

import pyoxigraph as ox

from shinar.kg.database import Database, columns
from shinar.kg.executor import run_all
from shinar.kg.progress import Progress
from shinar.ontology.vocabulary import prefixes
from shinar.release.files import write_json
from shinar.release.relations import KINDS
from shinar.sparql.labels import labels_file, write_labels
from shinar.sparql.statistics import gather, statistics_file

# One pattern each where the table is large: DuckDB joins far faster than the store.
# The IRI of a sense or gloss spells out its language, word and synset, which saves three more scans.
_QUERIES = {
    "ranks": "SELECT ?sense ?rank { ?sense shinar:rank ?rank }",
    "sourced": "SELECT ?node ?source { ?node dcterms:source ?source }",
    "texts": "SELECT ?node ?text { ?node rdf:value ?text }",
    "edges": "SELECT ?subject ?kind ?object {"
    + " UNION ".join(f"{{ ?subject wn:{name} ?object BIND({kind} AS ?kind) }}" for name, kind in KINDS.items())
    + "}",
    "links": "SELECT ?subject ?object { ?subject dbo:wikiPageWikiLink ?object }",
    # As a string, because Oxigraph's CSV does not quote an IRI that has a comma. No other IRI here can have one.
    "pages": "SELECT ?synset (STR(?iri) AS ?page) { ?synset foaf:isPrimaryTopicOf ?iri }",
    "numbers": "SELECT ?sense ?number { ?sense shinar:senseNumber ?number }",
    "counts": "SELECT ?sense ?count { ?sense shinar:count ?count }",
    "inexact": "SELECT ?sense { ?sense shinar:inexact true }",
    "automatic": "SELECT ?sense ?confidence ?evidence "
    "{ ?sense shinar:evidence ?evidence LATERAL { ?sense shinar:confidence ?confidence } }",
    "synsets": "SELECT ?id { ?synset dcterms:identifier ?id }",
    "entities": "SELECT ?synset { ?synset a shinar:NamedEntity }",
    "aliases": "SELECT ?node ?alias { { ?node shinar:alias ?alias } UNION { ?node shinar:senseKey ?alias } "
    "UNION { ?node shinar:member ?alias } UNION { ?node wn:ili ?ili BIND(STRAFTER(STR(?ili), STR(ili:)) AS ?alias) } }",
    "forms": "SELECT ?entry ?form { ?entry ontolex:otherForm ?node LATERAL { ?node ontolex:writtenRep ?form } }",
    "weights": "SELECT ?source ?weight { ?source shinar:weight ?weight }",
}


def claimed_properties(db: Database) -> str:
    """From the merged tables: the store could only list them by a full scan."""
    return " ".join(columns(db, "SELECT DISTINCT 'wdt:' || property AS p FROM claims")["p"])


def read_back(store: Path, base_iri: str, properties: str, folder: Path, executor: Executor, progress: Progress) -> int:
    """Write a file for each query, and return the number of triples."""
    queries = _QUERIES | {
        "claims": f"SELECT ?subject ?p ?object {{ VALUES ?p {{ {properties} }} LATERAL {{ ?subject ?p ?object }} }}"
    }
    jobs = [partial(_select, store, base_iri, query, folder / f"{name}.csv") for name, query in queries.items()]
    jobs = [partial(_count, store), partial(_index_labels, store), *jobs]
    triples, *_ = run_all(executor, progress, "Reading the store back", jobs)
    return triples


def view_stored(db: Database, folder: Path) -> None:
    """Create a view `stored_NAME` for each query."""
    for file in folder.iterdir():
        options = {"header": True, "all_varchar": True, "sep": ",", "quotechar": '"', "escapechar": '"'}
        db.read_csv(str(file), **options).create_view(f"stored_{file.stem}")  # type: ignore[arg-type]


def _count(store: Path) -> int:
    """Also writes the planner's statistics."""
    write_json(statistics_file(store), statistics := gather(ox.Store.read_only(str(store))))
    return statistics.triples


def _index_labels(store: Path) -> int:
    write_labels(ox.Store.read_only(str(store)), labels_file(store))
    return 0


def _select(store: Path, base_iri: str, query: str, file: Path) -> int:
    solutions = ox.Store.read_only(str(store)).query(query, prefixes=prefixes(base_iri))
    solutions.serialize(file, ox.QueryResultsFormat.CSV)  # type: ignore[arg-type]
    return 0
