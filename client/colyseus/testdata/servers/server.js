// Serves the test rooms on loopback: node server.js VERSION
// Prints its port, and ends when its standard input closes.
import http from "node:http";
import { createRequire } from "node:module";
import features from "./features.js";
import patches from "./patches.js";
import relay from "./relay.js";
import skirmish from "./skirmish.js";

const version = process.argv[2];
const load = createRequire(new URL(`${version}/package.json`, import.meta.url));
const core = load("@colyseus/core");
// A core that loads as an ES module uses that build of the schema library, and the rooms must share it.
const schemaPath = load.resolve("@colyseus/schema");
const schema = load(load.resolve("@colyseus/core").endsWith(".mjs") ? schemaPath.replace(/\.cjs$/, ".mjs") : schemaPath);
const { WebSocketTransport } = load("@colyseus/ws-transport");

/** Declares a schema class in the one way that all five versions know. */
function declare(fields, Parent = schema.Schema) {
  const Class = class extends Parent {};
  for (const [name, type] of Object.entries(fields)) {
    schema.type(type)(Class.prototype, name);
  }
  return Class;
}

const kit = { core, schema, declare, minor: Number(version.split(".")[1]) };
const listener = http.createServer();
const server = new core.Server({
  transport: new WebSocketTransport({
    server: listener,
    verifyClient: ({ req, origin }) => !req.url.includes("strict") || Boolean(origin),
  }),
  publicAddress: process.env.PUBLIC_ADDRESS,
  greet: false,
  gracefullyShutdown: false,
});
for (const [name, roomClass] of Object.entries({ features, patches, relay, skirmish })) {
  server.define(name, roomClass(kit));
}
if (core.QueueRoom) server.define("queue", core.QueueRoom, { matchRoomName: "features", maxPlayers: 1 });
process.stdin.on("end", () => process.exit(0)).resume();
server.listen(0, "127.0.0.1").then(() => console.log(`port ${listener.address().port}`));
