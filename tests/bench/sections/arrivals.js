// A rush: visitors who load the page over TLS and stay two seconds, as many as the server takes.

import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "../../support/daemon.js";
import { cpuSeconds } from "../../support/usage.js";
import { column, figure, medianOf } from "../figures.js";
import { MEADOW, MOST_BATCH } from "../servers.js";
import { copySite, startBunSite, startMeadowSite } from "../sites.js";
import { enter, longestGapMs } from "../visitor.js";

const BUN = "Bun";
const HELD_SHARE_OF_VIEWERS = 1 / 2;
const FILLING_S = 2.5; // until as many leave as come
const LONGEST_RUSH_S = 20; // those who are held answer no pings
const MOST_GAP_MS = 500;

/** Starts arrivals.c, and gives a function that asks it for the number of visits so far. */
function startVisitors(rig, server, { files, greetingBytes }, held) {
  const facts = [new URL(server.url).port, held, greetingBytes[0]].map(String);
  const command = [join(build, "bench_arrivals"), ...facts, ...files.map(({ path }) => path)];
  const load = rig.start("load", "nice", command, { stdio: "pipe" }); // behind our own viewer
  const answers = createInterface({ input: load.child.stdout })[Symbol.asyncIterator]();
  load.child.stdin.on("error", () => {}); // its standard error says more
  return async () => {
    load.child.stdin.write("\n");
    const { value, done } = await answers.next();
    if (done) throw new Error(`the visitors failed: ${(await load.ended).stderr}`);
    const time = performance.now() / 1000;
    return { visits: Number(value), time, server: cpuSeconds(server), load: cpuSeconds(load) };
  };
}

async function measureRush(rig, server, site, held) {
  const { socket } = await enter(server.url);
  const count = startVisitors(rig, server, site, held);
  await count();
  let before;
  const gapMs = await longestGapMs(socket, Math.min(rig.seconds, LONGEST_RUSH_S), async () => {
    await sleep(FILLING_S * 1000);
    before = await count();
  });
  const after = await count();
  socket.terminate();
  const each = (key) => (after[key] - before[key]) / (after.time - before.time);
  return { rate: each("visits"), gapMs, server: each("server") * 100, load: each("load") * 100 };
}

export async function arrivals(rig) {
  const site = await rig.once(copySite);
  const held = Math.round(rig.viewers * HELD_SHARE_OF_VIEWERS);
  const trial = (start, served) => async () =>
    measureRush(rig, await start(rig, served, true), site, held);
  const results = await rig.interleave({
    [MEADOW]: trial(startMeadowSite, site),
    [BUN]: trial(startBunSite, site),
    [`${BUN}, ${MOST_BATCH} frames a write`]: trial(startBunSite, { ...site, batch: MOST_BATCH }),
  });
  const times = medianOf(results[MEADOW], "rate") / medianOf(results[BUN], "rate");
  const gapMs = medianOf(results[MEADOW], "gapMs");
  return {
    block: "traffic",
    targets: [
      {
        what: `Visitors a second over TLS, ${figure(held)} viewers held`,
        target: `more than Bun, no gap over ${MOST_GAP_MS} ms`,
        measured: `${figure(times, 2)} times, ${figure(gapMs)} ms`,
        met: times > 1 && gapMs <= MOST_GAP_MS,
      },
    ],
    table: [
      ["In a rush", "Visitors a second", "Longest gap, ms", "Server's core, %", "Load's core, %"],
      ...Object.entries(results).map(([name, trials]) => [
        name,
        ...["rate", "gapMs", "server", "load"].map((key) => column(trials, key)),
      ]),
    ],
  };
}
