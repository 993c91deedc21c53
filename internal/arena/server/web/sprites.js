// The look of each kind of entity. A sprite draws round the origin, in metres.

/** @import { Entity } from "./protocol.js" */
/** @import { Context } from "./paint.js" */
import { flag } from "./objectives.js";
import { GOLD, ITEM_COLOURS, OUTLINE, TAU, VIOLET, WHITE, box, disc, glow, line, noise, outline, ring, teamColours } from "./paint.js";
import { alive } from "./protocol.js";

/** @typedef {(ctx: Context, entity: Entity, time: number) => void} Sprite */

const SHADOW = "#08101a50";
const WOOD = "#a5763f";
const DARK_WOOD = "#5e3f21";

/** @type {Sprite} */
function hazard(ctx, { id, radius = 1 }, time) {
  glow(ctx, radius * 1.7, "#ff7a2e", "60");
  disc(ctx, 0, 0, radius, "#2b1f1e");
  disc(ctx, 0, 0, radius * 0.86, "#c93f17");
  glow(ctx, radius * 0.86, "#ffc23d", "f0");
  for (let i = 0; i < 7; i++) {
    const angle = (i + noise(id, i, 0)) * (TAU / 7);
    const out = radius * (0.15 + 0.5 * noise(id, i, 1));
    const age = (time * 0.5 + noise(id, i, 2)) % 1;
    ctx.globalAlpha = 1 - age;
    ring(ctx, out * Math.cos(angle), out * Math.sin(angle), 0.04 + 0.18 * age, "#fff0b0", 0.05);
  }
  ctx.globalAlpha = 1;
  for (let i = 0; i < 16; i++) {
    const angle = (i + 0.5 * noise(id, i, 3)) * (TAU / 16);
    disc(ctx, radius * 0.92 * Math.cos(angle), radius * 0.92 * Math.sin(angle), radius * (0.09 + 0.07 * noise(id, i, 4)), i % 2 ? "#3a2c2a" : "#2b2223");
  }
}

/** The inner disc grows to the full radius as the last second of the fuse burns. @type {Sprite} */
function grenade(ctx, { radius = 1, effects }, time) {
  disc(ctx, 0, 0, radius, "#ff4b3e24");
  outline(ctx, "#ff4b3ec0", 0.06);
  disc(ctx, 0, 0, radius * Math.max(0, 1 - (effects?.fuse ?? 0)), "#ff4b3e38");
  disc(ctx, 0.05, 0.08, 0.24, SHADOW);
  disc(ctx, 0, 0, 0.22, "#55683a");
  outline(ctx, OUTLINE, 0.05);
  disc(ctx, 0.14, -0.17, 0.09 + 0.04 * Math.sin(time * 40), GOLD);
}

/** @type {Sprite} */
function campfire(ctx, _, time) {
  glow(ctx, 2.8 + 0.15 * Math.sin(time * 9), "#ffab4d", "58");
  disc(ctx, 0, 0, 0.5, "#2a2320");
  for (let i = 0; i < 9; i++) disc(ctx, 0.5 * Math.cos((i * TAU) / 9), 0.5 * Math.sin((i * TAU) / 9), 0.13, i % 2 ? "#8a8f96" : "#6f757d");
  line(ctx, [-0.3, -0.18, 0.3, 0.22], DARK_WOOD, 0.15);
  line(ctx, [-0.3, 0.22, 0.3, -0.18], DARK_WOOD, 0.15);
  for (let i = 0; i < 6; i++) {
    const age = (time * 1.6 + i / 6) % 1;
    disc(ctx, 0.1 * Math.sin(i * 2.4 + time * 3), -0.6 * age, 0.27 * (1 - age), `hsl(${50 - 45 * age} 100% ${68 - 18 * age}%)`);
  }
}

/** @type {Sprite} */
function waypoint(ctx) {
  ring(ctx, 0, 0, 0.26, "#ffffff28", 0.06);
  disc(ctx, 0, 0, 0.07, "#ffffff28");
}

