// --state: the world outlives the process.

import assert from "node:assert/strict";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../support/chance.js";
import { meadowd, root, run, scratch, startDaemon, until } from "../support/daemon.js";
import { METRICS, readMetrics, untilMetric } from "../support/metrics.js";
import { recordingsIn, replayStates } from "../support/recordings.js";
import { joinAsJson } from "../support/viewer.js";

const CHECKPOINT = "meadow.main.checkpoint";

async function visit(t, folder, args = [], query = "") {
  const daemon = await startDaemon(t, [...args, "--state", folder]);
  return { daemon, viewer: await joinAsJson(t, daemon.socketUrl(query)) };
}

/** `finish` stops the daemon and gives all its states, of which a viewer may miss either end. */
async function recordedVisit(t, folder, args = []) {
  const recordings = scratch(t);
  const { daemon, viewer } = await visit(t, folder, [...args, "--record", recordings]);
  const finish = async () => {
    assert.equal((await daemon.stop()).status, 0);
    return replayStates(recordingsIn(recordings)[0]);
  };
  return { viewer, finish };
}

const checkpoints = (folder) => readdirSync(folder).filter((name) => name.includes("checkpoint"));

describe("state", { concurrency: 4 }, () => {
  test("after 50 SIGKILLs at random moments it starts every time, and never goes back", async (t) => {
    const folder = scratch(t);
    const random = seededRandom(6);
    let floor = 0;
    for (let round = 0; round < 50; round++) {
      // A checkpoint at every frame, so that many of the kills land in the middle of one.
      const { daemon, viewer } = await visit(t, folder, [
        "--checkpoint-every",
        "0.05",
        "--rate=60",
      ]);
      assert.ok(viewer.states[0].step >= floor, `round ${round}`);
      await sleep(150 * random());
      await daemon.stop("SIGKILL");
      assert.doesNotMatch(daemon.stderr, /error/);
      const path = join(folder, CHECKPOINT);
      const saved = existsSync(path) ? JSON.parse(readFileSync(path)).world.clock.step : 0;
      assert.ok(saved >= floor, `round ${round}`);
      floor = saved;
    }
    assert.ok(floor > 0);
  });

  test("a crash loses at most 6 s of world", async (t) => {
    const folder = scratch(t);
    const before = await visit(t, folder);
    const last = await before.viewer.nextState(({ time }) => time > 7, "7 s of world");
    await before.daemon.stop("SIGKILL");
    const { viewer } = await visit(t, folder);
    assert.ok(viewer.states[0].time >= last.time - 6);
  });

  test("a throw goes on across a restart", async (t) => {
    const folder = scratch(t);
    const before = await recordedVisit(t, folder);
    for (const [phase, x, at] of [
      ["down", 800, 0],
      ["move", 790, 20],
      ["up", 790, 30],
    ]) {
      before.viewer.send({ type: "pointer", phase, x, y: 300, t: at });
    }
    await before.viewer.nextState(({ cloud }) => cloud.x < 780, "the flight");
    const last = (await before.finish()).at(-1);

    const { viewer, finish } = await recordedVisit(t, folder);
    const flown = await viewer.nextState(({ cloud }) => cloud.x < last.cloud.x - 20, "more flight");
    const [first] = await finish();
    assert.deepEqual([first.step, first.fireflies], [last.step, last.fireflies]);
    assert.deepEqual([first.cloud, first.rhythms], [last.cloud, last.rhythms]);
    assert.equal(viewer.hellos[0].epoch, before.viewer.hellos[0].epoch + 1);
    assert.equal(flown.viewers, 1);
  });

  test("a changed scene keeps what still fits", async (t) => {
    const folder = scratch(t);
    const file = join(scratch(t), "glade.json");
    const save = (rhythms, cast) => writeFileSync(file, JSON.stringify({ rhythms, cast }));
    save({ breeze: { period: 7 }, old: { period: 1 } }, { fireflies: { count: 4 } });
    const before = await recordedVisit(t, folder, [file]);
    await before.viewer.nextState(({ step }) => step > 10);
    const last = (await before.finish()).at(-1);

    save({ fresh: { period: 3 }, breeze: { period: 9 } }, { fireflies: { count: 2 }, cloud: {} });
    const [first] = await (await recordedVisit(t, folder, [file])).finish();
    assert.deepEqual(first.rhythms.breeze, last.rhythms.breeze);
    assert.deepEqual(first.fireflies, last.fireflies.slice(0, 2));
    assert.equal(first.cloud.x, 800);
  });

  test("a damaged checkpoint is set aside, and never overwritten", async (t) => {
    const folder = scratch(t);
    await (await visit(t, folder)).daemon.stop();
    const good = readFileSync(join(folder, CHECKPOINT), "utf8");
    const damages = [good.replace('"epoch":1', '"epoch":2'), good.slice(0, 100), ""];
    for (const damaged of damages) {
      writeFileSync(join(folder, CHECKPOINT), damaged);
      const { daemon, viewer } = await visit(t, folder);
      assert.equal(viewer.hellos[0].epoch, 1);
      assert.match((await daemon.stop()).stderr, /error cannot open the checkpoint .* set aside/);
    }
    for (const [i, damaged] of damages.entries()) {
      assert.equal(readFileSync(join(folder, `${CHECKPOINT}.damaged-${i + 1}`), "utf8"), damaged);
    }
  });

  test("damage is found at the start, and not deleted with the old checkpoints", async (t) => {
    const folder = scratch(t);
    const path = join(folder, "meadow.attic.checkpoint");
    writeFileSync(path, "{");
    const daemon = await startDaemon(t, ["--state", folder, "--max-checkpoints=0"]);
    await until(() => /attic.* set aside/.test(daemon.stderr), "the complaint");
    await joinAsJson(t, daemon.socketUrl());
    await daemon.stop();
    assert.equal(readFileSync(`${path}.damaged-1`, "utf8"), "{");
  });

  test("a reload's epoch is saved at once, so that a crash cannot use it twice", async (t) => {
    const folder = scratch(t);
    const file = join(scratch(t), "meadow.json");
    writeFileSync(file, "{}");
    await visit(t, folder, [file, "--checkpoint-every=3600"]);
    writeFileSync(file, '{"name": "Changed"}');
    const path = join(folder, CHECKPOINT);
    await until(() => existsSync(path) && JSON.parse(readFileSync(path)).epoch === 2, "epoch 2");
  });

  test("a disk that takes no writes is reported once, and serving goes on", async (t) => {
    const folder = scratch(t);
    const daemon = await startDaemon(t, [...METRICS, "--state", folder, "--checkpoint-every=0.05"]);
    const obstacle = join(folder, `${CHECKPOINT}.new`);
    mkdirSync(obstacle);
    const viewer = await joinAsJson(t, daemon.socketUrl());
    const failures = async () =>
      (await readMetrics(daemon))['disk_failures_total{file="checkpoint"}'];
    await until(async () => (await failures()) >= 3, "three failures");
    await viewer.nextState();
    rmSync(obstacle, { recursive: true });
    await until(() => daemon.stderr.includes("writing works again"), "the recovery");
    assert.equal(daemon.stderr.match(/error cannot write/g).length, 1);
    assert.ok(existsSync(join(folder, CHECKPOINT)));
  });

  test("a disk that fills in mid-write leaves the last checkpoint whole", async (t) => {
    const folder = scratch(t);
    await (await visit(t, folder)).daemon.stop();
    const good = readFileSync(join(folder, CHECKPOINT));
    const daemon = await startDaemon(t, ["--state", folder], { limits: "-f 1" });
    const viewer = await joinAsJson(t, daemon.socketUrl());
    await until(() => daemon.stderr.includes("cannot write"), "the complaint");
    await viewer.nextState();
    const { status, stderr } = await daemon.stop();
    assert.match(stderr, /last checkpoints could not be written/);
    assert.equal(status, 1);
    assert.deepEqual(checkpoints(folder), [CHECKPOINT]);
    assert.deepEqual(readFileSync(join(folder, CHECKPOINT)), good);
  });

  test("two daemons cannot share a folder", async (t) => {
    const folder = join(scratch(t), "made", "as", "needed");
    await startDaemon(t, ["--state", folder]);
    const { status, stderr } = await run(meadowd, ["--state", folder, "--listen", "127.0.0.1:0"]);
    assert.equal(status, 1);
    assert.match(stderr, /in use by another meadowd/);
  });

  test("of the rooms that were freed, only the newest keep their checkpoints", async (t) => {
    const folder = scratch(t);
    const args = [...METRICS, "--state", folder, "--max-checkpoints=2", "--room-linger=0"];
    const daemon = await startDaemon(t, args);
    const epochs = [];
    for (const room of ["a", "b", "a", "c"]) {
      const viewer = await joinAsJson(t, daemon.socketUrl(`room=${room}`));
      epochs.push(viewer.hellos[0].epoch);
      viewer.send({ type: "pet" });
      viewer.socket.close();
      await untilMetric(daemon, "rooms", 0);
    }
    await daemon.stop();
    assert.deepEqual(epochs, [1, 1, 2, 1]);
    assert.deepEqual(checkpoints(folder), ["meadow.a.checkpoint", "meadow.c.checkpoint"]);
  });

  test("making space for a room never deletes that room's own checkpoint", async (t) => {
    const limits = ["--max-checkpoints=1", "--max-rooms=1", "--workers=1"];
    const daemon = await startDaemon(t, [...METRICS, "--state", scratch(t), ...limits]);
    const epochs = [];
    for (const room of ["a", "b", "a"]) {
      const viewer = await joinAsJson(t, daemon.socketUrl(`room=${room}`));
      epochs.push(viewer.hellos[0].epoch);
      viewer.send({ type: "pet" });
      viewer.socket.close();
      await untilMetric(daemon, "viewers", 0);
    }
    assert.deepEqual(epochs, [1, 1, 2]);
  });

  test("rooms in use at shutdown are all kept, within the folder's bound", async (t) => {
    const folder = scratch(t);
    const args = ["--state", folder, "--max-checkpoints=0", "--max-rooms=2"];
    const epochs = [];
    for (const rooms of ["ab", "ab", "cd"]) {
      const daemon = await startDaemon(t, args);
      for (const room of rooms) {
        epochs.push((await joinAsJson(t, daemon.socketUrl(`room=${room}`))).hellos[0].epoch);
      }
      await daemon.stop();
    }
    assert.deepEqual(epochs, [1, 1, 2, 2, 1, 1]);
    assert.deepEqual(checkpoints(folder), ["meadow.c.checkpoint", "meadow.d.checkpoint"]);
  });

  test("the stored checkpoint of format 1 opens whole", async (t) => {
    const samples = join(root, "tests/formats/1");
    const folder = scratch(t);
    cpSync(join(samples, "lake.main.checkpoint"), join(folder, "lake.main.checkpoint"));
    const [first] = await (await recordedVisit(t, folder, [join(samples, "lake.json")])).finish();
    const expected = JSON.parse(readFileSync(join(samples, "last-state.json"), "utf8"));
    const { viewers: _, pointers: __, events: ___, ...kept } = expected;
    for (const [key, value] of Object.entries(kept)) assert.deepEqual(first[key], value, key);
  });

  test("a stored checkpoint with marks, values, objects and visits opens whole", async (t) => {
    const samples = join(root, "tests/formats/2");
    const folder = scratch(t);
    cpSync(join(samples, "fair.main.checkpoint"), join(folder, "fair.main.checkpoint"));
    const args = [join(samples, "fair.json"), "--date", "2027-03-21T12:00:00Z"];
    const { viewer } = await visit(t, folder, args);
    const { garden, values, objects, visits } = await viewer.nextState(() => true);
    const flowerAt = (x) => ({ x, y: 832, kind: "flower", planted: 30092400 });
    assert.deepEqual(garden, [flowerAt(300), flowerAt(1200)]);
    assert.deepEqual([values.rings, objects.lamp.on, objects.ball.x], [7, true, 2.25390625]);
    assert.equal(visits.yesterday, 2);
  });
});
