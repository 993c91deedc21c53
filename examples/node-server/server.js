// Puts game.js on a WebSocket, in the protocol of docs/protocol.md.
// HOST and PORT say where to listen; the default is 127.0.0.1:8080.

import { decode, encode } from "@msgpack/msgpack";
import { WebSocketServer } from "ws";
import { Game, MAP, RULES, TICK_RATE } from "./game.js";

/** @typedef {import("ws").WebSocket} Socket */
/** @typedef {{socket: Socket, json: boolean}} Link */
/** @typedef {Link & {name: string, kind: string, partner: number, player: import("./game.js").Player}} Client */
/** @typedef {Record<string, any>} Fields a message's body, not yet checked */

const SEATS = 16;
const HELLO_TIMEOUT_MS = 10_000;
const PING_INTERVAL_MS = 5_000;
const MAX_FRAME_BYTES = 64 * 1024;
const MAX_UNSENT_BYTES = 1024 * 1024;
const MAX_MESSAGES_A_TICK = 100;
// The decoder sets memory aside for a list as soon as it reads the length, so a
// frame of nested headers costs thousands of times this. The game needs only [x, y].
const DECODE_LIMITS = { maxArrayLength: 16 };

const game = new Game();
/** @type {Set<Client>} */
const clients = new Set();

/**
 * @param {unknown} value
 * @returns {value is number}
 */
function isId(value) {
  return Number.isSafeInteger(value) && Number(value) >= 0;
}

/**
 * @param {unknown} value
 * @returns {value is [number, number]}
 */
function isPoint(value) {
  return Array.isArray(value) && value.length === 2 && value.every((n) => Number.isFinite(n) && Math.abs(n) <= 1e6);
}

/**
 * @param {unknown} value
 * @param {number} bytes the most that it may have
 * @returns {value is string}
 */
function isText(value, bytes) {
  return typeof value === "string" && value !== "" && Buffer.byteLength(value) <= bytes;
}

/**
 * @param {Link} link
 * @param {string} type
 * @param {object} body
 */
function send({ socket, json }, type, body) {
  if (socket.bufferedAmount > MAX_UNSENT_BYTES) socket.terminate();
  else socket.send(json ? JSON.stringify([type, body]) : encode([type, body]));
}

/**
 * @param {Link} link
 * @param {string} code
 * @param {string} message
 * @returns {undefined}
 */
function refuse(link, code, message) {
  send(link, "error", { code, message });
  link.socket.close(1008);
}

function sendRoster() {
  const players = [...clients].map(({ name, kind, partner, player: { body } }) => ({ id: body.id, name, kind, team: body.team, partner }));
  for (const client of clients) send(client, "roster", { players, seats: SEATS });
}

/**
 * Admits a new client, or refuses it.
 * @param {Link} link
 * @param {Fields} hello
 * @returns {Client | undefined}
 */
function onHello(link, { version, name, kind, team }) {
  if (version !== 1) return refuse(link, "bad_version", "this server speaks version 1");
  if (!isText(name, 64)) return refuse(link, "bad_request", "a name has 1 to 64 bytes");
  if (kind !== "bot" && kind !== "human") return refuse(link, "bad_request", "only bots and humans may join");
  if ([...clients].some((other) => other.name === name)) return refuse(link, "name_taken", "somebody has that name");
  if (clients.size >= SEATS) return refuse(link, "full", "every seat is taken");

  const client = { ...link, name, kind, partner: 0, player: game.join(team) };
  clients.add(client);
  const { body } = client.player;
  send(client, "welcome", { version: 1, id: body.id, team: body.team, tick_rate: TICK_RATE, map: MAP, rules: RULES });
  sendRoster();
  return client;
}

/**
 * @param {Client} client
 * @param {Fields} command
 */
function onCommand(client, { tick, move, face, act, say, pair }) {
  if (!isId(tick)) return refuse(client, "bad_request", "a command needs a tick");
  const { player } = client;
  player.inputAt = game.tick;
  player.input = {
    tick,
    move: isPoint(move) ? move : [0, 0],
    face: Number.isFinite(face) ? face : undefined,
    attack: act ? act.do === "attack" : player.input.attack,
  };
  if (isText(say?.text, 512)) {
    game.broadcast({ type: "said", from: player.body.id, text: say.text, intent: isText(say.intent, 64) ? say.intent : null });
  }
  if (isId(pair)) onPair(client, pair);
}

