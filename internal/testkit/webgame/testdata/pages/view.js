// What the pages share: the keyboard, the mouse and the drawing.
/* global document, addEventListener, location */

const canvas = document.querySelector("canvas");
const KEYS = { KeyW: "up", KeyA: "left", KeyS: "down", KeyD: "right" };

export const name = new URLSearchParams(location.search).get("name") ?? "Ada";
export const keys = { up: false, down: false, left: false, right: false };

/** Loads a script that is no module. */
export const load = (src) => new Promise((onload) => document.head.append(Object.assign(document.createElement("script"), { src, onload })));

export const post = async (path, body = {}) => {
  const response = await fetch(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
  return response.json();
};

/**
 * Draws `bodies()` (each x, y and mine) on a field of some size, and calls onKeys(), onAim(angle)
 * and onButton(down, point, which). Angles are radians from +x towards +y.
 */
export function play({ size, yUp, bodies, onKeys, onAim, onButton }) {
  const scale = canvas.width / size;
  const flipped = (y) => (yUp ? size - y : y);
  const pointOf = (event) => ({ x: event.clientX / scale, y: flipped(event.clientY / scale) });
  for (const [type, down] of Object.entries({ keydown: true, keyup: false })) {
    addEventListener(type, ({ code, repeat }) => {
      if (!KEYS[code] || repeat) return;
      keys[KEYS[code]] = down;
      onKeys?.();
    });
  }
  addEventListener("mousemove", (event) => {
    const [me, point] = [bodies().find((body) => body.mine), pointOf(event)];
    if (me) onAim?.(Math.atan2(point.y - me.y, point.x - me.x));
  });
  addEventListener("mousedown", (event) => onButton(true, pointOf(event), event.button));
  addEventListener("mouseup", (event) => onButton(false, pointOf(event), event.button));
  addEventListener("contextmenu", (event) => event.preventDefault());

  const pen = canvas.getContext("2d");
  setInterval(() => {
    // Where the bodies are on the screen, for a scripted player.
    globalThis.onScreen = bodies().map(({ x, y, mine }) => ({ x: x * scale, y: flipped(y) * scale, mine }));
    if (navigator.webdriver) return; // drawing without a GPU would hold up the messages
    pen.clearRect(0, 0, canvas.width, canvas.height);
    for (const { x, y, mine } of globalThis.onScreen) {
      pen.fillStyle = mine ? "blue" : "red";
      pen.fillRect(x - 10, y - 10, 20, 20);
    }
  }, 100);
}
