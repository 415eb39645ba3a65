"""Goes through a release's synsets, best known first, and stocks their items as players need them."""

from functools import lru_cache
from pathlib import Path
from random import Random

import msgspec
import numpy as np

from shinar.api import KnowledgeBase, Synset
from shinar.release.arrays import Array, load_array
from shinar.server.game.ballots import Ballots, Database
from shinar.server.game.decoys import decoys
from shinar.server.game.facts import Facts
from shinar.server.game.items import VALIDATION, Item, Topic
from shinar.server.game.sentences import sentence_items

_BATCH, _DONORS, _NEIGHBOURS = 32, 400, 1500
# One verb or adjective comes for every four nouns, and so on. The last is for named entities.
_STRIDES = (1, 4, 4, 20, 2)


def restock(ballots: Ballots, kb: KnowledgeBase, lang: str, round: str) -> bool:
    """Stock the next batch, or return False at the end. Two processes may both do one, to the same effect."""
    shelf = (kb.release, lang, round)
    with ballots.reading() as db:
        row = db.execute("SELECT id, scanned FROM shelves WHERE (release, lang, round) = (?, ?, ?)", shelf).fetchone()
        secret = db.execute("SELECT secret FROM about").fetchone()[0]
    start = row["scanned"] if row else 0
    order = _order(kb.export, len(kb.index.ids), len(kb.languages), kb.languages.index(lang))
    end = min(start + _BATCH, len(order))
    if start >= end:
        return False
    numbers, random = order[start:end].tolist(), Random(f"{secret} {start}")
    if round == VALIDATION:
        # Decoys are about as well known as the facts that they hide among.
        near = order[max(0, start - _NEIGHBOURS) : end + _NEIGHBOURS].tolist()
        topics = _facts(kb, numbers, random.sample(near, min(len(near), _DONORS)), lang, random)
    else:
        items = [item for number in numbers for item in sentence_items(kb, Synset(kb, number, lang), random)]
        topics = [Topic("", [""], {}, items)]
    with ballots.writing() as db:
        db.execute("DELETE FROM shelves WHERE release < ?", (kb.release,))
        (number,) = db.execute(
            """INSERT INTO shelves (release, lang, round, scanned) VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET scanned = max(scanned, excluded.scanned) RETURNING id""",
            (*shelf, end),
        ).fetchone()
        for topic in topics:
            for item in topic.items:
                _shelve(db, number, topic, item)
    return True


@lru_cache(16)
def _order(export: Path, synsets: int, languages: int, language: int) -> Array:
    """The synsets that the language names. One that is much used, and named in many languages, is known to all."""
    synset, spoken = np.divmod(load_array(export, "lemmas.keys"), languages)
    fame = np.bincount(synset, minlength=synsets) * load_array(export, "synsets.uses") ** 0.1
    named = synset[spoken == language]
    named = named[np.argsort(-fame[named], kind="stable")]
    group = np.where(
        load_array(export, "synsets.entity")[named], -1, load_array(export, "synsets.pos")[named].astype(int)
    )
    turn = np.empty(len(named))
    for each in np.unique(group):
        turn[group == each] = np.arange(1, 1 + (group == each).sum()) * _STRIDES[each]
    order: Array = named[np.argsort(turn, kind="stable")].astype(np.int32)
    return order


def _facts(kb: KnowledgeBase, numbers: list[int], others: list[int], lang: str, random: Random) -> list[Topic]:
    batch, donors = (
        [facts for number in some if (facts := Facts(kb, number, lang, random)).playable] for some in (numbers, others)
    )
    return [
        Topic(facts.synset.id, facts.synset.members(), facts.shown, facts.items + decoys(kb, facts, donors, random))
        for facts in batch
    ]


def _shelve(db: Database, shelf: int, topic: Topic, item: Item) -> None:
    """An item keeps its votes when a later build gives its synset another member's id."""
    marks = ", ".join("?" * len(topic.members))
    had = db.execute(
        f"""UPDATE items SET known = iif(held = ?, known, NULL), held = ?
        WHERE concept IN ({marks}) AND kind = ? AND lang = ? AND value = ? RETURNING id, known, open""",
        (item.held, item.held, *topic.members, item.kind, item.lang, item.value),
    ).fetchall()
    if not had:
        label = item.shown.get("text") or item.shown.get("detail") or item.value
        had = db.execute(
            """INSERT INTO items (concept, kind, lang, value, held, known, concept_label, gloss, label)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id, known, open""",
            (topic.id, item.kind, item.lang, item.value, item.held, item.known, *_caption(topic), label),
        ).fetchall()
    number, known, is_open = had[0]
    # A sentence that was a control may now list other senses.
    if known is None or not item.senses or known == item.known:
        card = msgspec.json.encode({"concept": topic.shown or None, "item": item.shown, "senses": item.senses})
        db.execute(
            "INSERT OR IGNORE INTO stock VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                shelf,
                number,
                topic.id,
                item.kind,
                "control" if known else "open" if is_open else "closed",
                item.doubt,
                card,
            ),
        )


def _caption(topic: Topic) -> tuple[str, str]:
    return topic.shown.get("label", ""), topic.shown.get("gloss", "")
