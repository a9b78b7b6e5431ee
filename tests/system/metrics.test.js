import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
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

it("the metrics listener answers each kind of request with its status", async (t) => {
  const { hostname, port } = new URL(await metricsUrl(await startDaemon(t, METRICS)));
  for (const [line, expected] of [
    ["GET /metrics?a=1 HTTP/1.1", /^HTTP\/1.1 200 .*meadow_viewers 0/s],
    ["GET /metrics HTTP/1.0", /^HTTP\/1.1 200 /],
    ["HEAD /metrics HTTP/1.1", /^HTTP\/1.1 200 .*Content-Length: \d+\r\n\r\n$/s],
    ["GET /other HTTP/1.1", /^HTTP\/1.1 404 /],
    ["POST /metrics HTTP/1.1", /^HTTP\/1.1 405 /],
    ["BREW /metrics HTTP/1.1", /^HTTP\/1.1 405 /],
    ["GET /metrics nonsense", /^HTTP\/1.1 400 /],
  ]) {
    const socket = connect(Number(port), hostname);
    socket.write(`${line}\r\nHost: localhost\r\n\r\n`);
    assert.match(await text(socket), expected, line);
  }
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
  const typesIn = (page, row) => Object.fromEntries([...page.matchAll(row)].map((m) => m.slice(1)));
  const manual = readFileSync(join(root, "docs/reference/logs-and-metrics.md"), "utf8");
  assert.deepEqual(
    typesIn(manual, /^\| `(meadow_\w+)\S*` \| (\w+) \|/gm),
    typesIn(await scrape(t), /^# TYPE (\w+) (\w+)$/gm),
  );
});
