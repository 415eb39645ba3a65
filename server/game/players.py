"""Anonymous players, each known by a token, and the limits on how fast they may come and ask."""

import hashlib
import math
import secrets
import threading
import time
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.exceptions import HTTPException, TooManyRequests

from shinar.release.errors import InputError, RefusedError, ShinarError
from shinar.release.settings import Limits
from shinar.server.game.ballots import Ballots, Database, Row

LONGEST_NICKNAME = 24
_MINUTE = 60
# Persian and the Indic scripts are spelt with them.
_JOINERS = "\u200c\u200d"


class Players:
    def __init__(self, ballots: Ballots, limits: Limits) -> None:
        self._ballots, self._limits = ballots, limits
        self._counting = threading.Lock()
        self._minute_began = 0.0
        # By a hash of the address, in memory only.
        self._arrivals = Counter[int]()

    def enrol(self, nickname: str, address: str) -> str:
        """A new player's token."""
        with self._counting:
            if (now := time.time()) - self._minute_began >= _MINUTE:
                self._minute_began, self._arrivals = now, Counter()
            self._arrivals[hash(address)] += 1
            if self._arrivals[hash(address)] > self._limits.game_players:
                raise self._too_many("game_players", self._minute_began)
        token = secrets.token_urlsafe(24)
        with self._ballots.writing() as db:
            db.execute("INSERT INTO players (token, nickname) VALUES (?, ?)", (_digest(token), nickname))
        return token

    @contextmanager
    def acting(self, token: str) -> Iterator[tuple[Database, Row]]:
        """A transaction for one of a player's requests. One that is refused still counts towards the limit."""
        # A flood is turned away before it can keep writers waiting.
        with self._ballots.reading() as db:
            self._admit(db, token)
        refusal = None
        with self._ballots.writing() as db:
            player = self._admit(db, token)
            db.execute(
                """UPDATE players SET requests = iif(minute_began > ?1, requests + 1, 1),
                minute_began = iif(minute_began > ?1, minute_began, ?2) WHERE id = ?3""",
                (time.time() - _MINUTE, time.time(), player["id"]),
            )
            db.execute("SAVEPOINT request")
            try:
                yield db, player
            except (ShinarError, HTTPException) as error:
                db.execute("ROLLBACK TO request")
                refusal = error
        if refusal:
            raise refusal

    def _admit(self, db: Database, token: str) -> Row:
        player: Row | None = db.execute("SELECT * FROM players WHERE token = ?", (_digest(token),)).fetchone()
        if player is None:
            raise RefusedError("No player has that token. Get one from /api/game/players.")
        if player["requests"] >= self._limits.game_requests and time.time() - player["minute_began"] < _MINUTE:
            raise self._too_many("game_requests", player["minute_began"])
        return player

    def _too_many(self, limit: str, began: float) -> TooManyRequests:
        wait = max(1, math.ceil(began + _MINUTE - time.time()))
        return TooManyRequests(f"That is over {self._limits.cite(limit)} a minute. Wait {wait} s.", retry_after=wait)


def tidy_nickname(given: str) -> str:
    """It is kept as typed, but for what could move a terminal's cursor or turn a line of text round."""
    nickname = " ".join(unicodedata.normalize("NFC", given).split())
    if len(nickname) > LONGEST_NICKNAME:
        raise InputError(f"A nickname has at most {LONGEST_NICKNAME} characters.")
    if any(unicodedata.category(each) in ("Cc", "Cf") and each not in _JOINERS for each in nickname):
        raise InputError("A nickname cannot have control or formatting characters.")
    return nickname


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
