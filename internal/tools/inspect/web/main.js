// Chooses a bot and fetches its frames, one at a time, and none while the page is hidden or paused.

/** @import { BotInfo, Frame, Summary } from "./types.js" */
import { NewProcess, ServerError, getBotInfo, getFrame, getBots } from "./api.js";
import { byId, setPressed, setText, showText, elementOf } from "./dom.js";
import { clearMind, showDifference, showMind } from "./mind.js";
import { BotListPanel } from "./bot-list.js";
import { MapPanel } from "./map-panel.js";
import { Timeline } from "./timeline.js";
import { ReplayControls } from "./replay-controls.js";

// In milliseconds.
const FRAME_INTERVAL = 50;
const LIST_INTERVAL = 1000;
const RETRY_INTERVAL = 1000;
const ADDRESS_DELAY = 300; // browsers limit how often it may change

/** @type {{id: number, info: BotInfo} | null} The bot that is shown, while it is there. */
let watched = null;
/** @type {ReplayControls | null} */
let controls = null;
let paused = false;
/** The process that the shown bot belonged to has ended. */
let processEnded = false;
let addressTimer = 0;
/** Wakes fetchFrames, to check whether a frame is wanted. */
let wake = () => {};

const mapPanel = new MapPanel(() => wake());
const timeline = new Timeline((place) => mapPanel.highlight(place), (step) => controls?.jump(step));
const list = new BotListPanel((bot) => void watch(bot).catch(showError));
const match = elementOf("match", HTMLInputElement);

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The address names the bot, and in a replay the tick, so that a link or a reload comes back to it. */
const address = () => new URLSearchParams(location.hash.slice(1));

/** @param {Record<string, string>} place */
const setAddress = (place) => history.replaceState(null, "", `#${new URLSearchParams(place)}`);

/** @param {unknown} error */
function showError(error) {
  if (error instanceof NewProcess) return noteProcessEnded();
  showText("notice", error instanceof ServerError ? `The server says: ${error.message}.` : "The bots' process does not answer. Trying again.");
}

function noteProcessEnded() {
  watched = null;
  processEnded = true;
  list.show({ bots: [], matching: 0, total: 0 });
  showMode();
  if (!controls) return showText("notice", "The process of this bot has ended, and another has started. Resume, or pick one of its bots.");
  controls.disable();
  clearTimeout(addressTimer);
  setAddress({});
  showText("notice", "This recording is no longer served. Reload the page to see what is.");
}

/** @param {Summary} bot */
async function watch({ id, name }) {
  const info = await getBotInfo(id);
  const place = address();
  watched = { id, info };
  processEnded = false;
  setAddress({ bot: name });
  document.title = `${name} · Squadmate inspector`;
  setText("name", name);
  setText("brain", info.brain);
  setText("tick", "");
  list.mark(id);
  mapPanel.show(null);
  timeline.show([]);
  clearMind();
  controls?.stop();
  controls = info.reel && new ReplayControls(info.reel, () => wake(), (tick) => goToTick({ tick }));
  setPaused(false);
  if (controls && place.has("tick")) await goToTick({ tick: place.get("tick") ?? "", world: place.get("world") ?? "" });
}

/** @param {Record<string, string>} place A tick, and perhaps a world. */
async function goToTick(place) {
  const frame = watched && (await getFrame(watched.id, place).catch(showError));
  if (frame) controls?.jump(frame.step);
}

/** @param {boolean} value */
function setPaused(value) {
  paused = value;
  setText("pause", paused ? "Resume" : "Pause");
  setPressed(byId("pause"), paused);
  mapPanel.lockLayers(paused);
  showMode();
  wake();
}

function showMode() {
  const mode = !watched ? "gone" : controls ? "replay" : paused ? "paused" : "live";
  document.body.dataset.mode = controls ? "replay" : mode;
  setText("mode", mode);
}

/** @param {Frame} frame @param {BotInfo} info */
function show({ scene, step, tick, world, timeline: entries }, info) {
  timeline.show(entries);
  const absence = controls ? "The bot is in no world at this point." : "No ticks are arriving. The bot may be joining again.";
  showText("notice", scene ? "" : absence);
  if (controls) {
    const place = { bot: info.name, tick: String(tick), ...(world > 1 && { world: String(world) }) };
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => setAddress(place), ADDRESS_DELAY);
  }
  if (!scene) return;
  setText("tick", world > 1 && controls ? `tick ${tick} of world ${world}` : `tick ${tick}`);
  mapPanel.show(scene);
  showMind(scene, info, entries);
  showDifference(info.reel?.difference?.step === step ? info.reel.difference : undefined);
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
      watched = null; // the bot is looked up again by its name
      showMode();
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
  if (watched || (processEnded && paused)) return;
  const name = address().get("bot");
  const named = name === null ? undefined : (await getBots(name)).bots.find((bot) => bot.name === name);
  const bot = named ?? (name === null || (found.total === 1 && !processEnded) ? found.bots[0] : undefined);
  if (bot && !watched) await watch(bot);
  else if (!bot) showText("notice", describeAbsence(name));
}

/** @param {string | null} name */
function describeAbsence(name) {
  if (name === null) return "No bot has joined yet.";
  if (processEnded) return `The process of ${name} has ended, and the new one has no bot of that name. Pick another.`;
  return `${name} is not playing in this process. Pick another bot, or wait for it to come back.`;
}

async function pollList() {
  for (;;) {
    if (!document.hidden && !(controls && processEnded)) await refreshList().catch(showError);
    await sleep(LIST_INTERVAL);
  }
}

byId("pause").onclick = () => setPaused(!paused);
match.oninput = () => void refreshList().catch(showError);
document.onvisibilitychange = () => wake();
window.onhashchange = () => {
  clearTimeout(addressTimer);
  watched = null;
};
void pollList();
void fetchFrames();
