"""Negative controls: facts borrowed from synsets that have nothing to do with this one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random

from shinar.api import KnowledgeBase
from shinar.release.names import fold
from shinar.server.game.facts import Facts
from shinar.server.game.items import HYPERNYM, NO, WORD, Item

# Here a neighbour makes a decoy that takes some thought and is still plainly wrong: a cat is no dog.
# Among feelings or acts it would too often be a near synonym.
_CONCRETE = ("noun.animal", "noun.artifact", "noun.body", "noun.food", "noun.plant")
_SPARE = 3


def decoys(kb: KnowledgeBase, facts: Facts, others: Sequence[Facts], random: Random) -> list[Item]:
    """For each kind of item that the synset has, enough to go with all its questions."""
    near = {kb.index.ids[number] for number in facts.namesakes}
    # A person's or a god's name beside the wrong concept may read as an insult.
    donors = [
        other
        for other in random.sample(others, len(others))
        if other.synset.id not in near and not (other.synset.kind == "entity" and other.lexfile == "noun.person")
    ]
    # Another part of speech, or a name among words, would give a decoy away unread.
    donors.sort(key=lambda other: (other.form != facts.form, other.lexfile != facts.lexfile))
    found: list[Item] = []
    for kind in dict.fromkeys(item.kind for item in facts.items):
        wanted = _SPARE + sum(item.kind == kind and not item.known for item in facts.items)
        found += islice(_borrowed(kb, facts, donors, kind), wanted)
    return found


def _borrowed(kb: KnowledgeBase, facts: Facts, donors: list[Facts], kind: str) -> Iterator[Item]:
    taken = facts.names_above | {fold(item.value) for item in facts.items}
    # Two named places are never near synonyms.
    distinct = facts.lexfile in _CONCRETE or (facts.lexfile, facts.synset.kind) == ("noun.location", "entity")
    for donor in donors:
        if facts.lexfile and donor.lexfile == facts.lexfile and not (kind == WORD and distinct):
            continue
        # A synset's other names are often obscure.
        for item in map(donor.word, donor.synset.lemmas()[:1]) if kind == WORD else islice(donor.held(kind), 1):
            names = {fold(item.value), fold(item.shown.get("text") or item.value)}
            if names & taken or donor.synset in facts.ancestors or facts.synset in donor.ancestors:
                continue
            if kind == HYPERNYM and kb.synset(item.value) in facts.ancestors:
                continue
            taken |= names
            yield replace(item, held=False, doubt=0, known=NO)
