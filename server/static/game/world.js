// The sky, the plain, the tower and the flood.

import { lerp } from "../vendor/kontra/kontra.min.mjs";
import { box, fade, line, oval, pen, placed, shape, view } from "./view.js";

// From the zenith down, then the far and near hills, the sun or moon, and the stars' brightness.
export const HOURS = [
  ["Dawn", "#2b2a78", "#b65a9c", "#ffb877", "#8a4f8f", "#5a3878", "#fff0b8", "#404040"],
  ["Noon", "#1f6fd0", "#5fb8ee", "#d9f1f2", "#8fb0c8", "#c9a06a", "#fffbe0", "#000000"],
  ["Dusk", "#3a1c5c", "#d6493f", "#ffc04d", "#a03c4a", "#62264a", "#ffe9a0", "#202020"],
  ["Night", "#090a2a", "#1a2264", "#41559e", "#242c6a", "#161b4a", "#eef2ff", "#ffffff"],
  ["Tempest", "#14202a", "#2f4f58", "#7fa093", "#35525a", "#213640", "#b9cfc4", "#000000"],
].map(([name, ...colours]) => ({
  name,
  colours: colours.map((hex) => hex.match(/\w\w/g).map((pair) => parseInt(pair, 16))),
}));
const STOREY = 84;
// The same scatter at every frame.
const scatter = (n) => Math.abs(Math.sin(n * 127.1) * 43758.5) % 1;

export const world = {
  time: 0,
  hour: 0,
  // From 0 to 1, where it tops the tower.
  flood: 0.2,
  // The words built into each storey, the newest first.
  storeys: [[]],
  // "title", "building" or "flight".
  camera: "title",
};
const shown = { colours: HOURS[0].colours, flood: 0.2, rise: 0, away: 0, drift: 0, height: 0 };

export function addStorey() {
  world.storeys.unshift([]);
  shown.rise = 1;
}

export function updateWorld(dt) {
  const towards = (now, then, rate) => lerp(now, then, Math.min(1, rate * dt));
  const { colours } = HOURS[world.hour % HOURS.length];
  world.time += dt;
  shown.colours = shown.colours.map((colour, n) => colour.map((part, k) => towards(part, colours[n][k], 1.2)));
  shown.flood = towards(shown.flood, world.flood, 4);
  shown.rise = towards(shown.rise, 0, 4);
  shown.away = towards(shown.away, world.camera === "flight", 4);
  shown.height = towards(shown.height, Math.min(12, world.storeys.length - 1), 2);
  shown.drift += dt * (8 + 220 * shown.away);
}

export const waterLine = () => lerp(lerp(view.height * 0.89, view.deck + 4, shown.flood), view.height * 0.94, shown.away);

export function drawLand() {
  const { width, height, deck, unit } = view;
  const [zenith, middle, horizon, far, near, sun] = shown.colours.map((colour) => `rgb(${colour.map(Math.round)})`);
  box(fade(0, deck + 40, zenith, middle, horizon), 0, 0, width, height);
  for (let n = 0; n < 70; n++) {
    pen.globalAlpha = (shown.colours[6][0] / 255) * (0.65 + 0.35 * Math.sin(world.time * 2 + n));
    box("#fff", scatter(n) * width, scatter(n + 99) * deck * 0.8, 2, 2);
  }
  for (const [alpha, radius] of [[0.08, 130], [0.14, 88], [1, 52]]) {
    pen.globalAlpha = alpha;
    oval(sun, width * 0.86, deck * 0.62, radius * unit);
  }
  for (let n = 0; n < 6; n++) {
    const lap = width + 400;
    const x = lap - ((scatter(n + 7) * lap + shown.drift * (0.5 + n / 5)) % lap) - 200;
    const y = (scatter(n + 31) * deck + shown.height * 40) % (deck * 0.85);
    pen.globalAlpha = 0.14 + n * 0.025;
    placed(x, y, unit * (0.7 + n / 7), () => shape("#fff", "M-80 0a20 20 0 0 1 26-22a34 34 0 0 1 62-12a25 25 0 0 1 42 12a19 19 0 0 1 30 22z"));
  }
  pen.globalAlpha = 1;
  const ground = deck + 10 + shown.height * 5;
  hills(far, ground - 40, 46, 0.15, ziggurat);
  hills(near, ground + 34, 24, 0.4, palms);
}

function hills(colour, base, size, speed, ornament) {
  const shift = shown.drift * speed;
  const ridge = (x) => base - size * (Math.sin((x + shift) / 170 + size) + 0.4 * Math.sin((x + shift) / 61));
  let path = `M0 ${view.height}`;
  for (let x = 0; x < view.width + 12; x += 12) path += `L${x} ${ridge(x)}`;
  shape(colour, `${path}V${view.height}z`);
  const gap = size * 11;
  for (let x = -(shift % gap) - gap + 90; x < view.width + gap; x += gap) placed(x, ridge(x) + 8, view.unit, () => ornament(colour));
}

function ziggurat(colour) {
  shape(colour, "M-46 30V-14h12V-28h12V-42h12V-56h20v14h12v14h12v14h12V30z");
}

