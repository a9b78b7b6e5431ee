// What a full garden costs a room, and what a crowd costs in which everyone greets.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import { until } from "../../support/daemon.js";
import { cpuSeconds } from "../../support/usage.js";
import { figure, medianOf } from "../figures.js";
import { growGarden, storeGarden } from "../grown_garden.js";
import { startMeadow } from "../servers.js";

const [KEYFRAME, DELTA, CHECKED_DELTA] = [2, 3, 4];
const RATE = 20;
const DATE = "2027-06-21T12:00:00Z";
const MOST_KEYFRAME_BYTES = 2000;
const MOST_DELTA_BYTES = 200;
/** The first deltas seat the viewer and give everything its slope. */
const SETTLING_FRAMES = 5;

/** Notes the size of every frame that one viewer gets, and of each delta by its step. */
async function watch(server) {
  const seen = { deltas: new Map() };
  let step;
  const socket = new WebSocket(`${server.url}ws`, "meadow.v1").on("error", () => {});
  socket.on("message", (message) => {
    if (message[0] === KEYFRAME) {
      seen.keyframeBytes ??= message.length;
      step = Number(message.readBigUInt64LE(1));
    } else if (message[0] === DELTA || message[0] === CHECKED_DELTA) {
      step += 60 / RATE;
      seen.deltas.set(step, message.length);
    }
  });
  await until(() => seen.deltas.size > SETTLING_FRAMES, "a few deltas");
  seen.deltas.clear();
  return seen;
}

/** A room of the shipped meadow with these marks, or with no garden at all, and one viewer. */
async function measureGarden(rig, name, marks) {
  const folder = join(rig.scratchFolder, `${name}-${performance.now()}`);
  mkdirSync(folder);
  const scene = join(folder, "lawn.json");
  writeFileSync(scene, JSON.stringify({ extends: "meadow", cast: marks ? {} : { garden: null } }));
  storeGarden(folder, "lawn", marks ?? []);
  const server = await startMeadow(rig, [scene, "--state", folder, "--date", DATE]);
  const seen = await watch(server);
  const before = cpuSeconds(server);
  await sleep(1000 * rig.seconds);
  return { ...seen, cpuMicros: (1e6 * (cpuSeconds(server) - before)) / seen.deltas.size };
}

async function measureGreetings(rig) {
  const server = await startMeadow(rig);
  const script = join(rig.scratchFolder, "greet.jsonl");
  writeFileSync(script, '{"at": 0, "type": "greet", "sign": "star"}\n');
  const seen = await watch(server);
  const { viewers } = rig;
  const flags = { viewers, active: viewers, script, seconds: 2 * rig.seconds };
  const report = await rig.load(server.url, flags);
  return { report, largestBytes: Math.max(...seen.deltas.values()) };
}

export async function visitors(rig) {
  const endings = [];
  const marks = await growGarden({ after: (ending) => endings.push(ending) }, "meadow", DATE);
  for (const ending of endings) await ending();
  const { none, full } = await rig.interleave({
    none: () => measureGarden(rig, "none"),
    full: () => measureGarden(rig, "full", marks),
  });
  const steps = [...full[0].deltas.keys()].filter((step) => none[0].deltas.has(step));
  const added = (step) => full[0].deltas.get(step) - none[0].deltas.get(step);
  const deltaBytes = steps.reduce((sum, step) => sum + added(step), 0) / steps.length;
  const keyframeBytes = medianOf(full, "keyframeBytes") - medianOf(none, "keyframeBytes");
  const { report, largestBytes } = await rig.trial("greeting", () => measureGreetings(rig));
  const crowd = `${figure(rig.viewers)} viewers who each greet every second`;
  return {
    targets: [
      {
        what: `What a garden of ${marks.length} marks adds to a delta`,
        target: "nothing",
        measured: `${figure(deltaBytes, 2)} bytes`,
        met: deltaBytes <= 0,
      },
      {
        what: "What it adds to a keyframe",
        target: `at most ${figure(MOST_KEYFRAME_BYTES)} bytes`,
        measured: `${figure(keyframeBytes)} bytes`,
        met: keyframeBytes <= MOST_KEYFRAME_BYTES,
      },
      {
        what: "CPU for a room with it, and one viewer",
        target: "about that of one without",
        measured: `${figure(medianOf(full, "cpuMicros") / medianOf(none, "cpuMicros"), 2)} times`,
      },
      {
        what: `Frames lost by ${crowd}`,
        target: "none",
        measured: figure(report.frames_lost),
        met: report.passed,
      },
      {
        what: "The largest delta meanwhile",
        target: `under ${MOST_DELTA_BYTES} bytes`,
        measured: `${figure(largestBytes)} bytes`,
        met: largestBytes < MOST_DELTA_BYTES,
      },
    ],
  };
}
