// A disambiguation round. The dove dashes through the banner of the sense that fits the sentence.

import { clamp, lerp } from "../vendor/kontra/kontra.min.mjs";
import { GOLD, burst, popup, pulse, shake, sound } from "./effects.js";
import { bolt, dove, warning } from "./figures.js";
import { $, between, box, element, line, placed, view } from "./view.js";
import { world } from "./world.js";

const CLOTHS = ["#c0392b", "#1d7d70", "#6d45b5"];
const DASH = 0.55;
const WARNING = 1.5;

export class Flight {
  name = "flight";
  gates = [];
  done = false;
  bird = { x: -60, y: view.height / 2, lane: 0, dazed: 0, tilt: 0 };

  constructor(run, round) {
    Object.assign(this, { run, round, waiting: [...round.items] });
    this.nextSentence();
  }

  nextSentence() {
    $("pieces").replaceChildren();
    const item = this.waiting.shift();
    this.done = !item;
    if (!item) return;
    // Offsets count code points.
    const letters = [...item.text];
    const part = (...bounds) => letters.slice(...bounds).join("");
    this.word = part(item.start, item.end);
    $("prompt").hidden = false;
    $("task").textContent = "Fly through the marked word's meaning";
    $("subject").replaceChildren(part(0, item.start), element("mark", {}, this.word), part(item.end));
    $("gloss").textContent = "";
    pulse($("prompt"));
    this.gates = [...item.senses, { answer: "none", label: "None of these" }].map((sense, n) => {
      const gloss = sense.gloss && element("span", { dir: "auto" }, sense.gloss);
      const node = element("div", { className: "gate" }, element("b", { dir: "auto" }, sense.label), gloss);
      node.style.setProperty("--cloth", gloss ? CLOTHS[n] : "#5c5670");
      node.onclick = () => this.dash(n);
      $("pieces").append(node);
      return { ...sense, node };
    });
    const seconds = Math.max(9, 19 - this.run.level) / this.run.pace;
    Object.assign(this, { item, seconds, age: 0, dashed: null, rest: 0.7, storm: null, calm: between(3, 7) });
    Object.assign(this.bird, { x: -60, lane: Math.min(this.bird.lane, this.gates.length - 1) });
  }

  point(_, y) {
    const distances = this.gates.map((gate) => Math.abs(gate.y - y));
    if (this.dashed === null) this.bird.lane = Math.max(0, distances.indexOf(Math.min(...distances)));
  }

  press(key) {
    if (key === "space" || key === "right") this.dash(this.bird.lane);
    else if (this.dashed === null) this.bird.lane = clamp(0, this.gates.length - 1, this.bird.lane + (key === "down") - (key === "up"));
  }

  dash(lane) {
    // Not at once, or a key held over from the last sentence would vote on this one.
    if (this.dashed !== null || this.bird.dazed > 0 || this.age < 0.5) return;
    const { gates, item, word } = this;
    const chosen = gates[lane];
    Object.assign(this, { dashed: 0, storm: null, settled: false });
    this.bird.lane = lane;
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
    if (this.done) return;
    const { bird, run } = this;
    bird.dazed -= dt;
    if (this.dashed === null) {
      this.age += dt;
      this.weather(dt);
    } else if ((this.dashed += dt) < DASH) burst(bird.x, bird.y, GOLD, 2, 2);
    this.layOut();
    const perch = Math.max(36, this.nearest - 150 * (view.width > 700) - 40);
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
    const pitch = Math.min(116, room / this.gates.length);
    const width = Math.min(560, view.width - 92);
    const slack = view.width - width - 8;
    this.nearest = Math.max(80, slack * 0.5);
    this.pitch = pitch;
    this.gates.forEach((gate, n) => {
      const entry = view.width * Math.max(0, 1 - this.age * 2.4 + n * 0.08) ** 2;
      const height = (pitch - Math.min(22, pitch / 7)) * (gate.gloss ? 1 : 0.62);
      gate.x = lerp(Math.max(this.nearest, slack * 0.85), this.nearest - 100 * (view.width > 700), this.age / this.seconds) + entry;
      gate.y = top + (room - pitch * this.gates.length) / 2 + pitch * (n + 0.5) + Math.sin(world.time * 2 + n * 1.7) * 3;
      const transform = `translate(${gate.x}px, ${gate.y - height / 2}px)`;
      Object.assign(gate.node.style, { width: `${width}px`, height: `${height}px`, transform });
      gate.node.classList.toggle("aimed", n === this.bird.lane);
    });
  }

  weather(dt) {
    const { bird, run } = this;
    if (run.level > 1 && !this.storm && (this.calm -= dt * run.pace) < 0) this.storm = { lane: bird.lane, age: 0 };
    if (!this.storm) return;
    if ((this.storm.age += dt * run.pace) > WARNING && !this.storm.struck) {
      this.storm.struck = true;
      sound("thunder");
      if (this.storm.lane === bird.lane) {
        bird.dazed = 0.9;
        this.age += 2;
        burst(bird.x, bird.y, ["#fff", "#e4e9f8"]);
        shake(12);
      }
    }
    if (this.storm.age > WARNING + 0.2) [this.storm, this.calm] = [null, between(3, 6)];
  }

  render() {
    const { bird, storm } = this;
    for (let n = 0; n < 9; n++) {
      const x = view.width - ((world.time * (420 + n * 50) + n * 370) % (view.width + 200));
      line("#ffffff38", 2, `M${x} ${((n * 0.37) % 0.8 + 0.08) * view.height}h${60 + n * 9}`);
    }
    const y = storm && this.gates[storm.lane].y;
    if (storm?.struck) bolt(view.width, y, 0, y);
    else if (storm) {
      box(`rgba(255, 240, 150, ${0.15 + storm.age / 4})`, 0, y - this.pitch / 2, view.width, this.pitch);
      placed(bird.x, y - 40 * view.unit, view.unit * 0.8, warning);
    }
    const size = view.unit * (view.width > 700 ? 1.35 : 0.85);
    placed(bird.x, bird.y + Math.sin(world.time * 13) * 2, size, () => dove(world.time, this.branch), { turn: bird.tilt });
  }
}
