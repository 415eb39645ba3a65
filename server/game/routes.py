"""The vote platform's API, and the game's page."""

import codecs
import threading
import time
from pathlib import Path
from random import Random
from typing import TypeVar

import msgspec
from flask import Blueprint, Flask, Response, current_app, request
from werkzeug.exceptions import TooManyRequests

from shinar.disambiguation.request import parse_choice
from shinar.ontology.languages import language_name
from shinar.release.errors import BusyError, InputError, NotFoundError, TooLargeError
from shinar.release.settings import Limits
from shinar.server.current import current_kb
from shinar.server.game.ballots import Ballots, Database
from shinar.server.game.dealer import TICKET_SECONDS, Dealer
from shinar.server.game.items import FACTS, ROUNDS, SENSE, VALIDATION
from shinar.server.game.players import LONGEST_NICKNAME, Players, tidy_nickname
from shinar.server.game.stock import restock
from shinar.server.game.tally import MOST_SKILL, skill
from shinar.server.game.voting import LIVES, vote
from shinar.server.responses import json_response, page

blueprint = Blueprint("game", __name__)

_LONGEST_BODY = 4096
_SEARCH_SECONDS = 2
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; form-action 'none'; "
    "img-src 'self' https://*.wikimedia.org https://*.wikipedia.org"
)


class _Joining(msgspec.Struct, forbid_unknown_fields=True):
    nickname: str = ""


class _Starting(msgspec.Struct, forbid_unknown_fields=True):
    player: str
    nickname: str | None = None


class _Asking(msgspec.Struct, forbid_unknown_fields=True):
    player: str
    lang: str = "en"
    round: str = VALIDATION
    kinds: list[str] = []


class _Answering(msgspec.Struct, forbid_unknown_fields=True):
    player: str
    ticket: str
    answer: str


Body = TypeVar("Body", bound=msgspec.Struct)


class Platform:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self.ballots = Ballots(folder)
        self.players = Players(self.ballots, limits)
        self.stocking = threading.Lock()
        self.random = Random()


def add_game(app: Flask, folder: Path, limits: Limits) -> None:
    app.extensions["game"] = Platform(folder, limits)
    app.register_blueprint(blueprint)


def _platform() -> Platform:
    platform: Platform = current_app.extensions["game"]
    return platform


def _body(shape: type[Body]) -> Body:
    content = request.stream.read(_LONGEST_BODY + 1)
    if len(content) > _LONGEST_BODY:
        raise TooLargeError(f"A request to the game has at most {_LONGEST_BODY:,} bytes.")
    try:
        return msgspec.json.decode(content.removeprefix(codecs.BOM_UTF8) or b"{}", type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{error}. Send a JSON object with: {', '.join(shape.__struct_fields__)}.") from error


@blueprint.errorhandler(TooManyRequests)
def _flood(error: TooManyRequests) -> Response:
    response = json_response({"error": error.description}, 429)
    response.headers["Retry-After"] = str(error.retry_after)
    return response


@blueprint.get("/game")
def game() -> Response:
    response = page("game.html", longest_nickname=LONGEST_NICKNAME)
    response.headers["Content-Security-Policy"] = _POLICY
    return response


@blueprint.get("/api/game")
def about() -> Response:
    with _platform().ballots.reading() as db:
        best = db.execute(
            "SELECT nickname, best AS score FROM players WHERE best > 0 AND NOT banned ORDER BY best DESC LIMIT 10"
        ).fetchall()
    languages = {tag: language_name(tag) for tag in current_kb().languages}
    return json_response({"languages": languages, "scores": list(map(dict, best))})


@blueprint.post("/api/game/players")
def join() -> Response:
    nickname = tidy_nickname(_body(_Joining).nickname)
    return json_response({"player": _platform().players.enrol(nickname, request.remote_addr or "")}, 201)


@blueprint.post("/api/game/runs")
def start() -> Response:
    body = _body(_Starting)
    with _platform().players.acting(body.player) as (db, player):
        nickname = player["nickname"] if body.nickname is None or player["banned"] else tidy_nickname(body.nickname)
        db.execute(
            "UPDATE players SET score = 0, streak = 0, lives = ?, nickname = ? WHERE id = ?",
            (LIVES, nickname, player["id"]),
        )
    reliability = round(skill(player, "") / MOST_SKILL, 2)
    return json_response({"nickname": nickname, "lives": LIVES, "best": player["best"], "reliability": reliability})


@blueprint.post("/api/game/rounds")
def deal() -> Response:
    body, kb, platform = _body(_Asking), current_kb(), _platform()
    lang, round = kb.index.language(body.lang), parse_choice("round", body.round, ROUNDS) or VALIDATION
    chosen = {parse_choice("kind", kind, FACTS) for kind in body.kinds} - {None}
    kinds = [kind for kind in FACTS if kind in chosen or not chosen] if round == VALIDATION else [SENSE]

    def dealer(db: Database, player: int) -> Dealer:
        query = "SELECT max(id) FROM shelves WHERE (release, lang, round) = (?, ?, ?)"
        return Dealer(db, db.execute(query, (kb.release, lang, round)).fetchone()[0], player, kinds, platform.random)

    def running_low() -> bool:
        with platform.ballots.reading() as db:
            return dealer(db, player["id"]).running_low

    with platform.players.acting(body.player) as (db, player):
        db.execute("DELETE FROM tickets WHERE dealt < ?", (time.time() - TICKET_SECONDS,))
        dealt = None if (ready := dealer(db, player["id"])).running_low else ready.deal()
    more, deadline = True, time.monotonic() + _SEARCH_SECONDS
    if dealt is None:
        # Votes go on while one thread searches the release.
        if platform.stocking.acquire(timeout=_SEARCH_SECONDS):
            try:
                while more and running_low() and time.monotonic() < deadline:
                    more = restock(platform.ballots, kb, lang, round)
            finally:
                platform.stocking.release()
        with platform.ballots.writing() as db:
            dealt = dealer(db, player["id"]).deal()
    if dealt:
        return json_response({"round": round, "lang": lang, **dealt})
    if more:
        raise BusyError(f"No {round} item in {language_name(lang)} has turned up yet. Ask again to search further.")
    raise NotFoundError(f"There is no {round} item left for this player in {language_name(lang)}.")


@blueprint.post("/api/game/answers")
def answer() -> Response:
    body = _body(_Answering)
    with _platform().players.acting(body.player) as (db, player):
        result = vote(db, player, body.ticket, body.answer)
    return json_response(result)
