/** @import { Command, Hello, Order, Refusal, ServerMessage } from "./protocol.js" */
import { VERSION } from "./protocol.js";

const FIRST_WAIT = 500; // milliseconds, like the next two
const LONGEST_WAIT = 5000;
const SILENCE_LIMIT = 6000; // the arena sends twenty perceptions a second
const RETRIED = new Set(["shutdown"]);

/**
 * @typedef {object} Listener
 * @property {(message: ServerMessage) => void} received
 * @property {() => void} interrupted The connection is down, and will try again.
 * @property {(refusal: Refusal) => void} refused The connection has given up.
 */

/** A connection that reconnects by itself, and resumes the same body if it can. */
export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  #hello;
  #listener;
  #wait = FIRST_WAIT;
  #timer = 0;
  #welcomed = false;

  /** @param {Hello} hello @param {Listener} listener */
  constructor(hello, listener) {
    this.#hello = hello;
    this.#listener = listener;
    this.#dial();
  }

  /** @param {["command", Command] | ["order", Order]} message @returns {boolean} False if the connection is down, and the message dropped. */
  send(message) {
    if (!this.#welcomed || this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /** Leaves for good. The listener is not called again. */
  close() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    if (!socket) return;
    this.#socket = undefined;
    socket.onmessage = socket.onclose = null;
    // Closing before it has opened would log an error.
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close(1000);
    else socket.close(1000);
  }

  #dial() {
    const address = new URL("ws", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    this.#socket = socket;
    this.#welcomed = false;
    socket.onopen = () => socket.send(JSON.stringify(["hello", { version: VERSION, ...this.#hello }]));
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#retry();
    this.#restartSilenceTimer();
  }

  #restartSilenceTimer() {
    clearTimeout(this.#timer);
    // The second wait lets messages in that queued up behind a frozen page.
    this.#timer = setTimeout(() => {
      this.#timer = setTimeout(() => this.#retry(), FIRST_WAIT);
    }, SILENCE_LIMIT);
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#restartSilenceTimer();
    const [type, body] = message;
    if (type === "error" && !RETRIED.has(body.code)) {
      this.close();
      this.#listener.refused(body);
      return;
    }
    if (type === "welcome") {
      this.#welcomed = true;
      this.#wait = FIRST_WAIT;
      this.#hello = { ...this.#hello, resume: body.resume, team: body.team };
    }
    this.#listener.received(message);
  }

  #retry() {
    const socket = this.#socket;
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close(4000); // after an abnormal close the arena holds the seat
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#dial(), this.#wait * (0.5 + Math.random()));
    this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT);
    this.#listener.interrupted();
  }
}
