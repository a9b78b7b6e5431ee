// A link's life, over a socket and timers that the test works by hand.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { importTypeScript } from "../support/typescript.js";

const { Link } = await importTypeScript("link/link.ts");

const vectors = new URL("../../protocol/vectors/streams.json", import.meta.url);
const [{ hello, frames }] = JSON.parse(readFileSync(vectors, "utf8"));
const HELLO = Buffer.from(`\x01${JSON.stringify(hello)}`);
const [KEYFRAME, DELTA] = frames.map(({ hex }) => Buffer.from(hex, "hex"));
const PACE = 6;
const VIEWER_INPUT = 5;
const WATCHING = { reduced_motion: false, hidden: false };

function mockTime(t) {
  const timers = new Set();
  let nowMs = 0;
  t.mock.method(performance, "now", () => nowMs);
  t.mock.method(globalThis, "clearTimeout", (timer) => timers.delete(timer));
  t.mock.method(globalThis, "setTimeout", (run, waitMs = 0) => {
    const timer = { run, atMs: nowMs + waitMs };
    timers.add(timer);
    return timer;
  });
  return (passingMs) => {
    for (const endMs = nowMs + passingMs; nowMs < endMs; nowMs += 10) {
      for (const timer of [...timers]) if (timer.atMs <= nowMs && timers.delete(timer)) timer.run();
    }
  };
}

function startLink(t) {
  const rig = { wait: mockTime(t), sockets: [], steps: [], endings: [], probes: [] };
  t.mock.method(globalThis, "fetch", async (url) => {
    rig.probes.push(String(url));
    return { status: rig.health };
  });
  globalThis.WebSocket = class {
    static OPEN = 1;
    sent = [];
    constructor(url) {
      this.url = String(url);
      rig.sockets.push(this);
    }
    send = (message) => this.sent.push(message);
    close = () => Object.assign(this, { readyState: 3 });
  };
  rig.deliver = (...messages) => {
    const socket = rig.sockets.at(-1);
    if (!socket.readyState) Object.assign(socket, { readyState: 1 }).onopen();
    for (const data of messages) socket.onmessage({ data });
  };
  const address = { root: new URL("https://example.org/a/b/"), scene: "404", room: null };
  rig.link = new Link(address, WATCHING, {
    frame(epoch) {
      rig.epoch = epoch;
      rig.steps.push(epoch.frame.step);
    },
    ended: (reason) => rig.endings.push(reason),
  });
  rig.wait(10);
  return rig;
}

test("a link keeps the server's prefix, and ignores a message that it does not know", (t) => {
  const { sockets, deliver, steps, endings } = startLink(t);
  deliver(HELLO, Buffer.from([200, 1, 2]), KEYFRAME, DELTA);
  assert.equal(sockets[0].url, "wss://example.org/a/b/ws?scene=404");
  assert.deepEqual(steps, [frames[0].state.step, frames[1].state.step]);
  assert.deepEqual(endings, []);
});

test("after a new hello a delta is a fault until a keyframe has come", (t) => {
  const { deliver, endings } = startLink(t);
  deliver(HELLO, KEYFRAME, HELLO, DELTA);
  assert.match(endings[0], /no_keyframe/);
});

test("word of a slower pace holds playback back at once, and outlasts a hello", (t) => {
  const playedAfter = (...messages) => {
    const rig = startLink(t);
    rig.deliver(...messages);
    const { time } = rig.epoch.play(10);
    const played = rig.epoch.play(20).time - time;
    t.mock.restoreAll();
    return played;
  };
  const slower = Buffer.from([PACE, 8]);
  const usual = playedAfter(HELLO, KEYFRAME, DELTA);
  assert.ok(playedAfter(HELLO, KEYFRAME, DELTA, slower) < usual / 2);
  assert.ok(playedAfter(HELLO, slower, HELLO, KEYFRAME, DELTA) < usual / 2);
});

test("a server that falls silent, or never answers, is given up and tried again", (t) => {
  for (const greeting of [[HELLO, KEYFRAME], undefined]) {
    const { sockets, deliver, wait, endings } = startLink(t);
    if (greeting) deliver(...greeting);
    wait(9000);
    assert.deepEqual(endings, []);
    wait(4000);
    assert.match(endings[0], /silent/);
    assert.deepEqual([sockets.length, sockets[0].readyState], [2, 3]);
    t.mock.restoreAll();
  }
});

test("a hidden tab sends nothing and waits for ever, and rejoins only when it returns", (t) => {
  const { link, sockets, deliver, wait, endings } = startLink(t);
  deliver(HELLO, KEYFRAME);
  link.announce({ ...WATCHING, hidden: true });
  const { length } = sockets[0].sent;
  wait(120_000);
  assert.deepEqual([sockets[0].sent.length, endings], [length, []]);

  sockets[0].onclose({ reason: "shutting_down: goodbye" });
  wait(60_000);
  assert.equal(sockets.length, 1);
  link.announce(WATCHING);
  assert.equal(sockets.length, 2);
});

test("a viewer who does nothing says who it is once, and then only pings", (t) => {
  const { link, sockets, deliver, wait } = startLink(t);
  deliver(HELLO, KEYFRAME);
  link.announce({ ...WATCHING });
  wait(8000);
  assert.equal(sockets[0].sent.filter(([type]) => type === VIEWER_INPUT).length, 1);
});

test("connections that die young wait ever longer, and a steady one starts afresh", (t) => {
  const { sockets, deliver, wait } = startLink(t);
  t.mock.method(Math, "random", () => 1);
  const waitAfter = (lifeMs) => {
    deliver(HELLO, KEYFRAME);
    wait(lifeMs);
    const { length } = sockets;
    sockets.at(-1).onclose({ reason: "" });
    let waitedS = 0;
    for (wait(10); sockets.length === length; waitedS++) wait(1000);
    return waitedS;
  };
  assert.deepEqual([100, 100, 100, 6000].map(waitAfter), [1, 2, 4, 1]);
});

test("after two sockets have failed, no other is opened until /healthz answers", async (t) => {
  const rig = startLink(t);
  const retry = async () => {
    rig.link.hurry();
    await new Promise(setImmediate);
  };
  rig.health = 502;
  rig.sockets[0].onclose({ reason: "" });
  rig.wait(1010);
  rig.sockets[1].onclose({ reason: "" });
  for (let tries = 0; tries < 3; tries++) await retry();
  assert.equal(rig.sockets.length, 2);
  assert.deepEqual(new Set(rig.probes), new Set(["https://example.org/a/b/healthz"]));
  rig.health = 200;
  rig.link.hurry();
  await new Promise(setImmediate);
  assert.equal(rig.sockets.length, 3);
});
