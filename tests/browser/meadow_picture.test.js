// What the meadow view shows, judged from screenshots.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/daemon.js";
import { canonicalScene, pictureOf, sceneFile, setUpEasel } from "../support/easel.js";
import { assertNear, inBrowser, live, SMALL, serveScene, waitFor } from "../support/page.js";

const PIXELS_PER_UNIT = SMALL.height / 1000;
/** Any frame time but 0 asks for a moving picture, and this one is too short to change the level. */
const MOVING = { frameMs: 1 };

const TEN_LINES = {
  rhythms: { breeze: { period: 4 } },
  parts: [
    {
      name: "red",
      color: "#ff0000",
      position: [47, 0.5, -20],
      animation: { rhythm: "breeze", sway: 0.5 },
    },
    { name: "blue", shape: "cone", color: "#0000ff", size: [1, 3, 1], position: [53, 1.5, -22] },
  ],
};

const POND_AND_GRASS = {
  camera: { position: [0, 2, 8], target: [0, 2, 0] },
  rhythms: { breeze: { period: 4 } },
  parts: [
    { shape: "pond", size: [5, 0.02, 5], position: [0, 0, -1] },
    { name: "tower", color: "#ff0000", emissive: 1, size: [1, 4, 1], position: [0, 2, -4] },
    {
      shape: "blade",
      size: [0.05, 0.4, 0.01],
      position: [0, 0.2, 2],
      scatter: { count: 600, area: [8, 2] },
      animation: { rhythm: "breeze", bend: 0.4 },
    },
  ],
  cast: { fireflies: { count: 3 } },
};

const FIELD = {
  camera: POND_AND_GRASS.camera,
  ground: { tufts: 0 },
  rhythms: { breeze: { period: 4, direction: [1, 0, 0], wavelength: 6 } },
  parts: [
    {
      ...POND_AND_GRASS.parts[2],
      color: "#6f9a55",
      position: [0, 0.2, 0.5],
      scatter: { count: 1500, area: [4, 3] },
    },
  ],
};

const isRed = ([red, green, blue]) => red > 70 && red > 2.5 * green && red > 2.5 * blue;
const isBlue = ([red, green, blue]) => blue > 70 && blue > 3 * red && blue > 3 * green;
const lightness = ([red, green, blue]) => (red + green + blue) / 3;

/** The pixels that pass a test: their number, their middle and their extent along x. */
function find({ width, height, at }, passes) {
  const found = { count: 0, x: 0, y: 0, left: width, right: 0 };
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (!passes(at(x, y), x, y)) continue;
      found.count++;
      found.x += (x + 0.5 - found.x) / found.count;
      found.y += (y + 0.5 - found.y) / found.count;
      found.left = Math.min(found.left, x);
      found.right = Math.max(found.right, x);
    }
  }
  return found;
}

function changes(before, after, by = 12) {
  return find(after, (color, x, y) => Math.abs(lightness(color) - lightness(before.at(x, y))) > by);
}

async function mount(t, open, scene, { inspect = false, ...options } = {}) {
  const page = await open(t, "about:blank", options);
  await setUpEasel(page);
  const canonical = await canonicalScene(scene === "meadow" ? scene : sceneFile(t, scene));
  await page.evaluate((given) => window.easel.mount(...given), [canonical, inspect]);
  const draw = (moment) => page.evaluate((given) => window.easel.draw(given), moment);
  return { page, draw, shoot: (moment) => draw(moment).then(() => pictureOf(page)) };
}

/** Runs in the page. */
function refuseWebGl() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...more) {
    return kind === "2d" ? getContext.call(this, kind, ...more) : null;
  };
}

async function assertFireflyLands(shoot) {
  const firefly = { row: 1, x: 400, y: 700, phi: Math.PI / 2, omega: 0 };
  const moment = { ...MOVING, parallax: { x: 0.5, y: -0.5 } };
  const without = await shoot(moment);
  const light = changes(without, await shoot({ ...moment, state: { fireflies: [firefly] } }), 40);
  assert.ok(light.count > 4, "the firefly shows");
  assertNear(light.x, (400 - 32 * 0.42) * PIXELS_PER_UNIT, 1, "its x");
  assertNear(light.y, (700 + 15 * 0.42) * PIXELS_PER_UNIT, 1, "its y");
}

