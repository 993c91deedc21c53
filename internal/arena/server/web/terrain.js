// The look of the cells. Painters draw in cells, and may reach up to MARGIN cells beyond the one that they paint.

/** @import { Camera } from "./camera.js" */
/** @import { Context } from "./paint.js" */
/** @import { World } from "./world.js" */
import { TAU, disc, line, newCanvas, noise, contextOf } from "./paint.js";

const MARGIN = 3;
const TILE_PIXELS = 256;
const WALL_FACE = 0.3; // the share of a cell that shows a wall's front

/** @typedef {[x: number, y: number][]} Cells */
/** @typedef {(ctx: Context, world: World, cells: (letters: string) => Cells) => void} Painter */

/** Terrain painted once into tiles, of which only those near the screen are kept. */
export class Layer {
  /** @type {Map<string, HTMLCanvasElement>} In order of last use. */
  #tiles = new Map();
  #cellPixels = 0;
  #world;
  #painter;

  /** @param {World} world @param {Painter} painter */
  constructor(world, painter) {
    this.#world = world;
    this.#painter = painter;
  }

  /** @param {Context} ctx @param {Camera} camera */
  draw(ctx, camera) {
    const { map } = this.#world.welcome;
    const cellPixels = Math.round(camera.scale * camera.ratio * this.#world.cell);
    if (cellPixels !== this.#cellPixels) this.#tiles.clear();
    this.#cellPixels = cellPixels;
    const side = Math.ceil(TILE_PIXELS / cellPixels);
    const pixels = side * cellPixels;
    const [left, top] = camera.origin;

    ctx.resetTransform();
    let drawn = 0;
    for (let y = Math.max(0, Math.floor(-top / pixels)); y * side < map.height && top + y * pixels < ctx.canvas.height; y++) {
      for (let x = Math.max(0, Math.floor(-left / pixels)); x * side < map.width && left + x * pixels < ctx.canvas.width; x++) {
        const key = `${x},${y}`;
        const tile = this.#tiles.get(key) ?? this.#paint(x * side, y * side, side);
        this.#tiles.delete(key);
        this.#tiles.set(key, tile);
        ctx.drawImage(tile, left + x * pixels, top + y * pixels);
        drawn++;
      }
    }
    for (const key of this.#tiles.keys()) {
      if (this.#tiles.size > 3 * drawn) this.#tiles.delete(key);
    }
  }

  /** @param {number} left @param {number} top @param {number} side */
  #paint(left, top, side) {
    const world = this.#world;
    const [width, height] = [Math.min(side, world.welcome.map.width - left), Math.min(side, world.welcome.map.height - top)];
    const tile = newCanvas(width * this.#cellPixels, height * this.#cellPixels);
    const ctx = contextOf(tile);
    ctx.scale(this.#cellPixels, this.#cellPixels);
    ctx.translate(-left, -top);
    ctx.lineCap = "round";
    this.#painter(ctx, world, (letters) => {
      /** @type {Cells} */
      const cells = [];
      for (let y = top - MARGIN; y < top + height + MARGIN; y++) {
        for (let x = left - MARGIN; x < left + width + MARGIN; x++) {
          if (letters.includes(world.letter(x, y))) cells.push([x, y]);
        }
      }
      return cells;
    });
    return tile;
  }
}

/** What bodies stand on, and the shadows that fall on it. @type {Painter} */
export function paintGround(ctx, world, cells) {
  paintGrass(ctx, cells(".#~,"));
  paintWater(ctx, world, cells("~"));
  ctx.fillStyle = "#08101a48";
  ctx.beginPath();
  for (const [x, y] of cells("#")) ctx.rect(x + 0.16, y + 0.2, 1.06, 1.08);
  for (const [x, y] of cells(",")) ctx.roundRect(x + 0.05, y + 0.1, 1.2, 1.2, 0.6);
  ctx.fill();
}

/** What stands above the ground. @type {Painter} */
export function paintRaised(ctx, world, cells) {
  paintFoliage(ctx, cells(","));
  for (const [x, y] of cells("#")) paintWall(ctx, world, x, y);
}

/** @param {Context} ctx @param {Cells} cells */
function paintGrass(ctx, cells) {
  ctx.fillStyle = "#4a6b45";
  for (const [x, y] of cells) ctx.fillRect(x, y, 1, 1);
  for (const [x, y] of cells) {
    const patch = noise(x, y, 1);
    if (patch < 0.3) disc(ctx, x + noise(x, y, 2), y + noise(x, y, 3), 0.7 + 4 * patch, noise(x >> 2, y >> 2, 4) < 0.5 ? "#93a8590e" : "#1d44380f");
  }
  for (const [x, y] of cells) {
    const detail = noise(x, y, 5);
    const px = x + noise(x, y, 6);
    const py = y + noise(x, y, 7);
    if (detail < 0.3) {
      for (const lean of [-0.09, 0, 0.09]) line(ctx, [px + lean / 2, py, px + lean * 1.4, py - 0.17], detail < 0.15 ? "#6a8f56" : "#3a583b", 0.04);
    } else if (detail < 0.33) {
      disc(ctx, px, py + 0.03, 0.09, "#37503a");
      disc(ctx, px, py, 0.08, "#7f8d7c");
    } else if (detail < 0.345) {
      disc(ctx, px, py, 0.045, "#d9d7a0");
      disc(ctx, px + 0.18, py + 0.1, 0.035, "#d9d7a0");
    }
  }
}

/** @param {Context} ctx @param {World} world @param {Cells} cells */
function paintWater(ctx, world, cells) {
  /** @param {number} x @param {number} y */
  const dry = (x, y) => ".,".includes(world.letter(x, y));
  /** @param {number} grow @param {string} colour */
  const pool = (grow, colour) => {
    ctx.fillStyle = colour;
    ctx.beginPath();
    for (const [x, y] of cells) {
      /** @param {number} dx @param {number} dy */
      const corner = (dx, dy) => (dry(x + dx, y) && dry(x, y + dy) ? 0.42 + grow : 0);
      ctx.roundRect(x - grow, y - grow, 1 + 2 * grow, 1 + 2 * grow, [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)]);
    }
    ctx.fill();
  };
  pool(0.3, "#6f7d4f");
  pool(0.17, "#a59a68");
  pool(0.05, "#8fc6cf");
  pool(0, "#3583a3");
  const deep = cells.filter(([x, y]) => [-1, 0, 1].every((dx) => [-1, 0, 1].every((dy) => !dry(x + dx, y + dy))));
  for (const [radius, colour] of /** @type {const} */ ([[1.15, "#2d7498"], [0.75, "#27668c"]])) {
    for (const [x, y] of deep) disc(ctx, x + 0.5, y + 0.5, radius, colour);
  }
}

/** @param {Context} ctx @param {Cells} cells */
function paintFoliage(ctx, cells) {
  const layers = /** @type {const} */ ([["#17391f", 0.4, 0], ["#26603a", 0.33, -0.03], ["#377d45", 0.21, -0.09], ["#5aa356", 0.08, -0.15]]);
  for (const [colour, radius, lift] of layers) {
    for (const [x, y] of cells) {
      for (let leaf = 0; leaf < 4; leaf++) {
        const angle = (leaf + noise(x, y, leaf)) * (TAU / 4);
        disc(ctx, x + 0.5 + 0.3 * Math.cos(angle) + lift, y + 0.5 + 0.3 * Math.sin(angle) + lift, radius * (0.85 + 0.3 * noise(x, y, leaf + 4)), colour);
      }
    }
  }
}

/** @param {Context} ctx @param {World} world @param {number} x @param {number} y */
function paintWall(ctx, world, x, y) {
  /** @param {number} dx @param {number} dy */
  const open = (dx, dy) => world.letter(x + dx, y + dy) !== "#";
  /** @param {string} colour @param {number} left @param {number} top @param {number} width @param {number} height */
  const strip = (colour, left, top, width, height) => {
    ctx.fillStyle = colour;
    ctx.fillRect(x + left, y + top, width, height);
  };
  if (![-1, 0, 1].some((dx) => [-1, 0, 1].some((dy) => open(dx, dy)))) {
    strip("#2c343f", 0, 0, 1, 1);
    return;
  }
  const top = open(0, 1) ? 1 - WALL_FACE : 1;
  strip(`hsl(215 11% ${47 + 5 * noise(x, y, 8)}%)`, 0, 0, 1, 1);
  strip("#00000020", 0, top / 2, 1, 0.03);
  strip("#00000020", 0.25, 0, 0.03, top / 2);
  strip("#00000020", 0.72, top / 2, 0.03, top / 2);
  if (noise(x, y, 9) < 0.2) disc(ctx, x + 0.3 + 0.4 * noise(x, y, 10), y + 0.3, 0.17, "#5f85554d");
  if (open(0, 1)) {
    strip("#434c5a", 0, top, 1, WALL_FACE);
    strip("#333a46", 0.48, top, 0.04, WALL_FACE);
    strip("#a3adba", 0, top - 0.04, 1, 0.04);
    strip("#222831", 0, 0.95, 1, 0.05);
  }
  if (open(0, -1)) strip("#b3bcc8", 0, 0, 1, 0.07);
  if (open(-1, 0)) strip("#a3adba", 0, 0, 0.06, top);
  if (open(1, 0)) strip("#39414d", 0.93, 0, 0.07, 1);
}

/** Glints that drift on the water in view. @param {Context} ctx @param {World} world @param {Camera} camera @param {number} time Seconds. */
export function drawRipples(ctx, world, camera, time) {
  const [left, top] = camera.toWorld([0, 0]);
  const [right, bottom] = camera.toWorld([camera.width, camera.height]);
  const size = world.cell;
  for (let y = Math.floor(top / size); y < bottom / size; y++) {
    for (let x = Math.floor(left / size); x < right / size; x++) {
      if (world.letter(x, y) !== "~" || noise(x, y, 11) > 0.5) continue;
      const age = (time * 0.35 + noise(x, y, 12)) % 1;
      const [px, py] = [(x + 0.2 + 0.3 * age) * size, (y + 0.25 + 0.5 * noise(x, y, 13)) * size];
      ctx.globalAlpha = 0.45 * Math.sin(age * Math.PI);
      line(ctx, [px, py, px + 0.3 * size, py], "#c4ecf5", 0.05 * size);
    }
  }
  ctx.globalAlpha = 1;
}
