// The rules of a small team shooter, with no network in them.
// Lengths are metres and angles radians; x runs right and y down.

/** @typedef {[number, number]} Point */

/**
 * A player as the protocol's entity; it is sent as it is.
 * @typedef {{id: number, kind: "player", team: string, pos: Point, facing: number, hp: number, max_hp: number}} Body
 */

/** @typedef {{tick: number, move: Point, face?: number, attack: boolean}} Input */

/**
 * @typedef {object} Player
 * @property {Body} body
 * @property {Input} input the newest from its client
 * @property {number} inputAt the tick in which that arrived
 * @property {number} ack the tick that the last applied input answered
 * @property {number} readyAt the tick from which it can shoot or, if dead, return
 * @property {object[]} events not yet sent to it
 */

export const TICK_RATE = 20;
export const TEAMS = ["blue", "red"];
export const RULES = { radius: 0.4, speed: 5, turn_rate: 2 * Math.PI, weapon: { range: 15, cooldown: 0.5, damage: 20 } };

const WIDTH = 24;
const RESPAWN_TICKS = 3 * TICK_RATE;
const ROWS = [
  "########################",
  "#......................#",
  "#......................#",
  "#......##......##......#",
  "#......##......##......#",
  "#......................#",
  "#..........~~..........#",
  "#..........~~..........#",
  "#......................#",
  "#......##......##......#",
  "#......##......##......#",
  "#......................#",
  "#......................#",
  "########################",
];
export const MAP = { width: WIDTH, height: ROWS.length, cell: 1, rows: ROWS };

/** @type {(x: number, y: number) => string} */
const letterAt = (x, y) => ROWS[Math.floor(y)]?.[Math.floor(x)] ?? "#";

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * The same direction, from -π to π.
 * @type {(angle: number) => number}
 */
const wrap = (angle) => Math.atan2(Math.sin(angle), Math.cos(angle));

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * Whether a body at this point would overlap a wall or water.
 * @param {Point} point
 */
function touchesTerrain([x, y]) {
  for (let row = Math.floor(y - RULES.radius); row <= y + RULES.radius; row++) {
    for (let column = Math.floor(x - RULES.radius); column <= x + RULES.radius; column++) {
      const gap = distance([x, y], [clamp(x, column, column + 1), clamp(y, row, row + 1)]);
      if (letterAt(column, row) !== "." && gap < RULES.radius) return true;
    }
  }
  return false;
}

export class Game {
  tick = 0;
  /** @type {Set<Player>} */
  players = new Set();
  #lastId = 0;

  /** @param {string} [wantedTeam] a team; without one, the smaller is taken */
  join(wantedTeam) {
    const blues = [...this.players].filter((p) => p.body.team === "blue").length;
    const smaller = blues * 2 > this.players.size ? "red" : "blue";
    const team = wantedTeam && TEAMS.includes(wantedTeam) ? wantedTeam : smaller;
    /** @type {Player} */
    const player = {
      body: { id: ++this.#lastId, kind: "player", team, pos: [0, 0], facing: 0, hp: 0, max_hp: 100 },
      input: { tick: 0, move: [0, 0], attack: false },
      inputAt: 0,
      ack: 0,
      readyAt: 0,
      events: [],
    };
    this.#spawn(player.body);
    this.players.add(player);
    return player;
  }

  /** @param {object} event */
  broadcast(event) {
    for (const player of this.players) player.events.push(event);
  }

  step() {
    this.tick++;
    for (const player of this.players) {
      const { body, input } = player;
      player.ack = input.tick;
      if (body.hp <= 0) {
        if (this.tick >= player.readyAt) this.#spawn(body);
      } else if (this.tick - player.inputAt <= TICK_RATE) {
        // Moving and turning hold for a second; an attack is tried once.
        this.#turn(body, input.face ?? body.facing);
        this.#move(body, input.move);
        if (input.attack && this.tick >= player.readyAt) this.#shoot(player);
      }
      input.attack = false;
    }
  }

  /**
   * What a player is told this tick. Everyone is in it: a bot applies its own view cone.
   * @param {Player} player
   */
  perceive(player) {
    const cooldown = Math.max(player.readyAt - this.tick - 1, 0) / TICK_RATE;
    return {
      tick: this.tick,
      ack: player.ack,
      self: { ...player.body, cooldown },
      seen: this.#others(player.body).map((other) => other.body),
      events: player.events.splice(0),
    };
  }

  /** @param {Body} body */
  #others(body) {
    return [...this.players].filter((other) => other.body !== body && other.body.hp > 0);
  }

  /**
   * Whether a body could stand at a point.
   * @param {Body} body
   * @param {Point} point
   */
  #fits(body, point) {
    return !touchesTerrain(point) && this.#others(body).every((other) => distance(point, other.body.pos) >= 2 * RULES.radius);
  }

  /**
   * Revives a body on its team's side, or leaves it dead for now if there is no room.
   * @param {Body} body
   */
  #spawn(body) {
    const blue = body.team === "blue";
    for (const y of [7, 6, 8, 5, 9, 4, 10, 3, 11]) {
      /** @type {Point} */
      const pos = [blue ? 3.5 : WIDTH - 3.5, y];
      if (this.#fits(body, pos)) {
        Object.assign(body, { pos, facing: blue ? 0 : Math.PI, hp: body.max_hp });
        return;
      }
    }
  }

  /**
   * @param {Body} body
   * @param {number} face
   */
  #turn(body, face) {
    const most = RULES.turn_rate / TICK_RATE;
    body.facing = wrap(body.facing + clamp(wrap(face - body.facing), -most, most));
  }

  /**
   * A blocked step slides along an axis.
   * @param {Body} body
   * @param {Point} move
   */
  #move(body, move) {
    const scale = RULES.speed / TICK_RATE / Math.max(1, Math.hypot(...move));
    const [x, y] = body.pos;
    const [dx, dy] = [move[0] * scale, move[1] * scale];
    /** @type {Point[]} */
    const slides = [[x + dx, y], [x, y + dy]];
    if (Math.abs(dy) > Math.abs(dx)) slides.reverse();
    slides.unshift([x + dx, y + dy]);
    body.pos = slides.find((point) => this.#fits(body, point)) ?? body.pos;
  }

  /**
   * A shot flies at once along the facing, to the first wall or enemy.
   * @param {Player} shooter
   */
  #shoot(shooter) {
    const { id, team, pos, facing } = shooter.body;
    shooter.readyAt = this.tick + RULES.weapon.cooldown * TICK_RATE;
    this.broadcast({ type: "sound", what: "shot", pos, team });
    const enemies = this.#others(shooter.body).filter((other) => other.body.team !== team);
    for (let flown = 0; flown <= RULES.weapon.range; flown += 0.1) {
      /** @type {Point} */
      const point = [pos[0] + Math.cos(facing) * flown, pos[1] + Math.sin(facing) * flown];
      if (letterAt(...point) === "#") return;
      const victim = enemies.find((enemy) => distance(point, enemy.body.pos) <= RULES.radius);
      if (!victim) continue;
      victim.body.hp -= RULES.weapon.damage;
      victim.events.push({ type: "hit", damage: RULES.weapon.damage, angle: facing + Math.PI, from: id });
      if (victim.body.hp <= 0) {
        victim.readyAt = this.tick + RESPAWN_TICKS;
        this.broadcast({ type: "died", id: victim.body.id, by: id });
      }
      return;
    }
  }
}
