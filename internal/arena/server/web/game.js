/** @import { Camera } from "./camera.js" */
/** @import { Input } from "./input.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Context } from "./paint.js" */
/** @import { Perception, Point, Welcome } from "./protocol.js" */
import { showText } from "./dom.js";
import { Hud } from "./hud.js";
import { Minimap } from "./minimap.js";
import { Controller } from "./controller.js";
import { alive, nearest } from "./protocol.js";
import { Feedback } from "./feedback.js";
import { Scene } from "./scene.js";
import { Squad } from "./squad.js";
import { Weapons } from "./weapons.js";
import { World } from "./world.js";

const PICKING_PIXELS = 40;

/** One session in one room, as a player or a spectator. Each welcome starts a new one. */
export class Game {
  /** @type {number | undefined} The player whom a spectator follows. */
  #followed;
  #connection;
  #camera;
  #input;
  #hud;
  #minimap;
  #controller;
  #feedback;
  #weapons;

  /** @param {Welcome} welcome @param {Connection} connection @param {Camera} camera @param {Input} input */
  constructor(welcome, connection, camera, input) {
    this.#connection = connection;
    this.#camera = camera;
    this.#input = input;
    this.world = new World(welcome);
    this.scene = new Scene(this.world, camera);
    this.squad = new Squad(this.world, this.scene.effects, (order) => connection.send(["order", order]));
    this.#hud = new Hud(this.world);
    this.#minimap = new Minimap(this.world);
    this.#controller = new Controller(this.world, camera, input);
    this.#weapons = new Weapons(this.world, (act) => this.#controller.tap(act));
    this.#feedback = new Feedback(this.world, this.scene, camera, this.#hud);
  }

  /** @param {Perception} perception */
  perceive(perception) {
    this.world.update(perception);
    this.steer();
    this.#controller.answered();
    this.#feedback.show(perception);
    this.#hud.update(this.#input.holds("Tab"));
    this.squad.update();
    this.#weapons.update();
    showText("hint", this.#weapons.hint || this.squad.hint || this.#controller.hint);
    if (this.world.self) this.#minimap.draw(this.world.entities.values());
  }

  /** Sends what the person is doing now. @param {string} [text] To say. */
  steer(text) {
    if (this.world.self) this.#connection.send(["command", { ...this.#controller.command(), say: text ? { text } : undefined }]);
  }

  /** @param {string} code @returns {boolean} Whether the key was handled. */
  key(code) {
    if (!this.world.self) return false;
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
    const { pointer } = this.#input;
    if (digit) this.squad.choose((Number(digit) + 9) % 10);
    else if (code === "Escape") this.squad.pending = this.#weapons.armed = undefined;
    else if (code === "KeyR") this.squad.selectNext();
    else if (code === "KeyQ") this.#controller.tap({ do: "heal" });
    else if (code === "KeyE") this.#controller.tap(this.#controller.use?.act);
    else return this.#weapons.key(code, pointer && this.#camera.toWorld(pointer));
    return true;
  }

  /** @param {Point} pixel @param {boolean} secondary @returns {boolean} Whether the click was consumed, and so must not fire. */
  click(pixel, secondary) {
    const point = this.#camera.toWorld(pixel);
    if (!this.world.self) {
      const range = PICKING_PIXELS / this.#camera.scale;
      this.#followed = nearest(this.world.entities.values(), point, range, (entity) => entity.kind === "player" && alive(entity))?.id;
      return true;
    }
    if (!secondary && this.#weapons.armed) {
      this.#weapons.point(point);
      return true;
    }
    if (secondary || this.squad.pending) {
      this.squad.point(point);
      return true;
    }
    if (this.#input.pointer) this.#controller.tap(this.#controller.fire); // a click may be over before the next tick
    return false;
  }

  /** @param {Context} ctx @param {number} elapsed Seconds since the last frame. */
  draw(ctx, elapsed) {
    if (!this.world.tick) return;
    const selected = this.world.self ? this.squad.selected?.id : this.#followed;
    const pointing = Boolean(this.squad.pending ?? this.#weapons.armed);
    this.scene.draw(ctx, { pointer: this.#input.pointer, facing: this.#controller.facing, selected, pointing }, elapsed);
  }
}
