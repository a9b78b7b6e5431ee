import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { importTypeScript } from "../support/typescript.js";

const vectors = JSON.parse(readFileSync(new URL("gait.vectors.json", import.meta.url), "utf8"));
const ground = vectors.ground.map(([x, y]) => ({ x, y }));

function assertNear(actual, expected, what) {
  assert.ok(Math.abs(actual - expected) < 1e-4, `${what}: ${actual} is not ${expected}`);
}

test("the browser's ground is the server's", async () => {
  const { groundAt } = await importTypeScript("views/lake/world/geography.ts");
  for (const [x, y] of vectors.heights) {
    assertNear(groundAt(ground, x), y, `the ground at ${x}`);
  }
});

test("the browser puts the cat's hips, knees and feet where the server does", async () => {
  const { catLegs } = await importTypeScript("views/lake/actors/cat.ts");
  for (const [x, y, tilt, facing, ...expected] of vectors.cats) {
    const actual = catLegs(ground, { x, y, tilt, facing })
      .flatMap(({ root, knee, foot }) => [root, knee, foot])
      .flatMap((joint) => [joint.x, joint.y]);
    assert.equal(actual.length, expected.length);
    for (const [index, value] of actual.entries()) {
      assertNear(value, expected[index], `number ${index} of the cat at ${x}`);
    }
  }
});

test("the browser's contrail lasts from 3 to 83 seconds with the cover", async () => {
  const { contrailSeconds } = await importTypeScript("views/lake/actors/aircraft.ts");
  const covers = [0, 0.2, 0.3375, 0.475, 0.75, 1];
  const seconds = [3, 3, 15.5, 43, 83, 83];
  for (const [index, cover] of covers.entries()) {
    assertNear(contrailSeconds(cover), seconds[index], `at a cover of ${cover}`);
  }
});
