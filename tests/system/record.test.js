// --record, and `meadowd replay`.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { meadowd, root, run, scratch, scratchFile, startDaemon, until } from "../support/daemon.js";
import { recordingsIn, replayStates } from "../support/recordings.js";
import { joinAsJson } from "../support/viewer.js";

const SAMPLES = join(root, "tests/formats/1");
const SAMPLES_2 = join(root, "tests/formats/2");

/** Records two viewers, a throw and a reload. */
async function record(t) {
  const folder = scratch(t);
  const file = join(scratch(t), "glade.json");
  const save = (count) =>
    writeFileSync(file, `{"cast": {"cloud": {}, "fireflies": {"count": ${count}}}}`);
  save(3);
  const daemon = await startDaemon(t, [file, "--record", folder]);
  const viewer = await joinAsJson(t, daemon.socketUrl());
  const other = await joinAsJson(t, daemon.socketUrl());
  other.send({ type: "pointer", phase: "down", x: 800, y: 300, t: 0 });
  other.send({ type: "pointer", phase: "move", x: 777, y: 300, t: 20 });
  await viewer.nextState(({ cloud }) => cloud.x === 777, "the drag");
  save(4);
  await viewer.nextState(({ fireflies }) => fireflies.length === 4, "the reload");
  other.send({ type: "pointer", phase: "up", x: 777, y: 300, t: 30 });
  other.socket.close();
  await viewer.nextState(({ cloud, viewers }) => cloud.x < 700 && viewers === 1, "the flight");
  await daemon.stop();
  const [path] = recordingsIn(folder);
  return { path, seen: viewer.states, states: await replayStates(path) };
}

/** A viewer's keyframe may stand for a frame, and then lacks its events. */
function assertAllRecorded(seen, states) {
  const text = ({ events: _, ...state }) => JSON.stringify(state);
  const recorded = new Set(states.map(text));
  for (const state of seen) assert.ok(recorded.has(text(state)), `step ${state.step}`);
}

function altered(t, bytes) {
  return scratchFile(t, "altered.recording", bytes);
}

