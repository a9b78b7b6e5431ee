// Holds the browser's poses, the server's and the golden vectors together, and all to the rules.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../support/daemon.js";
import { canonicalScene, posesAt, sceneFile } from "../support/easel.js";
import { timeAt } from "../support/pose_time.js";
import { importTypeScript } from "../support/typescript.js";

const { placeParts, Rig } = await importTypeScript(
  "views/meadow/space/scatter.ts",
  "views/meadow/model/rig.ts",
);

const GOLDEN_SCENE = join(root, "tests/web/poses/scene.json");
/** By moment, what `meadowd pose` gave, rounded. Scenes in the wild rely on it never changing. */
const GOLDEN = JSON.parse(readFileSync(join(root, "tests/web/poses/golden.json"), "utf8"));

function assertNear(actual, expected, tolerance, what = "") {
  assert.equal(actual.length, expected.length, what);
  const near = actual.every((value, i) => Math.abs(value - expected[i]) <= tolerance);
  assert.ok(near, `${what}: ${actual} is not ${expected}`);
}

function assertSamePoses(actual, expected) {
  assert.equal(actual.length, expected.length);
  const numbers = ({ matrix, brightness, copy, tint }) => [
    ...matrix,
    brightness,
    copy ?? 0,
    tint ?? 1,
  ];
  actual.forEach((pose, i) => {
    assert.equal(pose.name, expected[i].name);
    assertNear(numbers(pose), numbers(expected[i]), 1e-6, pose.name);
  });
}

/** The poses of a scene, as a file or an object, once both sides have agreed on them. */
async function posesOf(t, source, seconds) {
  const file = typeof source === "string" ? source : sceneFile(t, source);
  const { parts, rhythms } = await canonicalScene(file);
  const placed = placeParts(parts);
  const rig = new Rig(placed, rhythms);
  const poses = placed.map(({ part, copy, tint }, index) => {
    const { matrix, brightness } = rig.poseOf(index, timeAt(rhythms, seconds));
    return {
      name: part.name,
      matrix: matrix.toArray(),
      brightness,
      ...(part.scatter && { copy, tint }),
    };
  });
  assertSamePoses(await posesAt(file, seconds), poses);
  return poses;
}

function at({ matrix: m }, [x, y, z] = [0, 0, 0]) {
  return [0, 1, 2].map((row) => m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row]);
}

const QUARTER = Math.PI / 2;
/** At its crest at 1 s, and in its trough at 3 s. */
const rhythms = { wave: { period: 4, direction: [0, 0, 2] } };

test("both sides give the golden poses, at the start and after 400 days", async (t) => {
  for (const [seconds, expected] of Object.entries(GOLDEN)) {
    assertSamePoses(await posesOf(t, GOLDEN_SCENE, Number(seconds)), expected);
  }
});

test("a bent stem keeps its base and moves its tip as in the manual's example", async (t) => {
  const [stem] = await posesOf(t, GOLDEN_SCENE, 3);
  assertNear(at(stem, [0, -0.5, 0]), [2, 0, 1], 1e-12);
  assertNear(at(stem, [0, 0.5, 0]), [2.1404, 0.9889, 1.0492], 1e-4);
});

test("sway, lift and bend follow the world's directions under a rotated parent", async (t) => {
  const children = [
    { animation: { rhythm: "wave", sway: 2, lift: 3 } },
    { animation: { rhythm: "wave", bend: 0.5, pivot: [0, 0, 0] } },
  ];
  const parts = [{ rotation: [QUARTER, 0, QUARTER], children }];
  const [, moved, bent] = await posesOf(t, { rhythms, parts }, 1);
  assertNear(at(moved), [0, 3, 2], 1e-12);
  // Rx Rz takes the parent's -z to the world's up.
  assertNear(at(bent, [0, 0, -1]), [0, Math.cos(0.5), Math.sin(0.5)], 1e-12);
});

