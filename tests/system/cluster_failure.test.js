// Nodes and NATS that die, freeze, restart and lose messages.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  epochOf,
  flingCloud,
  GLADE,
  grabCloud,
  idOf,
  roomsOwned,
  startCluster,
  startNode,
  untilCount,
  untilHealth,
  untilOneWorld,
  visit,
} from "../support/cluster.js";
import { until } from "../support/daemon.js";
import { readMetrics, untilMetric } from "../support/metrics.js";
import { natsClient, startLossyNats, startNats } from "../support/nats.js";

const stepsOf = (viewer) => viewer.states.map((state) => state.step);
const neverGoesBack = (viewer) => stepsOf(viewer).every((step, i, all) => !i || step >= all[i - 1]);
const storedEpoch = async (client) => (await client.stored("room.glade.main"))?.readUInt32LE(10);

/** Asks a viewer's node for the room's clock, which browsers draw the breeze by. */
async function roomTime(viewer) {
  const t = performance.now();
  viewer.send({ type: "ping", t });
  return (await until(() => viewer.others.find((it) => it.t === t), "a pong")).time;
}

/** An owner, and a relay whose messages can be lost. */
async function startLossyPair(t) {
  const { nats, nodes, viewers } = await startCluster(t, 1);
  const lossy = await startLossyNats(t, nats);
  nodes.push(await startNode(t, lossy));
  viewers.push(await visit(t, nodes[1]));
  await untilCount(viewers, 2);
  return { lossy, nodes, viewers };
}

