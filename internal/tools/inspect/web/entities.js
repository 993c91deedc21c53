// The bot, and what it sees or remembers. Colour says what an entity is to the bot, whatever the game calls its teams.

/** @import { Camera } from "./camera.js" */
/** @import { Context } from "./paint.js" */
/** @import { Point, Entity } from "./types.js" */
import { BLUE, GOLD, GREEN, GREY, BACKGROUND, RED, TAU, VIOLET, WHITE, along, circle, fill, stroke, trace } from "./paint.js";

const BODIES = ["player", "monster", "turret"];
const AREAS = ["base", "zone", "safe_zone"];
const ORANGE = "#ff9a3d";
const WOOD = "#c79a62";
const ITEM_COLOURS = new Map([["ammo", GOLD], ["health", GREEN], ["medkit", WHITE], ["power", VIOLET]]);
const KIND_COLOURS = new Map([["resource", WOOD], ["depot", WOOD], ["site", WOOD], ["campfire", ORANGE], ["waypoint", "#6b7c94"]]);
const VELOCITY_SECONDS = 0.4; // seconds of velocity that are drawn

/** @param {Entity} entity */
export const isBody = (entity) => BODIES.includes(entity.kind);

/** @param {Entity} entity */
export const titleOf = (entity) => entity.name || entity.item || entity.class || entity.kind;

/** @param {Entity} entity */
export const isRemembered = (entity) => !entity.visible && !entity.fixed;

/** In pixels. @param {Camera} camera @param {Entity} entity */
export const sizeOf = (camera, entity) => Math.max((entity.radius || 0.4) * camera.scale, isBody(entity) ? 5 : 3.5);

/** @param {Context} ctx @param {Camera} camera @param {Entity} entity */
export function drawEntity(ctx, camera, entity) {
  const at = camera.toScreen(entity.pos);
  const size = sizeOf(camera, entity);
  ctx.globalAlpha = entity.visible ? 1 : entity.fixed ? 0.7 : 0.25 + 0.75 * entity.confidence;
  if (isBody(entity)) {
    drawBody(ctx, camera, entity, entity.hostile ? RED : entity.friendly ? BLUE : GREY);
  } else if (entity.kind === "projectile") {
    trace(ctx, [at, camera.toScreen(after(entity, -0.03))]);
    stroke(ctx, "#ffe9b080", 2);
    circle(ctx, at, 2);
    fill(ctx, WHITE);
  } else if (entity.kind === "hazard") {
    circle(ctx, at, size);
    fill(ctx, `${ORANGE}40`);
    stroke(ctx, ORANGE, 1.5);
  } else if (AREAS.includes(entity.kind)) {
    circle(ctx, at, size);
    stroke(ctx, colourOfOwner(entity), 1.5, entity.kind === "base" ? [] : [6, 4]);
  } else if (entity.kind === "flag") {
    const [x, y] = at;
    trace(ctx, [at, [x, y - 18], [x + 12, y - 13], [x, y - 8]]);
    fill(ctx, colourOfOwner(entity));
    stroke(ctx, colourOfOwner(entity), 2);
  } else {
    const colour = KIND_COLOURS.get(entity.kind) ?? ITEM_COLOURS.get(entity.item ?? "") ?? GREY;
    const [corners, turn] = entity.kind === "pickup" ? [4, 0] : entity.kind === "campfire" ? [3, -TAU / 4] : [4, TAU / 8];
    const reach = entity.kind === "waypoint" ? 3 : Math.min(size, 0.6 * camera.scale) + 1;
    trace(ctx, Array.from({ length: corners }, (_, i) => along(at, turn + (i * TAU) / corners, reach)));
    ctx.closePath();
    fill(ctx, entity.visible ? colour : `${colour}30`);
    stroke(ctx, colour, 1.25);
  }
  ctx.globalAlpha = 1;
}

/** @param {Entity} objective */
const colourOfOwner = (objective) => (objective.friendly ? BLUE : objective.team ? RED : WHITE);

/** @param {Context} ctx @param {Camera} camera @param {Entity} self */
export function drawSelf(ctx, camera, self) {
  circle(ctx, camera.toScreen(self.pos), sizeOf(camera, self) + 3);
  stroke(ctx, WHITE, 1.5);
  drawBody(ctx, camera, self, GOLD);
}

/** @param {Entity} entity @param {number} seconds @returns {Point} */
const after = ({ pos, velocity }, seconds) => [pos[0] + velocity[0] * seconds, pos[1] + velocity[1] * seconds];

/** A remembered body is hollow, and what is left of its ring is the confidence. @param {Context} ctx @param {Camera} camera @param {Entity} entity @param {string} colour */
function drawBody(ctx, camera, entity, colour) {
  const at = camera.toScreen(entity.pos);
  const size = sizeOf(camera, entity);
  const remembered = isRemembered(entity);
  if (entity.health === 0) {
    for (const angle of [TAU / 8, -TAU / 8]) {
      trace(ctx, [along(at, angle, -size), along(at, angle, size)]);
      stroke(ctx, colour, 2);
    }
  } else {
    if (remembered) {
      trace(ctx, [at, camera.toScreen(after(entity, VELOCITY_SECONDS))]);
      stroke(ctx, colour, 1.25, [2, 3]);
      ctx.beginPath();
      ctx.arc(...at, size + 3.5, -TAU / 4, TAU * (entity.confidence - 0.25));
      stroke(ctx, colour, 1.5);
    }
    circle(ctx, at, size);
    fill(ctx, entity.visible ? colour : `${BACKGROUND}b0`);
    stroke(ctx, entity.visible ? BACKGROUND : colour, 1.5, remembered ? [3, 3] : []);
    if (entity.facing !== undefined && entity.visible) {
      trace(ctx, [at, along(at, entity.facing, size + 3)]);
      stroke(ctx, BACKGROUND, 4.5);
      stroke(ctx, WHITE, 2);
    }
    if (entity.health < 1 && entity.visible) drawHealth(ctx, [at[0], at[1] + size + 7], entity.health);
  }
}

/** @param {Context} ctx @param {Point} centre @param {number} share */
function drawHealth(ctx, [x, y], share) {
  trace(ctx, [[x - 10, y], [x + 10, y]]);
  stroke(ctx, BACKGROUND, 5);
  trace(ctx, [[x - 10, y], [x - 10 + 20 * share, y]]);
  stroke(ctx, share < 0.35 ? RED : GREEN, 2.5);
}

/** @param {Entity} entity */
export function describeEntity(entity) {
  const seen = entity.fixed ? "stays put" : `seen ${entity.age.toFixed(1)} s ago, confidence ${entity.confidence.toFixed(2)}`;
  return [
    titleOf(entity), `${entity.kind} ${entity.id}`, entity.team && `team ${entity.team}`, entity.hp !== undefined && `${Math.ceil(entity.hp)} hp`,
    ...(entity.effects ?? []).map(({ name, value }) => `${name} ${value.toFixed(0)} s`),
    entity.visible ? "sensed now" : seen, entity.checked && "not there any more",
  ].filter(Boolean).join(" · ");
}
