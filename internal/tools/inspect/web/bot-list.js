// The list of bots.

/** @import { BotList, Summary } from "./types.js" */
import { setRows, byId, make, setPressed, refresh, setText } from "./dom.js";

export class BotListPanel {
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map();
  #onPick;

  /** @param {(bot: Summary) => void} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
  }

  /** @param {BotList} found */
  show({ bots, matching, total }) {
    this.#rows = new Map(bots.map((bot) => {
      const key = `${bot.id} ${bot.name}`;
      const row = this.#rows.get(key) ?? make("button", { type: "button", "data-id": bot.id, title: bot.name });
      row.onclick = () => this.#onPick(bot);
      row.dataset.team = bot.team;
      refresh(row, bot, () => {
        const health = make("i", {});
        health.style.width = `${100 * bot.health}%`;
        return [make("b", {}, bot.name), make("small", {}, bot.brain), make("span", {}, bot.health === 0 ? "dead" : bot.pursuit), health];
      });
      return [key, row];
    }));
    setRows(byId("bots"), [...this.#rows.values()]);
    const all = total === 1 ? "1 bot" : `${total} bots`;
    const matches = matching === total ? all : `${matching} that match`;
    setText("count", bots.length === total ? all : `${bots.length} of ${matches}`);
  }

  /** @param {number | undefined} id */
  mark(id) {
    for (const row of this.#rows.values()) setPressed(row, row.dataset.id === String(id));
  }
}
