// Colours and the few shapes that the map is drawn with. Lengths are CSS pixels.

/** @import { Point } from "./types.js" */
/** @typedef {CanvasRenderingContext2D} Context */

export const TAU = 2 * Math.PI;
export const BACKGROUND = "#0c1118";
export const WHITE = "#f4f8fc";
export const GREY = "#a3b1c2";
export const GOLD = "#ffd166";
export const GREEN = "#6fe09a";
export const BLUE = "#5cb0ff";
export const RED = "#ff7566";
export const VIOLET = "#d08bff";
export const LABEL_FONT = '600 11px system-ui, "Segoe UI", Roboto, sans-serif';

/** Sizes a canvas to its box, clears it, and returns a context that draws in CSS pixels. @param {HTMLCanvasElement} canvas */
export function clearedContext(canvas) {
  const [width, height] = [Math.round(canvas.clientWidth * devicePixelRatio), Math.round(canvas.clientHeight * devicePixelRatio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const ctx = contextOf(canvas);
  ctx.reset();
  ctx.scale(devicePixelRatio, devicePixelRatio);
  ctx.lineCap = ctx.lineJoin = "round";
  return ctx;
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  const ctx = canvas.getContext("2d");
  if (!ctx) throw new Error("this browser cannot draw on a canvas");
  return ctx;
}

/** @param {Point} from @param {number} angle @param {number} distance @returns {Point} */
export const along = ([x, y], angle, distance) => [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];

/** Begins a path through points. @param {Context} ctx @param {Point[]} points */
export function trace(ctx, points) {
  ctx.beginPath();
  for (const point of points) ctx.lineTo(...point);
}

/** Begins a round path. @param {Context} ctx @param {Point} centre @param {number} radius */
export function circle(ctx, centre, radius) {
  ctx.beginPath();
  ctx.arc(...centre, radius, 0, TAU);
}

/** @param {Context} ctx @param {string} colour */
export function fill(ctx, colour) {
  ctx.fillStyle = colour;
  ctx.fill();
}

/** @param {Context} ctx @param {string} colour @param {number} width @param {number[]} dashes */
export function stroke(ctx, colour, width, dashes = []) {
  ctx.strokeStyle = colour;
  ctx.lineWidth = width;
  ctx.setLineDash(dashes);
  ctx.stroke();
  ctx.setLineDash([]);
}

/** Writes a short label, centred on a place. @param {Context} ctx @param {string} text @param {Point} place @param {string} colour */
export function label(ctx, text, place, colour) {
  Object.assign(ctx, { font: LABEL_FONT, textAlign: "center", textBaseline: "middle", strokeStyle: `${BACKGROUND}d0`, lineWidth: 3, fillStyle: colour });
  ctx.strokeText(text, ...place);
  ctx.fillText(text, ...place);
}
