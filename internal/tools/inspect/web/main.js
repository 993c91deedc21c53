// Chooses a bot and fetches its frames, one at a time, and none while the page is hidden or paused.

/** @import { Dossier, Frame, Summary } from "./types.js" */
import { Refusal, getDossier, getFrame, getRoll } from "./api.js";
import { byId, press, setText, showText, typed } from "./dom.js";
import { clearMind, showMind } from "./mind.js";
import { BotList } from "./roll.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";

// In milliseconds.
const FRAME_INTERVAL = 50;
const ROLL_INTERVAL = 1000;
const RETRY_INTERVAL = 1000;

/** @type {{id: number, dossier: Dossier} | null} The bot that is shown, while it is there. */
let watched = null;
/** @type {Transport | null} */
let transport = null;
let paused = false;
/** Makes the loop of frames look again at what is wanted. */
let wake = () => {};

const stage = new Stage(() => wake());
const timeline = new Timeline((place) => stage.highlight(place), (step) => transport?.jump(step));
const list = new BotList((bot) => void watch(bot).catch(complain));
const match = typed("match", HTMLInputElement);

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The address names the bot, so that a link or a reload comes back to it. */
const wantedName = () => new URLSearchParams(location.hash.slice(1)).get("bot");

/** @param {unknown} error */
function complain(error) {
  showText("notice", error instanceof Refusal ? `The server says: ${error.message}.` : "The bots' process does not answer. Trying again.");
}

/** @param {Summary} bot */
async function watch({ id, name }) {
  const dossier = await getDossier(id);
  watched = { id, dossier };
  history.replaceState(null, "", `#${new URLSearchParams({ bot: name })}`);
  document.title = `${name} · Squadmate inspector`;
  setText("name", name);
  setText("brain", dossier.brain);
  setText("tick", "");
  list.mark(id);
  stage.show(null);
  timeline.show([]);
  clearMind();
  transport?.stop();
  transport = dossier.reel && new Transport(dossier.reel, () => wake());
  setPaused(false);
}

/** @param {boolean} value */
function setPaused(value) {
  paused = value;
  const mode = transport ? "replay" : paused ? "paused" : "live";
  document.body.dataset.mode = mode;
  setText("mode", mode);
  setText("pause", paused ? "Resume" : "Pause");
  press(byId("pause"), paused);
  stage.lockLayers(paused);
  wake();
}

/** @param {Frame} frame @param {Dossier} dossier */
function show({ scene, tick, timeline: entries }, dossier) {
  timeline.show(entries);
  const absence = transport ? "The bot is in no world at this point." : "No ticks are arriving. The bot may be joining again.";
  showText("notice", scene ? "" : absence);
  if (!scene) return;
  setText("tick", `tick ${tick}`);
  stage.show(scene);
  showMind(scene, dossier, entries);
}

async function fetchFrames() {
  for (let shown = ""; ;) {
    const bot = watched;
    const query = { ...stage.query, step: String(transport?.step ?? 0) };
    const key = JSON.stringify([bot?.id, query]);
    if (!bot || paused || document.hidden || (transport && key === shown)) {
      await new Promise((resolve) => (wake = () => resolve(null)));
      continue;
    }
    const pace = sleep(transport ? 0 : FRAME_INTERVAL);
    const frame = await getFrame(bot.id, query).catch(complain);
    if (bot !== watched) continue;
    if (!frame) [watched, shown] = [null, ""]; // ids start again with the process, so it is looked for by name
    else if (!paused) show(frame, bot.dossier);
    if (frame) shown = key;
    await (frame ? pace : sleep(RETRY_INTERVAL));
  }
}

async function refreshRoll() {
  const asked = match.value;
  const roll = await getRoll(asked.trim());
  if (asked !== match.value) return;
  list.show(roll);
  list.mark(watched?.id);
  if (watched) return;
  const name = wantedName();
  const named = name === null ? undefined : (await getRoll(name)).bots.find((bot) => bot.name === name);
  const bot = named ?? (name === null || roll.total === 1 ? roll.bots[0] : undefined);
  if (bot && !watched) await watch(bot);
  else if (!bot) showText("notice", name === null ? "No bot has joined yet." : `${name} is not playing. Waiting for it to come back.`);
}

async function fetchRolls() {
  for (; ; await sleep(ROLL_INTERVAL)) {
    if (!document.hidden && !(transport && watched)) await refreshRoll().catch(complain);
  }
}

byId("pause").onclick = () => setPaused(!paused);
match.oninput = () => void refreshRoll().catch(complain);
document.onvisibilitychange = () => wake();
window.onhashchange = () => (watched = null);
void fetchRolls();
void fetchFrames();
