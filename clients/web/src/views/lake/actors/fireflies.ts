/** Fireflies: each is a copy of one of a few ready-made halos, so that thousands stay cheap. */

import { fireflyGlow } from "../../../world/formulas";
import type { FirefliesRow } from "../../../world/generated";
import type { Painter, Painting } from "../paper/painter";
import { faded, LIGHT } from "../paper/palette";
import { Sheet, square } from "../paper/sheet";

const LEVELS = 14;

function cutHalos(scale: number): Sheet[] {
  return Array.from({ length: LEVELS + 1 }, (_, level) => {
    const glow = level / LEVELS;
    const radius = 6 + 18 * glow;
    return new Sheet(square(0, 0, radius), scale, (pen) => {
      pen.glow(LIGHT.gold, 0.2 + 0.55 * glow, 0, 0, radius);
      pen.oval(faded(LIGHT.gold, 0.5 + 0.5 * glow), 0, 0, 1.2 + 1.5 * glow);
      pen.oval(faded(LIGHT.white, glow), 0, 0, 1.7 * glow);
    });
  });
}

function paintFireflies({ pen, time, cached }: Painting, fireflies: readonly FirefliesRow[]): void {
  const halos = cached(cutHalos);
  for (const firefly of fireflies) {
    halos[Math.round(fireflyGlow(firefly, time) * LEVELS)].blit(pen, firefly.x, firefly.y);
  }
}

export const firefliesPainter: Painter<readonly FirefliesRow[]> = {
  kind: "fireflies",
  air: paintFireflies,
};
