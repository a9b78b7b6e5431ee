// Many rooms at once: the threads that step them, a scene that changes under them, and the frames
// that a worker passes on without decoding.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import WebSocket from "ws";
import { startNode } from "../support/cluster.js";
import { meadowd, outputOf, scratch, scratchFile, startDaemon, until } from "../support/daemon.js";
import { METRICS, readMetrics, untilMetric } from "../support/metrics.js";
import { startNats } from "../support/nats.js";
import { recordingsIn, replayStates } from "../support/recordings.js";
import { joinAsJson } from "../support/viewer.js";

const ROOMS_FOR_THREE_THREADS = 96;

const glade = (count) => JSON.stringify({ cast: { cloud: {}, fireflies: { count } } });

function fill(t, daemon, count) {
  const enter = (_, n) => joinAsJson(t, daemon.socketUrl(`room=r${n}`));
  return Promise.all(Array.from({ length: count }, enter));
}

/** Rooms of one seed that nobody touches are alike at every step, whichever thread took it. */
async function assertAlike(viewers) {
  await Promise.all(viewers.map((viewer) => viewer.nextState(({ step }) => step >= 30)));
  const seen = new Map();
  for (const { step, fireflies } of viewers.flatMap(({ states }) => states)) {
    assert.deepEqual(fireflies, seen.get(step) ?? fireflies, `step ${step}`);
    seen.set(step, fireflies);
  }
}

async function assertAllTakeAnEdit(file, viewers) {
  writeFileSync(file, glade(4));
  const hasIt = ({ fireflies }) => fireflies.length === 4;
  await Promise.all(viewers.map((viewer) => viewer.nextState(hasIt, "the new scene")));
  for (const { hellos } of viewers) assert.equal(hellos.at(-1).epoch, hellos.at(-2).epoch + 1);
}

describe("many rooms", { concurrency: 2 }, () => {
  const flags = ["--seed=1", "--step-threads=3", "--max-json-viewers=200"];

  test("are stepped alike on several threads, recorded, and all take an edit", async (t) => {
    const [file, folder] = [scratchFile(t, "glade.json", glade(3)), scratch(t)];
    const daemon = await startDaemon(t, [file, ...flags, ...METRICS, "--record", folder]);
    await (await joinAsJson(t, daemon.socketUrl())).nextState();
    assert.equal((await readMetrics(daemon)).step_threads, 1);
    const viewers = await fill(t, daemon, ROOMS_FOR_THREE_THREADS);
    await untilMetric(daemon, "step_threads", 3);
    await assertAlike(viewers);
    await assertAllTakeAnEdit(file, viewers);
    assert.equal((await daemon.stop()).status, 0);
    for (const path of recordingsIn(folder).filter((_, n) => n % 24 === 0)) {
      await outputOf(meadowd, ["replay", path, "--verify"]);
    }
  });

  test("and so are those that a cluster's node owns", async (t) => {
    const node = await startNode(t, await startNats(t), {
      scene: JSON.parse(glade(3)),
      args: flags,
    });
    const viewers = await fill(t, node, ROOMS_FOR_THREE_THREADS);
    await untilMetric(node, "step_threads", 3);
    await assertAlike(viewers);
    await assertAllTakeAnEdit(node.file, viewers);
  });

  test("a late viewer gets the room's true state, after frames that nobody decoded", async (t) => {
    const [file, folder] = [scratchFile(t, "swarm.json", glade(2000)), scratch(t)];
    const daemon = await startDaemon(t, [file, "--workers=1", "--record", folder]);
    const first = new WebSocket(daemon.socketUrl(), "meadow.v1");
    t.after(() => first.terminate());
    await once(first, "open");
    let bytes = 0;
    first.on("message", (message) => (bytes += message[0] > 2 ? message.length : 0));
    await until(() => bytes > 40_000, "more deltas than come between two snapshots");
    const { states } = await joinAsJson(t, daemon.socketUrl());
    await daemon.stop();
    const recorded = await replayStates(recordingsIn(folder)[0]);
    assert.deepEqual(
      states[0],
      recorded.find(({ step }) => step === states[0].step),
    );
  });
});
