// The menus, the controls, and the order of the levels.

import { GameLoop, initKeys, onKey } from "../vendor/kontra/kontra.min.mjs";
import * as api from "./api.js";
import { Building } from "./building.js";
import { banner, sound, sparks } from "./effects.js";
import { Flight } from "./flight.js";
import { Run } from "./run.js";
import { $, element } from "./view.js";
import { HOURS, drawFlood, drawLand, drawTower, updateWorld, world } from "./world.js";

const { saved } = api;
const KEYS = { up: ["arrowup", "w"], down: ["arrowdown", "s"], right: ["arrowright", "d"], space: ["space"] };
const TIPS = ["Run under a brick, then keep it or smash it.", "Step out of the lightning's way.", "Catch the sun to dry the flood."];

let run, scene;
// While paused: a promise of going on, and the function that keeps it.
let halt = null;
// What the levels are waiting for: each has a test, made at every frame.
let awaited = [];

const until = (test) => new Promise((resolve) => awaited.push({ test, resolve }));

function wait(seconds) {
  const end = world.time + seconds;
  return until(() => world.time > end);
}

function show(name) {
  document.body.dataset.scene = name;
  $("title").hidden = name !== "title";
  $("over").hidden = name !== "over";
  $("clock").style.transform = "";
  world.camera = name === "over" ? "building" : name;
}

function enter(next) {
  scene = next;
  show(scene.name);
}

function pause(reason = "") {
  if (!scene) return Promise.resolve();
  if (!halt) {
    halt = {};
    halt.over = new Promise((resolve) => (halt.end = resolve));
  }
  $("reason").textContent ||= reason;
  $("paused").hidden = false;
  document.body.classList.add("halted");
  $("resume").focus();
  return halt.over;
}

function resume() {
  halt?.end();
  halt = null;
  $("reason").textContent = "";
  $("paused").hidden = true;
  document.body.classList.remove("halted");
}

async function retrying(request) {
  for (let tries = 1; ; tries++) {
    try {
      return await request();
    } catch (error) {
      if (run.ended || !scene) return null;
      // A server that is still looking for items needs no help from the player.
      await (error.status === 503 && tries < 5 ? wait(0.5) : pause(error.message));
    }
  }
}

// Few languages have example sentences. The others' levels borrow English ones.
function dealer(lang) {
  let sentences = lang;
  return {
    facts: () => retrying(() => api.round(lang, "validation")),
    async sentences() {
      const own = sentences !== "en" && (await api.round(sentences, "disambiguation").catch(() => null));
      if (own) return own;
      sentences = "en";
      return retrying(() => api.round("en", "disambiguation"));
    },
  };
}

async function play(next) {
  enter(next);
  await until(() => scene.done || run.over);
}

// Resolves to whether the items ran out. Each round is fetched while the one before it is played.
async function levels(deal) {
  let facts = deal.facts();
  for (; !run.over; run.level++) {
    const sentences = deal.sentences();
    let played = false;
    world.hour = run.level - 1;
    run.show();
    enter(new Building(run));
    banner(`Level ${run.level} · ${HOURS[world.hour % HOURS.length].name}`, TIPS[run.level - 1] ?? "The water rises faster.");
    sound("fanfare");
    await wait(1.8);
    for (let n = 0; n < 3 && !run.over; n++) {
      const round = await facts;
      if (!round) break;
      played = true;
      facts = deal.facts();
      await play(new Building(run, round));
    }
    const round = !run.over && (await sentences);
    if (round) {
      enter(new Flight(run));
      banner("Send the dove", "Fly through the right meaning. Mind the ravens.");
      await wait(1.8);
      await play(new Flight(run, round));
    } else if (!played) return !run.over;
  }
  return false;
}

async function start() {
  $("play").disabled = $("again").disabled = true;
  Object.assign(saved, { shinarLanguage: $("lang").value, shinarNickname: $("nickname").value });
  try {
    run = new Run(await api.startRun($("nickname").value), $("calm").checked ? 0.6 : 1, retrying);
  } catch (error) {
    $("problem").textContent = error.message;
    return show("title");
  } finally {
    $("play").disabled = $("again").disabled = false;
  }
  $("problem").textContent = "";
  const exhausted = await levels(dealer($("lang").value));
  // Time to see what went wrong.
  await Promise.all([run.sent, wait(run.ended ? 0 : 1.4)]);
  await finish(exhausted);
}

