// A viewer on the JSON subprotocol, by way of a WebSocket client that we did not write.

import { once } from "node:events";
import WebSocket from "ws";
import { until } from "./daemon.js";

/** Connects and waits for the first state. Messages gather in `hellos`, `states` and `others`. */
export async function joinAsJson(t, socketUrl, options = {}) {
  const socket = new WebSocket(socketUrl, "meadow.v1.json", options);
  const viewer = { socket, hellos: [], states: [], others: [], closed: null };
  t.after(() => socket.terminate());
  socket.on("message", (data) => {
    const message = JSON.parse(data);
    const list = { hello: viewer.hellos, state: viewer.states }[message.type] ?? viewer.others;
    list.push(message);
  });
  socket.on("close", (code, reason) => {
    viewer.closed = { code, reason: String(reason) };
  });
  viewer.send = (message) => socket.send(JSON.stringify(message));

  /** Waits for a state, from now on, that satisfies `condition`. */
  viewer.nextState = (condition = () => true, what = "a state", timeoutMs = undefined) => {
    const first = viewer.states.length;
    return until(() => viewer.states.slice(first).find(condition), what, timeoutMs);
  };

  await once(socket, "open");
  socket.on("error", () => {}); // `closed` tells of it
  await until(() => viewer.states.length > 0 || viewer.closed, "the first state");
  return viewer;
}