test("children inherit a pulse, but neither size nor brightness", async (t) => {
  const animation = { rhythm: "wave", pulse: 0.25, glow: 0.6 };
  const parts = [{ size: [5, 5, 5], emissive: 1, animation, children: [{ position: [4, 0, 0] }] }];
  const [parent, child] = await posesOf(t, { rhythms, parts }, 3);
  assertNear([parent.brightness, child.brightness], [0.4, 1], 1e-12);
  assertNear(at(child), [3, 0, 0], 1e-12);
});

test("own motion slides, spins about the position and swings about the pivot", async (t) => {
  const parts = [
    { animation: { amplitude: [1, 2, 3], period: 2, phase: -QUARTER } },
    {
      position: [5, 0, 0],
      rotation: [0, 0, QUARTER],
      animation: { angular_velocity: [QUARTER, 0, 0] },
    },
    { animation: { swing: [0, 0, QUARTER], pivot: [0, 2, 0] } },
    { size: [1, 2, 1], rotation: [0, 0, QUARTER], animation: { swing: [0, QUARTER, 0] } },
  ];
  const [slid, spun, hung, lying] = await posesOf(t, { parts }, 1);
  assertNear(at(slid), [1, 2, 3], 1e-12);
  assertNear(at(spun, [1, 0, 0]), [5, 0, 1], 1e-12);
  assertNear(at(hung), [2, 2, 0], 1e-12);
  assertNear(at(lying, [0, -1, 0]), [1, 0, 0], 1e-12);
});

test("each copy follows the wave from its own place, with its foot on the ground", async (t) => {
  const animation = { rhythm: "wave", glow: 1, bend: 0.4 };
  const scatter = { count: 50, variation: { size: 0.9, lean: 0 } };
  const parts = [{ position: [3, 0.5, 0], emissive: 1, animation, scatter }];
  const travelling = { wave: { ...rhythms.wave, wavelength: 5 } };
  const copies = await posesOf(t, { rhythms: travelling, parts }, 1);
  assert.equal(copies.length, 50);
  for (const copy of copies) {
    const [, y, z] = at(copy, [0, -0.5, 0]);
    assertNear([y, 2 * copy.brightness - 1], [0, Math.sin(2 * Math.PI * (1 / 4 - z / 5))], 1e-9);
  }
});

test("the first copies of a scatter cover its area as evenly as all of them do", async (t) => {
  const copies = await posesOf(t, { parts: [{ scatter: { count: 1600, area: [8, 4] } }] }, 0);
  for (const count of [200, 700, 1600]) {
    const cells = new Array(8).fill(0);
    for (const [x, , z] of copies.slice(0, count).map((copy) => at(copy))) {
      cells[Math.floor((x + 4) / 2) * 2 + Math.floor((z + 2) / 2)]++;
    }
    assertNear(cells, new Array(8).fill(count / 8), 0.6 * Math.sqrt(count / 8) + 3, `${count}`);
  }
});

test("a ring keeps to its radii and its arc, out of clearings, and bias crowds it inward", async (t) => {
  const ring = { count: 400, ring: [2, 6], arc: [0, QUARTER] };
  const parts = [
    { name: "cleared", scatter: { ...ring, clear: [[3, -3, 1]] } },
    { name: "biased", scatter: { ...ring, bias: 1 / 3 } },
    { name: "no room", scatter: { ...ring, clear: [[0, 0, 7]] } },
  ];
  const places = (await posesOf(t, { parts }, 0)).map((copy) => at(copy));
  assert.equal(places.length, 800);
  for (const [x, , z] of places) {
    assert.ok(x >= 0 && z <= 0 && Math.abs(Math.hypot(x, z) - 4) <= 2 + 1e-9);
  }
  assert.ok(places.slice(0, 400).every(([x, , z]) => Math.hypot(x - 3, z + 3) >= 1));
  // The depth is v^2, so half of the copies stand in the inner quarter of the area.
  const inner = places.slice(400).filter(([x, , z]) => x * x + z * z < 4 + 32 / 4);
  assertNear([inner.length], [200], 12);
});
