import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { meadowd, run } from "./daemon.js";

export function recordingsIn(folder) {
  const names = readdirSync(folder).filter((name) => name.endsWith(".recording"));
  return names.map((name) => join(folder, name));
}

export async function replayStates(path) {
  const { status, stdout, stderr } = await run(meadowd, ["replay", path]);
  assert.equal(status, 0, stderr);
  return stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}
