/** @import { Point } from "./protocol.js" */
/** @import { Context } from "./paint.js" */
/** @import { World } from "./world.js" */

const CLOSE_AREA = 42 * 26; // square metres in view when following a body
const CLOSE_SCALE = 17; // the fewest CSS pixels a metre when following
const WIDE_SCALE = 11; // and when showing the whole map
// CSS pixels by which the map's edges may come in, to stay clear of the panels.
const WIDE_MARGINS = { top: 62, bottom: 76, side: 8 };
const CLOSE_MARGINS = { top: 150, bottom: 80, side: 190 }; // the bottom one counts from the panels there
const EASING = 7; // the rate at which the camera closes in on its target, per second

/** Maps metres to the screen. A cell is a whole number of device pixels, so that terrain has no seams. */
export class Camera {
  /** @type {Point} The place in the middle of the screen. */
  centre = [0, 0];
  /** CSS pixels a metre. */
  scale = 1;
  /** CSS pixels, like the height. */
  width = 1;
  height = 1;
  /** Device pixels a CSS pixel. */
  ratio = 1;
  /** @type {Point} Device pixels from the canvas's corner to the map's. */
  origin = [0, 0];
  /** CSS pixels; it decays by itself. */
  shake = 0;
  #covered = 0;

  /** @param {HTMLCanvasElement} canvas @param {number} covered CSS pixels at the bottom that panels cover. */
  fit(canvas, covered) {
    this.#covered = covered;
    this.ratio = Math.min(devicePixelRatio, 2);
    [this.width, this.height] = [Math.max(1, innerWidth), Math.max(1, innerHeight)];
    const [width, height] = [Math.round(this.width * this.ratio), Math.round(this.height * this.ratio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  }

  /**
   * @param {World} world
   * @param {Point} focus Kept in the middle, as far as the map's edges allow.
   * @param {boolean} close
   * @param {number} elapsed Seconds since the last frame.
   */
  track(world, focus, close, elapsed) {
    const closeMargins = { ...CLOSE_MARGINS, bottom: this.#covered + CLOSE_MARGINS.bottom };
    const { top, bottom, side } = close ? closeMargins : WIDE_MARGINS;
    const whole = Math.min((this.width - 2 * side) / world.width, (this.height - top - bottom) / world.height);
    const near = Math.max(CLOSE_SCALE, Math.sqrt((this.width * this.height) / CLOSE_AREA));
    const wide = whole >= WIDE_SCALE ? whole : Math.max(WIDE_SCALE, 0.6 * near); // too big to fit, so follow the play
    const wanted = close ? near : Math.min(near, wide);
    const scale = Math.max(1, Math.floor(wanted * this.ratio * world.cell)) / this.ratio / world.cell;
    const share = scale === this.scale ? 1 - Math.exp(-EASING * elapsed) : 1;
    this.scale = scale;

    const x = this.#confine(focus[0], world.width, this.width, side, side);
    const y = this.#confine(focus[1], world.height, this.height, top, bottom);
    this.centre = [this.centre[0] + (x - this.centre[0]) * share, this.centre[1] + (y - this.centre[1]) * share];
    this.shake *= Math.exp(-12 * elapsed);
    /** @param {number} screen @param {number} centre */
    const corner = (screen, centre) => Math.round((screen / 2 - centre * scale + (Math.random() - 0.5) * this.shake) * this.ratio);
    this.origin = [corner(this.width, this.centre[0]), corner(this.height, this.centre[1])];
  }

  /** @param {number} focus @param {number} extent @param {number} screen @param {number} before @param {number} after */
  #confine(focus, extent, screen, before, after) {
    const [least, most] = [(screen / 2 - before) / this.scale, extent - (screen / 2 - after) / this.scale];
    return least > most ? (least + most) / 2 : Math.min(Math.max(focus, least), most);
  }

  /** @param {Point} point @returns {Point} CSS pixels. */
  toScreen([x, y]) {
    return [x * this.scale + this.origin[0] / this.ratio, y * this.scale + this.origin[1] / this.ratio];
  }

  /** @param {Point} pixel @returns {Point} */
  toWorld([x, y]) {
    return [(x - this.origin[0] / this.ratio) / this.scale, (y - this.origin[1] / this.ratio) / this.scale];
  }

  /** @param {Point} point @param {number} margin Metres. */
  shows(point, margin) {
    const [x, y] = this.toScreen(point);
    const slack = margin * this.scale;
    return x > -slack && y > -slack && x < this.width + slack && y < this.height + slack;
  }

  /** Makes a context draw in metres. @param {Context} ctx */
  inMetres(ctx) {
    const scale = this.scale * this.ratio;
    ctx.setTransform(scale, 0, 0, scale, ...this.origin);
  }

  /** Makes a context draw in CSS pixels. @param {Context} ctx */
  inPixels(ctx) {
    ctx.setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
  }
}
