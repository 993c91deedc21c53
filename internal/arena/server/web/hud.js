/** @import { Entity, Round } from "./protocol.js" */
/** @import { World } from "./world.js" */
import { byId, make, setText } from "./dom.js";
import { alive, cargoOf } from "./protocol.js";

const FEED_LINES = 6;
const FEED_MILLISECONDS = 7000;
const LOW_HEALTH = 40;
const LOW_AMMO = 8;

/** The score, one's own state, the feed and the banner. */
export class Hud {
  #world;
  #killer = 0;
  /** @type {unknown[]} What the table was last made from. */
  #scoreboardSource = [];

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    byId("feed").replaceChildren();
  }

  /** @param {boolean} wantsScoreboard */
  update(wantsScoreboard) {
    const { round, self, playing } = this.#world;
    byId("score").hidden = !round;
    byId("tally").hidden = playing && !wantsScoreboard;
    if (!round) return;
    const seconds = Math.max(0, Math.ceil((round.ends - this.#world.tick) / this.#world.welcome.tick_rate));
    this.#showScore(round, playing ? seconds : 0);
    this.#showScoreboard();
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
    setText("round", `Round ${round.number} · first to ${round.limit}`);
  }

  #showScoreboard() {
    const { players, tally, welcome } = this.#world;
    if (this.#scoreboardSource[0] === players && this.#scoreboardSource[1] === tally) return;
    this.#scoreboardSource = [players, tally];
    const ranked = [...players.values()]
      .map((player) => ({ ...player, kills: 0, deaths: 0, ...tally.get(player.id) }))
      .sort((a, b) => b.kills - a.kills || a.deaths - b.deaths);
    for (const team of ["blue", "red"]) {
      const rows = ranked
        .filter((player) => player.team === team)
        .map(({ id, name, kills, deaths }) =>
          make("tr", id === welcome.id ? "mine" : "", make("td", team, name), make("td", "", String(kills)), make("td", "", String(deaths))),
        );
      byId(`tally-${team}`).replaceChildren(...rows);
    }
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

  /** @param {number} from @param {string} text */
  said(from, text) {
    this.#post(from, `: ${text}`);
  }

  /** @param {...(number | string)} parts A number stands for that entity's name. */
  #post(...parts) {
    const world = this.#world;
    const nodes = parts.map((part) => (typeof part === "string" ? part : make("b", world.players.get(part)?.team ?? "", world.nameOf(part))));
    const line = make("li", world.self && parts.includes(world.self.id) ? "mine" : "", ...nodes);
    const feed = byId("feed");
    feed.append(line);
    if (feed.children.length > FEED_LINES) feed.firstElementChild?.remove();
    setTimeout(() => line.remove(), FEED_MILLISECONDS);
  }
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
