"""Takes an answer: the vote, the player's record on controls, the item's tally and the score."""

import time

import msgspec
from werkzeug.exceptions import Conflict

from shinar.release.errors import InputError, NotFoundError
from shinar.server.game.ballots import Database, Row
from shinar.server.game.dealer import TICKET_SECONDS
from shinar.server.game.items import PASS, SENSE, Json
from shinar.server.game.tally import set_open, skill, tally

LIVES, _MOST_LIVES, _STREAK_FOR_A_LIFE = 3, 5, 20
_STREAK_STEP, _MOST_MULTIPLIER = 5, 5
_POINTS = {"right": 20, "wrong": 0, "recorded": 20, "decided": 50, "passed": 0}
# A question that has begun to gather votes is finished before a new one is begun.
_URGENCY_OF_A_VOTE = 0.1


def vote(db: Database, player: Row, ticket: str, answer: str) -> Json:
    item = db.execute(
        "SELECT items.*, answers FROM tickets JOIN items ON id = item WHERE ticket = ? AND player = ? AND dealt > ?",
        (ticket, player["id"], time.time() - TICKET_SECONDS),
    ).fetchone()
    if item is None:
        raise NotFoundError("That ticket was not handed to this player in the last hour. Ask for a new round.")
    answers = msgspec.json.decode(item["answers"], type=dict[str, str])
    if (meant := answers.get(answer)) is None:
        raise InputError(f"This item's answer is one of: {', '.join(answers)}.")
    if not db.execute("INSERT OR IGNORE INTO votes VALUES (?, ?, ?)", (item["id"], player["id"], meant)).rowcount:
        raise Conflict("That ticket has been answered, and the first answer stands.")

    if meant == PASS:
        result: Json = {"verdict": "passed"}
    elif item["known"]:
        expected = next((sent for sent, means in answers.items() if means == item["known"]), None)
        result = {"verdict": _check(db, player, item, meant), "expected": expected}
    else:
        result = {"verdict": _count(db, player, item, meant)}
    return result | _score(db, player, result["verdict"], 2 if item["kind"] == SENSE else 1)


def _check(db: Database, player: Row, item: Row, meant: str) -> str:
    right, record = meant == item["known"], SENSE if item["kind"] == SENSE else item["known"]
    db.execute(
        f"UPDATE players SET {record}_seen = {record}_seen + 1, {record}_right = {record}_right + ? WHERE id = ?",
        (right, player["id"]),
    )
    # Controls are made automatically too. One that reliable players overrule becomes a question that they decided.
    if not right and (found := tally(db, item)).decided and found.leader == meant:
        set_open(db, item["id"], False)
    return "right" if right else "wrong"


def _count(db: Database, player: Row, item: Row, meant: str) -> str:
    if not item["open"]:
        return "recorded"
    found = tally(db, item)
    if not found.open:
        set_open(db, item["id"], False)
    elif skill(player, item["kind"]):
        db.execute("UPDATE stock SET urgency = urgency + ? WHERE item = ?", (_URGENCY_OF_A_VOTE, item["id"]))
    return "decided" if found.decided and found.leader == meant else "recorded"


def _score(db: Database, player: Row, verdict: str, factor: int) -> Json:
    """Only a run that has lives left scores. Votes count whether or not there is one."""
    score, streak, lives, points = player["score"], player["streak"], player["lives"], 0
    if lives:
        points = _POINTS[verdict] * factor * _multiplier(streak)
        score += points
        # Passing keeps the streak, so that it pays better than guessing.
        if verdict == "wrong":
            streak, lives = 0, lives - 1
        elif verdict != "passed":
            streak += 1
            lives = min(_MOST_LIVES, lives + (streak % _STREAK_FOR_A_LIFE == 0))
        db.execute(
            "UPDATE players SET score = ?1, streak = ?2, lives = ?3, best = max(best, ?1) WHERE id = ?4",
            (score, streak, lives, player["id"]),
        )
    return {"points": points, "score": score, "streak": streak, "multiplier": _multiplier(streak), "lives": lives}


def _multiplier(streak: int) -> int:
    return min(_MOST_MULTIPLIER, 1 + streak // _STREAK_STEP)
