/**
 * This browser's estimate of the room's clock. It never reads the date, which may be days off.
 *
 * A pong left the server between the ping's sending and its own arrival, so each one bounds the
 * offset between the two clocks from both sides, and each frame bounds it from below. The estimate
 * is the middle of what they all allow: one slow round trip cannot spoil it.
 */

import { clamp } from "../math/numbers";

const PONGS_KEPT = 8;
/** Bounds may cross by this much before we take it that one of the clocks has jumped. */
const TOLERANCE_MS = 20;
/** A smaller correction is made gradually, at `SLEW` times the passing of time. */
const JUMP_MS = 400;
const SLEW = 0.15;

interface Bounds {
  lowMs: number;
  highMs: number;
}

export class Clock {
  /** The last that was measured; 0 until then. */
  roundTripMs = 0;
  #bounds: Bounds[] = [];
  #offsetMs = Number.NaN;
  #errorMs = 0;
  #correctedAtMs = 0;

  /** If the room's time has gone on from that of `earlier`, as in a reload, it does so smoothly. */
  constructor(earlier?: Clock) {
    if (!earlier) return;
    this.roundTripMs = earlier.roundTripMs;
    this.#offsetMs = earlier.#offsetMs;
    this.#errorMs = earlier.#errorMs;
    this.#correctedAtMs = earlier.#correctedAtMs;
  }

  /** Whether a pong has confirmed the estimate since the clocks last jumped. */
  get confirmed(): boolean {
    return this.#bounds.some((bounds) => Number.isFinite(bounds.highMs));
  }

  /** The room's time, in seconds, at `nowMs` on the scale of `performance.now()`. */
  at(nowMs: number): number {
    const madeUpMs = SLEW * Math.max(0, nowMs - this.#correctedAtMs);
    const errorMs = this.#errorMs - clamp(this.#errorMs, -madeUpMs, madeUpMs);
    return (nowMs + this.#offsetMs + errorMs) / 1000;
  }

  notePong(timeS: number, sentMs: number, nowMs: number): void {
    this.roundTripMs = nowMs - sentMs;
    this.#bounds.push({ lowMs: timeS * 1000 - nowMs, highMs: timeS * 1000 - sentMs });
    if (this.#bounds.length > PONGS_KEPT) this.#bounds.shift();
    this.#correct(nowMs);
  }

  noteFrame(timeS: number, nowMs: number): void {
    const lowMs = timeS * 1000 - nowMs;
    const newest = this.#bounds.at(-1);
    if (!newest || lowMs > newest.highMs + TOLERANCE_MS) {
      this.#bounds = [{ lowMs, highMs: Number.POSITIVE_INFINITY }];
    } else {
      newest.lowMs = Math.max(newest.lowMs, lowMs);
    }
    this.#correct(nowMs);
  }

  #correct(nowMs: number): void {
    const shownMs = this.at(nowMs) * 1000 - nowMs;
    this.#offsetMs = this.#estimate();
    const errorMs = shownMs - this.#offsetMs;
    this.#errorMs = Math.abs(errorMs) < JUMP_MS ? errorMs : 0;
    this.#correctedAtMs = nowMs;
  }

  /** Forgets the oldest bounds until the rest agree. */
  #estimate(): number {
    for (; ; this.#bounds.shift()) {
      const lowMs = Math.max(...this.#bounds.map((bounds) => bounds.lowMs));
      const highMs = Math.min(...this.#bounds.map((bounds) => bounds.highMs));
      if (!Number.isFinite(highMs)) return lowMs;
      if (lowMs <= highMs + TOLERANCE_MS) return (lowMs + highMs) / 2;
    }
  }
}
