// Socket.IO 4 behind a login whose tokens last TOKEN_SECONDS (default 20). When its token
// expires, a player plays on but cannot join again. Snapshots by id, held keys, radians, y down.

import { randomBytes } from "node:crypto";
import { Server } from "socket.io";
import { World, round } from "./world.js";

const TOKEN_SECONDS = Number(process.env.TOKEN_SECONDS ?? 20);

export default (http, routes) => {
  const world = new World({ size: 800, radius: 16, speed: 180, health: 100, damage: 20, shotSpeed: 600, cooldown: 0.3 });
  world.newId = () => randomBytes(10).toString("hex");
  const names = new Map(); // by token

  routes["POST /api/guest"] = (request, response, { nickname }) => {
    const token = randomBytes(24).toString("base64url");
    names.set(token, nickname);
    setTimeout(() => names.delete(token), TOKEN_SECONDS * 1000);
    return { token, expiresIn: TOKEN_SECONDS };
  };

  const io = new Server(http);
  io.use((socket, next) => next(names.has(socket.handshake.auth.token) ? undefined : new Error("invalid token")));
  io.on("connection", (socket) => {
    const player = world.join(socket.id, names.get(socket.handshake.auth.token));
    socket.emit("welcome", { width: world.rules.size, height: world.rules.size });
    socket.on("keys", ({ up, down, left, right }) => (player.move = { x: right - left, y: down - up }));
    socket.on("aim", (angle) => (player.angle = angle));
    socket.on("shoot", () => world.fire(player));
    socket.on("disconnect", () => world.leave(player));
  });

  const shown = ({ x, y, angle }) => ({ x: round(x), y: round(y), angle: round(angle) });
  world.on("tick", () => {
    const players = [...world.players].map(([id, p]) => [id, { name: p.name, ...shown(p), hp: p.health, score: p.kills }]);
    const bullets = [...world.shots].map((shot) => ({ id: shot.id, owner: shot.owner.id, ...shown(shot) }));
    io.emit("state", { players: Object.fromEntries(players), bullets });
  });
  return world;
};
