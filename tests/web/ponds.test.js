// What may stand in a pond.

import assert from "node:assert/strict";
import { test } from "node:test";
import { canonicalScene, sceneFile } from "../support/easel.js";
import { importTypeScript } from "../support/typescript.js";

const modules = [
  "air",
  "ponds",
  "projection",
  "scatter",
  "../model/mesh",
  "../model/model",
  "../model/rig",
];
const { Air, clearPonds, FLOATS_PER_VERTEX, Model, placeParts, Projection, Rig } =
  await importTypeScript(...modules.map((name) => `views/meadow/space/${name}.ts`));

const POND = { shape: "pond", size: [6, 0.02, 6] };
const isInPond = (x, z) => Math.hypot(x, z) < 2.5;
const sown = (name, shape, count, side, more) => ({
  name,
  shape,
  size: [0.05, 0.4, 0.05],
  position: [0, 0.2, 0],
  scatter: { count, area: [side, side] },
  ...more,
});

async function sceneWith(t, parts) {
  const camera = { position: [0, 2, 9], target: [0, 2, 0] };
  return canonicalScene(sceneFile(t, { camera, parts: [POND, ...parts] }));
}

test("grass and whatever is sown widely leave a pond free, but its own reeds stay", async (t) => {
  const { parts } = await sceneWith(t, [
    sown("grass", "blade", 500, 5.5),
    sown("daisy", "blade", 200, 12, { children: [{ name: "head", shape: "flower" }] }),
    sown("reed", "blade", 30, 2),
    sown("stone", "rock", 100, 12),
  ]);
  const placed = clearPonds(placeParts(parts));
  const inPond = placed.filter(({ rest: { elements } }) => isInPond(elements[12], elements[14]));
  assert.deepEqual([...new Set(inPond.map(({ part }) => part.name))], ["pond", "reed", "stone"]);
  const heads = placed.filter(({ part }) => part.name === "head");
  assert.ok(heads.length > 150);
  assert.ok(heads.every((head) => placed[head.parent].key === head.key));
});

test("the ground has no tufts in a pond, and the grass before it is never thinned", async (t) => {
  const scene = await sceneWith(t, [sown("grass", "blade", 2000, 12)]);
  const rig = new Rig(clearPonds(placeParts(scene.parts)), scene.rhythms);
  const model = new Model(rig, new Air(scene.sky, new Projection(scene.camera)), false);
  await model.build(scene.ground, async () => {});
  const { floats, triangles } = model.mesh;
  const placeOf = (vertex) => floats.subarray(FLOATS_PER_VERTEX * vertex);
  assert.ok(triangles.tufts.length > 1000);
  assert.ok(!triangles.tufts.map(placeOf).some(([x, y, z]) => y === 0 && isInPond(x, z)));

  const onBank = (grass) => {
    const indices = new Uint32Array(triangles.foliage.length);
    const count = model.pieces.choose("foliage", { pass: "live", grass }, indices);
    const places = [...indices.subarray(0, count)].map(placeOf);
    return places.filter(([x, , z]) => Math.abs(x) < 1 && z > 2 && z < 3.3).length;
  };
  assert.ok(onBank(1) > 50);
  assert.equal(onBank(0.1), onBank(1));
});
