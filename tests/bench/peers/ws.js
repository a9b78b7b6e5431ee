// Node's `ws`: one send() for each client. Usage: node ws.js PAYLOAD_BYTES

import { WebSocketServer } from "ws";
import { startClock } from "./clock.js";

const payload = Buffer.alloc(Number(process.argv[2]));
const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }, () => {
  console.log(`listening on http://127.0.0.1:${server.address().port}/`);
});
server.on("connection", (socket) => {
  clock.pauseForJoin();
  socket.on("error", () => {}).send(payload);
});
const clock = startClock(() => {
  for (const socket of server.clients) socket.send(payload);
});
