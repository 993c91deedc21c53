/** @import { Camera } from "./camera.js" */
/** @import { Input } from "./input.js" */
/** @import { Link } from "./link.js" */
/** @import { Pen } from "./paint.js" */
/** @import { Perception, Point, Welcome } from "./protocol.js" */
import { showText } from "./dom.js";
import { Hud } from "./hud.js";
import { Minimap } from "./minimap.js";
import { Pilot } from "./pilot.js";
import { alive, nearest } from "./protocol.js";
import { Reactions } from "./reactions.js";
import { Scene } from "./scene.js";
import { Squad } from "./squad.js";
import { World } from "./world.js";

const PICKING_PIXELS = 40;

/** One stay in one room, as a player or a spectator. Each welcome starts a new one. */
export class Game {
  /** @type {number | undefined} The player whom a spectator follows. */
  #followed;
  #link;
  #camera;
  #input;
  #hud;
  #minimap;
  #pilot;
  #reactions;

  /** @param {Welcome} welcome @param {Link} link @param {Camera} camera @param {Input} input */
  constructor(welcome, link, camera, input) {
    this.#link = link;
    this.#camera = camera;
    this.#input = input;
    this.world = new World(welcome);
    this.scene = new Scene(this.world, camera);
    this.squad = new Squad(this.world, this.scene.effects, (order) => link.send(["order", order]));
    this.#hud = new Hud(this.world);
    this.#minimap = new Minimap(this.world);
    this.#pilot = new Pilot(this.world, camera, input);
    this.#reactions = new Reactions(this.world, this.scene, camera, this.#hud);
  }

  /** @param {Perception} perception */
  perceive(perception) {
    this.world.update(perception);
    this.steer();
    this.#pilot.answered();
    this.#reactions.to(perception);
    this.#hud.update(this.#input.holds("Tab"));
    this.squad.update();
    showText("hint", this.squad.hint || this.#pilot.hint);
    if (this.world.self) this.#minimap.draw(this.world.entities.values());
  }

  /** Sends what the person is doing now. @param {string} [text] To say. */
  steer(text) {
    if (this.world.self) this.#link.send(["command", { ...this.#pilot.command(), say: text ? { text } : undefined }]);
  }

  /** @param {string} code @returns {boolean} Whether the key was of use. */
  key(code) {
    if (!this.world.self) return false;
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
    if (digit) this.squad.choose((Number(digit) + 9) % 10);
    else if (code === "Escape") this.squad.pending = undefined;
    else if (code === "KeyR") this.squad.selectNext();
    else if (code === "KeyQ") this.#pilot.tap({ do: "heal" });
    else if (code === "KeyE") this.#pilot.tap(this.#pilot.use?.act);
    else return false;
    return true;
  }

  /** @param {Point} pixel @param {boolean} secondary @returns {boolean} Whether the click was used up, and so must not fire. */
  click(pixel, secondary) {
    const point = this.#camera.toWorld(pixel);
    if (!this.world.self) {
      const range = PICKING_PIXELS / this.#camera.scale;
      this.#followed = nearest(this.world.entities.values(), point, range, (entity) => entity.kind === "player" && alive(entity))?.id;
      return true;
    }
    if (secondary || this.squad.pending) {
      this.squad.point(point);
      return true;
    }
    if (this.#input.pointer) this.#pilot.tap({ do: "attack" }); // a click may be over before the next tick
    return false;
  }

  /** @param {Pen} pen @param {number} elapsed Seconds since the last frame. */
  draw(pen, elapsed) {
    if (!this.world.tick) return;
    const selected = this.world.self ? this.squad.selected?.id : this.#followed;
    this.scene.draw(pen, { pointer: this.#input.pointer, facing: this.#pilot.facing, selected, pointing: Boolean(this.squad.pending) }, elapsed);
  }
}
