"""The typed edges between synsets, each from both its ends."""

from pathlib import Path

from shinar.ontology.vocabulary import INVERSES, RELATIONS
from shinar.release.arrays import load_array

# An edge's kind is one of these, or LINK, or LINK plus the number of a Wikidata property.
# Seen from its object, an edge that has no inverse relation has the negative of its kind.
KINDS = {name: number for number, name in enumerate(RELATIONS, 1)}
LINK = 100


def inverse(kind: int) -> int:
    return KINDS.get(INVERSES.get(relation_name(kind), ""), -kind)


def relation_name(kind: int) -> str:
    """
    >>> relation_name(1), relation_name(LINK), relation_name(-LINK - 19)
    ('hypernym', 'link', '^P19')
    """
    if kind < 0:
        return "^" + relation_name(-kind)
    return RELATIONS[kind - 1] if kind < LINK else f"P{kind - LINK}" if kind > LINK else "link"


class Relations:
    """A synset's edges are in the order of their kinds, the negative ones last."""

    def __init__(self, export: Path) -> None:
        self.indptr, self.target, self.kind = (
            load_array(export, f"relations.{part}") for part in ("indptr", "target", "kind")
        )
