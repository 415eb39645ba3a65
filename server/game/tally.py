"""Each player's reliability, from the controls, and what the weighted votes decide."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from shinar.server.game.ballots import Database, Row
from shinar.server.game.items import NO, PASS, SENSE, YES

# Controls are easier than questions, so nobody is trusted more than this: right nine times in ten.
MOST_SKILL = 0.8
_LEAST_SKILL = 0.25
# The odds of the leading answer over the next, and the weighted voters for it, that decide an item.
_ODDS, QUORUM = 200, 3
# The release is usually right, so it takes more to overturn it.
_ODDS_TO_CHANGE = 3000
# If this many cannot agree, more will not.
_ENOUGH = 20
# Of a sentence's two to four answers.
_SENSE_CHANCE = 1 / 3


class Tally(NamedTuple):
    leader: str | None
    decided: bool
    # The votes that have weight.
    agree: int
    disagree: int
    # The log odds of the leader over the next answer.
    margin: float

    @property
    def open(self) -> bool:
        return not self.decided and self.agree + self.disagree < _ENOUGH


def skill(player: Row, kind: str) -> float:
    """The share of a player's answers that are informed and not guessed, less one standard error.

    For facts that is Youden's index, which is 0 for someone who always says yes. A liar's is 0 too, not negative:
    turning lies round would hand the liar a vote.
    """

    def rate(name: str) -> tuple[float, float]:
        seen = player[f"{name}_seen"]
        mean = (player[f"{name}_right"] + 1) / (seen + 2)
        return mean, mean * (1 - mean) / (seen + 3)

    if kind == SENSE:
        right, variance = rate("sense")
        found = (right - math.sqrt(variance) - _SENSE_CHANCE) / (1 - _SENSE_CHANCE)
        enough = player["sense_seen"] >= 5
    else:
        (sensitivity, a), (specificity, b) = rate("yes"), rate("no")
        found = sensitivity + specificity - 1 - math.sqrt(a + b)
        enough = min(player["yes_seen"], player["no_seen"]) >= 3
    return min(found, MOST_SKILL) if enough and found >= _LEAST_SKILL and not player["banned"] else 0


def weigh(votes: Iterable[tuple[str, float]], change: str | None = None) -> Tally:
    """From answers and their voters' skills. `change` is the answer that would correct the release.

    A vote's weight is the log odds that it is right, of two answers.
    """
    weights, heads = defaultdict[str, float](float), Counter[str]()
    for answer, informed in votes:
        if informed:
            weights[answer] += math.log((1 + informed) / (1 - informed))
            heads[answer] += 1
    if not weights:
        return Tally(None, False, 0, 0, 0)
    leader, *rest = sorted(weights, key=lambda answer: -weights[answer])
    margin = weights[leader] - (weights[rest[0]] if rest else 0)
    decided = margin >= math.log(_ODDS_TO_CHANGE if leader == change else _ODDS) and heads[leader] >= QUORUM
    return Tally(leader, decided, heads[leader], heads.total() - heads[leader], margin)


def change(item: Row) -> str | None:
    return None if item["kind"] == SENSE else NO if item["held"] else YES


def tally(db: Database, item: Row) -> Tally:
    query = "SELECT answer, players.* FROM votes JOIN players ON id = player WHERE item = ? AND answer != ?"
    votes = db.execute(query, (item["id"], PASS))
    return weigh(((vote["answer"], skill(vote, item["kind"])) for vote in votes), change(item))


def set_open(db: Database, item: int, is_open: bool) -> None:
    db.execute("UPDATE items SET open = ?, known = NULL WHERE id = ?", (is_open, item))
    db.execute("UPDATE stock SET state = ? WHERE item = ?", ("open" if is_open else "closed", item))


def recount(db: Database) -> list[tuple[Row, Tally]]:
    """Every question that has votes, by today's reliabilities: a player who has turned bad loses old votes too."""
    players = db.execute("SELECT * FROM players").fetchall()
    skills = {(each["id"], kind == SENSE): skill(each, kind) for each in players for kind in (SENSE, "")}
    votes = defaultdict(list)
    for item, kind, player, answer in db.execute(
        "SELECT item, kind, player, answer FROM votes JOIN items ON id = item WHERE known IS NULL AND answer != ?",
        (PASS,),
    ):
        votes[item].append((answer, skills[player, kind == SENSE]))
    items = db.execute("SELECT * FROM items WHERE known IS NULL ORDER BY id")
    return [(item, weigh(votes[item["id"]], change(item))) for item in items if item["id"] in votes]
