/** Reads the bits of a frame. protocol/README.md is the standard for everything in this folder. */

const MOST_ZEROS = 31;

/** The stream cannot be followed any further, and the only cure is to join again. */
export class Fault extends Error {
  override readonly message: "malformed" | "no_keyframe" | "gap" | "bad_checksum";

  constructor(message: Fault["message"]) {
    super();
    this.message = message;
  }
}

export class BitReader {
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  /** A whole number below `limit`, in Exp-Golomb code. */
  count(limit = Number.POSITIVE_INFINITY): number {
    let zeros = 0;
    while (this.#bit() === 0) {
      if (++zeros > MOST_ZEROS) throw new Fault("malformed");
    }
    let value = 1;
    while (zeros-- > 0) value = value * 2 + this.#bit();
    if (value > limit) throw new Fault("malformed");
    return value - 1;
  }

  sparseRow(length: number): Int32Array {
    const row = new Int32Array(length);
    for (let left = this.count(), at = 0; left > 0; left--, at++) {
      at += this.count(length - at);
      row[at] = (this.#bit() ? -1 : 1) * (this.count() + 1);
    }
    return row;
  }

  /** Checks that nothing but padding is left. */
  finish(): void {
    while (this.#at % 8 !== 0) {
      if (this.#bit()) throw new Fault("malformed");
    }
    if (this.#at !== this.#bytes.length * 8) throw new Fault("malformed");
  }

  #bit(): number {
    if (this.#at >= this.#bytes.length * 8) throw new Fault("malformed");
    const bit = (this.#bytes[this.#at >> 3] >> (7 - (this.#at & 7))) & 1;
    this.#at++;
    return bit;
  }
}
