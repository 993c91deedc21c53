/** @import { Entity } from "./protocol.js" */
/** @import { World } from "./world.js" */
import { elementOf } from "./dom.js";
import { colourOf } from "./objectives.js";
import { BACKGROUND, WHITE, box, disc, line, newCanvas, contextOf, outline, teamColours } from "./paint.js";
import { alive } from "./protocol.js";

const [WIDTH, HEIGHT] = [336, 240]; // twice the size on the page

/** @type {Record<string, string>} */
const COLOURS = { ".": "#31482f", "#": "#79848f", "~": "#2d7498", ",": "#1c5a30" };

/** The whole map in a corner, with the objectives and the players that are known. */
export class Minimap {
  #ctx = contextOf(Object.assign(elementOf("minimap", HTMLCanvasElement), { width: WIDTH, height: HEIGHT }));
  #terrain = newCanvas(WIDTH, HEIGHT);
  #world;
  #scale;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    this.#scale = Math.min(WIDTH / world.width, HEIGHT / world.height);
    const ctx = contextOf(this.#terrain);
    ctx.fillStyle = BACKGROUND;
    ctx.fillRect(0, 0, WIDTH, HEIGHT);
    const { width, height } = world.welcome.map;
    const step = Math.ceil(1 / (this.#scale * world.cell)); // cells a pixel, on a big map
    for (let row = 0; row < height; row += step) {
      for (let column = 0; column < width; column += step) {
        const [x, y] = this.#place(column * world.cell, row * world.cell);
        const side = Math.ceil(step * world.cell * this.#scale);
        ctx.fillStyle = COLOURS[world.letter(column, row)] ?? BACKGROUND;
        ctx.fillRect(Math.floor(x), Math.floor(y), side, side);
      }
    }
  }

  /** @param {number} x @param {number} y @returns {[number, number]} */
  #place(x, y) {
    return [WIDTH / 2 + (x - this.#world.width / 2) * this.#scale, HEIGHT / 2 + (y - this.#world.height / 2) * this.#scale];
  }

  /** @param {Iterable<Entity>} entities */
  draw(entities) {
    this.#ctx.drawImage(this.#terrain, 0, 0);
    for (const entity of entities) {
      if (entity.kind !== "player" || !alive(entity)) continue;
      const own = entity.id === this.#world.welcome.id;
      disc(this.#ctx, ...this.#place(...entity.pos), own ? 7 : 5.5, own ? WHITE : teamColours(entity.team).main);
    }
    for (const objective of this.#world.objectives) this.#drawObjective(objective);
  }

  /** @param {Entity} objective */
  #drawObjective(objective) {
    const [x, y] = this.#place(...objective.pos);
    if (objective.kind === "flag") {
      line(this.#ctx, [x, y, x, y - 22], WHITE, 2);
      box(this.#ctx, [x + 1, y - 22, 15, 11], 1, colourOf(objective));
    } else {
      disc(this.#ctx, x, y, (objective.radius ?? 0) * this.#scale, colourOf(objective) + "50");
      outline(this.#ctx, colourOf(objective), 2);
    }
  }
}
