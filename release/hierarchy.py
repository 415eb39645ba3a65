"""WordNet's classic measures, over the export's is-a edges."""

from functools import lru_cache
from itertools import count

from shinar.ontology.vocabulary import IS_A
from shinar.release.relations import KINDS, Relations

_UP = {KINDS[name] for name in IS_A}
# Verbs and adjectives have no common ancestor of their own, so every top has this one above it.
_ROOT = -1


class Hierarchy:
    def __init__(self, relations: Relations) -> None:
        self._indptr, self._target, self._kind = relations.indptr.data, relations.target.data, relations.kind.data
        self._ancestors = lru_cache(1 << 16)(self._find_ancestors)
        self._depth = lru_cache(1 << 16)(self._find_depth)

    def parents(self, synset: int) -> list[int]:
        found = []
        # A synset's hypernyms are its first edges.
        for edge in range(self._indptr[synset], self._indptr[synset + 1]):
            if self._kind[edge] not in _UP:
                break
            found.append(self._target[edge])
        return found

    def path(self, first: int, second: int) -> float:
        """1 / (1 + the edges on the shortest way through a common ancestor)."""
        ours, theirs = self._ancestors(first), self._ancestors(second)
        shared = ours.keys() & theirs.keys()
        return 1 / (1 + min(ours[each] + theirs[each] for each in shared - {_ROOT} or shared))

    def wu_palmer(self, first: int, second: int) -> float:
        """Twice the depth of the best common ancestor, over the two depths by way of it."""
        ours, theirs = self._ancestors(first), self._ancestors(second)
        return max(
            2 * self._depth(each) / (2 * self._depth(each) + ours[each] + theirs[each])
            for each in (ours.keys() & theirs.keys()) - {_ROOT} or [_ROOT]
        )

    def _find_ancestors(self, synset: int) -> dict[int, int]:
        """With the fewest edges to each."""
        found: dict[int, int] = {}
        level = {synset}
        for distance in count():
            if not level:
                break
            found |= dict.fromkeys(level, distance)
            level = {parent for each in level for parent in self.parents(each)} - found.keys()
        return found | {_ROOT: max(found.values()) + 1}

    def _find_depth(self, synset: int) -> int:
        """The synsets on the longest way to a top, itself included. A thesaurus may have a cycle, which ends it."""
        level, most = {synset}, 1 if synset == _ROOT else len(self._ancestors(synset)) - 1
        for depth in range(1, most):
            if not (level := {parent for each in level for parent in self.parents(each)}):
                return depth
        return most
