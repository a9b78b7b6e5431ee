// The browser's decoder on damaged copies of the golden streams. It is the fuzzer of that decoder.
// MUTATION_SEED and MUTATION_ROUNDS give other and longer runs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { seededRandom } from "../support/chance.js";
import { importTypeScript } from "../support/typescript.js";

const { Decoder, Fault, KEYFRAME, checksum, readState, slotFields } = await importTypeScript(
  "wire/decoder.ts",
  "wire/bits.ts",
  "wire/layout.ts",
  "wire/message.ts",
);

const SEED = Number(process.env.MUTATION_SEED ?? 1);
const ROUNDS = Number(process.env.MUTATION_ROUNDS ?? 5000);
const DELTA_STEP_OFFSET = 1;
const KEYFRAME_CHECKSUM_OFFSET = 9;

const streams = JSON.parse(
  readFileSync(new URL("../../protocol/vectors/streams.json", import.meta.url), "utf8"),
);

function mutate(message, pick) {
  const bytes = [...message];
  for (let changes = 1 + pick(3); changes > 0; changes--) {
    const at = pick(bytes.length);
    const kinds = [
      () => bytes.splice(at, 1, bytes[at] ^ (1 << pick(8))),
      () => bytes.splice(at, 1, pick(256)),
      () => bytes.splice(at, 0, pick(256)),
      () => bytes.splice(at, 0, 0, 0, 0),
      () => bytes.splice(at, 1 + pick(4)),
    ];
    kinds[pick(kinds.length)]();
  }
  return Buffer.from(bytes);
}

function assertFinite(value) {
  if (value && typeof value === "object") Object.values(value).forEach(assertFinite);
  else assert.ok(value !== undefined && (typeof value !== "number" || Number.isFinite(value)));
}

/** Returns whether the message was taken. */
function readOrFault(decoder, message, { layout }) {
  let frame;
  try {
    frame = decoder.read(message);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    assert.throws(() => decoder.read(Buffer.from([3, 0, 0xc0])), { message: "no_keyframe" });
    return false;
  }
  assert.equal(frame.slots.length, slotFields(layout).length);
  assertFinite([
    readState(layout, { from: frame.slots, to: frame.slots, share: 0.5 }),
    frame.events,
  ]);
  if (message[0] === KEYFRAME) {
    assert.equal(checksum(frame), message.readUInt32LE(KEYFRAME_CHECKSUM_OFFSET));
  } else {
    assert.equal(frame.step % 256, message[DELTA_STEP_OFFSET]);
  }
  return true;
}

test(`a damaged frame gives a whole, finite state or a Fault (seed ${SEED})`, () => {
  const random = seededRandom(SEED);
  const pick = (count) => Math.floor(random() * count);
  let taken = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const { hello, frames } = streams[pick(streams.length)];
    const messages = frames.map(({ hex }) => Buffer.from(hex, "hex"));
    const decoder = new Decoder(hello.layout, hello.rate);
    const index = pick(messages.length);
    for (const earlier of messages.slice(0, index)) readOrFault(decoder, earlier, hello);
    const damaged = mutate(messages[index], pick);
    assert.doesNotThrow(
      () => {
        if (readOrFault(decoder, damaged, hello)) taken++;
      },
      `round ${round}: ${damaged.toString("hex")}`,
    );
  }
  assert.ok(taken > 0 && taken < ROUNDS, `${taken} of ${ROUNDS} were taken`);
});
