// A plain WebSocket with JSON lists, type first, behind a sticky cookie: a ticket from /seat
// is good only at the node that the cookie names. Snapshots of tuples, a step for each input,
// keys as a bit mask, degrees, y down.

import { randomBytes } from "node:crypto";
import { WebSocketServer } from "ws";
import { World } from "./world.js";

const [HELLO, INPUT] = [0, 1];
const [WELCOME, SNAPSHOT] = [0, 1];
const [UP, DOWN, LEFT, RIGHT, FIRE] = [1, 2, 4, 8, 16];
const STEP = 1 / 30; // seconds of walking for an input

export default (http, routes) => {
  const world = new World({ size: 1600, radius: 30, speed: 330, health: 60, damage: 15, shotSpeed: 1100, cooldown: 0.35 });
  let lastId = 100;
  world.newId = () => ++lastId;
  const cookies = new Map(); // by ticket

  routes["POST /seat"] = (request, response) => {
    const [ticket, cookie] = [randomBytes(12).toString("hex"), `node=${randomBytes(6).toString("hex")}`];
    cookies.set(ticket, cookie);
    response.setHeader("Set-Cookie", `${cookie}; Path=/; HttpOnly`);
    return { ticket };
  };
  const verifyClient = ({ req }) => {
    const ticket = new URL(req.url, "http://game").searchParams.get("ticket");
    return req.headers.cookie?.split("; ").includes(cookies.get(ticket)) && cookies.delete(ticket);
  };

  const server = new WebSocketServer({ server: http, path: "/play", verifyClient });
  server.on("connection", (socket) => {
    let player;
    socket.on("message", (data) => {
      const [type, ...fields] = JSON.parse(data);
      if (type === HELLO && !player) {
        player = world.join(world.newId(), fields[0]);
        socket.send(JSON.stringify([WELCOME, player.id, world.rules.size]));
      } else if (type === INPUT && player) {
        const held = (key) => Number((fields[1] & key) !== 0);
        world.walk(player, { x: held(RIGHT) - held(LEFT), y: held(DOWN) - held(UP) }, STEP);
        player.angle = (fields[2] * Math.PI) / 180;
        player.trigger = held(FIRE) === 1;
      }
    });
    socket.on("close", () => world.leave(player));
  });

  world.on("tick", () => {
    const players = [...world.players.values()].map((p) => [p.id, ...[p.x, p.y, (p.angle * 180) / Math.PI].map(Math.round), p.health, p.name]);
    const shots = [...world.shots].map((shot) => [shot.id, Math.round(shot.x), Math.round(shot.y)]);
    for (const client of server.clients) client.send(JSON.stringify([SNAPSHOT, players, shots]));
  });
  return world;
};
