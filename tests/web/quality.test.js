import assert from "node:assert/strict";
import { test } from "node:test";
import { importTypeScript } from "../support/typescript.js";

const { LEVELS, QualityController } = await importTypeScript("views/meadow/gl/quality.ts");

const CHEAPEST = LEVELS.length - 1;
const VSYNC_MS = 1000 / 60;

/** Draws for a while on a machine whose frames take `costAt(level)`. Returns when levels changed. */
function drive(controller, seconds, costAt) {
  const changes = [];
  for (let nowMs = 0; nowMs < 1000 * seconds; ) {
    const { level } = controller;
    const frameMs = Math.max(VSYNC_MS, costAt(level));
    nowMs += frameMs;
    controller.record(frameMs);
    if (controller.level !== level) changes.push(nowMs / 1000);
  }
  return changes;
}

test("each level draws no more than the one before", () => {
  LEVELS.slice(1).forEach(({ megapixels, grass }, before) => {
    assert.ok(megapixels <= LEVELS[before].megapixels && grass <= LEVELS[before].grass);
  });
});

test("a GPU starts at the best level and stays there, even when held to 30 frames a second", () => {
  const controller = new QualityController(false);
  assert.deepEqual(
    drive(controller, 60, () => 1000 / 30),
    [],
  );
  assert.equal(controller.level, 0);
});

test("any machine that can settles within seconds at 20 frames a second or more", () => {
  for (const isSoftware of [true, false]) {
    for (let cheapestMs = 2; cheapestMs <= 42; cheapestMs += 2) {
      const costAt = (level) => cheapestMs * 1.3 ** (CHEAPEST - level);
      const controller = new QualityController(isSoftware);
      const changes = drive(controller, 600, costAt);
      const machine = `${cheapestMs} ms at the cheapest level`;
      assert.ok(
        changes.every((seconds) => seconds < 5),
        `${machine}: changed at ${changes}`,
      );
      assert.ok(costAt(controller.level) <= 50, `${machine}: too slow`);
      assert.ok(controller.level === 0 || costAt(controller.level) >= 25, `${machine}: too plain`);
    }
  }
});

test("a machine that is too slow for every level stays at the cheapest", () => {
  const controller = new QualityController(true);
  assert.ok(drive(controller, 120, () => 300).length <= 2);
  assert.equal(controller.level, CHEAPEST);
});

test("a level that is always too slow is tried ever more rarely", () => {
  const controller = new QualityController(true);
  const cliff = controller.level;
  const changes = drive(controller, 3600, (level) => (level < cliff ? 55 : 20));
  assert.ok(changes.length <= 16, `${changes.length} changes in an hour`);
  assert.equal(controller.level, cliff);
});

test("slow first frames, while shaders compile, change nothing", () => {
  const controller = new QualityController(true);
  for (const frameMs of [16, 900, 600, 200]) controller.record(frameMs);
  assert.deepEqual(
    drive(controller, 10, () => 40),
    [],
  );
});

test("a hiccup or a return from sleep changes nothing", () => {
  const controller = new QualityController(false);
  for (let round = 0; round < 50; round++) {
    drive(controller, 0.7 + round / 100, () => VSYNC_MS);
    controller.record(round % 2 ? 400 : 3_600_000);
    assert.equal(controller.level, 0);
  }
});

test("it draws more again after a busy spell", () => {
  const controller = new QualityController(false);
  drive(controller, 8, () => 120);
  assert.equal(controller.level, CHEAPEST);
  drive(controller, 30, () => 5);
  assert.equal(controller.level, 0);
});
