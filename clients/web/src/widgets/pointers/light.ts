/** Paints another viewer's light and its trail. */

import type { Canvas, Context2D } from "../../drawing/canvas";
import type { Point } from "../../math/coordinates";
import { TURN_RAD } from "../../math/numbers";

/** In stage units. A canvas is centred between the two ends of its trail. */
export const CANVAS_SIZE = 168;
const TRAIL_LENGTH = 104;
const HALO_RADIUS = 26;
const CORE_RADIUS = 4.5;
const TRAIL_S = 0.35;

export interface Mark extends Point {
  readonly time: number;
}

/** The trail with a new head, cut to its greatest age and length. */
export function extended(trail: readonly Mark[], head: Mark): Mark[] {
  const kept = [head];
  let room = TRAIL_LENGTH;
  for (const mark of trail) {
    const ageS = head.time - mark.time;
    if (ageS <= 0 || ageS > TRAIL_S || room <= 0) break;
    const last = kept[kept.length - 1];
    const gap = Math.hypot(mark.x - last.x, mark.y - last.y);
    const share = gap > room ? room / gap : 1;
    const [x, y] = [last.x + (mark.x - last.x) * share, last.y + (mark.y - last.y) * share];
    kept.push({ x, y, time: mark.time });
    room -= gap;
  }
  return kept;
}

/** Paints a canvas whose centre is at `middle`. `trail` has its newest mark first. */
export function paintLight(
  canvas: Canvas,
  hue: number,
  trail: readonly Mark[],
  middle: Point,
): void {
  const context = canvas.getContext("2d") as Context2D;
  const color = (lightness: number, alpha: number) => `hsl(${hue} 90% ${lightness}% / ${alpha})`;
  const [head] = trail;
  const glow = (radius: number, stops: readonly (readonly [number, string])[]) => {
    const gradient = context.createRadialGradient(head.x, head.y, 0, head.x, head.y, radius);
    for (const [at, stop] of stops) gradient.addColorStop(at, stop);
    context.fillStyle = gradient;
    context.fill();
    context.beginPath();
  };
  context.clearRect(-CANVAS_SIZE, -CANVAS_SIZE, 2 * CANVAS_SIZE, 2 * CANVAS_SIZE);
  context.save();
  context.translate(-middle.x, -middle.y);
  traceRibbon(context, trail);
  glow(TRAIL_LENGTH, [
    [0, color(80, 0.85)],
    [1, color(70, 0.1)],
  ]);
  context.arc(head.x, head.y, HALO_RADIUS, 0, TURN_RAD);
  glow(HALO_RADIUS, [
    [0.1, color(98, 1)],
    [0.21, color(80, 1)],
    [0.27, color(70, 0.42)],
    [0.55, color(68, 0.12)],
    [1, color(68, 0)],
  ]);
  context.restore();
}

/** An outline that narrows from the core's width to nothing. */
function traceRibbon(context: Context2D, trail: readonly Mark[]): void {
  const side = (sign: number) =>
    trail.map((mark, index) => {
      const [before, after] = [trail[index - 1] ?? mark, trail[index + 1] ?? mark];
      const across = Math.atan2(after.y - before.y, after.x - before.x) + Math.PI / 2;
      const width = sign * CORE_RADIUS * (1 - index / Math.max(1, trail.length - 1));
      return { x: mark.x + width * Math.cos(across), y: mark.y + width * Math.sin(across) };
    });
  for (const { x, y } of [...side(1), ...side(-1).reverse()]) context.lineTo(x, y);
}
