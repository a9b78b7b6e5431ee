// Prints the frame rate and the quality at which each shipped scene's page settles without a GPU.

import { parseArgs } from "node:util";
import { launchChromium } from "../support/chromium.js";
import { scratch, startDaemon } from "../support/daemon.js";
import { runScript } from "../support/script.js";
import { measureFrames, publish, SCENES, verdict } from "./frame_rate.js";
import { growGarden, storeGarden } from "./grown_garden.js";

const USAGE = `usage: node tests/bench/frames.js [FLAGS] [SCENE...]

Opens each scene (meadow, 404) at 1440 x 900 with software rendering, and measures it while the
pointer moves. Exits with 1 if a scene misses its target.

  --marks N          measures it again with N marks in its garden
  --settle S         how long it runs first (8)
  --seconds S        how long it is measured (10)
  --write            also puts the figures in docs/performance.md`;

const TARGETS_FPS = { meadow: 20, 404: 30 };

async function serve(t, scene, marks) {
  const folder = scratch(t);
  if (marks > 0) {
    storeGarden(folder, scene, await growGarden(t, scene, new Date().toISOString(), marks));
  }
  return `${(await startDaemon(t, ["--state", folder])).url}?scene=${scene}`;
}

await runScript(USAGE, async (t) => {
  const text = { type: "string" };
  const options = { settle: text, seconds: text, marks: text, write: { type: "boolean" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const { settle = 8, seconds = 10, marks = 0 } = values;
  if (!(settle >= 0 && seconds > 0 && marks >= 0))
    throw new Error("--settle, --seconds and --marks take a number");
  if (!positionals.every((scene) => SCENES.includes(scene)))
    throw new Error(`a scene is ${SCENES.join(" or ")}`);
  const browser = await launchChromium();
  t.after(() => browser.close());
  const table = [["Scene", "Marks", "Frames a second", "CPU a frame, ms", "Level", "Target"]];
  for (const scene of positionals.length > 0 ? positionals : SCENES) {
    for (const count of new Set([0, Number(marks)])) {
      const url = await serve(t, scene, count);
      const { fps, cpuMs, level } = await measureFrames(browser, url, { settle, seconds });
      const target = `at least ${TARGETS_FPS[scene]}: ${verdict(fps >= TARGETS_FPS[scene])}`;
      table.push([scene, `${count}`, fps.toFixed(1), cpuMs.toFixed(0), `${level}`, target]);
    }
  }
  publish("frames", [table], browser, values.write);
});
