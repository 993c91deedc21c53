// Colours and the few shapes that the map is drawn with. Lengths are CSS pixels.

/** @import { Point } from "./types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

export const TAU = 2 * Math.PI;
export const NIGHT = "#0c1118";
export const WHITE = "#f4f8fc";
export const GREY = "#a3b1c2";
export const GOLD = "#ffd166";
export const GREEN = "#6fe09a";
export const BLUE = "#5cb0ff";
export const RED = "#ff7566";
export const VIOLET = "#d08bff";
export const LABEL_FONT = '600 11px system-ui, "Segoe UI", Roboto, sans-serif';

/** Sizes a canvas to its box, clears it, and returns a pen that counts in CSS pixels. @param {HTMLCanvasElement} canvas */
export function freshPen(canvas) {
  const [width, height] = [Math.round(canvas.clientWidth * devicePixelRatio), Math.round(canvas.clientHeight * devicePixelRatio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = penOf(canvas);
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineCap = pen.lineJoin = "round";
  return pen;
}

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  return pen;
}

/** @param {Point} from @param {number} angle @param {number} distance @returns {Point} */
export const along = ([x, y], angle, distance) => [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];

/** Begins a path through points. @param {Pen} pen @param {Point[]} points */
export function trace(pen, points) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
}

/** Begins a round path. @param {Pen} pen @param {Point} centre @param {number} radius */
export function circle(pen, centre, radius) {
  pen.beginPath();
  pen.arc(...centre, radius, 0, TAU);
}

/** @param {Pen} pen @param {string} colour */
export function fill(pen, colour) {
  pen.fillStyle = colour;
  pen.fill();
}

/** @param {Pen} pen @param {string} colour @param {number} width @param {number[]} dashes */
export function stroke(pen, colour, width, dashes = []) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

/** Writes a short label, centred on a place. @param {Pen} pen @param {string} text @param {Point} place @param {string} colour */
export function label(pen, text, place, colour) {
  Object.assign(pen, { font: LABEL_FONT, textAlign: "center", textBaseline: "middle", strokeStyle: `${NIGHT}d0`, lineWidth: 3, fillStyle: colour });
  pen.strokeText(text, ...place);
  pen.fillText(text, ...place);
}
