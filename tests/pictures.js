// Makes the manual's pictures, from a real daemon and a real browser.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ADMIN, ask, consoleLink, TOKEN } from "./support/api.js";
import { launchChromium } from "./support/chromium.js";
import { visit } from "./support/cluster.js";
import { root, scratchFile, startDaemon } from "./support/daemon.js";
import { plant } from "./support/garden.js";
import { KIT_ROWS, layOutRow, ROW_ASPECT } from "./support/kit_rows.js";
import { live, SMALL, waitFor } from "./support/page.js";
import { runScript } from "./support/script.js";
import { openSheetEasel, sampleOf } from "./support/sheet_easel.js";

const USAGE = `usage: node tests/pictures.js [--into FOLDER] [SET]...

Writes each SET of pictures, or all, into FOLDER, by default docs/images.
  shipped                          meadow.jpg, 404.jpg and phones.jpg
  day, kit                         the meadow at six hours; the kit's prefabs
  gallery                          the top of the daemon's gallery
  console                          the owner's console, wide and on a phone
  starter, tea-garden, football    that scene`;

const WIDE = { width: 1600, height: 900 };
const PHONE = { width: 390, height: 844 };
/** Down to the end of its third example. */
const GALLERY = { width: 1280, height: 1390 };
const DESK = { width: 1280, height: 844 };
const CHARTS_FILL_MS = 12_000;
const MOST_BYTES = 300_000;
const JPEG_QUALITIES = [92, 88, 84, 80, 75, 70, 60];
/** The room's clock at which each scene looks its best: lights bright, and everyone about. */
const BEST_AT_S = { meadow: 10.7, 404: 5 };

const DAY_STRIP = { width: 300, height: 480, hours: [5.7, 6.7, 12, 17.4, 18.25, 23] };

const EXAMPLE = { width: 1280, height: 720 };
const DUSK = { hour: 18.25 };
const KIT_WIDTH = 1280;

const KIT_STYLE = `
  div { position: relative } img { display: block }
  span { position: absolute; bottom: 8px; translate: -50%; padding: 1px 7px; border-radius: 9px;
         font: 14px monospace; color: #fff3dc; background: #10163fd0 }`;

const PHONES_STYLE = `
  body { height: 100vh; display: flex; gap: 44px; align-items: center; justify-content: center;
         background: linear-gradient(#10163f, #3d3268 70%, #6b4a72) }
  img { display: block; border: 9px solid #0a0c1c; border-radius: 42px;
        box-shadow: 0 0 0 1.5px #ffffff30, 0 24px 60px #0008 }
  img + img { margin-top: 28px }`;

function hideControls(page) {
  return page.evaluate(() => {
    const sheet = new CSSStyleSheet();
    const parts = ["controls", "count", "hint"].map((name) => `meadow-scene::part(${name})`);
    sheet.replaceSync(`${parts.join()}, nav { display: none }`);
    document.adoptedStyleSheets = [sheet];
  });
}

/** Runs a new room until its moment, and stops the picture there. A still has the best quality. */
async function pose(browser, daemon, scene) {
  const page = await browser.newPage({ viewport: SMALL, deviceScaleFactor: 2 });
  await page.goto(`${daemon.url}?scene=${scene}`);
  await hideControls(page);
  await waitFor(page, ({ moment }) => moment.clock >= BEST_AT_S[scene], `the ${scene} scene`);
  await page.emulateMedia({ reducedMotion: "reduce" });
  // Until the page has noticed, a new size would get a moving picture, which is coarser.
  if (scene === "meadow") await waitFor(page, ({ view }) => view.quality === 0, "a still picture");
  return page;
}

/** As an <img>, with twice the pixels that it shows. */
async function photograph(page, { width, height }) {
  await page.setViewportSize({ width, height });
  await waitFor(page, ({ viewport }) => viewport.width === width, "a picture of the new size");
  const png = (await page.screenshot({ timeout: 120_000 })).toString("base64");
  return `<img width="${width}" height="${height}" src="data:image/png;base64,${png}">`;
}

/** Lays out some HTML, and saves it as the best JPEG that is small enough. */
async function print(browser, path, viewport, html) {
  const page = await browser.newPage({ viewport });
  await page.setContent(`<body style="margin: 0; overflow: hidden">${html}`);
  for (const quality of JPEG_QUALITIES) {
    const { length } = await page.screenshot({ path, quality });
    if (length <= MOST_BYTES) break;
  }
  await page.close();
  console.log(path);
}

async function printDay(t, browser, path) {
  const { hours, ...size } = DAY_STRIP;
  const easel = await openSheetEasel(browser);
  await easel.mount(await sampleOf(t, "meadow"));
  const layout = { skies: hours.map((hour) => ({ hour })), columns: hours.length, ...size };
  writeFileSync(path, await easel.sheet({ ...layout, labels: false, type: "image/jpeg" }));
  console.log(path);
}

