// Back-off, the batching of inputs, and the addresses that the element will follow.

import assert from "node:assert/strict";
import { test } from "node:test";
import { importTypeScript } from "../support/typescript.js";

const { backoffMs, Outbox, chooseHome, readablePath } = await importTypeScript(
  "link/backoff.ts",
  "link/outbox.ts",
  "widgets/gate/addresses.ts",
);

test("back-off doubles from a second up to fifteen, however long the outage", () => {
  const longest = [0, 1, 2, 3, 4, 5000].map((failures) => backoffMs(failures, 1));
  assert.deepEqual(longest, [1000, 2000, 4000, 8000, 15_000, 15_000]);
});

test("a crowd that was dropped at once comes back spread out, and nobody at once", () => {
  const waits = Array.from({ length: 2000 }, (_, viewer) => backoffMs(0, viewer / 2000));
  const tenths = waits.map((waitMs) => Math.floor(waitMs / 100));
  assert.ok(Math.min(...waits) >= 200);
  for (const tenth of new Set(tenths)) {
    assert.ok(tenths.filter((each) => each === tenth).length <= 2000 / 7);
  }
});

test("a thousand inputs in a second leave in at most thirty messages, and none is lost", (t) => {
  let [nowMs, timer] = [0, undefined];
  t.mock.method(globalThis, "setTimeout", (run, waitMs) => {
    timer = { run, atMs: nowMs + waitMs };
  });
  const messages = [];
  const outbox = new Outbox((message) => messages.push({ atMs: nowMs, inputs: message.length }));
  for (; nowMs < 2000; nowMs++) {
    if (timer?.atMs === nowMs) timer.run();
    if (nowMs < 1000) outbox.add([{ type: "pet" }]); // one byte each
  }
  assert.equal(messages[0].atMs, 0);
  assert.ok(messages.filter(({ atMs }) => atMs < 1000).length <= 30);
  assert.equal(
    messages.reduce((sum, { inputs }) => sum + inputs, 0),
    1000,
  );
  assert.ok(timer.atMs < 1100, "an empty outbox keeps no timer");
});

test("home is the element's, else the server's, else the site's root", () => {
  const base = "https://example.org/a/b";
  assert.equal(chooseHome(["../start", "/other"], base), "https://example.org/start");
  assert.equal(chooseHome([null, "http://example.net/"], base), "http://example.net/");
  assert.equal(chooseHome(["", undefined], base), "https://example.org/");
});

test("a home that is not a web address is passed over", () => {
  for (const home of ["javascript:void 0", " JavaScript:void 0", "data:text/html,x", "http://["]) {
    assert.equal(chooseHome([home], "https://example.org/a"), "https://example.org/");
  }
});

test("a missing path reads in any script, but cannot be made into a sentence", () => {
  assert.equal(readablePath("/%E6%B9%96/caf%C3%A9"), "/湖/café");
  assert.equal(readablePath("/call%20us%E2%80%AE"), "/call%20us%E2%80%AE");
  assert.equal(readablePath("/100%"), "/100%");
});
