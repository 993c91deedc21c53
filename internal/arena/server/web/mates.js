/** @import { Player } from "./protocol.js" */
/** @import { World } from "./world.js" */
import { byId, make, setText } from "./dom.js";

/** The list of the bots on one's own team, one of whom takes the next order. */
export class Mates {
  /** @type {number | undefined} */
  picked;
  /** @type {Map<number, ReturnType<typeof newRow>>} In the order of the list. */
  #rows = new Map();
  #world;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    byId("squad").replaceChildren();
  }

  /** One's companions come first. */
  get all() {
    const bots = [...this.#world.players.values()].filter(({ kind, team }) => kind === "bot" && team === this.#world.welcome.team);
    return bots.sort((a, b) => Number(this.isCompanion(b)) - Number(this.isCompanion(a)));
  }

  /** @param {Player} mate */
  isCompanion(mate) {
    return mate.partner === this.#world.welcome.id;
  }

  /** Who takes the next order: whoever was picked, or else the first. */
  get selected() {
    const { all } = this;
    return all.find(({ id }) => id === this.picked) ?? all[0];
  }

  selectNext() {
    const { all, selected } = this;
    const next = all[(all.findIndex((mate) => mate === selected) + 1) % all.length];
    this.picked = next?.id;
    if (next) this.#rows.get(next.id)?.button.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  update() {
    const { all, selected } = this;
    // A row that was replaced under a finger would lose its tap.
    if (all.map(({ id }) => id).join() !== [...this.#rows.keys()].join()) {
      this.#rows = new Map(all.map(({ id, name }) => [id, newRow(name, () => (this.picked = id))]));
      byId("squad").replaceChildren(...[...this.#rows.values()].map(({ button }) => button));
    }
    for (const mate of all) {
      const row = this.#rows.get(mate.id);
      if (!row) continue;
      const { hp = 0, max_hp = 1 } = this.#world.entities.get(mate.id) ?? {};
      setText(row.badge, this.isCompanion(mate) ? "yours" : (mate.assignment?.role ?? ""));
      row.button.title = mate.assignment?.reason ?? "";
      row.button.ariaPressed = String(mate === selected);
      row.health.style.width = `${(100 * hp) / max_hp}%`;
    }
  }
}

/** @param {string} name @param {() => void} pick */
function newRow(name, pick) {
  const health = make("i", "");
  const badge = make("small", "");
  const button = make("button", "", make("span", "", name), badge, health);
  button.addEventListener("click", pick);
  return { button, badge, health };
}