function palms(colour) {
  for (const [x, size] of [[0, 1], [26, 0.7]]) {
    placed(x, 8, size, () => {
      line(colour, 5, "M0 10Q-4-30 5-62");
      shape(colour, "M5-62q-24-14-38 12q20-14 38-12q-10-26-32-20q20 4 32 20q8-28 30-22q-20 6-30 22q28-12 38 14q-20-16-38-14q-20 6-20 28q6-18 20-28q18 8 16 28q-4-18-16-28");
    });
  }
}

export function drawTower() {
  const { width, height, deck, span, unit } = view;
  if (world.camera === "title") {
    const [size, x] = width < height * 1.3 ? [Math.min(width / 700, height / 1300), width / 2] : [height / 860, width * 0.72];
    placed(x, height - 20, size, () => {
      for (let n = 0; n < 8; n++) storey(0, -(n + 1) * STOREY, 660 - n * 76, []);
      brazier(0, -8 * STOREY);
    });
    return;
  }
  placed(width / 2, deck + shown.away * (height - deck + 90), unit, () => {
    for (let n = Math.ceil((height - deck) / unit / STOREY) + 1; n > 0; n--) {
      storey(0, (n - shown.rise) * STOREY, span / unit + (n - shown.rise) * 56, world.storeys[n] ?? []);
    }
    // A new storey grows under the builder's feet, and pushes the rest down.
    pen.save();
    pen.scale(1, Math.max(0.01, 1 - shown.rise));
    storey(0, 0, span / unit, world.storeys[0]);
    pen.restore();
    for (const side of [-1, 1]) brazier(side * (span / unit / 2 - 14), 0);
  });
}

function storey(centre, top, width, words) {
  const left = centre - width / 2;
  box(fade(top, top + STOREY, "#e9a862", "#bd7238"), left, top, width, STOREY + 1);
  let joints = "";
  for (let row = 0; row < 3; row++) {
    const y = top + 42 + row * 14;
    joints += `M${left} ${y}h${width}`;
    for (let x = left + 14 + (row % 2) * 15; x < left + width; x += 30) joints += `M${x} ${y}v14`;
  }
  line("#7a3c1230", 1, joints);
  const arches = Math.max(1, Math.round(width / 74));
  for (let n = 0; n < arches; n++) {
    const x = left + ((n + 0.5) * width) / arches;
    box("#f7c98a", x - 14, top + 47, 28, 38, [14, 14, 0, 0]);
    box(scatter(n + arches) > 0.6 ? "#ffd76a" : "#4a2214", x - 10, top + 51, 20, 34, [10, 10, 0, 0]);
  }
  box("#1f4fa8", left, top + 10, width, 30);
  box("#ffc94a", left, top + 38, width, 2);
  const tiles = words.length ? 0 : Math.round(width / 37);
  for (let n = 0; n < tiles; n++) {
    const x = left + ((n + 0.5) * width) / tiles;
    shape("#8fc1ff", `M${x} ${top + 17}l8 8l-8 8l-8-8z`);
    oval("#ffc94a", x, top + 25, 2.6);
  }
  const room = Math.min(150, (width - 12) / words.length);
  words.forEach((word, n) => {
    const x = centre + (n - (words.length - 1) / 2) * room;
    box("#ffc94a", x - room / 2 + 3, top + 13, room - 6, 23, 4);
    Object.assign(pen, { font: "800 14px Rockwell, 'Noto Serif', Georgia, serif", textAlign: "center", fillStyle: "#3a1f10" });
    pen.fillText(word, x, top + 30, room - 12);
  });
  box("#3a1f1030", left + width * 0.88, top, width * 0.12, STOREY + 1);
  box("#3a1f1044", left, top + 10, width, 3);
  box("#fbdca4", left - 6, top, width + 12, 10, 3);
}

function brazier(x, y) {
  placed(x, y, 1, () => {
    const lick = Math.sin(world.time * 11 + x) * 3;
    oval("#ffb03030", 0, -38, 22 + lick / 2);
    shape("#ff7a2e", `M-9-28q-3-12 ${8 + lick}-${27 + lick}q12 16 ${10 - lick} ${27 + lick}z`);
    shape("#ffe27a", `M-4-28q-2-7 ${4 - lick / 2}-14q6 8 ${4 + lick / 2} 14z`);
    shape("#5d2f14", "M-13-29h26l-6 9h-4v16l6 4h-18l6-4v-16h-4z");
  });
}

export function drawFlood() {
  const { width, height } = view;
  const level = waterLine();
  [["#1f7fb0aa", -8, 1.1], ["#126aa0aa", 4, -1.5], ["#0c4a86bb", 22, 0.8]].forEach(([colour, depth, speed], n) => {
    let crest = "";
    for (let x = 0; x < width + 10; x += 10) {
      const phase = (x + shown.drift * shown.away * 0.6) / (46 + n * 13) + world.time * speed * 1.6;
      crest += `${x ? "L" : "M"}${x} ${level + depth + 6 * Math.sin(phase) + 3 * Math.sin(phase * 0.43 + n)}`;
    }
    shape(colour, `${crest}V${height}H0z`);
    line(n ? "#ffffff38" : "#e8fbffcc", 2.5, crest);
  });
  if (world.flood > 0.75 && world.camera === "building") {
    pen.globalAlpha = 0.3 + 0.15 * Math.sin(world.time * 6);
    box(fade(height * 0.4, height, "#ff303000", "#ff3030"), 0, 0, width, height);
    pen.globalAlpha = 1;
  }
}
