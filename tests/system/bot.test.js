// meadow-bot against the real daemon, and the example scripts.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  meadowBot,
  meadowd,
  outputOf,
  run,
  scratchFile,
  start,
  startDaemon,
  until,
} from "../support/daemon.js";
import { startProxy } from "../support/proxy.js";
import { joinAsJson } from "../support/viewer.js";

const TOSS = "deploy/scripts/toss.jsonl";

const parseLines = (text) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
const eventsOf = (states, kind) => states.flatMap((s) => s.events).filter((e) => e.kind === kind);

async function simulate(script, ...flags) {
  const args = ["simulate", "meadow", "--script", script, "--seconds", "6", ...flags];
  return parseLines(await outputOf(meadowd, args));
}

async function play(url, script) {
  await outputOf(meadowBot, ["play", url, script]);
}

function writeScript(t, inputs) {
  const lines = inputs.map((input) => `${JSON.stringify(input)}\n`);
  return scratchFile(t, "script.jsonl", lines.join(""));
}

/** The grace is long because a busy machine is no reason to fail. */
async function load(url, flags) {
  const args = ["load", url, "--json", "--grace", "30", ...flags.split(" ")];
  const { status, stdout, stderr } = await run(meadowBot, args);
  assert.ok(stdout, stderr);
  return { status, ...JSON.parse(stdout) };
}

function assertClean(report, viewers) {
  assert.equal(report.status, 0, JSON.stringify(report));
  assert.equal(report.connected, viewers);
  assert.ok(report.frames_expected > 0 && report.checksums_checked > 0);
  assert.equal(report.frames_received, report.frames_expected);
}

describe("the example scripts", { concurrency: true }, () => {
  test("toss throws the cloud into a wall, and does not upset it", async () => {
    const states = await simulate(TOSS);
    assert.equal(eventsOf(states, "throw").length, 1);
    assert.ok(eventsOf(states, "wall_hit").some(({ wall }) => wall === "right"));
    assert.ok(states.every(({ cloud }) => cloud.mood !== "sulking"));
  });

  test("shake makes the cloud dizzy in the hand, and does not throw it", async () => {
    const states = await simulate("deploy/scripts/shake.jsonl");
    assert.ok(states.some(({ cloud }) => cloud.mood === "dizzy" && cloud.holder !== null));
    assert.deepEqual(eventsOf(states, "throw"), []);
  });

  test("tilt slides the cloud to the right wall, and then to the left", async () => {
    const places = (await simulate("deploy/scripts/tilt.jsonl")).map(({ cloud }) => cloud.x);
    const [right, left] = [places.indexOf(1510), places.indexOf(90)];
    assert.ok(right > 0 && left > right, `right at step ${right}, left at step ${left}`);
  });
});

describe("watch and play", { concurrency: true }, () => {
  test("watch prints every frame, just as the JSON subprotocol has it", async (t) => {
    const daemon = await startDaemon(t);
    const other = await joinAsJson(t, daemon.socketUrl("scene=404&room=a"));
    const url = `${daemon.url}?scene=404&room=a`;
    const watching = start(meadowBot, ["watch", url]);
    t.after(() => watching.stop());
    await until(() => parseLines(watching.stdout).length > 25, "a checksum's worth of frames");
    const { status, stdout } = await watching.stop();
    assert.equal(status, 0);
    const states = parseLines(stdout).slice(1);
    await until(() => other.states.at(-1).step >= states.at(-1).step, "the other viewer");
    const during = ({ step }) => step >= states[0].step && step <= states.at(-1).step;
    assert.deepEqual(states, other.states.filter(during));
  });

  test("a script throws the same offline and through 150 ms of delay and 50 of jitter", async (t) => {
    const daemon = await startDaemon(t);
    const proxy = await startProxy(t, daemon.port, { delayMs: 150, jitterMs: 50, seed: 3 });
    const witness = await joinAsJson(t, daemon.socketUrl());
    const [events] = await Promise.all([simulate(TOSS, "--events"), play(proxy.url, TOSS)]);
    const offline = events.find(({ kind }) => kind === "throw");
    const online = await until(() => eventsOf(witness.states, "throw")[0], "the throw");

    const { fields } = witness.hellos[0].layout.events.find(({ kind }) => kind === "throw");
    assert.ok(offline.vx > 1000);
    for (const name of ["vx", "vy"]) {
      const { quantum } = fields.find((field) => field.name === name);
      assert.equal(online[name], Math.round(offline[name] / quantum) * quantum);
    }
  });

  test("each of a script's viewers connects, and stays until its last input shows", async (t) => {
    const daemon = await startDaemon(t);
    const proxy = await startProxy(t, daemon.port, { delayMs: 100 });
    const witness = await joinAsJson(t, daemon.socketUrl());
    const script = writeScript(t, [
      { at: 0, viewer: 5, type: "pointer", phase: "move", x: 100, y: 900 },
      { at: 0, viewer: 9, type: "viewer", hidden: true },
      { at: 0.2, viewer: 2, type: "pointer", phase: "move", x: 200, y: 900 },
    ]);
    await play(proxy.url, script);
    const both = await until(() => witness.states.find((s) => s.pointers.length === 2), "both");
    assert.deepEqual(both.pointers.map(({ x }) => x).sort(), [100, 200]);
    assert.equal(proxy.accepted, 3);
  });

  test("a refusal is explained", async (t) => {
    const daemon = await startDaemon(t);
    const { status, stderr } = await run(meadowBot, ["watch", `${daemon.url}?scene=nowhere`]);
    assert.match(stderr, /unknown_scene: \w/);
    assert.equal(status, 1);
  });
});

