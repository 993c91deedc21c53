// What the server sends. The Go types of the same names give the units and limits.
// The keys are part of the routes' contract, so some differ from their type's name.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{name: string, value: number}} Quantity */

/** @typedef {{id: number, name: string, brain: string, pursuit: string, team: string, health: number}} Summary */
/** @typedef {{bots: Summary[], matching: number, total: number}} BotList */

/** @typedef {{from: number, to: number, label: string}} Edge */
/** @typedef {{name: string, nodes: {name: string, end: boolean, details?: string[]}[], edges: Edge[]}} Diagram */
/** @typedef {{step: number, recorded: string, replayed: string}} Difference */
/** @typedef {{steps: number, tickRate: number, marks: {step: number, kind: string}[], difference?: Difference}} Overview */
/** @typedef {{name: string, brain: string, diagrams: Diagram[], reel: Overview | null}} BotInfo */

/**
 * @typedef {object} Entity
 * @property {number} id
 * @property {string} kind
 * @property {string} [name]
 * @property {string} [class]
 * @property {string} [team]
 * @property {string} [item]
 * @property {Point} pos
 * @property {Point} velocity
 * @property {number} radius
 * @property {number} [facing]
 * @property {number} [hp]
 * @property {number} health
 * @property {Quantity[]} [effects]
 * @property {boolean} [hostile]
 * @property {boolean} [friendly]
 * @property {boolean} [visible]
 * @property {boolean} [fixed]
 * @property {boolean} [checked]
 * @property {number} confidence
 * @property {number} age
 */

/**
 * @typedef {object} Patch
 * @property {number} width
 * @property {number} height
 * @property {number} cell
 * @property {boolean} learning
 * @property {number} left
 * @property {number} top
 * @property {number} stride
 * @property {number} columns
 * @property {number} rows
 * @property {string} letters
 * @property {string} layer
 * @property {number[]} heat
 * @property {number} unit
 */

/** @typedef {{points: Point[], length: number}} Path */
/** @typedef {{type: string, age: number, origin: Point, angle?: number, place?: Point}} Clue */
/** @typedef {{name: string, priority: number, status: string, reason: string}} Goal */
/** @typedef {{name: string, goals: Goal[], plan?: string[], action: string, setAside?: string[]}} Planner */
/** @typedef {{name: string, asked: boolean, holds: boolean}} Condition */

/**
 * @typedef {object} Scene
 * @property {boolean} playing
 * @property {Entity} self
 * @property {Quantity[]} items
 * @property {Entity[]} things
 * @property {Point[]} cone
 * @property {{tip: Point, feel: string}[]} whiskers
 * @property {Clue[]} clues
 * @property {Patch} map
 * @property {{path: Path, shortest: Path | null} | null} trip
 * @property {{planners: Planner[], machines: {name: string, state: string}[], conditions: Condition[]}} decisions
 * @property {{word: string, from: string, pos: Point | null} | null} order
 * @property {string} partner
 * @property {Point} move
 * @property {string} act
 * @property {string} [with]
 * @property {{name: string, reason: string}} [role]
 * @property {{name: string, type: string, state: string, ready: boolean}[]} [abilities]
 * @property {string} [motion]
 */

/** @typedef {{serial: number, step: number, tick: number, kind: string, owner?: string, subject: string, reason: string, pos: Point}} Entry */
/** @typedef {{step: number, tick: number, world: number, timeline: Entry[], scene: Scene | null}} Frame */

export {};
