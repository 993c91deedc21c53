// Chooses a bot and fetches its frames, one at a time, and none while the page is hidden or paused.

/** @import { BotInfo, Frame, Summary } from "./types.js" */
import { ServerError, getBotInfo, getFrame, getBots } from "./api.js";
import { byId, setPressed, setText, showText, elementOf } from "./dom.js";
import { clearMind, showMind } from "./mind.js";
import { BotListPanel } from "./bot-list.js";
import { MapPanel } from "./map-panel.js";
import { Timeline } from "./timeline.js";
import { ReplayControls } from "./replay-controls.js";

// In milliseconds.
const FRAME_INTERVAL = 50;
const LIST_INTERVAL = 1000;
const RETRY_INTERVAL = 1000;

/** @type {{id: number, info: BotInfo} | null} The bot that is shown, while it is there. */
let watched = null;
/** @type {ReplayControls | null} */
let controls = null;
let paused = false;
/** Wakes fetchFrames, to check whether a frame is wanted. */
let wake = () => {};

const mapPanel = new MapPanel(() => wake());
const timeline = new Timeline((place) => mapPanel.highlight(place), (step) => controls?.jump(step));
const list = new BotListPanel((bot) => void watch(bot).catch(showError));
const match = elementOf("match", HTMLInputElement);

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The address names the bot, so that a link or a reload comes back to it. */
const wantedName = () => new URLSearchParams(location.hash.slice(1)).get("bot");

/** @param {unknown} error */
function showError(error) {
  showText("notice", error instanceof ServerError ? `The server says: ${error.message}.` : "The bots' process does not answer. Trying again.");
}

/** @param {Summary} bot */
async function watch({ id, name }) {
  const info = await getBotInfo(id);
  watched = { id, info };
  history.replaceState(null, "", `#${new URLSearchParams({ bot: name })}`);
  document.title = `${name} · Squadmate inspector`;
  setText("name", name);
  setText("brain", info.brain);
  setText("tick", "");
  list.mark(id);
  mapPanel.show(null);
  timeline.show([]);
  clearMind();
  controls?.stop();
  controls = info.reel && new ReplayControls(info.reel, () => wake());
  setPaused(false);
}

/** @param {boolean} value */
function setPaused(value) {
  paused = value;
  const mode = controls ? "replay" : paused ? "paused" : "live";
  document.body.dataset.mode = mode;
  setText("mode", mode);
  setText("pause", paused ? "Resume" : "Pause");
  setPressed(byId("pause"), paused);
  mapPanel.lockLayers(paused);
  wake();
}

/** @param {Frame} frame @param {BotInfo} info */
function show({ scene, tick, timeline: entries }, info) {
  timeline.show(entries);
  const absence = controls ? "The bot is in no world at this point." : "No ticks are arriving. The bot may be joining again.";
  showText("notice", scene ? "" : absence);
  if (!scene) return;
  setText("tick", `tick ${tick}`);
  mapPanel.show(scene);
  showMind(scene, info, entries);
}

async function fetchFrames() {
  let shown = ""; // the key of the frame on the page
  for (;;) {
    const bot = watched;
    const query = { ...mapPanel.query, step: String(controls?.step ?? 0) };
    const key = JSON.stringify([bot?.id, query]);
    if (!bot || paused || document.hidden || (controls && key === shown)) {
      await new Promise((resolve) => (wake = () => resolve(null)));
      continue;
    }
    const pace = sleep(controls ? 0 : FRAME_INTERVAL);
    const frame = await getFrame(bot.id, query).catch(showError);
    if (bot !== watched) continue;
    if (frame) {
      if (!paused) show(frame, bot.info);
      shown = key;
      await pace;
    } else {
      watched = null; // ids start again with the process, so the bot is looked up by name
      shown = "";
      await sleep(RETRY_INTERVAL);
    }
  }
}

async function refreshList() {
  const asked = match.value;
  const found = await getBots(asked.trim());
  if (asked !== match.value) return;
  list.show(found);
  list.mark(watched?.id);
  if (watched) return;
  const name = wantedName();
  const named = name === null ? undefined : (await getBots(name)).bots.find((bot) => bot.name === name);
  const bot = named ?? (name === null || found.total === 1 ? found.bots[0] : undefined);
  if (bot && !watched) await watch(bot);
  else if (!bot) showText("notice", name === null ? "No bot has joined yet." : `${name} is not playing. Waiting for it to come back.`);
}

async function pollList() {
  for (;;) {
    if (!document.hidden && !(controls && watched)) await refreshList().catch(showError);
    await sleep(LIST_INTERVAL);
  }
}

byId("pause").onclick = () => setPaused(!paused);
match.oninput = () => void refreshList().catch(showError);
document.onvisibilitychange = () => wake();
window.onhashchange = () => (watched = null);
void pollList();
void fetchFrames();
