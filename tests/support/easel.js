// Runs the meadow view by itself in a browser page, with no daemon: a test chooses each moment.

import { join } from "node:path";
import { build } from "esbuild";
import { meadowd, root, run } from "./daemon.js";

const ENTRY = `
import { createView } from "./views/meadow/index";
import { timeAt } from "./views/meadow/pose";

window.easel = {
  repaints: 0,
  async mount(scene, inspect) {
    this.view?.dispose();
    this.scene = scene;
    const host = document.getElementById("host");
    this.view = await createView({ host, scene, inspect, repaint: () => this.repaints++ });
  },
  draw({ clock = 0, frameMs = 0, parallax = { x: 0, y: 0 }, state = {} } = {}) {
    const [width, height] = [innerWidth, innerHeight];
    const viewport = { width, height, pixelRatio: devicePixelRatio, left: 800 - (500 * width) / height };
    const moment = {
      ...timeAt(this.scene.rhythms, clock),
      time: clock,
      events: [],
      parallax,
      state: { viewers: 1, cover: 0, gusts: [], pointers: [], ...state },
    };
    this.view.draw(moment, viewport, frameMs);
    return this.view.describe();
  },
};`;

/** A scene file, or a shipped scene's name, in the canonical form that a view is given. */
export async function canonicalScene(file) {
  const { status, stdout, stderr } = await run(meadowd, ["check", "--canonical", file]);
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** A page with `easel.mount(scene, inspect)` and `easel.draw(moment)`. `errors` gathers its own. */
export async function openEasel(browser, options) {
  const { outputFiles } = await build({
    stdin: { contents: ENTRY, resolveDir: join(root, "clients/web/src") },
    bundle: true,
    write: false,
  });
  const page = await browser.newPage(options);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.setContent('<div id="host" style="position: absolute; inset: 0"></div>');
  await page.addScriptTag({ content: outputFiles[0].text });
  return { page, errors };
}
