"""Makes up a round for one player, of questions and controls that look alike."""

import secrets
import time
from collections.abc import Sequence
from random import Random

import msgspec

from shinar.server.game.ballots import Database, Row
from shinar.server.game.items import NO, NONE, PASS, SENSE, YES, Json

TICKET_SECONDS = 3600
_FACTS, _SENTENCES = 5, 3
# Each place is drawn by itself, so that the controls already met say nothing of the next item.
_CONTROLS = 0.45
# Some concepts have no sure fact of a kind, so whole rounds are about others that have.
_CONTROL_ROUNDS = 0.1
# Players who come at once are spread over this many of the most urgent questions.
_WINDOW = 40

_UNSEEN = """
    SELECT item, synset, stock.kind, known, card FROM stock {index} JOIN items ON id = item
    WHERE shelf = :shelf AND {condition}
        AND NOT EXISTS (SELECT 1 FROM votes WHERE votes.item = stock.item AND player = :player)
        AND NOT EXISTS (SELECT 1 FROM tickets WHERE tickets.item = stock.item AND player = :player)"""
_URGENT = _UNSEEN.format(index="INDEXED BY stock_by_urgency", condition="state = :state AND stock.kind = :kind")
_OF_SYNSET = _UNSEEN.format(index="INDEXED BY stock_by_synset", condition="synset = :synset AND state != 'closed'")


class Dealer:
    def __init__(self, db: Database, shelf: int, player: int, kinds: Sequence[str], random: Random) -> None:
        self._db, self._kinds, self._random = db, kinds, random
        self._whose = {"shelf": shelf, "player": player}
        self._questions = {kind: rows for kind in kinds if (rows := self._urgent("open", kind))}

    @property
    def running_low(self) -> bool:
        return sum(map(len, self._questions.values())) < _WINDOW // 4

    def deal(self) -> Json | None:
        """None if this player has had every question in stock."""
        if not self._questions:
            return None
        rows = self._sentences() if SENSE in self._kinds else self._facts()
        cards = [msgspec.json.decode(row["card"]) for row in rows]
        return {"concept": cards[0]["concept"], "items": list(map(self._ticket, rows, cards))}

    def _urgent(self, state: str, kind: str, condition: str = "") -> list[Row]:
        query = f"{_URGENT} {condition} ORDER BY urgency DESC, item LIMIT {_WINDOW}"
        return self._db.execute(query, self._whose | {"state": state, "kind": kind}).fetchall()

    def _shuffled(self, rows: list[Row]) -> list[Row]:
        return self._random.sample(rows, len(rows))

    def _sentences(self) -> list[Row]:
        questions, controls = self._shuffled(self._questions[SENSE]), self._shuffled(self._urgent("control", SENSE))
        piles = (controls if controls and self._random.random() < _CONTROLS else questions for _ in range(_SENTENCES))
        return [pile.pop() for pile in piles if pile]

    def _facts(self) -> list[Row]:
        lead = self._random.choice([row for rows in self._questions.values() for row in rows])
        if self._random.random() < _CONTROL_ROUNDS:
            lead = self._random.choice(self._urgent("control", lead["kind"], f"AND known = '{YES}'") or [lead])
        rows = self._db.execute(_OF_SYNSET, self._whose | {"synset": lead["synset"]}).fetchall()
        rows = self._shuffled([row for row in rows if row["kind"] in self._kinds])
        questions = sorted((row for row in rows if not row["known"]), key=lambda row: row["item"] != lead["item"])
        # A control is of the kind of the question whose place it takes, or the kind would give it away.
        kinds = [row["kind"] for row in questions] or [lead["kind"]]
        hand = []
        for _ in range(_FACTS):
            kind = questions[0]["kind"] if questions else self._random.choice(kinds)
            controls = [row for row in rows if row["known"] and row["kind"] == kind and row not in hand]
            if controls and (not questions or self._random.random() < _CONTROLS):
                wanted = self._random.choice((YES, NO))
                hand.append(min(controls, key=lambda row: row["known"] != wanted))
            elif questions:
                hand.append(questions.pop(0))
        return self._shuffled(hand)

    def _ticket(self, row: Row, card: Json) -> Json:
        shown, answers = card["item"], {YES: YES, NO: NO}
        if senses := card["senses"]:
            order = dict(zip("abc", self._random.sample(range(len(senses)), len(senses)), strict=False))
            shown["senses"] = [{"answer": letter, **shown["senses"][place]} for letter, place in order.items()]
            answers = {letter: senses[place] for letter, place in order.items()} | {NONE: NONE}
        ticket = secrets.token_urlsafe(12)
        self._db.execute(
            "INSERT INTO tickets VALUES (?, ?, ?, ?, ?)",
            (ticket, self._whose["player"], row["item"], msgspec.json.encode(answers | {PASS: PASS}), time.time()),
        )
        return {"ticket": ticket, "kind": row["kind"], **shown}
