// A Socket.IO 4 shooter in rooms of eight, with a JSON snapshot 20 times a second and one
// message for each input. socketio.yaml is its binding. It prints its port, and ends with its standard input.

import { once } from "node:events";
import { createServer } from "node:http";
import { Server } from "socket.io";
import { World, round } from "../../internal/testkit/webgame/testdata/world.js";

const SEATS = 8;
const RULES = { size: 400, radius: 8, speed: 100, health: 3, damage: 1, shotSpeed: 300, cooldown: 0.45 };

const http = createServer();
const io = new Server(http);

/** @type {{name: string, world: World}[]} */
const rooms = [];

/** @param {{x: number, y: number, angle: number}} body */
const pose = ({ x, y, angle }) => ({ x: round(x), y: round(y), angle: round(angle) });

function openRoom() {
  const room = { name: `room ${rooms.length}`, world: new World(RULES) };
  room.world.on("tick", () => {
    const players = [...room.world.players].map(([id, p]) => [id, { name: p.name, team: p.team, ...pose(p), hp: p.health, seq: p.seq }]);
    const shots = [...room.world.shots].map((shot) => ({ id: shot.id, owner: shot.owner.id, ...pose(shot) }));
    io.to(room.name).emit("state", { players: Object.fromEntries(players), shots });
  });
  rooms.push(room);
  return room;
}

io.on("connection", (socket) => {
  const { name, world } = rooms.find((room) => room.world.players.size < SEATS) ?? openRoom();
  const team = world.players.size % 2 ? "red" : "blue";
  const player = Object.assign(world.join(socket.id, socket.handshake.auth.name), { team, seq: 0 });
  socket.join(name);
  socket.on("input", ({ x, y, aim, fire, seq }) => Object.assign(player, { move: { x, y }, angle: aim, trigger: fire, seq }));
  socket.on("disconnect", () => world.leave(player));
});

await once(http.listen(0, "127.0.0.1"), "listening");
console.log("port", http.address().port);
process.stdin.on("end", () => process.exit()).resume();
