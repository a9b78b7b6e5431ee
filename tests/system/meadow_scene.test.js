import assert from "node:assert/strict";
import { test } from "node:test";
import { canonicalScene, posesAt } from "../support/easel.js";

const scene = await canonicalScene("meadow");
const withDescendants = (parts) =>
  parts.flatMap((part) => [part, ...withDescendants(part.children)]);
const parts = withDescendants(scene.parts);

test("the shipped meadow uses every animation key", () => {
  const keys =
    "rhythm sway lift pulse delay glow bend pivot phase amplitude angular_velocity swing";
  const isUsed = (key) => parts.some(({ animation }) => [animation?.[key]].flat().some(Boolean));
  assert.deepEqual(
    keys.split(" ").filter((key) => !isUsed(key)),
    [],
  );
  assert.ok(parts.some(({ animation }) => animation?.period && animation.period !== 4));
});

test("the shipped meadow's lights breathe on a rhythm other than the breeze", () => {
  const rhythms = parts
    .filter(({ light, animation }) => light && animation?.glow)
    .map(({ animation }) => animation.rhythm);
  assert.deepEqual([...new Set(rhythms)], ["breath"]);
  assert.ok(scene.rhythms.breeze);
});

test("the shipped meadow has 48 fireflies, and the cloud at its default home", () => {
  assert.deepEqual(scene.cast.fireflies, { count: 48 });
  assert.deepEqual(scene.cast.cloud, { home: [800, 300] });
});

test("the shipped meadow has 15,000 blades of grass or more", async () => {
  const isGrass = ({ shape, animation }) => shape === "blade" && animation?.rhythm === "breeze";
  const names = new Set(parts.filter(isGrass).map(({ name }) => name));
  const blades = (await posesAt("meadow", 0)).filter(({ name }) => names.has(name));
  assert.ok(blades.length >= 15_000, `${blades.length} blades`);
});
