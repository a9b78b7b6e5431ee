/** Canvas 2D, in stage units. */

import { type Canvas, type Context2D, contextOf } from "../../../drawing/canvas";
import { paintFade } from "../../../drawing/glow";
import type { Rgb } from "../../../math/color";
import { type Point, STAGE_HEIGHT } from "../../../math/coordinates";
import { smooth } from "../../../math/numbers";
import type { Span } from "../space/projection";

export type Brush = Context2D;

const GLOW_STOPS = 10;

/** Clears a canvas and sizes it to show a stretch of the stage, at `density` pixels to the unit. */
export function brushFor(
  canvas: Canvas,
  { left, right }: Span,
  density: number,
  [top, bottom] = [0, STAGE_HEIGHT],
): Brush {
  canvas.width = Math.max(1, Math.round((right - left) * density));
  canvas.height = Math.max(1, Math.round((bottom - top) * density));
  const brush = contextOf(canvas);
  brush.setTransform(density, 0, 0, density, -left * density, -top * density);
  return brush;
}

/** A gradient down the stage, through colours given at shares of the way. */
export function wash(brush: Brush, top: number, bottom: number, stops: [number, string][]) {
  const gradient = brush.createLinearGradient(0, top, 0, bottom);
  for (const [share, color] of stops) gradient.addColorStop(share, color);
  return gradient;
}

/** An ellipse of light that fades to nothing at its rim; the sooner, the greater its `focus`. */
export function glow(
  brush: Brush,
  centre: Point,
  radii: readonly [number, number],
  color: Rgb,
  alpha: number,
  focus = 1,
): void {
  const opacityAt = (_: unknown, stop: number) =>
    alpha * smooth(0, 1, 1 - stop / GLOW_STOPS) ** focus;
  paintFade(brush, centre, radii, color, Array.from({ length: GLOW_STOPS + 1 }, opacityAt));
}
