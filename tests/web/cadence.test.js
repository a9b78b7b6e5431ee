// How often an untouched page draws.

import assert from "node:assert/strict";
import { test } from "node:test";
import { importTypeScript } from "../support/typescript.js";

const { gapMs } = await importTypeScript("stage/cadence.ts");

test("pictures grow rarer after half a minute and after five, and far sooner under data saver", () => {
  const gaps = (seconds, savesData) => seconds.map((each) => gapMs(1000 * each, savesData));
  assert.deepEqual(gaps([0, 29, 31, 299, 301], false), [0, 0, 50, 50, 100]);
  assert.deepEqual(gaps([0, 2, 11], true), [0, 50, 100]);
});
