/** The one wind that the grass, the reeds, the boughs and the rope all feel. */

import { TURN_RAD } from "../../../math/numbers";
import { gustAt } from "../../../world/formulas";
import type { GustsRow, Rhythm } from "../../../world/generated";

const UNITS_PER_METRE = 40;
/** A full gust, as a multiple of the breeze's crest. */
const GUST_LEAN = 2.2;

/** The lean at a place: 0 in the breeze's trough, 1 (rightward) or -1 at its crest. */
export type Wind = (x: number, y: number) => number;

export function windOf(
  breeze: Rhythm | undefined,
  phase: number,
  gusts: readonly GustsRow[],
  strength = 1,
): Wind {
  const [east, up, south] = breeze?.direction ?? [1, 0, 0];
  const wavelength = (breeze?.wavelength ?? Number.POSITIVE_INFINITY) * UNITS_PER_METRE;
  const radiansPerUnit = TURN_RAD / wavelength / Math.hypot(east, up, south);
  const downwind = breeze ? Math.sign(east) || 1 : 0;
  return (x, y) => {
    const wave = Math.sin(phase - radiansPerUnit * (east * x - up * y));
    let lean = (strength * downwind * (1 + wave)) / 2;
    for (const gust of gusts) lean += GUST_LEAN * gustAt(gust, x, y) * Math.cos(gust.heading);
    return lean;
  };
}
