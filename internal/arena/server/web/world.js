/** @import { Entity, Perception, Player, Round, Welcome } from "./protocol.js" */
import { distance } from "./protocol.js";

const DELAY = 1.3; // ticks by which drawing lags, so that there are two snapshots to interpolate
const OBJECTIVES = ["flag", "base", "zone"];
const KEPT_SNAPSHOTS = 8;
const TELEPORT = 3; // metres; a longer jump is not drawn as a move

/** @typedef {{tick: number, entities: Map<number, Entity>}} Snapshot */

/** What the page knows of one room, from one welcome on. */
export class World {
  /** @type {Map<number, Player>} */
  players = new Map();
  /** @type {Map<number, Entity>} What was in view in the newest tick, with one's own body. */
  entities = new Map();
  /** @type {Map<number, {kills: number, deaths: number, captures?: number}>} */
  tally = new Map();
  /** @type {Entity[]} The flags, bases and zones of the newest tick. */
  objectives = [];
  /** @type {Round | undefined} */
  round;
  tick = 0;
  playing = true;

  /** @type {Snapshot[]} */
  #snapshots = [];
  #shownTick = 0;
  #arrivedAt = 0;

  /** @param {Welcome} welcome */
  constructor(welcome) {
    this.welcome = welcome;
    this.cell = welcome.map.cell ?? 1;
    this.width = welcome.map.width * this.cell;
    this.height = welcome.map.height * this.cell;
    /** Each as it was last seen. */
    this.landmarks = new Map(welcome.map.landmarks?.map((entity) => [entity.id, entity]));
  }

  /** One's own body; a spectator has none. */
  get self() {
    return this.entities.get(this.welcome.id);
  }

  /** @param {number} column @param {number} row */
  letter(column, row) {
    return this.welcome.map.rows[row]?.[column] ?? "#";
  }

  /** @param {string} name */
  ability(name) {
    return this.welcome.rules.abilities?.find((ability) => ability.name === name);
  }

  /** @param {number} id */
  nameOf(id) {
    const kind = this.landmarks.get(id)?.kind;
    return this.players.get(id)?.name ?? (kind ? `a ${kind}` : "somebody");
  }

  /** @param {Player[]} players */
  setRoster(players) {
    this.players = new Map(players.map((player) => [player.id, player]));
  }

  /** @param {Perception} perception */
  update(perception) {
    this.tick = perception.tick;
    this.playing = perception.phase !== "wait";
    this.entities = new Map(perception.seen?.map((entity) => [entity.id, entity]));
    if (perception.self) this.entities.set(perception.self.id, perception.self);
    this.objectives = [...this.entities.values()].filter(({ kind }) => OBJECTIVES.includes(kind));
    for (const entity of this.entities.values()) {
      if (this.landmarks.has(entity.id)) this.landmarks.set(entity.id, entity);
    }
    for (const event of perception.events ?? []) {
      if (event.type === "x-round") this.round = event.data;
      if (event.type === "x-tally") this.tally = new Map(event.data.players.map(([id, kills, deaths, captures]) => [id, { kills, deaths, captures }]));
    }
    this.#snapshots = [...this.#snapshots.slice(1 - KEPT_SNAPSHOTS), { tick: this.tick, entities: this.entities }];
    this.#arrivedAt = performance.now();
  }

  /**
   * Moves the picture's clock on, and returns the entities as they were at that moment.
   * @param {number} elapsed Seconds since the last frame.
   * @returns {Entity[]}
   */
  advance(elapsed) {
    const rate = this.welcome.tick_rate;
    const wanted = this.tick + ((performance.now() - this.#arrivedAt) / 1000) * rate - DELAY;
    this.#shownTick += elapsed * rate;
    const drift = wanted - this.#shownTick;
    const correction = Math.abs(drift) > 4 ? drift : drift * Math.min(1, 3 * elapsed);
    this.#shownTick = Math.min(this.tick, this.#shownTick + correction);

    const next = this.#snapshots.findIndex((snapshot) => snapshot.tick >= this.#shownTick);
    const [before, after] = [this.#snapshots[next - 1], this.#snapshots[next]];
    if (!before || !after) return [...(after?.entities.values() ?? [])];
    const share = (this.#shownTick - before.tick) / (after.tick - before.tick);
    return [...after.entities.values()].flatMap((entity) => {
      const earlier = before.entities.get(entity.id);
      if (!earlier) return entity.kind === "projectile" ? [] : [entity];
      return [interpolate(earlier, entity, share)];
    });
  }
}

/** @param {Entity} from @param {Entity} to @param {number} share @returns {Entity} */
function interpolate(from, to, share) {
  if (to.kind !== "projectile" && distance(from.pos, to.pos) > TELEPORT) return to;
  const [start, end] = [from.facing ?? 0, to.facing ?? 0];
  const turn = Math.atan2(Math.sin(end - start), Math.cos(end - start));
  return {
    ...to,
    pos: [from.pos[0] + (to.pos[0] - from.pos[0]) * share, from.pos[1] + (to.pos[1] - from.pos[1]) * share],
    facing: start + turn * share,
  };
}
