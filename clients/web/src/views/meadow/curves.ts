/** The easings and the repeatable irregularity that make shapes look grown. */

import { hash } from "./scatter";

/** The draws below this one are scatter.ts's own. */
const FIRST_DRAW = 8;

export function clamp(value: number, least = 0, most = 1): number {
  return Math.min(most, Math.max(least, value));
}

/** Eases from 0 at `from` to 1 at `to`. */
export function smooth(from: number, to: number, value: number): number {
  const x = clamp((value - from) / (to - from));
  return x * x * (3 - 2 * x);
}

/** Gives a number between two others, the same series of them for the same key. */
export type Dice = (from?: number, to?: number) => number;

export function dice(key: number): Dice {
  let draw = FIRST_DRAW;
  return (from = 0, to = 1) => from + ((to - from) * hash(key, draw++)) / 2 ** 32;
}

/** Rolls between 0 and 1, with about one hill or hollow in each unit square. */
export function noise(x: number, y: number): number {
  const column = Math.floor(x);
  const row = Math.floor(y);
  const across = smooth(0, 1, x - column);
  const along = (at: number) => {
    const key = hash(0, at);
    return (hash(key, column) * (1 - across) + hash(key, column + 1) * across) / 2 ** 32;
  };
  const near = along(row);
  return near + (along(row + 1) - near) * smooth(0, 1, y - row);
}

/** The patches of lighter and darker green, which the ground and the grass on it share. */
export function mottle(x: number, z: number): number {
  return noise(x / 3.1, z / 4.3);
}
