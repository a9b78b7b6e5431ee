// Opens pages that hold a <meadow-scene>, reads what it shows, and works it with real input events.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "esbuild";
import { launchChromium } from "./chromium.js";
import { root, scratch, startDaemon, until } from "./daemon.js";

/** The whole stage and no more, at a size that is cheap to draw. */
export const SMALL = { width: 480, height: 300 };

export const BARE_SCENE = {
  view: "404",
  rhythms: { breeze: { period: 7 } },
  cast: { cloud: { home: [800, 300] } },
};

/** Without a GPU a landscape is nearly all that a page costs, so most tests go without one. */
const BLANK_VIEW = `import { runnerOf, serve } from "./drawing/runner";
export const runView = runnerOf(({ surface }) => {
  surface.addLayer();
  return { draw() {}, describe: () => ({}), dispose() {} };
});
if (!self.document) serve(runView);`;

async function blankTheViews(context) {
  const stdin = { contents: BLANK_VIEW, resolveDir: join(root, "clients/web/src") };
  const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false });
  const headers = { "Content-Type": "text/javascript", "Access-Control-Allow-Origin": "*" };
  const answer = (route) => route.fulfill({ headers, body: outputFiles[0].text });
  return context.route(/assets\/view-\w+-\w+\.js/, answer);
}

/**
 * A group of tests that share one browser. `define` is given `open(t, url, options)`, whose options
 * are Playwright's for a context, and two more: `prepare` is called with the page before it loads,
 * and `landscape` asks for the real view, without which an empty one stands in for it.
 * A page is closed when its test ends, and an uncaught error in it fails that test.
 */
export function inBrowser(name, define, ...launchArguments) {
  describe(name, () => {
    let browser;
    before(async () => {
      browser = await launchChromium(...launchArguments);
    });
    after(() => browser?.close());
    define(async (t, url, { prepare, landscape, ...options } = {}) => {
      const context = await browser.newContext({ viewport: SMALL, ...options });
      const page = await context.newPage();
      const errors = [];
      page.on("pageerror", (error) => errors.push(error));
      t.after(() => context.close());
      t.after(() => assert.deepEqual(errors, []));
      if (!landscape) await blankTheViews(context);
      await prepare?.(page);
      await page.goto(url);
      return page;
    });
  });
}

/** Serves `scene` as the default one, named "trial". The daemon's `sceneFile` is where it lies. */
export async function serveScene(t, scene, args = []) {
  const sceneFile = join(scratch(t), "trial.json");
  writeFileSync(sceneFile, JSON.stringify(scene));
  return Object.assign(await startDaemon(t, [sceneFile, ...args]), { sceneFile });
}

export function read(page, index = 0) {
  return page.evaluate((n) => document.querySelectorAll("meadow-scene")[n].readout ?? {}, index);
}

/** Returns the first readout with a picture that satisfies `condition`. */
export function waitFor(page, condition, what, index = 0) {
  return until(async () => {
    const readout = await read(page, index);
    return readout.moment && condition(readout) && readout;
  }, what);
}

export function live(page, index = 0) {
  return waitFor(page, ({ status }) => status === "live", "the scene to be live", index);
}

/** Notes every picture from now on. Returns a function that gives the readouts so far. */
export async function film(page) {
  const reel = await page.evaluateHandle(() => {
    const element = document.querySelector("meadow-scene");
    const readouts = [];
    const note = () => {
      const { readout } = element;
      if (readout.pictures !== readouts.at(-1)?.pictures) readouts.push(readout);
      requestAnimationFrame(note);
    };
    note();
    return readouts;
  });
  return () => reel.jsonValue();
}

/** Where a point of the stage is in a page that the element fills. */
export function onScreen({ viewport, moment }, { x, y }) {
  const scale = viewport.height / 1000;
  const shift = { x: -64 * 0.42 * moment.parallax.x, y: -30 * 0.42 * moment.parallax.y };
  return { x: (x + shift.x - viewport.left) * scale, y: (y + shift.y) * scale };
}

/**
 * A mouse or a finger, in CSS pixels. Its events carry their own timestamps, so that a flick is as
 * fast on a busy machine as on an idle one.
 */
export async function handIn(page, kind = "mouse") {
  const session = await page.context().newCDPSession(page);
  let at;
  const send = (phase, atMs = Date.now()) => {
    const timestamp = atMs / 1000;
    if (kind === "mouse") {
      const type = { down: "mousePressed", move: "mouseMoved", up: "mouseReleased" }[phase];
      const button = { button: "left", buttons: phase === "up" ? 0 : 1, clickCount: 1 };
      return session.send("Input.dispatchMouseEvent", { type, ...at, ...button, timestamp });
    }
    const type = { down: "touchStart", move: "touchMove", up: "touchEnd", cancel: "touchCancel" };
    const touchPoints = phase === "down" || phase === "move" ? [at] : [];
    return session.send("Input.dispatchTouchEvent", { type: type[phase], touchPoints, timestamp });
  };
  return {
    down(point) {
      at = point;
      return send("down");
    },
    /** Lets go from rest. */
    up: () => send("up", Date.now() + 200),
    cancel: () => send("cancel"),
    tap(point) {
      at = point;
      return Promise.all([send("down"), send("up")]);
    },
    /** Moves by (x, y) in even steps of 16 ms, and with `release` lets go without slowing. */
    async sweep({ x = 0, y = 0, steps = 6, release = false }) {
      const startMs = Date.now();
      const sent = [];
      for (let step = 1; step <= steps; step++) {
        await sleep(Math.max(0, startMs + 16 * step - Date.now()));
        at = { x: at.x + x / steps, y: at.y + y / steps };
        sent.push(send("move", startMs + 16 * step));
      }
      if (release) sent.push(send("up", startMs + 16 * steps + 1));
      await Promise.all(sent);
    },
  };
}

export function assertNear(actual, expected, slack, what = "the value") {
  assert.ok(
    Math.abs(actual - expected) <= slack,
    `${what} is ${actual}, not ${expected} ± ${slack}`,
  );
}