describe("record", { concurrency: 4 }, () => {
  test("a replay prints what viewers saw, and verifies from the inputs", async (t) => {
    const { path, seen, states } = await record(t);
    assertAllRecorded(seen, states);
    const { status, stdout } = await run(meadowd, ["replay", path, "--verify"]);
    assert.equal(status, 0);
    assert.match(stdout, new RegExp(`verified: .* ${states.length} frames`));
  });

  test("verifying finds an altered input, and refuses another simulation", async (t) => {
    const { path, states } = await record(t);
    const bytes = readFileSync(path);
    const moved = Buffer.from(bytes);
    moved[moved.indexOf(Buffer.from([1, 1, (777 * 8) & 255, (777 * 8) >> 8])) + 3]--;
    const other = bytes.toString("latin1").replace(/"simulation":\d/, '"simulation":0');
    const cases = [
      [moved, /differs from the recording at step \d+/],
      [Buffer.from(other, "latin1"), /played but not verified/],
    ];
    for (const [changed, message] of cases) {
      const file = altered(t, changed);
      const { status, stderr } = await run(meadowd, ["replay", file, "--verify"]);
      assert.equal(status, 1);
      assert.match(stderr, message);
      assert.deepEqual(await replayStates(file), states);
    }
  });

  test("a recording that was cut short plays and verifies up to the cut", async (t) => {
    const { path, states } = await record(t);
    const cut = altered(t, readFileSync(path).subarray(0, -12));
    assert.deepEqual(await replayStates(cut), states.slice(0, -1));
    const { status, stderr } = await run(meadowd, ["replay", cut, "--verify"]);
    assert.equal(status, 0);
    assert.match(stderr, /warning: it is cut short after step/);
  });

  test("what is no recording, or a newer one, is refused by name", async (t) => {
    const cases = [
      ["{}", /not a Meadow recording/],
      ["meadow recording\n\x03\0\0\0", /newer release/],
      ["meadow recording\n\x01\0\0\0A", /cut short before its first frame/],
    ];
    for (const [bytes, message] of cases) {
      const { status, stderr } = await run(meadowd, ["replay", altered(t, bytes)]);
      assert.equal(status, 1);
      assert.match(stderr, message);
    }
  });

  test("--listen shows it to viewers, with its scenes, and starts over at the end", async (t) => {
    const { path, states } = await record(t);
    const daemon = await startDaemon(t, ["replay", path]);
    const viewer = await joinAsJson(t, daemon.socketUrl());
    const scene = await (await fetch(new URL(viewer.hellos[0].scene, daemon.url))).json();
    assert.equal(scene.cast.fireflies.count, 3);
    await until(() => viewer.hellos.length >= 3, "a second showing");
    assert.equal(viewer.hellos[2].scene, viewer.hellos[0].scene);
    assertAllRecorded(viewer.states, states);
  });

  test("recording stops at its bound, across restarts too, and serving goes on", async (t) => {
    const folder = scratch(t);
    const file = join(scratch(t), "swarm.json");
    writeFileSync(file, '{"cast": {"fireflies": {"count": 500}}}');
    const size = () =>
      readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
    const probe = await startDaemon(t, [file, "--record", folder]);
    await joinAsJson(t, probe.socketUrl());
    await probe.stop();

    const bound = 2 * size() + 3000;
    for (let round = 0; round < 2; round++) {
      const daemon = await startDaemon(t, [
        file,
        "--record",
        folder,
        `--max-record-bytes=${bound}`,
      ]);
      const viewer = await joinAsJson(t, daemon.socketUrl());
      await until(() => daemon.stderr.includes("recording has stopped"), "the bound");
      await viewer.nextState();
      await daemon.stop();
    }
    assert.ok(size() <= bound);
    assert.equal(recordingsIn(folder).length, 2);
    for (const path of recordingsIn(folder)) assert.ok((await replayStates(path)).length > 0);
  });

  test("with no room for even a signature, no file is begun", async (t) => {
    const folder = scratch(t);
    const daemon = await startDaemon(t, ["--record", folder, "--max-record-bytes=5"]);
    await joinAsJson(t, daemon.socketUrl());
    assert.match((await daemon.stop()).stderr, /recording has stopped/);
    assert.deepEqual(recordingsIn(folder), []);
  });

  test("a large scene is stored once, and again if it is moved away", async (t) => {
    const folder = scratch(t);
    const parts = Array.from({ length: 2000 }, (_, x) => ({ shape: "box", position: [x, 0, -9] }));
    const file = scratchFile(t, "large.json", JSON.stringify({ parts }));
    const daemon = await startDaemon(t, [file, "--record", folder]);
    const enter = (room) => joinAsJson(t, daemon.socketUrl(`room=${room}`));
    const scenes = () => readdirSync(folder).filter((name) => name.endsWith(".recorded-scene"));
    await Promise.all(["a", "b"].map(enter));
    await until(() => recordingsIn(folder).length === 2, "the recordings");
    assert.equal(scenes().length, 1);
    const scene = join(folder, scenes()[0]);
    rmSync(scene);
    await enter("c");
    await daemon.stop();
    for (const path of recordingsIn(folder)) {
      assert.ok(statSync(path).size < statSync(scene).size / 2);
      assert.equal((await run(meadowd, ["replay", path, "--verify"])).status, 0);
    }
    const replay = await startDaemon(t, ["replay", recordingsIn(folder)[0]]);
    const { hellos } = await joinAsJson(t, replay.socketUrl());
    const shown = await (await fetch(new URL(hellos[0].scene, replay.url))).json();
    assert.equal(shown.parts.length, parts.length);
  });

  test("a recording names a scene's file that is missing or changed, and reads no other", async (t) => {
    const bytes = readFileSync(join(SAMPLES_2, "glade.recording"), "latin1");
    const name = readdirSync(SAMPLES_2).find((each) => each.endsWith(".recorded-scene"));
    const complaint = async (recorded, scene) => {
      const path = altered(t, Buffer.from(recorded, "latin1"));
      if (scene) writeFileSync(join(path, "..", name), scene);
      const { status, stderr } = await run(meadowd, ["replay", path]);
      assert.equal(status, 1);
      return stderr;
    };
    assert.match(await complaint(bytes), new RegExp(`needs its scene, .*${name}: .*No such file`));
    assert.match(await complaint(bytes, "{}"), new RegExp(`${name}: it has been changed`));
    assert.match(await complaint(bytes.replace(name, `../${name.slice(3)}`)), /impossible name/);
  });

  test("the stored recording of format 2 plays whole", async () => {
    const states = await replayStates(join(SAMPLES_2, "glade.recording"));
    const last = JSON.parse(readFileSync(join(SAMPLES_2, "last-state.json"), "utf8"));
    assert.deepEqual(states.at(-1), last);
    assert.notEqual(states[0].fireflies.length, last.fireflies.length);
  });

  test("the stored recording of format 1 plays whole", async () => {
    const states = await replayStates(join(SAMPLES, "lake.recording"));
    assert.deepEqual(
      states.at(-1),
      JSON.parse(readFileSync(join(SAMPLES, "last-state.json"), "utf8")),
    );
    assert.ok(states.some(({ events }) => events.some(({ kind }) => kind === "throw")));
  });
});
