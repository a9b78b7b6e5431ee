// The browser's decoder and input writer, against the golden vectors that the C library also passes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { importTypeScript } from "../support/typescript.js";

const { Decoder, checksum, readState, writeInputs } = await importTypeScript(
  "wire/decoder.ts",
  "wire/layout.ts",
  "wire/input.ts",
);

const vectors = (name) =>
  JSON.parse(readFileSync(new URL(`../../protocol/vectors/${name}.json`, import.meta.url), "utf8"));

/** The JSON form has no `row`, and prints its numbers to 14 digits. */
function assertAlike(actual, expected, path = "state") {
  if (typeof expected === "number") {
    const slack = 1e-13 * Math.max(1, Math.abs(expected));
    assert.ok(Math.abs(actual - expected) <= slack, `${path} is ${actual}, not ${expected}`);
  } else if (expected && typeof expected === "object") {
    const keys = Object.keys(actual).filter((key) => key !== "row");
    assert.deepEqual(keys.sort(), Object.keys(expected).sort(), path);
    for (const key of keys) assertAlike(actual[key], expected[key], `${path}.${key}`);
  } else {
    assert.equal(actual, expected, path);
  }
}

for (const { name, hello, frames } of vectors("streams")) {
  test(`golden stream: ${name}`, () => {
    const decoder = new Decoder(hello.layout, hello.rate);
    for (const golden of frames) {
      const read = () => decoder.read(Buffer.from(golden.hex, "hex"));
      if (golden.error) {
        assert.throws(read, { message: golden.error });
        continue;
      }
      const frame = read();
      const { step, time, slots } = frame;
      assert.deepEqual([...slots], golden.slots);
      assert.equal(checksum(frame), golden.checksum);
      const state = readState(hello.layout, { from: slots, to: slots, share: 0 });
      const events = frame.events.map(({ time: _, ...event }) => event);
      assertAlike({ type: "state", step, time, ...state, events }, golden.state);
    }
  });
}

test("a frame cut short anywhere is a fault, after which a delta is refused", () => {
  const [{ hello, frames }] = vectors("streams");
  const messages = frames.map(({ hex }) => Buffer.from(hex, "hex"));
  for (const [index, message] of messages.entries()) {
    for (let size = 1; size < message.length; size++) {
      const decoder = new Decoder(hello.layout, hello.rate);
      for (const earlier of messages.slice(0, index)) decoder.read(earlier);
      assert.throws(() => decoder.read(message.subarray(0, size)), { message: "malformed" });
      assert.throws(() => decoder.read(messages[1]), { message: "no_keyframe" });
    }
  }
});

test("every input is written as its golden bytes", () => {
  for (const { json, hex } of vectors("inputs").accepted) {
    assert.equal(Buffer.from(writeInputs([json])).toString("hex"), hex, JSON.stringify(json));
  }
});

const number = (name, predictor) => ({ name, type: "number", quantum: 0.5, predictor });

function halfWay(group, from, to) {
  const blend = { from: Int32Array.from(from), to: Int32Array.from(to), share: 0.5 };
  return readState({ groups: [{ path: ["it"], ...group }] }, blend).it;
}

test("between frames a linear field is interpolated and a held one is stepped", () => {
  const fields = [number("x", "linear"), number("size", "held")];
  assert.deepEqual(halfWay({ fields }, [10, 10], [20, 20]), { x: 7.5, size: 5 });
});

test("an unknown predictor is taken as held, and an unknown type has no value", () => {
  const fields = [number("x", "cubic"), { name: "tint", type: "color", predictor: "held" }];
  assert.deepEqual(halfWay({ fields }, [10, 1], [20, 2]), { x: 5, tint: undefined });
});

test("an angle turns the short way round", () => {
  const fields = [{ name: "angle", type: "angle", bits: 4, predictor: "linear" }];
  const sixteenths = (from, to) => (halfWay({ fields }, [from], [to]).angle * 8) / Math.PI;
  assertAlike([sixteenths(7, -7), sixteenths(-1, 3), sixteenths(1, -3)], [8, 1, 15]);
});

test("a row is not interpolated into another thing, nor into its own absence", () => {
  const viewer = { name: "viewer", type: "id", predictor: "held", key: true };
  const group = { capacity: 4, fields: [viewer, number("x", "linear")] };
  const from = [1, 1, 1, 0, /* viewer */ 5, 6, 7, 0, /* x */ 10, 10, 10, 0];
  const to = [1, 1, 0, 1, /* viewer */ 5, 9, 0, 8, /* x */ 20, 20, 0, 20];
  assert.deepEqual(halfWay(group, from, to), [
    { row: 0, viewer: 5, x: 7.5 },
    { row: 1, viewer: 6, x: 5 },
    { row: 2, viewer: 7, x: 5 },
  ]);
});
