/** The curves that the painters move things along. */

import type { Point } from "../../../math/coordinates";
import { clamp, cycle, mix } from "../../../math/numbers";

export function between(from: Point, to: Point, share: number): Point {
  return { x: mix(from.x, to.x, share), y: mix(from.y, to.y, share) };
}

/** Rises from 0 at `from` to 1 half way, and is 0 again from `to` on. */
export function swell(from: number, to: number, value: number): number {
  return Math.sin(Math.PI * clamp((value - from) / (to - from)));
}

/** Swells once in every `period` seconds, for `length` seconds: a blink, a flick of a tail. */
export function nowAndThen(time: number, period: number, length: number): number {
  return swell(0, length, cycle(time / period) * period);
}
