// Finds and starts Chromium: the one that CHROMIUM names, or the first on PATH.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!found) throw new Error("Chromium is not on PATH: install it, or set CHROMIUM");
  return found;
}

/** Headless, with software WebGL, so that every machine draws the same. The caller closes it. */
export function launchChromium(args = [], options = {}) {
  return chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", ...args],
    ...options,
  });
}
