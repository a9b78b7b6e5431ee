// Measures what each shipped scene costs the page that embeds it, beside the last release.

import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { launchChromium } from "../support/chromium.js";
import { startDaemon } from "../support/daemon.js";
import { read } from "../support/page.js";
import { buildRelease, RELEASE } from "../support/release.js";
import { runScript } from "../support/script.js";
import { startSite } from "../support/site.js";

const USAGE = `usage: node tests/bench/page.js [--release MEADOWD] [--rounds N] [--seconds S] [SCENE...]

Embeds each scene (meadow, 404) from another origin at 1440 x 900, with software rendering and an
empty cache: as the last release draws it, as this build does, and as this build does under a policy
that allows no worker. Prints the medians of N rounds (3), and exits with 1 if a target is missed.

  --release MEADOWD  the last release's daemon; without it, ${RELEASE} is built from git
  --seconds S        how long the scene settles, and then how long it is measured running (3)`;

const VIEWPORT = { width: 1440, height: 900 };
const LONG_TASK_MS = 50;
/** A new window costs Chromium a second of CPU, for its own toolbar. */
const WINDOW_SETTLE_MS = 1500;
const POINTER_INTERVAL_MS = 100;

/** `isMet` is given this build's figure and the release's. */
const MEASURES = [
  ["blockingMs", "total blocking time, ms", "at most 0.1", (now, old) => now <= 0.1 * old],
  [
    "busyMs",
    "main thread while running, ms a second",
    "at most 0.25",
    (now, old) => now <= 0.25 * old,
  ],
  ["firstMs", "first picture, ms", "at most 0.6", (now, old) => now <= 0.6 * old],
  ["fps", "frames a second", "at least 1", (now, old) => Math.round(now) >= Math.round(old)],
  ["shift", "layout shift", "0", (now) => now === 0],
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

/** Circles slowly, which keeps the parallax moving and the page in use. */
async function point(page, seconds) {
  const endMs = performance.now() + 1000 * seconds;
  while (performance.now() < endMs) {
    const angle = performance.now() / 1000;
    await page.mouse.move(720 + 400 * Math.cos(angle), 700 + 100 * Math.sin(angle));
    await sleep(POINTER_INTERVAL_MS);
  }
}

async function visit(browser, url, seconds) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const sample = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    const metric = Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
    return { ...(await read(page)), atS: metric.Timestamp, busyS: metric.TaskDuration };
  };
  await sleep(WINDOW_SETTLE_MS);
  await page.addInitScript(observe);
  await page.goto(url);
  await page.waitForFunction(() => window.seen.firstMs, null, { polling: 250, timeout: 120_000 });
  await point(page, seconds);
  const { tasks, firstMs } = await page.evaluate(() => window.seen);
  const first = await sample();
  await point(page, seconds);
  const last = await sample();
  const { shift } = await page.evaluate(() => window.seen);
  await page.close();
  return {
    blockingMs: tasks.reduce((all, duration) => all + duration - LONG_TASK_MS, 0),
    busyMs: (1000 * (last.busyS - first.busyS)) / (last.atS - first.atS),
    firstMs,
    fps: (1000 * (last.pictures - first.pictures)) / (last.drawnAtMs - first.drawnAtMs),
    shift,
    quality: last.view.quality,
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

const median = (visits, key) =>
  visits.map((it) => it[key]).sort((a, b) => a - b)[visits.length >> 1];

function print(scene, [old, free, strict]) {
  console.log(
    `\n| ${scene} | release | now | now, strict policy | target |\n|---|---|---|---|---|`,
  );
  for (const [key, what, target, isMet] of MEASURES) {
    const [before, now, confined] = [old, free, strict].map((visits) => median(visits, key));
    const figure = (value) => value.toFixed(key === "shift" ? 3 : 0);
    const beside = (value) => figure(value) + (before ? ` (${(value / before).toFixed(2)})` : "");
    const verdict = isMet(now, before) ? "met" : "missed";
    console.log(
      `| ${what} | ${figure(before)} | ${beside(now)} | ${beside(confined)} | ${target}: ${verdict} |`,
    );
    if (verdict === "missed") process.exitCode = 1;
  }
  const levels = [old, free, strict].map((visits) => median(visits, "quality"));
  if (levels[0] !== undefined)
    console.log(`| quality level (0 is best) | ${levels.join(" | ")} | |`);
}

await runScript(USAGE, async (t) => {
  const text = { type: "string" };
  const options = { release: text, rounds: text, seconds: text };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const { rounds = 3, seconds = 3 } = values;
  if (!(rounds >= 1 && seconds > 0))
    throw new Error("--rounds and --seconds take a number above 0");
  const release = await startDaemon(t, [], { installed: values.release ?? buildRelease(t) });
  const daemon = await startDaemon(t);
  const browser = await launchChromium();
  t.after(() => browser.close());
  for (const scene of positionals.length > 0 ? positionals : ["meadow", "404"]) {
    const sites = [
      await siteFor(t, release, scene, false),
      await siteFor(t, daemon, scene, false),
      await siteFor(t, daemon, scene, true),
    ];
    await visit(browser, sites[1], 0.1); // a browser's first page also pays for starting the browser
    const visits = sites.map(() => []);
    for (let round = 0; round < rounds; round++) {
      for (const [index, site] of sites.entries())
        visits[index].push(await visit(browser, site, seconds));
    }
    print(scene, visits);
  }
});
