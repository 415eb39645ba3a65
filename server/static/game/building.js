// A validation round. Bricks float down; the builder ropes in the true ones and slings stones at the false.

import { clamp, keyPressed, lerp } from "../vendor/kontra/kontra.min.mjs";
import { CLAY, GOLD, SPRAY, burst, popup, pulse, shake, sound } from "./effects.js";
import { balloon, bolt, builder, sunDisc, warning } from "./figures.js";
import { $, between, box, element, fade, line, oval, placed, view } from "./view.js";
import { addStorey, waterLine, world } from "./world.js";

const CLAIMS = { word: "", hypernym: "is a kind of", picture: "looks like", merge: "is the same as" };
const THROW = 0.14;
const HAUL = 0.3;
const WARNING = 1.3;
// Across the tower, from 0 to 1, so that turning a phone moves nothing out of reach.
const hero = { at: 0.5, goal: null, facing: 1, running: false, reaching: 0, dazed: 0 };
const across = (at) => (view.width - view.span) / 2 + at * view.span;

export class Building {
  name = "building";
  bricks = [];
  sun = null;
  storm = null;
  done = false;

  // With no round, the builder only runs about.
  constructor(run, round) {
    Object.assign(this, { run, round, waiting: [...(round?.items ?? [])], next: 1.1 / run.pace, calm: between(2, 6) });
    this.lanes = clamp(2, 4, Math.floor(view.span / 185));
    $("prompt").hidden = !round;
    if (!round) return;
    $("task").textContent = `Keep what fits this ${{ n: "noun", v: "verb", a: "adjective", r: "adverb" }[round.concept.pos]}`;
    $("subject").textContent = round.concept.label;
    $("gloss").textContent = round.concept.gloss;
    pulse($("prompt"));
    if (Math.random() < 0.6) this.sun = { at: between(0.06, 0.94), fallen: -between(0.2, 1) };
  }

  point(x) {
    hero.goal = clamp(0.04, 0.96, (x - across(0)) / view.span);
  }

  press(key) {
    const brick = this.aimed;
    const answer = { up: "yes", down: "no", space: "no" }[key];
    if (!brick || !answer || hero.dazed > 0) return;
    Object.assign(brick, { answer, since: 0, from: across(hero.at) });
    hero.reaching = THROW + HAUL;
    sound(answer === "yes" ? "keep" : "dash");
    const { item } = brick;
    const claim = `${this.round.concept.label} ${CLAIMS[item.kind] || "="} ${item.text || item.detail || "that picture"}`;
    this.run.answer(item, answer, brick, (expected) => ({
      remark: expected === "yes" ? "That one fitted" : "That one was false",
      lesson: `${expected === "yes" ? "True" : "False"}: ${claim}`,
    }));
  }

  get aimed() {
    const lane = Math.floor(hero.at * this.lanes);
    // On the way to a tapped brick, an early press must not judge another.
    if (hero.goal !== null && Math.floor(hero.goal * this.lanes) !== lane) return undefined;
    return this.bricks.find((brick) => brick.lane === lane && !brick.answer && brick.fallen > 0.03);
  }

  update(dt) {
    this.move(dt);
    if (!this.round || this.done) return;
    this.run.swell(dt * (0.02 + 0.005 * this.run.level) * this.run.pace);
    this.release(dt);
    this.ceiling = $("prompt").offsetTop + $("prompt").offsetHeight;
    for (const brick of this.bricks) brick.answer ? this.resolve(brick, dt) : this.sink(brick, dt);
    this.weather(dt);
    if (this.bricks.length + this.waiting.length === 0 && (this.next -= dt) < -0.7) {
      this.done = true;
      addStorey();
      burst(view.width / 2, view.deck, CLAY, 30, 9);
    }
  }

  move(dt) {
    const reach = (dt * (420 + view.span / 2)) / view.span;
    let step = (keyPressed(["arrowright", "d"]) - keyPressed(["arrowleft", "a"])) * reach;
    if (step) hero.goal = null;
    else if (hero.goal !== null) step = clamp(-reach, reach, hero.goal - hero.at);
    hero.reaching -= dt;
    if ((hero.dazed -= dt) > 0) step = 0;
    hero.running = Math.abs(step) > 1e-4;
    if (hero.running) hero.facing = Math.sign(step);
    hero.at = clamp(0.04, 0.96, hero.at + step);
  }

  release(dt) {
    const free = [...Array(this.lanes).keys()].filter((lane) => !this.bricks.some((brick) => brick.lane === lane));
    if (!this.waiting.length || (this.next -= dt * (this.begun && !this.bricks.length ? 6 : 1)) > 0 || !free.length) return;
    const item = this.waiting.shift();
    const node = element(
      "div", { className: "brick" },
      CLAIMS[item.kind] && element("small", {}, CLAIMS[item.kind]),
      item.picture,
      item.text && element("b", { dir: "auto", lang: this.round.lang }, item.text),
      item.detail && element("span", { dir: "auto" }, item.detail),
    );
    node.dataset.kind = item.kind;
    $("pieces").append(node);
    if (item.page) this.run.pictures.push(item.page);
    // There is more to read on some.
    const seconds = (Math.max(3.6, 8 - 0.55 * this.run.level) * (item.detail ? 1.5 : 1)) / this.run.pace;
    const lane = free[Math.floor(between(0, free.length))];
    this.bricks.push({ item, node, lane, seconds, fallen: 0, sway: between(0, 7), dye: this.waiting.length });
    this.begun = true;
    this.next = this.waiting.length ? seconds / 5.5 : 0;
  }

