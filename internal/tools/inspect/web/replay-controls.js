// The controls of a replay. They only choose a step; the page then fetches it.

/** @import { Overview } from "./types.js" */
import { byId, make, setText, elementOf } from "./dom.js";
import { GOLD, RED, VIOLET, clearedContext } from "./paint.js";

/** Later kinds are drawn over earlier ones. */
const MARKS = [
  { kind: "plan", one: "failed plan", many: "failed plans", colour: VIOLET, height: 6 },
  { kind: "stuck", one: "stuck spot", many: "stuck spots", colour: GOLD, height: 9 },
  { kind: "death", one: "death", many: "deaths", colour: RED, height: 12 },
];
const PLAY_INTERVAL = 25; // milliseconds

export class ReplayControls {
  step = 0;
  #slider = elementOf("slider", HTMLInputElement);
  #timer = 0; // while playing
  /** @type {{button: HTMLButtonElement, target: () => number | undefined}[]} */
  #jumps = [];
  #overview;
  #onSeek;

  /** @param {Overview} overview @param {() => void} onSeek @param {(tick: string) => void} onTickAsked */
  constructor(overview, onSeek, onTickAsked) {
    this.#overview = overview;
    this.#onSeek = onSeek;
    this.#slider.max = String(overview.steps - 1);
    this.#slider.oninput = () => this.jump(this.#slider.valueAsNumber);
    byId("play").onclick = () => this.#togglePlay();
    this.#addJump(elementOf("back", HTMLButtonElement), () => (this.step > 0 ? this.step - 1 : undefined));
    this.#addJump(elementOf("forward", HTMLButtonElement), () => (this.step < overview.steps - 1 ? this.step + 1 : undefined));
    byId("jumps").replaceChildren(...MARKS.toReversed().map((mark) => this.#jumpGroup(mark)));
    if (overview.difference) {
      const button = make("button", { type: "button", id: "first-difference" }, "First difference");
      byId("jumps").append(this.#addJump(button, () => overview.difference?.step));
    }
    byId("go-to").onsubmit = (event) => {
      event.preventDefault();
      onTickAsked(elementOf("wanted-tick", HTMLInputElement).value);
    };
    document.onkeydown = (event) => this.#key(event);
    new ResizeObserver(() => this.#drawMarks()).observe(byId("marks"));
    this.#seek(overview.difference?.step ?? 0);
  }

  /** Stops playing, and goes to a step. @param {number} step */
  jump(step) {
    this.stop();
    this.#seek(step);
  }

  stop() {
    clearInterval(this.#timer);
    this.#timer = 0;
    setText("play", "Play");
  }

  /** Ends all control, for a recording that is no longer served. */
  disable() {
    this.stop();
    byId("replay-controls").inert = true;
    document.onkeydown = null;
  }

  /** @param {number} step */
  #seek(step) {
    const { steps, tickRate } = this.#overview;
    this.step = Math.max(0, Math.min(steps - 1, step));
    this.#slider.valueAsNumber = this.step;
    setText("position", `${clock(this.step / (tickRate || 1))} / ${clock((steps - 1) / (tickRate || 1))}`);
    for (const { button, target } of this.#jumps) button.disabled = target() === undefined;
    this.#onSeek();
  }

  #togglePlay() {
    if (this.#timer) return this.stop();
    const last = this.#overview.steps - 1;
    let place = this.step === last ? 0 : this.step;
    let then = performance.now();
    setText("play", "Pause");
    this.#timer = setInterval(() => {
      const now = performance.now();
      place += ((now - then) / 1000) * this.#overview.tickRate * Number(elementOf("speed", HTMLSelectElement).value);
      then = now;
      if (place >= last) this.jump(last);
      else if (Math.floor(place) !== this.step) this.#seek(Math.floor(place));
    }, PLAY_INTERVAL);
  }

  /** @param {HTMLButtonElement} button @param {() => number | undefined} target The step that it leads to, if any. */
  #addJump(button, target) {
    this.#jumps.push({ button, target });
    button.onclick = () => this.jump(target() ?? this.step);
    return button;
  }

  /** @param {typeof MARKS[0]} mark */
  #jumpGroup({ kind, one, many }) {
    const steps = this.#stepsOf(kind);
    const button = (/** @type {string} */ way, /** @type {string} */ sign) =>
      make("button", { type: "button", id: `${way}-${kind}`, title: `The ${way} ${one}`, "aria-label": `The ${way} ${one}` }, sign);
    return make("div", { "data-kind": kind },
      this.#addJump(button("previous", "‹"), () => steps.findLast((step) => step < this.step)),
      `${steps.length} ${steps.length === 1 ? one : many}`,
      this.#addJump(button("next", "›"), () => steps.find((step) => step > this.step)));
  }

  /** @param {string} kind */
  #stepsOf(kind) {
    return this.#overview.marks.filter((mark) => mark.kind === kind).map(({ step }) => step);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || isTyping(event.target)) return;
    const stride = event.shiftKey ? 10 : 1;
    if (event.code === "ArrowLeft") this.jump(this.step - stride);
    else if (event.code === "ArrowRight") this.jump(this.step + stride);
    else if (event.code === "Space") this.#togglePlay();
    else return;
    event.preventDefault();
  }

  #drawMarks() {
    const canvas = elementOf("marks", HTMLCanvasElement);
    const ctx = clearedContext(canvas);
    for (const { kind, colour, height } of MARKS) {
      ctx.fillStyle = colour;
      for (const step of this.#stepsOf(kind)) {
        ctx.fillRect((step / Math.max(1, this.#overview.steps - 1)) * (canvas.clientWidth - 2), canvas.clientHeight - height, 2, height);
      }
    }
  }
}

/** Buttons are left out: Enter presses them, so Space can always play. @param {EventTarget | null} target */
const isTyping = (target) => target instanceof HTMLElement && target.matches("select, #wanted-tick");

/** @param {number} seconds */
function clock(seconds) {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
