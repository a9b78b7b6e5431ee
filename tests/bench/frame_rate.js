// What the browser's benchmarks share: a window with no GPU, a pointer, and a count of frames.

import { cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { live, read } from "../support/page.js";
import { toMarkdown, writeBlock } from "./report.js";

export const VIEWPORT = { width: 1440, height: 900 };
export const SCENES = ["meadow", "404"];
const POINTER_INTERVAL_MS = 100;

/** Of all the browser's processes. */
async function cpuMs(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return 1000 * processInfo.reduce((all, { cpuTime }) => all + cpuTime, 0);
}

/** Circles slowly, which keeps the parallax moving and the page in use. */
export async function point(page, seconds) {
  const endMs = performance.now() + 1000 * seconds;
  while (performance.now() < endMs) {
    const angle = performance.now() / 1000;
    await page.mouse.move(720 + 400 * Math.cos(angle), 700 + 100 * Math.sin(angle));
    await sleep(POINTER_INTERVAL_MS);
  }
}

/** The lake has no levels: it counts as 0 while it has all of the window's pixels, and else as 1. */
function levelOf({ quality, canvas }) {
  return quality ?? Number(canvas !== `${VIEWPORT.width} x ${VIEWPORT.height}`);
}

/** Of a page that is running. `cpuMs` is for one frame, and `level` is the quality at the end. */
export async function countFrames(browser, page, seconds) {
  const sample = async () => ({ ...(await read(page)), cpuMs: await cpuMs(browser) });
  const first = await sample();
  await point(page, seconds);
  const last = await sample();
  const frames = last.pictures - first.pictures;
  return {
    fps: (1000 * frames) / (last.drawnAtMs - first.drawnAtMs),
    cpuMs: (last.cpuMs - first.cpuMs) / frames,
    level: levelOf(last.view),
  };
}

export async function measureFrames(browser, url, { settle, seconds }) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.goto(url);
  await live(page);
  await point(page, settle);
  const result = await countFrames(browser, page, seconds);
  await page.close();
  return result;
}

/** Runs each of `trials` in turn, `rounds` times over, and gives the medians of each one's figures. */
export async function mediansOf(trials, rounds) {
  const results = trials.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, trial] of trials.entries()) results[index].push(await trial());
  }
  const median = (all, key) => all.map((it) => it[key]).sort((a, b) => a - b)[all.length >> 1];
  return results.map((all) =>
    Object.fromEntries(Object.keys(all[0]).map((key) => [key, median(all, key)])),
  );
}

/** A miss also makes the script exit with 1. */
export function verdict(isMet) {
  if (!isMet) process.exitCode = 1;
  return isMet ? "met" : "**missed**";
}

/** Prints `tables`, and with `write` puts them between the manual's marks for `name`. */
export function publish(name, tables, browser, write) {
  const machine = `${cpus().length} cores of ${cpus()[0].model.trim()}`;
  const conditions = `Chromium ${browser.version()} with no GPU, on ${machine}.`;
  const results = { [name]: { tables, conditions } };
  console.log(toMarkdown(results));
  if (write) writeBlock(name, results);
}
