// What the bot has decided: its vitals, order, goals, plan, states and conditions.

/** @import { Diagram, Difference, BotInfo, Entry, Goal, Planner, Scene } from "./types.js" */
import { drawDiagram } from "./diagram.js";
import { byId, make, refresh, setText } from "./dom.js";

/** @param {Scene} scene @param {BotInfo} info @param {Entry[]} timeline */
export function showMind(scene, info, timeline) {
  const { planners, machines, conditions } = scene.decisions;
  showVitals(scene);
  showOrder(scene);
  showBody(scene);
  refresh(byId("planners"), planners, () => planners.map(plannerSection));

  const running = machines.flatMap(({ name, state }) => info.diagrams.filter((diagram) => diagram.name === name)
    .map((diagram) => ({ diagram, state, arrival: arrivalAt(state, diagram, timeline) })));
  refresh(byId("machines"), running, () => running.map(({ diagram, state, arrival }) =>
    make("section", {}, make("h2", {}, "State machine", make("small", {}, diagram.name)), drawDiagram(diagram, state, arrival))));

  const [asked, unasked] = [conditions.filter((c) => c.asked), conditions.filter((c) => !c.asked)];
  refresh(byId("conditions"), asked, () => asked.map(({ name, holds }) => make("li", { class: holds ? "holds" : "fails", title: String(holds) }, name)));
  refresh(byId("unasked"), unasked, () => unasked.map(({ name }) => make("li", {}, name)));
  setText("unasked-count", `${unasked.length} not asked in this tick`);
}

export function clearMind() {
  for (const id of ["vitals", "planners", "machines", "conditions", "unasked", "unasked-count"]) refresh(byId(id), null, () => []);
  for (const id of ["difference", "order", "body"]) byId(id).hidden = true;
}

/** @param {Difference | undefined} difference That of the tick on the page, if it has one. */
export function showDifference(difference) {
  byId("difference").hidden = !difference;
  refresh(byId("difference"), difference ?? null, () => difference ? [
    make("h2", {}, "The first command that differs"),
    make("p", {}, "Recorded ", make("code", {}, difference.recorded)),
    make("p", {}, "Replayed ", make("code", {}, difference.replayed)),
  ] : []);
}

/** @param {Scene} scene */
function showBody({ abilities = [], motion }) {
  byId("body").hidden = !abilities.length && !motion;
  refresh(byId("body"), [abilities, motion], () => [
    make("h2", {}, "Body"),
    ...abilities.map(({ name, type, state, ready }) => make("p", { class: ready ? "ready" : "" }, make("b", {}, name), ` ${type}: ${state}`)),
    ...(motion ? [make("p", {}, `By the rules: ${motion}`)] : []),
  ]);
}

/** @param {Scene} scene */
function showVitals({ self, items, playing, move, act, with: ability }) {
  const figure = (/** @type {number} */ value, /** @type {string} */ unit, alarm = false) => ({ value: String(Math.ceil(value)), unit, alarm });
  const word = (/** @type {string} */ unit, alarm = false) => ({ value: "", unit, alarm });
  const parts = [
    ...(self.health === 0 ? [word("dead", true)] : self.hp === undefined ? [] : [figure(self.hp, "hp", self.health < 0.35)]),
    ...items.map(({ name, value }) => figure(value, name)),
    ...(self.effects ?? []).map(({ name, value }) => figure(value, `s of ${name}`)),
    word([Math.hypot(...move) > 0 ? "moving" : "still", ability ? `${act} with ${ability}` : act, playing ? "" : "no round is on"].filter(Boolean).join(", ")),
  ];
  refresh(byId("vitals"), parts, () => parts.map(({ value, unit, alarm }) => make("span", { class: alarm ? "alarm" : "" }, make("b", {}, value), ` ${unit}`)));
}

/** @param {Scene} scene */
function showOrder({ order, partner, role }) {
  byId("order").hidden = !order && !partner && !role;
  refresh(byId("order"), [order, partner, role], () => [
    ...(role ? [make("p", {}, "Role ", make("b", {}, role.name), role.reason && `: ${role.reason}`)] : []),
    ...(partner ? [make("p", {}, "Companion of ", make("b", {}, partner))] : []),
    ...(order ? [make("p", {}, "Order ", make("b", {}, order.word), " from ", make("b", {}, order.from || "the game"))] : []),
  ]);
}

/** @param {Planner} planner */
function plannerSection({ name, goals, plan, action, setAside }) {
  const steps = (plan ?? (action ? [action] : [])).map((step) => make("li", {}, make("b", {}, step)));
  const end = goals.find(({ status }) => status === "pursued")?.name ?? (action ? "the fallback: no goal has a plan" : "nothing runs");
  const waiting = goals.filter(({ status }) => status === "waiting");
  return make("section", {},
    make("h2", {}, "Plan and goals", make("small", {}, name)),
    make("ol", { class: "plan" }, ...steps, make("li", {}, end)),
    ...(setAside ? [make("p", { class: "aside" }, `Failed, and set aside for now: ${setAside.join(", ")}`)] : []),
    make("ol", { class: "goals" }, ...goals.filter((goal) => !waiting.includes(goal)).map(goalRow)),
    ...(waiting.length ? [make("p", { class: "waiting" }, `Waiting: ${waiting.map((goal) => goal.name).join(", ")}`)] : []));
}

/** @param {Goal} goal */
function goalRow({ name, priority, status, reason }) {
  const brief = status === "irrelevant" ? reason.replace(/^it applies only when /, "only if ") : status;
  return make("li", { "data-status": status },
    make("data", { value: priority, title: "Priority" }, String(priority)), make("b", {}, name), make("span", {}, brief),
    ...(status === "out of reach" ? [make("p", {}, reason)] : []));
}

/** Finds in the timeline how a machine came to its state. @param {string} state @param {Diagram} diagram @param {Entry[]} timeline */
function arrivalAt(state, { name }, timeline) {
  const [last, before] = timeline.filter(({ kind, owner }) => kind === "state" && owner === name);
  return last?.subject === state && before ? { from: before.subject, reason: last.reason } : null;
}
