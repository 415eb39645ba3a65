"""What players are asked."""

from dataclasses import dataclass, field
from typing import Any

VALIDATION, DISAMBIGUATION = ROUNDS = ("validation", "disambiguation")
WORD, HYPERNYM, PICTURE, MERGE = FACTS = ("word", "hypernym", "picture", "merge")
SENSE = "sense"
YES, NO, NONE, PASS = "yes", "no", "none", "pass"

Json = dict[str, Any]


@dataclass
class Item:
    """A claim about a concept, or a word in a sentence."""

    kind: str
    # A word, a member's id or a file's name. For a sense, the word's offsets and its sentence.
    value: str
    # What the player sees. It must not tell a control from a question.
    shown: Json
    # Empty if the answer is the same in every language, so that all players' votes add up.
    lang: str = ""
    # Whether the release has the fact, and the chance that it is mistaken in that.
    held: bool = True
    doubt: float = 0
    # A control's right answer.
    known: str | None = None
    # The ids of the senses that `shown` lists.
    senses: list[str] = field(default_factory=list)


@dataclass
class Topic:
    """A synset with its items. Sentences belong to none, and have an empty id."""

    id: str
    members: list[str]
    shown: Json
    items: list[Item]
