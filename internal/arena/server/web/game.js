/** @import { Camera } from "./camera.js" */
/** @import { Chat } from "./chat.js" */
/** @import { Input } from "./input.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Context } from "./paint.js" */
/** @import { Perception, Point, Say, Welcome } from "./protocol.js" */
import { showText } from "./dom.js";
import { Hud } from "./hud.js";
import { Mates } from "./mates.js";
import { Minimap } from "./minimap.js";
import { notify } from "./notice.js";
import { goalOf, objectiveHint } from "./objectives.js";
import { Orders } from "./orders.js";
import { Controller } from "./controller.js";
import { alive, nearest } from "./protocol.js";
import { Feedback } from "./feedback.js";
import { Scene } from "./scene.js";
import { Scoreboard } from "./scoreboard.js";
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
  #chat;
  #hud;
  #scoreboard;
  #orders;
  #minimap;
  #controller;
  #feedback;
  #weapons;

  /** @param {Welcome} welcome @param {{connection: Connection, camera: Camera, input: Input, chat: Chat}} page What outlasts a session. */
  constructor(welcome, { connection, camera, input, chat }) {
    this.#connection = connection;
    this.#camera = camera;
    this.#input = input;
    this.#chat = chat;
    this.world = new World(welcome);
    this.scene = new Scene(this.world, camera);
    this.mates = new Mates(this.world);
    this.#orders = new Orders(this.world, this.mates, this.scene.effects, (order) => connection.send(["order", order]));
    this.#hud = new Hud(this.world);
    this.#scoreboard = new Scoreboard(this.world);
    this.#minimap = new Minimap(this.world);
    this.#controller = new Controller(this.world, camera, input);
    this.#weapons = new Weapons(this.world, (act) => this.#controller.tap(act));
    this.#feedback = new Feedback(this.world, this.scene, camera, this.#hud);
  }

  /** @param {Perception} perception */
  perceive(perception) {
    const { world } = this;
    const lastRound = world.round?.number;
    world.update(perception);
    for (const event of perception.events ?? []) {
      if (event.type === "said" && event.from === world.welcome.id) this.#chat.echoed();
    }
    if (world.self) this.steer(this.#chat.takeLine());
    this.#controller.answered();
    this.#feedback.show(perception);
    this.#hud.update();
    this.#scoreboard.update(this.#input.holds("Tab"));
    if (!world.self) return;
    this.mates.update();
    this.#orders.update();
    this.#weapons.update();
    showText("hint", this.#weapons.hint || this.#orders.hint || objectiveHint(world) || this.#controller.hint);
    if (world.round?.number !== lastRound) notify(goalOf(world));
    const { use } = this.#controller;
    showText("use", use ? `Hold to ${use.label}` : "");
  }

  /** Sends what the person is doing now. @param {Say} [say] */
  steer(say) {
    if (this.world.self) this.#connection.send(["command", { ...this.#controller.command(), say }]);
  }

  /** Whether the next click gives an order or throws a grenade. */
  get #pointing() {
    return Boolean(this.#orders.pending ?? this.#weapons.armed);
  }

  /** @param {string} code @returns {boolean} Whether the key was handled. */
  key(code) {
    if (!this.world.self) return false;
    const { pointer } = this.#input;
    if (code === "Escape" && this.#pointing) this.#orders.pending = this.#weapons.armed = undefined;
    else if (code === "KeyR") this.mates.selectNext();
    else if (code === "KeyQ") this.#controller.useMedkit();
    else if (code === "KeyE") this.#controller.useWhatIsInReach();
    else return this.#orders.key(code) || this.#weapons.key(code, pointer && this.#camera.toWorld(pointer));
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
    if (secondary || this.#orders.pending) {
      this.#orders.point(point);
      return true;
    }
    if (this.#input.pointer) this.#controller.tap(this.#controller.fire); // a click may be over before the next tick
    return false;
  }

  /** @param {Context} ctx @param {number} elapsed Seconds since the last frame. */
  draw(ctx, elapsed) {
    if (!this.world.tick) return;
    const selected = this.world.self ? this.mates.selected?.id : this.#followed;
    this.scene.draw(ctx, { pointer: this.#input.pointer, facing: this.#controller.facing, selected, pointing: this.#pointing }, elapsed);
    if (this.world.self) this.#minimap.draw(this.world.entities.values());
  }
}
