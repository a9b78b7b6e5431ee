// Nodes and a nats-server: what NATS carries, what a relay adds, how long a takeover takes, and what
// a rolling restart leaves.

import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import { until } from "../../support/daemon.js";
import { readMetrics } from "../../support/metrics.js";
import { withContext } from "../../support/script.js";
import { cpuSeconds, median } from "../../support/usage.js";
import { Audience } from "../audience.js";
import { figure, medianOf, percent, spread } from "../figures.js";
import { planForAMillion } from "../million.js";
import { measureRollingRestart, rollingRestartTargets } from "../rolling_restart.js";
import { startMeadow } from "../servers.js";

const WINDOW_MS = 5000; // holds one checkpoint of each room
const MOST_GROWTH = 1.1;
const MOST_RESUME_MS = 4000;
const TIMED_POINTERS = 12;
const VIEWERS_TO_A_POINTER = 20;
const VIEWERS_TO_A_ROOM = 4;

/** NATS runs on the load's core, and the nodes on the server's. */
async function startNats(rig) {
  const store = mkdtempSync(join(rig.scratchFolder, "nats-"));
  const flags = ["-js", "-a", "127.0.0.1", "-p", "-1", "-m", "-1", "-sd", store];
  const nats = rig.start("load", "nats-server", flags);
  await until(() => nats.stderr.includes("Server is ready"), "nats-server");
  const [, address] = nats.stderr.match(/client connections on (\S+)/);
  const [, port] = nats.stderr.match(/http monitor on \S+:(\d+)/);
  nats.counts = async () => (await fetch(`http://127.0.0.1:${port}/varz`)).json();
  nats.startNode = (more, rooms) => startMeadow(rig, ["--nats", address, ...more], rooms);
  return nats;
}

/** Rooms stay with the node that first has viewers in them. */
async function startCluster(rig, rooms = 1) {
  const nats = await startNats(rig);
  const node = () => nats.startNode(["--no-balancing"], rooms);
  return { nats, owner: await node(), relay: await node() };
}

/** A viewer of room r0 that notes when each frame comes. */
async function watch(node) {
  const socket = new WebSocket(`${node.url.replace("http", "ws")}ws?room=r0`, "meadow.v1.json");
  const frames = [];
  let epoch = 0;
  socket.on("error", () => {});
  socket.on("message", (data) => {
    const atMs = performance.now();
    const message = JSON.parse(data);
    if (message.type === "hello") epoch = message.epoch;
    if (message.type === "state") frames.push({ atMs, epoch, step: message.step });
  });
  await once(socket, "open");
  await until(() => frames.length > 0, "a frame");
  return frames;
}

/** Rates a second, by the server's own counts of what it took in and gave out. */
async function measureWindow({ nats, owner, relay }) {
  const read = async () => {
    const { in_msgs, out_msgs, in_bytes, out_bytes } = await nats.counts();
    const [natsShare, ownerShare, relayShare] = [nats, owner, relay].map(cpuSeconds);
    const traffic = { messages: in_msgs + out_msgs, bytes: in_bytes + out_bytes };
    return { ...traffic, natsShare, ownerShare, relayShare };
  };
  const before = await read();
  await sleep(WINDOW_MS);
  const after = await read();
  const rateOf = (key) => [key, ((after[key] - before[key]) * 1000) / WINDOW_MS];
  return Object.fromEntries(Object.keys(after).map(rateOf));
}

async function idleViewers(rig) {
  const cluster = await startCluster(rig);
  await watch(cluster.owner);
  const audience = new Audience(rig, cluster.relay, rig.crowd);
  const windows = [];
  for (const size of [1, rig.viewers, rig.crowd]) {
    await audience.growTo(size);
    const both = [measureWindow(cluster), audience.measure(WINDOW_MS / 1000)];
    const [window, { rate, bytes }] = await Promise.all(both);
    windows.push({ ...window, size, rate, frameBytes: bytes });
  }
  return windows;
}

async function movingPointers(rig) {
  const size = Math.ceil(rig.viewers / VIEWERS_TO_A_POINTER);
  const cluster = await startCluster(rig);
  await watch(cluster.owner);
  const crowd = { viewers: size, active: size, seconds: WINDOW_MS / 1000 + 2 };
  const loading = rig.load(`${cluster.relay.url}?room=r0`, crowd);
  await sleep(1500);
  const window = await measureWindow(cluster);
  return { ...window, size, frameBytes: (await loading).bytes_per_frame };
}

async function manyRooms(rig) {
  const size = Math.ceil(rig.viewers / VIEWERS_TO_A_ROOM);
  const cluster = await startCluster(rig, size);
  for (const node of [cluster.owner, cluster.relay])
    await new Audience(rig, node, size).growTo(size);
  const window = await measureWindow(cluster);
  const lost = (await readMetrics(cluster.owner)).cluster_leases_lost_total;
  const killedMs = performance.now();
  await cluster.owner.stop("SIGKILL");
  const owned = async () => (await readMetrics(cluster.relay)).cluster_rooms_owned;
  await until(async () => (await owned()) === size, "every room to be taken over");
  return { ...window, size, lost, resumeMs: performance.now() - killedMs };
}

