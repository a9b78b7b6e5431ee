// Installs the build outside the checkout.

import { chmodSync } from "node:fs";
import { build, outputOf, scratch } from "./daemon.js";

/** A scratch folder that other users can reach. */
export function openScratch(t) {
  const folder = scratch(t);
  chmodSync(folder, 0o755);
  return folder;
}

export async function install(t, prefix = openScratch(t)) {
  await outputOf("cmake", ["--install", build, "--prefix", prefix]);
  return prefix;
}