  sink(brick, dt) {
    const { node } = brick;
    const room = view.span / this.lanes;
    brick.fallen += dt / brick.seconds;
    node.style.maxWidth = `${room - 10}px`;
    const [width, height] = [node.offsetWidth, node.offsetHeight];
    const swing = Math.sin(world.time * 1.6 + brick.sway);
    // It drops into view at once, and then sinks slowly.
    const entry = 150 * Math.max(0, 1 - brick.fallen * 14) ** 2;
    brick.x = across((brick.lane + 0.5) / this.lanes) + swing * Math.min(22, (room - width) / 2);
    brick.y = lerp(this.ceiling + 26 * view.unit + height / 2, view.deck - 30 - height / 2, brick.fallen) - entry;
    Object.assign(brick, { width, height, turn: swing * 0.05 });
    node.classList.toggle("aimed", brick === this.aimed);
    this.place(brick, 1);
    if (brick.fallen < 1) return;
    this.remove(brick);
    burst(brick.x, waterLine(), SPRAY, 18);
    sound("splash");
    popup(brick.x, brick.y, "", "Passed");
    this.run.swell(0.04);
    this.run.answer(brick.item, "pass");
  }

  resolve(brick, dt) {
    if ((brick.since += dt) < THROW) return;
    if (brick.answer === "no") {
      this.remove(brick);
      burst(brick.x, brick.y, CLAY, 34, 8);
      sound("smash");
      shake(4);
      return;
    }
    const hauled = Math.min(1, (brick.since - THROW) / HAUL) ** 2;
    brick.held = { x: lerp(brick.x, brick.from, hauled), y: lerp(brick.y, view.deck + 16, hauled) };
    this.place({ ...brick, ...brick.held }, 1 - hauled / 2);
    if (hauled < 1) return;
    this.remove(brick);
    world.storeys[0].push(brick.item.text || "◆");
    burst(brick.from, view.deck + 10, GOLD, 16, 5);
  }

  place({ node, x, y, width, height, turn }, size) {
    node.style.transform = `translate(${x - width / 2}px, ${y - height / 2}px) rotate(${turn}rad) scale(${size})`;
  }

  remove(brick) {
    brick.node.remove();
    this.bricks = this.bricks.filter((other) => other !== brick);
  }

  weather(dt) {
    const near = (thing) => Math.abs(thing.at - hero.at) * view.span < 42 * view.unit;
    if (this.sun && (this.sun.fallen += dt / 4) > 0.85) {
      if (near(this.sun)) {
        this.run.swell(-0.2);
        burst(across(hero.at), view.deck - 50, GOLD);
        popup(across(hero.at), view.deck - 110, "", "The sun dries the flood");
        sound("point", 5);
      }
      if (near(this.sun) || this.sun.fallen > 1.05) this.sun = null;
    }
    if (this.run.level > 1 && !this.storm && (this.calm -= dt * this.run.pace) < 0) this.storm = { at: hero.at, age: 0 };
    if (!this.storm) return;
    if ((this.storm.age += dt * this.run.pace) > WARNING && !this.storm.struck) {
      this.storm.struck = true;
      burst(across(this.storm.at), view.deck, GOLD, 20, 8);
      sound("thunder");
      if (near(this.storm)) {
        hero.dazed = 0.9;
        this.run.swell(0.12);
        shake(12);
      }
    }
    if (this.storm.age > WARNING + 0.2) [this.storm, this.calm] = [null, between(4, 24) / this.run.level + 1];
  }

  render() {
    const { deck, unit } = view;
    const [x, hand] = [across(hero.at), deck - 70 * unit];
    const { aimed, storm, sun } = this;
    if (aimed) for (let n = 1; n < 9; n++) {
      const part = (n + ((world.time * 3) % 1)) / 10;
      if (aimed.y < hand) oval("#ffffffbb", lerp(x, aimed.x, part), lerp(hand, aimed.y, part), 3);
    }
    for (const brick of this.bricks) {
      const flown = Math.max(0, (brick.since ?? 0) - THROW) * 700;
      const top = brick.y - brick.height / 2 - flown;
      placed(brick.x, top, unit * 0.85, () => balloon(brick.dye, flown ? 8 : (brick.width * 0.36) / unit), brick);
      if (!brick.answer) continue;
      const part = Math.min(1, brick.since / THROW);
      const tip = brick.held ?? { x: lerp(x, brick.x, part), y: lerp(hand, brick.y, part) };
      if (brick.answer === "yes") line("#ffe9b8", 4, `M${x + 12 * hero.facing} ${hand}L${tip.x} ${tip.y}`);
      else oval("#4a4458", tip.x, tip.y, 9);
    }
    if (sun?.fallen > 0) placed(across(sun.at), lerp(-30, deck - 20, sun.fallen), unit, () => sunDisc(world.time));
    if (storm?.struck) bolt(across(storm.at), 0, across(storm.at), deck);
    else if (storm) {
      box(fade(0, deck, "#fff0", `rgba(255, 240, 150, ${0.15 + storm.age / 3})`), across(storm.at) - 42 * unit, 0, 84 * unit, deck);
      placed(across(storm.at), deck - 112 * unit, unit, warning);
    }
    const pose = { running: hero.running, reaching: hero.reaching > 0, dazed: hero.dazed > 0 };
    placed(x, deck, unit * 1.05, () => builder(world.time, pose), { flip: hero.facing });
  }
}
