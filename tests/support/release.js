// The last release, for benchmarks that compare this build with it.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root, scratch } from "./daemon.js";

export const RELEASE = "fcfd1e0";

/** Builds its daemon from git, in a scratch folder, and gives the program's path. */
export function buildRelease(t) {
  return buildReleaseIn(scratch(t));
}

/** With the compiler's flags that it shipped with, which are also today's. */
export function buildReleaseIn(folder) {
  const run = (...words) =>
    execFileSync(words[0], words.slice(1), { cwd: folder, stdio: "ignore" });
  run("git", "-C", root, "archive", "--output", join(folder, "release.tar"), RELEASE);
  run("tar", "xf", "release.tar");
  run("cmake", "-B", "build");
  run("cmake", "--build", "build", "--parallel", "--target", "meadowd");
  return join(folder, "build/meadowd");
}
