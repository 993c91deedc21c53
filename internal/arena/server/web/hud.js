/** @import { Entity, Round } from "./protocol.js" */
/** @import { World } from "./world.js" */
import { byId, make, setText } from "./dom.js";
import { letterOf } from "./objectives.js";
import { TO_ALL, TO_TEAM, alive, cargoOf } from "./protocol.js";

const FEED_MILLISECONDS = 7000;
const CHAT_MILLISECONDS = 20000;
const LOW_HEALTH = 40;
const LOW_AMMO = 8;

/** The score, one's own state, the feed and the banner. */
export class Hud {
  #world;
  #killer = 0;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    byId("feed").replaceChildren();
    setText("room", world.welcome.room ?? "");
  }

  update() {
    const { round, self, playing } = this.#world;
    byId("score").hidden = !round;
    if (!round) return;
    const seconds = Math.max(0, Math.ceil((round.ends - this.#world.tick) / this.#world.welcome.tick_rate));
    this.#showScore(round, playing ? seconds : 0);
    if (self) showVitals(self);

    if (!playing) {
      const title = round.winner ? `${round.winner === "blue" ? "Blue" : "Red"} wins` : "A draw";
      showBanner(title, `Next round in ${seconds}`, round.winner);
    } else if (self && !alive(self)) {
      const killer = this.#killer === self.id ? "your own grenade" : this.#world.nameOf(this.#killer);
      showBanner(`Killed by ${killer}`, "Back in a moment");
    } else {
      byId("banner").hidden = true;
    }
  }

  /** @param {Round} round @param {number} seconds */
  #showScore(round, seconds) {
    setText("score-blue", round.blue);
    setText("score-red", round.red);
    setText("clock", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
    byId("clock").classList.toggle("urgent", seconds <= 10);
    setText("round", ` · round ${round.number} · first to ${round.limit}`);
  }

  /** @param {number} id @param {number} by */
  died(id, by) {
    if (id === this.#world.welcome.id) this.#killer = by;
    if (id === by) this.#post(id, " blew up");
    else this.#post(by, this.#world.players.has(id) ? " killed " : " wrecked ", id);
  }

  /** @param {number} id @param {number} by */
  healed(id, by) {
    this.#post(by, " healed ", id);
  }

  /** @param {{type: string, what: string, id: number, team: string, from?: number}} event */
  objectiveChanged({ type, what, id, team, from }) {
    const thing = type === "x-flag" ? `the ${team} flag` : `zone ${letterOf(this.#world, id)}`;
    if (from) this.#post(from, ` ${what === "taken" ? "took" : what} ${thing}`);
    else this.#post(`The ${team} flag went home`);
  }

  /** @param {number} from @param {string} text @param {string} [intent] */
  said(from, text, intent) {
    if (intent !== TO_ALL && intent !== TO_TEAM) return this.#post(from, `: ${text}`);
    const { players, welcome } = this.#world;
    const readers = [...players.values()].filter(({ id, kind, team }) => id !== from && kind === "human" && (intent === TO_ALL || team === welcome.team));
    const line = this.#line([intent === TO_ALL ? "[all] " : "[team] ", from, `: ${text}`]);
    if (from === welcome.id && !readers.length) line.append(make("i", "", intent === TO_ALL ? " (no other person plays here)" : " (no other person is on your team)"));
    line.classList.add("chat");
    addToFeed(line, CHAT_MILLISECONDS);
  }

  /** @param {...(number | string)} parts */
  #post(...parts) {
    addToFeed(this.#line(parts), FEED_MILLISECONDS);
  }

  /** @param {(number | string)[]} parts A number stands for that entity's name. */
  #line(parts) {
    const world = this.#world;
    const nodes = parts.map((part) => (typeof part === "string" ? part : make("b", world.players.get(part)?.team ?? "", world.nameOf(part))));
    return make("li", world.self && parts.includes(world.self.id) ? "mine" : "", ...nodes);
  }
}

/** A full feed loses people's lines last. @param {HTMLElement} line @param {number} milliseconds */
function addToFeed(line, milliseconds) {
  const feed = byId("feed");
  const limit = Number(getComputedStyle(feed).getPropertyValue("--lines"));
  const oldestFirst = [...feed.querySelectorAll("li:not(.chat)"), ...feed.querySelectorAll("li.chat")];
  for (const old of oldestFirst.slice(0, Math.max(0, oldestFirst.length + 1 - limit))) old.remove();
  feed.append(line);
  setTimeout(() => line.remove(), milliseconds);
}

/** @param {Entity} self */
function showVitals(self) {
  const { hp = 0, max_hp = 1, items = {}, effects = {} } = self;
  const { ammo = 0, medkit = 0 } = items;
  setText("health-value", Math.ceil(hp));
  byId("health-fill").style.width = `${(100 * hp) / max_hp}%`;
  byId("health-fill").classList.toggle("low", hp <= LOW_HEALTH);
  setText("ammo", ammo);
  byId("ammo").classList.toggle("low", ammo <= LOW_AMMO);
  setText("medkits", medkit);
  const extras = cargoOf(self).map(([item, count]) => `${count} ${item}`);
  if (effects.power) extras.push(`power ${Math.ceil(effects.power)} s`);
  setText("extras", extras.join(" · "));
}

/** @param {string} title @param {string} detail @param {string} [team] */
function showBanner(title, detail, team = "") {
  setText("banner-title", title);
  setText("banner-detail", detail);
  byId("banner-title").className = team;
  byId("banner").hidden = false;
}
