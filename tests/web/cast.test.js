// Which actors a view's painters are run for, and in what order.

import assert from "node:assert/strict";
import { test } from "node:test";
import { importTypeScript } from "../support/typescript.js";

const { actorsOf } = await importTypeScript("world/cast.ts");

test("a painter gets each actor of its kind, with its own settings and state, back to front", () => {
  const cast = { cat: {}, jay: {}, visitor: { kind: "jay", perch: 2 }, cloud: {}, tablet: {} };
  const state = { cat: "cat's", jay: "jay's", visitor: "visitor's", letters: "tablet's" };
  const painters = [
    { kind: "cat", zIndex: 2 },
    { kind: "jay", zIndex: 1 },
    { kind: "tablet", stateKey: "letters" },
    { kind: "rope" },
  ];
  const seen = actorsOf({ cast }, painters).map(({ painter, settings, stateIn }) => {
    return [painter.kind, settings.perch, stateIn(state)];
  });
  assert.deepEqual(seen, [
    ["tablet", undefined, "tablet's"],
    ["jay", undefined, "jay's"],
    ["jay", 2, "visitor's"],
    ["cat", undefined, "cat's"],
  ]);
});
