// Makes contact sheets of the views at chosen hours, in chosen weathers and seasons.

import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { launchChromium } from "./support/chromium.js";
import { root } from "./support/daemon.js";
import { runScript } from "./support/script.js";
import { openSheetEasel, sampleOf } from "./support/sheet_easel.js";

const USAGE = `usage: node tests/sheets.js [FLAGS] [SHEET | SKY]...

Writes SCENE-SHEET-SIZE.png for each scene, sheet and size.
A SHEET is hours, weathers, seasons or day; by default the first three. SKYs, such as 12, 22/snow or
9/fog/autumn, together make one more sheet, "chosen".
  --scene NAME|FILE   repeatable; by default meadow and 404
  --size wide|phone   repeatable; by default both: 1440 x 900 and 390 x 844
  --scale N           draws each picture at this share of its size (0.5)
  --moving            as a machine with no GPU draws a moving picture, not as a still one
  --into FOLDER       by default build/sheets`;

const SIZES = { wide: { width: 1440, height: 900 }, phone: { width: 390, height: 844 } };
const WEATHERS = ["clear", "rain", "storm", "snow", "fog"];
const SEASONS = ["spring", "summer", "autumn", "winter"];
const SHEETS = {
  hours: ["0", "5.7", "7", "12", "17.4", "18.25"],
  weathers: [
    ...WEATHERS.map((weather) => `13/${weather}`),
    "18.25/rain",
    "22/storm",
    "18.25/snow",
    "5.9/fog",
  ],
  seasons: ["14", "18.25"].flatMap((hour) => SEASONS.map((season) => `${hour}/clear/${season}`)),
  day: ["5.7", "6.6", "12", "17.4", "18.25", "23"],
};
const COLUMNS = { seasons: 4, day: 6 };

function skyOf(text) {
  const [hour, ...words] = text.split("/");
  const weather = words.find((word) => WEATHERS.includes(word));
  const season = words.find((word) => SEASONS.includes(word));
  if (!(hour >= 0 && hour <= 24) || words.some((word) => word !== weather && word !== season)) {
    throw new Error(`${text} is neither a sheet nor a sky. See --help.`);
  }
  return {
    label: text,
    hour: Number(hour),
    weather,
    season: season ?? (weather === "snow" ? "winter" : undefined),
  };
}

await runScript(USAGE, async (t) => {
  const [text, list] = [{ type: "string" }, { type: "string", multiple: true }];
  const options = { scene: list, size: list, scale: text, into: text, moving: { type: "boolean" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const {
    scene: scenes = ["meadow", "404"],
    size: sizes = Object.keys(SIZES),
    scale = 0.5,
  } = values;
  if (!sizes.every((size) => size in SIZES) || !(scale > 0 && scale <= 2)) {
    throw new Error("--size is wide or phone, and --scale is above 0 and at most 2");
  }
  const asked = positionals.length ? positionals : ["hours", "weathers", "seasons"];
  const sheets = [
    ...asked.filter((name) => name in SHEETS).map((name) => [name, SHEETS[name].map(skyOf)]),
    ["chosen", asked.filter((name) => !(name in SHEETS)).map(skyOf)],
  ].filter(([, skies]) => skies.length > 0);

  const folder = values.into ?? join(root, "build/sheets");
  mkdirSync(folder, { recursive: true });
  const browser = await launchChromium();
  t.after(() => browser.close());
  const easel = await openSheetEasel(browser);
  for (const scene of scenes) {
    await easel.mount(await sampleOf(t, scene));
    for (const size of sizes) {
      for (const [name, skies] of sheets) {
        const [width, height] = Object.values(SIZES[size]).map((pixels) =>
          Math.round(pixels * scale),
        );
        const columns =
          size === "phone" ? skies.length : (COLUMNS[name] ?? Math.ceil(Math.sqrt(skies.length)));
        const path = join(folder, `${basename(scene, ".json")}-${name}-${size}.png`);
        writeFileSync(
          path,
          await easel.sheet({ skies, width, height, columns, moving: values.moving }),
        );
        console.log(path);
      }
    }
  }
});
