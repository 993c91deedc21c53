/** @import { Camera } from "./camera.js" */
/** @import { Input } from "./input.js" */
/** @import { Act, Command, Entity } from "./protocol.js" */
/** @import { World } from "./world.js" */
import { touchOnly } from "./dom.js";
import { notify } from "./notice.js";
import { alive, bearing, cargoOf, nearest } from "./protocol.js";

const SITTING_RANGE = 3; // metres from a campfire

/** Turns what the person holds down into commands for their body. */
export class Controller {
  /** @type {Act | undefined} A tap, kept until the body is ready for it. */
  #queued;
  #world;
  #camera;
  #input;

  /** @param {World} world @param {Camera} camera @param {Input} input */
  constructor(world, camera, input) {
    this.#world = world;
    this.#camera = camera;
    this.#input = input;
  }

  get facing() {
    const { self } = this.#world;
    const { pointer, aim } = this.#input;
    return aim ?? (self && pointer && bearing(self.pos, this.#camera.toWorld(pointer)));
  }

  /** @param {Act | undefined} act */
  tap(act) {
    this.#queued = act;
  }

  useMedkit() {
    const { self } = this.#world;
    if (!self?.items?.medkit) notify("You have no medkit");
    else if (self.hp === self.max_hp) notify("You are not hurt");
    else this.tap({ do: "heal" });
  }

  useWhatIsInReach() {
    const { use } = this;
    if (use) this.tap(use.act);
    else notify("Nothing is in reach to use");
  }

  /** What the trigger does now: with an empty magazine, it reloads. @returns {Act} */
  get fire() {
    return this.#world.self?.loaded?.gun === 0 ? { do: "reload", with: "gun" } : { do: "attack" };
  }

  /** What the use key would do now. @returns {{act: Act, label: string} | undefined} */
  get use() {
    const { self, entities, welcome } = this.#world;
    if (!self || !alive(self)) return undefined;
    const medkit = self.items?.medkit;
    const carrying = cargoOf(self).length > 0;
    /** @type {[verb: string, label: string, range: number, suits: (entity: Entity) => unknown][]} */
    const uses = [
      ["heal", "heal your team-mate", welcome.rules.reach, (e) => medkit && e !== self && e.kind === "player" && alive(e) && e.hp !== e.max_hp],
      ["deliver", "deliver", welcome.rules.reach, (e) => e.kind === "depot" && carrying],
      ["gather", "gather", welcome.rules.reach, (e) => e.kind === "resource" && e.amount],
      ["build", "build an aid post", welcome.rules.reach, (e) => e.kind === "site" && e.amount],
      ["sit", "sit by the fire", SITTING_RANGE, (e) => e.kind === "campfire"],
    ];
    for (const [verb, label, range, suits] of uses) {
      const target = nearest(entities.values(), self.pos, range, (entity) => Boolean(suits(entity)) && (entity.team ?? self.team) === self.team);
      if (target) return { act: { do: verb, target: target.id }, label };
    }
    return undefined;
  }

  get hint() {
    const { self } = this.#world;
    const use = this.use;
    if (use && !touchOnly.matches) return `Hold E to ${use.label}`;
    return self && alive(self) && self.items?.ammo === 0 && !self.loaded?.gun ? "Out of ammunition: find the yellow shells" : "";
  }

  /** @returns {Command} */
  command() {
    const input = this.#input;
    const use = input.holds("KeyE") ? this.use?.act : undefined;
    const act = this.#queued ?? (input.firing ? this.fire : use);
    return { tick: this.#world.tick, move: input.move, face: this.facing, act };
  }

  /** Call it after answering a perception: once the body was ready for the queued tap, it is dropped. An ability does not wait. */
  answered() {
    if (this.#queued?.with || !this.#world.self?.cooldown) this.#queued = undefined;
  }
}
