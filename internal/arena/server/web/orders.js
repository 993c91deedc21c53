/** @import { Effects } from "./effects.js" */
/** @import { Mates } from "./mates.js" */
/** @import { Entity, Order, Point } from "./protocol.js" */
/** @import { World } from "./world.js" */
import { byId, make, touchOnly } from "./dom.js";
import { notify } from "./notice.js";
import { GOLD } from "./paint.js";
import { alive, nearest } from "./protocol.js";

const CLICK_TOLERANCE = 1.2; // metres by which a click may miss a thing
const ATTACK_TOLERANCE = 4; // or an enemy, when it can mean nothing else
const EVERYBODY = 0; // as an order's `to`

/**
 * @typedef {object} Choice
 * @property {string} key
 * @property {string} word
 * @property {string} label
 * @property {string} [prompt] What it waits to be shown.
 * @property {string} [kind] It is about the nearest thing of this kind to the click.
 * @property {boolean} [forSquad] It goes to every bot, and is offered only where there are objectives.
 */

/** @type {Choice[]} */
const CHOICES = [
  { key: "1", word: "follow", label: "Follow" },
  { key: "2", word: "guard", label: "Guard" },
  { key: "3", word: "hold", label: "Hold" },
  { key: "4", word: "goto", label: "Go to", prompt: "where to go" },
  { key: "5", word: "attack", label: "Attack", prompt: "an enemy" },
  { key: "6", word: "camp", label: "Camp", prompt: "a campfire", kind: "campfire" },
  { key: "7", word: "patrol", label: "Patrol" },
  { key: "8", word: "gather", label: "Gather", prompt: "a woodpile", kind: "resource" },
  { key: "9", word: "build", label: "Build", prompt: "a building site", kind: "site" },
  { key: "0", word: "dismiss", label: "Dismiss" },
  { key: "Z", word: "attack", label: "All attack", forSquad: true },
  { key: "X", word: "defend", label: "All defend", forSquad: true },
];

/** The orders that one gives to bots, by key, button or pointing. */
export class Orders {
  /** @type {Choice | undefined} The order that waits for a click. */
  pending;
  /** @type {Choice | undefined} The order that the whole squad has. */
  #standing;
  #buttons;
  #world;
  #mates;
  #effects;
  #send;

  /** @param {World} world @param {Mates} mates @param {Effects} effects @param {(order: Order) => boolean} send Reports whether it went out. */
  constructor(world, mates, effects, send) {
    this.#world = world;
    this.#mates = mates;
    this.#effects = effects;
    this.#send = send;
    this.#buttons = CHOICES.map((choice) => {
      const button = make("button", "", make("kbd", "", choice.key), choice.label);
      button.dataset[choice.forSquad ? "squadOrder" : "order"] = choice.word;
      button.addEventListener("click", () => this.#choose(choice));
      return { choice, button };
    });
    byId("orders").replaceChildren(...this.#buttons.map(({ button }) => button));
  }

  get hint() {
    if (!this.pending) return "";
    const how = touchOnly.matches ? `tap it, or tap ${this.pending.label} to cancel` : "click, or Esc to cancel";
    return `Show ${this.#mates.selected?.name} ${this.pending.prompt}: ${how}`;
  }

  /** @param {string} code @returns {boolean} Whether the key was handled. */
  key(code) {
    const key = code.replace(/^(Digit|Numpad|Key)/, "");
    const choice = CHOICES.find((candidate) => candidate.key === key && this.#offers(candidate));
    if (choice) this.#choose(choice);
    return Boolean(choice);
  }

  /** @param {Choice} choice */
  #offers(choice) {
    return !choice.forSquad || this.#world.objectives.length > 0;
  }

  /** Gives an order, or starts to wait for its click. A second press takes it back. @param {Choice} choice */
  #choose(choice) {
    const wasPending = this.pending === choice;
    this.pending = undefined;
    notify("");
    if (choice.forSquad) this.#orderSquad(choice);
    else if (!choice.prompt || !this.#mates.selected) this.#give({ order: choice.word });
    else if (!wasPending) this.pending = choice;
  }