/**
 * Lets a bot accompany a human of its team, or with 0 nobody.
 * @param {Client} client
 * @param {number} id
 */
function onPair(client, id) {
  const other = clientById(id);
  const allowed = id === 0 || (other?.kind === "human" && other.player.body.team === client.player.body.team);
  if (client.kind !== "bot" || !allowed || id === client.partner) return;
  client.partner = id;
  sendRoster();
}

/** @param {Client} client */
function onLeave(client) {
  clients.delete(client);
  game.players.delete(client.player);
  for (const other of clients) {
    if (other.partner === client.player.body.id) other.partner = 0;
  }
  sendRoster();
}

/**
 * Passes a human's order on to a bot of the same team.
 * @param {Client} client
 * @param {Fields} order
 */
function onOrder({ kind, player: { body } }, { to, order, pos, target }) {
  const bot = clientById(to)?.player;
  if (kind !== "human" || bot?.body.team !== body.team || !isText(order, 64)) return;
  bot.events.push({ type: "order", from: body.id, order, pos: isPoint(pos) ? pos : null, target: isId(target) ? target : null });
}

/** @param {unknown} id */
function clientById(id) {
  return [...clients].find((client) => client.player.body.id === id);
}

/**
 * @param {Buffer} frame
 * @param {boolean} json
 * @returns {[unknown, Fields] | undefined} nothing for a malformed frame
 */
function parse(frame, json) {
  try {
    const message = json ? JSON.parse(frame.toString()) : decode(frame, DECODE_LIMITS);
    return Array.isArray(message) && message[1] instanceof Object ? [message[0], message[1]] : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Ends a connection whose other end has vanished, which would keep its name and seat.
 * @param {Socket} socket
 */
function endWhenSilent(socket) {
  let answered = true;
  const pings = setInterval(() => {
    if (!answered) return socket.terminate();
    answered = false;
    socket.ping();
  }, PING_INTERVAL_MS);
  socket.on("pong", () => (answered = true));
  socket.on("close", () => clearInterval(pings));
}

/** @param {Socket} socket */
function onConnection(socket) {
  /** @type {Client | undefined} */
  let client;
  let thisTick = { tick: game.tick, messages: 0 };
  const helloTimer = setTimeout(() => {
    if (!client) socket.terminate();
  }, HELLO_TIMEOUT_MS);
  endWhenSilent(socket);

  socket.on("message", (frame, binary) => {
    if (socket.readyState !== socket.OPEN) return;
    if (thisTick.tick !== game.tick) thisTick = { tick: game.tick, messages: 0 };
    thisTick.messages++;
    if (thisTick.messages > MAX_MESSAGES_A_TICK) return;
    const link = client ?? { socket, json: !binary };
    const [type, body] = parse(/** @type {Buffer} */ (frame), !binary) ?? [];
    if (!body) refuse(link, "bad_request", `a frame is [type, body], and in MessagePack a list has at most ${DECODE_LIMITS.maxArrayLength} entries`);
    else if (!client) client = type === "hello" ? onHello(link, body) : refuse(link, "bad_request", "say hello first");
    else if (type === "command") onCommand(client, body);
    else if (type === "order") onOrder(client, body);
  });
  socket.on("error", () => socket.terminate());
  socket.on("close", () => {
    clearTimeout(helloTimer);
    if (client) onLeave(client);
  });
}

const host = process.env.HOST ?? "127.0.0.1";
const server = new WebSocketServer({ host, port: Number(process.env.PORT ?? 8080), maxPayload: MAX_FRAME_BYTES });
server.on("connection", onConnection);
server.on("listening", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`Listening on ws://${host}:${port}/ws`);
});
server.on("error", (error) => {
  console.error(`${error.message}; HOST and PORT say where to listen`);
  process.exit(1);
});

/**
 * Counts each tick from when the last was due, since setInterval would lose a little on every one.
 * After a stall it goes on from the present.
 * @param {number} due milliseconds, by performance.now
 */
function runTick(due) {
  game.step();
  for (const client of clients) send(client, "perception", game.perceive(client.player));
  const now = performance.now();
  const next = Math.max(due + 1000 / TICK_RATE, now);
  setTimeout(runTick, next - now, next);
}

runTick(performance.now());
