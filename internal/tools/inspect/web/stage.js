// The map panel: the world as the bot believes it, with its toolbar and legend.

/** @import { Pen } from "./paint.js" */
/** @import { Clue, Point, Scene } from "./types.js" */
import { Camera } from "./camera.js";
import { byId, make, press, setText, showText, typed } from "./dom.js";
import { LAYERS, describeCell, drawGround, fullHeat } from "./ground.js";
import { drawLabels } from "./labels.js";
import { GOLD, GREEN, NIGHT, RED, VIOLET, WHITE, circle, fill, freshPen, label, stroke, trace } from "./paint.js";
import { describeThing, drawSelf, drawThing, isBody, sizeOf } from "./things.js";

const FEEL_COLOURS = new Map([["solid", RED], ["passable", GREEN]]);
const CLUE_FADE = 3; // seconds

export class Stage {
  #canvas = typed("map", HTMLCanvasElement);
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
      press(button, layer === this.#layer);
      button.onclick = () => {
        this.#layer = layer;
        for (const other of buttons) press(other, other === button);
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

  /** Rings a place, or none. @param {Point | null} place */
  highlight(place) {
    this.#spot = place;
    this.#draw();
  }

  #draw() {
    const [pen, camera, scene] = [freshPen(this.#canvas), this.#camera, this.#scene];
    pen.fillStyle = NIGHT;
    pen.fillRect(0, 0, this.#canvas.clientWidth, this.#canvas.clientHeight);
    if (!scene) return;
    camera.frame(scene);
    drawGround(pen, camera, scene.map);
    trace(pen, scene.cone.map(camera.toScreen));
    pen.closePath();
    fill(pen, "#ffe9b024");
    stroke(pen, `${GOLD}70`, 1);
    for (const thing of scene.things) if (!isBody(thing)) drawThing(pen, camera, thing);
    drawIntent(pen, camera, scene);
    for (const clue of scene.clues) drawClue(pen, camera, clue);
    for (const thing of scene.things) if (isBody(thing)) drawThing(pen, camera, thing);
    drawWhiskers(pen, camera, scene);
    drawSelf(pen, camera, scene.self);
    drawLabels(pen, camera, scene);
    if (this.#spot) {
      circle(pen, camera.toScreen(this.#spot), 14);
      stroke(pen, VIOLET, 3);
    }
    this.#point(this.#pointer);
  }

  /** @param {Point | null} pixel */
  #point(pixel) {
    this.#pointer = pixel;
    if (!pixel || !this.#scene) return showText("tip", "");
    const [camera, { self, things, map, whiskers }] = [this.#camera, this.#scene];
    const under = [self, ...things].filter((thing) => {
      const [x, y] = camera.toScreen(thing.pos);
      return Math.hypot(x - pixel[0], y - pixel[1]) <= sizeOf(camera, thing) + 6;
    });
    const feels = under.includes(self) ? [`whiskers: ${whiskers.map(({ feel }) => feel).join(", ")}`] : [];
    showText("tip", [...under.slice(0, 4).map(describeThing), ...feels, describeCell(map, camera.toWorld(pixel))].join("\n").trim());
  }
}

/** The order's place, and the path beside the shortest. @param {Pen} pen @param {Camera} camera @param {Scene} scene */
function drawIntent(pen, camera, { order, trip }) {
  if (order?.pos) {
    const [x, y] = camera.toScreen(order.pos);
    circle(pen, [x, y], 9);
    stroke(pen, GREEN, 1.5, [3, 3]);
    label(pen, order.word, [x, y - 18], GREEN);
  }
  if (!trip) return;
  const turns = trip.path.points.map(camera.toScreen);
  trace(pen, turns);
  stroke(pen, `${NIGHT}90`, 6);
  stroke(pen, GREEN, 3);
  if (trip.shortest) {
    trace(pen, trip.shortest.points.map(camera.toScreen));
    stroke(pen, WHITE, 1.5, [5, 6]);
  }
  circle(pen, turns.at(-1) ?? [0, 0], 5);
  fill(pen, NIGHT);
  stroke(pen, GREEN, 2.5);
}

/** A sound is ripples at its rough place, and a hit an arc on the side that it came from. @param {Pen} pen @param {Camera} camera @param {Clue} clue */
function drawClue(pen, camera, { type, age, origin, angle, place }) {
  const colour = type === "hit" ? RED : VIOLET;
  pen.globalAlpha = Math.max(0.15, 0.9 * (1 - age / CLUE_FADE));
  for (const radius of [4, 8]) {
    if (place) {
      circle(pen, camera.toScreen(place), radius);
    } else {
      const [middle, half] = angle === undefined ? [0, Math.PI] : [angle, 0.4];
      pen.beginPath();
      pen.arc(...camera.toScreen(origin), 18 + radius, middle - half, middle + half);
    }
    stroke(pen, colour, 1.25);
  }
  pen.globalAlpha = 1;
}

/** @param {Pen} pen @param {Camera} camera @param {Scene} scene */
function drawWhiskers(pen, camera, { self, whiskers }) {
  if (self.health === 0) return;
  for (const { tip, feel } of whiskers) {
    const colour = FEEL_COLOURS.get(feel) ?? WHITE;
    trace(pen, [camera.toScreen(self.pos), camera.toScreen(tip)]);
    stroke(pen, `${colour}b0`, 1.25);
    circle(pen, camera.toScreen(tip), feel === "empty" ? 2 : 3.5);
    fill(pen, colour);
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
