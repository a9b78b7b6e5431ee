/** How long to wait before joining again. A crowd that was dropped at once must not return at once. */

const FIRST_MS = 1000;
const LONGEST_MS = 15_000;
const SHORTEST_SHARE = 0.2;

/** `failures` counts from 0, and `random` is from 0 to 1. */
export function backoffMs(failures: number, random: number): number {
  const ceilingMs = Math.min(LONGEST_MS, FIRST_MS * 2 ** failures);
  return ceilingMs * (SHORTEST_SHARE + (1 - SHORTEST_SHARE) * random);
}
