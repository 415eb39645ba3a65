"""One aligner for any pair of resources, after SemAlign (Pilehvar and Navigli, 2014).

Concepts that share a name are compared by their definitions, by their neighbours in their own graphs, and by their
translations. A softmax chooses among a concept's candidates in one resource, and "none of them".
"""

import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from shinar.kg.align_bags import Bags
from shinar.kg.database import Database, columns, count, define_function, run_script, scalar
from shinar.kg.function_words import STRICT
from shinar.kg.sources.wikipedia_titles import title_label
from shinar.ontology.ids import wikipedia_page
from shinar.release.arrays import Array

WEIGHTS = Path(__file__).with_name("align.json")
# That some candidate is right, and that the best one is. Fine senses of one word share the first between them.
_ANY_RIGHT = 0.55
_BEST_RIGHT = 0.35
# With no text to go by, a close second is seldom just a finer shade of the first.
_BEST_RIGHT_OF_STUB = 0.65

# What is often named after something else. A dictionary hardly ever has the work, and nearly always its namesake.
_WORKS = "film|movie|album|song|single|ep|band|novel|play|opera|musical|(?:tv|television|radio|animated) series|sitcom|show|episode|comics|comic strip|magazine|(?:video|computer) game"  # noqa: E501
# The noun phrase after a definition's copula, or at its start.
_GENUS = r"(?:^|\b(?:is|was|are|were) )((?:an?|the|\d{4}) .*?)(?: (?:of|in|by|who|that|from|with|for|and|best|known|about)\b|[,.;] |$)"  # noqa: E501
_IS_WORK = rf"""
    SELECT node FROM nodes WHERE regexp_matches(lower(qualifier), '\b({_WORKS})$')
    UNION SELECT node FROM node_glosses JOIN nodes USING (node) WHERE lang = 'en' AND entity
        AND regexp_matches(regexp_extract(lower(text), '{_GENUS}', 1), '\b({_WORKS}|(rock|pop) group)( [a-z]+(ed|ing|en)\b|\.?$)')
"""  # noqa: E501
# A glossary's "churn" need not be WordNet's only one. A lexicon's sense needs a translation or this much in common.
_LEAST_SIMILARITY = 0.3
_PAIRS = """
    SELECT * EXCLUDE (their_source, entity, their_entity), hash(a, their_source) AS contest,
        coalesce(entity::INT * 2 - 1, 0) AS entity, coalesce(their_entity::INT * 2 - 1, 0) AS their_entity
    FROM pairs
"""
_PAIRS_AT_ONCE = 20_000


class Candidates(NamedTuple):
    """Pairs of nodes with their features. The pairs of one concept and one other source lie together."""

    a: Array
    b: Array
    starts: Array
    features: dict[str, Array]
    # False where a rule forbids the pair, such as a film with something that is none.
    possible: Array


def align(db: Database) -> None:
    """Add to `joins` each concept's best match, if it is likely enough."""
    if scalar(db, "SELECT count(DISTINCT source) FROM concepts") < 2:
        return
    weights = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    db.execute("CREATE TABLE accepted (a INTEGER, b INTEGER, confidence DOUBLE)")
    for found in candidates(db):
        confidence, accepted = decide(found, weights)
        db.from_arrow(pa.table([found.a, found.b, confidence], ["a", "b", "c"]).filter(accepted)).insert_into(
            "accepted"
        )
    # One link for each concept, to the earliest resource: a second would join two others through it.
    db.execute("""
        INSERT INTO joins SELECT DISTINCT ON (a) x.id, y.id, 'alignment', round(confidence, 3), x.source
        FROM accepted JOIN nodes AS x ON x.node = a JOIN nodes AS y ON y.node = b
        ORDER BY a, y.resource, confidence DESC, b
    """)


def decide(found: Candidates, weights: dict[str, float]) -> tuple[Array, Array]:
    """Each pair's probability, and whether that is enough."""
    odds = np.exp(sum(weights[name] * values for name, values in found.features.items())) * found.possible
    total = np.repeat(1 + np.add.reduceat(odds, found.starts), np.diff(found.starts, append=len(odds)))
    best_right = np.where(found.features["stub"], _BEST_RIGHT_OF_STUB, _BEST_RIGHT)
    return odds / total, (1 - 1 / total >= _ANY_RIGHT) & (odds / total >= best_right)


def _qualifier(page: str) -> str:
    title = wikipedia_page(page)[1]
    return title_label(title) or title.partition(", ")[2]


def candidates(db: Database) -> Iterator[Candidates]:
    """Those of some concepts at a time."""
    define_function(db, "title_qualifier", _qualifier)
    db.execute("CREATE TABLE grammar AS SELECT unnest(?) AS word", [list(STRICT["en"])])
    run_script(db, "align.sql")
    firsts = columns(db, f"SELECT DISTINCT a FROM pairs WHERE rowid % {_PAIRS_AT_ONCE} = 0 ORDER BY a")["a"]
    if len(firsts):
        bags, works = Bags(db), np.zeros(count(db, "nodes"), np.bool_)
        works[columns(db, _IS_WORK)["node"]] = True
        for first, end in pairwise([*firsts, len(works)]):
            yield _with_features(columns(db, f"{_PAIRS} WHERE a >= {first} AND a < {end}"), bags, works)


def _with_features(pair: dict[str, Array], bags: Bags, works: Array) -> Candidates:
    a, b = pair["a"], pair["b"]
    starts = np.flatnonzero(np.diff(pair["contest"], prepend=pair["contest"][0] + np.uint64(1)))
    similar = bags.similarities(a, b)
    stub, named = pair["stub"], pair["entity"] > 0
    features = {
        "bias": np.ones(len(a)),
        "headword": pair["headword"],
        "their_headword": pair["their_headword"],
        "short_name": pair["short"],
        "only_translations": pair["only_translations"],
        "same_years": np.minimum(pair["same_years"], 2),
        "other_years": pair["other_years"],
        "share_of_uses": pair["share"],
        "polysemy": np.log(pair["senses"]),
        "names": np.log1p(pair["names"]),
        "multiword": pair["words"] > 1,
        "other_case": ~pair["same_case"],
        "entity_to_common_noun": named & (pair["their_entity"] < 0) & ~pair["their_capital"],
        "entity_to_class": named & (pair["their_entity"] < 0) & pair["their_capital"],
        "concept_to_entity": (pair["entity"] < 0) & (pair["their_entity"] > 0),
        "aspect": pair["aspect"] & ~pair["headword"],
        "translations": np.log1p(pair["translations"]),
        "agreement": pair["agreeing"] / (pair["comparable"] + 1),
        "disagreement": np.log1p(pair["comparable"]) * (pair["agreeing"] == 0),
        "stub": stub,
        "defined": pair["defined"],
        **similar,
    }
    supported = ~pair["lexicon"] | (similar["definitions"] >= _LEAST_SIMILARITY) | (pair["agreeing"] > 0)
    features = {name: np.asarray(values, np.float64) for name, values in features.items()}
    return Candidates(a, b, starts, features, supported & (works[b] | ~works[a]))
