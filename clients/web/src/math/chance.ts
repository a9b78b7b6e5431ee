/** Seeded chance, in integer arithmetic, so that every viewer sees the same scenery. */

import { mix, smooth } from "./numbers";

/** 32 bits that depend on two whole numbers alone. The server's scatter.c has the same. */
export function hash(key: number, index: number): number {
  let h = (key + Math.imul(index + 1, 0x9e3779b9)) | 0;
  h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
  return (h ^ (h >>> 16)) >>> 0;
}

/** The same, as a number from 0 to 1. */
export function chance(key: number, index: number): number {
  return hash(key, index) / 2 ** 32;
}

/** The draws below this one place a scattered copy. */
const FIRST_DRAW = 8;

/** Each call gives the next number between `least` and `most`: the same series for the same key. */
export type Dice = (least?: number, most?: number) => number;

export function dice(key: number): Dice {
  let draw = FIRST_DRAW;
  return (least = 0, most = 1) => mix(least, most, chance(key, draw++));
}

/** A smooth line that wanders between -1 and 1, turning about once for each unit of `x`. */
export function wander(key: number, x: number): number {
  const cell = Math.floor(x);
  return 2 * mix(chance(key, cell), chance(key, cell + 1), smooth(0, 1, x - cell)) - 1;
}

/** Rolls between 0 and 1, with about one hill or hollow in each unit square. */
export function noise(x: number, y: number): number {
  const row = Math.floor(y);
  const near = wander(hash(0, row), x);
  const far = wander(hash(0, row + 1), x);
  return (1 + mix(near, far, smooth(0, 1, y - row))) / 2;
}

/**
 * Visits a place in every `spacing` units of a stretch, with dice of its own. What stands at a
 * place does not depend on the stretch, so a wider window only adds to the picture.
 */
export function strew(
  key: number,
  stretch: { readonly from: number; readonly to: number },
  spacing: number,
  visit: (x: number, roll: Dice) => void,
): void {
  for (let cell = Math.floor(stretch.from / spacing); cell * spacing < stretch.to; cell++) {
    const roll = dice(hash(key, cell));
    visit((cell + roll()) * spacing, roll);
  }
}
