"""The vote platform, and the loop back into the build."""

import json
import re
import secrets
import time

import crowd
import lexicon
import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st
from playing import PICTURED, WORLD, fresh_home, query
from running import refusal, run, server_process

import shinar
from shinar.release.corrections import Sense, append_corrections, load_corrections
from shinar.server.app import create_app
from shinar.server.game.tally import MOST_SKILL, QUORUM, skill, weigh


@pytest.fixture
def game_home(tmp_path_factory):
    return fresh_home(tmp_path_factory)


@pytest.fixture
def platform(game_home):
    """Gives a function like `crowd.client`'s, on an application in this process."""
    apps = []

    def start(home=game_home, **limits):
        limits = {"game_requests": 10**6, "game_players": 10**6} | limits
        apps.append(app := create_app(home, shinar.Limits(**limits), game=True))
        app.extensions["game"].random.seed(0)

        def post(route, **fields):
            post.response = response = app.test_client().post(f"/api/game/{route}", json=fields)
            return response.status_code, response.json

        post.client = app.test_client()
        return post

    yield start
    for app in apps:
        app.extensions["game"].ballots.close()


def join(post, nickname=""):
    return post("players", nickname=nickname)[1]["player"]


def decide(post, home, answer, kind, concept, known=("", "yes")):
    """Has four proven players answer one item, and returns its value."""
    sql = "SELECT id, value, coalesce(known, '') FROM items WHERE kind = ? AND concept_label = ?"
    item, value, _ = next(row for row in query(home, sql, kind, concept) if row[2] in known)
    for _ in range(4):
        player, ticket = join(post, "proven"), secrets.token_hex()
        query(home, "UPDATE players SET yes_seen = 99, yes_right = 99, no_seen = 99, no_right = 99")
        sql = "INSERT INTO tickets SELECT ?, max(id), ?, ?, ? FROM players"
        query(home, sql, ticket, item, json.dumps({answer: answer}), time.time())
        assert post("answers", player=player, ticket=ticket, answer=answer)[0] == 200
    return value


def proposals(home):
    return json.loads(run("votes", "--kb", home, "--format", "json"))["proposals"]


def test_the_game_is_off_unless_asked_for(server, home):
    assert requests.get(f"{server}game").status_code == 404
    assert requests.post(f"{server}api/game/players").status_code == 404
    assert not list(home.glob("votes.*"))
    assert "shinar serve --game" in refusal("votes", "--kb", home)


def test_a_crowd_finds_planted_mistakes_and_a_rebuild_removes_them(platform, game_home):
    post, answers = platform(), []
    players = [crowd.Player(WORLD, number) for number in range(20)]
    # The worst come first, and vote on everything.
    for player in reversed(players[4:]):
        for round in ("validation", "disambiguation"):
            crowd.play(post, player, answers, round)
    decided = crowd.decisions(game_home, WORLD)
    weighted, plain = crowd.accuracies(WORLD, decided)
    assert len(decided) > 200
    assert weighted >= 0.95
    assert weighted > plain

    # Controls have the shape of questions, and neither kind nor place marks them.
    shapes = [
        {(each["kind"], *sorted(each.keys() - {"expected"})) for each in answers if ("expected" in each) == control}
        for control in (True, False)
    ]
    assert shapes[0] == shapes[1]
    for field in ("kind", "place"):
        for value in {each[field] for each in answers}:
            controls = ["expected" in each for each in answers if each[field] == value]
            assert 0.2 < sum(controls) / len(controls) < 0.85

    corpus = game_home / "tagged.jsonl"
    corpus.write_text(run("votes", "corpus", "--kb", game_home))
    lines = [json.loads(line) for line in corpus.read_text().splitlines()]
    tags = [
        span["id"] == WORLD.ids[WORLD.senses[line["text"], span["start"]]] for line in lines for span in line["spans"]
    ]
    assert len(tags) > 20
    assert sum(tags) >= 0.95 * len(tags)
    run("evaluate", corpus, "--kb", game_home, "--mode", "fast")

    game_home.joinpath("corrections.toml").write_text("# Mine.\nformat = 1\n")
    run("votes", "--kb", game_home, "accept", "--all")
    assert game_home.joinpath("corrections.toml").read_text().startswith("# Mine.\n")
    run("build", "--kb", game_home, "--if-needed")
    rejected = {fact for fact, (accepted, _) in decided.items() if not accepted}
    assert len([fact for fact in rejected if not WORLD.facts[fact]]) >= 17
    with shinar.open(game_home) as kb:
        assert WORLD.held(kb) == set(WORLD.facts) - rejected

    # The running server follows the new release. The votes are still there, and what they decided is not asked again.
    asked = []
    crowd.play(post, players[0], asked)
    assert len([each for each in asked if "expected" not in each]) <= len(WORLD.facts) - len(decided)
    assert crowd.decisions(game_home, WORLD).keys() >= decided.keys()


