// Three nodes behind the shipped nginx are restarted one by one, under viewers who keep coming back.

import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import { roomsOwned } from "../support/cluster.js";
import { until } from "../support/daemon.js";
import { readMetrics } from "../support/metrics.js";
import { startBalancer } from "../support/nginx.js";
import { median } from "../support/usage.js";
import { figure } from "./figures.js";

const HELLO = 1; // a message's first byte
const ROOMS = 100;
const VIEWERS = 300;
const DOWN_MS = 1000;
const APART_MS = 5000;
const REJOIN_WITHIN_MS = 1000;
const SETTLED_AFTER_MS = 5000; // with no hand-over
const MOST_SHARES = 1.5;

/** Each viewer notes in `crowd.gapsMs` how long it waits for a frame when its room changes owner. */
function gather(t, { url, trust }) {
  const crowd = { sockets: new Set(), gapsMs: [], isOver: false };
  const join = (n) => {
    if (crowd.isOver) return;
    const address = `${url.replace("http", "ws")}ws?room=r${n % ROOMS}`;
    const socket = new WebSocket(address, "meadow.v1", trust);
    let [framedMs, isNewEpoch] = [0, false];
    socket.on("message", (data) => {
      if (data[0] === HELLO) {
        isNewEpoch = framedMs > 0;
        return;
      }
      if (isNewEpoch) crowd.gapsMs.push(performance.now() - framedMs);
      [framedMs, isNewEpoch] = [performance.now(), false];
      crowd.sockets.add(socket);
    });
    socket.on("error", () => {});
    socket.on("close", () => {
      crowd.sockets.delete(socket);
      setTimeout(join, Math.random() * REJOIN_WITHIN_MS, n);
    });
  };
  for (let n = 0; n < VIEWERS; n++) setTimeout(join, Math.random() * REJOIN_WITHIN_MS, n);
  t.after(() => {
    crowd.isOver = true;
    for (const socket of crowd.sockets) socket.terminate();
  });
  return crowd;
}

const total = async (nodes, name) =>
  (await Promise.all(nodes.map(readMetrics))).reduce((sum, it) => sum + (it[name] ?? 0), 0);

/** Gives the time of the last hand-over. */
async function untilSettled(nodes) {
  let [count, changedMs] = [0, performance.now()];
  while (performance.now() < changedMs + SETTLED_AFTER_MS) {
    if (count > ROOMS) throw new Error("the rooms keep moving");
    const now = await total(nodes, "cluster_handovers_total");
    if (now !== count) [count, changedMs] = [now, performance.now()];
    await sleep(250);
  }
  return changedMs;
}

/** `startNode(flags)` starts one of the cluster's nodes. */
export async function measureRollingRestart(t, startNode) {
  const startAt = async (port) => {
    const node = await startNode(["--listen", `127.0.0.1:${port}`]);
    return Object.assign(node, { port: new URL(node.url).port });
  };
  const nodes = await Promise.all([0, 0, 0].map(startAt));
  const crowd = gather(t, await startBalancer(t, nodes));
  await until(() => crowd.sockets.size === VIEWERS, "the viewers");
  for (const [i, node] of nodes.entries()) {
    await sleep(APART_MS - DOWN_MS);
    await node.stop();
    await sleep(DOWN_MS);
    nodes[i] = await startAt(node.port);
  }
  const [restartedMs, before] = [performance.now(), await roomsOwned(nodes)];
  crowd.gapsMs = [];
  const settledMs = (await untilSettled(nodes)) - restartedMs;
  const [after, lost] = [await roomsOwned(nodes), await total(nodes, "cluster_leases_lost_total")];
  return { before, after, settledMs, lost, back: crowd.sockets.size, gapsMs: crowd.gapsMs };
}

export function rollingRestartTargets({ before, after, settledMs, lost, back, gapsMs }) {
  const shares = (Math.max(...after) * after.length) / ROOMS;
  return [
    {
      what: "Viewers back through nginx after a rolling restart",
      target: "all",
      measured: `${figure(back)} of ${figure(VIEWERS)}`,
      met: back === VIEWERS,
    },
    {
      what: `The most of ${ROOMS} rooms that one of three nodes then owns`,
      target: `${MOST_SHARES} shares, no lease lost`,
      measured: `${Math.max(...before)}, and ${figure(settledMs / 1000, 1)} s later ${Math.max(...after)}: ${figure(shares, 2)} shares; ${lost} lost`,
      met: shares <= MOST_SHARES && lost === 0,
    },
    {
      what: "Between two frames as a room is handed over (usually 50 ms)",
      target: "",
      measured: gapsMs.length
        ? `${figure(median(gapsMs))} ms, and ${figure(Math.max(...gapsMs))} at worst`
        : "none was",
    },
  ];
}
