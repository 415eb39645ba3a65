"""An invented lexicon with planted mistakes, and simulated players who see only what the API shows."""

import http.client
import json
import sqlite3
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import product
from random import Random
from urllib.parse import urlsplit

import psutil
from lexicon import write_wordnet
from running import run

from shinar.release.home import Home
from shinar.server.game.review import Review

UNLIMITED = {"SHINAR_GAME_REQUESTS": "1000000", "SHINAR_GAME_PLAYERS": "1000000"}
_FAMILIES = 12


class World:
    """Each concept has a glossary's three words and one broader term. A tenth of those facts are wrong."""

    def __init__(self, facts, seed=0):
        random, size = Random(seed), facts // 4
        syllables = ["".join(pair) for pair in product("bdgklmnprtvz", "aiou")]
        fresh = iter(random.sample(["".join(each) for each in product(syllables, repeat=3)], 8 * size + 99))
        heads = [(f"{n + 1:08}n", next(fresh)) for n in range(2 * _FAMILIES)]
        genera, families = heads[:_FAMILIES], heads[_FAMILIES:]
        pointers = {"00000001n": "~ 00000004n", "00000004n": "@ 00000001n"}
        self.synsets = [(id, 3, name, pointers.get(id, ""), f"the class called {name}") for id, name in heads]
        self.synsets += [(f"00000001{pos}", 0, next(fresh), "", "a filler") for pos in "var"]
        self.true, self.facts, self.senses, self.ids, self.glosses = set(), {}, {}, {}, {}
        labels, homonyms = [next(fresh) for _ in range(size)], [next(fresh) for _ in range(size // 2)]
        words = [[next(fresh) for _ in range(4)] for _ in range(size)]
        planted = set(random.sample(range(facts), facts // 10))
        self.rows = ["id,term,broader"]
        for n, label in enumerate(labels):
            (genus_id, genus), (family, wrong_family) = random.choice(genera), random.sample(families, 2)
            synonym, own, other = words[n][3], homonyms[n // 2], (n + 7) % size
            self.ids[label] = id = f"wn:{n + 100:08}n"
            self.glosses[label] = gloss = f"a {genus} that goes {next(fresh)}"
            example = f"the {own} met a {homonyms[other // 2]}"
            self.senses |= {(example, 4): label, (example, 17): labels[other]}
            self.synsets.append((id[3:], 6, f"{label}:9 {synonym}:5 {own}", f"@ {genus_id}", f'{gloss}; "{example}"'))
            self.true |= {(label, text) for text in (*words[n], own, genus, family[1], gloss)}
            for k in range(3):
                word = words[other][k] if 4 * n + k in planted else words[n][k]
                self.facts[label, word] = 4 * n + k not in planted
                self.rows.append(f"{id},{word},")
            broader = wrong_family if 4 * n + 3 in planted else family
            self.facts[label, broader[1]] = broader is family
            self.rows[-1] += f"wn:{broader[0]}"
        self.hard = set(random.sample(sorted(self.facts), facts // 10))

    def build(self, folder, *options):
        write_wordnet(folder / "wordnet", self.synsets)
        (folder / "terms.csv").write_text("\n".join(self.rows))
        sources = [f"--source=wordnet={folder / 'wordnet'}", f"--source=glossary={folder / 'terms.csv'}"]
        run("build", "--kb", folder / "kb", "--preset", "none", "--encoder", "none", *sources, *options)
        return folder / "kb"

    def answer(self, concept, item):
        if item["kind"] == "sense":
            gloss = self.glosses[self.senses[item["text"], item["start"]]]
            return next((sense["answer"] for sense in item["senses"] if sense["gloss"] == gloss), "none")
        label = concept["label"]
        if item["kind"] == "picture":
            return "yes" if label in item["image"].lower() else "no"
        return "yes" if (label, item["text"].lower()) in self.true or label == item["text"].lower() else "no"

    def held(self, kb):
        """Which of the glossary's facts a knowledge base has."""
        names = {}
        for label, id in self.ids.items():
            synset = kb.synset(id)
            names[label] = {*synset.lemmas(), *(each.label() for each in synset.hypernyms())}
        return {(label, text) for label, text in self.facts if text in names[label]}


class Player:
    """Of ten, six are careful, three answer at random, and one gives the wrong answer on purpose."""

    def __init__(self, world, number, seed=0):
        self.world, self.random = world, Random(f"{seed} {number}")
        self.nature = (["careful"] * 6 + ["random"] * 3 + ["adversarial"])[number % 10]
        self.accuracy = self.random.uniform(0.85, 0.97)

    def answer(self, concept, item):
        right = self.world.answer(concept, item)
        answers = [*(sense["answer"] for sense in item["senses"]), "none"] if "senses" in item else ["yes", "no"]
        if self.nature == "random":
            return self.random.choice(answers)
        # A tenth of the facts are hard for everyone, and no control is.
        accuracy = 0.65 if concept and (concept["label"], item.get("text")) in self.world.hard else self.accuracy
        if (self.random.random() < accuracy) == (self.nature == "careful"):
            return right
        return self.random.choice([each for each in answers if each != right])


def client(url):
    """A function from a route and its fields to the status and the answer, over one connection."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)

    def post(route, **fields):
        connection.request("POST", f"/api/game/{route}", json.dumps(fields).encode())
        response = connection.getresponse()
        return response.status, json.loads(response.read())

    post.close = connection.close
    return post


def play(post, player, acknowledged, round="validation", kinds=("word", "hypernym")):
    """Until nothing is left. Each answer that the server takes is noted with its latency and verdict."""
    token = post("players", nickname=player.nature)[1]["player"]
    while (dealt := post("rounds", player=token, round=round, kinds=kinds))[0] != 404:
        assert dealt[0] in (200, 503), dealt
        for place, item in enumerate(dealt[1].get("items", ())):
            began = time.monotonic()
            answer = player.answer(dealt[1]["concept"], item)
            status, result = post("answers", player=token, ticket=item["ticket"], answer=answer)
            assert status == 200, result
            noted = {"player": token, "answer": answer, "place": place, "seconds": time.monotonic() - began}
            acknowledged.append(noted | item | result)


def crowd_plays(url, players, acknowledged, **options):
    """All at once. Returns the error that stopped each, or None."""

    def one(player):
        with closing(client(url)) as post:
            play(post, player, acknowledged, **options)

    with ThreadPoolExecutor(len(players)) as pool:
        return [each.exception() for each in [pool.submit(one, player) for player in players]]


def kill_under_load(process, url, players, votes):
    """Kill a server and its workers outright once it has taken some votes. Returns those that it acknowledged."""
    acknowledged, family = [], [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    errors = []
    crowd = threading.Thread(target=lambda: errors.extend(crowd_plays(url, players, acknowledged)))
    crowd.start()
    while len(acknowledged) < votes and crowd.is_alive():
        time.sleep(0.005)
    for member in family:
        member.kill()
    crowd.join()
    assert all(isinstance(error, OSError | http.client.HTTPException) for error in errors), errors
    return acknowledged


def lost(home, acknowledged):
    with closing(sqlite3.connect(home / "votes.sqlite")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        kept = dict(db.execute("SELECT ticket, answer FROM tickets JOIN votes USING (item, player)"))
    return [each for each in acknowledged if kept.get(each["ticket"]) != each["answer"]]


def decisions(home, world):
    """For each decided fact of the glossary: the weighted answer, and the count of all its votes."""
    with closing(Review(Home(home))) as review, closing(sqlite3.connect(home / "votes.sqlite")) as db:
        cast = defaultdict(Counter)
        for item, answer in db.execute("SELECT item, answer FROM votes"):
            cast[item][answer] += 1
        return {
            fact: (tally.leader == "yes", cast[item["id"]])
            for item, tally in review.counted
            if tally.decided and (fact := (item["concept_label"], item["label"])) in world.facts
        }


def accuracies(world, decided):
    """Of the weighted votes, and of a plain majority of the same votes, where a tie is half right."""
    weighted = plain = 0
    for fact, (accepted, cast) in decided.items():
        weighted += accepted == world.facts[fact]
        plain += 0.5 if cast["yes"] == cast["no"] else (cast["yes"] > cast["no"]) == world.facts[fact]
    return weighted / len(decided), plain / len(decided)
