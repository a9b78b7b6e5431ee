// What visitors leave is never lost, and what they do not change is not written.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { epochOf, startNode, untilOneWorld, visit } from "../support/cluster.js";
import { meadowd, outputOf, scratch, scratchFile, startDaemon, until } from "../support/daemon.js";
import { marksOf, PLOT, plant, roomsIn } from "../support/garden.js";
import { METRICS, untilMetric } from "../support/metrics.js";
import { natsClient, startNats } from "../support/nats.js";
import { recordingsIn } from "../support/recordings.js";

const NEVER = "--checkpoint-every=3600";
const FULL = /warning the store is full.* plot\/late, refuse marks/;

const startPlot = (t, args) =>
  startDaemon(t, [scratchFile(t, "plot.json", JSON.stringify(PLOT)), ...METRICS, ...args]);
const startPlotNode = (t, nats, args = []) =>
  startNode(t, nats, { scene: PLOT, name: "plot", args });

/** Visits a room for a moment, and returns what `act` gives. */
async function pass(t, daemon, room, act = () => {}) {
  const viewer = await visit(t, daemon, `room=${room}`);
  const result = await act(viewer);
  viewer.socket.close();
  await until(() => viewer.closed, "the close");
  return result;
}

const pet = (viewer) => viewer.send({ type: "pet" });

/** Ten quiet rooms, once each has lived through several turns to be saved. */
async function watchQuietRooms(t, daemon) {
  const viewers = await Promise.all([..."0123456789"].map((it) => visit(t, daemon, `room=${it}`)));
  await Promise.all(viewers.map((it) => it.nextState(({ time }) => time > 5.5, "a visit")));
  return viewers;
}

describe("marks on one machine", { concurrency: 4 }, () => {
  it("survive SIGKILL a second after they are seen, 50 times out of 50", async (t) => {
    const survive = async () => {
      const args = ["--state", scratch(t), NEVER];
      for (let marks = 0; marks <= 10; marks++) {
        const daemon = await startPlot(t, args);
        const viewer = await visit(t, daemon, "room=far");
        assert.equal(marksOf(viewer), marks);
        assert.equal(await plant(viewer, 200 + 100 * marks), "planted");
        await sleep(marks < 10 ? 1000 : 0);
        await daemon.stop("SIGKILL");
      }
    };
    await Promise.all(Array.from({ length: 5 }, survive));
  });

  it("outlast any number of other rooms, as main does, and a newcomer's is refused", async (t) => {
    const [folder, recordings] = [scratch(t), scratch(t)];
    const args = ["--state", folder, "--max-checkpoints=2", "--max-rooms=1", "--workers=1"];
    const first = await startPlot(t, args);
    await pass(t, first, "main");
    for (const room of ["a", "b"]) {
      assert.equal(await pass(t, first, room, plant), "planted");
      await until(() => roomsIn(folder).includes(room), "its checkpoint");
      await untilMetric(first, "viewers", 0);
    }
    await first.stop();

    const daemon = await startPlot(t, [...args, "--record", recordings]);
    assert.equal(await pass(t, daemon, "late", plant), "no_storage");
    await until(() => FULL.test(daemon.stderr), "the warning");
    for (const room of "cdefg") await pass(t, daemon, room, pet);
    assert.equal(await pass(t, daemon, "b", marksOf), 1);
    assert.equal(await pass(t, daemon, "main", (viewer) => plant(viewer)), "planted");
    await daemon.stop();
    assert.deepEqual(roomsIn(folder), ["a", "b", "main"]);
    const refusal = recordingsIn(recordings).find((path) => path.includes(".late."));
    await outputOf(meadowd, ["replay", refusal, "--verify"]);
  });

  it("give up their place when they have withered", async (t) => {
    const args = ["--state", scratch(t), "--max-checkpoints=1", "--room-linger=0"];
    const answers = [];
    for (const [room, day] of [
      ["a", "03-01"],
      ["b", "03-29"],
      ["c", "04-02"],
    ]) {
      const daemon = await startPlot(t, [...args, `--date=2027-${day}`]);
      answers.push(await pass(t, daemon, room, plant));
      await daemon.stop();
    }
    assert.deepEqual(answers, ["planted", "no_storage", "planted"]);
  });

  it("stay for as long as the daemon runs, when it has no folder", async (t) => {
    const daemon = await startPlot(t, ["--room-linger=0"]);
    await pass(t, daemon, "a", plant);
    await untilMetric(daemon, "rooms", 0);
    assert.equal(await pass(t, daemon, "a", marksOf), 1);
  });

  it("wait in memory while the disk fails, and new ones are refused meanwhile", async (t) => {
    const folder = scratch(t);
    const daemon = await startPlot(t, ["--state", folder, "--room-linger=0", NEVER]);
    const obstacle = join(folder, "plot.a.checkpoint.new");
    mkdirSync(obstacle);
    assert.equal(await pass(t, daemon, "a", plant), "planted");
    await until(() => daemon.stderr.includes("cannot write"), "the complaint");
    assert.equal(await pass(t, daemon, "a", plant), "no_storage");
    rmSync(obstacle, { recursive: true });
    await untilMetric(daemon, "rooms", 0);
    assert.equal(await pass(t, daemon, "a", marksOf), 1);
  });

  it("come back from a copy of the folder that was made while the daemon ran", async (t) => {
    const [folder, copy] = [scratch(t), scratch(t)];
    await pass(t, await startPlot(t, ["--state", folder]), "a", plant);
    await until(() => roomsIn(folder).includes("a"), "its checkpoint");
    cpSync(folder, copy, { recursive: true });
    assert.equal(await pass(t, await startPlot(t, ["--state", copy]), "a", marksOf), 1);
  });
});

