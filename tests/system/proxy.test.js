// Other tests rest on the proxy's promises, so they are tested too.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../support/daemon.js";
import { startProxy } from "../support/proxy.js";

async function echoThroughProxy(t, options) {
  const echo = createServer((socket) => socket.on("error", () => {}).pipe(socket));
  await once(echo.listen(0, "127.0.0.1"), "listening");
  const proxy = await startProxy(t, echo.address().port, options);
  t.after(() => echo.close());
  const socket = connect({ host: "127.0.0.1", port: proxy.port, noDelay: true });
  const heard = { text: "" };
  socket.on("error", () => {});
  socket.on("data", (chunk) => {
    heard.text += chunk;
  });
  await until(() => proxy.connections === 1, "the connection");
  return { proxy, socket, heard };
}

test("jitter delays bytes and never reorders them, the end included", async (t) => {
  const { proxy, socket, heard } = await echoThroughProxy(t, { delayMs: 60, jitterMs: 40 });
  const ended = once(socket, "end");
  const letters = "abcdefghijklmnopqrstuvwxyz";
  for (const letter of letters) {
    await sleep(2);
    socket.write(letter);
  }
  const sentMs = performance.now();
  socket.end();
  await ended;
  assert.equal(heard.text, letters);
  assert.ok(performance.now() - sentMs >= 2 * (60 - 40));
  await until(() => proxy.connections === 0, "the proxy to let go");
});

test("a stall holds bytes back, and a cut closes the connection", async (t) => {
  const { proxy, socket, heard } = await echoThroughProxy(t);
  proxy.stall();
  socket.write("held");
  await sleep(100);
  assert.equal(heard.text, "");
  proxy.resume();
  await until(() => heard.text === "held", "the echo");
  proxy.cut();
  await until(() => socket.destroyed, "the close");
});
