"""What the votes come to, for the operator: proposed corrections, and tagged sentences."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from shinar.release.corrections import Correction, Hypernym, Pair, Picture, Sense, append_corrections
from shinar.release.errors import InputError, NotFoundError
from shinar.release.home import Home
from shinar.server.game.ballots import FILE, Ballots, Row
from shinar.server.game.items import HYPERNYM, MERGE, NO, NONE, PASS, PICTURE, SENSE, WORD, YES, Json
from shinar.server.game.tally import Tally, change, recount, set_open, skill

# By the kind of fact and the answer that won. A borrowed picture or member that players accept is not proposed.
_TABLES = {
    (WORD, NO): "wrong_sense",
    (WORD, YES): "add_sense",
    (HYPERNYM, NO): "wrong_hypernym",
    (HYPERNYM, YES): "add_hypernym",
    (PICTURE, NO): "wrong_picture",
    (MERGE, NO): "separate",
}


class Proposal(NamedTuple):
    table: str
    item: Row
    tally: Tally

    @property
    def number(self) -> int:
        return int(self.item["id"])

    @property
    def correction(self) -> Correction:
        concept, kind, lang, value = (self.item[name] for name in ("concept", "kind", "lang", "value"))
        note = f"{self.item['concept_label']}: {self.tally.agree} votes to {self.tally.disagree}"
        if kind == WORD:
            return Sense(concept, lang, value, source="players", note=note)
        if kind == MERGE:
            return Pair((concept, value), source="players", note=note)
        return (Hypernym if kind == HYPERNYM else Picture)(concept, value, source="players", note=note)

    def to_dict(self) -> Json:
        told = {name: self.item[name] for name in ("concept", "concept_label", "gloss", "lang", "value", "label")}
        votes = {"agree": self.tally.agree, "disagree": self.tally.disagree}
        return {"number": self.number, "correction": self.table, **told, **votes}


class Review:
    """It counts every vote afresh, and puts back in play what is no longer decided. A server may be running."""

    def __init__(self, home: Home) -> None:
        if not (home.folder / FILE).exists():
            raise NotFoundError(f"There are no votes in {home.folder}. Run `shinar serve --game` to gather some.")
        self._home, self._ballots = home, Ballots(home.folder)
        self._recount()

    def close(self) -> None:
        self._ballots.close()

    def _recount(self) -> None:
        with self._ballots.reading() as db:
            self.counted = recount(db)
        with self._ballots.writing() as db:
            for item, tally in self.counted:
                if tally.open != item["open"] and not item["review"]:
                    set_open(db, item["id"], tally.open)

    def summary(self) -> dict[str, int]:
        with self._ballots.reading() as db:
            players = db.execute("SELECT * FROM players").fetchall()
            votes = db.execute("SELECT count(*) FROM votes WHERE answer != ?", (PASS,)).fetchone()[0]
        return {
            "players": len(players),
            "reliable": sum(bool(skill(each, WORD) or skill(each, SENSE)) for each in players),
            "votes": votes,
            "decided": sum(tally.decided for _, tally in self.counted),
            "open": sum(tally.open for _, tally in self.counted),
            "contested": sum(not (tally.open or tally.decided) for _, tally in self.counted),
        }

    def proposals(self) -> list[Proposal]:
        """Where the players disagree with the release, and the operator has not yet spoken. Surest first."""
        found = [
            Proposal(table, item, tally)
            for item, tally in self.counted
            if tally.decided and not item["review"] and tally.leader == change(item)
            if (table := _TABLES.get((item["kind"], str(tally.leader))))
        ]
        return sorted(found, key=lambda each: -each.tally.margin)

    def choose(self, numbers: Sequence[int]) -> list[Proposal]:
        waiting = {each.number: each for each in self.proposals()}
        if unknown := [number for number in numbers if number not in waiting]:
            raise InputError(f"No proposal {unknown[0]} is waiting. `shinar votes` lists those that are.")
        return [waiting[number] for number in dict.fromkeys(numbers)]

    def settle(self, proposals: Sequence[Proposal], *, accept: bool) -> None:
        """The file is written first: if the rest fails, accepting again adds nothing twice."""
        with self._ballots.writing() as db:
            if accept and proposals:
                append_corrections(self._home.corrections, [(each.table, each.correction) for each in proposals])
            review = "accepted" if accept else "rejected"
            db.executemany("UPDATE items SET review = ? WHERE id = ?", [(review, each.number) for each in proposals])

    def ban(self, nickname: str, *, banned: bool) -> int:
        """The number of players who have the nickname."""
        with self._ballots.writing() as db:
            count = db.execute("UPDATE players SET banned = ? WHERE nickname = ?", (banned, nickname)).rowcount
        if not count:
            raise NotFoundError(f"No player has the nickname {nickname!r}.")
        self._recount()
        return count

    def corpus(self) -> list[Json]:
        """Each sentence that has a decided word, as `shinar evaluate` reads it."""
        spans = defaultdict(list)
        for item, tally in self.counted:
            if item["kind"] == SENSE and tally.decided and tally.leader != NONE:
                start, end, text = item["value"].split(" ", 2)
                votes = {"agree": tally.agree, "disagree": tally.disagree}
                spans[item["lang"], text].append({"start": int(start), "end": int(end), "id": tally.leader, **votes})
        return [
            {"text": text, "lang": lang, "spans": sorted(found, key=lambda span: span["start"])}
            for (lang, text), found in sorted(spans.items())
        ]
