// The light that the sky is turned into.

import assert from "node:assert/strict";
import { test } from "node:test";
import { importTypeScript } from "../support/typescript.js";

const { changeBetween, duskOf, fallingAt, lightningAt, lightOf, skyAtHour } =
  await importTypeScript("sky/light.ts", "sky/held_sky.ts", "sky/falling.ts");

const SCENE = {
  sky: {
    zenith: "#10163f",
    middle: "#5d4c92",
    horizon: "#ffb98c",
    haze: "#4f6096",
    sun: { color: "#ffc48a" },
  },
  day: { minutes: 24 },
  weather: {},
};
const under = (sky, time = 1000) => lightOf({ state: { sky, cover: 0.6 }, time }, SCENE);

test("a story's first three minutes have the light of the fixed dusk", () => {
  for (const hour of [18.25, 18.5])
    assert.ok(changeBetween(under(skyAtHour(hour), 180), duskOf(SCENE)) < 1e-9);
  assert.equal(duskOf(SCENE).lean, 1);
  assert.equal(under(skyAtHour(18.25)).clouds, 0.6);
});

test("the light has no jump in a day, in a polar twilight, or as weather sets in", () => {
  const courses = [
    (u) => skyAtHour(24 * u),
    (u) => ({ ...skyAtHour(0), sun_elevation: -0.08, sun_azimuth: 2 * Math.PI * u }),
    ...["rain", "storm", "snow", "fog"].map((weather) => (u) => ({
      ...skyAtHour(12),
      weather: u ? weather : "clear",
      intensity: u,
    })),
  ];
  for (const [index, skyAt] of courses.entries()) {
    for (let step = 0; step < 2000; step++) {
      const change = changeBetween(under(skyAt(step / 2000)), under(skyAt((step + 1) / 2000)));
      assert.ok(change < 0.03, `course ${index} jumps by ${change} at step ${step}`);
    }
  }
});

test("lightning comes only in a storm, and seconds apart", () => {
  const [rain, storm] = ["rain", "storm"].map((weather) => under(skyAtHour(22, weather)));
  const starts = [];
  for (let clock = 0, wasLit = false; clock < 3600; clock += 0.05) {
    assert.equal(lightningAt(rain, clock), 0);
    const isLit = lightningAt(storm, clock) > 0;
    if (isLit && !wasLit) starts.push(clock);
    wasLit = isLit;
  }
  assert.ok(starts.length > 50);
  assert.ok(starts.slice(1).every((start, at) => start - starts[at] > 4));
});

test("rain slants more in a stronger wind, and nothing falls on a clear summer's day", () => {
  const falling = (weather) =>
    fallingAt(under(skyAtHour(12, weather)), 5e8, 0, { left: 0, right: 1600 });
  assert.equal(falling("clear").length, 0);
  assert.ok(falling("rain").length > 200);
  assert.ok(falling("storm")[0].angle < falling("rain")[0].angle);
});
