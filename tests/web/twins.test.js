// The functions that both the server and the browser evaluate. tests/unit/world/twins_test.c holds
// the server's to the same vectors.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { importTypeScript } from "../support/typescript.js";

const { fireflyGlow, gustAt } = await importTypeScript("world/formulas.ts");
const vectors = JSON.parse(readFileSync(new URL("twins.vectors.json", import.meta.url)));

test("a firefly glows as the vectors say", () => {
  for (const each of vectors.glow) {
    assert.ok(Math.abs(fireflyGlow(each, each.time) - each.glow) < 1e-12, JSON.stringify(each));
  }
});

test("a gust reaches as far as the vectors say", () => {
  for (const each of vectors.gust) {
    const felt = gustAt(each, each.at_x, each.at_y);
    assert.ok(Math.abs(felt - each.felt) < 1e-12, JSON.stringify(each));
  }
});
