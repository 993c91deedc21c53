/** @import { Ability, Act, Entity, Point } from "./protocol.js" */
/** @import { World } from "./world.js" */
import { byId, make, setText, touchOnly } from "./dom.js";
import { notify } from "./notice.js";
import { ahead, bearing, distance } from "./protocol.js";

const THROW_STEP = 0.1; // metres between the points that are tested for walls
const THROW_MARGIN = 0.5; // metres kept from a wall and the range, since the thrower moves before the throw

/** What the key and the button of each ability do. @type {Record<string, {key: string, label: string}>} */
const CONTROLS = {
  gun: { key: "C", label: "Reload" },
  knife: { key: "F", label: "Knife" },
  grenade: { key: "G", label: "Grenade" },
};

/** The abilities of an arena with extras: their keys, and a panel of buttons that shows their state. */
export class Weapons {
  /** @type {Ability | undefined} A blast that the next click or touch throws. */
  armed;
  #world;
  #tap;
  #slots;

  /** @param {World} world @param {(act: Act) => void} tap */
  constructor(world, tap) {
    this.#world = world;
    this.#tap = tap;
    this.#slots = (world.welcome.rules.abilities ?? []).map((ability) => {
      const { key = "", label = ability.name } = CONTROLS[ability.name] ?? {};
      const count = make("b", "");
      const button = make("button", "", make("kbd", "", key), label, count);
      button.dataset.ability = ability.name;
      button.tabIndex = -1;
      button.addEventListener("click", () => this.#use(ability, undefined));
      return { ability, code: `Key${key}`, button, count };
    });
    byId("weapons").replaceChildren(...this.#slots.map(({ button }) => button));
  }

  /** @param {string} code @param {Point | undefined} target Where the mouse points. @returns {boolean} Whether the key was handled. */
  key(code, target) {
    const slot = this.#slots.find((candidate) => candidate.code === code);
    if (slot) this.#use(slot.ability, target);
    return Boolean(slot);
  }

  /** Throws the armed blast. @param {Point} target */
  point(target) {
    if (this.armed) this.#use(this.armed, target);
  }

  get hint() {
    return this.armed ? `${touchOnly.matches ? "Tap" : "Click"} where to throw the ${this.armed.name}` : "";
  }

  update() {
    const { self } = this.#world;
    if (!self) return;
    for (const { ability, button, count } of this.#slots) {
      const rounds = roundsOf(self, ability);
      const waiting = (self.cooldowns?.[ability.name] ?? 0) / Math.max(ability.cooldown, ability.reload ?? 0);
      setText(count, ability.magazine ? `${rounds}/${ability.magazine}` : (rounds ?? ""));
      count.classList.toggle("low", rounds === 0);
      button.style.setProperty("--waiting", `${100 * waiting}%`);
      button.setAttribute("aria-pressed", String(ability === this.armed));
    }
  }

  /** @param {Ability} ability @param {Point | undefined} target */
  #use(ability, target) {
    const { self } = this.#world;
    const wasArmed = this.armed === ability;
    this.armed = undefined;
    if (!self) return;
    if (ability.magazine) this.#tap({ do: "reload", with: ability.name });
    else if (roundsOf(self, ability) === 0) notify(`You have no ${ability.name}`);
    else if (ability.type !== "blast") this.#tap({ do: "attack", with: ability.name });
    else if (target) this.#tap({ do: "attack", with: ability.name, pos: this.#landing(self.pos, target, ability.range) });
    else if (!wasArmed) this.armed = ability;
  }

  /** Returns the target, or the furthest point on the way there that a throw can reach. @param {Point} from @param {Point} target @param {number} range */
  #landing(from, target, range) {
    const world = this.#world;
    const angle = bearing(from, target);
    const wanted = Math.min(distance(from, target), range - THROW_MARGIN);
    for (let length = 0; length < wanted; length += THROW_STEP) {
      const [x, y] = ahead(from, angle, length);
      if (world.letter(Math.floor(x / world.cell), Math.floor(y / world.cell)) === "#") return ahead(from, angle, Math.max(0, length - THROW_MARGIN));
    }
    return ahead(from, angle, wanted);
  }
}

/** How often an ability can be used without a reload; undefined if it never runs out. @param {Entity} self @param {Ability} ability */
function roundsOf({ loaded, items }, { name, magazine, ammo }) {
  if (magazine) return loaded?.[name];
  return ammo ? items?.[ammo] : undefined;
}
