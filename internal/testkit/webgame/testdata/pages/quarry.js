/* global io */
import { keys, load, name, play } from "./view.js";

await load("/socket.io/socket.io.js");
const socket = io("/quarry", { query: { nick: name } });
const players = new Map();
let me;
socket.on("you", (id) => (me = id));
socket.on("everybody", (all) => all.forEach((player) => players.set(player.uid, player)));
socket.on("arrived", (player) => players.set(player.uid, player));
socket.on("moved", (id, x, y) => Object.assign(players.get(id) ?? {}, { x, y }));
socket.on("gone", (id) => players.delete(id));
socket.on("awake?", (time) => socket.emit("awake!", time));
play({
  size: 30,
  yUp: true,
  bodies: () => [...players.values()].map((player) => ({ ...player, mine: player.uid === me })),
  onKeys: () => {
    const [x, y] = [keys.right - keys.left, keys.up - keys.down];
    const length = Math.hypot(x, y) || 1;
    socket.emit("walk", x / length, y / length);
  },
  onAim: (angle) => socket.emit("look", { bearing: (450 - (angle * 180) / Math.PI) % 360 }),
  onButton: (down) => socket.emit("trigger", down),
});
