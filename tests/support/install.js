// Installs the build outside the checkout.

import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { build, run, scratch } from "./daemon.js";

/** The standard output of a program that must succeed. */
export async function outputOf(program, args, options) {
  const { status, stdout, stderr } = await run(program, args, options);
  assert.equal(status, 0, `${program} ${args.join(" ")}:\n${stdout}${stderr}`);
  return stdout;
}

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
