"""Walks over the typed edges, by the synsets' numbers."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from shinar.disambiguation.request import parse_choice
from shinar.ontology.vocabulary import IS_A, RELATIONS
from shinar.release.arrays import Array
from shinar.release.errors import InputError
from shinar.release.relations import KINDS, LINK, Relations, inverse, relation_name

WAYS = ("all", "relations", "taxonomy")
# Wikidata's classes can have thousands of ways to the top.
MOST_PATHS = 100

_UP = tuple(KINDS[name] for name in IS_A)
_TAXONOMY = [*_UP, *map(inverse, _UP)]

Step = tuple[str, int]


@lru_cache(256)
def kind_of(relation: str) -> int:
    """
    >>> kind_of("hypernym"), kind_of("^hypernym") == kind_of("hyponym"), kind_of("P19") - kind_of("link")
    (1, True, 19)
    """
    if relation.startswith("^") and relation[1:2] != "^":
        return inverse(kind_of(relation[1:]))
    if re.fullmatch("P[1-9][0-9]{0,7}|link", relation):
        return LINK + (0 if relation == "link" else int(relation[1:]))
    if relation not in KINDS:
        choices = ", ".join(RELATIONS)
        raise InputError(f"There is no relation {relation[:40]!r}. Choose from: {choices}, link, or one such as P19.")
    return KINDS[relation]


class Network:
    def __init__(self, export: Path) -> None:
        self._arrays = arrays = Relations(export)
        self._rows, self._targets, self._kinds = arrays.indptr.data, arrays.target.data, arrays.kind.data

    def edges(self, synset: int, relations: Sequence[str]) -> list[Step]:
        rows = slice(self._rows[synset], self._rows[synset + 1])
        kinds, targets = self._arrays.kind[rows], self._arrays.target[rows]
        kept = np.logical_or.reduce([kinds == kind_of(each) for each in relations]) if relations else kinds > 0
        return list(zip(map(relation_name, kinds[kept].tolist()), targets[kept].tolist(), strict=True))

    def neighbourhood(self, synset: int, uses: Array, most: int) -> Iterator[tuple[str, int, list[int]]]:
        """Each relation, backward ones too, with its number of synsets and the most used of them."""
        rows = slice(self._rows[synset], self._rows[synset + 1])
        kinds, targets = self._arrays.kind[rows], self._arrays.target[rows]
        for start, stop in pairwise(
            [0, *(np.flatnonzero(np.diff(kinds)) + 1).tolist(), len(kinds)] if len(kinds) else ()
        ):
            best = np.argsort(-uses[targets[start:stop]], kind="stable")[:most]
            yield relation_name(int(kinds[start])), stop - start, targets[start + best].tolist()

    def hypernyms(self, synset: int) -> list[int]:
        # They come first.
        start, stop = self._rows[synset], self._rows[synset + 1]
        end = start
        while end < stop and self._kinds[end] in _UP:
            end += 1
        return list(dict.fromkeys(self._targets[start:end]))

    def ancestors(self, synset: int) -> list[int]:
        found, seen = [synset], {synset}
        for lower in found:
            found += (new := [each for each in self.hypernyms(lower) if each not in seen])
            seen.update(new)
        return found

    def hypernym_paths(self, synset: int) -> list[list[int]]:
        """The shortest, from their roots. A path ends where it would close a cycle."""
        done, growing = list[list[int]](), [[synset]]
        while growing and len(done) < MOST_PATHS:
            longer = [[[each, *path] for each in self.hypernyms(path[0]) if each not in path] for path in growing]
            done += [path for path, extended in zip(growing, longer, strict=True) if not extended]
            growing = list(islice((path for some in longer for path in some), 10 * MOST_PATHS))
        return done[:MOST_PATHS]

    def shortest_path(self, source: int, target: int, via: str) -> list[Step] | None:
        """Breadth first from both ends, always from the one with fewer edges to follow."""
        via, indptr = parse_choice("way", via, WAYS) or WAYS[0], self._arrays.indptr
        # For each synset that a side has reached: the edge that led there, plus 2, or 1 at its start.
        reached = [np.zeros(len(indptr), np.int64) for _ in range(2)]
        fronts = [np.array([source]), np.array([target])]
        reached[0][source] = reached[1][target] = 1
        meetings = fronts[0][: source == target]
        while not len(meetings):
            if not (len(fronts[0]) and len(fronts[1])):
                return None
            side = int(np.argmin([(indptr[each + 1] - indptr[each]).sum() for each in fronts]))
            edges = self._leaving(fronts[side], via)
            edges = edges[reached[side][self._arrays.target[edges]] == 0]
            fronts[side], first = np.unique(self._arrays.target[edges], return_index=True)
            reached[side][fronts[side]] = edges[first] + 2
            meetings = fronts[side][reached[1 - side][fronts[side]] > 0]
        forward, backward = (self._trail(each, int(meetings[0])) for each in reached)
        steps = [(kind, end) for _, kind, end in reversed(forward)]
        steps += [(inverse(kind), start) for start, kind, _ in backward]
        return [(relation_name(kind), synset) for kind, synset in steps]

    def _leaving(self, front: Array, via: str) -> Array:
        starts = self._arrays.indptr[front]
        sizes = self._arrays.indptr[front + 1] - starts
        edges: Array = np.repeat(starts - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
        if via != "all":
            kinds = self._arrays.kind[edges]
            edges = edges[np.isin(kinds, _TAXONOMY) if via == "taxonomy" else abs(kinds) != LINK]
        return edges

    def _trail(self, reached: Array, synset: int) -> list[tuple[int, int, int]]:
        """The edges that led to a synset, the last first."""
        trail = []
        while (edge := int(reached[synset]) - 2) >= 0:
            start = int(np.searchsorted(self._arrays.indptr, edge, "right")) - 1
            trail.append((start, self._kinds[edge], synset))
            synset = start
        return trail
