import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { root, start, startDaemon, until } from "../support/daemon.js";
import { METRICS, metricsUrl, readMetrics } from "../support/metrics.js";
import { joinAsJson } from "../support/viewer.js";

async function scrape(t) {
  const daemon = await startDaemon(t, [...METRICS, "--workers", "2"]);
  await joinAsJson(t, daemon.socketUrl());
  return (await fetch(await metricsUrl(daemon))).text();
}

it("promtool finds nothing wrong with the metrics", async (t) => {
  const page = await scrape(t);
  assert.match(page, /^meadow_viewers 1$/m);
  const promtool = start("promtool", ["check", "metrics"], { stdio: "pipe" });
  promtool.child.stdin.end(page);
  const { status, stderr } = await promtool.ended;
  assert.equal(status, 0, stderr);
});

it("a worker has not been busy for longer than it has lived", async (t) => {
  const startedMs = performance.now();
  const daemon = await startDaemon(t, [...METRICS, "--workers", "1"]);
  await joinAsJson(t, daemon.socketUrl());
  const read = async () => (await readMetrics(daemon))['worker_busy_seconds_total{worker="0"}'];
  const busy = await until(read, "the first reading");
  assert.ok(busy < (performance.now() - startedMs) / 1000, `${busy} s`);
});

it("the manual's table has every metric with its type, and no other", async (t) => {
  const typesIn = (text, row) => Object.fromEntries([...text.matchAll(row)].map((m) => m.slice(1)));
  const manual = readFileSync(join(root, "docs/reference/logs-and-metrics.md"), "utf8");
  assert.deepEqual(
    typesIn(manual, /^\| `(meadow_\w+)\S*` \| (\w+) \|/gm),
    typesIn(await scrape(t), /^# TYPE (\w+) (\w+)$/gm),
  );
});