  /** @param {Choice} choice */
  #orderSquad(choice) {
    const takesBack = this.#standing === choice;
    if (!this.#deliver({ to: EVERYBODY, order: takesBack ? "dismiss" : choice.word })) return;
    this.#standing = takesBack ? undefined : choice;
    this.update();
    notify(takesBack ? "The bots choose their own roles" : `Press ${choice.label} again to let the bots choose`);
    if (!takesBack) return;
    // Dismissing also ends a pairing, which was not meant.
    for (const mate of this.#mates.all) if (this.#mates.isCompanion(mate)) this.#deliver({ to: mate.id, order: "follow" });
  }

  /** Completes the pending order. With none, gives the one that suits what is at that point. @param {Point} point */
  point(point) {
    const { entities, landmarks } = this.#world;
    const { word, kind, prompt } = this.pending ?? {};
    this.pending = undefined;
    if (!word) return this.#giveWhatSuits(point);
    if (word === "goto") return this.#give({ order: word, pos: this.#onMap(point) });
    const target = kind
      ? nearest(landmarks.values(), point, Infinity, (entity) => entity.kind === kind)
      : nearest(entities.values(), point, ATTACK_TOLERANCE, (entity) => this.#isHostile(entity));
    if (target) this.#give({ order: word, target: target.id }, target.pos);
    else notify(kind ? `This map lacks ${prompt}` : "No enemy is in sight there");
  }

  /** @param {Point} point */
  #giveWhatSuits(point) {
    const { entities, landmarks, welcome } = this.#world;
    const mateIds = this.#mates.all.map(({ id }) => id);
    const mate = nearest(entities.values(), point, CLICK_TOLERANCE / 2, (entity) => alive(entity) && mateIds.includes(entity.id));
    if (mate) {
      this.#mates.picked = mate.id;
      return;
    }
    /** @param {Entity} entity */
    const orderFor = (entity) => (this.#isHostile(entity) ? "attack" : CHOICES.find(({ kind }) => kind === entity.kind)?.word);
    const target = nearest([...landmarks.values(), ...entities.values()], point, CLICK_TOLERANCE, (entity) => Boolean(orderFor(entity)));
    const order = target && orderFor(target);
    const flag = nearest(entities.values(), point, CLICK_TOLERANCE, (entity) => entity.kind === "flag" && !entity.carrier);
    if (flag) this.#give({ order: flag.team === welcome.team ? "defend" : "attack" }, flag.pos);
    else if (order) this.#give({ order, target: target.id }, target.pos);
    else this.#give({ order: "goto", pos: this.#onMap(point) });
  }

  /** @param {Entity} entity */
  #isHostile(entity) {
    return Boolean(entity.max_hp) && alive(entity) && entity.team !== this.#world.welcome.team;
  }

  /** @param {Point} point @returns {Point} */
  #onMap([x, y]) {
    const { width, height, cell } = this.#world;
    return [Math.min(Math.max(x, cell / 2), width - cell / 2), Math.min(Math.max(y, cell / 2), height - cell / 2)];
  }

  /** Gives an order to the selected bot. @param {Omit<Order, "to">} order @param {Point} [mark] */
  #give(order, mark = order.pos) {
    const to = this.#mates.selected?.id ?? EVERYBODY;
    if (!this.#deliver({ to, ...order })) return;
    this.#mates.picked = to; // it stays selected even if the order ends its pairing
    mark ??= this.#world.entities.get(to)?.pos;
    if (mark) for (const radius of [0.6, 1.3]) this.#effects.wave(mark, GOLD, radius, 0.9);
  }

  /** Sends an order, or says why it cannot. @param {Order} order */
  #deliver(order) {
    const hasBots = Boolean(this.#mates.selected);
    if (hasBots && this.#send(order)) return true;
    notify(hasBots ? "No connection, so the order was not sent" : "Your team has no bot to take orders");
    return false;
  }

  update() {
    const hasBots = Boolean(this.#mates.selected);
    if (!hasBots) this.pending = undefined;
    for (const { choice, button } of this.#buttons) {
      button.hidden = !this.#offers(choice);
      button.ariaDisabled = String(!hasBots);
      button.ariaPressed = String(choice === this.pending || choice === this.#standing);
    }
  }
}
