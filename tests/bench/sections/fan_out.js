// Every frame to every viewer, by Meadow and by each peer. One set of trials gives two sections.

import { measureFanOut } from "../audience.js";
import { cpuRatio, figure, medianOf, spread } from "../figures.js";
import { recordQuietMeadow } from "../motion.js";
import { BARE, BUN, COLYSEUS, MEADOW, PEERS, startMeadow } from "../servers.js";

const MOST_TIMES_BARE = 1.25;
const MOST_VIEWER_KB = 2.5;

async function compare(rig) {
  const motion = await rig.once(recordQuietMeadow);
  const servers = { [MEADOW]: () => startMeadow(rig, ["--pace", "1"]), ...PEERS };
  const trials = Object.entries(servers).map(([name, start]) => [
    name,
    async () => measureFanOut(rig, await start(rig, motion)),
  ]);
  return rig.interleave(Object.fromEntries(trials));
}

export async function cpu(rig) {
  const results = await rig.once(compare);
  const micros = (name) => medianOf(results[name], "cpuMicros");
  const times = (name) => micros(MEADOW) / micros(name);
  const ratio = (name) => `${figure(times(name), 2)} times`;
  const what = `CPU for each frame, ${figure(rig.viewers)} viewers, \`--pace 1\``;
  return {
    targets: [
      {
        what,
        target: `at most ${MOST_TIMES_BARE} times the bare loop's`,
        ...cpuRatio(times(BARE), MOST_TIMES_BARE, [results[MEADOW]]),
      },
      { what: "The same, against Bun", target: "about level", measured: ratio(BUN) },
      { what: "The same, against Colyseus", target: "about half", measured: ratio(COLYSEUS) },
    ],
    table: [
      ["Server", "CPU for each frame, µs", "Frames a second", "In each read", "Bytes"],
      ...Object.entries(results).map(([name, trials]) => [
        name,
        spread(
          trials.map((trial) => trial.cpuMicros),
          2,
        ),
        figure(medianOf(trials, "rate"), 1),
        figure(medianOf(trials, "framesPerRead"), 2),
        figure(medianOf(trials, "bytes")),
      ]),
    ],
    chart: {
      title: "CPU for each delivered frame, µs",
      bars: Object.keys(results).map((name) => [name, micros(name), figure(micros(name), 1)]),
    },
  };
}

export async function memory(rig) {
  const { [BARE]: _, ...results } = await rig.once(compare);
  const kilobytes = (name) => medianOf(results[name], "viewerBytes") / 1000;
  const bars = Object.keys(results).map((name) => [
    name,
    kilobytes(name),
    figure(kilobytes(name), 1),
  ]);
  return {
    targets: [
      {
        what: "Resident memory for each viewer",
        target: `at most ${MOST_VIEWER_KB} kB`,
        measured: `${figure(kilobytes(MEADOW), 2)} kB`,
        met: kilobytes(MEADOW) <= MOST_VIEWER_KB,
      },
    ],
    table: [
      ["Server", "Resident memory for each viewer, kB"],
      ...bars.map(([name, , label]) => [name, label]),
    ],
    chart: { title: "Resident memory for each viewer, kB", bars },
  };
}
