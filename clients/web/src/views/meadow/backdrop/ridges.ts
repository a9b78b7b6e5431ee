/** Paints the ridges on the horizon: bare mountains far off, then hills of firs in the mist. */

import { dice, noise } from "../../../math/chance";
import { blend, css, product, type Rgb } from "../../../math/color";
import { clamp, smooth } from "../../../math/numbers";
import type { Light } from "../../../sky/light";
import { type Air, GLOW_REACH, GLOW_SHARE, INK } from "../space/air";
import type { Span } from "../space/projection";
import { type Brush, glow, wash } from "./brush";

/** How far the ridges reach above and below the horizon, in stage units. */
export const RIDGES_ABOVE = 220;
export const RIDGES_BELOW = 60;
const OUTLINE_STEP = 4;
/** Ridges nearer than this, from 0 to 1, are wooded. */
const WOODED_FROM = 0.4;
const FAR_BLUE: Rgb = [0.8, 0.83, 0.93];
const WOODS: Rgb = [0.14, 0.38, 0.38];

interface Ridge {
  readonly index: number;
  /** 0 for the farthest and 1 for the nearest. */
  readonly nearness: number;
}

/** The ridges part where the sun went down, so that the valley leads the eye to the light. */
function heightAt({ index, nearness }: Ridge, air: Air, x: number): number {
  const row = 17 * index + 3;
  const pass = air.sunset.x + (index % 2 ? -70 : 40);
  const valley = 0.3 + 0.7 * smooth(0, 520, Math.abs(x - pass));
  const peaks = 1 - Math.abs(2 * noise(x / 330, row) - 1);
  const crags = 0.16 * noise(x / 60, row + 1) + 0.05 * noise(x / 17, row + 2);
  const relief = 0.5 + 0.42 * peaks + crags * (1 - nearness);
  return (200 - 188 * nearness ** 0.7) * valley * relief;
}

export function traceFir(brush: Brush, x: number, foot: number, height: number): void {
  const tiers = Math.max(1, Math.round(Math.sqrt(height)));
  for (let tier = 1; tier <= tiers; tier++) {
    const half = (0.03 + (0.19 * tier) / tiers) * height;
    const hem = foot - height + (height * tier) / tiers;
    brush.moveTo(x, Math.max(foot - height, hem - (2.6 * height) / tiers));
    brush.lineTo(x + half, hem);
    brush.lineTo(x - half, hem);
    brush.closePath();
  }
}

function paintFirs(brush: Brush, ridge: Ridge, air: Air, { left, right }: Span): void {
  const tallest = 8 + 44 * ridge.nearness ** 3;
  const spacing = tallest / 5;
  for (let place = Math.floor(left / spacing) - 2; place < right / spacing + 2; place++) {
    const roll = dice(place * 8 + ridge.index);
    const x = (place + roll()) * spacing;
    const grove = 0.3 + 0.7 * noise(x / 90, ridge.index);
    const height = tallest * grove * roll(0.55, 1.15) * (1 - 0.45 * air.warmthAt(x));
    brush.beginPath();
    traceFir(brush, x, air.sunset.y - heightAt(ridge, air, x) + 3, height);
    brush.fill();
  }
}

/** On the farthest ridge, which is all that the canvas has so far, down to a ragged line. */
function paintSnowCaps(
  brush: Brush,
  air: Air,
  { seasons, snow, tint }: Light,
  { left, right }: Span,
): void {
  const cover = Math.max(seasons.winter + 0.5 * seasons.spring, snow);
  if (cover === 0) return;
  const line = air.sunset.y - 185 + 62 * cover;
  brush.globalCompositeOperation = "source-atop";
  brush.fillStyle = css(
    blend(tint, air.horizon, 0.3),
    0.8 * smooth(0, 0.4, cover) * clamp(1 - air.murk) * (0.45 + 0.55 * (air.light?.day ?? 0)),
  );
  brush.beginPath();
  brush.moveTo(left, line - RIDGES_ABOVE);
  for (
    let x = OUTLINE_STEP * Math.floor(left / OUTLINE_STEP);
    x < right + OUTLINE_STEP;
    x += OUTLINE_STEP
  ) {
    brush.lineTo(x, line + 44 * (noise(x / 26, 40) * noise(x / 70, 41) - 0.3));
  }
  brush.lineTo(right, line - RIDGES_ABOVE);
  brush.fill();
  brush.globalCompositeOperation = "source-over";
}

function paintRidge(brush: Brush, ridge: Ridge, air: Air, span: Span): void {
  const { nearness } = ridge;
  const horizon = air.sunset.y;
  const { day = 0, night = 0 } = air.light ?? {};
  // At dusk the farthest hills take the colour of the sky above. By day they are a deeper blue.
  const distant = blend(
    blend(air.middle, air.horizon, 0.2),
    product(air.haze, FAR_BLUE),
    Math.max(day, night),
  );
  const crest = blend(
    blend(distant, air.haze, smooth(-0.3, 0.6, nearness) * (1 - 0.6 * day)),
    blend(INK, WOODS, day),
    0.34 * nearness ** 1.3 + 0.16 * day * nearness ** 0.6,
  );
  const mist = blend(blend(air.haze, air.horizon, 0.42), air.haze, nearness ** 0.7);
  const murk = clamp(air.murk * (1.25 - 0.3 * nearness));
  const veil = blend(air.horizon, air.haze, nearness);
  // In thick air a far crest gives way to the sky, against which its veil would be a pale shape.
  const presence = 1 - smooth(0.4, 1, murk) * (1 - nearness);
  brush.fillStyle = wash(brush, horizon - (125 - 95 * nearness), horizon - 25 + 40 * nearness, [
    [0, css(blend(crest, veil, murk), presence)],
    [1, css(blend(mist, veil, murk))],
  ]);
  brush.beginPath();
  const first = OUTLINE_STEP * Math.floor(span.left / OUTLINE_STEP);
  for (let x = first; x < span.right + OUTLINE_STEP; x += OUTLINE_STEP) {
    brush.lineTo(x, horizon - heightAt(ridge, air, x));
  }
  brush.lineTo(span.right + OUTLINE_STEP, horizon + RIDGES_BELOW);
  brush.lineTo(first, horizon + RIDGES_BELOW);
  brush.fill();
  if (nearness > WOODED_FROM) paintFirs(brush, ridge, air, span);
  else if (ridge.index === 0 && air.light) paintSnowCaps(brush, air, air.light, span);
}

/** Needs a clear canvas: the afterglow tints whatever is already on it. */
export function paintRidges(brush: Brush, air: Air, span: Span): void {
  const count = air.sky.ridges;
  for (let index = 0; index < count; index++) {
    const isLast = index === count - 1;
    paintRidge(brush, { index, nearness: isLast ? 1 : index / (count - 1) }, air, span);
    if (air.glow === 0) continue;
    brush.globalCompositeOperation = "source-atop";
    const share = (isLast ? GLOW_SHARE : 0.14) * air.glow;
    glow(brush, air.sunset, [GLOW_REACH, 1.6 * RIDGES_ABOVE], air.afterglow, share);
    brush.globalCompositeOperation = "source-over";
  }
}
