// Animals in the meadow view, judged from screenshots.

import assert from "node:assert/strict";
import { test } from "node:test";
import { canonicalScene, pictureOf, sceneFile, setUpEasel } from "../support/easel.js";
import { inBrowser, SMALL } from "../support/page.js";

const PIXELS_PER_UNIT = SMALL.height / 1000;

/** A point (x, y, -d) is seen at (800 + 500 x / d, 500 + 500 (2 - y) / d). So the wall covers the
 * stage from x = 100 to 600, and the water lies between y = 650 and 900. */
const SCENE = {
  camera: { position: [0, 2, 0], target: [0, 2, -1], fov: 90 },
  ground: { tufts: 0 },
  cast: { jay: {}, cat: {}, aircraft: {}, fish: { colors: ["#00ff00"] } },
  parts: [
    { size: [4, 8, 0.1], position: [-3.6, 4, -4] },
    { shape: "pond", size: [4, 0.02, 5], position: [2, 0, -4.5] },
  ],
};

const idle = { age: 0, duration: 5, facing: 1 };
const jayAt = (x, depth, more) => {
  const rest = { rest_x: x, rest_y: 400, rest_depth: depth };
  return { jay: { ...idle, state: "perched", x, y: 400, depth, ...rest, ...more } };
};
const catAt = (x, depth) => {
  const pose = { state: "standing", rise: 1, tilt: 0, mood: "calm" };
  return { cat: { ...idle, ...pose, x, y: 562, ground: 600, scale: 1, depth } };
};
const planeAt = (x) => ({ aircraft: [{ row: 0, kind: "propeller", x, y: 280, vx: 44, vy: 0 }] });

/** How many pixels differ, and their middle on the stage. */
function changes(before, after) {
  const found = { count: 0, x: 0, y: 0 };
  for (let y = 0; y < after.height; y++) {
    for (let x = 0; x < after.width; x++) {
      const was = before.at(x, y);
      if (after.at(x, y).every((value, channel) => Math.abs(value - was[channel]) < 20)) continue;
      found.count++;
      found.x += (x / PIXELS_PER_UNIT - found.x) / found.count;
      found.y += (y / PIXELS_PER_UNIT - found.y) / found.count;
    }
  }
  return found;
}

function assertShowsAt(found, x, y) {
  const isThere = Math.hypot(found.x - x, found.y - y) < 30;
  assert.ok(found.count > 5 && isThere, `${JSON.stringify(found)} should be at ${x}, ${y}`);
}

inBrowser("wildlife in the meadow", (open) => {
  test("animals show where they are, at their depth's size, and behind what is nearer", async (t) => {
    const page = await open(t, "about:blank");
    await setUpEasel(page);
    const scene = await canonicalScene(sceneFile(t, SCENE));
    await page.evaluate((given) => window.easel.mount(given, false), scene);
    const shoot = async (state, clock) => {
      await page.evaluate((given) => window.easel.draw(given), { state, clock, frameMs: 0 });
      return pictureOf(page);
    };
    const empty = await shoot({ aircraft: [] }, 0);
    // A still picture is drawn again only for another moment.
    let moments = 0;
    const shown = async (state) =>
      changes(empty, await shoot({ aircraft: [], ...state }, ++moments * 1e-6));

    const hidden = await shown({ ...jayAt(350, 8), ...catAt(350, 8), ...planeAt(350) });
    assert.equal(hidden.count, 0, "the wall hides all three");
    const near = await shown(jayAt(350, 3));
    assertShowsAt(near, 350, 380);
    const far = await shown(jayAt(1000, 8, { state: "away", x: 0, y: -90 }));
    assertShowsAt(far, 1000, 390);
    assert.ok(near.count > 3 * far.count, "the nearer jay is the larger");
    assertShowsAt(await shown(catAt(1000, 8)), 1000, 585);
    assertShowsAt(await shown(planeAt(1000)), 1000, 270);
    const fish = { row: 0, x: 2, y: 0.01, z: -4, heading: 0, length: 0.7, lured: false };
    assertShowsAt(await shown({ fish: [fish] }), 1050, 749);
  });
});
