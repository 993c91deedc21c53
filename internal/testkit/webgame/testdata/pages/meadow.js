/* global io */
import { keys, load, name, play, post } from "./view.js";

await load("/socket.io/socket.io.js");
const { token } = await post("/api/guest", { nickname: name });
const socket = io({ auth: { token } });
let players = {};
socket.on("state", (state) => (players = state.players));
socket.once("welcome", ({ width }) =>
  play({
    size: width,
    bodies: () => Object.entries(players).map(([id, player]) => ({ ...player, mine: id === socket.id })),
    onKeys: () => socket.emit("keys", keys),
    onAim: (angle) => socket.emit("aim", angle),
    onButton: (down) => down && socket.emit("shoot"),
  }),
);
