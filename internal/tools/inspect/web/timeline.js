// The list of a bot's latest decisions.

/** @import { Entry, Point } from "./types.js" */
import { setRows, byId, make } from "./dom.js";

export class Timeline {
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map();
  #onPoint;
  #onPick;

  /**
   * @param {(place: Point | null) => void} onPoint Called with where the bot was at the entry under the pointer.
   * @param {(step: number) => void} onPick
   */
  constructor(onPoint, onPick) {
    this.#onPoint = onPoint;
    this.#onPick = onPick;
    byId("timeline").onpointerleave = () => onPoint(null);
  }

  /** @param {Entry[]} entries */
  show(entries) {
    this.#rows = new Map(entries.map((entry) => {
      const key = JSON.stringify(entry);
      return [key, this.#rows.get(key) ?? this.#row(entry)];
    }));
    setRows(byId("timeline"), [...this.#rows.values()]);
  }

  /** @param {Entry} entry */
  #row({ step, tick, kind, owner, subject, reason, pos }) {
    const row = make("li", {},
      make("data", { value: tick, title: `Tick ${tick}` }, String(tick)), make("i", { "data-kind": kind }, kind),
      make("span", {}, ...(subject ? [make("b", {}, subject)] : []), reason, ...(owner ? [make("small", {}, `in ${owner}`)] : [])));
    row.onpointerenter = () => this.#onPoint(pos);
    row.onclick = () => this.#onPick(step);
    return row;
  }
}
