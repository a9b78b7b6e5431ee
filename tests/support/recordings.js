import { readdirSync } from "node:fs";
import { join } from "node:path";
import { meadowd, outputOf } from "./daemon.js";

export function recordingsIn(folder) {
  const names = readdirSync(folder).filter((name) => name.endsWith(".recording"));
  return names.map((name) => join(folder, name));
}

export async function replayStates(path) {
  const stdout = await outputOf(meadowd, ["replay", path]);
  return stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}
