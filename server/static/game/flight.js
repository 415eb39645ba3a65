// A disambiguation round. The dove dashes through the hoop of the sense that fits, and dodges ravens.

import { clamp, lerp } from "../vendor/kontra/kontra.min.mjs";
import { GOLD, burst, popup, pulse, shake, sound } from "./effects.js";
import { dove, hoop } from "./figures.js";
import { $, between, element, line, oval, placed, view } from "./view.js";
import { world } from "./world.js";

const CLOTHS = ["#1f4fa8", "#8a4514", "#63359e"];
const DASH = 0.55;
const RAVEN = new URL("raven.svg", import.meta.url);

export class Flight {
  name = "flight";
  gates = [];
  done = false;
  bird = { x: -60, y: view.height * 0.6, lane: 0, dazed: 0, tilt: 0 };

  // With no round, the dove only crosses the sky.
  constructor(run, round) {
    Object.assign(this, { run, waiting: [...(round?.items ?? [])] });
    this.nextSentence();
  }

  nextSentence() {
    $("pieces").replaceChildren();
    const item = this.waiting.shift();
    this.done = !item;
    $("prompt").hidden = !item;
    if (!item) return;
    // Offsets count code points.
    const letters = [...item.text];
    const part = (...bounds) => letters.slice(...bounds).join("");
    this.word = part(item.start, item.end);
    $("task").textContent = "Fly through the marked word's meaning";
    $("subject").replaceChildren(part(0, item.start), element("mark", {}, this.word), part(item.end));
    $("gloss").textContent = "";
    pulse($("prompt"));
    this.gates = [...item.senses, { answer: "none", label: "None of these" }].map((sense, n) => {
      const gloss = sense.gloss && element("span", { dir: "auto" }, sense.gloss);
      const node = element("div", { className: "gate" }, element("b", { dir: "auto" }, sense.label), gloss);
      node.style.setProperty("--cloth", gloss ? CLOTHS[n] : "#464058");
      $("pieces").append(node);
      return { ...sense, node };
    });
    const seconds = Math.max(9, 19 - this.run.level) / this.run.pace;
    Object.assign(this, { item, seconds, age: 0, dashed: null, rest: 0.7, ravens: [], calm: between(1.5, 3) });
    Object.assign(this.bird, { x: -60, lane: Math.min(this.bird.lane, this.gates.length - 1) });
  }

  // One tap steers and a second dashes, so that dodging a raven is never a vote.
  point(x, y, tapped) {
    if (this.dashed !== null) return;
    const distances = this.gates.map((gate) => Math.abs(gate.y - y));
    const lane = Math.max(0, distances.indexOf(Math.min(...distances)));
    if (tapped && lane === this.bird.lane && x > this.gates[lane].x - 40 && distances[lane] < this.pitch / 2) this.dash();
    this.bird.lane = lane;
  }

  press(key) {
    if (key === "space" || key === "right") this.dash();
    else if (this.dashed === null) this.bird.lane = clamp(0, this.gates.length - 1, this.bird.lane + (key === "down") - (key === "up"));
  }

  dash() {
    // Not at once, or a key held over from the last sentence would vote on this one.
    if (this.dashed !== null || this.bird.dazed > 0 || this.age < 0.5) return;
    const { gates, item, word } = this;
    const chosen = gates[this.bird.lane];
    Object.assign(this, { dashed: 0, settled: false });
    sound("dash");
    for (const gate of gates) gate.node.classList.toggle("faded", gate !== chosen);
    this.run.answer(item, chosen.answer, { x: view.width / 2, y: chosen.y - 20 }, (expected) => {
      const right = gates.find((gate) => gate.answer === expected);
      right.node.className = "gate good";
      chosen.node.className = "gate bad";
      this.rest = 2.2;
      return { remark: "", lesson: `“${word}” in “${item.text}”: ${right.gloss ?? "none of those senses"}` };
    }).then((verdict) => {
      this.settled = true;
      this.branch = verdict !== "wrong";
      if (this.branch) chosen.node.classList.add("good");
    });
  }

