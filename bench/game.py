"""The vote platform, with simulated players: python bench/game.py EMPTY_FOLDER [SEED]"""

import shutil
import sys
import time
from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np
import psutil
from measure import report

import shinar

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
import crowd
from running import run, server_process

FACTS, PLAYERS, KILLS = 2000, 100, 3
OPTIONS = ("--game", "--workers", "4")


def planted(home: Path, world: crowd.World, players: list[crowd.Player]) -> None:
    answers: list[dict] = []
    with server_process(home, *OPTIONS, **crowd.UNLIMITED) as (process, url):
        began = time.monotonic()
        errors = [error for error in crowd.crowd_plays(url, players, answers) if error]
        seconds = time.monotonic() - began
        cpu = sum(sum(each.cpu_times()[:2]) for each in psutil.Process(process.pid).children(recursive=True))
    if errors:
        raise errors[0]
    median, slow = np.percentile([1000 * each["seconds"] for each in answers], [50, 99])
    report("load", answers=len(answers), per_second=len(answers) / seconds, median_ms=median, p99_ms=slow)
    report("server, with its start and the dealing", cpu_ms_per_answer=1000 * cpu / len(answers))
    for field in ("kind", "place"):
        groups = defaultdict(list)
        for each in answers:
            groups[str(each[field])].append("expected" in each)
        report(f"controls by {field}, percent", **{key: 100 * np.mean(found) for key, found in sorted(groups.items())})

    decided = crowd.decisions(home, world)
    weighted, plain = crowd.accuracies(world, decided)
    votes = np.mean([cast.total() for _, cast in decided.values()])
    report("decided", facts=len(decided), votes_each=votes, weighted=100 * weighted, plain_majority=100 * plain)
    panel = int(np.ceil(votes)) | 1
    report("a fresh panel's majority", voters=panel, right=100 * majority(world, players, list(decided), panel))

    run("votes", "accept", "--all", "--kb", home)
    run("build", "--kb", home)
    with shinar.open(home) as kb:
        gone = set(world.facts) - world.held(kb)
    wrong = {fact for fact, true in world.facts.items() if not true}
    rejected = {fact for fact in wrong if not decided.get(fact, [True])[0]}
    counts = {"rejected": len(rejected), "of_those_gone": len(rejected & gone), "true_facts_lost": len(gone - wrong)}
    report("after a rebuild", planted=len(wrong), **counts)


def majority(world: crowd.World, players: list[crowd.Player], facts: list[tuple[str, str]], voters: int) -> float:
    """Voting on an item stops when the weights decide it, which might be unfair to a majority of the same votes."""
    random, right = Random(0), 0
    for label, text in facts:
        answers = [
            each.answer({"label": label}, {"kind": "word", "text": text}) for each in random.sample(players, voters)
        ]
        right += (2 * answers.count("yes") > voters) == world.facts[label, text]
    return right / len(facts)


def kills(home: Path, players: list[crowd.Player]) -> None:
    acknowledged = []
    for n in range(KILLS):
        with server_process(home, *OPTIONS, **crowd.UNLIMITED) as (process, url):
            acknowledged += crowd.kill_under_load(process, url, players, 1000 + 337 * n)
    report("killed", times=KILLS, acknowledged=len(acknowledged), lost=len(crowd.lost(home, acknowledged)))


if __name__ == "__main__":
    folder, seed = Path(sys.argv[1]).absolute(), int([*sys.argv, 0][2])
    world = crowd.World(FACTS, seed)
    players = [crowd.Player(world, number, seed) for number in range(PLAYERS)]
    home = world.build(folder)
    kills(shutil.copytree(home, folder / "killed"), players)
    planted(home, world, players)
