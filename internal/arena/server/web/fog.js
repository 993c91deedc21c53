/** @import { Point } from "./protocol.js" */
/** @import { Pen } from "./paint.js" */
/** @import { World } from "./world.js" */
import { TAU } from "./paint.js";
import { ahead } from "./protocol.js";

const RAYS = 720;

/** Shades what a player cannot see, where the arena sends it no enemies. @param {Pen} pen @param {World} world @param {Point} eye */
export function drawFog(pen, world, eye) {
  pen.beginPath();
  for (let i = 0; i < RAYS; i++) {
    const angle = ((i + 0.5) * TAU) / RAYS;
    pen.lineTo(...ahead(eye, angle, sightAlong(world, eye, angle)));
  }
  pen.closePath();
  pen.rect(0, 0, world.width, world.height);
  pen.save();
  pen.clip(new Path2D(`M0 0H${world.width}V${world.height}H0Z`));
  pen.fillStyle = "#0a122066";
  pen.fill("evenodd");
  pen.restore();
}

/** Metres to where sight ends: at a wall, or behind the first cell of foliage. @param {World} world @param {Point} eye @param {number} angle */
function sightAlong(world, eye, angle) {
  const limit = world.welcome.rules.sight / world.cell;
  const [x, y, dx, dy] = [eye[0] / world.cell, eye[1] / world.cell, Math.cos(angle), Math.sin(angle)];
  let [column, row, length, screened] = [Math.floor(x), Math.floor(y), 0, false];
  while (length < limit) {
    const toColumn = (column + Number(dx > 0) - x) / dx;
    const toRow = (row + Number(dy > 0) - y) / dy;
    length = Math.min(toColumn, toRow);
    if (toColumn < toRow) column += Math.sign(dx);
    else row += Math.sign(dy);
    const letter = world.letter(column, row);
    if (screened || letter === "#") break;
    screened = letter === ",";
  }
  return Math.min(length, limit) * world.cell;
}
