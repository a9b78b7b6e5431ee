/** Soft round lights on a 2D canvas. */

import { css, type Rgb } from "../math/color";
import type { Point } from "../math/coordinates";
import { type Context2D, contextOf, createCanvas } from "./canvas";

const SPRITE_PX = 96;
const STOPS = 8;

/** An ellipse of light. `opacities` are evenly spaced from its centre to its rim. */
export function paintFade(
  context: Context2D,
  { x, y }: Point,
  [across, down]: readonly [number, number],
  color: Rgb,
  opacities: readonly number[],
): void {
  const fade = context.createRadialGradient(0, 0, 0, 0, 0, 1);
  for (const [stop, opacity] of opacities.entries()) {
    fade.addColorStop(stop / (opacities.length - 1), css(color, opacity));
  }
  context.save();
  context.transform(across, 0, 0, down, x, y);
  context.fillStyle = fade;
  context.fillRect(-1, -1, 2, 2);
  context.restore();
}

/** It is `strength` at its centre, and fades to nothing at its two radii. */
export function paintGlow(
  context: Context2D,
  centre: Point,
  radii: readonly [number, number],
  color: Rgb,
  strength: number,
): void {
  const opacityAt = (_: unknown, stop: number) => strength * (1 - stop / STOPS) ** 2.4;
  paintFade(context, centre, radii, color, Array.from({ length: STOPS + 1 }, opacityAt));
}

/** For a light that is drawn many times: `[color, radius, strength]` for each ring, outermost first. */
export function glowSprite(...rings: (readonly [Rgb, number, number])[]): OffscreenCanvas {
  const canvas = createCanvas(SPRITE_PX, SPRITE_PX);
  const half = SPRITE_PX / 2;
  for (const [color, radius, strength] of rings) {
    paintGlow(
      contextOf(canvas),
      { x: half, y: half },
      [radius * half, radius * half],
      color,
      strength,
    );
  }
  return canvas;
}

export function stamp(
  context: Context2D,
  sprite: OffscreenCanvas,
  { x, y }: Point,
  radius: number,
  opacity: number,
): void {
  context.globalAlpha = Math.min(1, opacity);
  context.drawImage(sprite, x - radius, y - radius, 2 * radius, 2 * radius);
  context.globalAlpha = 1;
}