inBrowser("the meadow's picture", (open) => {
  test("frames, lights and moves a short scene that has no camera", async (t) => {
    const { shoot } = await mount(t, open, TEN_LINES);
    const [crest, trough] = [await shoot({ clock: 1 }), await shoot({ clock: 3 })];
    for (const part of [find(crest, isRed), find(trough, isRed), find(crest, isBlue)]) {
      assert.ok(part.count > 300, `a part covers only ${part.count} pixels`);
      assert.ok(part.left > 0 && part.right < SMALL.width - 1, "a part is cut off");
    }
    assert.ok(find(crest, isRed).x > find(trough, isRed).x + 20, "the red part sways");
  });

  test("shifts near things more than far ones with the parallax", async (t) => {
    const { shoot } = await mount(t, open, {
      camera: { position: [0, 1, 0], target: [0, 1, -4], fov: 20 },
      parts: [
        { color: "#ff0000", emissive: 1, size: [0.3, 0.3, 0.01], position: [0, 0.6, -4] },
        { color: "#0000ff", emissive: 1, size: [1, 1, 0.01], position: [0, 2, -16] },
      ],
    });
    const [left, right] = [
      await shoot({ parallax: { x: -0.5, y: 0 } }),
      await shoot({ parallax: { x: 0.5, y: 0 } }),
    ];
    const shiftOf = (part) => (find(right, part).x - find(left, part).x) / PIXELS_PER_UNIT;
    assertNear(shiftOf(isRed), -64, 4, "the foreground's shift");
    assertNear(shiftOf(isBlue), -64 * (0.1 + 0.9 / 4), 4, "the shift at four times the depth");
  });

  test("has a light's pool breathe with its glow, and follow it about", async (t) => {
    const lamp = { shape: "group", light: { intensity: 4, range: 2, color: "#ff0000" } };
    const { shoot } = await mount(t, open, {
      camera: { position: [0, 3, 8], target: [0, 1, 0] },
      parts: [{ ...lamp, position: [0, 0.4, 0], animation: { amplitude: [2, 0, 0], glow: 1 } }],
    });
    const poolAt = async (clock) =>
      find(await shoot({ clock }), (color, _, y) => y > 150 && isRed(color));
    const [middle, crest, trough] = [await poolAt(0), await poolAt(1), await poolAt(3)];
    assert.equal(trough.count, 0);
    assert.ok(middle.count > 0 && crest.count > middle.count, `${middle.count}, ${crest.count}`);
    assert.ok(crest.x > middle.x + 50, "the pool moves");
  });

  test("mirrors parts in a pond, and is the same after its context is lost and restored", async (t) => {
    const { page, draw, shoot } = await mount(t, open, POND_AND_GRASS);
    const before = await shoot(MOVING);
    assert.ok(
      find(before, (color, _, y) => y > 222 && color[0] > 2 * color[2]).count > 100,
      "mirrored",
    );
    await page.evaluate(async () => {
      const canvas = document.querySelector("#host > canvas");
      window.fate = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      window.fate.loseContext();
      await new Promise((lost) => canvas.addEventListener("webglcontextlost", lost));
    });
    const meanwhile = await shoot(MOVING);
    assert.ok(changes(before, meanwhile).count > 1000, "the parts are gone");
    assert.deepEqual(meanwhile.at(20, 20), before.at(20, 20), "the sky is still there");
    await page.evaluate(() => window.fate.restoreContext());
    await page.waitForFunction(() => window.easel.repaints === 1);
    await draw(MOVING);
    assert.equal(changes(before, await pictureOf(page), 2).count, 0);
    await assertFireflyLands(shoot);
  });

  test("paints its sky and its still picture again after the browser blanks them", async (t) => {
    const { page, shoot } = await mount(t, open, FIELD);
    const before = await shoot(MOVING);
    const blank = (canvas) => {
      canvas.getContext("2d").reset();
      canvas.dispatchEvent(new Event("contextrestored"));
    };
    for (const [index, what] of ["sky", "ridges", "still picture"].entries()) {
      await page
        .locator("#host > canvas:not([hidden])")
        .nth(1 + index)
        .evaluate(blank);
      assert.ok(changes(before, await pictureOf(page), 2).count > 0, `without the ${what}`);
      assert.equal(changes(before, await shoot(MOVING), 2).count, 0, what);
    }
    assert.equal(await page.evaluate(() => window.easel.repaints), 3);
  });

  test("shows a crest as a pale band, as plainly at the cheapest level as at the best", async (t) => {
    const { draw, shoot } = await mount(t, open, FIELD);
    const patch = ({ at }) => {
      const spots = Array.from({ length: 400 }, (_, n) => at(230 + (n % 20), 240 + n / 20));
      return spots.reduce((all, color) => all + lightness(color), 0) / spots.length;
    };
    const contrast = async (moment) =>
      patch(await shoot({ ...moment, clock: 1 })) / patch(await shoot({ ...moment, clock: 3 }));
    const best = await contrast({});
    for (let frame = 0; frame < 8; frame++) await draw({ frameMs: 500 });
    assert.equal((await draw(MOVING)).quality, 7);
    const cheapest = await contrast(MOVING);
    assert.ok(best > 1.6 && cheapest > 1.6, `a crest is ${best} and ${cheapest} times as light`);
  });

  test("is a 2D picture with moving grass and the fireflies where there is no WebGL", async (t) => {
    const prepare = (blank) => blank.addInitScript(refuseWebGl);
    const { page, draw, shoot } = await mount(t, open, POND_AND_GRASS, { prepare });
    assert.equal((await draw(MOVING)).renderer, "canvas");
    const picture = await pictureOf(page);
    assert.ok(lightness(picture.at(240, 140)) > lightness(picture.at(240, 5)) + 50, "a dusk sky");
    assert.ok(changes(picture, await shoot({ ...MOVING, clock: 1 })).count > 1000, "grass moves");
    await assertFireflyLands(shoot);
  });

  test("has grass to the edges of a 32:9 window, and draws less when frames are slow", async (t) => {
    const viewport = { width: 960, height: 270 };
    const { draw, shoot } = await mount(t, open, "meadow", { viewport });
    const first = await shoot({ ...MOVING, clock: 0 });
    const later = await shoot({ ...MOVING, clock: 2 });
    const moved = changes(first, later);
    assert.ok(
      moved.left < 5 && moved.right > viewport.width - 5,
      `${moved.left} to ${moved.right}`,
    );
    const before = await draw(MOVING);
    let after = before;
    for (let frame = 0; frame < 6; frame++) after = await draw({ frameMs: 200 });
    assert.equal(before.renderer, "software");
    assert.ok(after.quality > before.quality && after.triangles < before.triangles);
  });

  test("names the part under the pointer with ?inspect, and orbits and zooms", async (t) => {
    const arm = { name: "arm", color: "#0000ff", emissive: 1, position: [2, 0, 0] };
    const body = {
      name: "body",
      color: "#ff0000",
      emissive: 1,
      position: [0, 1, 0],
      children: [arm],
    };
    const daemon = await serveScene(t, { camera: {}, parts: [body], ground: { tufts: 0 } });
    const page = await open(t, `${daemon.url}?inspect`, {
      reducedMotion: "reduce",
      landscape: true,
    });
    const seen = (condition, what) =>
      until(async () => {
        const picture = await pictureOf(page);
        const parts = { body: find(picture, isRed), arm: find(picture, isBlue) };
        return parts.body.count > 0 && parts.arm.count > 0 && condition(parts) && parts;
      }, what);
    await live(page);
    const home = await seen(({ body, arm }) => arm.x > body.x, "the arm to the right of the body");
    await page.mouse.move(home.arm.x, home.arm.y);
    await page.getByText("body / arm", { exact: true }).waitFor();
    await page.mouse.move(20, 20);
    await waitFor(page, ({ view }) => view.part === "", "the sky to have no name");

    await page.mouse.down();
    await page.mouse.move(460, 20);
    await page.mouse.up();
    const turned = await seen(({ body, arm }) => arm.x < body.x, "them from behind");
    await page.mouse.move(20, 280); // off the sky's sliders
    await page.mouse.wheel(0, -300);
    await seen(({ body }) => body.count > 1.5 * turned.body.count, "them from nearer");
  });
});
