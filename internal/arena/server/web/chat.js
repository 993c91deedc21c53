/** @import { Say } from "./protocol.js" */
import { byId, elementOf, make, setText } from "./dom.js";
import { notify } from "./notice.js";
import { TO_ALL, TO_TEAM } from "./protocol.js";

const MAX_WAITING = 5;

/** The field to talk in. A line waits until the arena has echoed it, so it outlasts a lost connection. */
export class Chat {
  #intent = TO_ALL;
  /** @type {{say: Say, sent: boolean, element: HTMLElement}[]} Oldest first. */
  #waiting = [];
  #form = byId("chat");
  #field = elementOf("chat-text", HTMLInputElement);

  constructor() {
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    this.#form.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.close();
    });
    this.#form.addEventListener("focusout", ({ relatedTarget }) => {
      const staysInside = relatedTarget instanceof Node && this.#form.contains(relatedTarget);
      if (!staysInside && document.hasFocus()) this.close();
    });
    byId("chat-audience").addEventListener("click", () => this.open(this.#intent === TO_ALL ? TO_TEAM : TO_ALL));
  }

  get isOpen() {
    return !this.#form.hidden;
  }

  /** @param {string} [intent] Whom to talk to; by default, the same as last time. */
  open(intent = this.#intent) {
    this.#intent = intent;
    setText("chat-audience", intent === TO_ALL ? "To all" : "To team");
    this.#field.placeholder = intent === TO_ALL ? "Both teams read this" : "Only your team reads this";
    this.#form.hidden = false;
    this.#field.focus();
  }

  /** What has been typed stays for the next time. */
  close() {
    this.#form.hidden = true;
    this.#field.blur();
  }

  #submit() {
    const text = this.#field.value.trim();
    if (text && this.#waiting.length >= MAX_WAITING) return notify("Too many lines are waiting for the arena");
    if (text) {
      const element = make("li", "", `Waiting to send: ${text}`);
      byId("outbox").append(element);
      this.#waiting.push({ say: { text, intent: this.#intent }, sent: false, element });
    }
    this.#field.value = "";
    this.close();
  }

  /** Returns the next line to send, if there is one. */
  takeLine() {
    const line = this.#waiting.find(({ sent }) => !sent);
    if (line) line.sent = true;
    return line?.say;
  }

  /** The arena has passed on the oldest line. */
  echoed() {
    if (this.#waiting[0]?.sent) this.#waiting.shift()?.element.remove();
  }

  /** What the last connection did not echo is sent again. */
  reconnected() {
    for (const line of this.#waiting) line.sent = false;
  }

  discard() {
    this.#waiting = [];
    byId("outbox").replaceChildren();
  }
}
