// Colours and the few shapes that everything is drawn with.

/** @typedef {CanvasRenderingContext2D} Context */

export const TAU = 2 * Math.PI;
export const BACKGROUND = "#0c1118";
export const OUTLINE = "#10161f";
export const WHITE = "#f4f8fc";
export const GOLD = "#ffd166";
export const GREEN = "#6fe09a";
export const VIOLET = "#d08bff";
export const FONT = 'system-ui, "Segoe UI", Roboto, sans-serif';

const BLUE = { light: "#a9d6ff", main: "#3d9bff", dark: "#1f5fb0" };
const RED = { light: "#ffbcae", main: "#ff5d4d", dark: "#ad3029" };
const NEUTRAL = { light: "#ffe6a8", main: "#f2b134", dark: "#96691a" };

/** @param {string | undefined} team */
export const teamColours = (team) => (team === "blue" ? BLUE : team === "red" ? RED : NEUTRAL);

/** @type {Record<string, string>} */
export const ITEM_COLOURS = { ammo: GOLD, health: GREEN, medkit: WHITE, power: VIOLET };

/** @param {HTMLCanvasElement} canvas @param {CanvasRenderingContext2DSettings} [settings] */
export function contextOf(canvas, settings) {
  const ctx = canvas.getContext("2d", settings);
  if (!ctx) throw new Error("this browser cannot draw on a canvas");
  return ctx;
}

/** @param {number} width @param {number} height */
export const newCanvas = (width, height) => Object.assign(document.createElement("canvas"), { width, height });

/** @param {Context} ctx @param {number} x @param {number} y @param {number} radius @param {string} colour */
export function disc(ctx, x, y, radius, colour) {
  ctx.fillStyle = colour;
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, TAU);
  ctx.fill();
}

/** @param {Context} ctx @param {number} x @param {number} y @param {number} radius @param {string} colour @param {number} width */
export function ring(ctx, x, y, radius, colour, width) {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, TAU);
  outline(ctx, colour, width);
}

/** Strokes the current path. @param {Context} ctx @param {string} colour @param {number} width */
export function outline(ctx, colour, width) {
  ctx.strokeStyle = colour;
  ctx.lineWidth = width;
  ctx.stroke();
}

/** @param {Context} ctx @param {[x: number, y: number, width: number, height: number]} area @param {number} corner @param {string} colour */
export function box(ctx, area, corner, colour) {
  ctx.fillStyle = colour;
  ctx.beginPath();
  ctx.roundRect(...area, corner);
  ctx.fill();
}

/** @param {Context} ctx @param {[x1: number, y1: number, x2: number, y2: number]} ends @param {string} colour @param {number} width */
export function line(ctx, [x1, y1, x2, y2], colour, width) {
  ctx.beginPath();
  ctx.moveTo(x1, y1);
  ctx.lineTo(x2, y2);
  outline(ctx, colour, width);
}

/** A soft light round the origin. @param {Context} ctx @param {number} radius @param {string} colour As #rrggbb. @param {string} alpha As two hex digits. */
export function glow(ctx, radius, colour, alpha) {
  const light = ctx.createRadialGradient(0, 0, 0, 0, 0, radius);
  light.addColorStop(0, colour + alpha);
  light.addColorStop(1, colour + "00");
  ctx.fillStyle = light;
  ctx.fillRect(-radius, -radius, 2 * radius, 2 * radius);
}

/** Outlined, centred text, for a context that draws in pixels. @param {Context} ctx @param {string} text @param {number} x @param {number} y @param {string} colour */
export function caption(ctx, text, x, y, colour) {
  ctx.textAlign = "center";
  ctx.strokeStyle = "#0a0e14d0";
  ctx.lineWidth = 3;
  ctx.strokeText(text, x, y);
  ctx.fillStyle = colour;
  ctx.fillText(text, x, y);
}

/** The same number in [0, 1) for the same whole numbers. @param {number} x @param {number} y @param {number} salt */
export function noise(x, y, salt) {
  let hash = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(salt + 1, 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}
