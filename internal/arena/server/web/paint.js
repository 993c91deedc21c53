// Colours and the few shapes that everything is drawn with.

/** @typedef {CanvasRenderingContext2D} Pen */

export const TAU = 2 * Math.PI;
export const NIGHT = "#0c1118";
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
export function penOf(canvas, settings) {
  const pen = canvas.getContext("2d", settings);
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  return pen;
}

/** @param {number} width @param {number} height */
export const newCanvas = (width, height) => Object.assign(document.createElement("canvas"), { width, height });

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius @param {string} colour */
export function disc(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TAU);
  pen.fill();
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius @param {string} colour @param {number} width */
export function ring(pen, x, y, radius, colour, width) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TAU);
  outline(pen, colour, width);
}

/** Strokes the current path. @param {Pen} pen @param {string} colour @param {number} width */
export function outline(pen, colour, width) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/** @param {Pen} pen @param {[x: number, y: number, width: number, height: number]} area @param {number} corner @param {string} colour */
export function box(pen, area, corner, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(...area, corner);
  pen.fill();
}

/** @param {Pen} pen @param {[x1: number, y1: number, x2: number, y2: number]} ends @param {string} colour @param {number} width */
export function line(pen, [x1, y1, x2, y2], colour, width) {
  pen.beginPath();
  pen.moveTo(x1, y1);
  pen.lineTo(x2, y2);
  outline(pen, colour, width);
}

/** A soft light round the origin. @param {Pen} pen @param {number} radius @param {string} colour As #rrggbb. @param {string} alpha As two hex digits. */
export function glow(pen, radius, colour, alpha) {
  const light = pen.createRadialGradient(0, 0, 0, 0, 0, radius);
  light.addColorStop(0, colour + alpha);
  light.addColorStop(1, colour + "00");
  pen.fillStyle = light;
  pen.fillRect(-radius, -radius, 2 * radius, 2 * radius);
}

/** Outlined, centred text, for a pen that counts in pixels. @param {Pen} pen @param {string} text @param {number} x @param {number} y @param {string} colour */
export function caption(pen, text, x, y, colour) {
  pen.textAlign = "center";
  pen.strokeStyle = "#0a0e14d0";
  pen.lineWidth = 3;
  pen.strokeText(text, x, y);
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

/** The same number in [0, 1) for the same whole numbers. @param {number} x @param {number} y @param {number} salt */
export function noise(x, y, salt) {
  let hash = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(salt + 1, 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}
