// A state machine, drawn so that nothing overlaps whatever its shape: the states
// stand in a column, each with its transitions as rows. A wire leaves each row
// and runs along its target's own lane to that state's title.

/** @import { Diagram } from "./types.js" */
import { makeSVG } from "./dom.js";

const WIDTH = 340;
const TITLE = 25; // the height of a state's first row
const ROW = 15;
const GAP = 7;
const PADDING = 9;
const LANE = 11;
const MAX_LANES_WIDTH = 130;
const LETTER = 6.1; // a generous mean width

/** @param {string} text @param {number} width */
function fit(text, width) {
  const room = Math.floor(width / LETTER);
  if (text.length <= room) return text;
  return room < 2 ? "" : `${text.slice(0, room - 1)}…`;
}

/**
 * @param {Diagram} diagram
 * @param {string} current The state that the machine is in.
 * @param {{from: string, reason: string} | null} arrival How it came there, if that is known.
 */
export function drawDiagram({ name, nodes, edges }, current, arrival) {
  const isStart = (/** @type {number} */ i) => nodes[i]?.end && nodes[i].name === "start";
  const first = edges.find(({ from }) => isStart(from))?.to;
  let height = 1;
  const boxes = nodes.map((node, i) => {
    const exits = isStart(i) ? [] : edges.filter(({ from }) => from === i);
    const top = height;
    const bottom = top + TITLE + exits.length * ROW + (exits.length ? 3 : 0);
    if (!isStart(i)) height = bottom + GAP;
    return { ...node, i, exits, top, bottom, isCurrent: !node.end && node.name === current };
  }).filter(({ i }) => !isStart(i));

  const wires = boxes.flatMap((box) => box.exits.map(({ to, label }, row) => {
    const target = boxes.find(({ i }) => i === to) ?? box;
    const taken = target.isCurrent && box.name === arrival?.from && label.split(" / ")[0] === arrival.reason;
    return { box, target, label, taken, start: box.top + TITLE + (row + 0.4) * ROW, end: target.top + TITLE / 2 };
  }));
  const lanes = assignLanes(wires);
  const laneCount = Math.max(0, ...lanes.values()) + 1;
  const laneWidth = Math.min(LANE, MAX_LANES_WIDTH / laneCount);
  const right = WIDTH - 8 - laneCount * laneWidth;

  const rank = (/** @type {typeof wires[0]} */ wire) => (wire.taken ? 2 : wire.box.isCurrent ? 1 : 0);
  const drawnWires = wires.toSorted((a, b) => rank(a) - rank(b)).map((wire) => {
    const { start, end, target } = wire;
    const x = right + 6 + ((lanes.get(target.i) ?? 0) + 1) * laneWidth;
    const bend = 5 * Math.sign(end - start);
    return makeSVG("g", { class: ["", "current", "taken"][rank(wire)] ?? "" },
      makeSVG("path", { class: "wire", d: `M${right} ${start}H${x - 5}q5 0 5 ${bend}V${end - bend}q0 ${bend} -5 ${bend}H${right + 6}` }),
      makeSVG("path", { class: "head", d: `M${right + 1} ${end}l7 -3.5v7z` }));
  });

  const drawnBoxes = boxes.map((box) => {
    const title = fit(box.name, right / 1.7);
    const details = [...(box.i === first ? ["start"] : []), ...(box.details ?? [])].join(" · ");
    const exits = wires.filter((wire) => wire.box === box);
    return makeSVG("g", { class: box.isCurrent ? "state current" : "state", "data-state": box.name },
      makeSVG("title", {}, [box.name, details, ...exits.map(({ label, target }) => `${label} → ${target.name}`)].join("\n")),
      makeSVG("rect", { x: 1, y: box.top, width: right - 1, height: box.bottom - box.top, rx: box.end ? TITLE / 2 : 7 }),
      makeSVG("text", { x: PADDING, y: box.top + 17 }, makeSVG("tspan", { class: "title" }, title),
        makeSVG("tspan", { dx: 8 }, fit(details, right - 2 * PADDING - 8 - title.length * LETTER * 1.4))),
      ...exits.map(({ label, target, start, taken }) => makeSVG("text", { class: taken ? "exit taken" : "exit", x: right - 6, y: start + 3.5, "text-anchor": "end" },
        fit(`${label} → ${target.name}`, right - 2 * PADDING))));
  });
  const about = `The machine ${name}, in the state ${current}`;
  return makeSVG("svg", { class: "diagram", viewBox: `0 0 ${WIDTH} ${height - GAP + 1}`, role: "img", "aria-label": about }, ...drawnWires, ...drawnBoxes);
}

/**
 * Gives each target the innermost lane that is free for the length of its wires. Short ones choose first.
 * @param {{target: {i: number}, start: number, end: number}[]} wires
 */
function assignLanes(wires) {
  /** @type {Map<number, {top: number, bottom: number}>} */
  const spans = new Map();
  for (const { target, start, end } of wires) {
    const { top, bottom } = spans.get(target.i) ?? { top: end, bottom: end };
    spans.set(target.i, { top: Math.min(top, start), bottom: Math.max(bottom, start) });
  }
  /** @type {Map<number, number>} */
  const lanes = new Map();
  for (const [target, { top, bottom }] of [...spans].sort(([, a], [, b]) => a.bottom - a.top - (b.bottom - b.top))) {
    const used = [...spans].filter(([, other]) => other.top <= bottom && top <= other.bottom).map(([other]) => lanes.get(other));
    let lane = 0;
    while (used.includes(lane)) lane++;
    lanes.set(target, lane);
  }
  return lanes;
}
