/**
 * Fireflies alone, on a transparent ground. Nothing is known of the page beneath, so each has a
 * pale heart for a dark one, and an amber glow and a dark body for a light one.
 */

import { type Context2D, clearedContext, densityOf } from "../../drawing/canvas";
import { glowSprite, stamp } from "../../drawing/glow";
import { oval } from "../../drawing/oval";
import type { CreateView } from "../../drawing/view";
import { chance } from "../../math/chance";
import { rgb } from "../../math/color";
import type { Point } from "../../math/coordinates";
import { inBox, SWARM } from "../../math/crop";
import { clamp, cycleAngle, mix } from "../../math/numbers";
import { fireflyGlow } from "../../world/formulas";

const MOST_PIXELS = 3e6;
/** In CSS pixels, for the nearest. */
const HALO_RADIUS = 34;
/** Any more are lights alone. */
const MOST_IN_DETAIL = 150;

/** Its lantern is at `at`, and its head is up. */
function paintBody(context: Context2D, at: Point, size: number, row: number, time: number): void {
  const own = chance(row, 1);
  const spread = 0.75 + 0.25 * Math.sin(cycleAngle(time, 0.22 + 0.08 * own));
  context.save();
  context.translate(at.x, at.y);
  context.scale(size, size);
  context.rotate(2 * own - 1 + 0.5 * Math.sin(cycleAngle(time, 5 + 4 * own) + row));
  for (const side of [-1, 1]) {
    const [right, down] = [3.8 * side * Math.sin(spread), 3.8 * Math.cos(spread) - 5];
    context.fillStyle = "#a89cb866";
    oval(context, right, down, 1.5, 3.8, -side * spread);
  }
  context.fillStyle = "#f0a010";
  oval(context, 0, 0, 2.6, 3.3, 0);
  context.fillStyle = "#5a4238";
  oval(context, 0, -4.3, 1.6, 2.5, 0);
  context.restore();
}

export const createView: CreateView = ({ surface }) => {
  const { canvas } = surface.addLayer();
  const halo = glowSprite([rgb("#ffae1a"), 1, 0.7], [rgb("#ffc83a"), 0.45, 1]);
  const heart = glowSprite([rgb("#fff080"), 1, 1], [rgb("#fffbd8"), 0.8, 1], [[1, 1, 1], 0.5, 1]);
  return {
    draw({ state: { fireflies = [] }, time }, viewport) {
      const context = clearedContext(canvas, viewport, densityOf(viewport, MOST_PIXELS));
      const scale = clamp(Math.sqrt(viewport.width * viewport.height) / 800, 0.8, 1.1);
      for (const firefly of fireflies) {
        const at = inBox(SWARM, viewport, firefly);
        const size = scale * mix(0.6, 1.15, chance(firefly.row, 0) ** 2);
        const glow = fireflyGlow(firefly, time);
        stamp(context, halo, at, HALO_RADIUS * size * mix(0.5, 1, glow), 0.35 + 0.65 * glow);
        if (firefly.row < MOST_IN_DETAIL) paintBody(context, at, size, firefly.row, time);
        stamp(context, heart, at, size * mix(4, 7, glow), 0.5 + glow);
      }
    },
    describe: () => ({ canvas: `${canvas.width} x ${canvas.height}` }),
    dispose() {},
  };
};
