// A room with the meadow's cloud and fireflies, against the same with 256 objects: bytes and CPU.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import { until } from "../../support/daemon.js";
import { Audience } from "../audience.js";
import { column, figure, medianOf, percent, spread } from "../figures.js";
import { startMeadow } from "../servers.js";

const OBJECTS = 256;
const MOST_MORE_CPU = 0.1;
const MOST_ROLLING_BYTES = 6;
/** Each has one viewer, so that sending hides as little as possible of what the room itself costs. */
const MOST_ROOMS = 200;
/** Frames at rest, and then frames after the push, in which the ball rolls for about 30. */
const RESTING_FRAMES = 40;
const LATER_FRAMES = 50;
/** Opening a room with so many objects takes milliseconds, which is not what a frame costs. */
const OPENING_S = 2;
const DELTA_TYPES = [3, 4];

/** All are bodies, which cost the most. The last on the wire, which a delta pays most to reach, is pushed. */
function writeScene(rig, count) {
  const parts = Array.from({ length: count }, (_, n) => ({
    id: `ball${n}`,
    shape: "sphere",
    size: [0.1, 0.1, 0.1],
    position: [0.25 * (n % 32) - 6, 0.05, -14 + 0.5 * Math.floor(n / 32)],
    body: {},
  }));
  const scene = {
    camera: { position: [0, 2.2, 0], target: [0, 3.44, -20], fov: 40 },
    rhythms: { breeze: { period: 5.5 }, breath: { period: 5 } },
    cast: { fireflies: { count: 48 }, cloud: {} },
    parts,
  };
  const file = join(rig.scratchFolder, `objects${count}.json`);
  writeFileSync(file, JSON.stringify(scene));
  return file;
}

/** The size of each delta. Rooms with one seed differ by their objects alone. */
async function deltaSizes(rig, count) {
  const server = await startMeadow(rig, [writeScene(rig, count), "--pace", "1"]);
  const socket = new WebSocket(`${server.url.replace(/^http/, "ws")}ws`, "meadow.v1");
  const push = { type: "nudge", target: `ball${OBJECTS - 1}`, x: 1, y: 0.3 };
  const sizes = [];
  socket.on("message", (bytes) => {
    if (!DELTA_TYPES.includes(bytes[0])) return;
    if (sizes.push(bytes.length) === RESTING_FRAMES) socket.send(JSON.stringify(push));
  });
  await until(() => sizes.length >= RESTING_FRAMES + LATER_FRAMES, "the frames");
  socket.terminate();
  return sizes.slice(0, RESTING_FRAMES + LATER_FRAMES);
}

async function openRooms(rig, count) {
  const rooms = Math.min(rig.viewers, MOST_ROOMS);
  const server = await startMeadow(rig, [writeScene(rig, count), "--pace", "1"], rooms);
  const audience = new Audience(rig, server, rooms);
  await audience.growTo(rooms);
  return audience;
}

/** Both at once on the one core: from trial to trial, a machine varies by more than they differ. */
async function measureCpu(rig) {
  const audiences = await Promise.all([0, OBJECTS].map((count) => openRooms(rig, count)));
  await sleep(OPENING_S * 1000);
  const windows = await Promise.all(audiences.map((audience) => audience.measure(2 * rig.seconds)));
  const [none, all] = windows.map((window) => window.cpuMicros);
  return { none, all, more: all / none - 1 };
}

export async function objects(rig) {
  const [bare, full] = await rig.trial("the bytes of two rooms", () =>
    Promise.all([deltaSizes(rig, 0), deltaSizes(rig, OBJECTS)]),
  );
  const added = full.map((size, frame) => size - bare[frame]);
  const resting = Math.max(...added.slice(0, RESTING_FRAMES));
  const rolling = added.slice(RESTING_FRAMES).filter((bytes) => bytes > 0);
  if (rolling.length === 0) throw new Error("the ball did not roll");

  const { both } = await rig.interleave({ both: () => measureCpu(rig) });
  const more = medianOf(both, "more");
  return {
    targets: [
      {
        what: `Bytes that ${OBJECTS} objects at rest add to a delta`,
        target: "0",
        measured: figure(resting),
        met: resting === 0,
      },
      {
        what: "CPU that they add to a room with one viewer",
        target: `under ${percent(MOST_MORE_CPU)}`,
        measured: percent(more, 1),
        met: more < MOST_MORE_CPU,
      },
      {
        what: "Bytes that a rolling ball adds to a delta",
        target: `at most ${MOST_ROLLING_BYTES}`,
        measured: spread(rolling),
        met: Math.max(...rolling) <= MOST_ROLLING_BYTES,
      },
    ],
    table: [
      ["A room with one viewer", "CPU for each frame, µs"],
      ["No objects", column(both, "none", 2)],
      [`${OBJECTS} bodies at rest`, column(both, "all", 2)],
    ],
  };
}
