// Which parts of a scene a slow machine keeps moving, and which go into its still picture.

import assert from "node:assert/strict";
import { test } from "node:test";
import { canonicalScene, sceneFile } from "../support/easel.js";
import { importTypeScript } from "../support/typescript.js";

const modules = [
  "space/air",
  "space/projection",
  "space/scatter",
  "model/mesh",
  "model/model",
  "model/rig",
];
const { Air, createTimeSlicer, FLOATS_PER_VERTEX, Projection, Model, Rig, placeParts } =
  await importTypeScript(
    ...modules.map((name) => `views/meadow/${name}.ts`),
    "drawing/time_slicer.ts",
  );

const GRASS = {
  shape: "blade",
  size: [0.04, 0.4, 0.01],
  position: [0, 0.2, -9],
  scatter: { count: 1000, area: [6, 3] },
  animation: { rhythm: "breeze", bend: 0.5 },
};

async function built(t, parts, yieldIfDue = async () => {}) {
  const camera = { position: [0, 2, 0], target: [0, 2, -10] };
  const rhythms = { breeze: { period: 5 } };
  const scene = await canonicalScene(sceneFile(t, { camera, rhythms, parts }));
  const rig = new Rig(placeParts(scene.parts), scene.rhythms);
  const model = new Model(rig, new Air(scene.sky, new Projection(scene.camera)), false);
  await model.build(scene.ground, yieldIfDue);
  return model;
}

/** Gives the x of each vertex that a pass draws in a layer. */
async function modelOf(t, parts) {
  const { mesh, pieces } = await built(t, parts);
  return (layer, pass, grass = 1) => {
    const indices = new Uint32Array(mesh.triangles[layer].length);
    const count = pieces.choose(layer, { pass, grass }, indices);
    return [...indices.subarray(0, count)].map((index) => mesh.floats[FLOATS_PER_VERTEX * index]);
  };
}

test("a far part stands still unless it moves much, glows, or hides one that does", async (t) => {
  const box = (x, z, animation) => ({ size: [0.5, 1, 0.5], position: [x, 2, z], animation });
  const drawn = await modelOf(t, [
    box(-12, -40),
    box(-8, -40, { rhythm: "breeze", bend: 0.02 }),
    box(0, -40, { rhythm: "breeze", lift: 1 }),
    box(1, -35),
    box(9, -40, { glow: 0.5 }),
    box(-2, -6),
  ]);
  const boxesIn = (pass) => [...new Set(drawn("solids", pass).map((x) => Math.floor(x + 0.5)))];
  assert.deepEqual(
    boxesIn("still").sort((a, b) => a - b),
    [-12, -8],
  );
  assert.deepEqual(
    boxesIn("live").sort((a, b) => a - b),
    [-2, 0, 1, 9],
  );
});

test("the still picture has all of the grass, and the live one a share of it", async (t) => {
  const drawn = await modelOf(t, [GRASS]);
  const all = drawn("foliage", "whole").length;
  assert.equal(drawn("foliage", "still", 0.25).length, all);
  const share = drawn("foliage", "live", 0.25).length / all;
  assert.ok(share > 0.15 && share < 0.4, `${share} of it`);
});

test("only the nearest part of a huge scene keeps moving, and nothing is left out", async (t) => {
  const scatter = { count: 6000, area: [4, 4] };
  const animation = { angular_velocity: [0, 1, 0] };
  const drawn = await modelOf(t, [
    { size: [0.03, 0.03, 0.03], position: [0, 1, -9], scatter, animation },
  ]);
  const [whole, still, live] = ["whole", "still", "live"].map(
    (pass) => drawn("solids", pass).length / 3,
  );
  assert.ok(live < 40_100 && still > 0, `${live} of ${whole} triangles are live`);
  assert.equal(still + live, whole);
});

test("the shading darkens grass in a trough, and neither a crest, a gust nor anything else", async (t) => {
  const { shading } = await built(t, [GRASS]);
  const opacityAt = (x, y, breeze, gusts = []) => {
    const { bytes, width, corner, pixel } = shading.pictureAt({
      phases: { breeze },
      state: { gusts },
    });
    const [column, row] = [(x - corner.x) / pixel.x, (y - corner.y) / pixel.y].map(Math.floor);
    return bytes[4 * (row * width + column) + 3] / 255;
  };
  const [crest, trough] = [Math.PI / 2, -Math.PI / 2];
  const gust = { x: 800, y: 800, radius: 900, strength: 1 };
  assert.ok(opacityAt(800, 760, trough) > 0.3);
  assert.equal(opacityAt(800, 760, crest), 0);
  assert.ok(opacityAt(800, 760, trough, [gust]) < 0.05);
  assert.equal(opacityAt(100, 760, trough), 0);
});

test("a build lets other work in, and stops once it is not wanted", async (t) => {
  let nowMs = 0;
  t.mock.method(performance, "now", () => nowMs);
  const wanting = new AbortController();
  const yieldIfDue = createTimeSlicer(wanting.signal);
  const slowly = () => {
    nowMs += 100;
    setImmediate(() => wanting.abort());
    return yieldIfDue();
  };
  await assert.rejects(built(t, [GRASS], slowly), { name: "AbortError" });
});
