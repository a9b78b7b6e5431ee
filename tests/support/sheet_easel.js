// A page that draws either view, and the cloud, under any sky, and lays the pictures out in rows.

import { basename, join } from "node:path";
import { build } from "esbuild";
import { meadowd, outputOf, root, startDaemon } from "./daemon.js";
import { joinAsJson } from "./viewer.js";

/** The room's clock in every picture: the lights are bright, and everyone is about. */
const AT_S = 10.7;
const COVER = 0.5;

const EASEL = `
import { MOST_LAYERS, Surface } from "./drawing/surface";
import { skyAtHour } from "./sky/held_sky";
import { lightOf } from "./sky/light";
import { createView as lake } from "./views/lake/index";
import { createView as meadow } from "./views/meadow/index";
import { createView as strip } from "./views/strip/index";
import { paintBody, palettesFor } from "./widgets/cloud/body";
import { paintFace } from "./widgets/cloud/face";
import { paintWeathering, weatheringOf } from "./widgets/cloud/weathering";

function flatten(brush, { background, layers }, width, height) {
  brush.fillStyle = background || "black";
  brush.fillRect(0, 0, width, height);
  for (const { canvas, box, hidden, opacity } of [...layers].sort((a, b) => a.zIndex - b.zIndex)) {
    brush.globalAlpha = opacity;
    if (!hidden) brush.drawImage(canvas, box?.x ?? 0, box?.y ?? 0, box?.width ?? width, box?.height ?? height);
  }
  brush.globalAlpha = 1;
}

function addCloud(brush, scene, moment, { left, height }) {
  const { cloud } = moment.state;
  if (!cloud) return;
  const [body, face] = [new OffscreenCanvas(1, 1), new OffscreenCanvas(1, 1)];
  const density = height / 1000;
  const { color } = scene.cast.cloud;
  paintBody(body, palettesFor(color)[0], density);
  paintWeathering(body, weatheringOf(lightOf(moment, scene)), Boolean(color));
  paintFace(face, cloud.mood, density);
  const corner = (x, y) => [(cloud.x + x - left) * density, (cloud.y + y) * density];
  brush.drawImage(body, ...corner(-120, -85));
  brush.drawImage(face, ...corner(-62, -21));
}

window.easel = {
  async mount({ scene, state, ...more }) {
    this.view?.dispose();
    Object.assign(this, { scene: { day: { hour: 12 }, ...scene }, state });
    this.surface = new Surface(Array.from({ length: MOST_LAYERS }, () => new OffscreenCanvas(1, 1)));
    const { signal } = new AbortController();
    const setup = { surface: this.surface, scene: this.scene, inspect: false, signal, repaint() {} };
    this.view = await { 404: lake, meadow, strip }[scene.view]({ ...setup, ...more });
  },
  sheet({ skies, width, height, columns, moving, labels = true, type }) {
    const { scene, state } = this;
    const sheet = document.createElement("canvas");
    [sheet.width, sheet.height] = [columns * width, Math.ceil(skies.length / columns) * height];
    const brush = sheet.getContext("2d");
    const viewport = { width, height, pixelRatio: 1, left: 800 - (500 * width) / height };
    const phases = Object.fromEntries(Object.entries(state.rhythms).map(([name, { phase }]) => [name, phase]));
    skies.forEach(({ label, hour, weather, season }, index) => {
      const local = { sky: skyAtHour(hour, weather, season) };
      const { time } = state;
      const moment = { time, clock: time, phases, state, events: [], parallax: { x: 0, y: 0 }, local };
      this.view.draw(moment, viewport, moving ? 1 : 0, true);
      brush.save();
      brush.translate((index % columns) * width, Math.floor(index / columns) * height);
      brush.beginPath();
      brush.rect(0, 0, width, height);
      brush.clip();
      flatten(brush, this.surface, width, height);
      addCloud(brush, scene, moment, viewport);
      Object.assign(brush, { font: "13px sans-serif", fillStyle: "white", shadowColor: "black", shadowBlur: 3 });
      if (labels) brush.fillText(label, 6, 16);
      brush.restore();
    });
    return sheet.toDataURL(type, 0.88).split(",")[1];
  },
};`;

/** What a view is given of a shipped scene or a file, from a real daemon, and one state of it. */
export async function sampleOf(t, source) {
  const name = basename(source, ".json");
  const daemon = await startDaemon(t, name === source ? [] : [source]);
  const viewer = await joinAsJson(t, daemon.socketUrl(`scene=${name}`));
  viewer.socket.close();
  const [{ geography, scene: address }] = viewer.hellos;
  const scene = await (await fetch(new URL(address, daemon.url))).json();
  const flags = ["--seconds", AT_S, "--every", Math.round(60 * AT_S)].map(String);
  const state = {
    ...JSON.parse(await outputOf(meadowd, ["simulate", source, ...flags])),
    cover: COVER,
  };
  for (const rows of Object.values(state).filter(Array.isArray)) {
    for (const [row, each] of rows.entries()) each.row = row;
  }
  const carved = geography?.tablet?.glyphs.flatMap(({ text }, row) => (text.trim() ? [row] : []));
  for (const [index, letter] of (state.letters ?? []).entries()) letter.row = carved[index];
  return { scene, geography, state, root: daemon.url };
}

/** `sheet` gives the bytes of a PNG, or of the `type` that is asked for. */
export async function openSheetEasel(browser) {
  const { outputFiles } = await build({
    stdin: { contents: EASEL, resolveDir: join(root, "clients/web/src") },
    bundle: true,
    write: false,
  });
  const page = await browser.newPage();
  page.on("console", (message) => message.type() === "error" && console.error(message.text()));
  await page.addScriptTag({ content: outputFiles[0].text });
  return {
    mount: (sample) => page.evaluate((given) => window.easel.mount(given), sample),
    sheet: async (layout) =>
      Buffer.from(await page.evaluate((given) => window.easel.sheet(given), layout), "base64"),
  };
}
