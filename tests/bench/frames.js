// Prints the frame rate and the quality at which each shipped scene's page settles without a GPU.

import { parseArgs } from "node:util";
import { launchChromium } from "../support/chromium.js";
import { scratch, startDaemon } from "../support/daemon.js";
import { runScript } from "../support/script.js";
import { measureFrames } from "./frame_rate.js";
import { growGarden, storeGarden } from "./grown_garden.js";

const USAGE = `usage: node tests/bench/frames.js [--settle SECONDS] [--seconds SECONDS] [--marks N]

Opens each shipped scene at 1440 x 900 with software rendering, lets it settle (8 s), and then
measures it (10 s) while the pointer moves, with N marks in its garden (0). Exits with 1 if a scene misses its target.`;

const TARGETS_FPS = new Map([
  ["meadow", 20],
  ["404", 30],
]);

await runScript(USAGE, async (t) => {
  const options = {
    settle: { type: "string" },
    seconds: { type: "string" },
    marks: { type: "string" },
  };
  const { settle = 8, seconds = 10, marks = 0 } = parseArgs({ options }).values;
  if (!(settle >= 0 && seconds > 0))
    throw new Error("--settle and --seconds take a number of seconds");
  const folder = scratch(t);
  for (const scene of marks > 0 ? TARGETS_FPS.keys() : []) {
    storeGarden(folder, scene, await growGarden(t, scene, new Date().toISOString(), Number(marks)));
  }
  const daemon = await startDaemon(t, ["--state", folder]);
  const browser = await launchChromium();
  t.after(() => browser.close());
  for (const [scene, target] of TARGETS_FPS) {
    const result = await measureFrames(browser, `${daemon.url}?scene=${scene}`, {
      settle,
      seconds,
    });
    const facts = Object.entries(result.view).map((fact) => fact.join(" "));
    console.log(
      `${scene}: ${result.fps.toFixed(1)} frames a second (target ${target}),`,
      `${result.cpuMs.toFixed(0)} ms of CPU a frame; ${facts.join(", ")}`,
    );
    if (result.fps < target) process.exitCode = 1;
  }
});
