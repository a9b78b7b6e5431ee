// The meadow under a living sky, judged from screenshots.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/daemon.js";
import { canonicalScene, pictureOf, sceneFile, setUpEasel } from "../support/easel.js";
import { assertNear, inBrowser, live, read, serveScene } from "../support/page.js";
import { importTypeScript } from "../support/typescript.js";

const { skyAtHour } = await importTypeScript("sky/held_sky.ts");

const block = (x, more) => ({ size: [1.2, 1.2, 0.2], position: [x, 2, 0], ...more });
const SCENE = {
  camera: { position: [0, 2, 8], target: [0, 2, 0] },
  rhythms: { breeze: { period: 4 } },
  parts: [
    block(-3, { color: "#ffffff" }),
    block(-1, { color: "#ffb0c8" }),
    block(1, { color: "#ff5a36", unlit: true }),
    block(3, { color: "#806020", emissive: 2 }),
    { shape: "bush", size: [2, 1, 2], position: [0, 0.5, -22], color: "#1a3442", tip: "#35625a" },
    {
      shape: "blade",
      size: [0.05, 0.4, 0.01],
      position: [0, 0.2, 1],
      color: "#3f7a55",
      scatter: { count: 600, area: [8, 3] },
      animation: { rhythm: "breeze", bend: 0.4 },
    },
  ],
};
const LIVING = { ...SCENE, day: { minutes: 24 } };
/** Where the four blocks are, in pixels. */
const [WHITE, PINK, UNLIT, LAMP] = [-3, -1, 1, 3].map((x) => [240 + 45.3 * x, 150]);
const ZENITH = [20, 5];

/** The mean difference of a channel between two pictures. */
function difference(one, other) {
  let total = 0;
  for (let y = 0; y < one.height; y += 2) {
    for (let x = 0; x < one.width; x += 2) {
      const [a, b] = [one.at(x, y), other.at(x, y)];
      total += Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) + Math.abs(a[2] - b[2]);
    }
  }
  return total / (0.75 * one.width * one.height);
}

async function easelFor(t, open, options) {
  const page = await open(t, "about:blank", options);
  await setUpEasel(page);
  const draw = (...moments) =>
    page.evaluate((given) => given.map((each) => window.easel.draw(each)), moments);
  return {
    draw,
    picture: () => pictureOf(page),
    shoot: (sky, more) => draw({ state: { sky }, ...more }).then(() => pictureOf(page)),
    async mount(scene) {
      const canonical = await canonicalScene(sceneFile(t, scene));
      await page.evaluate((given) => window.easel.mount(given, false), canonical);
    },
  };
}

/** Runs in the page. */
function refuseWebGl() {
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    const { getContext } = prototype;
    prototype.getContext = function (kind, ...more) {
      return kind === "2d" ? getContext.call(this, kind, ...more) : null;
    };
  }
}

inBrowser("the meadow's sky", (open) => {
  test("opens as the fixed dusk does, keeps colours true by day, and puts lamps out", async (t) => {
    const { mount, shoot } = await easelFor(t, open);
    await mount(SCENE);
    const fixed = await shoot(undefined);
    await mount(LIVING);
    const dusk = await shoot(skyAtHour(18.25));
    assert.ok(difference(fixed, dusk) < 0.2, `they differ by ${difference(fixed, dusk)}`);

    for (const hour of [9, 12, 15]) {
      const day = await shoot(skyAtHour(hour));
      const white = day.at(...WHITE);
      assert.ok(Math.min(...white) > 235, `white is ${white} at ${hour}`);
      for (const [at, channel] of day.at(...PINK).entries())
        assertNear(channel, [255, 176, 200][at], 18, "pink");
      assert.ok(day.at(...LAMP)[0] < dusk.at(...LAMP)[0] - 30, "the lamp is out");
      assert.ok(day.at(...ZENITH)[2] > 200, "the sky is blue");
    }
    assert.deepEqual((await shoot(skyAtHour(1, "fog"))).at(...UNLIT), [255, 90, 54]);
    const snow = (await shoot(skyAtHour(12, "snow", "winter"))).at(240, 215);
    assert.ok(Math.min(...snow) > 170, `the ground is ${snow}`);
  });

  test("takes a slow machine's still picture to a new light by degrees", async (t) => {
    const { mount, draw, shoot, picture } = await easelFor(t, open);
    const moving = (hour) => ({ frameMs: 1, state: { sky: skyAtHour(hour) } });
    await mount(LIVING);
    const goal = await shoot(skyAtHour(17.8), { frameMs: 1 });
    await mount(LIVING);
    await draw(moving(17.9));
    let last = await picture();
    const whole = difference(last, goal);
    const steps = [];
    for (let look = 0; look < 16; look++) {
      await draw(...Array(8).fill(moving(Math.max(17.8, 17.89 - look / 100))));
      const now = await picture();
      steps.push(difference(last, now));
      last = now;
    }
    await draw(...Array(160).fill(moving(17.8)));
    assert.ok(whole > 6 && Math.max(...steps) < 0.3 * whole, `${whole} in all, by ${steps}`);
    assert.ok(difference(await picture(), goal) < 0.2 * whole, "it gets there");
  });

  test("has its day and its snow without WebGL too", async (t) => {
    const { mount, draw, shoot } = await easelFor(t, open, {
      prepare: (page) => page.addInitScript(refuseWebGl),
    });
    await mount(LIVING);
    assert.equal((await draw({}))[0].renderer, "canvas");
    const [noon, night] = [await shoot(skyAtHour(12)), await shoot(skyAtHour(0))];
    const snow = await shoot(skyAtHour(12, "snow", "winter"));
    assert.ok(noon.at(...ZENITH)[2] > 200 && night.at(...ZENITH)[2] < 80);
    assert.ok(noon.at(240, 230)[1] > 1.5 * night.at(240, 230)[1]);
    assert.ok(snow.at(240, 230)[2] > 1.5 * noon.at(240, 230)[2]);
  });

  test("is the same for one who joins late, until a slider changes that screen alone", async (t) => {
    const scene = {
      camera: SCENE.camera,
      ground: { tufts: 0 },
      day: { hour: 12 },
      weather: { cover: [0, 0] },
    };
    const daemon = await serveScene(t, scene);
    const options = { reducedMotion: "reduce", landscape: true };
    const zenithOf = async (page) => (await pictureOf(page)).at(...ZENITH);
    const early = await open(t, daemon.url, options);
    await live(early);
    const late = await open(t, `${daemon.url}?inspect`, options);
    await live(late);
    assert.deepEqual((await read(late)).moment.state.sky, (await read(early)).moment.state.sky);
    const isNoon = async (page) => (await zenithOf(page))[2] > 200;
    await until(async () => (await isNoon(early)) && isNoon(late), "noon on both");

    const hour = late.getByRole("slider", { name: "Hour" });
    assertNear(Number(await hour.inputValue()), 12, 0.15, "the slider");
    await hour.click({ position: { x: 4, y: 6 } });
    await until(async () => (await zenithOf(late))[2] < 80, "night on that screen");
    assert.ok(await isNoon(early));
    await late.getByRole("button", { name: "Follow the room" }).click();
    await until(() => isNoon(late), "the room's sky again");
  });
});
