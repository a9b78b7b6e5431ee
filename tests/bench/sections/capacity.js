// How many viewers one core holds: Meadow with pacing, each peer at 20 writes a second, and Bun
// with the same batching as Meadow.

import { median } from "../../support/usage.js";
import { Audience } from "../audience.js";
import { botCaveat, figure, medianOf, percent, spread } from "../figures.js";
import { recordQuietMeadow } from "../motion.js";
import { BUN, MEADOW, MOST_BATCH, PEERS, startBatchingBun, startMeadow } from "../servers.js";

const SIXTEENTHS_OF_THE_CROWD = [2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16];
const LEAST_RATE = 19; // a window may begin just after one frame and end just before another
const MOST_DELAY_MS = 380;
const LONG_RUN = 3; // times --seconds

async function holdCrowd(rig) {
  const server = await startMeadow(rig, ["--pace", "auto"]);
  return rig.load(server.url, { viewers: rig.crowd, seconds: LONG_RUN * rig.seconds });
}

/** Gives nothing if the server keeps up with `size` viewers in one of two windows, or else why not. */
async function shortfall(rig, audience, size) {
  await audience.growTo(size);
  let window = await audience.measure(rig.seconds / 2);
  if (window.rate < LEAST_RATE) window = await audience.measure(rig.seconds);
  if (window.rate >= LEAST_RATE) return null;
  const cores = `server ${percent(window.serverShare)}, load ${percent(window.sinkShare)}`;
  return `${figure(window.rate, 1)} frames a second (${cores} of a core)`;
}

async function climb(rig, server) {
  const audience = new Audience(rig, server, rig.crowd);
  let held = 0;
  for (const sixteenths of SIXTEENTHS_OF_THE_CROWD) {
    const size = Math.ceil((rig.crowd * sixteenths) / 16);
    const problem = await shortfall(rig, audience, size).catch((error) => {
      if (held === 0) throw error; // then it is the benchmark that is broken
      return error.message.split("\n")[0];
    });
    if (problem) return { held, note: `at ${figure(size)}: ${problem}` };
    held = size;
  }
  return { held, note: "not tried with more" };
}

export async function crowd(rig) {
  const { [MEADOW]: reports } = await rig.interleave({ [MEADOW]: () => holdCrowd(rig) });
  const total = (key) => reports.reduce((sum, report) => sum + report[key], 0);
  const connected = Math.min(...reports.map((report) => report.connected));
  const lost = `${figure(total("frames_lost"))} of ${figure(total("frames_expected"))} frames lost`;
  const across = (pick) => spread(reports.map(pick));
  const delayMs = median(reports.map((report) => report.frame_delay_ms.p99));
  return {
    targets: [
      {
        what: `${figure(rig.crowd)} viewers, \`--pace auto\``,
        target: "no frame lost",
        measured: `${figure(connected)} connected, ${lost}${botCaveat(reports)}`,
        met: reports.every((report) => report.passed),
      },
      {
        what: "Their frame delay",
        target: `at most ${MOST_DELAY_MS} ms at p99`,
        measured: `${figure(delayMs)} ms`,
        met: delayMs <= MOST_DELAY_MS,
      },
    ],
    table: [
      [`Meadow with ${figure(rig.crowd)} viewers`, "Measured"],
      ["Frames in each write", across(({ pace }) => Math.max(...Object.keys(pace)))],
      ["Frame delay at p50, ms", across((report) => report.frame_delay_ms.p50)],
      ["Frame delay at p99, ms", across((report) => report.frame_delay_ms.p99)],
      ["The bot's use of its core, %", across((report) => report.bot.cpu * 100)],
    ],
  };
}

export async function peers(rig) {
  const motion = await rig.once(recordQuietMeadow);
  const rows = [];
  for (const [name, start] of Object.entries(PEERS)) {
    const { held, note } = await rig.trial(name, async () => climb(rig, await start(rig, motion)));
    rows.push([name, figure(held), note]);
  }
  return { table: [["Peer", "Most viewers held at 20 writes a second", "Beyond that"], ...rows] };
}

async function measureBatches(rig, server) {
  const audience = new Audience(rig, server, rig.crowd);
  await audience.growTo(rig.crowd);
  return audience.measure(rig.seconds);
}

export async function batching(rig) {
  const motion = await rig.once(recordQuietMeadow);
  const paced = ["--pace", `${MOST_BATCH}`, "--idle-after", "1"];
  const results = await rig.interleave({
    [MEADOW]: async () => measureBatches(rig, await startMeadow(rig, paced)),
    [BUN]: async () => measureBatches(rig, await startBatchingBun(rig, motion)),
  });
  const times = medianOf(results[MEADOW], "cpuMicros") / medianOf(results[BUN], "cpuMicros");
  const what = `CPU for ${figure(rig.crowd)} viewers, against Bun with the same batching`;
  return {
    targets: [{ what, target: "about level", measured: `${figure(times, 2)} times` }],
    table: [
      [`${figure(rig.crowd)} viewers, batched`, "Core used, %", "Frames a second", "In each read"],
      ...Object.entries(results).map(([name, trials]) => [
        name,
        spread(trials.map((trial) => trial.serverShare * 100)),
        figure(medianOf(trials, "rate"), 1),
        figure(medianOf(trials, "framesPerRead"), 1),
      ]),
    ],
  };
}