describe("a node that fails", { concurrency: 6 }, () => {
  it("is succeeded after SIGKILL, on the same connections, with viewers' settings", async (t) => {
    const { nodes, viewers } = await startCluster(t, 3);
    const [, calm, other] = viewers;
    calm.send({ type: "viewer", reduced_motion: true });
    await nodes[0].stop("SIGKILL");
    await untilOneWorld([calm, other], 1);
    await untilCount([calm, other], 2);
    assert.ok(neverGoesBack(calm) && neverGoesBack(other));
    assert.deepEqual((await roomsOwned(nodes.slice(1))).sort(), [0, 1]);

    // With reduced motion the cloud stays where it is put.
    const place = await grabCloud(calm, other);
    flingCloud(calm, place);
    const { step } = await other.nextState((state) => state.cloud.holder === null);
    const later = await other.nextState((state) => state.step > step + 20);
    assert.equal(later.cloud.x, place.x + 100);
  });

  it("gives no second world when it wakes past its lease, and its viewers rejoin", async (t) => {
    const { nats, nodes, viewers } = await startCluster(t, 3);
    const survivors = viewers.slice(1);
    nodes[0].child.kill("SIGSTOP");
    await untilOneWorld(survivors, 1);
    const succeededNs = process.hrtime.bigint();
    await untilCount(survivors, 2);
    const client = await natsClient(t, nats);
    client.subscribe("meadow.v1.room.glade.main.frames");
    const epoch = epochOf(survivors[0]);
    await until(async () => (await storedEpoch(client)) === epoch, "the new owner's checkpoint");

    nodes[0].child.kill("SIGCONT");
    await untilOneWorld(viewers, 1);
    await untilCount(viewers, 3);
    assert.equal(epochOf(viewers[0]), epoch);
    assert.equal(await storedEpoch(client), epoch);
    assert.ok(survivors.every(neverGoesBack));
    const metrics = await readMetrics(nodes[0]);
    assert.deepEqual([metrics.cluster_rooms_owned, metrics.cluster_leases_lost_total], [0, 1]);

    // It may have been frozen with frames on their way out, but it has made none since.
    const frames = client.messages.filter(({ subject }) => subject.endsWith(".frames"));
    const old = frames.filter(({ payload }) => payload.readUInt32LE(10) !== epoch);
    assert.ok(old.every(({ payload }) => payload.readBigUInt64LE(14) < succeededNs));
  });

  it("hands over a flying cloud at a clean shutdown, and frees its lease", async (t) => {
    const args = ["--checkpoint-every", "3600"];
    const { nats, nodes, viewers } = await startCluster(t, 2, { args });
    const client = await natsClient(t, nats);
    client.subscribe("meadow.v1.room.glade.main.frames");
    const place = await grabCloud(viewers[0], viewers[1]);
    flingCloud(viewers[0], place);
    await viewers[1].nextState((state) => state.cloud.x > place.x + 110);
    const { status, stderr } = await nodes[0].stop();
    assert.equal(status, 0, stderr);

    await untilOneWorld([viewers[1]], 1);
    const { cloud, viewers: count } = viewers[1].states.at(-1);
    assert.ok(cloud.x !== place.x && count === 1 && neverGoesBack(viewers[1]));
    assert.ok(client.messages.some(({ payload }) => payload.toString("latin1", 1, 2) === "V"));
  });

  it("takes its viewers out of the world when it vanishes, and brings them back", async (t) => {
    const { nodes, viewers } = await startCluster(t, 2);
    await grabCloud(viewers[1], viewers[0]);
    nodes[1].child.kill("SIGSTOP");
    const [alone] = await untilCount([viewers[0]], 1);
    assert.deepEqual([alone.cloud.holder, alone.pointers], [null, []]);
    nodes[1].child.kill("SIGCONT");
    await untilCount(viewers, 2);
  });

  it("leaves a checkpoint of several pieces for its successor", async (t) => {
    const scene = { ...GLADE, cast: { fireflies: { count: 2000 }, cloud: {} } };
    const nats = await startNats(t);
    const first = await startNode(t, nats, { scene, args: ["--rate", "10"] });
    const before = await visit(t, first);
    const { step } = await before.nextState((state) => state.step > 30);
    assert.equal((await first.stop()).status, 0, first.stderr);
    const head = await (await natsClient(t, nats)).stored("room.glade.main");
    assert.ok(head.readBigUInt64LE(22) > head.length, "the head does not hold it all");

    const after = await visit(t, await startNode(t, nats, { scene, args: ["--rate", "10"] }));
    assert.ok(after.states[0].step >= step && epochOf(after) === 2);
  });

  it("does not write over the checkpoint of a later owner", async (t) => {
    const { nats, nodes, viewers } = await startCluster(t, 1, {
      args: ["--checkpoint-every", "0.2"],
    });
    const client = await natsClient(t, nats);
    const later = await until(() => client.stored("room.glade.main"), "a checkpoint");
    later.writeUInt32LE(70, 10);
    await client.store("room.glade.main", later);
    await untilOneWorld(viewers, 70);
    assert.equal((await readMetrics(nodes[0])).cluster_takeovers_total, 2);
  });

  it("sets a damaged checkpoint aside, and starts afresh", async (t) => {
    const nats = await startNats(t);
    const node = await startNode(t, nats);
    const client = await natsClient(t, nats);
    await client.store("room.glade.main", "not a checkpoint");
    await untilCount([await visit(t, node)], 1);
    assert.match(node.stderr, /glade\/main: its checkpoint is set aside/);
    assert.equal(String(await client.stored("damaged.glade.main")), "not a checkpoint");
  });
});

