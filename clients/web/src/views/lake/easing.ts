/** The curves that the painters move things along. */

import type { Point } from "../view";

export const TURN = 2 * Math.PI;

export function clamp(value: number, least = 0, most = 1): number {
  return Math.min(most, Math.max(least, value));
}

export function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

export function between(from: Point, to: Point, share: number): Point {
  return { x: mix(from.x, to.x, share), y: mix(from.y, to.y, share) };
}

/** 0 up to `from`, 1 from `to` on, and an S between them. `from` may be the greater. */
export function smooth(from: number, to: number, value: number): number {
  const x = clamp((value - from) / (to - from));
  return x * x * (3 - 2 * x);
}

/** Rises from 0 at `from` to 1 half way, and is 0 again from `to` on. */
export function swell(from: number, to: number, value: number): number {
  return Math.sin(Math.PI * clamp((value - from) / (to - from)));
}

/** The fractional part, from 0 to 1 for negative values too. */
export function cycle(value: number): number {
  return value - Math.floor(value);
}

/** Swells once in every `period` seconds, for `length` seconds: a blink, a flick of a tail. */
export function nowAndThen(time: number, period: number, length: number): number {
  return swell(0, length, cycle(time / period) * period);
}
