/** Seeded chance, in integer arithmetic, so that every viewer cuts the same scenery. */

import { mix, smooth } from "./easing";

/** A number from 0 to 1 that depends on two whole numbers alone. */
export function hash(seed: number, index: number): number {
  let bits = Math.imul(seed, 0x9e3779b1) ^ Math.imul(index + 0x632be5ab, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 12), 0x297a2d39);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

/** Each call gives the next number between `least` and `most`. */
export type Dice = (least?: number, most?: number) => number;

export function dice(seed: number): Dice {
  let count = 0;
  return (least = 0, most = 1) => mix(least, most, hash(Math.round(seed), count++));
}

/** A smooth line that wanders between -1 and 1, turning about once for each unit of `x`. */
export function wander(seed: number, x: number): number {
  const cell = Math.floor(x);
  return 2 * mix(hash(seed, cell), hash(seed, cell + 1), smooth(0, 1, x - cell)) - 1;
}

/**
 * Visits a place in every `spacing` units of a stretch, with dice of its own. What stands at a
 * place does not depend on the stretch, so a wider window only adds to the picture.
 */
export function strew(
  seed: number,
  stretch: { readonly from: number; readonly to: number },
  spacing: number,
  visit: (x: number, roll: Dice) => void,
): void {
  for (let cell = Math.floor(stretch.from / spacing); cell * spacing < stretch.to; cell++) {
    const roll = dice(seed * 100_003 + cell);
    visit((cell + roll()) * spacing, roll);
  }
}
