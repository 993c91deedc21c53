// The official client of a transport, many times over: node clients.js colyseus|socketio
// Each decodes what it is sent and sends a random input 20 times a second. The process takes
// a fleet's settings and serves its metrics, as far as the bench uses them, and ends with its standard input.

import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout } from "node:timers/promises";

const TICK_MS = 50;
const { BOT_SERVER_URL: url, BOT_COUNT: count, BOT_RAMP: joinsPerSecond } = process.env;

// The Colyseus SDK then uses the package ws, as socket.io-client does.
delete globalThis.WebSocket;

/** @typedef {{x: number, y: number, aim: number, fire: boolean, seq: number}} Input */

/**
 * Each joins, and gives the way to send an input.
 * @type {Record<string, (name: string) => Promise<(input: Input) => void>>}
 */
const joiners = {
  async colyseus(name) {
    const { Client } = await import("@colyseus/sdk");
    const room = await new Client(url).joinOrCreate("skirmish", { name });
    let wasDead = false;
    return (input) => {
      const dead = room.state.players?.get(room.sessionId)?.health <= 0;
      if (dead && !wasDead) room.send("spawn");
      wasDead = dead;
      room.send("input", input);
    };
  },

  async socketio(name) {
    const { io } = await import("socket.io-client");
    const socket = io(url, { transports: ["websocket"], forceNew: true, auth: { name } });
    await new Promise((resolve) => socket.on("state", resolve));
    return (input) => socket.emit("input", input);
  },
};

let playing = 0;
let commands = 0;

/** @param {string} name */
async function play(name) {
  const send = await joiners[process.argv[2]](name);
  const either = () => 2 * Math.random() - 1;
  let seq = 0;
  playing++;
  setInterval(() => {
    send({ x: either(), y: either(), aim: 180 * either(), fire: Math.random() < 0.5, seq: ++seq });
    commands++;
  }, TICK_MS);
}

const metrics = createServer((request, response) => {
  const { user, system } = process.cpuUsage();
  response.end(`squadmate_bots_playing ${playing}\nsquadmate_commands_total ${commands}\nprocess_cpu_seconds_total ${(user + system) / 1e6}\n`);
});
await once(metrics.listen(0, "127.0.0.1"), "listening");
console.log("port", metrics.address().port);
process.stdin.on("end", () => process.exit()).resume();

for (let i = 0; i < Number(count); i++) {
  play(`peer-${i}`);
  await setTimeout(1000 / Number(joinsPerSecond));
}
