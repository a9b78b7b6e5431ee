// Chromium as a WebSocket client that we did not write. It chooses its own frames, so a tap on the
// wire shows that it sent the kinds in question.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { it } from "node:test";
import { startDaemon, until } from "../support/daemon.js";
import { inBrowser } from "../support/page.js";
import { OPCODE } from "../support/raw.js";

const PADDING_BYTES = 200_000; // more than Chromium puts in one frame

/** Of the masked frames that follow a handshake. */
function opcodesIn(bytes) {
  const opcodes = [];
  for (let at = bytes.indexOf("\r\n\r\n") + 4; at + 6 <= bytes.length; ) {
    const short = bytes[at + 1] & 0x7f;
    const extra = { 126: 2, 127: 8 }[short] ?? 0;
    if (at + 6 + extra > bytes.length) break;
    opcodes.push(bytes[at] & 0x0f);
    const size =
      extra === 8 ? bytes.readUInt32BE(at + 6) : extra ? bytes.readUInt16BE(at + 2) : short;
    at += 6 + extra + size;
  }
  return opcodes;
}

/** Forwards one connection to the daemon, and counts the frames that the client sends. */
async function startTap(t, daemon) {
  const chunks = [];
  const server = createServer((near) => {
    const far = connect(daemon.port, "127.0.0.1");
    for (const socket of [near, far]) {
      socket.on("error", () => {}); // the page's close code tells of it
      t.after(() => socket.destroy());
    }
    near.on("data", (chunk) => chunks.push(chunk));
    near.pipe(far).pipe(near);
  });
  t.after(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `ws://127.0.0.1:${server.address().port}/ws`,
    count: (opcode) => opcodesIn(Buffer.concat(chunks)).filter((each) => each === opcode).length,
  };
}

inBrowser("Chromium's WebSocket", (open) => {
  it("fragments, answers pings and closes", async (t) => {
    const limits = [`--max-message-bytes=${2 * PADDING_BYTES}`, "--silence-timeout=3"];
    const daemon = await startDaemon(t, limits);
    const tap = await startTap(t, daemon);
    const page = await open(t, `${daemon.url}healthz`);
    await page.evaluate(
      ([url, padding]) => {
        const socket = new WebSocket(url, "meadow.v1.json");
        const text = `{"type": "pointer", "phase": "move",${" ".repeat(padding)}"x": 640, "y": 300}`;
        socket.onopen = () => socket.send(text);
        socket.onmessage = ({ data }) => {
          window.pointed ||= JSON.parse(data).pointers?.[0]?.x === 640;
        };
        const closed = new Promise((resolve) => socket.addEventListener("close", resolve));
        window.leave = () => {
          socket.close(1000, "bye");
          return closed.then(({ code, wasClean }) => ({ code, wasClean }));
        };
      },
      [tap.url, PADDING_BYTES],
    );
    await until(() => page.evaluate(() => window.pointed), "the pointer");
    assert.ok(tap.count(OPCODE.continuation) > 0, "the message came in fragments");

    // One a second, so that pongs alone have kept it past the silence timeout.
    await until(() => tap.count(OPCODE.pong) >= 4, "four pongs");
    assert.deepEqual(await page.evaluate(() => window.leave()), { code: 1000, wasClean: true });
  });
});