describe("rooms that nobody changes", { concurrency: 3 }, () => {
  it("store nothing for a passing visit", async (t) => {
    const folder = scratch(t);
    const daemon = await startPlot(t, ["--state", folder, "--max-rooms=3"]);
    const hover = (viewer) => viewer.send({ type: "pointer", phase: "move", x: 9, y: 9 });
    for (const room of "abcdef") await pass(t, daemon, room, hover);
    await untilMetric(daemon, "viewers", 0);
    await daemon.stop();
    assert.deepEqual(roomsIn(folder), []);
  });

  it("are not written among many, and keep their visits and clocks at a stop", async (t) => {
    const folder = scratch(t);
    const args = ["--state", folder, "--checkpoint-every=2"];
    const daemon = await startPlot(t, args);
    const [quiet, busy] = await watchQuietRooms(t, daemon);
    pet(busy);
    await until(() => existsSync(join(folder, "plot.1.checkpoint")), "the busy room's checkpoint");
    assert.deepEqual(roomsIn(folder), ["1"]);

    const { step } = quiet.states.at(-1);
    await daemon.stop();
    const [after] = (await visit(t, await startPlot(t, args), "room=0")).states;
    assert.ok(after.step >= step);
    assert.equal(after.visits.today + after.visits.yesterday, 1);
  });

  it("leave a place for main when all the others are full", async (t) => {
    for (const daemon of [
      await startPlot(t, ["--max-rooms=1"]),
      await startPlotNode(t, await startNats(t), ["--max-rooms=1"]),
    ]) {
      await visit(t, daemon, "room=a");
      assert.equal((await visit(t, daemon)).closed, null);
      assert.match((await visit(t, daemon, "room=b")).closed.reason, /^too_many_rooms/);
    }
  });
});

describe("marks in a cluster", { concurrency: 4 }, () => {
  it("survive a change of owner, and quiet rooms keep their clocks unsaved", async (t) => {
    const nats = await startNats(t);
    const args = [NEVER, "--no-balancing"];
    const [owner, heir] = await Promise.all([0, 1].map(() => startPlotNode(t, nats, args)));
    await watchQuietRooms(t, owner);
    const [quiet, gardener] = [await visit(t, heir, "room=0"), await visit(t, heir, "room=1")];
    assert.equal(await plant(gardener), "planted");
    await sleep(1000);
    await owner.stop("SIGKILL");
    assert.equal(await (await natsClient(t, nats)).stored("room.plot.0"), null);

    await Promise.all([quiet, gardener].map((it) => untilOneWorld([it], 1)));
    assert.equal(marksOf(gardener), 1);
    assert.ok(quiet.states.every(({ step }, i, all) => !i || step >= all[i - 1].step));
  });

  it("are counted over all nodes, and outlast the rooms that are dropped", async (t) => {
    const nats = await startNats(t);
    const client = await natsClient(t, nats);
    const args = (day) => ["--max-checkpoints=1", "--room-linger=0", `--date=2027-${day}`];
    const early = await startPlotNode(t, nats, args("03-01"));
    for (const room of ["main", "played"]) await pass(t, early, room, pet);
    await pass(t, early, "passed");
    await untilMetric(early, "rooms", 0);
    assert.equal(await client.stored("room.plot.passed"), null);
    assert.ok(await client.stored("room.plot.played"));

    const nodes = await Promise.all([0, 1].map(() => startPlotNode(t, nats, args("03-20"))));
    assert.equal(await pass(t, nodes[0], "a", plant), "planted");
    await untilMetric(nodes[1], "rooms_kept", 1);
    assert.equal(await pass(t, nodes[1], "late", plant), "no_storage");
    await until(() => FULL.test(nodes[1].stderr), "the warning");

    const later = await startPlotNode(t, nats, args("04-10"));
    await until(async () => !(await client.stored("room.plot.played")), "the old room to go");
    assert.equal(await pass(t, later, "a", marksOf), 1);
    assert.ok((await pass(t, later, "main", epochOf)) > 1);
  });

  it("are safe in a bucket that version 1.0 made, which NATS would thin out", async (t) => {
    const nats = await startNats(t);
    const client = await natsClient(t, nats);
    const name = "KV_meadow-checkpoints";
    const made = {
      name,
      subjects: ["$KV.meadow-checkpoints.>"],
      max_msgs_per_subject: 1,
      max_age: 30 * 86400e9,
      max_msgs: 100_000,
      allow_rollup_hdrs: true,
      deny_delete: true,
    };
    const before = await client.request(`$JS.API.STREAM.CREATE.${name}`, JSON.stringify(made));
    await pass(t, await startPlotNode(t, nats), "a", plant);
    const { config } = await client.request(`$JS.API.STREAM.INFO.${name}`);
    assert.deepEqual(config, { ...before.config, max_age: 0, max_msgs: -1 });
  });

  it("come back from a copy of the store of a NATS server that was stopped", async (t) => {
    const nats = await startNats(t);
    const node = await startPlotNode(t, nats, ["--room-linger=0"]);
    await pass(t, node, "a", plant);
    await untilMetric(node, "rooms", 0);
    await nats.stop("SIGINT");
    const copy = scratch(t);
    cpSync(nats.store, copy, { recursive: true });
    rmSync(nats.store, { recursive: true });
    await node.stop();

    cpSync(copy, nats.store, { recursive: true });
    await nats.restart();
    assert.equal(await pass(t, await startPlotNode(t, nats), "a", marksOf), 1);
  });
});
