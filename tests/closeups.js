#!/usr/bin/env node
// Makes a contact sheet of the 404 world's actors, from states that the server really reaches.

import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { launchChromium } from "./support/chromium.js";
import { repertoire, sceneOf, simulateLake } from "./support/lake.js";
import { openLakeEasel } from "./support/lake_easel.js";

const USAGE = `usage: tests/closeups.js [--frames N] OUTPUT.png [ACTOR | ACTOR/STATE]...

Paints a close-up of each actor in each of its states, or of those that are named.
  --frames N   a strip of N frames for each: across a short state, or 0.1 s apart in a long one`;

/** In states, which are 0.1 s apart. */
const LONG_RUN = 40;

function pickFrames(run, count) {
  const span = run.length > LONG_RUN ? count : run.length;
  const first = (run.length - span) / 2;
  return Array.from(
    { length: count },
    (_, i) => run[Math.floor(first + ((i + 0.5) * span) / count)],
  );
}

/** Runs in the page. */
function paintSheet({ scene, geography, cells, columns }) {
  const [CELL, SCALE, WINDOW] = [300, 2.4, 620];
  const view = window.easel.view({ scene, geography, width: WINDOW * SCALE, height: 1000 * SCALE });
  const sheet = document.createElement("canvas");
  sheet.width = columns * CELL;
  sheet.height = Math.ceil(cells.length / columns) * CELL;
  const context = sheet.getContext("2d");
  context.font = "14px sans-serif";
  context.fillStyle = "white";
  for (const [index, { label, state, place, size }] of cells.entries()) {
    const centre = Math.min(1600 - WINDOW / 2, Math.max(WINDOW / 2, place.x));
    const corner = [place.x - centre + WINDOW / 2, Math.min(1000 - size / 2, place.y)];
    const source = [...corner.map((middle) => middle - size / 2), size, size];
    const [x, y] = [(index % columns) * CELL, Math.floor(index / columns) * CELL];
    const picture = view.draw(state, { centre });
    context.drawImage(picture, ...source.map((units) => units * SCALE), x, y, CELL - 2, CELL - 2);
    context.fillText(label, x + 6, y + 18);
  }
  return sheet.toDataURL().split(",")[1];
}

async function makeSheet(t, output, subjects, frames) {
  const lake = await simulateLake(t);
  const cells = subjects.flatMap(([actor, doing]) =>
    pickFrames(sceneOf(lake, actor, doing), frames).map((frame) => ({
      ...frame,
      label: `${actor}/${doing}`,
    })),
  );
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await openLakeEasel(browser);
  const { scene, geography } = lake;
  const columns = frames > 1 ? frames : Math.ceil(Math.sqrt(cells.length));
  const png = await page.evaluate(paintSheet, { scene, geography, cells, columns });
  writeFileSync(output, Buffer.from(png, "base64"));
}

const options = { frames: { type: "string" }, help: { type: "boolean" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true, strict: false });
const [output, ...names] = positionals;
const frames = Number(values.frames ?? 1);
const isNamed = (name, [actor, doing]) => name === actor || name === `${actor}/${doing}`;
const unknown = names.find((name) => !repertoire().some((subject) => isNamed(name, subject)));

if (values.help) {
  console.log(USAGE);
} else if (!output?.endsWith(".png") || unknown || !Number.isInteger(frames) || frames < 1) {
  console.error(unknown ? `no such actor or state: ${unknown}` : USAGE);
  process.exitCode = 2;
} else {
  const wanted = (subject) => !names.length || names.some((name) => isNamed(name, subject));
  const cleanups = [];
  try {
    await makeSheet(
      { after: (cleanup) => cleanups.push(cleanup) },
      output,
      repertoire().filter(wanted),
      frames,
    );
  } finally {
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
}
