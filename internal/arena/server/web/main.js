// Joins the parts of the page together: the menu, the connection, the input and the frames.

/** @import { About, Hello, Refusal, ServerMessage } from "./protocol.js" */
import { buttonHasFocus, setUpButtons, toggleFocus } from "./buttons.js";
import { Camera } from "./camera.js";
import { Chat } from "./chat.js";
import { Connection } from "./connection.js";
import { byId, setText, showText, elementOf } from "./dom.js";
import { Game } from "./game.js";
import { Input } from "./input.js";
import { askForName, askForToken, hasToken, helloAs, setUpMenu, showMenu, wantedRoom } from "./menu.js";
import { contextOf } from "./paint.js";
import { TO_ALL, TO_TEAM } from "./protocol.js";
import { enableSound } from "./sound.js";
import { remember, visit } from "./visit.js";

const LONGEST_FRAME = 0.25; // seconds
const RETRY_MILLISECONDS = 2000;

const stage = elementOf("stage", HTMLCanvasElement);
const ctx = contextOf(stage, { alpha: false });
const chat = new Chat();

export const camera = new Camera();
/** @type {Game | undefined} */
export let game;
/** @type {Connection | undefined} */
let connection;
/** @type {About} */
let about = { token: false, spectators: false, inspector: "", modes: [] };

const input = new Input(stage, {
  key: (code) => Boolean(game?.key(code)) || pageKey(code),
  click: (pixel, secondary) => game?.click(pixel, secondary) ?? true,
  changed: () => game?.steer(),
});

/** @param {Hello["kind"]} kind */
function connect(kind) {
  disconnect();
  const hello = helloAs(kind);
  connection = new Connection(hello, {
    received: (message) => received(hello, message),
    interrupted: () => showText("link-status", "No connection to the arena. Trying again…"),
    refused: (refusal) => refused(kind, refusal),
  });
}

function disconnect() {
  connection?.close();
  connection = game = undefined;
  delete document.body.dataset.mode;
  for (const id of ["score", "banner", "tally", "hint", "notice", "link-status"]) byId(id).hidden = true;
}

/** @param {Hello} hello @param {ServerMessage} message */
function received({ name, room, token }, [type, body]) {
  if (type === "welcome" && connection) {
    game = new Game(body, { connection, camera, input, chat });
    document.body.dataset.mode = body.id ? "playing" : "watching";
    setText("play-or-leave", body.id ? "Leave" : "Play");
    showText("link-status", "");
    if (body.id) {
      remember({ name, room, token, team: body.team, resume: body.resume, seated: true });
      chat.reconnected();
      if (!byId("menu").hidden) showMenu(false);
    }
  }
  if (type === "roster") game?.world.setRoster(body.players);
  if (type === "perception") game?.perceive(body);
}

function play() {
  setSound(!visit.muted);
  connect("human");
}

function leave() {
  disconnect();
  remember({ seated: false });
  chat.close();
  showMenu(true);
}

/** @param {Hello["kind"]} kind @param {Refusal} refusal */
function refused(kind, { code, message }) {
  leave();
  showText("refusal", code === "bad_token" ? "That is not this arena's token." : `${message.charAt(0).toUpperCase()}${message.slice(1)}.`);
  if (code === "bad_token") askForToken();
  else if (kind === "human") watchIfAllowed();
}

function watchIfAllowed() {
  if (about.spectators && (!about.token || hasToken())) connect("spectator");
}

/** @param {boolean} on */
function setSound(on) {
  enableSound(on);
  byId("sound").ariaPressed = String(on);
}

/** @param {string} [intent] @returns {boolean} Whether there is a body to talk with. */
function talk(intent) {
  if (!game?.world.self) return false;
  input.release();
  chat.open(intent);
  return true;
}

/** @param {string} code @returns {boolean} Whether the key was handled. */
function pageKey(code) {
  if (!byId("menu").hidden) return false;
  if (code === "Escape") toggleFocus();
  if (code === "KeyT") return talk(TO_TEAM);
  if (buttonHasFocus()) return false;
  if (code === "Enter" || code === "NumpadEnter") return talk(TO_ALL);
  return code === "Tab"; // the game reads it as it is held
}

byId("menu").addEventListener("submit", (event) => {
  event.preventDefault();
  play();
});
byId("watch").addEventListener("click", () => {
  showMenu(false);
  if (!connection) connect("spectator");
});
byId("play-or-leave").addEventListener("click", () => {
  if (document.body.dataset.mode === "watching") return askForName();
  leave();
  chat.discard();
  watchIfAllowed();
});
byId("sound").addEventListener("click", () => {
  remember({ muted: byId("sound").ariaPressed === "true" });
  setSound(!visit.muted);
});
byId("scores").addEventListener("click", () => {
  byId("scores").ariaPressed = String(byId("scores").ariaPressed !== "true");
});
byId("talk").addEventListener("click", () => (chat.isOpen ? chat.close() : talk()));

/** @param {number} before When the last frame began. */
function animate(before) {
  requestAnimationFrame((now) => {
    animate(now);
    const bar = byId("bar").getBoundingClientRect();
    camera.fit(stage, bar.height && innerHeight - bar.top);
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
  setUpMenu(about, watchIfAllowed);
  if (about.inspector) Object.assign(byId("inspector"), { href: about.inspector, hidden: false });
  if (connection) return;
  if (visit.seated && visit.room === wantedRoom()) play();
  else watchIfAllowed();
}

setUpButtons();
animate(performance.now());
start();
