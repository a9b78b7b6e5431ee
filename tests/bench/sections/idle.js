// A daemon whose viewers have all gone, with their rooms still in memory.

import { setTimeout as sleep } from "node:timers/promises";
import { cpuSeconds } from "../../support/usage.js";
import { percent } from "../figures.js";
import { startMeadow } from "../servers.js";

const MOST_SHARE = 0.001; // `top` shows less as 0.0
const SETTLE_MS = 1500;

async function rest(rig) {
  const server = await startMeadow(rig);
  await rig.load(server.url, { viewers: 100, rooms: 10, seconds: 0.2 });
  await sleep(SETTLE_MS);
  const before = cpuSeconds(server);
  await sleep(rig.seconds * 1000);
  return (cpuSeconds(server) - before) / rig.seconds;
}

export async function idle(rig) {
  const share = await rig.trial("Meadow", () => rest(rig));
  return {
    targets: [
      {
        what: "CPU when idle",
        target: `none to measure: under ${percent(MOST_SHARE, 1)} of a core`,
        measured: percent(share, 3),
        met: share < MOST_SHARE,
      },
    ],
  };
}
