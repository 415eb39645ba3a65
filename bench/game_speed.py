"""CPU time of the vote platform's requests on real data: python bench/game_speed.py KB [LANG...]"""

import shutil
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from measure import report

import shinar
from shinar.server.app import create_app

ROUNDS = 150


def measure(folder: Path, languages: list[str]) -> None:
    client = create_app(folder, shinar.Limits(game_requests=10**6), game=True).test_client()
    spent = defaultdict(list)

    def post(route: str, **fields: str) -> dict:
        began = time.process_time()
        answer = client.post(f"/api/game/{route}", json=fields).json
        spent[route].append(1000 * (time.process_time() - began))
        return answer

    player = post("players")["player"]
    for lang in languages:
        for round in ("validation", "disambiguation"):
            spent.clear()
            for _ in range(ROUNDS):
                for item in post("rounds", player=player, lang=lang, round=round)["items"]:
                    post("answers", player=player, ticket=item["ticket"], answer="none" if "senses" in item else "no")
            first, *rest = spent["rounds"]
            times = {"first": first, "median": np.median(rest), "mean": np.mean(rest), "slowest": max(rest)}
            report(f"{lang} {round}, ms", **times, answer=np.median(spent["answers"]))


if __name__ == "__main__":
    kb = Path(sys.argv[1]).absolute()
    # These votes must not join the real ones.
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "releases").symlink_to(kb / "releases")
        shutil.copy(kb / "current", scratch)
        measure(Path(scratch), sys.argv[2:] or ["en", "it"])