def test_every_kind_of_proposal_reaches_the_build(platform, game_home):
    first, second, third = PICTURED[:3]
    post, dealt = platform(), []
    # The secret draws the controls, and once in 256 times would make all eight pictures controls.
    query(game_home, "UPDATE about SET secret = 'seed'")
    crowd.play(post, crowd.Player(WORLD, 6), dealt, kinds=["picture"])
    assert {each["kind"] for each in dealt} == {"picture"}
    query(game_home, "DELETE FROM votes")
    decide(post, game_home, "no", "picture", first)
    decide(post, game_home, "no", "merge", second)
    decide(post, game_home, "no", "word", first, [""])
    # A decoy that reliable players overrule is a fact that the build lacks.
    word, broader = (decide(post, game_home, "yes", kind, third, ["no"]) for kind in ("word", "hypernym"))
    assert run("votes", "ban", "proven", "--kb", game_home) == "Players banned: 20.\n"
    assert proposals(game_home) == []
    run("votes", "ban", "proven", "--undo", "--kb", game_home)
    waiting = {each["correction"]: each["number"] for each in proposals(game_home)}
    assert sorted(waiting) == ["add_hypernym", "add_sense", "separate", "wrong_picture", "wrong_sense"]
    run("votes", "reject", waiting["wrong_sense"], "--kb", game_home)
    assert "No proposal" in refusal("votes", "accept", waiting["wrong_sense"], "--kb", game_home)
    assert "Accepted 4." in run("votes", "review", "--kb", game_home, stdin="a\nA\na\na\n")
    assert load_corrections(game_home / "corrections.toml").wrong_sense == ()

    id, one, two, three, top = WORLD.ids[third], *(f"wn:0000000{n}n" for n in (2, 3, 4, 1))
    with (game_home / "corrections.toml").open("a") as file:
        for below, above in [(one, two), (two, one), (one, "wn:00000001v")]:
            file.write(f'[[add_hypernym]]\nid = "{below}"\nhypernym = "{above}"\n')
        file.write(f'[[wrong_hypernym]]\nid = "{three}"\nhypernym = "{top}"\n')
        file.write(f'[[add_sense]]\nid = "{id}"\nlang = "deu"\nlemma = "Ding"\n')
    run("build", "--kb", game_home)
    with shinar.open(game_home) as kb:
        assert [len(kb.store.values(WORLD.ids[each], "foaf:depiction")) for each in (first, third)] == [0, 1]
        assert [kb.synset(each.title()).id == WORLD.ids[each] for each in (second, third)] == [False, True]
        assert word in kb.synset(id).lemmas()
        assert kb.synset(broader) in kb.synset(id).hypernyms()
        assert [[each.id for each in kb.synset(each).hypernyms()] for each in (one, two, three)] == [[two], [], []]
        assert kb.synset(three) not in kb.synset(top).hyponyms()
        assert kb.store.values(top, "wn:hyponym") == []
        credited = kb.query('SELECT ?node { ?node dcterms:source/dcterms:title "Votes of the game\'s players" }')
        skipped = " ".join(kb.info()["skipped"])
    assert len([row for row in credited if id in row["node"].value]) == 2
    assert re.search("languages that this build lacks, such as de .*close a circle", skipped)


@pytest.mark.parametrize(
    "before",
    [
        "",
        '\ufeff# Mine\r\nformat = 1\r\n\r\n[[wrong_sense]]\r\nid = "a"\r\nlang = "fra"\r\nlemma = "b"',
        'wrong_sense = [{ id = "a", lang = "fr", lemma = "b" }] # Mine\n[[join]]\nids = ["a", "b"]',
    ],
)
def test_accepting_keeps_the_operators_file(tmp_path, before):
    path = tmp_path / "corrections.toml"
    path.write_bytes(before.encode())
    senses = (Sense("a", "fr", "b"), Sense("a", "it", 'l\'"acqua"\\\n[[join]]', source="players"))
    for _ in range(2):
        append_corrections(path, [(table, each) for table in ("wrong_sense", "add_sense") for each in senses])
    assert load_corrections(path).wrong_sense == load_corrections(path).add_sense == senses
    assert ("# Mine" in path.read_text()) == bool(before)


def test_an_answer_counts_once_and_only_from_its_player(platform, game_home):
    post = platform()
    player, other = join(post), join(post)
    post("runs", player=player)
    ticket, late = (item["ticket"] for item in post("rounds", player=player)[1]["items"][:2])
    query(game_home, "UPDATE tickets SET dealt = dealt - 3601 WHERE ticket = ?", late)
    sent = {"player": player, "ticket": ticket, "answer": "yes"}
    refused = [{"player": other}, {"player": "made up"}, {"ticket": "x"}, {"ticket": late}, {"answer": "a"}]
    assert [post("answers", **sent | each)[0] for each in refused] == [404, 403, 404, 404, 400]
    assert post("answers", **sent, score=10**6)[0] == post("runs", player=player, score=10**6)[0] == 400
    assert query(game_home, "SELECT count(*) FROM votes") == [(0,)]
    status, result = post("answers", **sent)
    assert (status, post("answers", **sent)[0], post("answers", **sent | {"answer": "no"})[0]) == (200, 409, 409)
    assert query(game_home, "SELECT answer FROM votes") == [("yes",)]
    assert query(game_home, "SELECT sum(best) FROM players") == [(result["points"],)]


