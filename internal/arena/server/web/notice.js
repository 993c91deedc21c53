import { showText } from "./dom.js";

const MILLISECONDS = 3500;
let timer = 0;

/** Answers something that the person did, such as a key that can do nothing now. @param {string} text Empty takes the last answer away. */
export function notify(text) {
  showText("notice", text);
  clearTimeout(timer);
  timer = setTimeout(() => showText("notice", ""), MILLISECONDS);
}
