// Serves one game and its page on loopback: node server.js GAME [PORT]
// It prints "port N", and ends with its standard input. DUMMIES is the number of the game's
// own players (default 2). GET /scores gives what each player has done, as the server counts it.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const [name, port = 0] = process.argv.slice(2);

const file = (path, type) => async (request, response) => {
  response.setHeader("Content-Type", type);
  response.end(await readFile(new URL(path, import.meta.url)));
};

// A route takes the request, the response and the parsed body. What it returns is sent as JSON.
const routes = {
  "GET /": file("pages/index.html", "text/html"),
  "GET /view.js": file("pages/view.js", "text/javascript"),
  "GET /game.js": file(`pages/${name}.js`, "text/javascript"),
  "GET /msgpack.js": file("node_modules/@msgpack/msgpack/dist.umd/msgpack.min.js", "text/javascript"),
  "GET /scores": () => world.scores,
};

const http = createServer(async (request, response) => {
  const route = routes[`${request.method} ${request.url.split("?")[0]}`];
  if (!route) return response.writeHead(404).end();
  const reply = await route(request, response, JSON.parse((await text(request)) || "{}"));
  if (reply) response.setHeader("Content-Type", "application/json").end(JSON.stringify(reply));
});

const { default: serve } = await import(`./${name}.js`);
const world = serve(http, routes);
for (let i = 0; i < Number(process.env.DUMMIES ?? 2); i++) world.addDummy(world.newId());

await once(http.listen(port, "127.0.0.1"), "listening");
console.log("port", http.address().port);
process.stdin.on("end", () => process.exit()).resume();
