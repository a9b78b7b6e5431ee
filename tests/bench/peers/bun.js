// Bun's publish(): one native call sends to every subscriber.
// Usage: bun bun.js FRAMES_IN_EACH_WRITE PAYLOAD_BYTES

import { startClock } from "./clock.js";
import { makeGroups } from "./groups.js";

const groups = makeGroups(Number(process.argv[2]));
const payload = new Uint8Array(Number(process.argv[3]));
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: (request, self) => (self.upgrade(request) ? undefined : new Response("", { status: 426 })),
  websocket: {
    open(socket) {
      clock.pauseForJoin();
      groups.add(socket);
      socket.send(payload);
    },
    message() {},
  },
});
const clock = startClock(() => groups.sendFrame(server, payload));
console.log(`listening on http://127.0.0.1:${server.port}/`);
