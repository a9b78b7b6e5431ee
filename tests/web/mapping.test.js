// Parallax, panning, and the way from a pointer's place to the stage.

import assert from "node:assert/strict";
import { test } from "node:test";
import { importTypeScript } from "../support/typescript.js";

const { StageMapping } = await importTypeScript("stage/mapping.ts");

function sized(width, height) {
  const mapping = new StageMapping();
  mapping.resize(width, height);
  return mapping;
}

test("parallax closes 5% of the gap each 1/60 s on screens of 30, 60 and 240 Hz", () => {
  for (const hertz of [30, 60, 240]) {
    const mapping = sized(1600, 1000);
    mapping.gaze = { x: 0.5, y: -0.25 };
    for (let picture = 0; picture < hertz / 2; picture++) mapping.ease(1000 / hertz);
    const closed = 1 - 0.95 ** 30;
    assert.ok(Math.abs(mapping.parallax.x - 0.5 * closed) < 1e-9, `${hertz} Hz`);
    assert.ok(Math.abs(mapping.parallax.y + 0.25 * closed) < 1e-9, `${hertz} Hz`);
  }
});

test("a pointer is corrected for the shift of the actors' layer, and drawn back under itself", () => {
  const mapping = sized(800, 500);
  mapping.parallax = { x: 0.5, y: -0.5 };
  const point = mapping.toStage({ x: 0, y: 0 });
  assert.deepEqual(point, { x: 800 + 64 * 0.42 * 0.5, y: 500 - 30 * 0.42 * 0.5 });
  assert.equal(mapping.translation(point), "translate(400.0px, 250.0px)");
});

test("a wide window shows more at both sides, and does not pan", () => {
  const mapping = sized(2000, 1000);
  mapping.pan(300);
  assert.equal(mapping.viewport(1).left, -200);
  assert.ok(!mapping.pans);
});

test("a narrow window pans as far as each edge of the stage", () => {
  const mapping = sized(200, 500);
  assert.equal(mapping.viewport(1).left, 600);
  mapping.pan(-5000);
  assert.equal(mapping.viewport(1).left, 0);
  mapping.pan(5000);
  assert.equal(mapping.viewport(1).left, 1200);
});

test("following moves the view only for what is near its edge or beyond", () => {
  const mapping = sized(600, 1000);
  mapping.follow(900, Number.POSITIVE_INFINITY, 100);
  assert.equal(mapping.viewport(1).left, 500);
  mapping.follow(1300, Number.POSITIVE_INFINITY, 100);
  assert.equal(mapping.viewport(1).left + 600, 1300 + 100);
});
