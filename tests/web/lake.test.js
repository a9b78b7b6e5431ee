// What the 404 world's painters work out for themselves, held to the rules.

import assert from "node:assert/strict";
import { test } from "node:test";
import { importTypeScript } from "../support/typescript.js";

const modules = ["actors/gate", "actors/aircraft", "world/wind", "resolution", "props/figure"];
const lake = await importTypeScript(
  ...modules.map((name) => `views/lake/${name}.ts`),
  "math/chance.ts",
);
const TURN = 2 * Math.PI;
const OPENING = 168;

function assertWithin(slack, actual, expected) {
  assert.ok(Math.abs(actual - expected) <= slack, `${actual} is not ${expected} ± ${slack}`);
}

test("what orbits the rift turns at rate * 180 / (r + 90)", () => {
  const turned = 0.5;
  for (const radius of [10, 60, 90, 160]) {
    const angle = lake.orbitAngle({ wheel: turned / 64 }, radius);
    assertWithin(0.01, angle / ((turned * 180) / (radius + 90)), 1);
  }
});

test("no mote jumps when the gate's wheel and sink wrap", () => {
  for (let index = 0; index < 200; index++) {
    const before = lake.moteOf({ wheel: TURN - 1e-9, sink: TURN - 1e-9 }, index, OPENING);
    const after = lake.moteOf({ wheel: 0, sink: 0 }, index, OPENING);
    assertWithin(1e-4, before.radius, after.radius);
    assertWithin(1e-6, Math.cos(before.angle - after.angle), 1);
  }
});

test("inflow draws a mote inward, and it goes back out only while it cannot be seen", () => {
  for (let index = 0; index < 50; index++) {
    let last = lake.moteOf({ wheel: 0, sink: 0 }, index, OPENING);
    for (let sink = 0.001; sink < 0.3; sink += 0.001) {
      const mote = lake.moteOf({ wheel: 0, sink }, index, OPENING);
      assert.ok(mote.radius > 0 && mote.radius <= OPENING);
      assert.ok(mote.radius < last.radius || mote.presence < 0.03);
      last = mote;
    }
  }
});

test("a contrail lies along the last 3 + 80 smooth(0.2, 0.75, cover) seconds of flight", () => {
  const jet = { x: 900, y: 100, vx: -26, vy: 0.5 };
  const lives = [
    [0, 3],
    [0.2, 3],
    [0.475, 43],
    [0.75, 83],
    [1, 83],
  ];
  for (const [cover, seconds] of lives) {
    const wisps = lake.contrailOf(jet, cover);
    assert.deepEqual([wisps[0].x, wisps[0].y], [jet.x, jet.y]);
    const end = wisps.at(-1);
    assertWithin(1e-6, end.x, jet.x - jet.vx * seconds);
    assertWithin(end.halfWidth, end.y, jet.y - jet.vy * seconds);
    assert.ok(end.halfWidth > wisps[0].halfWidth);
  }
});

test("plants lean by the breeze's wave, at 40 units to the metre", () => {
  const wind = lake.windOf({ direction: [3, 0, 4], wavelength: 9 }, 1.2, []);
  for (const x of [0, 130, 800, 1599]) {
    const wave = Math.sin(1.2 - (TURN * (x / 40) * 0.6) / 9);
    assertWithin(1e-9, wind(x, 850), (1 + wave) / 2);
  }
});

test("plants lean left in a leftward breeze, and stand upright with none", () => {
  assertWithin(1e-9, lake.windOf({ direction: [-1, 0, 0] }, TURN / 4, [])(500, 850), -1);
  assert.equal(lake.windOf(undefined, 1, [])(500, 850), 0);
});

test("a gust leans what it passes along its heading, and nothing beyond its radius", () => {
  const gust = { x: 500, y: 850, heading: Math.PI, strength: 1, radius: 200 };
  const wind = lake.windOf(undefined, 0, [gust]);
  assert.ok(wind(500, 850) < wind(600, 850) && wind(600, 850) < 0);
  assert.equal(wind(701, 850), 0);
});

test("a wider window adds scenery and moves none", () => {
  const strewn = (from, to) => {
    const places = [];
    lake.strew(7, { from, to }, 20, (x, roll) => places.push([x, roll()]));
    return places.filter(([x]) => x >= 0 && x < 400);
  };
  assert.equal(strewn(0, 400).length, 20);
  assert.deepEqual(strewn(-990, 2590), strewn(0, 400));
});

test("a joint is one bone from each end, on the side asked for", () => {
  const [hip, foot] = [
    { x: 0, y: -30 },
    { x: 8, y: -3 },
  ];
  const knee = lake.jointOf(hip, foot, 17, -1);
  for (const end of [hip, foot]) assertWithin(1e-9, Math.hypot(knee.x - end.x, knee.y - end.y), 17);
  assert.ok(knee.x > lake.jointOf(hip, foot, 17, 1).x);
});

test("a walker always has a foot on the slope, and never one under it", () => {
  for (let strides = 0; strides < 1; strides += 0.01) {
    const heights = lake.stridePose(strides, 20, 0, 0.4).feet.map(({ x, y }) => -0.4 * x - y);
    assertWithin(1e-9, Math.min(...heights), 0);
  }
});

const RETINA = { width: 1440, height: 900, pixelRatio: 2, left: 0 };

/** The canvas's width after `frames` frames, each taking as long as `frameMs` says for a width. */
function widthAfter(resolution, frames, frameMs) {
  for (let frame = 0; frame < frames; frame++) {
    resolution.record(frameMs(resolution.size(RETINA).width, frame), RETINA);
  }
  return resolution.size(RETINA).width;
}

test("the canvas keeps every pixel through hiccups, and on a screen held to 30 Hz", () => {
  const frameMs = (_, frame) => (frame % 10 ? 33.4 : 5000);
  assert.equal(widthAfter(new lake.Resolution(), 1000, frameMs), 2880);
});

test("slow frames shrink the canvas, but not without limit, and fast ones restore it", () => {
  const resolution = new lake.Resolution();
  assert.equal(
    widthAfter(resolution, 1000, () => 200),
    1440,
  );
  assert.equal(
    widthAfter(resolution, 20_000, () => 16.7),
    2880,
  );
});

test("a size that proves too slow is tried ever more rarely", () => {
  let slowFrames = 0;
  widthAfter(new lake.Resolution(), 100_000, (width) => {
    slowFrames += width === 2880;
    return width === 2880 ? 50 : 16.7;
  });
  assert.ok(slowFrames < 500, `${slowFrames} frames were slow`);
});

test("an element squashed to a sliver gets a bounded stretch of landscape", () => {
  const size = new lake.Resolution().size({ width: 1920, height: 1, pixelRatio: 1, left: 0 });
  assert.deepEqual(size, { width: 12, height: 1 });
});