  update(dt) {
    if (this.done) {
      this.bird.x += (dt * view.width) / 1.6;
      return;
    }
    const { bird, run } = this;
    bird.dazed -= dt;
    if (this.dashed === null) this.age += dt;
    else if ((this.dashed += dt) < DASH) burst(bird.x, bird.y, GOLD, 2, 2);
    this.layOut();
    this.harass(dt);
    const perch = Math.max(40 * view.unit + 10 * (view.width > 700), this.nearest - 150);
    const rise = this.gates[bird.lane].y - bird.y;
    bird.x = this.dashed === null ? lerp(bird.x, perch, dt * 6) : lerp(perch, view.width + 70, (this.dashed / DASH) ** 2);
    bird.y += rise * dt * (this.dashed === null ? 12 : 24);
    bird.tilt = bird.dazed > 0 ? world.time * 14 : clamp(-0.6, 0.6, rise / 120);
    $("clock").style.transform = `scaleX(${Math.max(0, 1 - this.age / this.seconds)})`;
    if (this.age > this.seconds) {
      popup(view.width / 2, view.height / 2, "Too slow", "The flood rises", "bad");
      sound("splash");
      run.swell(0.15);
      run.answer(this.item, "pass");
      this.nextSentence();
    } else if (this.settled && this.dashed > DASH + this.rest) this.nextSentence();
  }

  // The banners blow in from the right, and close on the dove as time runs out.
  layOut() {
    const top = $("prompt").offsetTop + $("prompt").offsetHeight + 16;
    const room = view.height - top - (view.height > 520 ? 84 : 10);
    const pitch = Math.min(130, room / this.gates.length);
    const width = Math.min(540, view.width - 98);
    const farthest = view.width - width - 4;
    Object.assign(this, { pitch, nearest: Math.max(94, farthest * 0.45) });
    this.gates.forEach((gate, n) => {
      const entry = view.width * Math.max(0, 1 - this.age * 2.4 + n * 0.08) ** 2;
      const height = (gate.height = Math.min(view.width > 600 ? 80 : 100, pitch * 0.86) * (gate.gloss ? 1 : 0.65));
      const stagger = (n % 2) * (farthest - this.nearest) * 0.12;
      gate.x = lerp(farthest - stagger, this.nearest, this.age / this.seconds) + entry;
      gate.y = top + (room - pitch * this.gates.length) / 2 + pitch * (n + 0.5) + Math.sin(world.time * 2 + n * 1.7) * pitch * 0.04;
      const transform = `translate(${gate.x}px, ${gate.y - height / 2}px) skewY(${Math.sin(world.time * 3 + n * 2) / 90}rad)`;
      Object.assign(gate.node.style, { width: `${width}px`, height: `${height}px`, transform });
      gate.node.classList.toggle("aimed", n === this.bird.lane);
    });
  }

  // Each raven takes three seconds or less to reach the dove, whatever the screen's width.
  harass(dt) {
    const { bird, run } = this;
    if (this.dashed === null && (this.calm -= dt * run.pace) < 0) {
      const node = element("img", { className: "raven", src: RAVEN, alt: "" });
      const lane = Math.random() < 0.6 ? bird.lane : Math.floor(between(0, this.gates.length));
      $("pieces").append(node);
      this.ravens.push({ node, lane, x: view.width + 40 });
      this.calm = 1.4 + between(2, 5) / run.level;
    }
    for (const raven of this.ravens) {
      raven.x -= ((dt * run.pace * view.width * 0.8) / Math.max(1.6, 3 - 0.2 * run.level)) * (raven.spent ? 2 : 1);
      raven.node.style.transform = `translate(${raven.x}px, ${this.gates[raven.lane].y + Math.sin(raven.x / 60) * 8}px)`;
      if (raven.spent || this.dashed !== null || raven.lane !== bird.lane || Math.abs(raven.x - bird.x) > 36) continue;
      raven.spent = true;
      bird.dazed = 0.7;
      this.age += 2;
      burst(bird.x, bird.y, ["#fff", "#e4e9f8", "#241c3a"]);
      popup(bird.x, bird.y - 40, "", "−2 seconds", "bad");
      sound("smash");
      shake(10);
    }
  }

  render() {
    const { bird } = this;
    for (let n = 0; n < 9; n++) {
      const x = view.width - ((world.time * (420 + n * 50) + n * 370) % (view.width + 200));
      line("#ffffff38", 2, `M${x} ${((n * 0.37) % 0.8 + 0.08) * view.height}h${60 + n * 9}`);
    }
    const aimed = this.gates[bird.lane];
    if (!this.done && aimed.x !== undefined) {
      for (const gate of this.gates) placed(gate.x - 18, gate.y, Math.min(0.95, gate.height / 84), () => hoop(world.time, gate === aimed));
      const start = bird.x + 60 + ((world.time * 90) % 30);
      for (let x = start; this.dashed === null && x < aimed.x - 50; x += 30) oval("#ffffffbb", x, aimed.y, 3);
    }
    const size = view.unit * (view.width > 700 ? 1.3 : 0.75);
    placed(bird.x, bird.y + Math.sin(world.time * 13) * 2, size, () => dove(world.time, this.branch), { turn: bird.tilt });
  }
}
