// A page that holds the 404 world's view alone, and paints whatever state it is handed.

import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./daemon.js";

/** Runs in the page. `easel.view(...)` makes a view; its `draw` gives the canvas. */
function install() {
  const view = ({ scene, geography, width, height, pixelRatio = 1 }) => {
    const host = document.body.appendChild(document.createElement("div"));
    host.style.cssText = `width: ${width}px; height: ${height}px`;
    const made = window.lake.createView({ host, scene, geography, inspect: false, repaint() {} });
    const stageWidth = (1000 * width) / height;
    const draw = (state, { centre = 800, parallax = { x: 0, y: 0 }, frameMs = 0, events } = {}) => {
      const { time } = state;
      const phases = { breeze: state.rhythms?.breeze?.phase ?? 0 };
      const moment = { time, clock: time, phases, state, events: events ?? [], parallax };
      made.draw(moment, { width, height, pixelRatio, left: centre - stageWidth / 2 }, frameMs);
      return host.firstChild;
    };
    return { draw, describe: () => made.describe(), dispose: () => made.dispose() };
  };
  window.easel = { view };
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
