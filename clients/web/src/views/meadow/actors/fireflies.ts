/** Where each firefly is drawn, and how large. */

import { dice } from "../../../math/chance";
import type { Rgb } from "../../../math/color";
import { ACTOR_DEPTH, parallaxShift } from "../../../math/coordinates";
import { fireflyGlow } from "../../../world/formulas";
import type { FirefliesRow, FirefliesSettings } from "../../../world/generated";
import type { Halo } from "../model/halos";
import type { Painter, Painting } from "./painter";

const GOLD: Rgb = [1, 0.8, 0.32];
const LIME: Rgb = [0.86, 0.92, 0.38];
/** The radius of the nearest firefly's halo, in stage units. */
const NEAREST_RADIUS = 62;
/** The farthest is this many times as far as the nearest. */
const DEPTH_RANGE = 3.4;

/** Each has a depth of its own, which sets its size, and comes nearer to stay above the ground. */
function fireflyHalos(
  { moment, projection }: Painting,
  fireflies: readonly FirefliesRow[],
): Halo[] {
  const { time, parallax } = moment;
  const shift = parallaxShift(parallax, ACTOR_DEPTH);
  return fireflies.map((firefly) => {
    const roll = dice(firefly.row);
    const depth = Math.min(
      DEPTH_RANGE ** Math.sqrt(roll()),
      projection.groundDepth(firefly) / projection.foreground,
    );
    const glow = fireflyGlow(firefly, time);
    return {
      x: firefly.x + shift.x,
      y: firefly.y + shift.y,
      radius: (NEAREST_RADIUS / Math.max(1, depth) ** 0.65) * (0.7 + 0.3 * glow),
      color: roll() < 0.3 ? LIME : GOLD,
      strength: 0.14 + 0.75 * glow,
      core: 0.55 + 1.3 * glow,
    };
  });
}

export const firefliesPainter: Painter<readonly FirefliesRow[], FirefliesSettings> = {
  kind: "fireflies",
  mostHalos: ({ count }) => count,
  halos: fireflyHalos,
};
