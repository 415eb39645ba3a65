// The builder, the dove and their props, each drawn about its own origin.

import { box, line, oval, shape } from "./view.js";

const SKIN = "#d9915a";
const DYES = ["#e2483d", "#2f9e8f", "#f0932b", "#8b5cd6"];

export function builder(time, { running, reaching, dazed }) {
  const stride = running ? Math.sin(time * 20) * 10 : 0;
  const y = running ? -Math.abs(stride) / 4 : Math.sin(time * 3);
  oval("#3a1f1044", 0, 1, 18, 3.5);
  for (const step of [stride + 4, -stride - 4]) {
    line("#b8733f", 6, `M${step / 3} -18L${step} -4`);
    line("#4a2214", 4, `M${step - 2} -2h7`);
  }
  line("#b8733f", 5.5, `M-7 ${y - 39}l${-6 + stride / 2} 15`);
  shape("#fff6e0", `M-10 ${y - 44}h20l5 29h-30z`);
  shape("#d2412f", `M-10 ${y - 44}h8l15 18v4h-25v-4h17z`);
  box("#ffc94a", -15, y - 17, 30, 4, 2);
  line(SKIN, 5.5, reaching ? `M7 ${y - 40}l9-12l-2-16` : `M7 ${y - 39}l${7 - stride / 2} 14`);
  oval("#2c1a14", -3, y - 53, 12, 12);
  oval(SKIN, 2, y - 54, 11, 11.5);
  shape("#2c1a14", `M-7 ${y - 52}q10 5 20 1q1 15-9 16q-10-2-11-17z`);
  line("#fff", 1.6, `M3 ${y - 46}q3 2 6 0`);
  for (const x of [2, 9]) oval("#2c1a14", x, y - 55.5, 1.6, dazed || time % 3 < 0.12 ? 0.4 : 2.2);
  shape("#1f4fa8", `M-13 ${y - 60}q2-17 14-17q12 0 13 17z`);
  box("#ffc94a", -14, y - 63, 29, 4.5, 2);
  if (dazed) for (let n = 0; n < 3; n++) oval("#ffe27a", 18 * Math.cos(time * 7 + n * 2.1), -84 + 4 * Math.sin(time * 7 + n * 2.1), 3);
}

export function dove(time, branch) {
  // Quick through the level, where a wing has no width.
  const beat = Math.cbrt(Math.sin(time * 13));
  const wing = (colour, x) => shape(colour, `M${x + 10} -3Q${x + 8} ${-30 * beat - 6} ${x - 20} ${-36 * beat - 6}Q${x - 12} ${-14 * beat} ${x - 14} 2z`);
  wing("#c3cbe6", 8);
  shape("#e4e9f8", "M-14-3L-42-9q4 6-2 9q6 3 3 9L-14 7z");
  oval("#fff", 0, 2, 23, 12, -0.15);
  oval("#fff", 20, -8, 9.5);
  shape("#ff9d3c", "M28-11l9 4l-9 3z");
  oval("#1b1440", 23, -10, 1.8);
  wing("#eef1fc", 0);
  if (!branch) return;
  line("#4c7a2a", 2, "M32-7q8 6 10 20");
  for (const [x, y, tilt] of [[42, -3, -0.4], [34, 4, 1.9], [47, 6, 0.2], [42, 17, 1.5]]) oval("#7cc242", x, y, 6, 2.6, tilt);
}

// Its ropes end at the origin, `reach` to either side.
export function balloon(dye, reach) {
  line("#3a1f10aa", 1.3, `M${-reach} 0L-7-19M${reach} 0L7-19`);
  shape(DYES[dye % DYES.length], "M-8-18C-44-46-26-78 0-78S44-46 8-18z");
  shape("#fff3d6", "M-3-18C-20-48-12-78 0-78S20-48 3-18z");
  shape("#1b144022", "M8-18C44-46 26-78 0-78C24-70 26-44 3-18z");
  box("#5d2f14", -9, -21, 18, 5, 2);
}

export function hoop(time, lit) {
  const ring = "M0-46a15 46 0 0 1 0 92a15 46 0 0 1 0-92";
  line("#fdf0d0", 1.5, "M6-42L24-37M6 42L24 37");
  if (lit) line("#fff3b066", 17 + 3 * Math.sin(time * 8), ring);
  line("#8a4b22", 9, ring);
  line(lit ? "#fff3b0" : "#ffc94a", 5.5, ring);
}

export function sunDisc(time) {
  let rays = "";
  for (let n = 0; n < 16; n++) {
    const [angle, reach] = [time * 2 + (n * Math.PI) / 8, n % 2 ? 13 : 22];
    rays += `${n ? "L" : "M"}${reach * Math.cos(angle)} ${reach * Math.sin(angle)}`;
  }
  oval("#fff3b044", 0, 0, 28);
  shape("#ff9d2e", rays);
  oval("#ffe27a", 0, 0, 11);
}

export function bolt(fromX, fromY, toX, toY) {
  let path = `M${fromX} ${fromY}`;
  for (let n = 1; n <= 10; n++) {
    const jolt = () => (n < 10 ? (Math.random() - 0.5) * 36 : 0);
    path += `L${fromX + ((toX - fromX) * n) / 10 + jolt()} ${fromY + ((toY - fromY) * n) / 10 + jolt()}`;
  }
  line("#9fb4ff77", 14, path);
  line("#fff", 4, path);
}

export function warning() {
  shape("#ffe27a", "M0-22L21 14H-21z");
  shape("#1b1440", "M3-11L-7 3h6l-2 9L7-2H1z");
}