async function inputLatency(rig, where) {
  const cluster = await startCluster(rig);
  await watch(cluster.owner);
  const crowd = { viewers: TIMED_POINTERS, active: TIMED_POINTERS, seconds: rig.seconds };
  return (await rig.load(`${cluster[where].url}?room=r0`, crowd)).input_latency_ms;
}

/** Also compares when the two nodes' viewers got the same frames, before the signal. */
async function endOwner(rig, signal) {
  const { owner, relay } = await startCluster(rig);
  const [near, far] = [await watch(owner), await watch(relay)];
  await sleep(1000 + Math.random() * 1000); // anywhere between two renewals
  const nearMs = new Map(near.map((frame) => [frame.step, frame.atMs]));
  const both = far.slice(1).filter((frame) => nearMs.has(frame.step));
  const laterMs = median(both.map((frame) => frame.atMs - nearMs.get(frame.step)));

  const signalledMs = performance.now();
  owner.child.kill(signal);
  const next = await until(() => far.find((frame) => frame.epoch > 1), "a new owner's frame");
  return { laterMs, resumeMs: next.atMs - signalledMs };
}

function trafficTable(idle, pointers, rooms) {
  const row = (name, window) => [
    name,
    figure(window.messages),
    figure(window.bytes / 1000, 1),
    ...["natsShare", "ownerShare", "relayShare"].map((key) => percent(window[key], 1)),
  ];
  return [
    ["On the relay", "NATS messages/s", "NATS kB/s", "NATS CPU", "Owner CPU", "Relay CPU"],
    ...idle.map((it) => row(`${figure(it.size)} idle, at ${figure(it.rate, 1)} frames/s`, it)),
    row(`${figure(pointers.size)} moving pointers`, pointers),
    row(`${figure(rooms.size)} rooms of one viewer`, rooms),
  ];
}

function latencyTable({ owner, relay, SIGKILL, SIGTERM }) {
  const of = (trials, key, places) =>
    spread(
      trials.map((trial) => trial[key]),
      places,
    );
  return [
    ["Latency", "ms"],
    ["A frame reaches a relay's viewer later by", of([...SIGKILL, ...SIGTERM], "laterMs", 1)],
    ...["p50", "p99"].flatMap((key) => [
      [`Input to frame on the owner, ${key}`, of(owner, key, 1)],
      [`Input to frame on a relay, ${key}`, of(relay, key, 1)],
    ]),
    ["From the owner's SIGKILL to the next owner's first frame", of(SIGKILL, "resumeMs")],
    ["From its SIGTERM", of(SIGTERM, "resumeMs")],
  ];
}

function targets(idle, rooms, trials) {
  const growth = (key) => idle.at(-1)[key] / idle[0][key];
  const slowestMs = Math.max(...trials.SIGKILL.map((trial) => trial.resumeMs));
  const addedMs = medianOf(trials.relay, "p50") - medianOf(trials.owner, "p50");
  return [
    {
      what: `A room's traffic on NATS, from 1 to ${figure(idle.at(-1).size)} idle viewers`,
      target: "does not grow",
      measured: `${figure(growth("messages"), 2)} times the messages, ${figure(growth("bytes"), 2)} times the bytes`,
      met: Math.max(growth("messages"), growth("bytes")) <= MOST_GROWTH,
    },
    {
      what: "A relay adds to input latency",
      target: "",
      measured: `${figure(addedMs, 1)} ms at p50`,
    },
    {
      what: "Frames resume after SIGKILL of the owner",
      target: `within ${MOST_RESUME_MS / 1000} s`,
      measured: `${figure(slowestMs / 1000, 2)} s at worst`,
      met: slowestMs <= MOST_RESUME_MS,
    },
    {
      what: `One node owning ${figure(rooms.size)} rooms`,
      target: "no lease lost",
      measured: `${rooms.lost} lost; all taken over ${figure(rooms.resumeMs / 1000, 2)} s after SIGKILL`,
      met: rooms.lost === 0,
    },
  ];
}

export async function cluster(rig) {
  const idle = await rig.trial("idle viewers", () => idleViewers(rig));
  const pointers = await rig.trial("moving pointers", () => movingPointers(rig));
  const rooms = await rig.trial("many rooms", () => manyRooms(rig));
  const trials = await rig.interleave({
    owner: () => inputLatency(rig, "owner"),
    relay: () => inputLatency(rig, "relay"),
    SIGKILL: () => endOwner(rig, "SIGKILL"),
    SIGTERM: () => endOwner(rig, "SIGTERM"),
  });
  const restart = await rig.trial("a rolling restart", async () => {
    const { startNode } = await startNats(rig);
    return withContext((t) => measureRollingRestart(t, startNode));
  });
  return {
    block: "cluster",
    targets: [...targets(idle, rooms, trials), ...rollingRestartTargets(restart)],
    tables: [
      trafficTable(idle, pointers, rooms),
      latencyTable(trials),
      planForAMillion(idle, pointers, rooms),
    ],
  };
}
