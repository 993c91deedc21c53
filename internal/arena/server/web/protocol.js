// The messages of docs/protocol.md and docs/arena.md, as JSON has them.

/** @typedef {[x: number, y: number]} Point In metres. */

/**
 * @typedef {object} Entity
 * @property {number} id
 * @property {string} kind
 * @property {Point} pos
 * @property {string} [class]
 * @property {string} [team]
 * @property {Point} [vel]
 * @property {number} [facing]
 * @property {number} [hp]
 * @property {number} [max_hp]
 * @property {number} [radius]
 * @property {number} [range]
 * @property {string} [item]
 * @property {number} [amount]
 * @property {Point} [home]
 * @property {number} [carrier]
 * @property {number} [progress]
 * @property {{taker?: string}} [data] The team that is taking a zone.
 * @property {Record<string, number>} [effects]
 * @property {Record<string, number>} [items] Only on one's own body.
 * @property {number} [cooldown] Only on one's own body.
 * @property {Record<string, number>} [cooldowns] Only on one's own body.
 * @property {Record<string, number>} [loaded] Only on one's own body.
 */

/**
 * @typedef {object} Ability
 * @property {string} name
 * @property {string} type
 * @property {number} range
 * @property {number} cooldown
 * @property {number} arc
 * @property {number} radius
 * @property {string} [ammo]
 * @property {number} [magazine]
 * @property {number} [reload]
 */

/**
 * @typedef {object} Welcome
 * @property {number} id
 * @property {string} [team]
 * @property {string} [room]
 * @property {string} [resume]
 * @property {number} tick_rate
 * @property {{width: number, height: number, cell?: number, rows: string[], landmarks?: Entity[]}} map
 * @property {{sight: number, reach: number, abilities?: Ability[]}} rules
 */

/** @typedef {{number: number, ends: number, limit: number, blue: number, red: number, winner: string, mode?: string}} Round */

/**
 * @typedef {{type: "hit", damage: number, angle?: number}
 *   | {type: "sound", pos: Point, what: string, team?: string}
 *   | {type: "died", id: number, by?: number}
 *   | {type: "said", from: number, text: string, intent?: string}
 *   | {type: "x-round", data: Round}
 *   | {type: "x-tally", data: {players: [id: number, kills: number, deaths: number, captures?: number][]}}
 *   | {type: "x-flag" | "x-zone", what: string, id: number, team: string, pos: Point, from?: number}
 *   | {type: "x-impact", pos: Point, id?: number, from?: number, damage?: number}
 *   | {type: "x-healed", pos: Point, id: number, from: number, damage: number}
 *   | {type: "x-stab", pos: Point, angle: number}
 *   | {type: "x-blast", pos: Point}
 *   | {type: "x-took", pos: Point, id: number, what: string}} GameEvent
 */

/** @typedef {{tick: number, self?: Entity, seen?: Entity[], events?: GameEvent[], phase?: string}} Perception */
/** @typedef {{id: number, name: string, kind: string, team: string, partner?: number, assignment?: {role: string, reason?: string}}} Player */
/** @typedef {{code: string, message: string, retry_after?: number}} Refusal */

/**
 * @typedef {["welcome", Welcome] | ["roster", {players: Player[]}] | ["perception", Perception]
 *   | ["error", Refusal]} ServerMessage
 */

/** @typedef {{name: string, kind: "human" | "spectator", team?: string, room?: string, token?: string, resume?: string}} Hello */
/** @typedef {{do: string, with?: string, target?: number, pos?: Point}} Act */
/** @typedef {{text: string, intent: string}} Say */
/** @typedef {{tick: number, move?: Point, face?: number, act?: Act, say?: Say}} Command */
/** @typedef {{to: number, order: string, pos?: Point, target?: number}} Order */
/** @typedef {{token: boolean, spectators: boolean, inspector: string, modes: string[]}} About What the arena offers. */

export const VERSION = 1;

// The intents by which a line chooses its audience.
export const TO_ALL = "x-all";
export const TO_TEAM = "x-team";

/** The titles of the modes. @type {Record<string, string>} */
export const MODES = { deathmatch: "Deathmatch", ctf: "Capture the flag", zones: "Zones" };

/** @param {Entity} entity */
export const alive = (entity) => (entity.hp ?? 1) > 0;

/** The materials that one's own body carries. @param {Entity} self */
export const cargoOf = ({ items = {} }) => Object.entries(items).filter(([item]) => !["ammo", "medkit", "grenade"].includes(item));

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {Point} from @param {Point} to */
export const bearing = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);

/** @param {Point} from @param {number} angle @param {number} length @returns {Point} */
export const ahead = (from, angle, length) => [from[0] + Math.cos(angle) * length, from[1] + Math.sin(angle) * length];

/**
 * @param {Iterable<Entity>} entities
 * @param {Point} point
 * @param {number} limit Metres.
 * @param {(entity: Entity) => boolean} wanted
 */
export function nearest(entities, point, limit, wanted) {
  let best;
  for (const entity of entities) {
    if (distance(entity.pos, point) <= limit && wanted(entity)) {
      best = entity;
      limit = distance(entity.pos, point);
    }
  }
  return best;
}