describe("load", { concurrency: true }, () => {
  test("a crowd in several rooms, with churn, loses nothing", async (t) => {
    const daemon = await startDaemon(t);
    const witness = await joinAsJson(t, daemon.socketUrl("room=main-4"));
    const report = await load(
      daemon.url,
      "--viewers 200 --rooms 4 --active 20 --churn 20 --seconds 2",
    );
    assertClean(report, 200);
    assert.ok(report.joins > 200 && report.input_latency_ms.samples > 0);
    assert.ok(witness.states.some(({ viewers }) => viewers > 50));
    assert.ok(witness.states.some(({ pointers }) => pointers.length === 5));
  });

  test("paced viewers are owed every frame, and get them", async (t) => {
    const daemon = await startDaemon(t, ["--pace", "8", "--idle-after", "100"]);
    const report = await load(daemon.url, "--viewers 20 --seconds 2");
    assertClean(report, 20);
    assert.deepEqual(report.pace, { 8: 20 });
  });

  test("input latency includes the network, both ways", async (t) => {
    const daemon = await startDaemon(t);
    const proxy = await startProxy(t, daemon.port, { delayMs: 100 });
    const report = await load(proxy.url, "--viewers 2 --active 2 --seconds 3");
    assertClean(report, 2);
    assert.ok(report.input_latency_ms.p50 >= 200);
  });

  test("active viewers repeat a script", async (t) => {
    const daemon = await startDaemon(t);
    const witness = await joinAsJson(t, daemon.socketUrl());
    const script = writeScript(t, [{ at: 0, type: "nudge", y: 1 }]);
    const flags = ["--viewers", "2", "--seconds", "60", "--script", script];
    const loading = start(meadowBot, ["load", daemon.url, "--grace", "30", ...flags]);
    t.after(() => loading.stop());
    const speed = (i) => witness.states[i].cloud.y - witness.states[i - 1].cloud.y;
    const kicks = () => witness.states.filter((_, i) => i > 1 && speed(i) - speed(i - 1) > 15);
    await until(() => kicks().length >= 2, "a second nudge");
    assert.match((await loading.stop()).stdout, /2 of 2 connected, 1 active.*passed/s);
  });

  test("slow readers are skipped ahead, which is no loss", async (t) => {
    const daemon = await startDaemon(t);
    const report = await load(daemon.url, "--viewers 10 --slow 4 --stall 2.5 --seconds 8");
    assertClean(report, 10);
    assert.ok(report.slow.resyncs > 0, JSON.stringify(report.slow));
  });

  test("refusals are counted by reason, and fail the run", async (t) => {
    const daemon = await startDaemon(t, ["--max-viewers", "5"]);
    const report = await load(daemon.url, "--viewers 8 --seconds 0.2");
    assert.deepEqual(report.refusals, { too_many_viewers: 3 });
    assert.deepEqual([report.status, report.connected, report.frames_lost], [1, 5, 0]);
  });
});
