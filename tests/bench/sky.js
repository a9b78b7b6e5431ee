// Measures what a living sky costs a browser with no GPU, beside the last release's fixed dusk.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { launchChromium } from "../support/chromium.js";
import { scratch, startDaemon } from "../support/daemon.js";
import { canonicalScene, sceneFile } from "../support/easel.js";
import { buildRelease, RELEASE } from "../support/release.js";
import { runScript } from "../support/script.js";
import { measureFrames } from "./frame_rate.js";

const USAGE = `usage: node tests/bench/sky.js [--release MEADOWD] [--settle S] [--seconds S] [SCENE...]

Opens each scene (meadow, 404) at 1440 x 900 with software rendering: as the last release draws it,
and as this build does in rain and through a sunset. Each page settles (3 s), and is then measured
(6 s). Exits with 1 if a frame rate is under 0.85 of the release's.

  --release MEADOWD  the last release's daemon; without it, ${RELEASE} is built from git`;

const LEAST_SHARE = 0.85;

/** In a story day of 24 minutes, the light changes fastest from this second on. */
const SUNSET_S = 22.3 * 60;
const SKIES = {
  "in rain": { day: { hour: 13 }, weather: { kinds: ["rain"] } },
  "through a sunset": { day: { minutes: 24 }, weather: { kinds: ["clear"] } },
};

/** A room begins at dusk, so it gets to its sunset from a checkpoint that has only a clock. */
function stateAtSunset(t) {
  const world = { clock: { step: Math.round(60 * SUNSET_S) } };
  const body = JSON.stringify({ format: 1, epoch: 1, seed: "1", world }).slice(1);
  const crc32 = gzipSync(body).subarray(-8).readUInt32LE().toString(16).padStart(8, "0");
  const folder = scratch(t);
  writeFileSync(join(folder, "trial.main.checkpoint"), `{"crc32":"${crc32}",${body}`);
  return folder;
}

await runScript(USAGE, async (t) => {
  const text = { type: "string" };
  const options = { release: text, settle: text, seconds: text };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const { settle = 3, seconds = 6 } = values;
  if (!(settle >= 0 && seconds > 0))
    throw new Error("--settle and --seconds take a number of seconds");
  const release = await startDaemon(t, [], { installed: values.release ?? buildRelease(t) });
  const browser = await launchChromium();
  t.after(() => browser.close());

  console.log(
    "| Scene | Frames a second | Share | CPU a frame, ms | Quality |\n|---|---|---|---|---|",
  );
  for (const scene of positionals.length ? positionals : ["meadow", "404"]) {
    const before = await measureFrames(browser, `${release.url}?scene=${scene}`, {
      settle,
      seconds,
    });
    const report = (what, { fps, cpuMs, view }) => {
      const cells = [
        fps.toFixed(1),
        (fps / before.fps).toFixed(2),
        cpuMs.toFixed(0),
        view.quality ?? "",
      ];
      console.log(`| ${scene}, ${what} | ${cells.join(" | ")} |`);
      if (fps < LEAST_SHARE * before.fps) process.exitCode = 1;
    };
    report("the last release", before);
    for (const [what, sky] of Object.entries(SKIES)) {
      const file = sceneFile(t, { ...(await canonicalScene(scene)), ...sky });
      const daemon = await startDaemon(t, [file, "--state", stateAtSunset(t)]);
      report(what, await measureFrames(browser, daemon.url, { settle, seconds }));
    }
  }
});