def test_a_run_stops_scoring_with_its_last_life(platform):
    post, answers = platform(), []
    player = join(post)
    post("runs", player=player)
    while len(answers) < 60:
        dealt = post("rounds", player=player, kinds=["word"])[1]
        answers += [post("answers", player=player, ticket=each["ticket"], answer="yes")[1] for each in dealt["items"]]
    end = [n for n, each in enumerate(answers) if each["verdict"] == "wrong"][2]
    assert [each["lives"] for each in answers[end - 1 : end + 1]] == [1, 0]
    assert {each["score"] for each in answers[end:]} == {sum(each["points"] for each in answers[:end])}
    assert post("runs", player=player)[1] == {
        "nickname": "",
        "lives": 3,
        "best": answers[end]["score"],
        "reliability": 0,
    }


def test_floods_are_refused(platform, game_home):
    post = platform(game_requests=3, game_players=2)
    player, other = join(post), join(post)
    assert "SHINAR_GAME_PLAYERS" in post("players")[1]["error"]
    assert [post("answers", player=player, ticket="x", answer="yes")[0] for _ in range(4)] == [404, 404, 404, 429]
    assert 0 < int(post.response.headers["Retry-After"]) <= 60
    assert post("rounds", player=other)[0] == 200
    query(game_home, "UPDATE players SET minute_began = minute_began - 60")
    assert post("rounds", player=player)[0] == 200
    assert b"127.0.0.1" not in b"".join(path.read_bytes() for path in game_home.glob("votes.*"))


def test_bad_requests_name_their_cause(platform):
    post = platform()
    player = join(post)
    for route, fields, status, cause in [
        ("players", {"nickname": "x" * 25}, 400, "at most 24"),
        ("players", {"nickname": "a\x1b[2J"}, 400, "control"),
        ("players", {"nickname": "\ud800"}, 400, "JSON"),
        ("players", {"nickname": "x" * 5000}, 413, "4,096 bytes"),
        ("rounds", {}, 400, "`player`"),
        ("rounds", {"player": player, "lang": "fr"}, 400, "no language"),
        ("rounds", {"player": player, "round": "quiz"}, 400, "validation, disambiguation"),
        ("rounds", {"player": player, "kinds": ["sound"]}, 400, "word, hypernym"),
    ]:
        found, content = post(route, **fields)
        assert (found, cause in content["error"]) == (status, True), content
    assert post("rounds", player=player, lang="EN-us", round="Validation")[1]["lang"] == "en"


def test_votes_of_another_format_or_a_damaged_file_are_left_alone(game_home):
    query(game_home, "PRAGMA user_version = 2")
    assert "has format 2" in refusal("serve", "--game", "--kb", game_home, "--port", "0")
    (game_home / "votes.sqlite").write_text("no database" * 99)
    assert "restore a copy" in refusal("votes", "--kb", game_home)
    assert (game_home / "votes.sqlite").read_text() == "no database" * 99


def test_translations_and_examples_come_from_the_dictionaries_alone(platform, own_home):
    post = platform(own_home)
    for lang in ("en", "fr", "es"):
        for round in ("validation", "disambiguation"):
            post("rounds", player=join(post), lang=lang, round=round)
    french = query(own_home, "SELECT value, known FROM items WHERE lang = 'fr' AND concept = 'wn:09213565n' AND held")
    assert sorted(french) == [("banque", None), ("rive", "yes")]
    sentences = query(own_home, "SELECT label FROM items WHERE kind = 'sense'")
    assert sentences
    assert all(any(f'"{text}"' in synset[4] for synset in lexicon.SYNSETS) for (text,) in sentences)


def test_a_killed_server_loses_no_acknowledged_vote(game_home):
    players = [crowd.Player(WORLD, number) for number in range(100)]
    with server_process(game_home, "--game", "--workers", "3", **crowd.UNLIMITED) as (process, url):
        acknowledged = crowd.kill_under_load(process, url, players, 600)
    assert len(acknowledged) >= 600
    assert crowd.lost(game_home, acknowledged) == []


def record(yes_right, no_right, seen):
    return {"yes_seen": seen, "yes_right": yes_right, "no_seen": seen, "no_right": no_right, "banned": 0}


@given(st.integers(0, 300), st.floats(0, 1))
def test_a_player_who_ignores_the_item_or_lies_has_no_weight(seen, share):
    says_yes = round(share * seen)
    assert skill(record(says_yes, seen - says_yes, seen), "word") == 0
    assert skill(record(says_yes // 2, says_yes // 2, seen), "word") == 0
    assert (skill(record(seen, seen, seen), "word") > 0) == (seen >= 3)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([0, 0.3, 0.5, MOST_SKILL])), max_size=12))
def test_a_decision_needs_a_quorum_and_survives_agreement(votes):
    found = weigh(votes)
    assert weigh([*votes, ("a", 0), ("d", 0)]) == found
    if found.decided:
        assert sum(answer == found.leader and bool(informed) for answer, informed in votes) >= QUORUM
        assert weigh([*votes, (found.leader, 0.3)])[:2] == (found.leader, True)
