// Sparks, shakes, floating words and sounds.

import { Pool, Sprite, clamp } from "../vendor/kontra/kontra.min.mjs";
import { saved } from "./api.js";
import { $, between, element, still, view } from "./view.js";

export const CLAY = ["#f0b070", "#a3551f", "#fbdca4"];
export const GOLD = ["#ffc94a", "#fff3b0", "#fff"];
export const SPRAY = ["#e8fbff", "#7fd0f0"];

export const sparks = Pool({ create: Sprite, maxSize: 400 });

export function burst(x, y, colours, count = 22, force = 6) {
  for (let n = 0; n < count; n++) {
    const [angle, speed, size] = [between(0, 2 * Math.PI), between(0.2, 1) * force, between(3, 10)];
    sparks.get({
      x, y, dx: Math.cos(angle) * speed, dy: Math.sin(angle) * speed - force / 2, ddy: 0.3,
      width: size, height: size * 0.7, rotation: angle, color: colours[n % colours.length], ttl: between(25, 55),
    });
  }
}

export function shake(size) {
  const jolts = [1, -0.8, 0.6, -0.3, 0].map((part) => ({ translate: `${part * size}px ${(part * size) / 2}px` }));
  if (!still) $("stage").animate(jolts, 280);
}

export function pulse(node) {
  if (!still) node.animate([{ scale: 0.85 }, { scale: 1.06 }, { scale: 1 }], 280);
}

export function popup(x, y, text, remark, className = "") {
  const node = element("div", { className: `popup ${className}` }, text, element("small", {}, remark));
  Object.assign(node.style, { left: `${clamp(110, view.width - 110, x)}px`, top: `${y}px` });
  node.onanimationend = () => node.remove();
  $("popups").append(node);
}

export function banner(title, remark) {
  [$("banner").firstChild.textContent, $("banner").lastChild.textContent] = [title, remark];
  $("banner").animate({ opacity: [0, 1, 1, 0], offset: [0, 0.12, 0.85, 1] }, 1900);
}

// Each is a waveform, the seconds between its notes, and the notes in semitones above A.
const TUNES = {
  keep: ["triangle", 0.05, [0, 7]],
  smash: ["sawtooth", 0.03, [-17, -22, -27]],
  dash: ["sine", 0.03, [0, 4, 7, 12]],
  point: ["sine", 0.07, [12, 19]],
  wrong: ["square", 0.13, [-11, -12, -18]],
  splash: ["sine", 0.04, [-5, -12, -19]],
  thunder: ["sawtooth", 0.06, [-30, -34, -29, -36]],
  fanfare: ["triangle", 0.1, [0, 1, 4, 5, 7, 12]],
  over: ["triangle", 0.22, [7, 5, 4, 1, 0, -12]],
};
let audio;

export function sound(name, raised = 0) {
  if (saved.shinarMuted) return;
  audio ??= new AudioContext();
  const [type, step, notes] = TUNES[name];
  notes.forEach((note, n) => {
    const start = audio.currentTime + n * step;
    const voice = new OscillatorNode(audio, { type, frequency: 440 * 2 ** ((note + raised) / 12) });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.07, start).exponentialRampToValueAtTime(0.001, start + step * 3);
    voice.connect(volume).connect(audio.destination);
    voice.start(start);
    voice.stop(start + step * 3);
  });
}
