"""The game, played in Chromium on a clock that the test winds."""

import re

import crowd
import pytest
from browser import browser  # noqa: F401
from playing import WORLD, fresh_home, query
from running import server_process

NICKNAME = "<img src=x> & 'é'"
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="3"><rect width="4" height="3" fill="teal"/></svg>'
# Frames are run by hand, and only drawn twice a second.
CLOCK = """{
  let frame, now = 0;
  performance.now = () => now;
  window.requestAnimationFrame = (next) => { frame = next; };
  window.wind = (seconds) => { for (; seconds > 0; seconds -= 0.5) { now += 1000 * Math.min(0.5, seconds); frame(); } };
}"""
STATE = """() => ({
  scene: document.body.dataset.scene,
  concept: { label: document.getElementById("subject").textContent },
  start: document.querySelector("mark")?.previousSibling.length,
  bricks: [...document.querySelectorAll(".brick")].map((brick) => ({
    kind: brick.dataset.kind, text: brick.querySelector("b")?.textContent, image: brick.querySelector("img")?.src,
    aimed: brick.classList.contains("aimed"), x: brick.getBoundingClientRect().x + brick.offsetWidth / 2,
  })),
  gates: [...document.querySelectorAll(".gate")].map((gate) => gate.querySelector("span")?.textContent),
})"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    home = fresh_home(tmp_path_factory)
    with server_process(home, "--game", "--workers", "1", **crowd.UNLIMITED) as (_, url):
        yield home, url


class Table:
    """A browser's page, with a player's hands."""

    def __init__(self, page, touch):
        self.page, self.touch, self.judged, self.steps = page, touch, [], 0

    def wind(self, seconds):
        self.page.evaluate(f"wind({seconds})")
        return self.page.evaluate(STATE)

    def until(self, test):
        for _ in range(400):
            if test(state := self.wind(0.5)):
                return state
        raise AssertionError(state)

    def answering(self, act):
        with self.page.expect_response("**/answers") as response:
            act()
        return response.value.json()

    def judge_brick(self, *, honestly=True):
        """Run under the first brick, and keep it or smash it."""
        state = self.until(lambda state: state["bricks"] or state["scene"] == "over")
        for _ in range(60):
            if state["scene"] == "over" or (brick := state["bricks"][0])["aimed"]:
                break
            if self.touch:
                self.page.touchscreen.tap(brick["x"], 500)
                state = self.wind(0.3)
            else:
                self.steps += 1
                self.page.keyboard.down(key := "ArrowLeft" if self.steps // 8 % 2 else "ArrowRight")
                state = self.wind(0.13)
                self.page.keyboard.up(key)
        fits = WORLD.answer(state["concept"], brick) == "yes"
        button, key = ("#keep", "ArrowUp") if fits == honestly else ("#smash", "Space")
        result = self.answering(
            lambda: self.page.tap(button, force=True) if self.touch else self.page.keyboard.press(key)
        )
        self.judged.append(brick | result)
        return self.wind(0.5)

    def judge_sentence(self):
        self.until(lambda state: state["gates"])
        state = self.wind(0.6)
        gloss = WORLD.glosses[WORLD.senses[state["concept"]["label"], state["start"]]]
        lane = state["gates"].index(gloss if gloss in state["gates"] else None)
        if self.touch:
            gate = self.page.locator(".gate").nth(lane)
            if "aimed" not in gate.get_attribute("class"):
                gate.tap(force=True)
            result = self.answering(lambda: gate.tap(force=True))
        else:
            for key in ["ArrowUp"] * 3 + ["ArrowDown"] * lane:
                self.page.keyboard.press(key)
            result = self.answering(lambda: self.page.keyboard.press("Space"))
        self.judged.append({"kind": "sense"} | result)
        self.until(
            lambda now: now["scene"] != "flight" or now["concept"] != state["concept"] or now["start"] != state["start"]
        )


@pytest.fixture
def table(browser, site):  # noqa: F811
    contexts, faults = [], []

    def start(*, touch=False, pictures=True, kinds=None):
        size = {"width": 390, "height": 780} if touch else {"width": 900, "height": 600}
        contexts.append(browser.new_context(viewport=size, has_touch=touch))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.add_init_script(CLOCK)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.route(
            re.compile("^https://"),
            lambda route: route.fulfill(content_type="image/svg+xml", body=PICTURE) if pictures else route.abort(),
        )
        if kinds:
            # The first requests only.
            def narrow(route):
                route.continue_(post_data=route.request.post_data_json | {"kinds": kinds})

            page.route("**/rounds", narrow, times=2)
        page.goto(f"{site[1]}game")
        page.fill("#nickname", NICKNAME)
        page.wait_for_selector("#play:enabled", state="attached")
        page.press("#nickname", "Enter")
        page.wait_for_selector("[data-scene=building]", state="attached")
        return Table(page, touch)

    yield start
    for context in contexts:
        context.close()
    assert faults == []


@pytest.mark.parametrize("touch", [False, True], ids=["keyboard", "touch"])
def test_a_level_has_both_kinds_of_round(table, site, touch):
    game = table(touch=touch, kinds=["picture"])
    while not game.until(lambda state: state["bricks"] or state["gates"])["gates"]:
        game.judge_brick()
    for _ in range(3):
        game.judge_sentence()
    game.wind(0.5)
    assert game.page.text_content("#level") == "Level 2"
    assert {"picture", "sense"} <= {each["kind"] for each in game.judged}
    assert {each["verdict"] for each in game.judged} == {"right", "recorded"}
    score = sum(each["points"] for each in game.judged)
    assert game.page.text_content("#score") == f"{score:,}"
    cast = "SELECT count(*), best FROM votes JOIN players ON id = player WHERE id = (SELECT max(id) FROM players)"
    assert query(site[0], f"{cast} AND answer != 'pass'") == [(len(game.judged), score)]

    game.page.keyboard.press("p")
    game.page.click("#quit", force=True)
    game.until(lambda state: state["scene"] == "over")
    assert NICKNAME in game.page.locator("#scores bdi").all_text_contents()
    assert game.page.locator("#scores img").count() == 0
    assert game.page.locator("#credits a").count() > 0


def test_the_flood_ends_an_idle_run_with_no_vote_cast(table, site):
    game = table(pictures=False, kinds=["picture"])
    shown = set()
    game.until(lambda state: shown.update(each["kind"] for each in state["bricks"]) or state["scene"] == "over")
    assert game.page.text_content("#ending") == "The flood takes the tower"
    assert "word" in shown
    assert "picture" not in shown
    assert query(site[0], "SELECT DISTINCT answer FROM votes WHERE player = (SELECT max(id) FROM players)") == [
        ("pass",)
    ]


def test_a_mistake_costs_a_life_and_a_lost_connection_no_vote(table):
    game = table()
    while not game.judged or game.judged[-1]["verdict"] != "wrong":
        game.judge_brick(honestly=False)
    game.page.wait_for_selector("#lives[aria-label='2 lives']")

    def reconnect(act):
        game.page.route("**/answers", lambda route: route.abort(), times=1)
        act()
        assert game.page.wait_for_selector("#reason:not(:empty)").text_content() == "The server cannot be reached."
        return Table.answering(game, lambda: game.page.click("#resume", force=True))

    game.answering = reconnect
    game.judge_brick()
    assert game.judged[-1]["points"] > 0