/** @type {Sprite} */
function resource(ctx, { amount = 0 }) {
  disc(ctx, 0.08, 0.12, amount ? 0.55 : 0.3, SHADOW);
  disc(ctx, 0, 0, 0.28, DARK_WOOD);
  disc(ctx, 0, 0, 0.2, "#d3b077");
  const logs = Math.min(4, Math.ceil(amount / 3));
  for (let i = 0; i < logs; i++) {
    const y = (i - (logs - 1) / 2) * 0.22;
    box(ctx, [-0.5 + 0.08 * (i % 2), y - 0.12, 0.92, 0.24], 0.1, WOOD);
    outline(ctx, DARK_WOOD, 0.04);
    disc(ctx, 0.32 + 0.08 * (i % 2), y, 0.08, "#e6c78f");
  }
}

/** @type {Sprite} */
function depot(ctx, { team }) {
  box(ctx, [-0.42, -0.34, 1.05, 1], 0.1, SHADOW);
  box(ctx, [-0.5, -0.5, 1, 1], 0.08, WOOD);
  outline(ctx, DARK_WOOD, 0.09);
  line(ctx, [-0.42, -0.42, 0.42, 0.42], DARK_WOOD, 0.07);
  line(ctx, [0.42, -0.42, -0.42, 0.42], DARK_WOOD, 0.07);
  box(ctx, [-0.2, -0.2, 0.4, 0.4], 0.06, teamColours(team).main);
}

/** @type {Sprite} */
function site(ctx, { team, amount }) {
  const colours = teamColours(team);
  if (amount) {
    box(ctx, [-0.65, -0.65, 1.3, 1.3], 0.05, "#6b5a3c90");
    ctx.setLineDash([0.18, 0.16]);
    outline(ctx, colours.light, 0.05);
    ctx.setLineDash([]);
    for (const x of [-0.65, 0.65]) for (const y of [-0.65, 0.65]) disc(ctx, x, y, 0.1, WOOD);
    line(ctx, [-0.35, 0.25, 0.3, -0.2], WOOD, 0.14);
    line(ctx, [-0.2, 0.38, 0.42, 0.05], "#c08d4f", 0.14);
    return;
  }
  glow(ctx, 2.5, "#6fe09a", "48");
  box(ctx, [-0.55, -0.5, 1.35, 1.35], 0.1, SHADOW);
  box(ctx, [-0.68, -0.68, 1.36, 1.36], 0.1, colours.main);
  box(ctx, [0, -0.68, 0.68, 1.36], 0.1, colours.dark);
  cross(ctx, 0.36, WHITE);
}

/** @param {Context} ctx @param {number} size @param {string} colour */
function cross(ctx, size, colour) {
  box(ctx, [-size, -size / 3, 2 * size, size / 1.5], 0.02, colour);
  box(ctx, [-size / 3, -size, size / 1.5, 2 * size], 0.02, colour);
}

/** @type {Sprite} */
function pickup(ctx, { id, item = "" }, time) {
  const colour = ITEM_COLOURS[item] ?? WHITE;
  glow(ctx, item === "power" ? 1.5 : 0.85, colour, "70");
  ctx.translate(0, 0.06 * Math.sin(time * 3 + id));
  if (item === "ammo") {
    for (const x of [-0.28, -0.08, 0.12]) {
      box(ctx, [x, -0.26, 0.17, 0.52], 0.07, GOLD);
      outline(ctx, OUTLINE, 0.04);
      box(ctx, [x + 0.02, 0.08, 0.13, 0.15], 0.02, "#b9822a");
    }
  } else if (item === "medkit") {
    box(ctx, [-0.32, -0.25, 0.64, 0.5], 0.09, WHITE);
    outline(ctx, OUTLINE, 0.05);
    cross(ctx, 0.17, "#23a35c");
  } else {
    const shape = item === "power" ? BOLT : HEART;
    ctx.strokeStyle = OUTLINE;
    ctx.lineWidth = 0.1;
    ctx.stroke(shape);
    ctx.fillStyle = colour;
    ctx.fill(shape);
  }
}

const BOLT = new Path2D("M.14-.46-.28.08H-.03L-.14.46.28-.1H.03Z");
const HEART = new Path2D("M0 .3C-.55-.08-.24-.44 0-.14C.24-.44.55-.08 0 .3Z");

