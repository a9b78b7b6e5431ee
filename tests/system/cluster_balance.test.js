// A node that owns more than its share of the rooms hands some over, and nothing is lost on the way.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { ADMIN, ask } from "../support/api.js";
import { epochOf, roomsOwned, startNode, untilOneWorld, visit } from "../support/cluster.js";
import { until } from "../support/daemon.js";
import { PLOT, plant } from "../support/garden.js";
import { readMetrics } from "../support/metrics.js";
import { natsClient, startLossyNats, startNats } from "../support/nats.js";

const PACKET_HEADER_BYTES = 34;
const typeOf = (payload) => payload.toString("latin1", 1, 2);
const isTransfer = (_, payload) => typeOf(payload) === "T";
const hasEntries = ({ payload }) => typeOf(payload) === "B" && payload.length > PACKET_HEADER_BYTES;

const startPlotNode = (t, nats, args = [], scene = PLOT) =>
  startNode(t, nats, { scene, name: "plot", args: [...ADMIN, ...args] });
const namesOf = (count) => Array.from({ length: count }, (_, i) => `r${i}`);
const visitEach = (t, node, rooms) => Promise.all(rooms.map((it) => visit(t, node, `room=${it}`)));
const sumOf = async (nodes, name) =>
  (await Promise.all(nodes.map(readMetrics))).reduce((sum, it) => sum + it[name], 0);
const eventsOf = (viewer, kind) =>
  viewer.states.flatMap((state) => state.events).filter((event) => event.kind === kind);

const untilOwned = (nodes, wanted) =>
  until(async () => `${await roomsOwned(nodes)}` === `${wanted}`, `the nodes to own ${wanted}`);

/** Waits for two seconds of the room's frames, in which ten more rooms could have moved. */
function watchAWhile(viewer) {
  const { step } = viewer.states.at(-1);
  return viewer.nextState((state) => state.step > step + 120, "two seconds of frames");
}

describe("rooms are evened out", { concurrency: 4 }, () => {
  it("among nodes with viewers or none, each room once, and keep their keys", async (t) => {
    const nats = await startNats(t);
    const rooms = namesOf(12);
    const nodes = [await startPlotNode(t, nats)];
    const near = await visitEach(t, nodes[0], rooms);
    nodes.push(...(await Promise.all([1, 2].map(() => startPlotNode(t, nats)))));
    const far = await visitEach(t, nodes[1], rooms);

    let rounds = 0;
    const orderInEach = (round) =>
      Promise.all(
        rooms.map((room) =>
          ask(nodes[round % 3], "POST", `rooms/plot/${room}/cues/order`, { key: `${round}` }),
        ),
      );
    await until(async () => {
      for (const { status } of await orderInEach(rounds++)) assert.equal(status, 200);
      return (await sumOf(nodes, "cluster_handovers_total")) >= 7;
    }, "seven hand-overs");
    await watchAWhile(near[0]);

    const owned = await roomsOwned(nodes);
    assert.deepEqual([owned[0], owned.slice(1).sort()], [5, [3, 4]]);
    assert.deepEqual(near.map(epochOf).sort(), [...Array(5).fill(1), ...Array(7).fill(2)]);
    assert.equal(await sumOf(nodes, "cluster_leases_lost_total"), 0);
    for (const { body } of await orderInEach(0)) assert.equal(body.repeated, 1);
    await Promise.all(rooms.map((_, i) => untilOneWorld([near[i], far[i]])));
    for (const { states } of far) {
      const since = states.slice(states.findIndex((state) => state.viewers === 2));
      assert.equal(states.at(-1).values.orders, rounds);
      assert.ok(since.every((it, i) => it.viewers === 2 && it.step >= (since[i - 1]?.step ?? 0)));
    }
  });

  it("with every mark that is planted while a room has no owner", async (t) => {
    const nats = await startNats(t);
    const link = await startLossyNats(t, nats);
    const rooms = namesOf(2);
    const giver = await startPlotNode(t, link);
    const planters = [await visitEach(t, giver, rooms)];
    const client = await natsClient(t, nats);
    client.subscribe("meadow.v1.room.plot.*.inputs");
    const transfer = link.holdBack(isTransfer);
    const others = [];
    for (const args of [["--no-balancing"], []]) {
      others.push(await startPlotNode(t, nats, args));
      planters.push(await visitEach(t, others.at(-1), rooms));
    }

    const { subject, release } = await transfer;
    const moving = planters.map(
      (each) => each[rooms.findIndex((it) => subject.includes(`.${it}.`))],
    );
    client.messages.length = 0;
    for (const [i, viewer] of moving.entries())
      viewer.send({ type: "plant", x: 500 + 200 * i, y: 820 });
    await until(() => client.messages.filter(hasEntries).length >= 3, "the three inputs");
    release();

    await untilOneWorld(moving, 1);
    for (const viewer of moving) {
      assert.equal(viewer.states.at(-1).garden.length, 3);
      assert.equal(eventsOf(viewer, "planted").length, 3);
    }
    await untilOwned([giver, ...others], [1, 0, 1]);
  });

  it("though the node that accepts one is killed before it has it", async (t) => {
    const nats = await startNats(t);
    const link = await startLossyNats(t, nats);
    const giver = await startPlotNode(t, link);
    const viewers = await visitEach(t, giver, namesOf(2));
    for (const viewer of viewers) await plant(viewer);
    const transfer = link.holdBack(isTransfer);
    const taker = await startPlotNode(t, nats);
    await transfer;
    await taker.stop("SIGKILL");
    const moved = await until(() => viewers.find((it) => epochOf(it) === 2), "a new epoch");
    assert.equal((await moved.nextState()).garden.length, 1);
    await untilOwned([giver], [2]);
  });

  it("but not onto a node that is full, or has another copy of the scene", async (t) => {
    const nats = await startNats(t);
    const giver = await startPlotNode(t, nats);
    const [viewer] = await visitEach(t, giver, namesOf(9));
    const others = await Promise.all([
      startPlotNode(t, nats, ["--max-rooms=1"]),
      startPlotNode(t, nats, [], { ...PLOT, name: "Another copy" }),
    ]);
    await untilOwned([giver, ...others], [8, 1, 0]);
    await watchAWhile(viewer);
    assert.deepEqual(await roomsOwned([giver, ...others]), [8, 1, 0]);
  });
});
