"""Words to disambiguate, in the dictionaries' examples. A tagged corpus's sentences never reach the store."""

from collections.abc import Iterator
from random import Random

from shinar.api import KnowledgeBase, Synset
from shinar.disambiguation.request import Annotation, Meaning
from shinar.server.game.items import NONE, SENSE, Item

_SENSES_SHOWN = 3
_LENGTHS = range(10, 140)
_LEAST_DOUBT = 0.1
# Were "none of these" never a control's answer, nobody could safely give it.
_WITHHELD = 0.15
# The senses of "be" or "have" are too many and too close to choose among in a hurry.
_MOST_SENSES = 12


def sentence_items(kb: KnowledgeBase, synset: Synset, random: Random) -> Iterator[Item]:
    """An example's own word is a control, and the word that the disambiguator is least sure of a question."""
    for gloss in synset.glosses(examples=True):
        if len(gloss.text) not in _LENGTHS:
            continue
        found = kb.disambiguate(gloss.text, synset.lang, mode="fast", alternatives=_MOST_SENSES)["annotations"]
        doubtful = []
        for word in found:
            senses = [each for each in (word, *word.get("alternatives", ())) if each["gloss"]]
            own = [each for each in senses if each["id"] == synset.id]
            senses = [each for each in senses if each["pos"] == (own or [word])[0]["pos"]]
            if own and (others := _unlike(kb, own[0], senses)):
                withheld = synset.pos == "n" and len(others) >= _SENSES_SHOWN and random.random() < _WITHHELD
                listed = others if withheld else own + others
                yield _item(gloss.text, synset.lang, word, listed, NONE if withheld else synset.id)
            elif not own and 1 < len(senses) <= _MOST_SENSES and word["score"] <= 1 - _LEAST_DOUBT:
                doubtful.append(_item(gloss.text, synset.lang, word, senses, None))
        yield from sorted(doubtful, key=lambda item: -item.doubt)[:1]


def _unlike(kb: KnowledgeBase, right: Meaning, senses: list[Meaning]) -> list[Meaning]:
    """A control must be fair, so its wrong senses are from other fields than its right one."""

    def field(sense: Meaning) -> list[str]:
        return kb.store.values(sense["id"], "shinar:lexicographerFile") or [sense["id"]]

    return [each for each in senses if field(each) != field(right)]


def _item(text: str, lang: str, word: Annotation, senses: list[Meaning], known: str | None) -> Item:
    senses = senses[:_SENSES_SHOWN]
    shown = {
        "text": text,
        "start": word["start"],
        "end": word["end"],
        "senses": [{"label": each["label"], "gloss": each["gloss"]} for each in senses],
    }
    value, ids = f"{word['start']} {word['end']} {text}", [each["id"] for each in senses]
    return Item(SENSE, value, shown, lang, doubt=1 - word["score"], known=known, senses=ids)
