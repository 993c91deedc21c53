// The look of flags, bases and zones, and what the page says about them.

/** @import { Camera } from "./camera.js" */
/** @import { Entity, Point } from "./protocol.js" */
/** @import { Context } from "./paint.js" */
/** @import { World } from "./world.js" */
import { FONT, OUTLINE, TAU, WHITE, caption, disc, glow, line, outline, ring, teamColours } from "./paint.js";
import { ahead, alive, bearing, distance } from "./protocol.js";

const UNHELD = "#dfe6ee";
const MARKER_RADIUS = 11; // CSS pixels
const MARKER_ORBIT = 0.3; // of the window's shorter side

/** @param {Entity} objective */
export const colourOf = ({ team }) => (team ? teamColours(team).main : UNHELD);

/** @param {World} world @param {number} id */
export const letterOf = (world, id) => String.fromCharCode(65 + world.objectives.findIndex((zone) => zone.id === id));

/** @param {Entity} flag */
const isAtHome = ({ carrier, pos, home = pos }) => !carrier && distance(pos, home) < 0.01;

/** Draws a base or a zone on the ground, in metres. @param {Context} ctx @param {Entity} area */
export function drawArea(ctx, area) {
  const { pos, radius = 0, progress = 0, data } = area;
  disc(ctx, ...pos, radius, colourOf(area) + "38");
  outline(ctx, colourOf(area), 0.1);
  if (area.kind === "base") ring(ctx, ...pos, radius / 2, colourOf(area) + "80", 0.06);
  if (!progress) return;
  ctx.beginPath();
  ctx.arc(...pos, radius - Math.min(0.3, radius / 2), -TAU / 4, (progress - 1 / 4) * TAU);
  outline(ctx, teamColours(data?.taker).main, 0.36);
}

/** A sprite. @param {Context} ctx @param {Entity} entity @param {number} time */
export function flag(ctx, entity, time) {
  const wave = 0.08 * Math.sin(time * 6 + entity.id);
  if (entity.carrier) ctx.translate(0.55, 0.45); // clear of the name and the health bar
  else glow(ctx, 1.3, colourOf(entity), "70"); // which would hide a carrier's team
  line(ctx, [0, 0, 0, -1.1], OUTLINE, 0.16);
  line(ctx, [0, 0, 0, -1.1], WHITE, 0.07);
  ctx.beginPath();
  ctx.moveTo(0.04, -1.1);
  ctx.quadraticCurveTo(0.45, -1.05 - wave, 0.95, -0.8 + wave);
  ctx.quadraticCurveTo(0.45, -0.6 - wave, 0.04, -0.48);
  ctx.closePath();
  ctx.fillStyle = colourOf(entity);
  ctx.fill();
  outline(ctx, OUTLINE, 0.05);
}

/** Writes each zone's letter in it, in CSS pixels. @param {Context} ctx @param {Camera} camera @param {World} world */
export function drawZoneLetters(ctx, camera, world) {
  ctx.font = `700 ${Math.round(1.3 * camera.scale)}px ${FONT}`;
  for (const zone of world.objectives.filter(({ kind }) => kind === "zone")) {
    const [x, y] = camera.toScreen(zone.pos);
    caption(ctx, letterOf(world, zone.id), x, y + 0.45 * camera.scale, colourOf(zone));
  }
}

/**
 * Points from one's own body, in CSS pixels, at the objectives that are off the screen.
 * @param {Context} ctx @param {Camera} camera @param {World} world @param {Entity} self
 */
export function drawMarkers(ctx, camera, world, self) {
  const carrying = world.objectives.some(({ carrier }) => carrier === self.id);
  ctx.font = `700 13px ${FONT}`;
  for (const objective of world.objectives) {
    const { id, kind, team, pos } = objective;
    const matters = kind === "base" ? carrying && team === self.team : kind === "zone" || team !== self.team || !isAtHome(objective);
    if (!matters || camera.shows(pos, -2)) continue;
    const angle = bearing(self.pos, pos);
    const centre = ahead(camera.toScreen(self.pos), angle, MARKER_ORBIT * Math.min(camera.width, camera.height));
    drawMarker(ctx, centre, angle, objective, kind === "zone" ? letterOf(world, id) : "");
  }
}

/** @param {Context} ctx @param {Point} centre @param {number} angle @param {Entity} objective @param {string} letter */
function drawMarker(ctx, centre, angle, objective, letter) {
  const [x, y] = centre;
  ctx.beginPath();
  ctx.arc(x, y, MARKER_RADIUS, angle + TAU / 8, angle - TAU / 8);
  ctx.lineTo(...ahead(centre, angle, 1.7 * MARKER_RADIUS));
  ctx.closePath();
  ctx.fillStyle = OUTLINE + "c0";
  ctx.fill();
  outline(ctx, colourOf(objective), 2);
  if (letter) return caption(ctx, letter, x, y + 5, colourOf(objective));
  if (objective.kind === "base") return ring(ctx, x, y, 4, colourOf(objective), 3);
  ctx.save();
  ctx.translate(x - 4, y + 7);
  ctx.scale(12, 12);
  flag(ctx, { ...objective, carrier: undefined }, 0);
  ctx.restore();
}

/** Says how to score, or nothing in a deathmatch. @param {World} world */
export function goalOf({ round, welcome }) {
  if (round?.mode === "ctf") return `Bring the ${welcome.team === "blue" ? "red" : "blue"} flag to your base`;
  return round?.mode === "zones" ? "Stand in a zone to take it; each scores a point a second" : "";
}

/** Says what the objectives ask of one's own body now. @param {World} world */
export function objectiveHint(world) {
  const { self, objectives, playing } = world;
  if (!self || !alive(self) || !playing) return "";
  const zone = objectives.find(({ kind, pos, radius = 0 }) => kind === "zone" && distance(pos, self.pos) <= radius);
  if (zone && zone.team !== self.team) return `Stay to take zone ${letterOf(world, zone.id)}, with no enemy in it`;
  const own = objectives.find(({ kind, team }) => kind === "flag" && team === self.team);
  if (!own) return "";
  if (objectives.some(({ carrier }) => carrier === self.id)) {
    return isAtHome(own) ? "You have the flag: bring it to your base" : "You have the flag, but yours must be at home to score";
  }
  if (own.carrier) return `${world.nameOf(own.carrier)} has your flag`;
  return isAtHome(own) ? "" : "Your flag was dropped: touch it to send it home";
}
