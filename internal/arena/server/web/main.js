// Joins the parts of the page together: the menu, the connection, the input and the frames.

/** @import { Hello, Refusal, ServerMessage } from "./protocol.js" */
import { Camera } from "./camera.js";
import { byId, setText, showText, elementOf } from "./dom.js";
import { Game } from "./game.js";
import { Input } from "./input.js";
import { Connection } from "./connection.js";
import { contextOf } from "./paint.js";
import { enableSound } from "./sound.js";

const LONGEST_FRAME = 0.25; // seconds
const RETRY_MILLISECONDS = 2000;

const stage = elementOf("stage", HTMLCanvasElement);
const ctx = contextOf(stage, { alpha: false });
const nameField = elementOf("name", HTMLInputElement);
const tokenField = elementOf("token", HTMLInputElement);
const chatField = elementOf("chat-text", HTMLInputElement);

export const camera = new Camera();
/** @type {Game | undefined} */
export let game;
/** @type {Connection | undefined} */
let connection;
let about = { token: false, spectators: false, inspector: "" };
let soundChosen = false;

const input = new Input(stage, {
  key: (code) => pageKey(code) || Boolean(game?.key(code)),
  click: (pixel, secondary) => game?.click(pixel, secondary) ?? true,
  changed: () => game?.steer(),
});

/** @param {Hello["kind"]} kind */
function connect(kind) {
  leave();
  const hello = {
    kind,
    name: kind === "human" ? nameField.value.trim() : "spectator",
    team: (kind === "human" && elementOf("team", HTMLSelectElement).value) || undefined,
    room: new URLSearchParams(location.search).get("room") || undefined,
    token: tokenField.value.trim() || undefined,
  };
  connection = new Connection(hello, {
    received,
    interrupted: () => showText("link-status", "No connection to the arena. Trying again…"),
    refused: (refusal) => refused(kind, refusal),
  });
}

function leave() {
  connection?.close();
  connection = game = undefined;
  delete document.body.dataset.mode;
  for (const id of ["score", "banner", "tally", "hint", "chat", "link-status"]) byId(id).hidden = true;
}

/** @param {ServerMessage} message */
function received([type, body]) {
  if (type === "welcome" && connection) {
    game = new Game(body, connection, camera, input);
    document.body.dataset.mode = body.id ? "playing" : "watching";
    setText("play-or-leave", body.id ? "Leave" : "Play");
    showText("link-status", "");
    if (body.id) showMenu(false);
  }
  if (type === "roster") game?.world.setRoster(body.players);
  if (type === "perception") game?.perceive(body);
}

/** @param {Hello["kind"]} kind @param {Refusal} refusal */
function refused(kind, { code, message }) {
  leave();
  showMenu(true);
  showText("refusal", code === "bad_token" ? "That is not this arena's token." : `${message.charAt(0).toUpperCase()}${message.slice(1)}.`);
  if (code === "bad_token") {
    byId("token-field").hidden = false;
    tokenField.select();
  } else if (kind === "human") {
    watchIfAllowed();
  }
}

function watchIfAllowed() {
  if (about.spectators && (!about.token || tokenField.value)) connect("spectator");
}

/** @param {boolean} shown */
function showMenu(shown) {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  byId("menu").hidden = !shown;
  byId("play-or-leave").hidden = shown;
  showText("refusal", "");
}

/** @param {boolean} on */
function setSound(on) {
  soundChosen = true;
  enableSound(on);
  byId("sound").ariaPressed = String(on);
}

/** @param {string} code @returns {boolean} Whether the key was handled. */
function pageKey(code) {
  if (code === "Enter" && game?.world.self) {
    input.release();
    byId("chat").hidden = false;
    chatField.focus();
    return true;
  }
  return code === "Tab" && Boolean(byId("menu").hidden); // the game reads it as it is held
}

byId("menu").addEventListener("submit", (event) => {
  event.preventDefault();
  if (!soundChosen) setSound(true);
  connect("human");
});
byId("watch").addEventListener("click", () => {
  showMenu(false);
  if (!connection) connect("spectator");
});
byId("play-or-leave").addEventListener("click", () => {
  showMenu(true);
  if (document.body.dataset.mode === "watching") return nameField.select();
  leave();
  watchIfAllowed();
});
byId("sound").addEventListener("click", () => {
  setSound(byId("sound").ariaPressed !== "true");
  byId("sound").blur();
});
byId("chat").addEventListener("submit", (event) => {
  event.preventDefault();
  game?.steer(chatField.value.trim());
  chatField.blur();
});
chatField.addEventListener("keydown", (event) => {
  if (event.key === "Escape") chatField.blur();
});
chatField.addEventListener("blur", () => {
  chatField.value = "";
  byId("chat").hidden = true;
});

/** @param {number} before When the last frame began. */
function animate(before) {
  requestAnimationFrame((now) => {
    animate(now);
    camera.fit(stage);
    game?.draw(ctx, Math.min(Math.max(0, now - before) / 1000, LONGEST_FRAME));
  });
}

async function start() {
  try {
    about = await (await fetch("about.json")).json();
  } catch {
    setTimeout(start, RETRY_MILLISECONDS);
    return;
  }
  byId("token-field").hidden = !about.token;
  byId("watch").hidden = !about.spectators;
  if (about.inspector) Object.assign(byId("inspector"), { href: about.inspector, hidden: false });
  if (!connection) watchIfAllowed();
}

nameField.value ||= `Player ${Math.floor(10 + 90 * Math.random())}`;
animate(performance.now());
start();
