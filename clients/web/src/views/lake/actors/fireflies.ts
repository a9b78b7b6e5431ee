/** Fireflies, which by day are butterflies and seed. Each is a copy of a ready-made sheet. */

import { cycle, smooth } from "../../../math/numbers";
import { fireflyGlow } from "../../../world/formulas";
import type { FirefliesRow } from "../../../world/generated";
import type { Painter, Painting } from "../paper/painter";
import { faded, INK, LIGHT } from "../paper/palette";
import { type Sheet, square } from "../paper/sheet";
import type { Workshop } from "../paper/workshop";

const LEVELS = 14;
const WINGS = [LIGHT.core, LIGHT.gold, LIGHT.ember];
/** How far open the wings are, through one beat. */
const BEAT = [1, 0.8, 0.45, 0.2, 0.45, 0.8];
/** One in this many is a butterfly. */
const BUTTERFLIES = 3;

function cutHalos(workshop: Workshop): Sheet[] {
  return Array.from({ length: LEVELS + 1 }, (_, level) => {
    const glow = level / LEVELS;
    const radius = 6 + 18 * glow;
    return workshop.shining(square(0, 0, radius), (pen) => {
      pen.glow(LIGHT.gold, 0.2 + 0.55 * glow, 0, 0, radius);
      pen.oval(faded(LIGHT.gold, 0.5 + 0.5 * glow), 0, 0, 1.2 + 1.5 * glow);
      pen.oval(faded(LIGHT.white, glow), 0, 0, 1.7 * glow);
    });
  });
}

function cutDayFliers(workshop: Workshop) {
  const seed = workshop.shining(square(0, 0, 8), (pen) => {
    pen.oval(faded(LIGHT.white, 0.3), 0, -1, 4.5);
    pen.stroke(faded(LIGHT.core, 0.9), 0.7, "M1 6L0 0V-5M-4.5-2L0 0L4.5-2.5M-3-4L0 0L3-4.5");
  });
  const butterflies = WINGS.map((color) =>
    BEAT.map((open) =>
      workshop.shining(square(0, 0, 13), (pen) => {
        pen.context.rotate(0.4);
        for (const side of [-1, 1]) {
          pen.at({ x: 0, y: 0, facing: side * open }, () =>
            pen.paste(color, "M0-1C4-11 13-8 6 0C10 6 3 9 0 2", { lift: 0.8 }),
          );
        }
        pen.stroke(INK, 1.2, "M0-3V4");
      }),
    ),
  );
  return { seed, butterflies };
}

function paintFireflies(
  { pen, light, time, cached }: Painting,
  fireflies: readonly FirefliesRow[],
): void {
  const dark = Math.min(light.lamps, 1 - light.day);
  pen.faint(dark, () => {
    const halos = cached(cutHalos);
    for (const firefly of fireflies) {
      halos[Math.round(fireflyGlow(firefly, time) * LEVELS)].blit(pen, firefly.x, firefly.y);
    }
  });
  pen.faint((1 - dark) * (1 - smooth(0, 0.7, light.overcast)), () => {
    const { seed, butterflies } = cached(cutDayFliers);
    for (const [row, { x, y, phi }] of fireflies.entries()) {
      if (row % BUTTERFLIES || light.seasons.winter > 0.5) seed.blit(pen, x, y);
      else {
        const wings = butterflies[(row / BUTTERFLIES) % WINGS.length];
        wings[Math.floor(BEAT.length * cycle(3 * time + phi))].blit(
          pen,
          x,
          y + 3 * Math.sin(5 * time + phi),
        );
      }
    }
  });
}

export const firefliesPainter: Painter<readonly FirefliesRow[]> = {
  kind: "fireflies",
  air: paintFireflies,
};
