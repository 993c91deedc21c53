/** @import { Camera } from "./camera.js" */
/** @import { Entity, Point } from "./protocol.js" */
/** @import { Context } from "./paint.js" */
/** @import { World } from "./world.js" */
import { Effects } from "./effects.js";
import { drawFog } from "./fog.js";
import { drawIce } from "./ice.js";
import { Speech, drawLabels } from "./labels.js";
import { drawArea, drawMarkers, drawZoneLetters } from "./objectives.js";
import { GOLD, BACKGROUND, OUTLINE, TAU, WHITE, disc, line, ring, teamColours } from "./paint.js";
import { ahead, alive, bearing, distance } from "./protocol.js";
import { SPRITES, spriteName } from "./sprites.js";
import { Layer, drawRipples, paintGround, paintRaised } from "./terrain.js";

const LOOK_AHEAD = 0.12; // of the way from the middle of the screen to the pointer
const LAYERS = Object.keys(SPRITES);

/**
 * What the person is doing, as far as the picture shows it.
 * @typedef {object} Intent
 * @property {Point} [pointer] In CSS pixels.
 * @property {number} [facing] Drawn at once, without waiting for the arena.
 * @property {number} [selected] The team-mate who takes orders, or whom a spectator follows.
 * @property {boolean} [pointing] The next click gives an order or throws a grenade.
 */

/** Draws one world. */
export class Scene {
  effects = new Effects();
  speech = new Speech();
  #world;
  #camera;
  #ground;
  #raised;

  /** @param {World} world @param {Camera} camera */
  constructor(world, camera) {
    this.#world = world;
    this.#camera = camera;
    this.#ground = new Layer(world, paintGround);
    this.#raised = new Layer(world, paintRaised);
  }

  /** @param {Context} ctx @param {Intent} intent @param {number} elapsed Seconds since the last frame. */
  draw(ctx, intent, elapsed) {
    const world = this.#world;
    const camera = this.#camera;
    const time = performance.now() / 1000;
    const entities = world
      .advance(elapsed)
      .map((entity) => (entity.id === world.welcome.id ? { ...entity, facing: intent.facing ?? entity.facing } : entity));
    const self = entities.find((entity) => entity.id === world.welcome.id);
    const selected = entities.find((entity) => entity.id === intent.selected);
    this.#aimCamera(entities, self ?? selected, self && intent.pointer, elapsed);

    const remembered = [...world.landmarks.values()].filter(({ id }) => !entities.some((entity) => entity.id === id));
    const shown = [...remembered, ...entities]
      .filter((entity) => camera.shows(entity.pos, 3 + (entity.range ?? entity.radius ?? 0)) && (entity.kind !== "player" || alive(entity)))
      .sort((a, b) => LAYERS.indexOf(spriteName(a)) - LAYERS.indexOf(spriteName(b)));

    ctx.resetTransform();
    ctx.lineCap = ctx.lineJoin = "round";
    ctx.fillStyle = BACKGROUND;
    ctx.fillRect(0, 0, ctx.canvas.width, ctx.canvas.height);
    this.#ground.draw(ctx, camera);
    camera.inMetres(ctx);
    drawRipples(ctx, world, camera, time);
    for (const entity of shown) if (entity.kind === "x-ice") drawIce(ctx, world, entity);
    this.effects.draw(ctx, camera, "ground");
    for (const entity of shown) drawTurretRange(ctx, entity, world.welcome.team);
    if (self) drawFog(ctx, world, self.pos);
    for (const entity of shown) if (entity.kind === "base" || entity.kind === "zone") drawArea(ctx, entity);
    camera.inPixels(ctx);
    drawZoneLetters(ctx, camera, world);
    this.#raised.draw(ctx, camera);

    camera.inMetres(ctx);
    if (self && alive(self)) drawOwnMarks(ctx, self);
    if (selected && alive(selected)) drawSelection(ctx, selected.pos, time);
    for (const entity of shown) {
      ctx.save();
      ctx.translate(...entity.pos);
      SPRITES[spriteName(entity)]?.(ctx, entity, time);
      ctx.restore();
    }
    this.effects.draw(ctx, camera, "air");

    camera.inPixels(ctx);
    /** @param {Entity} entity */
    const priority = (entity) => Number(entity === self) * 2 + Number(entity === selected);
    drawLabels(ctx, camera, world, shown.toSorted((a, b) => priority(b) - priority(a)));
    if (self && alive(self)) drawMarkers(ctx, camera, world, self);
    this.speech.draw(ctx, camera, shown);
    this.effects.draw(ctx, camera, "screen");
    if (self && intent.pointer) drawPointer(ctx, intent.pointer, Boolean(intent.pointing));
  }

