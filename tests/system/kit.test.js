// The shipped kit, against what the manual says of it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { meadowd, outputOf, root, run, scratchFile } from "../support/daemon.js";

const read = (path) => readFileSync(join(root, path), "utf8");
const kit = JSON.parse(read("deploy/scenes/kit.json").replace(/^ *\/\/.*/gm, ""));
const manual = read("docs/reference/kit.md");

const rowsOf = (text) =>
  [...text.matchAll(/^\| `(\w+)` \|.*\|(.*)\|$/gm)].map(([, name, params]) => [
    name,
    params.match(/\w+/g) ?? [],
  ]);

/** A scene with everything written out. It must have no mistake or warning. */
async function expand(t, scene) {
  const file = scratchFile(
    t,
    "scene.json",
    typeof scene === "string" ? scene : JSON.stringify(scene),
  );
  const { status, stdout, stderr } = await run(meadowd, ["check", "--canonical", file]);
  assert.deepEqual([status, stderr], [0, ""]);
  return JSON.parse(stdout);
}

const withChildren = (part) => [part, ...(part.children ?? []).flatMap(withChildren)];

test("the manual lists every prefab with its params", () => {
  const actual = Object.entries(kit.prefabs).map(([name, { params }]) => [
    name,
    Object.keys(params ?? {}),
  ]);
  assert.deepEqual(Object.fromEntries(rowsOf(manual)), Object.fromEntries(actual));
});

test("every prefab but stones moves in the breeze, in a scene that declares no rhythm", async (t) => {
  const names = rowsOf(manual.split("## Pieces")[0]).map(([name]) => name);
  const { parts, rhythms } = await expand(t, { parts: names.map((use) => ({ use })) });
  const moves = ({ animation: is }) => is?.rhythm === "breeze" && (is.bend || is.sway);
  const still = parts.filter((part) => !withChildren(part).some(moves)).map(({ name }) => name);
  assert.deepEqual(still, ["stones"]);
  assert.deepEqual(Object.keys(rhythms).sort(), ["breath", "breeze"]);
});

test("grass and forest lend a scene only what it lacks of their camera, sky and ground", async (t) => {
  const { camera, sky, ground } = kit.landscape;
  const bare = await expand(t, { parts: [{ use: "forest" }, { use: "grass" }] });
  assert.deepEqual([bare.camera, bare.sky.haze, bare.ground], [camera, sky.haze, ground]);

  const own = { camera: { position: [0, 5, 9] }, sky: { stars: 0.25 } };
  const [grassy, plain] = await Promise.all([
    expand(t, { ...own, parts: [{ use: "grass" }] }),
    expand(t, { ...own, parts: [{ use: "pine" }], prefabs: { unused: { use: "grass" } } }),
  ]);
  assert.deepEqual(
    [grassy.camera, grassy.sky.stars, grassy.sky.haze],
    [plain.camera, 0.25, sky.haze],
  );
  assert.notEqual(plain.sky.haze, sky.haze);
});

test("a solid prefab stops a ball with its wood, and not with its grass", async (t) => {
  const { parts } = await expand(t, { parts: [{ use: "fence", solid: true }] });
  const solid = withChildren(parts[0]).filter((part) => part.solid);
  assert.deepEqual([...new Set(solid.map(({ name }) => name))], ["post", "rail"]);
});

test("the starter and the examples are short", () => {
  for (const name of ["starter", "examples/tea-garden", "examples/football"]) {
    const lines = read(`deploy/scenes/${name}.json`).trimEnd().split("\n");
    assert.ok(lines.length < 60, name);
    assert.deepEqual(
      lines.filter((line) => line.length > 120),
      [],
    );
  }
});

test("the guide's steps, pasted into the starter, make a game that can be won", async (t) => {
  const guide = read("docs/guide/make-a-scene.md");
  let scene = read("deploy/scenes/starter.json");
  for (const [, step] of guide.matchAll(/```jsonc\n([^`]*)```/g)) {
    if (step.startsWith("{")) scene = scene.replace('"parts": [', `$&\n${step}`);
    else if (step.startsWith('"cast"')) scene = scene.replace(/"cast": .*/, step);
    else scene = scene.replace('"parts": [', `${step}$&`);
  }
  await expand(t, scene);
  const pushes = [0, 0.3].map((at) =>
    JSON.stringify({ at, type: "nudge", target: "ball", x: 1, y: 0 }),
  );
  const script = scratchFile(t, "pushes.jsonl", pushes.join("\n"));
  const flags = ["--script", script, "--seconds", "3", "--every", "180"];
  const output = await outputOf(meadowd, [
    "simulate",
    scratchFile(t, "glade.json", scene),
    ...flags,
  ]);
  const state = JSON.parse(output);
  assert.equal(state.values.points, 1);
  assert.ok(state.jay && state.fish && state.sky);
});