async function finish(exhausted) {
  const { scores } = await api.about().catch(() => ({ scores: [] }));
  const { score } = run.standing;
  const list = (parent, rows) => parent.replaceChildren(...rows.map((row) => element("li", {}, ...row)));
  resume();
  scene = null;
  $("pieces").replaceChildren();
  $("ending").textContent = exhausted ? "You have judged every word" : run.ended ? "The builders rest" : "The flood takes the tower";
  $("final").textContent = score.toLocaleString("en");
  $("record").textContent = score > run.best ? "Your best yet!" : `Your best: ${run.best.toLocaleString("en")}`;
  $("storeys").textContent = world.storeys.length - 1;
  $("votes").textContent = run.votes;
  $("settled").textContent = run.settled;
  list($("scores"), scores.map((each) => [element("bdi", {}, each.nickname || "Anonymous"), element("b", {}, each.score.toLocaleString("en"))]));
  list($("slips").lastChild, run.slips.map((slip) => [slip]));
  list($("credits").lastChild, run.pictures.map((href) => [element("a", { href, target: "_blank" }, decodeURIComponent(href.split("File:")[1]).replaceAll("_", " "))]));
  if (!run.lives) world.flood = 1.1;
  sound("over");
  show("over");
  $("again").focus({ preventScroll: true });
}

function listen() {
  const playing = () => scene && !halt && !run.over;
  initKeys();
  for (const [name, keys] of Object.entries(KEYS)) {
    // The menus need the same keys for typing and scrolling.
    onKey(keys, (event) => {
      if (!playing()) return;
      event.preventDefault();
      if (!event.repeat) scene.press(name);
    }, { preventDefault: false });
  }
  onKey(["p", "esc"], () => (halt ? resume() : pause()), { preventDefault: false });
  $("stage").onpointerdown = $("stage").onpointermove = (event) => {
    if (event.buttons && playing()) scene.point(event.clientX, event.clientY, event.type === "pointerdown");
  };
  $("keep").onpointerdown = () => playing() && scene.press("up");
  $("smash").onpointerdown = () => playing() && scene.press("down");
  $("pause").onclick = () => pause();
  addEventListener("blur", () => pause());
  $("resume").onclick = resume;
  $("quit").onclick = () => {
    run.ended = true;
    resume();
  };
  $("mute").ariaPressed = !saved.shinarMuted;
  $("mute").onclick = () => {
    saved.shinarMuted = saved.shinarMuted ? "" : "yes";
    $("mute").ariaPressed = !saved.shinarMuted;
    // Or Space would press it again.
    $("mute").blur();
  };
  $("again").onclick = start;
  $("menu").onclick = () => {
    Object.assign(world, { flood: 0.2, hour: 0 });
    show("title");
  };
  $("title").onsubmit = (event) => {
    event.preventDefault();
    start();
  };
}

listen();
GameLoop({
  blur: true,
  clearCanvas: false,
  update(dt) {
    if (halt) return;
    updateWorld(dt);
    if (!run?.over) scene?.update(dt);
    sparks.update();
    awaited = awaited.filter(({ test, resolve }) => !test() || resolve());
  },
  render() {
    drawLand();
    drawTower();
    scene?.render();
    drawFlood();
    sparks.render();
  },
}).start();

try {
  const { languages } = await api.about();
  const named = Object.entries(languages).sort((a, b) => a[1].localeCompare(b[1]));
  $("lang").append(...named.map(([tag, name]) => new Option(name, tag)));
  $("lang").value = [saved.shinarLanguage, ...navigator.languages.map((tag) => tag.split("-")[0]), "en"].find((tag) => tag in languages);
  $("nickname").value ||= saved.shinarNickname ?? "";
  $("play").disabled = false;
} catch (error) {
  $("problem").textContent = `${error.message} Reload the page to try again.`;
}
