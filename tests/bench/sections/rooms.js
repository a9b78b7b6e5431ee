// The same viewers in rooms of eight, against all in one room.

import { measureFanOut } from "../audience.js";
import { cpuRatio, figure, medianOf, spread } from "../figures.js";
import { startMeadow } from "../servers.js";

const VIEWERS_PER_ROOM = 8;
const MOST_TIMES = 1.5;

export async function rooms(rig) {
  const count = Math.ceil(rig.viewers / VIEWERS_PER_ROOM);
  const one = `One room of ${figure(rig.viewers)}`;
  const many = `${figure(count)} rooms of ${VIEWERS_PER_ROOM}`;
  const trial = (n) => async () => measureFanOut(rig, await startMeadow(rig, ["--pace", "1"], n));
  const results = await rig.interleave({ [one]: trial(1), [many]: trial(count) });
  const times = medianOf(results[many], "cpuMicros") / medianOf(results[one], "cpuMicros");
  const micros = (name) => results[name].map((window) => window.cpuMicros);
  return {
    targets: [
      {
        what: `CPU for ${many}, \`--pace 1\``,
        target: `at most ${MOST_TIMES} times one room's`,
        ...cpuRatio(times, MOST_TIMES, Object.values(results)),
      },
    ],
    table: [
      ["Meadow", "CPU for each frame, µs"],
      ...[one, many].map((name) => [name, spread(micros(name), 2)]),
    ],
  };
}
