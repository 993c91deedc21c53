// The known map and the heat of an influence layer: one pixel for each sample, scaled up.

/** @import { Camera } from "./camera.js" */
/** @import { Context } from "./paint.js" */
/** @import { Patch, Point } from "./types.js" */
import { contextOf, stroke } from "./paint.js";

/** @typedef {[red: number, green: number, blue: number]} Colour */

/** @type {Record<string, {name: string, colour: Colour, open: boolean}>} */
const CELLS = {
  ".": { name: "open", colour: [27, 36, 50], open: true },
  "#": { name: "solid", colour: [88, 104, 128], open: false },
  "~": { name: "low", colour: [30, 72, 112], open: false },
  ",": { name: "foliage", colour: [36, 82, 58], open: true },
  "?": { name: "not learned yet", colour: [8, 11, 16], open: true },
  "!": { name: "bumped into, or changed since the map came", colour: [176, 138, 72], open: false },
};

/** @type {Colour} */ const COLD = [64, 156, 255];
/** @type {Colour} */ const HOT = [255, 84, 64];
/** @type {Colour} */ const VIOLET = [190, 110, 255];
/** @type {Colour} */ const ORANGE = [255, 150, 40];

/** @type {Record<string, {about: string, above: Colour, below?: Colour}>} */
export const LAYERS = {
  danger: { about: "Hostile, hazard and harm together: what a path pays for", above: HOT },
  hostile: { about: "Enemies, seen or remembered, and where they can shoot", above: HOT },
  friendly: { about: "Team-mates", above: COLD },
  hazard: { about: "Hazards and other fixed dangers", above: ORANGE },
  harm: { about: "Where the bot was hurt", above: ORANGE },
  control: { about: "Friendly minus hostile", above: COLD, below: HOT },
  tension: { about: "Friendly plus hostile", above: VIOLET },
  trend: { about: "How hostile influence has grown", above: HOT, below: COLD },
};

const MAX_OPACITY = 0.66;
const CHEQUER = 9; // how much lighter every other unknown cell is
const GRID_CELL_PIXELS = 12; // pixels a cell

/** The heat that is drawn at full strength: a whole number of units. @param {Patch} map */
export const fullHeat = (map) => map.unit * Math.ceil(map.heat.reduce((most, heat) => Math.max(most, Math.abs(heat)), 1) / map.unit);

const scratch = document.createElement("canvas");

/** @param {Context} ctx @param {Camera} camera @param {Patch} map */
export function drawTerrain(ctx, camera, map) {
  const image = new ImageData(map.columns, map.rows);
  const layer = LAYERS[map.layer];
  const full = fullHeat(map);
  for (let i = 0; i < map.letters.length; i++) {
    const cell = CELLS[map.letters.charAt(i)];
    if (!cell) continue;
    const heat = cell.open ? (map.heat[i] ?? 0) : 0;
    const tint = heat < 0 ? layer?.below : layer?.above;
    const unknown = cell === CELLS["?"];
    const share = (unknown ? MAX_OPACITY / 2 : MAX_OPACITY) * Math.abs(heat / full) ** 0.8;
    const diagonal = (map.left + map.top) / map.stride + (i % map.columns) + Math.floor(i / map.columns);
    const chequer = unknown && diagonal % 2 ? CHEQUER : 0;
    cell.colour.forEach((base, channel) => {
      image.data[4 * i + channel] = chequer + base + share * ((tint?.[channel] ?? base) - base);
    });
    image.data[4 * i + 3] = 255;
  }
  Object.assign(scratch, { width: map.columns, height: map.rows });
  contextOf(scratch).putImageData(image, 0, 0);

  const cellPixels = map.cell * camera.scale;
  const side = map.stride * cellPixels;
  const [left, top] = camera.toScreen([map.left * map.cell, map.top * map.cell]);
  ctx.save();
  ctx.beginPath();
  ctx.rect(...camera.toScreen([0, 0]), map.width * cellPixels, map.height * cellPixels);
  stroke(ctx, "#ffffff30", 2);
  ctx.clip();
  ctx.imageSmoothingEnabled = false;
  ctx.drawImage(scratch, left, top, map.columns * side, map.rows * side);
  if (cellPixels >= GRID_CELL_PIXELS) {
    ctx.fillStyle = "#0c111838";
    for (let column = 0; column <= map.columns; column++) ctx.fillRect(Math.round(left + column * side), top, 1, map.rows * side);
    for (let row = 0; row <= map.rows; row++) ctx.fillRect(left, Math.round(top + row * side), map.columns * side, 1);
  }
  ctx.restore();
}

/** Says what is at a place, or "" outside the patch. @param {Patch} map @param {Point} place */
export function describeCell(map, [x, y]) {
  const [column, row] = [Math.floor((x / map.cell - map.left) / map.stride), Math.floor((y / map.cell - map.top) / map.stride)];
  if (column < 0 || row < 0 || column >= map.columns || row >= map.rows) return "";
  const i = row * map.columns + column;
  const heat = map.heat[i];
  const parts = [`${x.toFixed(1)}, ${y.toFixed(1)}`, CELLS[map.letters.charAt(i)]?.name];
  return [...parts, ...(heat === undefined ? [] : [`${map.layer} ${(heat / map.unit).toFixed(2)}`])].join(" · ");
}