  /** @param {Entity[]} entities @param {Entity | undefined} followed @param {Point | undefined} pointer @param {number} elapsed */
  #aimCamera(entities, followed, pointer, elapsed) {
    const world = this.#world;
    const camera = this.#camera;
    if (!followed) {
      camera.track(world, middleOfPlay(world, entities), false, elapsed / 4);
      return;
    }
    const middle = camera.toWorld([camera.width / 2, camera.height / 2]);
    const aimed = pointer && camera.toWorld(pointer);
    const focus = aimed ? ahead(followed.pos, bearing(middle, aimed), LOOK_AHEAD * distance(middle, aimed)) : followed.pos;
    camera.track(world, focus, true, elapsed);
  }
}

/** @param {World} world @param {Entity[]} entities @returns {Point} */
function middleOfPlay(world, entities) {
  const players = entities.filter((entity) => entity.kind === "player");
  if (!players.length) return [world.width / 2, world.height / 2];
  /** @param {0 | 1} axis */
  const mean = (axis) => players.reduce((sum, player) => sum + player.pos[axis], 0) / players.length;
  return [mean(0), mean(1)];
}

/** @param {Context} ctx @param {Entity} entity @param {string | undefined} ownTeam */
function drawTurretRange(ctx, entity, ownTeam) {
  if (entity.kind !== "turret" || !entity.range || !alive(entity) || (ownTeam && entity.team === ownTeam)) return;
  ctx.setLineDash([0.25, 0.45]);
  ring(ctx, ...entity.pos, entity.range, teamColours(entity.team).main + "58", 0.06);
  ctx.setLineDash([]);
}

/** @param {Context} ctx @param {Entity} self */
function drawOwnMarks(ctx, { pos, facing = 0 }) {
  ring(ctx, ...pos, 0.62, "#ffffffb0", 0.06);
  for (let i = 0; i < 6; i++) disc(ctx, ...ahead(pos, facing, 1.3 + 0.5 * i), 0.04, `rgb(255 255 255 / ${50 - 8 * i}%)`);
}

/** @param {Context} ctx @param {Point} pos @param {number} time */
function drawSelection(ctx, pos, time) {
  const radius = 0.68;
  ctx.setLineDash([(radius * TAU) / 10, (radius * TAU) / 15]);
  ctx.lineDashOffset = (-time * 0.8) % (radius * TAU);
  ring(ctx, ...pos, radius, GOLD, 0.07);
  ctx.setLineDash([]);
  ctx.lineDashOffset = 0;
}

/** @param {Context} ctx @param {Point} pointer @param {boolean} pointing */
function drawPointer(ctx, pointer, pointing) {
  for (const [colour, width] of /** @type {const} */ ([[OUTLINE, 4], [pointing ? GOLD : WHITE, 2]])) {
    if (pointing) {
      ring(ctx, ...pointer, 13, colour, width);
      disc(ctx, ...pointer, width + 1, colour);
      continue;
    }
    for (let i = 0; i < 4; i++) line(ctx, [...ahead(pointer, (i * TAU) / 4, 5), ...ahead(pointer, (i * TAU) / 4, 11)], colour, width);
  }
}
