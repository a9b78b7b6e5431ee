// Prints the frame rate and the quality at which each shipped scene's page settles without a GPU.

import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { launchChromium } from "../support/chromium.js";
import { scratch, startDaemon } from "../support/daemon.js";
import { growGarden, storeGarden } from "../support/garden.js";
import { live, read } from "../support/page.js";
import { runScript } from "../support/script.js";

const USAGE = `usage: node tests/bench/frames.js [--settle SECONDS] [--seconds SECONDS] [--marks N]

Opens each shipped scene at 1440 x 900 with software rendering, lets it settle (8 s), and then
measures it (10 s) while the pointer moves, with N marks in its garden (0). Exits with 1 if a scene misses its target.`;

const VIEWPORT = { width: 1440, height: 900 };
const TARGETS_FPS = new Map([
  ["meadow", 20],
  ["404", 30],
]);
const POINTER_INTERVAL_MS = 100;

/** Of all the browser's processes. */
async function cpuMs(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return 1000 * processInfo.reduce((all, { cpuTime }) => all + cpuTime, 0);
}

/** Circles slowly, which keeps the parallax moving. */
async function point(page, seconds) {
  const endMs = performance.now() + 1000 * seconds;
  while (performance.now() < endMs) {
    const angle = performance.now() / 1000;
    await page.mouse.move(720 + 400 * Math.cos(angle), 700 + 100 * Math.sin(angle));
    await sleep(POINTER_INTERVAL_MS);
  }
}

async function measure(browser, url, { settle, seconds }) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  const sample = async () => ({
    ...(await read(page)),
    atMs: performance.now(),
    cpuMs: await cpuMs(browser),
  });
  await page.goto(url);
  await live(page);
  await point(page, settle);
  const first = await sample();
  await point(page, seconds);
  const last = await sample();
  await page.close();
  const frames = last.pictures - first.pictures;
  const fps = (1000 * frames) / (last.atMs - first.atMs);
  return { fps, cpuMs: (last.cpuMs - first.cpuMs) / frames, view: last.view };
}

await runScript(USAGE, async (t) => {
  const options = {
    settle: { type: "string" },
    seconds: { type: "string" },
    marks: { type: "string" },
  };
  const { settle = 8, seconds = 10, marks = 0 } = parseArgs({ options }).values;
  if (!(settle >= 0 && seconds > 0))
    throw new Error("--settle and --seconds take a number of seconds");
  const folder = scratch(t);
  for (const scene of marks > 0 ? TARGETS_FPS.keys() : []) {
    storeGarden(folder, scene, await growGarden(t, scene, new Date().toISOString(), Number(marks)));
  }
  const daemon = await startDaemon(t, ["--state", folder]);
  const browser = await launchChromium();
  t.after(() => browser.close());
  for (const [scene, target] of TARGETS_FPS) {
    const result = await measure(browser, `${daemon.url}?scene=${scene}`, { settle, seconds });
    const facts = Object.entries(result.view).map((fact) => fact.join(" "));
    console.log(
      `${scene}: ${result.fps.toFixed(1)} frames a second (target ${target}),`,
      `${result.cpuMs.toFixed(0)} ms of CPU a frame; ${facts.join(", ")}`,
    );
    if (result.fps < target) process.exitCode = 1;
  }
});
