// Measures what each shipped scene costs the page that embeds it, beside the last release.

import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { launchChromium } from "../support/chromium.js";
import { startDaemon } from "../support/daemon.js";
import { buildRelease, RELEASE } from "../support/release.js";
import { runScript } from "../support/script.js";
import { startSite } from "../support/site.js";
import { countFrames, mediansOf, point, publish, SCENES, VIEWPORT, verdict } from "./frame_rate.js";

const USAGE = `usage: node tests/bench/page.js [FLAGS] [SCENE...]

Embeds each scene (meadow, 404) from another origin at 1440 x 900, with software rendering and an
empty cache: as the last release draws it, as this build does, and as this build does under a policy
that allows no worker. Exits with 1 if a target is missed.

  --release MEADOWD  the last release's daemon; without it, ${RELEASE} is built from git
  --rounds N         prints the medians of so many (3)
  --seconds S        how long the scene settles, and then how long it is measured running (3)
  --write            also puts the figures in docs/performance.md`;

const LONG_TASK_MS = 50;
/** A new window costs Chromium a second of CPU, for its own toolbar. */
const WINDOW_SETTLE_MS = 1500;

const atMost = (share) => [`at most ${share}`, (now, old) => now <= share * old];

/** Its key, its name, its decimals, and perhaps a target, which is given our figure and the release's. */
const MEASURES = [
  ["blockingMs", "Total blocking time, ms", 0, ...atMost(0.1)],
  ["busyMs", "Main thread while running, ms a second", 0, ...atMost(0.25)],
  ["firstMs", "First picture, ms", 0, ...atMost(0.6)],
  ["fps", "Frames a second", 0, "no lower", (now, old) => Math.round(now) >= Math.round(old)],
  ["level", "Quality level (0 is best)", 0, "no poorer", (now, old) => now <= old],
  ["cpuMs", "CPU a frame, ms", 0],
  ["shift", "Layout shift", 3, "0", (now) => now === 0],
];

/**
 * Runs in the page. A canvas is only rasterised as a frame ends, so the first picture counts once
 * the second has been drawn: by then the first has left its thread, whichever that is.
 */
function observe() {
  const seen = { tasks: [], shift: 0 };
  const watch = (type, note) =>
    new PerformanceObserver((list) => list.getEntries().forEach(note)).observe({ type });
  watch("longtask", ({ duration }) => seen.tasks.push(duration));
  watch("layout-shift", ({ value }) => {
    seen.shift += value;
  });
  const look = () => {
    if (document.querySelector("meadow-scene")?.readout?.pictures >= 2)
      seen.firstMs = performance.now();
    else setTimeout(look, 10);
  };
  look();
  window.seen = seen;
}

async function visit(browser, url, seconds) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const sample = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    const metric = Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
    return { atS: metric.Timestamp, busyS: metric.TaskDuration };
  };
  await sleep(WINDOW_SETTLE_MS);
  await page.addInitScript(observe);
  await page.goto(url);
  await page.waitForFunction(() => window.seen.firstMs, null, { polling: 250, timeout: 120_000 });
  await point(page, seconds);
  const { tasks, firstMs } = await page.evaluate(() => window.seen);
  const first = await sample();
  const frames = await countFrames(browser, page, seconds);
  const last = await sample();
  const { shift } = await page.evaluate(() => window.seen);
  await page.close();
  return {
    blockingMs: tasks.reduce((all, duration) => all + duration - LONG_TASK_MS, 0),
    busyMs: (1000 * (last.busyS - first.busyS)) / (last.atS - first.atS),
    firstMs,
    shift,
    ...frames,
  };
}

function siteFor(t, daemon, scene, isStrict) {
  const { host } = new URL(daemon.url);
  const strict = `default-src 'self'; script-src ${host}; connect-src ${host} ws://${host}`;
  const files = {
    "/": `<!doctype html><link rel="stylesheet" href="site.css">
      <script src="${daemon.url}embed.js" async></script><meadow-scene scene="${scene}"></meadow-scene>`,
    "/site.css": "body { margin: 0 } meadow-scene { display: block; height: 100vh; width: 100% }",
  };
  return startSite(t, files, { policy: isStrict && strict });
}

function tableOf(scene, [old, free, strict]) {
  const rows = MEASURES.map(([key, what, decimals, target, isMet]) => {
    const hasRatio = key !== "level" && old[key] > 0;
    const beside = ({ [key]: value }) =>
      value.toFixed(decimals) + (hasRatio ? ` (${(value / old[key]).toFixed(2)})` : "");
    const outcome = target ? `${target}: ${verdict(isMet(free[key], old[key]))}` : "";
    return [what, old[key].toFixed(decimals), beside(free), beside(strict), outcome];
  });
  return [[scene, "Last release", "Now", "Now, strict policy", "Target"], ...rows];
}

await runScript(USAGE, async (t) => {
  const text = { type: "string" };
  const options = { release: text, rounds: text, seconds: text, write: { type: "boolean" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const { rounds = 3, seconds = 3 } = values;
  if (!(rounds >= 1 && seconds > 0))
    throw new Error("--rounds and --seconds take a number above 0");
  const release = await startDaemon(t, [], { installed: values.release ?? buildRelease(t) });
  const daemon = await startDaemon(t);
  const browser = await launchChromium();
  t.after(() => browser.close());
  const tables = [];
  for (const scene of positionals.length > 0 ? positionals : SCENES) {
    const sites = [
      await siteFor(t, release, scene, false),
      await siteFor(t, daemon, scene, false),
      await siteFor(t, daemon, scene, true),
    ];
    await visit(browser, sites[1], 0.1); // a browser's first page also pays for starting the browser
    const trials = sites.map((site) => () => visit(browser, site, seconds));
    tables.push(tableOf(scene, await mediansOf(trials, rounds)));
  }
  publish("page", tables, browser, values.write);
});
