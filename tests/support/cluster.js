// Nodes of a cluster, their viewers, and what should hold between them.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch, startDaemon, until } from "./daemon.js";
import { METRICS, readMetrics } from "./metrics.js";
import { startNats } from "./nats.js";
import { joinAsJson } from "./viewer.js";

export const GLADE = {
  rhythms: { breeze: { period: 7 } },
  cast: { fireflies: { count: 4 }, cloud: {} },
};

/** Starts a node that serves `scene`, from a file of its own at `node.file`. */
export async function startNode(t, nats, { scene = GLADE, name = "glade", args = [] } = {}) {
  const file = join(scratch(t), `${name}.json`);
  writeFileSync(file, JSON.stringify(scene));
  const flags = ["--nats", nats.url, "--workers", "1", "--pace", "1", ...METRICS, ...args];
  return Object.assign(await startDaemon(t, [file, ...flags]), { file });
}

export const visit = (t, node, query) => joinAsJson(t, node.socketUrl(query));
export const epochOf = (viewer) => viewer.hellos.at(-1).epoch;
export const idOf = (viewer) => viewer.hellos[0].viewer;

/** Nodes with a viewer each. The first node owns the room. */
export async function startCluster(t, count, options) {
  const nats = await startNats(t);
  const nodes = await Promise.all(Array.from({ length: count }, () => startNode(t, nats, options)));
  const viewers = [];
  for (const node of nodes) viewers.push(await visit(t, node));
  await untilCount(viewers, count);
  return { nats, nodes, viewers };
}

export function untilCount(viewers, count) {
  const isRight = (state) => state.viewers === count;
  return Promise.all(viewers.map((viewer) => viewer.nextState(isRight, `${count} viewers`)));
}

/** Waits until all are in one epoch above `epoch`, and checks that they then see the same. */
export async function untilOneWorld(viewers, epoch = 0) {
  const agree = () => viewers.every((it) => epochOf(it) === epochOf(viewers[0]));
  await until(() => agree() && epochOf(viewers[0]) > epoch, `one epoch above ${epoch}`);
  const from = viewers.map((viewer) => viewer.states.length);
  const since = (i) => viewers[i].states.slice(from[i]);
  const copies = (state) => viewers.map((_, i) => since(i).find((it) => it.step === state.step));
  const common = () =>
    since(0)
      .map(copies)
      .filter((all) => all.every(Boolean));
  await until(() => common().length >= 5, "five steps that all have seen");
  for (const [first, ...others] of common()) {
    for (const other of others) assert.deepEqual(other, first);
  }
  for (const viewer of viewers) {
    assert.equal(viewer.closed, null);
    const epochs = viewer.hellos.map((hello) => hello.epoch);
    assert.ok(
      epochs.every((each, i) => i === 0 || each > epochs[i - 1]),
      `epochs ${epochs} rise`,
    );
  }
}

export async function roomsOwned(nodes) {
  return (await Promise.all(nodes.map(readMetrics))).map((it) => it.cluster_rooms_owned);
}

export async function untilHealth(node, body) {
  await until(async () => {
    const response = await fetch(`${node.url}healthz`);
    assert.equal(response.status, 200);
    return (await response.text()).trim() === body;
  }, `/healthz to say ${body}`);
}

/** Presses on the cloud where it starts, and waits until `witness` sees it held. */
export async function grabCloud(viewer, witness) {
  const { x, y } = viewer.states.at(-1).cloud;
  viewer.send({ type: "pointer", phase: "down", x, y, t: 0 });
  await witness.nextState((state) => state.cloud.holder === idOf(viewer), "the cloud to be held");
  return { x, y };
}

/** Drags the held cloud to the right at 1,000 units a second, and lets go. */
export function flingCloud(viewer, { x, y }) {
  for (let ms = 20; ms <= 100; ms += 20) {
    viewer.send({ type: "pointer", phase: "move", x: x + ms, y, t: 1000 + ms });
  }
  viewer.send({ type: "pointer", phase: "up", x: x + 100, y, t: 1100 });
}
