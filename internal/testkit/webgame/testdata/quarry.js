// Socket.IO 2 in the namespace /quarry, with the name in the query. Events with several
// arguments, a held vector, y up, and degrees clockwise from up. It drops who does not answer "awake?".

import { randomBytes } from "node:crypto";
import socketIO from "socket.io-2";
import { World, round } from "./world.js";

const toBearing = (angle) => round((450 - (angle * 180) / Math.PI) % 360);
const toAngle = (bearing) => ((90 - bearing) * Math.PI) / 180;

export default (http) => {
  const world = new World({ size: 30, radius: 0.5, speed: 6, health: 5, damage: 1, shotSpeed: 20, cooldown: 0.4 });
  world.newId = () => randomBytes(4).toString("hex");
  const room = socketIO(http).of("/quarry");
  const shown = (p) => ({ uid: p.id, nick: p.name, x: round(p.x), y: round(p.y), bearing: toBearing(p.angle), life: p.health });

  room.on("connection", (socket) => {
    const player = world.join(world.newId(), socket.handshake.query.nick);
    socket.emit("you", player.id);
    socket.emit("everybody", [...world.players.values()].map(shown));
    socket.on("walk", (x, y) => (player.move = { x, y }));
    socket.on("look", ({ bearing }) => (player.angle = toAngle(bearing)));
    socket.on("trigger", (held) => (player.trigger = held));

    let unanswered = 0;
    const asking = setInterval(() => (++unanswered > 3 ? socket.disconnect(true) : socket.emit("awake?", Date.now())), 2000);
    socket.on("awake!", () => (unanswered = 0));
    socket.on("disconnect", () => {
      clearInterval(asking);
      world.leave(player);
    });
  });

  world.on("joined", (player) => room.emit("arrived", shown(player)));
  world.on("spawned", (player) => room.emit("arrived", shown(player)));
  world.on("left", (player) => room.emit("gone", player.id));
  world.on("hurt", (victim, shooter) => room.emit("hurt", { uid: victim.id, by: shooter.id, life: victim.health }));
  world.on("fired", ({ owner, angle }) => room.emit("bang", { by: owner.id, bearing: toBearing(angle) }));
  world.on("tick", () => {
    for (const player of world.players.values()) {
      const pose = [round(player.x), round(player.y), toBearing(player.angle)];
      if (String(pose) !== player.sentPose) room.emit("moved", player.id, ...pose);
      player.sentPose = String(pose);
    }
  });
  return world;
};
