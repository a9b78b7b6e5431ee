/** Paints the far clouds: as many as the cover asks for, heaped on flat bases that melt into the air. */

import { type Dice, dice, hash } from "../../../math/chance";
import { blend, css } from "../../../math/color";
import { mix, smooth, TURN_RAD } from "../../../math/numbers";
import type { Light } from "../../../sky/light";
import type { Air } from "../space/air";
import type { Span } from "../space/projection";
import { type Brush, wash } from "./brush";

/** Stage units a second. */
export const CLOUD_DRIFT = 2.5;

/** From far to near: the height of their bases above the horizon, their spacing and their size. */
const BANKS = [
  { height: 120, spacing: 250, size: 105, sooner: 0.3 },
  { height: 235, spacing: 380, size: 140, sooner: 0.05 },
  { height: 365, spacing: 470, size: 190, sooner: -0.05 },
  { height: 490, spacing: 520, size: 250, sooner: -0.3 },
];

type Puff = readonly [x: number, y: number, radius: number];

/** Around the middle of its base. It has one summit, and trails off to both sides. */
function puffsOf(roll: Dice, half: number): Puff[] {
  const summit = roll(-0.35, 0.35);
  const tallest = half * roll(0.36, 0.6);
  return Array.from({ length: 26 }, (_, index) => {
    const along = -1 + (2 * (index + roll())) / 26;
    const room = along < summit ? 1 + summit : 1 - summit;
    const top = tallest * (0.14 + 0.86 * smooth(room, 0, Math.abs(along - summit)));
    const radius = top * roll(0.3, 0.52) + 0.02 * half;
    return [along * half, -(top - radius) * roll(0.45, 1.05), radius];
  });
}

function trace(brush: Brush, puffs: readonly Puff[], right: number, down: number, grown = 1): void {
  brush.beginPath();
  for (const [x, y, radius] of puffs) {
    brush.moveTo(x + right * radius, y + down * radius);
    brush.ellipse(
      x + right * radius,
      y + down * radius,
      1.25 * grown * radius,
      grown * radius,
      0,
      0,
      TURN_RAD,
    );
  }
}

function paintCloud(
  brush: Brush,
  light: Light,
  puffs: readonly Puff[],
  farness: number,
  opacity: number,
) {
  const top = Math.min(...puffs.map(([, y, radius]) => y - radius));
  const lit = blend(light.cloudLit, light.horizon, 0.45 * farness);
  const shade = blend(light.cloudShade, blend(light.middle, light.horizon, 0.6), 0.6 * farness);
  // A low sun lights them from below.
  const [upper, lower] = [blend(lit, shade, 0.6 * light.glow), blend(shade, lit, 0.8 * light.glow)];
  brush.fillStyle = wash(brush, top, -0.06 * top, [
    [0, css(upper, opacity)],
    [0.45, css(blend(upper, lower, 0.35), opacity)],
    [0.82, css(lower, 0.85 * opacity)],
    [1, css(lower, 0)],
  ]);
  trace(brush, puffs, 0, 0);
  brush.fill();
  // A nearer row of billows, whose lit tops stand out against the shade behind.
  brush.fillStyle = wash(brush, 0.62 * top, 0, [
    [0, css(blend(upper, lit, 0.5), 0.75 * opacity)],
    [0.9, css(upper, 0)],
  ]);
  const billows = puffs
    .filter((_, index) => index % 2)
    .map(([x, y, radius]): Puff => [0.85 * x, 0.42 * y, radius]);
  trace(brush, billows, 0.3, 0, 0.8);
  brush.fill();
}

/** `drift` is how far the wind has taken them, in stage units. */
export function paintClouds(brush: Brush, air: Air, { left, right }: Span, drift: number): void {
  const { light } = air;
  if (!light) return;
  BANKS.forEach(({ height, spacing, size, sooner }, bank) => {
    const last = (right - drift + 2 * size) / spacing;
    for (let cell = Math.floor((left - drift - 2 * size) / spacing) - 1; cell < last; cell++) {
      const roll = dice(hash(bank, cell));
      const shown = smooth(
        0,
        0.2,
        light.clouds * (1.5 + sooner) - roll(0, 1) + Math.min(0, sooner),
      );
      if (shown === 0) continue;
      brush.save();
      brush.translate(drift + (cell + roll()) * spacing, air.sunset.y - height - roll(-40, 40));
      const swollen = mix(0.8, 1, shown) + 0.55 * light.overcast;
      brush.scale(swollen * (1 + 0.2 * light.overcast), swollen);
      const opacity =
        shown * mix(0.62, 0.95, light.day) * (1 - 0.3 * light.overcast) * (1 - light.fog);
      paintCloud(brush, light, puffsOf(roll, size * roll(0.65, 1.25)), 1 - bank / 3, opacity);
      brush.restore();
    }
  });
}
