// The names on the map. Each takes a free place beside its entity, or is left out.

/** @import { Camera } from "./camera.js" */
/** @import { Context } from "./paint.js" */
/** @import { Point, Scene, Entity } from "./types.js" */
import { GOLD, GREY, LABEL_FONT, label } from "./paint.js";
import { isBody, isRemembered, sizeOf, titleOf } from "./entities.js";

const NAME_ALL_SCALE = 24; // pixels a metre from which more than bodies are named
const NEVER_NAMED = ["projectile", "waypoint"];
const MAX_LETTERS = 20;
const HALF_HEIGHT = 6;

/** @typedef {{centre: Point, half: Point}} Box */

/** @param {Box} a @param {Box} b */
const overlap = (a, b) => Math.abs(a.centre[0] - b.centre[0]) < a.half[0] + b.half[0] && Math.abs(a.centre[1] - b.centre[1]) < a.half[1] + b.half[1];

/** @param {Context} ctx @param {Camera} camera @param {Scene} scene */
export function drawLabels(ctx, camera, { self, things }) {
  const bodies = [self, ...things.filter(isBody)];
  const others = camera.scale < NAME_ALL_SCALE ? [] : things.filter((entity) => !isBody(entity) && !NEVER_NAMED.includes(entity.kind));
  /** @type {Box[]} */
  const taken = bodies.map((body) => ({ centre: camera.toScreen(body.pos), half: [sizeOf(camera, body), sizeOf(camera, body)] }));
  ctx.font = LABEL_FONT;
  for (const entity of [...bodies, ...others]) {
    const text = textOf(entity);
    const [x, y] = camera.toScreen(entity.pos);
    const size = sizeOf(camera, entity);
    const halfWidth = ctx.measureText(text).width / 2 + 1;
    /** @type {Point[]} */
    const places = [[x, y - size - 12], [x, y + size + 18], [x + size + 6 + halfWidth, y], [x - size - 6 - halfWidth, y]];
    const box = places
      .map((centre) => /** @type {Box} */ ({ centre, half: [halfWidth, HALF_HEIGHT] }))
      .find((candidate) => !taken.some((other) => overlap(candidate, other)));
    if (!box) continue;
    taken.push(box);
    ctx.globalAlpha = entity.visible ? 1 : 0.8;
    label(ctx, text, box.centre, entity === self ? GOLD : entity.hostile ? "#ffc4bb" : entity.friendly ? "#a9d6ff" : GREY);
  }
  ctx.globalAlpha = 1;
}

/** @param {Entity} entity */
function textOf(entity) {
  const letters = [...titleOf(entity)];
  const title = letters.length > MAX_LETTERS ? `${letters.slice(0, MAX_LETTERS - 1).join("")}…` : letters.join("");
  return isRemembered(entity) ? `${title} · ${entity.age.toFixed(1)} s` : title;
}
