/** Where each firefly is drawn, and how large. */

import { dice } from "../../../math/chance";
import type { Rgb } from "../../../math/color";
import { ACTOR_DEPTH, parallaxShift } from "../../../math/coordinates";
import { fireflyGlow } from "../../../world/formulas";
import type { FirefliesRow, FirefliesSettings } from "../../../world/generated";
import type { Halo } from "../model/halos";
import { dayFlierDabs, type Flier } from "./butterflies";
import type { Painter, Painting } from "./painter";

const GOLD: Rgb = [1, 0.8, 0.32];
const LIME: Rgb = [0.86, 0.92, 0.38];
/** The radius of the nearest firefly's halo, in stage units. */
const NEAREST_RADIUS = 62;
/** The farthest is this many times as far as the nearest. */
const DEPTH_RANGE = 3.4;

/** Each has a depth of its own, which sets its size, and comes nearer to stay above the ground. */
function flierOf({ moment, projection }: Painting, firefly: FirefliesRow): Flier {
  const { row, x, y } = firefly;
  const shift = parallaxShift(moment.parallax, ACTOR_DEPTH);
  const depth = Math.min(
    DEPTH_RANGE ** Math.sqrt(dice(row)()),
    projection.groundDepth(firefly) / projection.foreground,
  );
  return { row, x: x + shift.x, y: y + shift.y, size: Math.max(1, depth) ** -0.65 };
}

function haloOf(painting: Painting, firefly: FirefliesRow, lit: number): Halo {
  const { row, x, y, size } = flierOf(painting, firefly);
  const roll = dice(row);
  roll(); // its depth
  const glow = fireflyGlow(firefly, painting.moment.time);
  return {
    x,
    y,
    radius: NEAREST_RADIUS * size * (0.7 + 0.3 * glow),
    color: roll() < 0.3 ? LIME : GOLD,
    strength: lit * (0.14 + 0.75 * glow),
    core: lit * (0.55 + 1.3 * glow),
  };
}

export const firefliesPainter: Painter<readonly FirefliesRow[], FirefliesSettings> = {
  kind: "fireflies",
  mostHalos: ({ count }) => count,
  halos(painting, fireflies) {
    const { lamps, day, rain } = painting.light;
    const lit = lamps * (1 - day) * (1 - 0.5 * rain);
    return lit > 0 ? fireflies.map((firefly) => haloOf(painting, firefly, lit)) : [];
  },
  dabs(painting, fireflies) {
    const { light, moment } = painting;
    if (light.lamps === 1) return [];
    return fireflies.flatMap((each) => dayFlierDabs(flierOf(painting, each), light, moment.time));
  },
};
