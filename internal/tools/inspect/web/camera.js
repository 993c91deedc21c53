// Which part of the map is shown, and the mouse and buttons that change it.

/** @import { Patch, Point, Scene } from "./types.js" */
import { byId, setPressed } from "./dom.js";

const FIRST_CELL_PIXELS = 20;
const FIRST_CELLS = 28; // the least that a narrow window starts with
const MAX_CELL_PIXELS = 120;
const BORDER = 8; // pixels that may show beyond the map's edge
const ZOOM_STEP = 1.4;

export class Camera {
  /** @type {Point} In metres. */
  centre = [0, 0];
  /** Pixels a metre; 0 until the first scene. */
  scale = 0;
  #following = true;
  /** @type {Patch | null} */
  #map = null;
  #canvas;
  #onMove;

  /** @param {HTMLCanvasElement} canvas @param {() => void} onMove */
  constructor(canvas, onMove) {
    this.#canvas = canvas;
    this.#onMove = onMove;
    /** @type {Point | null} */
    let grabbed = null;
    canvas.onpointerdown = (event) => {
      grabbed = this.toWorld([event.offsetX, event.offsetY]);
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onlostpointercapture = () => (grabbed = null);
    canvas.onpointermove = (event) => {
      if (!grabbed) return;
      this.#pin(grabbed, [event.offsetX, event.offsetY]);
      this.#follow(false);
    };
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#zoom(ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / 120)), [event.offsetX, event.offsetY]);
    }, { passive: false });
    byId("zoom-in").onclick = () => this.#zoom(ZOOM_STEP);
    byId("zoom-out").onclick = () => this.#zoom(1 / ZOOM_STEP);
    byId("whole").onclick = () => this.#zoom(0);
    byId("follow").onclick = () => this.#follow(!this.#following);
    new ResizeObserver(onMove).observe(canvas);
  }

  /** Keeps the bot in view, if it is followed, and the map on the screen. @param {Scene} scene */
  frame({ map, self }) {
    if (map.cell !== this.#map?.cell) this.scale = Math.min(FIRST_CELL_PIXELS, this.#canvas.clientWidth / FIRST_CELLS) / map.cell;
    this.#map = map;
    this.#limitScale();
    const [x, y] = this.#following ? self.pos : this.centre;
    const within = (/** @type {number} */ at, /** @type {number} */ metres, /** @type {number} */ pixels) => {
      const margin = Math.min((pixels / 2 - BORDER) / this.scale, metres / 2);
      return Math.max(margin, Math.min(metres - margin, at));
    };
    this.centre = [within(x, map.width * map.cell, this.#canvas.clientWidth), within(y, map.height * map.cell, this.#canvas.clientHeight)];
  }

  /** The part of a frame's query that says what is in view. @returns {Record<string, string>} */
  get query() {
    if (!this.scale) return {};
    const span = (Math.max(this.#canvas.clientWidth, this.#canvas.clientHeight) / this.scale).toFixed(2);
    return this.#following ? { span } : { span, x: this.centre[0].toFixed(2), y: this.centre[1].toFixed(2) };
  }

  /** @param {Point} place @returns {Point} */
  toScreen = ([x, y]) => [(x - this.centre[0]) * this.scale + this.#canvas.clientWidth / 2, (y - this.centre[1]) * this.scale + this.#canvas.clientHeight / 2];

  /** @param {Point} pixel @returns {Point} */
  toWorld = ([x, y]) => [(x - this.#canvas.clientWidth / 2) / this.scale + this.centre[0], (y - this.#canvas.clientHeight / 2) / this.scale + this.centre[1]];

  /** @param {boolean} following */
  #follow(following) {
    this.#following = following;
    setPressed(byId("follow"), following);
    this.#onMove();
  }

  /** @param {number} factor @param {Point} [pixel] What stays in place. */
  #zoom(factor, pixel) {
    const place = pixel && this.toWorld(pixel);
    this.scale *= factor;
    this.#limitScale();
    if (place && pixel) this.#pin(place, pixel);
    this.#onMove();
  }

  /** @param {Point} place @param {Point} pixel */
  #pin(place, pixel) {
    if (!this.scale) return;
    const [x, y] = this.toWorld(pixel);
    this.centre = [this.centre[0] + place[0] - x, this.centre[1] + place[1] - y];
  }

  #limitScale() {
    if (!this.#map) return;
    const { width, height, cell } = this.#map;
    const whole = Math.min((this.#canvas.clientWidth - 2 * BORDER) / width, (this.#canvas.clientHeight - 2 * BORDER) / height);
    this.scale = Math.min(Math.max(this.scale * cell, whole, 0.01), MAX_CELL_PIXELS) / cell;
  }
}
