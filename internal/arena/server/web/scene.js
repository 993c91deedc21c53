/** @import { Camera } from "./camera.js" */
/** @import { Entity, Point } from "./protocol.js" */
/** @import { Pen } from "./paint.js" */
/** @import { World } from "./world.js" */
import { Effects } from "./effects.js";
import { drawFog } from "./fog.js";
import { Speech, drawLabels } from "./labels.js";
import { GOLD, NIGHT, OUTLINE, TAU, WHITE, disc, line, ring, teamColours } from "./paint.js";
import { ahead, alive, bearing, distance } from "./protocol.js";
import { SPRITES } from "./sprites.js";
import { Layer, drawRipples, paintGround, paintRaised } from "./terrain.js";

const LOOK_AHEAD = 0.12; // of the way from the middle of the screen to the pointer
const LAYERS = Object.keys(SPRITES);

/**
 * What the person is doing, as far as the picture shows it.
 * @typedef {object} Attention
 * @property {Point} [pointer] In CSS pixels.
 * @property {number} [facing] Drawn at once, without waiting for the arena.
 * @property {number} [selected] The team-mate who takes orders, or whom a spectator follows.
 * @property {boolean} [pointing] The next click gives an order.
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

  /** @param {Pen} pen @param {Attention} attention @param {number} elapsed Seconds since the last frame. */
  draw(pen, attention, elapsed) {
    const [world, camera, time] = [this.#world, this.#camera, performance.now() / 1000];
    const entities = world.advance(elapsed).map((entity) => (entity.id === world.welcome.id ? { ...entity, facing: attention.facing ?? entity.facing } : entity));
    const self = entities.find((entity) => entity.id === world.welcome.id);
    const selected = entities.find((entity) => entity.id === attention.selected);
    this.#aimCamera(entities, self ?? selected, self && attention.pointer, elapsed);

    const remembered = [...world.landmarks.values()].filter(({ id }) => !entities.some((entity) => entity.id === id));
    const shown = [...remembered, ...entities]
      .filter((entity) => camera.shows(entity.pos, 3 + (entity.range ?? entity.radius ?? 0)) && (entity.kind !== "player" || alive(entity)))
      .sort((a, b) => LAYERS.indexOf(a.kind) - LAYERS.indexOf(b.kind));

    pen.resetTransform();
    pen.lineCap = pen.lineJoin = "round";
    pen.fillStyle = NIGHT;
    pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    this.#ground.draw(pen, camera);
    camera.inMetres(pen);
    drawRipples(pen, world, camera, time);
    this.effects.draw(pen, camera, "ground");
    for (const entity of shown) drawTurretRange(pen, entity, world.welcome.team);
    if (self) drawFog(pen, world, self.pos);
    this.#raised.draw(pen, camera);

    camera.inMetres(pen);
    if (self && alive(self)) drawOwnMarks(pen, self);
    if (selected && alive(selected)) drawSelection(pen, selected.pos, time);
    for (const entity of shown) {
      pen.save();
      pen.translate(...entity.pos);
      SPRITES[entity.kind]?.(pen, entity, time);
      pen.restore();
    }
    this.effects.draw(pen, camera, "air");

    camera.inPixels(pen);
    /** @param {Entity} entity */
    const prominence = (entity) => Number(entity === self) * 2 + Number(entity === selected);
    drawLabels(pen, camera, world, shown.toSorted((a, b) => prominence(b) - prominence(a)));
    this.speech.draw(pen, camera, shown);
    this.effects.draw(pen, camera, "screen");
    if (self && attention.pointer) drawPointer(pen, attention.pointer, Boolean(attention.pointing));
  }

  /** @param {Entity[]} entities @param {Entity | undefined} followed @param {Point | undefined} pointer @param {number} elapsed */
  #aimCamera(entities, followed, pointer, elapsed) {
    const [world, camera] = [this.#world, this.#camera];
    if (!followed) {
      camera.track(world, middleOfPlay(world, entities), false, elapsed / 4);
      return;
    }
    const [middle, aimed] = [camera.toWorld([camera.width / 2, camera.height / 2]), pointer && camera.toWorld(pointer)];
    camera.track(world, aimed ? ahead(followed.pos, bearing(middle, aimed), LOOK_AHEAD * distance(middle, aimed)) : followed.pos, true, elapsed);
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

/** @param {Pen} pen @param {Entity} entity @param {string | undefined} ownTeam */
function drawTurretRange(pen, entity, ownTeam) {
  if (entity.kind !== "turret" || !entity.range || !alive(entity) || (ownTeam && entity.team === ownTeam)) return;
  pen.setLineDash([0.25, 0.45]);
  ring(pen, ...entity.pos, entity.range, teamColours(entity.team).main + "58", 0.06);
  pen.setLineDash([]);
}

/** @param {Pen} pen @param {Entity} self */
function drawOwnMarks(pen, { pos, facing = 0 }) {
  ring(pen, ...pos, 0.62, "#ffffffb0", 0.06);
  for (let i = 0; i < 6; i++) disc(pen, ...ahead(pos, facing, 1.3 + 0.5 * i), 0.04, `rgb(255 255 255 / ${50 - 8 * i}%)`);
}

/** @param {Pen} pen @param {Point} pos @param {number} time */
function drawSelection(pen, pos, time) {
  const radius = 0.68;
  pen.setLineDash([(radius * TAU) / 10, (radius * TAU) / 15]);
  pen.lineDashOffset = (-time * 0.8) % (radius * TAU);
  ring(pen, ...pos, radius, GOLD, 0.07);
  pen.setLineDash([]);
  pen.lineDashOffset = 0;
}

/** @param {Pen} pen @param {Point} pointer @param {boolean} pointing */
function drawPointer(pen, pointer, pointing) {
  for (const [colour, width] of /** @type {const} */ ([[OUTLINE, 4], [pointing ? GOLD : WHITE, 2]])) {
    if (pointing) {
      ring(pen, ...pointer, 13, colour, width);
      disc(pen, ...pointer, width + 1, colour);
      continue;
    }
    for (let i = 0; i < 4; i++) line(pen, [...ahead(pointer, (i * TAU) / 4, 5), ...ahead(pointer, (i * TAU) / 4, 11)], colour, width);
  }
}
