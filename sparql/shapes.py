"""A query with its words and ids taken out, so that one plan serves every word."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from shinar.ontology.iris import DATASET_PATH

_TOKEN = re.compile(
    r"""(<[^<>"{}|^`\x00-\x20]*+>|"[^"\n\r]*+"(?:@[A-Za-z0-9-]++)?|'[^'\n\r]*+'|\#[^\n\r]*+"""
    r"|s(?<=[\s(,{]s)ynset:[A-Za-z0-9:]++(?=[\s),;}]))"
)
_LONG_STRING = re.compile(r'''"""(?:[^"\\]|\\.|"(?!""))*+"""|'{3}(?:[^'\\]|\\.|'(?!''))*+'{3}''', re.DOTALL)
_BRACKET = re.compile(
    rf"""{_LONG_STRING.pattern}|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|<[A-Za-z]++:[^<>"{{}}|^`\x00-\x20]*+>"""
    r"|\#[^\n\r]*+|\\.|([({\[]|<<)|([)}\]]|>>)",
    re.DOTALL,
)
_ELSEWHERE = ("<http://dbpedia.org/resource/", "<http://www.wikidata.org/entity/", "<http://ili.")


class Shape(NamedTuple):
    # The same for queries that one plan suits.
    key: tuple[object, ...]
    # Its distinct words and ids, as they were written.
    slots: list[str]

    def template(self, query: str) -> list[str | int]:
        """A query made of this one's terms, with the numbers of their slots in their place."""
        pieces = _TOKEN.split(query) if self.slots else [query]
        return [self.slots.index(each) if each in self.slots else each for each in pieces]

    def filled(self, template: list[str | int]) -> str:
        return "".join([self.slots[each] if isinstance(each, int) else each for each in template])


class Shapes:
    def __init__(self, base_iri: str, hubs: Mapping[str, int], pinned: re.Pattern[str] | None = None) -> None:
        """Terms that match `pinned` stay in the shape."""
        self._pinned = pinned
        self._open = ('"', "synset:", f"<{base_iri}", *_ELSEWHERE)
        self._fixed = f"<{base_iri}ontology", f"<{base_iri}{DATASET_PATH}"
        self._synsets = f"<{base_iri}synset/"
        self._hubs = hubs

    def of(self, query: str) -> Shape:
        # With these, only a parser can tell where a string ends.
        if "\\" in query or '"""' in query or "'''" in query:
            return Shape((query,), [])
        pieces: list[object] = []
        pieces += _TOKEN.split(query)
        slots: dict[str, int] = {}
        for place in range(1, len(pieces), 2):
            token = str(pieces[place])
            if token[0] == "#":
                pieces[place] = None
            elif token[0] == "<" and "'" in token:
                return Shape((query,), [])
            elif self._pinned and self._pinned.fullmatch(token):
                continue
            elif token.startswith(self._open) and not token.startswith(self._fixed):
                term = f"{self._synsets}{token[7:]}>" if token[0] == "s" else token
                # A plan is right for any terms, but quick only for those that are about as common.
                size = self._hubs.get(term, 0).bit_length() // 3
                # A star in a range of languages is not a language.
                pieces[place] = slots.setdefault(token, len(slots)), token[0], token[-1] == '"', "*" in token, size
        return Shape(tuple(pieces), list(slots))


def nesting(query: str, most: int) -> int:
    """How deep its brackets go, counted no further than one past `most`.

    >>> nesting('ASK { FILTER (?a = "((") }', 10)
    2
    """
    depth = deepest = 0
    for token in _BRACKET.finditer(query):
        depth = max(0, depth + bool(token[1]) - bool(token[2]))
        if (deepest := max(depth, deepest)) > most:
            break
    return deepest
