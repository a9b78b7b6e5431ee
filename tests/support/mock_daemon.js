// A stand-in for meadowd that goes wrong on demand. Its world is one slot that is always 0.

import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { WebSocketServer } from "ws";

const RATE = 20;
const STEPS_PER_FRAME = 60 / RATE;
const FIELD = { name: "viewers", type: "number", quantum: 1, predictor: "held" };
const LAYOUT = { groups: [{ path: [], fields: [FIELD] }], events: [] };
const TWO_EMPTY_ROWS = 0b1100_0000;

function checksum(step) {
  let hash = 0x811c9dc5;
  for (const word of [step, 0, 0]) {
    hash = Math.imul(hash ^ word, 0x01000193);
    hash ^= hash >>> 15;
  }
  return hash;
}

const word = (value) => [0, 8, 16, 24].map((shift) => (value >>> shift) & 0xff);

export function hello(epoch = 1) {
  const json = { type: "hello", viewer: 1, protocol: 1, rate: RATE, epoch, layout: LAYOUT };
  return Buffer.from(`\x01${JSON.stringify({ ...json, scene: "scene.json", geography: null })}`);
}

export function keyframe(frame) {
  const step = frame * STEPS_PER_FRAME;
  return Buffer.from([2, ...word(step), ...word(0), ...word(checksum(step)), TWO_EMPTY_ROWS]);
}

export function delta(frame, { damaged = false } = {}) {
  const step = frame * STEPS_PER_FRAME;
  return Buffer.from([4, step & 0xff, ...word(checksum(step) ^ Number(damaged)), TWO_EMPTY_ROWS]);
}

/**
 * Greets each viewer with frame 0, and from then on sends it the list of messages that
 * `messagesFor(frame, socket)` returns, in real time. With `tls`, `{key, cert}`, it speaks wss.
 */
export async function startMockDaemon(t, messagesFor = (frame) => [delta(frame)], options = {}) {
  const { tls, host = "127.0.0.1" } = options;
  const server = tls ? https.createServer(tls) : http.createServer();
  const sockets = new WebSocketServer({ server });
  sockets.on("error", () => {}); // the server's own, which `once` below reports
  const mock = { requests: [], pongs: [], closeCodes: [] };
  sockets.on("connection", (socket, request) => {
    mock.requests.push(request.url);
    socket.on("pong", (payload) => mock.pongs.push(String(payload)));
    socket.send(hello());
    socket.send(keyframe(0));

    const startMs = performance.now();
    let frame = 0;
    const timer = setInterval(() => {
      while (frame + 1 <= ((performance.now() - startMs) / 1000) * RATE) {
        for (const message of messagesFor(++frame, socket)) socket.send(message);
      }
    }, 10);
    socket.on("close", (code) => {
      clearInterval(timer);
      mock.closeCodes.push(code);
    });
  });
  await once(server.listen(0, host), "listening");
  t.after(() => {
    for (const socket of sockets.clients) socket.terminate();
    server.close();
  });
  mock.port = server.address().port;
  mock.url = `${tls ? "https" : "http"}://${host.includes(":") ? `[${host}]` : host}:${mock.port}/`;
  return mock;
}
