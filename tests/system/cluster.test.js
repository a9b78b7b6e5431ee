// Several nodes on a real nats-server, while nothing fails.

import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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
  untilOneWorld,
  visit,
} from "../support/cluster.js";
import { meadowd, run, scratch, until } from "../support/daemon.js";
import { readMetrics, untilMetric } from "../support/metrics.js";
import { natsClient, startNats } from "../support/nats.js";
import { join as joinRaw, knock } from "../support/raw.js";

const sceneOf = async (node, viewer) => (await fetch(node.url + viewer.hellos.at(-1).scene)).text();

describe("a cluster", { concurrency: 4 }, () => {
  it("gives viewers on three nodes the same checksum at the same step", async (t) => {
    const { nodes, viewers } = await startCluster(t, 3);
    const binary = await Promise.all(nodes.map((node) => joinRaw(t, node)));
    const checked = (viewer) => viewer.frames.filter((frame) => frame.checksum !== undefined);
    const at = (step) => binary.map((it) => checked(it).find((frame) => frame.step === step));
    const common = () =>
      checked(binary[0])
        .map(({ step }) => at(step))
        .filter((all) => all.every(Boolean));
    await until(() => common().length >= 2, "two checksums that all have seen");
    for (const all of common()) assert.equal(new Set(all.map((it) => it.checksum)).size, 1);

    await untilOneWorld(viewers);
    await untilCount(viewers, 6);
    assert.equal(new Set(viewers.map(idOf)).size, 3);
    assert.deepEqual(await roomsOwned(nodes), [1, 0, 0]);
  });

  it("shows a pointer, a hold and a throw on one node to the others", async (t) => {
    const { viewers } = await startCluster(t, 3);
    const [first, thrower, tilter] = viewers;
    const place = await grabCloud(thrower, tilter);
    await first.nextState((state) => state.pointers.some((it) => it.viewer === idOf(thrower)));

    flingCloud(thrower, place);
    const throwSeenBy = (viewer) =>
      viewer.states.flatMap((state) => state.events).find((event) => event.kind === "throw");
    await until(() => viewers.every(throwSeenBy), "the throw");
    assert.ok(throwSeenBy(first).vx > 500);
    assert.deepEqual(throwSeenBy(tilter), throwSeenBy(first));
  });

  it("slides the cloud by a tilt on a relay", async (t) => {
    const { viewers } = await startCluster(t, 2);
    const { x } = viewers[0].states.at(-1).cloud;
    viewers[1].send({ type: "tilt", beta: 40, gamma: 0, angle: 0 });
    const tilt = () => viewers[1].send({ type: "tilt", beta: 40, gamma: -35, angle: 0 });
    const tilting = setInterval(tilt, 50);
    t.after(() => clearInterval(tilting));
    await viewers[0].nextState((state) => state.cloud.x < x - 100, "the cloud to slide");
  });

  it("sends nothing about idle viewers once they have joined", async (t) => {
    const { nats, nodes, viewers } = await startCluster(t, 2);
    await Promise.all(Array.from({ length: 30 }, () => joinRaw(t, nodes[1])));
    await untilCount(viewers, 32);
    const client = await natsClient(t, nats);
    client.subscribe("meadow.v1.room.glade.main.inputs");
    await until(() => client.messages.length >= 3, "three batches");
    const HEADER_BYTES = 34;
    for (const { payload } of client.messages) assert.equal(payload.length, HEADER_BYTES);
  });

  it("keeps a room for the other nodes when the owner's own viewers have gone", async (t) => {
    const { nodes, viewers } = await startCluster(t, 2, { args: ["--room-linger", "0"] });
    viewers[0].socket.close();
    await untilCount([viewers[1]], 1);
    await untilOneWorld([viewers[1]]);
    assert.deepEqual([await roomsOwned(nodes), viewers[1].hellos.length], [[1, 0], 1]);

    const { step } = viewers[1].states.at(-1);
    viewers[1].socket.close();
    await Promise.all(nodes.map((node) => untilMetric(node, "rooms", 0)));
    const back = await visit(t, nodes[1]);
    assert.ok(back.states[0].step >= step && epochOf(back) > epochOf(viewers[1]));
  });

  it("hands over a room without viewers of its own to stay within --max-rooms", async (t) => {
    const { nodes, viewers } = await startCluster(t, 2, { args: ["--max-rooms", "1"] });
    const refused = await knock(t, nodes[0], { query: "room=other" });
    assert.equal((await refused.closing())[1], "too_many_rooms");

    viewers[0].socket.close();
    await untilCount([viewers[1]], 1);
    await untilCount([await visit(t, nodes[0], "room=other")], 1);
    await untilOneWorld([viewers[1]], 1);
    assert.deepEqual(await roomsOwned(nodes), [1, 1]);
  });

  it("says that copies of a scene differ, and serves the owner's, reloads included", async (t) => {
    const nats = await startNats(t);
    const name = "a glade.é";
    const owner = await startNode(t, nats, { name, scene: { ...GLADE, name: "Owner's" } });
    const relay = await startNode(t, nats, { name, scene: { ...GLADE, name: "Relay's" } });
    const viewers = [await visit(t, owner), await visit(t, relay)];
    assert.equal(JSON.parse(await sceneOf(relay, viewers[1])).name, "Owner's");
    await until(() => relay.stderr.includes("scene a glade.é differs between nodes"), "a warning");
    assert.equal((await readMetrics(relay)).cluster_scenes_differing, 1);

    writeFileSync(owner.file, JSON.stringify({ ...GLADE, name: "Edited" }));
    owner.child.kill("SIGHUP");
    await untilOneWorld(viewers, 1);
    assert.equal(JSON.parse(await sceneOf(relay, viewers[1])).name, "Edited");
    await untilCount(viewers, 2);
  });

  it("carries a scene of over a megabyte to a node that lacks it", async (t) => {
    const nats = await startNats(t);
    const parts = Array.from({ length: 12_000 }, (_, i) => ({
      name: `p${i}`,
      position: [i / 99, 0, 0],
    }));
    const owner = await startNode(t, nats, { scene: { ...GLADE, parts } });
    const relay = await startNode(t, nats);
    const viewers = [await visit(t, owner), await visit(t, relay)];
    await untilOneWorld(viewers);
    const scene = await sceneOf(relay, viewers[1]);
    assert.ok(scene.length > 2 ** 20);
    assert.ok(scene === (await sceneOf(owner, viewers[0])));
  });

  it("keeps clusters with different prefixes apart", async (t) => {
    const { nats, nodes, viewers } = await startCluster(t, 1);
    const stranger = await startNode(t, nats, { args: ["--nats-prefix", "other"] });
    await untilCount([await visit(t, stranger), viewers[0]], 1);
    assert.deepEqual(await roomsOwned([nodes[0], stranger]), [1, 1]);
  });

  it("records on the owner, other nodes' viewers included, and leaves --state alone", async (t) => {
    const [record, state] = [scratch(t), scratch(t)];
    const nats = await startNats(t);
    const owner = await startNode(t, nats, { args: ["--record", record, "--state", state] });
    const viewers = [await visit(t, owner), await visit(t, await startNode(t, nats))];
    await grabCloud(viewers[1], viewers[0]);
    const { status, stderr } = await owner.stop();
    assert.equal(status, 0, stderr);
    assert.match(stderr, /--state is not used with --nats/);
    assert.deepEqual(readdirSync(state), []);

    const file = join(
      record,
      readdirSync(record).find((name) => name.endsWith(".recording")),
    );
    assert.equal((await run(meadowd, ["replay", file, "--verify"])).status, 0);
    assert.ok(
      (await run(meadowd, ["replay", file])).stdout.includes(`"holder":${idOf(viewers[1])}`),
    );
  });
});
