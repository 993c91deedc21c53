/** @import { Effects } from "./effects.js" */
/** @import { Entity, Order, Player, Point } from "./protocol.js" */
/** @import { World } from "./world.js" */
import { byId, make } from "./dom.js";
import { GOLD } from "./paint.js";
import { alive, nearest } from "./protocol.js";

const CLICK_TOLERANCE = 1.2; // metres by which a click may miss a thing
const ATTACK_TOLERANCE = 4; // or an enemy, when it can mean nothing else

/**
 * In the order of the number keys. One that has a prompt waits for a click;
 * one that has a kind is about the nearest thing of that kind to the click.
 * @type {{word: string, label: string, prompt?: string, kind?: string}[]}
 */
const ORDERS = [
  { word: "follow", label: "Follow" },
  { word: "guard", label: "Guard" },
  { word: "hold", label: "Hold" },
  { word: "goto", label: "Go to", prompt: "where to go" },
  { word: "attack", label: "Attack", prompt: "an enemy" },
  { word: "camp", label: "Camp", prompt: "a campfire", kind: "campfire" },
  { word: "patrol", label: "Patrol" },
  { word: "gather", label: "Gather", prompt: "a woodpile", kind: "resource" },
  { word: "build", label: "Build", prompt: "a building site", kind: "site" },
  { word: "dismiss", label: "Dismiss" },
];

/** The bots on one's own team, and the orders that one gives them. */
export class Squad {
  /** @type {typeof ORDERS[number] | undefined} The order that waits for a click. */
  pending;
  /** @type {number | undefined} */
  #picked;
  /** @type {Map<number, Player> | undefined} */
  #listed;
  /** @type {Map<number, {button: HTMLElement, health: HTMLElement}>} */
  #rows = new Map();
  #buttons;
  #world;
  #effects;
  #send;

  /** @param {World} world @param {Effects} effects @param {(order: Order) => void} send */
  constructor(world, effects, send) {
    this.#world = world;
    this.#effects = effects;
    this.#send = send;
    this.#buttons = ORDERS.map(({ word, label }, index) => {
      const button = control(() => this.choose(index), make("kbd", "", String((index + 1) % 10)), label);
      button.dataset.order = word;
      return button;
    });
    byId("orders").replaceChildren(...this.#buttons);
  }

  get #mates() {
    return [...this.#world.players.values()].filter(({ kind, team }) => kind === "bot" && team === this.#world.welcome.team);
  }

  /** Who takes the next order: whoever was picked, or else one's companion, or else anybody. */
  get selected() {
    const mates = this.#mates;
    return mates.find(({ id }) => id === this.#picked) ?? mates.find(({ partner }) => partner === this.#world.welcome.id) ?? mates[0];
  }

  get hint() {
    return this.pending ? `Show ${this.selected?.name} ${this.pending.prompt}: click, or Esc to cancel` : "";
  }

  selectNext() {
    const mates = this.#mates;
    const current = mates.findIndex(({ id }) => id === this.selected?.id);
    this.#picked = mates[(current + 1) % mates.length]?.id;
  }

  /** Gives an order, or starts to wait for its click. @param {number} index */
  choose(index) {
    const order = ORDERS[index];
    this.pending = order?.prompt && order !== this.pending && this.selected ? order : undefined;
    if (order && !order.prompt) this.#give({ order: order.word });
  }

  /** Completes the pending order. With none, gives the one that suits what is at that point. @param {Point} point */
  point(point) {
    const { entities, landmarks } = this.#world;
    const { word, kind } = this.pending ?? {};
    /** @param {Entity} entity */
    const hostile = (entity) => Boolean(entity.max_hp) && alive(entity) && entity.team !== this.#world.welcome.team;
    if (word === "goto") return this.#give({ order: word, pos: this.#onMap(point) });
    if (word) {
      const target = kind
        ? nearest(landmarks.values(), point, Infinity, (entity) => entity.kind === kind)
        : nearest(entities.values(), point, ATTACK_TOLERANCE, hostile);
      if (target) this.#give({ order: word, target: target.id }, target.pos);
      return;
    }

    const mate = nearest(entities.values(), point, CLICK_TOLERANCE / 2, (entity) => alive(entity) && this.#rows.has(entity.id));
    if (mate) {
      this.#picked = mate.id;
      return;
    }
    /** @param {Entity} entity */
    const orderFor = (entity) => (hostile(entity) ? "attack" : ORDERS.find((order) => order.kind === entity.kind)?.word);
    const target = nearest([...landmarks.values(), ...entities.values()], point, CLICK_TOLERANCE, (entity) => Boolean(orderFor(entity)));
    const order = target && orderFor(target);
    this.#give(order ? { order, target: target.id } : { order: "goto", pos: this.#onMap(point) }, target?.pos);
  }

  /** @param {Point} point @returns {Point} */
  #onMap([x, y]) {
    const { width, height, cell } = this.#world;
    return [Math.min(Math.max(x, cell / 2), width - cell / 2), Math.min(Math.max(y, cell / 2), height - cell / 2)];
  }

  /** @param {Omit<Order, "to">} order @param {Point} [mark] */
  #give(order, mark = order.pos) {
    const to = this.selected?.id;
    this.pending = undefined;
    if (!to) return;
    this.#picked = to; // it stays selected even if the order ends its pairing
    this.#send({ to, ...order });
    mark ??= this.#world.entities.get(to)?.pos;
    if (mark) for (const radius of [0.6, 1.3]) this.#effects.wave(mark, GOLD, radius, 0.9);
  }

  update() {
    if (this.#listed !== this.#world.players) this.#list();
    const selected = this.selected?.id;
    if (!selected) this.pending = undefined;
    for (const [id, { button, health }] of this.#rows) {
      const { hp = 0, max_hp = 1 } = this.#world.entities.get(id) ?? {};
      button.ariaPressed = String(id === selected);
      health.style.width = `${(100 * hp) / max_hp}%`;
    }
    this.#buttons.forEach((button, index) => {
      button.disabled = !selected;
      button.ariaPressed = String(ORDERS[index] === this.pending);
    });
  }

  #list() {
    this.#listed = this.#world.players;
    this.#rows = new Map(
      this.#mates.map(({ id, name, partner }) => {
        const health = make("i", "");
        const badge = make("small", "", partner === this.#world.welcome.id ? "yours" : "");
        const button = control(() => (this.#picked = id), make("span", "", name), badge, health);
        return [id, { health, button }];
      }),
    );
    byId("squad").replaceChildren(...[...this.#rows.values()].map(({ button }) => button));
  }
}

/** A button that does not take the keyboard's focus. @param {() => void} action @param {...(Node | string)} children */
function control(action, ...children) {
  const button = make("button", "", ...children);
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", action);
  return button;
}
