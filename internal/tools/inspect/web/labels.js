// The names on the map. Each takes a free place beside its thing, or is left out.

/** @import { Camera } from "./camera.js" */
/** @import { Pen } from "./paint.js" */
/** @import { Point, Scene, Thing } from "./types.js" */
import { GOLD, GREY, LABEL_FONT, label } from "./paint.js";
import { isBody, isFading, sizeOf, titleOf } from "./things.js";

const ALL_FROM = 24; // pixels a metre from which more than bodies are named
const NEVER_NAMED = ["projectile", "waypoint"];
const MAX_LETTERS = 20;
const HALF_HEIGHT = 6;

/** @typedef {{centre: Point, half: Point}} Box */

/** @param {Box} a @param {Box} b */
const overlap = (a, b) => Math.abs(a.centre[0] - b.centre[0]) < a.half[0] + b.half[0] && Math.abs(a.centre[1] - b.centre[1]) < a.half[1] + b.half[1];

/** @param {Pen} pen @param {Camera} camera @param {Scene} scene */
export function drawLabels(pen, camera, { self, things }) {
  const bodies = [self, ...things.filter(isBody)];
  const others = camera.scale < ALL_FROM ? [] : things.filter((thing) => !isBody(thing) && !NEVER_NAMED.includes(thing.kind));
  /** @type {Box[]} */
  const taken = bodies.map((body) => ({ centre: camera.toScreen(body.pos), half: [sizeOf(camera, body), sizeOf(camera, body)] }));
  pen.font = LABEL_FONT;
  for (const thing of [...bodies, ...others]) {
    const text = textOf(thing);
    const [[x, y], size, halfWidth] = [camera.toScreen(thing.pos), sizeOf(camera, thing), pen.measureText(text).width / 2 + 1];
    /** @type {Point[]} */
    const places = [[x, y - size - 12], [x, y + size + 18], [x + size + 6 + halfWidth, y], [x - size - 6 - halfWidth, y]];
    const box = places.map((centre) => /** @type {Box} */ ({ centre, half: [halfWidth, HALF_HEIGHT] })).find((free) => !taken.some((other) => overlap(free, other)));
    if (!box) continue;
    taken.push(box);
    pen.globalAlpha = thing.visible ? 1 : 0.8;
    label(pen, text, box.centre, thing === self ? GOLD : thing.hostile ? "#ffc4bb" : thing.friendly ? "#a9d6ff" : GREY);
  }
  pen.globalAlpha = 1;
}

/** @param {Thing} thing */
function textOf(thing) {
  const letters = [...titleOf(thing)];
  const title = letters.length > MAX_LETTERS ? `${letters.slice(0, MAX_LETTERS - 1).join("")}…` : letters.join("");
  return isFading(thing) ? `${title} · ${thing.age.toFixed(1)} s` : title;
}
