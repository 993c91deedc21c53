// How every button of the page answers a mouse, a finger and the keyboard.

import { byId } from "./dom.js";

/** @param {EventTarget | null} target @returns {HTMLElement | null} */
const buttonAt = (target) => (target instanceof Element ? target.closest("button, a") : null);

export function setUpButtons() {
  // A click leaves the keyboard where it was, with the game or in a field.
  addEventListener("mousedown", (event) => {
    if (buttonAt(event.target)) event.preventDefault();
  });
  addEventListener("touchend", clickUnderFinger);

  byId("more").addEventListener("click", () => showSettings(byId("more").ariaExpanded !== "true"));
  byId("settings").addEventListener("click", () => showSettings(false));
}

/** A browser makes no click of a long touch, or of a tap while another finger is down. @param {TouchEvent} event */
function clickUnderFinger(event) {
  const scrolled = !event.cancelable && !event.touches.length;
  for (const { target, clientX, clientY } of event.changedTouches) {
    const button = buttonAt(target);
    if (scrolled || !button || button !== buttonAt(document.elementFromPoint(clientX, clientY))) continue;
    if (event.cancelable) event.preventDefault(); // or a short tap would click twice
    button.click();
  }
}

/** In a small window the settings fold away. @param {boolean} shown */
function showSettings(shown) {
  byId("more").ariaExpanded = String(shown);
}

/** Whether a button or a link has the keyboard. */
export const buttonHasFocus = () => Boolean(buttonAt(document.activeElement));

/** Moves the keyboard from the game to the settings, or from any button back to the game. */
export function toggleFocus() {
  const focused = buttonAt(document.activeElement);
  showSettings(!focused);
  if (focused) focused.blur();
  else byId("sound").focus();
}
