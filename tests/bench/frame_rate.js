// Measures a page's frame rate at 1440 x 900, while the pointer moves.

import { setTimeout as sleep } from "node:timers/promises";
import { live, read } from "../support/page.js";

const VIEWPORT = { width: 1440, height: 900 };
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

export async function measureFrames(browser, url, { settle, seconds }) {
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
