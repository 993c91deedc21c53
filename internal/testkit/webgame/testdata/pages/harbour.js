/* global location */
import { keys, name, play, post } from "./view.js";

const { ticket } = await post("/seat");
const socket = new WebSocket(`ws://${location.host}/play?ticket=${ticket}`);
const send = (...message) => socket.send(JSON.stringify(message));
let players = [];

function start(me, size) {
  const input = { count: 0, degrees: 0, fire: false };
  play({
    size,
    bodies: () => players.map(([id, x, y]) => ({ x, y, mine: id === me })),
    onAim: (angle) => (input.degrees = Math.round((angle * 180) / Math.PI)),
    onButton: (down) => (input.fire = down),
  });
  const mask = () => keys.up | (keys.down << 1) | (keys.left << 2) | (keys.right << 3) | (input.fire << 4);
  setInterval(() => send(1, ++input.count, mask(), input.degrees), 1000 / 30);
}

socket.onopen = () => send(0, name);
socket.onmessage = ({ data }) => {
  const [type, ...fields] = JSON.parse(data);
  if (type === 0) start(...fields);
  else players = fields[0];
};