async function printKit(t, browser, path) {
  const size = { width: KIT_WIDTH, height: KIT_WIDTH / ROW_ASPECT };
  const easel = await openSheetEasel(browser);
  let html = `<style>${KIT_STYLE}</style>`;
  for (const row of KIT_ROWS) {
    const { scene, labels } = layOutRow(row);
    await easel.mount(await sampleOf(t, scratchFile(t, "row.json", JSON.stringify(scene))));
    const png = await easel.sheet({
      skies: [{ hour: row.hour }],
      columns: 1,
      labels: false,
      ...size,
    });
    const names = labels.map(
      ({ name, share }) => `<span style="left: ${100 * share}%">${name}</span>`,
    );
    html += `<div><img src="data:image/png;base64,${png.toString("base64")}">${names.join("")}</div>`;
  }
  await print(browser, path, { ...size, height: KIT_ROWS.length * size.height }, html);
}

async function printExample(t, browser, path, file) {
  const easel = await openSheetEasel(browser);
  await easel.mount(await sampleOf(t, join(root, "deploy/scenes", file)));
  const [width, height] = [EXAMPLE.width, EXAMPLE.height].map((pixels) => 1.5 * pixels);
  const png = await easel.sheet({ skies: [DUSK], columns: 1, labels: false, width, height });
  const source = `data:image/png;base64,${png.toString("base64")}`;
  await print(browser, path, EXAMPLE, `<img width="${EXAMPLE.width}" src="${source}">`);
}

async function printShipped(t, browser, folder) {
  const daemon = await startDaemon(t, ["--seed", "1"]);
  const [upright, sideways] = [[], []];
  for (const scene of ["meadow", "404"]) {
    const page = await pose(browser, daemon, scene);
    await print(browser, join(folder, `${scene}.jpg`), WIDE, await photograph(page, WIDE));
    upright.push(await photograph(page, PHONE));
    sideways.push(await photograph(page, { width: PHONE.height, height: PHONE.width }));
    await page.close();
  }
  const columns = [upright[0], sideways.join(""), upright[1]].map((html) => `<div>${html}</div>`);
  const phones = `<style>${PHONES_STYLE}</style>${columns.join("")}`;
  await print(browser, join(folder, "phones.jpg"), { width: 1900, height: 960 }, phones);
}

async function printGallery(t, browser, path) {
  const daemon = await startDaemon(t, ["--seed", "1"]);
  const page = await browser.newPage({ viewport: GALLERY });
  await page.goto(`${daemon.url}gallery`);
  for (const index of [0, 1, 2]) {
    await live(page, index);
    await waitFor(page, ({ pictures }) => pictures > 12, "the example to have faded in", index);
  }
  const png = (await page.screenshot({ timeout: 120_000 })).toString("base64");
  await page.close();
  await print(browser, path, GALLERY, `<img src="data:image/png;base64,${png}">`);
}

/** A shop with some trade, and a few other rooms. */
async function startBusyShop(t) {
  const daemon = await startDaemon(t, ["deploy/scenes/examples/shop.json", "--seed=1", ...ADMIN]);
  const rooms = ["", "", "", "room=checkout", "room=checkout", "room=blog", "scene=404"];
  const [planter] = await Promise.all(rooms.map((query) => visit(t, daemon, query)));
  await plant(planter);
  await ask(daemon, "PUT", "rooms/shop/main/values/orders", { body: { value: 128 } });
  return daemon;
}

async function printConsole(t, browser, path) {
  const link = `${await consoleLink(await startBusyShop(t))}#token=${TOKEN}`;
  let html = `<style>${PHONES_STYLE} img { border-radius: 26px } img + img { margin: 0 }</style>`;
  for (const viewport of [DESK, PHONE]) {
    const page = await browser.newPage({ viewport });
    await page.goto(link);
    await page.waitForTimeout(CHARTS_FILL_MS);
    await live(page.frames()[1]);
    await hideControls(page.frames()[1]);
    const png = (await page.screenshot({ timeout: 120_000 })).toString("base64");
    html += `<img src="data:image/png;base64,${png}">`;
    await page.close();
  }
  await print(browser, path, { width: 1840, height: 950 }, html);
}

await runScript(USAGE, async (t) => {
  const options = { into: { type: "string" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const folder = values.into ?? join(root, "docs/images");
  const sets = {
    shipped: () => printShipped(t, browser, folder),
    day: (path) => printDay(t, browser, path),
    kit: (path) => printKit(t, browser, path),
    gallery: (path) => printGallery(t, browser, path),
    console: (path) => printConsole(t, browser, path),
    starter: (path) => printExample(t, browser, path, "starter.json"),
    "tea-garden": (path) => printExample(t, browser, path, "examples/tea-garden.json"),
    football: (path) => printExample(t, browser, path, "examples/football.json"),
  };
  const unknown = positionals.find((name) => !Object.hasOwn(sets, name));
  if (unknown) throw new Error(`${unknown} is not a set of pictures. See --help.`);
  const browser = await launchChromium();
  t.after(() => browser.close());
  for (const name of positionals.length ? positionals : Object.keys(sets)) {
    await sets[name](join(folder, `${name}.jpg`));
  }
});
