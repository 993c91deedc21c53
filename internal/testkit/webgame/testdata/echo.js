// No game, but a mirror for the tests of the transports. It serves Socket.IO at /VERSION/PARSER/,
// with the version 2 or 4 and the parser json or msgpack, and at /socket.io/ with the defaults. It
// serves ws at /ws. With POLLING=1 it serves only Socket.IO's long-polling.

import { Packr } from "msgpackr";
import { Server } from "socket.io";
import Server2 from "socket.io-2";
import parser2 from "socket.io-2-msgpack-parser";
import parser4 from "socket.io-msgpack-parser";
import { WebSocketServer } from "ws";

const departures = [];

function mirror(namespace) {
  namespace.use((socket, next) => {
    socket.emit("early");
    const { refuse } = socket.handshake.query;
    next(refuse && new Error(refuse.replaceAll("_", " ")));
  });
  namespace.on("connection", (socket) => {
    const { query, auth = null, headers } = socket.handshake;
    socket.emit("welcome", { id: socket.id, name: query.name ?? null, auth, cookie: headers.cookie ?? null });
    socket.on("echo", (...args) => socket.emit("echoed", ...args));
    socket.on("0", (...args) => socket.emit("kinds", ...args.map((arg) => arg.constructor.name)));
    socket.on("add", (a, b, answer) => answer(a + b, Buffer.from([a, b])));
    socket.on("ask me", () => socket.emit("question", 6, (...args) => socket.emit("answered", ...args)));
    socket.on("later", (delay) => setTimeout(() => socket.emit("now"), delay));
    socket.on("kick me", () => socket.disconnect());
    socket.on("departures", () => socket.emit("departures", departures));
    socket.on("disconnect", (reason) => departures.push([socket.id, reason]));
  });
}

function serveSocketIO(http) {
  const allowRequest = (request, done) => {
    const allowed = !request.url.includes("strict") || Boolean(request.headers.origin);
    done(allowed ? null : "origin not allowed", allowed);
  };
  const options = { pingInterval: 200, pingTimeout: 1500, maxHttpBufferSize: 10_000, serveClient: false, allowRequest };
  for (const io of [
    new Server(http, options),
    new Server(http, { ...options, path: "/4/json" }),
    new Server(http, { ...options, path: "/4/msgpack", parser: parser4 }),
    new Server2(http, { ...options, path: "/2/json" }),
    new Server2(http, { ...options, path: "/2/msgpack", parser: parser2 }),
  ]) {
    mirror(io.of("/"));
    mirror(io.of("/arena"));
  }
}

// It answers text with a batch, and MessagePack with the same value as msgpackr's records.
function serveWebSocket(http) {
  const packr = new Packr();
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 10_000, verifyClient: ({ origin }) => Boolean(origin) });
  http.on("upgrade", (request, raw, head) => {
    if (!request.url.startsWith("/ws")) return;
    sockets.handleUpgrade(request, raw, head, (socket) => {
      socket.on("error", () => {}); // a frame that is too large
      socket.on("message", (data, isBinary) => socket.send(isBinary ? packr.pack(packr.unpack(data)) : `[${data},${data}]`));
      socket.send(`${socket.protocol} ${request.url}`);
    });
  });
}

export default function serve(http) {
  if (process.env.POLLING) {
    mirror(new Server(http, { transports: ["polling"] }).of("/"));
  } else {
    serveSocketIO(http);
    serveWebSocket(http);
  }
  return {};
}
