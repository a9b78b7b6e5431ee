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
import { measureFrames, mediansOf, publish, SCENES, verdict } from "./frame_rate.js";

const USAGE = `usage: node tests/bench/sky.js [FLAGS] [SCENE...]

Opens each scene (meadow, 404) at 1440 x 900 with software rendering: as the last release draws it,
and as this build does in rain and through a sunset. Exits with 1 if a frame rate is under 0.85 of
the release's, or is reached at a poorer quality level.

  --release MEADOWD  the last release's daemon; without it, ${RELEASE} is built from git
  --rounds N         prints the medians of so many (3)
  --settle S         how long a page runs first (3)
  --seconds S        how long it is measured (5)
  --write            also puts the figures in docs/performance.md`;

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

/** Each trial has a daemon of its own, so that each sunset is the same. */
async function measureSky(t, browser, scene, sky, timing) {
  const file = sceneFile(t, { ...(await canonicalScene(scene)), ...sky });
  const daemon = await startDaemon(t, [file, "--state", stateAtSunset(t)]);
  return measureFrames(browser, daemon.url, timing);
}

function rowOf(what, { fps, cpuMs, level }, old) {
  const isMet = old && fps >= LEAST_SHARE * old.fps && level <= old.level;
  const share = old ? `${(fps / old.fps).toFixed(2)}: ${verdict(isMet)}` : "";
  return [what, fps.toFixed(1), cpuMs.toFixed(0), `${level}`, share];
}

await runScript(USAGE, async (t) => {
  const [text, write] = [{ type: "string" }, { type: "boolean" }];
  const options = { release: text, rounds: text, settle: text, seconds: text, write };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const { rounds = 3, settle = 3, seconds = 5 } = values;
  if (!(rounds >= 1 && settle >= 0 && seconds > 0))
    throw new Error("--rounds, --settle and --seconds take a number");
  const release = await startDaemon(t, [], { installed: values.release ?? buildRelease(t) });
  const browser = await launchChromium();
  t.after(() => browser.close());
  const timing = { settle, seconds };
  const target = `Share, at least ${LEAST_SHARE}`;
  const table = [["Scene", "Frames a second", "CPU a frame, ms", "Level", target]];
  for (const scene of positionals.length > 0 ? positionals : SCENES) {
    const trials = [
      () => measureFrames(browser, `${release.url}?scene=${scene}`, timing),
      ...Object.values(SKIES).map((sky) => () => measureSky(t, browser, scene, sky, timing)),
    ];
    const [old, ...now] = await mediansOf(trials, rounds);
    table.push(
      rowOf(`${scene}, the last release`, old),
      ...Object.keys(SKIES).map((what, at) => rowOf(`${scene}, ${what}`, now[at], old)),
    );
  }
  publish("sky", [table], browser, values.write);
});
