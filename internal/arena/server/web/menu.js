// The form by which a person joins, and the address that says where.

/** @import { About, Hello } from "./protocol.js" */
import { byId, elementOf, showText } from "./dom.js";
import { MODES } from "./protocol.js";
import { visit } from "./visit.js";

const nameField = elementOf("name", HTMLInputElement);
const teamField = elementOf("team", HTMLSelectElement);
const modeField = elementOf("mode", HTMLSelectElement);
const tokenField = elementOf("token", HTMLInputElement);

nameField.value = visit.name;
teamField.value = visit.team ?? "";
tokenField.value = visit.token ?? "";

export const wantedRoom = () => new URLSearchParams(location.search).get("room") || undefined;
export const hasToken = () => Boolean(tokenField.value.trim());

/** Offers what this arena has. @param {About} about @param {() => void} modeChanged */
export function setUpMenu(about, modeChanged) {
  byId("token-field").hidden = !about.token;
  byId("watch").hidden = !about.spectators;

  // The arena's own mode comes first and needs no room. A room named after another mode plays it.
  modeField.replaceChildren(...about.modes.map((mode, index) => new Option(MODES[mode] ?? mode, index ? mode : "")));
  modeField.value = wantedRoom() ?? "";
  byId("mode-field").hidden = about.modes.length < 2 || modeField.selectedIndex < 0;
  modeField.addEventListener("change", () => {
    history.replaceState(null, "", modeField.value ? `?room=${modeField.value}` : location.pathname);
    modeChanged();
  });
}

/** @param {Hello["kind"]} kind @returns {Hello} */
export function helloAs(kind) {
  const room = wantedRoom();
  const token = tokenField.value.trim() || undefined;
  if (kind === "spectator") return { kind, name: "spectator", room, token };
  const name = nameField.value.trim();
  // After a cut the arena still holds the name, and gives it back only with the body.
  const resume = name.toLowerCase() === visit.name.toLowerCase() && room === visit.room ? visit.resume : undefined;
  return { kind, name, team: teamField.value || undefined, room, token, resume };
}

/** @param {boolean} shown */
export function showMenu(shown) {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  byId("menu").hidden = !shown;
  byId("play-or-leave").hidden = shown;
  showText("refusal", "");
}

export function askForName() {
  showMenu(true);
  nameField.select();
}

export function askForToken() {
  byId("token-field").hidden = false;
  tokenField.select();
}