/** @type {Sprite} */
function turret(ctx, entity) {
  const colours = teamColours(entity.team);
  disc(ctx, 0.08, 0.12, 0.66, SHADOW);
  ctx.beginPath();
  for (let i = 0; i < 8; i++) ctx.lineTo(0.64 * Math.cos(((i + 0.5) * TAU) / 8), 0.64 * Math.sin(((i + 0.5) * TAU) / 8));
  ctx.closePath();
  ctx.fillStyle = alive(entity) ? "#59636f" : "#33373d";
  ctx.fill();
  outline(ctx, OUTLINE, 0.06);
  ctx.rotate(entity.facing ?? 0);
  if (!alive(entity)) {
    line(ctx, [0, 0, 0.45, 0.3], OUTLINE, 0.14);
    disc(ctx, 0, 0, 0.3, "#1e2126");
    return;
  }
  for (const y of [-0.2, 0.05]) {
    box(ctx, [0, y, 0.85, 0.15], 0.03, "#c3ccd6");
    outline(ctx, OUTLINE, 0.04);
  }
  box(ctx, [-0.36, -0.33, 0.66, 0.66], 0.2, colours.dark);
  outline(ctx, OUTLINE, 0.05);
  disc(ctx, -0.03, 0, 0.18, colours.main);
}

/** @type {Sprite} */
function player(ctx, { id, team, facing = 0, vel, effects }, time) {
  const colours = teamColours(team);
  if (effects?.power) {
    glow(ctx, 1.2, VIOLET, "b0");
    ring(ctx, 0, 0, 0.66 + 0.05 * Math.sin(time * 10), VIOLET, 0.05);
  }
  disc(ctx, 0.07, 0.11, 0.45, SHADOW);

  const sitting = Boolean(effects?.sit);
  const [vx, vy] = vel ?? [0, 0];
  const pace = Math.min(1, Math.hypot(vx, vy) / 3);
  ctx.save();
  ctx.rotate(pace > 0.1 ? Math.atan2(vy, vx) : facing);
  for (const side of [-1, 1]) {
    const stride = sitting ? 0.45 : side * 0.3 * pace * Math.sin(time * 16 + id);
    box(ctx, [stride - 0.16, side * 0.17 - 0.1, 0.36, 0.2], 0.09, OUTLINE);
  }
  ctx.restore();

  ctx.rotate(facing);
  box(ctx, [-0.42, -0.22, 0.3, 0.44], 0.08, "#39434f");
  outline(ctx, OUTLINE, 0.05);
  if (!sitting) {
    box(ctx, [0.1, -0.06, 0.68, 0.12], 0.03, "#cfd7e0");
    outline(ctx, OUTLINE, 0.05);
    for (const [reach, side] of /** @type {const} */ ([[0.48, -1], [0.3, 1]])) {
      line(ctx, [0.02, side * 0.3, reach, side * 0.07], OUTLINE, 0.22);
      line(ctx, [0.02, side * 0.3, reach, side * 0.07], colours.main, 0.13);
    }
  }
  box(ctx, [-0.24, -0.42, 0.44, 0.84], 0.22, colours.main);
  outline(ctx, OUTLINE, 0.05);
  disc(ctx, 0, 0, 0.25, colours.light);
  outline(ctx, OUTLINE, 0.05);
  ctx.beginPath();
  ctx.arc(0, 0, 0.16, -0.9, 0.9);
  outline(ctx, colours.dark, 0.1);
}

/** @type {Sprite} */
function projectile(ctx, entity) {
  const [vx, vy] = entity.vel ?? [1, 0];
  const powered = entity.class === "powered";
  const colour = powered ? VIOLET : teamColours(entity.team).main;
  ctx.rotate(Math.atan2(vy, vx));
  line(ctx, [-1.1, 0, 0, 0], colour + "40", powered ? 0.3 : 0.16);
  line(ctx, [-0.5, 0, 0, 0], colour, powered ? 0.3 : 0.2);
  line(ctx, [-0.3, 0, 0, 0], "#ffffff", 0.09);
}

/** @param {Entity} entity */
export const spriteName = (entity) => (entity.class === "grenade" ? "grenade" : entity.kind);

/** By name, from the lowest to the highest. @type {Record<string, Sprite>} */
export const SPRITES = { waypoint, hazard, site, campfire, resource, depot, pickup, grenade, projectile, turret, player, flag };
