// Bun's publish(): one native call sends to every subscriber. Usage: bun bun.js PAYLOAD_BYTES

import { startClock } from "./clock.js";

const payload = new Uint8Array(Number(process.argv[2]));
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: (request, self) => (self.upgrade(request) ? undefined : new Response("", { status: 426 })),
  websocket: {
    open(socket) {
      clock.pauseForJoin();
      socket.subscribe("room");
      socket.send(payload);
    },
    message() {},
  },
});
const clock = startClock(() => server.publish("room", payload));
console.log(`listening on http://127.0.0.1:${server.port}/`);
