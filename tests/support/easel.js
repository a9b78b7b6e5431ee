// Runs the meadow view by itself in a page, with no daemon, so that a test chooses each moment.

import { join } from "node:path";
import { build } from "esbuild";
import { meadowd, outputOf, root, scratchFile } from "./daemon.js";

const EASEL = `
import { createView } from "./views/meadow/index";
import { Surface } from "./drawing/surface";
import { LayerStack } from "./stage/layer_stack";
import { timeAt } from "../../../tests/support/pose_time.js";

window.easel = {
  repaints: 0,
  async mount(scene, inspect) {
    const host = document.getElementById("host");
    this.view?.dispose();
    this.scene = scene;
    const { signal } = new AbortController();
    host.replaceChildren();
    this.stack = new LayerStack(host);
    this.surface = new Surface(this.stack.canvases);
    const page = { root: location.href, repaint: () => this.repaints++ };
    this.view = await createView({ surface: this.surface, scene, inspect, signal, ...page });
  },
  draw({ clock = 0, frameMs = 0, parallax = { x: 0, y: 0 }, state = {}, local, left } = {}) {
    const [width, height] = [innerWidth, innerHeight];
    const moment = {
      ...timeAt(this.scene.rhythms, clock),
      time: clock,
      events: [],
      parallax,
      local,
      state: { viewers: 1, cover: 0, gusts: [], pointers: [], ...state },
    };
    left ??= 800 - (500 * width) / height;
    this.view.draw(moment, { width, height, pixelRatio: devicePixelRatio, left }, frameMs);
    this.stack.arrange(this.surface.arrangement);
    return this.view.describe();
  },
};`;

export function sceneFile(t, scene) {
  return scratchFile(t, "trial.json", JSON.stringify(scene));
}

async function jsonOf(...args) {
  return JSON.parse(await outputOf(meadowd, args));
}

/** A scene file, or a shipped scene's name, in the canonical form that a view is given. */
export function canonicalScene(file) {
  return jsonOf("check", "--canonical", file);
}

export async function posesAt(file, seconds) {
  return (await jsonOf("pose", file, "--at", String(seconds))).parts;
}

/** Gives a blank page `easel.mount(scene, inspect)` and `easel.draw(moment)`. */
export async function setUpEasel(page) {
  const { outputFiles } = await build({
    stdin: { contents: EASEL, resolveDir: join(root, "clients/web/src") },
    bundle: true,
    write: false,
  });
  await page.setContent('<div id="host" style="position: absolute; inset: 0"></div>');
  await page.addScriptTag({ content: outputFiles[0].text });
}

/** What the page shows, as `{width, height, at(x, y)}`. `at` gives [red, green, blue], to 255. */
export async function pictureOf(page) {
  const png = (await page.screenshot()).toString("base64");
  const { width, height, bytes } = await page.evaluate(async (encoded) => {
    const file = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
    const image = await createImageBitmap(new Blob([file]));
    const brush = new OffscreenCanvas(image.width, image.height).getContext("2d");
    brush.drawImage(image, 0, 0);
    const { data } = brush.getImageData(0, 0, image.width, image.height);
    return { width: image.width, height: image.height, bytes: new Uint8Array(data.buffer) };
  }, png);
  const at = (x, y) => {
    const first = 4 * (Math.floor(y) * width + Math.floor(x));
    return [...bytes.subarray(first, first + 3)];
  };
  return { width, height, at };
}
