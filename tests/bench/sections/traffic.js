// What a real site's traffic costs: first visits, TLS, and a crowd that leaves.

import { setTimeout as sleep } from "node:timers/promises";
import { readMetrics } from "../../support/metrics.js";
import { cpuSeconds, residentBytes } from "../../support/usage.js";
import { Audience, HIDE_TAB, measureFanOut } from "../audience.js";
import { atMost, column, cpuRatio, figure, medianOf } from "../figures.js";
import { MEADOW } from "../servers.js";
import { copySite, startBunSite, startMeadowSite, startNginxSite } from "../sites.js";
import { enter, longestGapMs, visit } from "../visitor.js";

const [BUN, NGINX] = ["Bun", "nginx, files only"];
const VISITORS_AT_ONCE = 8;
const WARM_UP_S = 0.5;
const HELD_SHARE_OF_CROWD = 10 / 16;
const LEAVING_SHARE_OF_CROWD = 15 / 16;
const MOST = { secureVisit: 0.9, plainVisit: 1, frame: 1, viewerKb: 10, afterCrowd: 2, gapMs: 150 };

/** Gives how many visits were made. */
async function keepVisiting(server, paths, seconds) {
  const untilMs = performance.now() + seconds * 1000;
  let count = 0;
  const visitor = async () => {
    for (; performance.now() < untilMs; count++) await visit(server, paths);
  };
  await Promise.all(Array.from({ length: VISITORS_AT_ONCE }, visitor));
  return count;
}

/** The `held` viewers hide their tabs, and what the server uses at rest is taken off. */
async function measureVisits(rig, server, { files }, held) {
  if (held && server.hasRoom) {
    server.sinkFlags.push("--reply", HIDE_TAB);
    await new Audience(rig, server, held).growTo(held);
  }
  const paths = files.map(({ path }) => path);
  await keepVisiting(server, paths, WARM_UP_S);
  const before = cpuSeconds(server);
  const count = await keepVisiting(server, paths, rig.seconds / 2);
  const after = cpuSeconds(server);
  await sleep((rig.seconds / 2) * 1000);
  const resting = cpuSeconds(server) - after;
  return { micros: ((after - before - resting) / count) * 1e6 };
}

export async function visits(rig) {
  const site = await rig.once(copySite);
  const held = Math.round(rig.crowd * HELD_SHARE_OF_CROWD);
  const sites = { [MEADOW]: startMeadowSite, [BUN]: startBunSite, [NGINX]: startNginxSite };
  const compare = (isSecure, count) => {
    const trials = Object.entries(sites).map(([name, start]) => [
      name,
      async () => measureVisits(rig, await start(rig, site, isSecure), site, count),
    ]);
    return rig.interleave(Object.fromEntries(trials));
  };
  const [secure, plain] = [await compare(true, 0), await compare(false, held)];
  const target = (what, results, most) => {
    const times = medianOf(results[MEADOW], "micros") / medianOf(results[BUN], "micros");
    return atMost(what, times, most, "times", " Bun's");
  };
  const kilobytes = figure(site.files.reduce((sum, { size }) => sum + size, 0) / 1000);
  return {
    block: "traffic",
    targets: [
      target("CPU for a first visit over TLS", secure, MOST.secureVisit),
      target(`The same without TLS, ${figure(held)} viewers held`, plain, MOST.plainVisit),
    ],
    table: [
      [`A visit: ${site.files.length} files, ${kilobytes} kB`, "Over TLS, µs", "Plain, µs"],
      ...Object.keys(sites).map((name) => [
        name,
        column(secure[name], "micros"),
        column(plain[name], "micros"),
      ]),
    ],
  };
}

async function measureSecureCrowd(rig, server) {
  (await enter(server.url)).socket.terminate();
  const startBytes = residentBytes(server);
  const window = await measureFanOut(rig, server);
  const counted = server.stdout.includes("metrics on") && (await readMetrics(server));
  if (counted) window.framesPerRead = counted.sent_frames_total / counted.writes_total;
  await window.audience.leave();
  await sleep(rig.seconds * 1000);
  const afterCrowd = residentBytes(server) / startBytes;
  return { ...window, viewerKb: window.viewerBytes / 1000, afterCrowd };
}

export async function tls(rig) {
  const site = await rig.once(copySite);
  const results = await rig.interleave({
    [MEADOW]: async () =>
      measureSecureCrowd(rig, await startMeadowSite(rig, site, true, ["--pace", "1"])),
    [BUN]: async () => measureSecureCrowd(rig, await startBunSite(rig, site, true)),
  });
  const ours = (key) => medianOf(results[MEADOW], key);
  const times = ours("cpuMicros") / medianOf(results[BUN], "cpuMicros");
  return {
    block: "traffic",
    targets: [
      {
        what: `CPU for each frame over TLS, ${figure(rig.viewers)} viewers`,
        target: "at most Bun's",
        ...cpuRatio(times, MOST.frame, [results[MEADOW]]),
      },
      atMost("Resident memory for each of them", ours("viewerKb"), MOST.viewerKb, "kB"),
      atMost(
        "Memory after they have left",
        ours("afterCrowd"),
        MOST.afterCrowd,
        "times",
        " as much",
      ),
    ],
    table: [
      ["Over TLS", "CPU for each frame, µs", "Memory for each viewer, kB"],
      ...Object.entries(results).map(([name, trials]) => [
        name,
        column(trials, "cpuMicros", 2),
        column(trials, "viewerKb", 1),
      ]),
    ],
  };
}

async function measureLeaving(rig, server, size) {
  const audience = new Audience(rig, server, size);
  await audience.growTo(size);
  const { socket } = await enter(server.url);
  const usualMs = await longestGapMs(socket, rig.seconds);
  const leavingMs = await longestGapMs(socket, rig.seconds, () => audience.leave());
  socket.terminate();
  return { usualMs, leavingMs, extraMs: leavingMs - usualMs };
}

export async function leaving(rig) {
  const size = Math.round(rig.crowd * LEAVING_SHARE_OF_CROWD);
  const { [MEADOW]: trials } = await rig.interleave({
    [MEADOW]: async () => measureLeaving(rig, await startMeadowSite(rig), size),
  });
  const what = `Longest gap as ${figure(size)} leave at once`;
  return {
    block: "traffic",
    targets: [atMost(what, medianOf(trials, "extraMs"), MOST.gapMs, "ms", " more than usual")],
    table: [
      ["Longest gap for a viewer who stays", "ms"],
      ["In the crowd", column(trials, "usualMs")],
      ["As it leaves", column(trials, "leavingMs")],
    ],
  };
}
