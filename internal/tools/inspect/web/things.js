// The bot, and what it sees or remembers. Colour says what a thing is to the bot, whatever the game calls its teams.

/** @import { Camera } from "./camera.js" */
/** @import { Pen } from "./paint.js" */
/** @import { Point, Thing } from "./types.js" */
import { BLUE, GOLD, GREEN, GREY, NIGHT, RED, TAU, VIOLET, WHITE, along, circle, fill, stroke, trace } from "./paint.js";

const BODIES = ["player", "monster", "turret"];
const ORANGE = "#ff9a3d";
const WOOD = "#c79a62";
const ITEM_COLOURS = new Map([["ammo", GOLD], ["health", GREEN], ["medkit", WHITE], ["power", VIOLET]]);
const KIND_COLOURS = new Map([["resource", WOOD], ["depot", WOOD], ["site", WOOD], ["campfire", ORANGE], ["waypoint", "#6b7c94"]]);
const LEAD = 0.4; // seconds of velocity that are drawn

/** @param {Thing} thing */
export const isBody = (thing) => BODIES.includes(thing.kind);

/** @param {Thing} thing */
export const titleOf = (thing) => thing.name || thing.item || thing.class || thing.kind;

/** @param {Thing} thing */
export const isFading = (thing) => !thing.visible && !thing.fixed;

/** In pixels. @param {Camera} camera @param {Thing} thing */
export const sizeOf = (camera, thing) => Math.max((thing.radius || 0.4) * camera.scale, isBody(thing) ? 5 : 3.5);

/** @param {Pen} pen @param {Camera} camera @param {Thing} thing */
export function drawThing(pen, camera, thing) {
  const [at, size] = [camera.toScreen(thing.pos), sizeOf(camera, thing)];
  pen.globalAlpha = thing.visible ? 1 : thing.fixed ? 0.7 : 0.25 + 0.75 * thing.confidence;
  if (isBody(thing)) {
    drawBody(pen, camera, thing, thing.hostile ? RED : thing.friendly ? BLUE : GREY);
  } else if (thing.kind === "projectile") {
    trace(pen, [at, camera.toScreen(after(thing, -0.03))]);
    stroke(pen, "#ffe9b080", 2);
    circle(pen, at, 2);
    fill(pen, WHITE);
  } else if (thing.kind === "hazard") {
    circle(pen, at, size);
    fill(pen, `${ORANGE}40`);
    stroke(pen, ORANGE, 1.5);
  } else {
    const colour = KIND_COLOURS.get(thing.kind) ?? ITEM_COLOURS.get(thing.item ?? "") ?? GREY;
    const [corners, turn] = thing.kind === "pickup" ? [4, 0] : thing.kind === "campfire" ? [3, -TAU / 4] : [4, TAU / 8];
    const reach = thing.kind === "waypoint" ? 3 : Math.min(size, 0.6 * camera.scale) + 1;
    trace(pen, Array.from({ length: corners }, (_, i) => along(at, turn + (i * TAU) / corners, reach)));
    pen.closePath();
    fill(pen, thing.visible ? colour : `${colour}30`);
    stroke(pen, colour, 1.25);
  }
  pen.globalAlpha = 1;
}

/** @param {Pen} pen @param {Camera} camera @param {Thing} self */
export function drawSelf(pen, camera, self) {
  circle(pen, camera.toScreen(self.pos), sizeOf(camera, self) + 3);
  stroke(pen, WHITE, 1.5);
  drawBody(pen, camera, self, GOLD);
}

/** @param {Thing} thing @param {number} seconds @returns {Point} */
const after = ({ pos, velocity }, seconds) => [pos[0] + velocity[0] * seconds, pos[1] + velocity[1] * seconds];

/** A remembered body is hollow, and what is left of its ring is the confidence. @param {Pen} pen @param {Camera} camera @param {Thing} thing @param {string} colour */
function drawBody(pen, camera, thing, colour) {
  const [at, size] = [camera.toScreen(thing.pos), sizeOf(camera, thing)];
  const fading = isFading(thing);
  if (thing.health === 0) {
    for (const angle of [TAU / 8, -TAU / 8]) {
      trace(pen, [along(at, angle, -size), along(at, angle, size)]);
      stroke(pen, colour, 2);
    }
  } else {
    if (fading) {
      trace(pen, [at, camera.toScreen(after(thing, LEAD))]);
      stroke(pen, colour, 1.25, [2, 3]);
      pen.beginPath();
      pen.arc(...at, size + 3.5, -TAU / 4, TAU * (thing.confidence - 0.25));
      stroke(pen, colour, 1.5);
    }
    circle(pen, at, size);
    fill(pen, thing.visible ? colour : `${NIGHT}b0`);
    stroke(pen, thing.visible ? NIGHT : colour, 1.5, fading ? [3, 3] : []);
    if (thing.facing !== undefined && thing.visible) {
      trace(pen, [at, along(at, thing.facing, size + 3)]);
      stroke(pen, NIGHT, 4.5);
      stroke(pen, WHITE, 2);
    }
    if (thing.health < 1 && thing.visible) drawHealth(pen, [at[0], at[1] + size + 7], thing.health);
  }
}

/** @param {Pen} pen @param {Point} centre @param {number} share */
function drawHealth(pen, [x, y], share) {
  trace(pen, [[x - 10, y], [x + 10, y]]);
  stroke(pen, NIGHT, 5);
  trace(pen, [[x - 10, y], [x - 10 + 20 * share, y]]);
  stroke(pen, share < 0.35 ? RED : GREEN, 2.5);
}

/** @param {Thing} thing */
export function describeThing(thing) {
  const seen = thing.fixed ? "stays put" : `seen ${thing.age.toFixed(1)} s ago, confidence ${thing.confidence.toFixed(2)}`;
  return [
    titleOf(thing), `${thing.kind} ${thing.id}`, thing.team && `team ${thing.team}`, thing.hp !== undefined && `${Math.ceil(thing.hp)} hp`,
    ...(thing.effects ?? []).map(({ name, value }) => `${name} ${value.toFixed(0)} s`),
    thing.visible ? "sensed now" : seen, thing.checked && "not there any more",
  ].filter(Boolean).join(" · ");
}
