// Makes rooms whose gardens have been growing for weeks.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { meadowd, outputOf, scratchFile } from "../support/daemon.js";

const DAY_S = 86_400;

/** The marks that `count` visitors leave in a scene over the 27 days up to `date`, most of late. */
export async function growGarden(t, scene, date, count = 200) {
  const lines = Array.from({ length: count }, (_, index) => {
    const unix_time = Date.parse(date) / 1000 - 27 * DAY_S * (1 - (index + 1) / count) ** 2;
    const [x, y] = [1600 * ((index * 0.754878) % 1), 1000 - 300 * ((index * 0.56984) % 1) ** 1.4];
    const at = index / 60;
    const wish = { x, y: scene === "404" ? 1000 - 0.38 * (1000 - y) : y };
    return [
      { at, type: "date", unix_time },
      { at, viewer: index + 1, type: "plant", ...wish },
    ];
  });
  const script = scratchFile(
    t,
    "plant.jsonl",
    lines
      .flat()
      .map((it) => JSON.stringify(it))
      .join("\n"),
  );
  const words = ["simulate", scene, "--script", script, "--seconds", "8", "--every", "480"];
  return JSON.parse((await outputOf(meadowd, words)).trim().split("\n").at(-1)).garden;
}

/** Writes the checkpoint of a scene's `main` room, with those marks, for `--state folder`. */
export function storeGarden(folder, name, marks) {
  const garden = marks.map((mark, number) => ({ present: true, number, ...mark }));
  const actors = { garden: { garden, garden_calendar: { plantings: marks.length } } };
  const world = { clock: { step: 0, date_at_start: 60 * (marks.at(-1)?.planted ?? 0) }, actors };
  const body = JSON.stringify({ format: 1, epoch: 1, seed: "1", world }).slice(1);
  const zipped = gzipSync(body); // whose trailer has the CRC-32
  const crc = zipped
    .readUInt32LE(zipped.length - 8)
    .toString(16)
    .padStart(8, "0");
  writeFileSync(join(folder, `${name}.main.checkpoint`), `{"crc32":"${crc}",${body}`);
}
