// A page that holds the 404 world's view alone, and paints whatever state it is handed.

import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./daemon.js";

/** Runs in the page. `easel.view(...)` makes a view; its `draw` gives the canvas. */
function install() {
  const view = ({ scene, geography, ...usual }) => {
    const host = document.body.appendChild(document.createElement("div"));
    host.style.cssText = `width: ${usual.width}px; height: ${usual.height}px`;
    const canvas = host.appendChild(document.createElement("canvas"));
    canvas.style.cssText = "display: block; width: 100%; height: 100%";
    const surface = { addLayer: () => ({ canvas }) };
    const made = window.lake.createView({
      surface,
      scene,
      geography,
      inspect: false,
      repaint() {},
    });
    const draw = (state, options) => {
      const { width, height, pixelRatio = 1, centre = 800 } = { ...usual, ...options };
      const { parallax = { x: 0, y: 0 }, frameMs = 1 } = options ?? {};
      const { time } = state;
      const phases = { breeze: state.rhythms?.breeze?.phase ?? 0 };
      const moment = { time, clock: time, phases, state, events: state.events ?? [], parallax };
      made.draw(
        moment,
        { width, height, pixelRatio, left: centre - (500 * width) / height },
        frameMs,
        true,
      );
      return canvas;
    };
    return { draw, describe: () => made.describe(), dispose: () => made.dispose() };
  };
  /** The picture, down to `bottom` on the stage. */
  const pixels = (canvas, bottom = 1000) => {
    const unit = 1000 / canvas.height;
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, bottom / unit);
    return { colors: new Uint32Array(data.buffer), width: canvas.width, unit };
  };

  /** How many pixels differ between two pictures of the whole stage, and their bounds in units. */
  const difference = ({ colors: before, width, unit }, { colors: after }) => {
    const found = { count: 0, left: 1e9, right: -1e9, top: 1e9, bottom: -1e9 };

    for (let at = 0; at < before.length; at++) {
      if (before[at] === after[at]) continue;
      const [x, y] = [(at % width) * unit, Math.floor(at / width) * unit];
      found.count++;
      found.left = Math.min(found.left, x);
      found.right = Math.max(found.right, x + unit);
      found.top = Math.min(found.top, y);
      found.bottom = Math.max(found.bottom, y + unit);
    }
    return found;
  };
  window.easel = { view, pixels, difference };
}

/** Opens the page in `browser`. An error thrown there rejects the `evaluate` that caused it. */
export async function openLakeEasel(browser, pageOptions = {}) {
  const { outputFiles } = await build({
    entryPoints: [join(root, "clients/web/src/views/lake/index.ts")],
    bundle: true,
    globalName: "lake",
    write: false,
  });
  const page = await browser.newPage(pageOptions);
  await page.setContent('<body style="margin: 0">');
  await page.addScriptTag({ content: outputFiles[0].text });
  await page.evaluate(install);
  return page;
}