describe("NATS that fails", { concurrency: 7 }, () => {
  it("is answered with a keyframe when it loses a frame", async (t) => {
    const { lossy, nodes, viewers } = await startLossyPair(t);
    lossy.loses = (subject) => subject.endsWith(".frames") && lossy.lost === 0;
    await untilMetric(nodes[1], "cluster_gaps_total", 1);
    await untilOneWorld(viewers);
    assert.equal(viewers[1].hellos.length, 1);
  });

  it("leaves no ghost, no missing viewer and no stuck hand when it loses batches", async (t) => {
    const { lossy, nodes, viewers } = await startLossyPair(t);
    const leavers = [await visit(t, nodes[1]), await visit(t, nodes[1])];
    await untilCount(viewers, 4);
    const place = await grabCloud(viewers[1], viewers[0]);

    const seen = [];
    lossy.loses = (subject, payload) => subject.endsWith(".inputs") && seen.push(payload);
    viewers[1].send({ type: "pointer", phase: "up", ...place, t: 500 });
    for (const leaver of leavers) leaver.socket.close();
    const newcomer = await visit(t, nodes[1]);
    const entry = (letter, viewer) =>
      Buffer.from([letter.charCodeAt(0), ...new Uint8Array(Uint32Array.of(idOf(viewer)).buffer)]);
    const entries = [
      entry("I", viewers[1]),
      entry("J", newcomer),
      ...leavers.map((it) => entry("L", it)),
    ];
    await until(() => entries.every((it) => Buffer.concat(seen).includes(it)), "all to be lost");
    lossy.loses = () => false;

    const [mended] = await untilCount([viewers[0]], 3);
    assert.equal(mended.cloud.holder, null);
    await grabCloud(newcomer, viewers[0]);
  });

  it("cannot disturb viewers with nonsense or with frames of an older epoch", async (t) => {
    const { nats, nodes, viewers } = await startCluster(t, 3);
    const client = await natsClient(t, nats);
    client.subscribe("meadow.v1.room.glade.main.frames");
    await until(() => client.messages.length >= 5, "frames");
    const old = client.messages.slice(0, 5);
    await nodes[0].stop();
    await untilOneWorld(viewers.slice(1), 1);

    for (const { subject, payload } of old) client.publish(subject, payload);
    for (const half of ["frames", "inputs"])
      client.publish(`meadow.v1.room.glade.main.${half}`, "?");
    for (const node of nodes.slice(1)) await untilMetric(node, "cluster_stale_packets_total", 5);
    await untilOneWorld(viewers.slice(1), 1);
    assert.ok((await readMetrics(nodes[1])).cluster_bad_packets_total >= 1);
    assert.ok(viewers.slice(1).every(neverGoesBack));
  });

  for (const losesStore of [false, true]) {
    it(`loses no viewer when it is killed, and comes back ${losesStore ? "without" : "with"} its store`, async (t) => {
      const { nats, nodes, viewers } = await startCluster(t, 3);
      await nats.stop("SIGKILL");
      await Promise.all(nodes.map((node) => untilHealth(node, "degraded")));
      await untilMetric(nodes[0], "cluster_rooms_owned", 0);
      const metrics = await readMetrics(nodes[1]);
      assert.deepEqual([metrics.cluster_degraded, metrics.nats_connected], [1, 0]);

      viewers.push(await visit(t, nodes[1]));
      const elsewhere = await visit(t, nodes[2], "room=new");
      assert.deepEqual([epochOf(viewers[3]), epochOf(elsewhere)], [1, 0]);
      const { step, time } = viewers[1].states.at(-1);
      await until(async () => (await roomTime(viewers[1])) > time + 1, "the clock to run on");

      await nats.restart({ losesStore });
      await Promise.all(nodes.map((node) => untilHealth(node, "ok")));
      await untilOneWorld(viewers, 1);
      await untilCount(viewers, 4);
      await untilOneWorld([elsewhere]);
      assert.ok(viewers[1].states.at(-1).step > step);
    });
  }

  it("gets epochs to rise even if it forgets all and a stranger takes the room", async (t) => {
    const { nats, nodes, viewers } = await startCluster(t, 3);
    await nodes[0].stop();
    await untilOneWorld(viewers.slice(1), 1);
    const keeper = (await roomsOwned(nodes.slice(1))).indexOf(0) + 1;
    nodes[keeper].child.kill("SIGSTOP");
    await nodes[3 - keeper].stop("SIGKILL");
    await nats.restart({ losesStore: true });
    const newcomer = await visit(t, await startNode(t, nats));
    assert.equal(epochOf(newcomer), 1);

    nodes[keeper].child.kill("SIGCONT");
    await untilOneWorld([viewers[keeper], newcomer], 2);
    await untilCount([viewers[keeper], newcomer], 2);
  });

  it("may be frozen, or away when a node starts", async (t) => {
    const { nats, nodes, viewers } = await startCluster(t, 1);
    nats.running.child.kill("SIGSTOP");
    nodes.push(await startNode(t, nats));
    await Promise.all(nodes.map((node) => untilHealth(node, "degraded")));
    assert.match(nodes[1].stderr, /cannot reach NATS at 127\.0\.0\.1:\d+: no answer/);
    viewers.push(await visit(t, nodes[1]));
    assert.equal(epochOf(viewers[1]), 0);

    nats.running.child.kill("SIGCONT");
    await untilOneWorld(viewers, 1);
    await untilCount(viewers, 2);
    await grabCloud(viewers[1], viewers[0]);
  });
});
