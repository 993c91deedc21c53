// A plain WebSocket with MessagePack maps {t: type, d: payload}. Changes only, with nested
// positions on the axes x and z. A player walks to a point and shoots at a point.

import { decode, encode } from "@msgpack/msgpack";
import { WebSocketServer } from "ws";
import { TICK, World, round } from "./world.js";

export default (http) => {
  const world = new World({ size: 100, radius: 2, speed: 22, health: 10, damage: 2, shotSpeed: 75, cooldown: 0.3 });
  let lastId = 0;
  world.newId = () => `u${++lastId}`;
  const server = new WebSocketServer({ server: http });
  const send = (socket, t, d) => socket.send(encode({ t, d }));
  const shown = (p) => ({ n: p.name, pos: { x: round(p.x), y: 0, z: round(p.y) }, h: p.health });

  server.on("connection", (socket) => {
    let player;
    socket.on("message", (data) => {
      const { t, d } = decode(data);
      if (t === "join" && !player) {
        player = world.join(world.newId(), d.n);
        send(socket, "init", { me: player.id, units: [...world.players.values()].map((p) => ({ i: p.id, ...shown(p) })) });
      } else if (t === "go" && player) {
        player.goal = { x: d.x, y: d.z };
      } else if (t === "cast" && player) {
        player.angle = Math.atan2(d.at[1] - player.y, d.at[0] - player.x);
        world.fire(player);
      }
    });
    socket.on("close", () => world.leave(player));
  });

  const steer = (player) => {
    const stride = world.rules.speed * TICK;
    if (player.goal) player.move = { x: (player.goal.x - player.x) / stride, y: (player.goal.y - player.y) / stride };
  };
  const changes = (player) => {
    const [now, before] = [shown(player), player.sent ?? {}];
    player.sent = now;
    const changed = Object.entries(now).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key]));
    return changed.length > 0 ? [{ i: player.id, ...Object.fromEntries(changed) }] : [];
  };
  const broadcast = (t, d) => server.clients.forEach((socket) => send(socket, t, d));
  world.on("left", (player) => broadcast("bye", { i: player.id }));
  world.on("tick", () => {
    world.players.forEach(steer);
    const changed = [...world.players.values()].flatMap(changes);
    if (changed.length > 0) broadcast("delta", changed);
  });
  return world;
};
