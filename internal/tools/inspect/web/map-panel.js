// The map panel: the world as the bot believes it, with its toolbar and legend.

/** @import { Context } from "./paint.js" */
/** @import { Clue, Point, Scene } from "./types.js" */
import { Camera } from "./camera.js";
import { byId, make, setPressed, setText, showText, elementOf } from "./dom.js";
import { LAYERS, describeCell, drawTerrain, fullHeat } from "./terrain.js";
import { drawLabels } from "./labels.js";
import { GOLD, GREEN, BACKGROUND, RED, VIOLET, WHITE, circle, fill, clearedContext, label, stroke, trace } from "./paint.js";
import { describeEntity, drawSelf, drawEntity, isBody, sizeOf } from "./entities.js";

const FEEL_COLOURS = new Map([["solid", RED], ["passable", GREEN]]);
const CLUE_FADE = 3; // seconds

export class MapPanel {
  #canvas = elementOf("map", HTMLCanvasElement);
  #camera;
  #layer = "danger";
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Point | null} The pointer, in pixels. */
  #pointer = null;
  /** @type {Point | null} */
  #spot = null;

  /** @param {() => void} onChange Called when another part of the map or another layer is wanted. */
  constructor(onChange) {
    this.#camera = new Camera(this.#canvas, () => {
      this.#draw();
      onChange();
    });
    const buttons = ["", ...Object.keys(LAYERS)].map((layer) => {
      const button = make("button", { type: "button", "data-layer": layer, title: LAYERS[layer]?.about ?? "No heat map" }, layer || "none");
      setPressed(button, layer === this.#layer);
      button.onclick = () => {
        this.#layer = layer;
        for (const other of buttons) setPressed(other, other === button);
        onChange();
      };
      return button;
    });
    byId("layers").append(...buttons);
    this.#canvas.addEventListener("pointermove", (event) => this.#point([event.offsetX, event.offsetY]));
    this.#canvas.addEventListener("pointerleave", () => this.#point(null));
  }

  /** What a frame must hold for this view. */
  get query() {
    return { ...this.#camera.query, layer: this.#layer };
  }

  /** A frame holds one layer, so a paused bot can show no other. @param {boolean} locked */
  lockLayers(locked) {
    for (const button of byId("layers").querySelectorAll("button")) button.disabled = locked && button.dataset.layer !== this.#layer;
  }

  /** @param {Scene | null} scene */
  show(scene) {
    this.#scene = scene;
    if (scene) showLegend(scene);
    this.#draw();
  }

  /** Draws a ring round a place, or removes it. @param {Point | null} place */
  highlight(place) {
    this.#spot = place;
    this.#draw();
  }

  #draw() {
    const ctx = clearedContext(this.#canvas);
    const camera = this.#camera;
    const scene = this.#scene;
    ctx.fillStyle = BACKGROUND;
    ctx.fillRect(0, 0, this.#canvas.clientWidth, this.#canvas.clientHeight);
    if (!scene) return;
    camera.frame(scene);
    drawTerrain(ctx, camera, scene.map);
    trace(ctx, scene.cone.map(camera.toScreen));
    ctx.closePath();
    fill(ctx, "#ffe9b024");
    stroke(ctx, `${GOLD}70`, 1);
    for (const entity of scene.things) if (!isBody(entity)) drawEntity(ctx, camera, entity);
    drawIntent(ctx, camera, scene);
    for (const clue of scene.clues) drawClue(ctx, camera, clue);
    for (const entity of scene.things) if (isBody(entity)) drawEntity(ctx, camera, entity);
    drawWhiskers(ctx, camera, scene);
    drawSelf(ctx, camera, scene.self);
    drawLabels(ctx, camera, scene);
    if (this.#spot) {
      circle(ctx, camera.toScreen(this.#spot), 14);
      stroke(ctx, VIOLET, 3);
    }
    this.#point(this.#pointer);
  }

  /** @param {Point | null} pixel */
  #point(pixel) {
    this.#pointer = pixel;
    if (!pixel || !this.#scene) return showText("tip", "");
    const camera = this.#camera;
    const { self, things, map, whiskers } = this.#scene;
    const under = [self, ...things].filter((entity) => {
      const [x, y] = camera.toScreen(entity.pos);
      return Math.hypot(x - pixel[0], y - pixel[1]) <= sizeOf(camera, entity) + 6;
    });
    const feels = under.includes(self) ? [`whiskers: ${whiskers.map(({ feel }) => feel).join(", ")}`] : [];
    showText("tip", [...under.slice(0, 4).map(describeEntity), ...feels, describeCell(map, camera.toWorld(pixel))].join("\n").trim());
  }
}

/** The order's place, and the path beside the shortest. @param {Context} ctx @param {Camera} camera @param {Scene} scene */
function drawIntent(ctx, camera, { order, trip }) {
  if (order?.pos) {
    const [x, y] = camera.toScreen(order.pos);
    circle(ctx, [x, y], 9);
    stroke(ctx, GREEN, 1.5, [3, 3]);
    label(ctx, order.word, [x, y - 18], GREEN);
  }
  if (!trip) return;
  const turns = trip.path.points.map(camera.toScreen);
  trace(ctx, turns);
  stroke(ctx, `${BACKGROUND}90`, 6);
  stroke(ctx, GREEN, 3);
  if (trip.shortest) {
    trace(ctx, trip.shortest.points.map(camera.toScreen));
    stroke(ctx, WHITE, 1.5, [5, 6]);
  }
  circle(ctx, turns.at(-1) ?? [0, 0], 5);
  fill(ctx, BACKGROUND);
  stroke(ctx, GREEN, 2.5);
}

/** A sound is ripples at its rough place, and a hit an arc on the side that it came from. @param {Context} ctx @param {Camera} camera @param {Clue} clue */
function drawClue(ctx, camera, { type, age, origin, angle, place }) {
  const colour = type === "hit" ? RED : VIOLET;
  ctx.globalAlpha = Math.max(0.15, 0.9 * (1 - age / CLUE_FADE));
  for (const radius of [4, 8]) {
    if (place) {
      circle(ctx, camera.toScreen(place), radius);
    } else {
      const [middle, half] = angle === undefined ? [0, Math.PI] : [angle, 0.4];
      ctx.beginPath();
      ctx.arc(...camera.toScreen(origin), 18 + radius, middle - half, middle + half);
    }
    stroke(ctx, colour, 1.25);
  }
  ctx.globalAlpha = 1;
}

/** @param {Context} ctx @param {Camera} camera @param {Scene} scene */
function drawWhiskers(ctx, camera, { self, whiskers }) {
  if (self.health === 0) return;
  for (const { tip, feel } of whiskers) {
    const colour = FEEL_COLOURS.get(feel) ?? WHITE;
    trace(ctx, [camera.toScreen(self.pos), camera.toScreen(tip)]);
    stroke(ctx, `${colour}b0`, 1.25);
    circle(ctx, camera.toScreen(tip), feel === "empty" ? 2 : 3.5);
    fill(ctx, colour);
  }
}

/** @param {Scene} scene */
function showLegend({ map, trip }) {
  setText("path-key", trip ? `path ${trip.path.length.toFixed(1)} m` : "no path");
  setText("shortest-key", trip?.shortest ? `shortest ${trip.shortest.length.toFixed(1)} m` : "shortest");
  byId("unknown-key").hidden = !map.learning;
  const layer = LAYERS[map.layer];
  byId("heat-key").hidden = !layer;
  if (!layer) return;
  const full = fullHeat(map) / map.unit;
  setText("heat-low", `${map.layer} ${layer.below ? -full : 0}`);
  setText("heat-high", String(full));
  const stops = [layer.below && `rgb(${layer.below})`, "#1b2432", `rgb(${layer.above})`].filter(Boolean);
  byId("heat-ramp").style.background = `linear-gradient(90deg, ${stops})`;
}
