/** Follows a stream of keyframes and deltas, whatever its layout. */

import type { WorldEvent } from "../world/generated";
import { BitReader, Fault } from "./bits";
import { type Layout, readRecord, slotFields } from "./layout";
import { CHECKED_DELTA, KEYFRAME, STEPS_PER_SECOND, viewOf } from "./message";

const KEYFRAME_HEADER = 13;
const DELTA_HEADER = 2;
const CHECKSUM_SIZE = 4;
const MOST_EVENTS = 255;

export interface Frame {
  readonly step: number;
  /** The room's clock, in seconds. */
  readonly time: number;
  readonly slots: Int32Array;
  readonly events: readonly WorldEvent[];
}

export function checksum({ step, slots }: Frame): number {
  const mix = (hash: number, word: number) => {
    const product = Math.imul(hash ^ word, 0x01000193);
    return product ^ (product >>> 15);
  };
  return slots.reduce(mix, [step, Math.floor(step / 2 ** 32)].reduce(mix, 0x811c9dc5)) >>> 0;
}

export class Decoder {
  readonly #layout: Layout;
  readonly #stepsPerFrame: number;
  /** For each slot: 32 less its width, and whether it keeps its slope. */
  readonly #spareBits: readonly number[];
  readonly #isLinear: readonly boolean[];
  #slopes: Int32Array = new Int32Array();
  #frame?: Frame;

  constructor(layout: Layout, rate: number) {
    const fields = slotFields(layout);
    this.#layout = layout;
    this.#stepsPerFrame = STEPS_PER_SECOND / rate;
    this.#spareBits = fields.map((field) => (field.type === "angle" ? 32 - field.bits : 0));
    this.#isLinear = fields.map((field) => field.predictor === "linear");
  }

  /** Takes a keyframe or a delta. After it has thrown a `Fault`, it needs a keyframe. */
  read(message: Uint8Array): Frame {
    const last = this.#frame;
    this.#frame = undefined;
    this.#frame = message[0] === KEYFRAME ? this.#keyframe(message) : this.#delta(message, last);
    return this.#frame;
  }

  #keyframe(message: Uint8Array): Frame {
    const bits = new BitReader(message.subarray(KEYFRAME_HEADER));
    const [slots, slopes] = [0, 1].map(() =>
      bits.sparseRow(this.#isLinear.length).map((value, slot) => this.#wrap(value, slot)),
    );
    bits.finish();
    const step = Number(viewOf(message).getBigUint64(1, true));
    if (!Number.isSafeInteger(step)) throw new Fault("malformed");
    this.#slopes = slopes;
    const frame = { step, time: step / STEPS_PER_SECOND, slots, events: [] };
    return checked(frame, message, KEYFRAME_HEADER);
  }

  #delta(message: Uint8Array, last?: Frame): Frame {
    const isChecked = message[0] === CHECKED_DELTA;
    const header = DELTA_HEADER + (isChecked ? CHECKSUM_SIZE : 0);
    if (message.length < header) throw new Fault("malformed");
    if (!last) throw new Fault("no_keyframe");
    const step = last.step + this.#stepsPerFrame;
    if (step % 256 !== message[1]) throw new Fault("gap");

    const bits = new BitReader(message.subarray(header));
    const slots = bits.sparseRow(last.slots.length); // the residuals, until each is applied
    for (let slot = 0; slot < slots.length; slot++) {
      const change = this.#slopes[slot] + slots[slot];
      slots[slot] = this.#wrap(last.slots[slot] + change, slot);
      this.#slopes[slot] = this.#isLinear[slot] ? this.#wrap(change, slot) : 0;
    }
    const length = bits.count(MOST_EVENTS + 1);
    const events = Array.from({ length }, () => this.#event(bits, step));
    bits.finish();
    const frame = { step, time: step / STEPS_PER_SECOND, slots, events };
    return isChecked ? checked(frame, message, header) : frame;
  }

  #event(bits: BitReader, frameStep: number): WorldEvent {
    const { kind, fields } = this.#layout.events[bits.count(this.#layout.events.length)];
    const step = frameStep - bits.count(this.#stepsPerFrame);
    const slots = bits.sparseRow(fields.length);
    const values = readRecord(fields, { from: slots, to: slots, share: 0 }, 0, 1);
    return { ...values, kind, step, time: step / STEPS_PER_SECOND } as never; // the layout names it
  }

  #wrap(value: number, slot: number): number {
    return (value << this.#spareBits[slot]) >> this.#spareBits[slot];
  }
}

/** A checksum is the last thing in a header. */
function checked(frame: Frame, message: Uint8Array, header: number): Frame {
  const sent = viewOf(message).getUint32(header - CHECKSUM_SIZE, true);
  if (sent !== checksum(frame)) throw new Fault("bad_checksum");
  return frame;
}
