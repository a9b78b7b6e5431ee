// Bun as a whole site: Meadow's files as static routes, and a room at /ws.
// Usage: bun bun_site.js SITE_JSON, as written by sites.js

import { startClock } from "./clock.js";
import { makeGroups } from "./groups.js";

const { files, tls, frameBytes, greetingBytes, batch = 1 } = await Bun.file(process.argv[2]).json();
const routes = {};
for (const { path, file, headers } of files) {
  routes[path] = new Response(await Bun.file(file).bytes(), { headers });
}
const greeting = greetingBytes.map((size) => new Uint8Array(size));
const frame = new Uint8Array(frameBytes);
const groups = makeGroups(batch);
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  tls: tls && { cert: Bun.file(tls.certificate), key: Bun.file(tls.key) },
  routes,
  fetch: (request, self) => (self.upgrade(request) ? undefined : new Response("", { status: 404 })),
  websocket: {
    open(socket) {
      groups.add(socket);
      for (const message of greeting) socket.send(message);
    },
    message: (socket) => groups.remove(socket), // the only message says "my tab is hidden"
  },
});
startClock(() => groups.sendFrame(server, frame));
console.log(`listening on ${server.url}`);
