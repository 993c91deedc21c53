/** @import { World } from "./world.js" */
import { byId, make, setText } from "./dom.js";
import { MODES } from "./protocol.js";

/** The table of captures, kills and deaths. */
export class Scoreboard {
  #world;
  /** @type {unknown[]} What the table was last made from. */
  #source = [];

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
  }

  /** @param {boolean} keyHeld */
  update(keyHeld) {
    const { players, tally, welcome, round, playing } = this.#world;
    const button = byId("scores"); // a window that grows hides it
    const buttonPressed = button.ariaPressed === "true" && Boolean(button.offsetParent);
    byId("tally").hidden = playing && !keyHeld && !buttonPressed;
    if (round) setText("tally-title", `${MODES[round.mode ?? "deathmatch"]} in ${welcome.room} · round ${round.number}, first to ${round.limit}`);
    byId("tally").classList.toggle("with-captures", Boolean(round?.mode));
    if (this.#source[0] === players && this.#source[1] === tally) return;
    this.#source = [players, tally];
    const ranked = [...players.values()]
      .map((player) => ({ ...player, kills: 0, deaths: 0, ...tally.get(player.id) }))
      .sort((a, b) => (b.captures ?? 0) - (a.captures ?? 0) || b.kills - a.kills || a.deaths - b.deaths);
    for (const team of ["blue", "red"]) {
      const rows = ranked
        .filter((player) => player.team === team)
        .map(({ id, name, captures = 0, kills, deaths, assignment }) => {
          const player = make("td", team, name, make("small", "", assignment?.role ?? ""));
          const counts = [make("td", "captures", String(captures)), make("td", "", String(kills)), make("td", "", String(deaths))];
          return make("tr", id === welcome.id ? "mine" : "", player, ...counts);
        });
      byId(`tally-${team}`).replaceChildren(...rows);
    }
  }
}
