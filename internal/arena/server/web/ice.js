/** @import { Entity } from "./protocol.js" */
/** @import { Context } from "./paint.js" */
/** @import { World } from "./world.js" */
import { TAU, disc, line, noise, outline } from "./paint.js";
import { ahead } from "./protocol.js";

const CRACKS = 14;

/** Draws a patch of ice, in metres, on the cells where bodies can walk. @param {Context} ctx @param {World} world @param {Entity} ice */
export function drawIce(ctx, world, { id, pos, radius = 0 }) {
  const { cell } = world;
  ctx.save();
  ctx.beginPath();
  for (let row = Math.floor((pos[1] - radius) / cell); row * cell < pos[1] + radius; row++) {
    for (let column = Math.floor((pos[0] - radius) / cell); column * cell < pos[0] + radius; column++) {
      if (".,".includes(world.letter(column, row))) ctx.rect(column * cell, row * cell, cell, cell);
    }
  }
  ctx.clip();
  disc(ctx, ...pos, radius, "#b5e0f2b8");
  outline(ctx, "#eefaffc0", 0.1);
  for (let i = 0; i < CRACKS; i++) {
    const from = ahead(pos, noise(id, i, 0) * TAU, 0.75 * radius * Math.sqrt(noise(id, i, 1)));
    line(ctx, [...from, ...ahead(from, noise(id, i, 2) - 1.2, 0.22 * radius)], "#ffffff90", 0.05);
  }
  ctx.restore();
}
