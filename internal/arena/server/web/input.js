/** @import { Point } from "./protocol.js" */
import { buttonHasFocus } from "./buttons.js";
import { ahead, bearing, distance } from "./protocol.js";

const STICK_DEAD_ZONE = 12; // CSS pixels

/**
 * @typedef {object} InputListener
 * @property {(code: string) => boolean} key Returns whether the key was handled.
 * @property {(pixel: Point, secondary: boolean) => boolean} click Returns whether the click was consumed; if not, it fires.
 * @property {() => void} changed What is held down has changed.
 */

/** Keys, mouse and touch. Keys are read by physical position, so WASD is the same on any layout. */
export class Input {
  /** @type {Point | undefined} The mouse, in CSS pixels. */
  pointer;
  /** @type {Set<string>} */
  #keys = new Set();
  #trigger = false;
  /** @type {Map<number, {moves: boolean, from: Point, to: Point, dragged: boolean}>} Fingers, each a stick that moves or fires. */
  #sticks = new Map();
  #listener;

  /** @param {HTMLElement} stage @param {InputListener} listener */
  constructor(stage, listener) {
    this.#listener = listener;
    addEventListener("keydown", (event) => this.#keyDown(event));
    addEventListener("keyup", (event) => this.#keyUp(event.code));
    for (const button of document.querySelectorAll("button")) {
      const code = button.dataset.key; // the button is that key, for a screen without one
      if (!code) continue;
      button.addEventListener("pointerdown", () => this.#keyDown(new KeyboardEvent("keydown", { code })));
      button.addEventListener("contextmenu", (event) => event.preventDefault()); // which would end a long press
      for (const type of ["pointerup", "pointerleave"]) button.addEventListener(type, () => this.#keyUp(code));
    }
    addEventListener("blur", () => this.release());
    stage.addEventListener("contextmenu", (event) => event.preventDefault());

    // Mouse events, because pointer events do not report a second button.
    stage.addEventListener("mousedown", (event) => this.#mouseDown(event));
    addEventListener("mouseup", (event) => {
      if (event.button === 0) this.#trigger = false;
    });
    addEventListener("mousemove", (event) => (this.pointer = [event.clientX, event.clientY]));

    stage.addEventListener("touchstart", (event) => this.#touch(event), { passive: false });
    stage.addEventListener("touchmove", (event) => this.#touch(event), { passive: false });
    stage.addEventListener("touchend", (event) => this.#lift(event));
    stage.addEventListener("touchcancel", (event) => this.#lift(event));
  }

  /** @param {...string} codes */
  holds(...codes) {
    return codes.some((code) => this.#keys.has(code));
  }

  /** @returns {Point | undefined} At length 1. */
  get move() {
    const x = Number(this.holds("KeyD", "ArrowRight")) - Number(this.holds("KeyA", "ArrowLeft"));
    const y = Number(this.holds("KeyS", "ArrowDown")) - Number(this.holds("KeyW", "ArrowUp"));
    const angle = x || y ? Math.atan2(y, x) : this.#stick(true);
    return angle === undefined ? undefined : ahead([0, 0], angle, 1);
  }

  /** The angle in which a finger fires. */
  get aim() {
    return this.#stick(false);
  }

  get firing() {
    return this.#trigger || this.aim !== undefined;
  }

  /** Releases every key and button, for when the page will not get the real release. */
  release() {
    this.#keys.clear();
    this.#sticks.clear();
    this.#trigger = false;
    this.#listener.changed();
  }

  /** @param {boolean} moves */
  #stick(moves) {
    const stick = [...this.#sticks.values()].find((candidate) => candidate.moves === moves && candidate.dragged);
    return stick && distance(stick.from, stick.to) > STICK_DEAD_ZONE ? bearing(stick.from, stick.to) : undefined;
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    const inForm = event.target instanceof Element && event.target.closest("form");
    if (inForm || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.repeat) {
      if (event.code === "Tab" && this.holds("Tab")) event.preventDefault();
      return;
    }
    const movesFocus = event.code === "Tab" && (event.shiftKey || buttonHasFocus());
    if (movesFocus) return;
    this.#keys.add(event.code);
    if (this.#listener.key(event.code)) event.preventDefault();
    this.#listener.changed();
  }

  /** @param {string} code */
  #keyUp(code) {
    if (this.#keys.delete(code)) this.#listener.changed();
  }

  /** @param {MouseEvent} event */
  #mouseDown(event) {
    this.pointer = [event.clientX, event.clientY];
    const secondary = event.button === 2 || event.ctrlKey;
    if (event.button !== 0 && !secondary) return;
    const consumed = this.#listener.click(this.pointer, secondary);
    if (!consumed && !secondary) this.#trigger = true;
    this.#listener.changed();
  }

  /** @param {TouchEvent} event */
  #touch(event) {
    event.preventDefault(); // or the browser would add mouse events
    this.pointer = undefined;
    for (const { identifier, clientX, clientY } of event.changedTouches) {
      /** @type {Point} */
      const at = [clientX, clientY];
      const stick = this.#sticks.get(identifier);
      if (stick) {
        stick.to = at;
        stick.dragged ||= distance(stick.from, at) > STICK_DEAD_ZONE;
      } else if (event.type === "touchstart") {
        this.#sticks.set(identifier, { moves: clientX < innerWidth / 2, from: at, to: at, dragged: false });
      }
    }
  }

  /** A finger that was never dragged is a click. @param {TouchEvent} event */
  #lift(event) {
    for (const { identifier } of event.changedTouches) {
      const stick = this.#sticks.get(identifier);
      this.#sticks.delete(identifier);
      if (stick && !stick.dragged && event.type === "touchend") this.#listener.click(stick.from, false);
    }
  }
}
