/** @import { Point } from "./protocol.js" */
/** @import { Context } from "./paint.js" */
/** @import { World } from "./world.js" */
import { TAU } from "./paint.js";
import { ahead } from "./protocol.js";

const RAYS = 720;

/** Shades what a player cannot see, where the arena sends it no enemies. @param {Context} ctx @param {World} world @param {Point} eye */
export function drawFog(ctx, world, eye) {
  ctx.beginPath();
  for (let i = 0; i < RAYS; i++) {
    const angle = ((i + 0.5) * TAU) / RAYS;
    ctx.lineTo(...ahead(eye, angle, sightAlong(world, eye, angle)));
  }
  ctx.closePath();
  ctx.rect(0, 0, world.width, world.height);
  ctx.save();
  ctx.clip(new Path2D(`M0 0H${world.width}V${world.height}H0Z`));
  ctx.fillStyle = "#0a122066";
  ctx.fill("evenodd");
  ctx.restore();
}

/** Metres to where sight ends: at a wall, or behind the first cell of foliage. @param {World} world @param {Point} eye @param {number} angle */
function sightAlong(world, eye, angle) {
  const limit = world.welcome.rules.sight / world.cell;
  const [x, y, dx, dy] = [eye[0] / world.cell, eye[1] / world.cell, Math.cos(angle), Math.sin(angle)];
  let column = Math.floor(x);
  let row = Math.floor(y);
  let length = 0;
  let behindFoliage = false;
  while (length < limit) {
    const toColumn = (column + Number(dx > 0) - x) / dx;
    const toRow = (row + Number(dy > 0) - y) / dy;
    length = Math.min(toColumn, toRow);
    if (toColumn < toRow) column += Math.sign(dx);
    else row += Math.sign(dy);
    const letter = world.letter(column, row);
    if (behindFoliage || letter === "#") break;
    behindFoliage = letter === ",";
  }
  return Math.min(length, limit) * world.cell;
}
