// The canvas, its measures, and small helpers for drawing and for the page.

import { clamp, init } from "../vendor/kontra/kontra.min.mjs";

export const { canvas, context: pen } = init(document.querySelector("canvas"));
export const $ = (id) => document.getElementById(id);
export const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
export const between = (low, high) => low + Math.random() * (high - low);

// In CSS pixels. `deck` is the top of the tower, `span` its width, and `unit` scales the figures.
export const view = {};

function measure() {
  const [width, height, density] = [innerWidth, innerHeight, Math.min(2, devicePixelRatio)];
  const unit = clamp(0.7, 1.3, Math.min(height / 700, width / 400));
  Object.assign(view, { width, height, unit, deck: Math.round(height * 0.7), span: Math.min(width - 24, 780) });
  Object.assign(canvas, { width: width * density, height: height * density });
  pen.setTransform(density, 0, 0, density, 0, 0);
}
measure();
addEventListener("resize", measure);

// Children are nodes or strings, so that nothing from the server is ever read as markup.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function box(colour, x, y, width, height, radius = 0) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

export function oval(colour, x, y, across, down = across, tilt = 0) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, across, down, tilt, 0, 2 * Math.PI);
  pen.fill();
}

export function shape(colour, path) {
  pen.fillStyle = colour;
  pen.fill(new Path2D(path));
}

export function line(colour, width, path) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
  pen.stroke(new Path2D(path));
}

export function fade(top, bottom, ...colours) {
  const gradient = pen.createLinearGradient(0, top, 0, bottom);
  colours.forEach((colour, place) => gradient.addColorStop(place / (colours.length - 1), colour));
  return gradient;
}

export function placed(x, y, scale, draw, { flip = 1, turn = 0 } = {}) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(turn);
  pen.scale(scale * flip, scale);
  draw();
  pen.restore();
}
