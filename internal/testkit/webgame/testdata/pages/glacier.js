/* global location, MessagePack */
import { keys, load, name, play } from "./view.js";

await load("/msgpack.js");
const socket = new WebSocket(`ws://${location.host}/`);
socket.binaryType = "arraybuffer";
const send = (t, d) => socket.send(MessagePack.encode({ t, d }));
const units = new Map();
const merge = (unit) => units.set(unit.i, { ...units.get(unit.i), ...unit });
let me;

socket.onopen = () => send("join", { n: name });
socket.onmessage = ({ data }) => {
  const { t, d } = MessagePack.decode(data);
  if (t === "init") me = d.me;
  if (t === "bye") units.delete(d.i);
  else (d.units ?? d).forEach(merge);
};
play({
  size: 100,
  bodies: () => [...units.values()].map(({ i, pos }) => ({ x: pos.x, y: pos.z, mine: i === me })),
  // A key names a point 30 units away, as a click with the right button does any point.
  onKeys: () => {
    const { x, z } = units.get(me).pos;
    send("go", { x: x + 30 * (keys.right - keys.left), z: z + 30 * (keys.down - keys.up) });
  },
  onButton: (down, { x, y }, which) => down && (which === 2 ? send("go", { x, z: y }) : send("cast", { at: [x, y] })),
});
