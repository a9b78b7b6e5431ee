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

/** From far to near: their bases' height above the horizon, their spacing, half their width, and
 * their height as a share of that. The farthest tower up from behind the ridges. */
const BANKS = [
  { height: 85, spacing: 520, size: 230, rise: 0.75, sooner: 0.5 },
  { height: 235, spacing: 330, size: 80, rise: 0.42, sooner: 0 },
  { height: 350, spacing: 480, size: 135, rise: 0.55, sooner: -0.05 },
  { height: 480, spacing: 470, size: 210, rise: 0.5, sooner: -0.4 },
];
/** Each cloud is so many rows of billows, one in front of and below another. */
const ROWS = 3;

type Puff = readonly [x: number, y: number, radius: number];

/** Round puffs of many sizes along an uneven skyline, around the middle of the cloud's base. */
function puffsOf(roll: Dice, half: number, tallest: number): Puff[] {
  const summit = roll(-0.45, 0.45);
  const puffs: Puff[] = [];
  for (let along = -1; along < 1; ) {
    const room = along < summit ? 1 + summit : 1 - summit;
    const top = tallest * (0.2 + 0.8 * (1 - Math.abs(along - summit) / room)) * roll(0.72, 1.1);
    const radius = Math.min(0.55 * top, half * roll(0.1, 0.24));
    for (let y = radius - top; y < 0; y += radius) puffs.push([along * half, y, radius]);
    along += (roll(0.6, 1.15) * radius) / half;
  }
  return puffs;
}

function trace(brush: Brush, puffs: readonly Puff[], shift: number): void {
  brush.beginPath();
  for (const [x, y, radius] of puffs) {
    brush.moveTo(x + shift, y);
    brush.ellipse(x + shift, y, 1.2 * radius, radius, 0, 0, TURN_RAD);
  }
}

function paintCloud(brush: Brush, light: Light, roll: Dice, bank: number, opacity: number): void {
  const { size, rise } = BANKS[bank];
  const farness = 1 - bank / (BANKS.length - 1);
  const half = size * roll(0.6, 1.25);
  const tallest = half * rise * roll(0.75, 1.2);
  const lit = blend(light.cloudLit, blend(light.middle, light.horizon, 0.85), 0.5 * farness ** 2);
  const shade = blend(light.cloudShade, blend(light.middle, light.horizon, 0.6), 0.5 * farness);
  // A low sun lights them from below.
  const [upper, lower] = [
    blend(lit, shade, 0.55 * light.glow),
    blend(shade, lit, 0.85 * light.glow),
  ];
  for (let row = 0; row < ROWS; row++) {
    const top = tallest * (1 - row / (ROWS + 0.3));
    brush.fillStyle = wash(brush, -top, 0, [
      [0, css(blend(upper, lower, 0.12 * row), opacity)],
      [0.3, css(blend(upper, lower, 0.15 + 0.12 * row), (row ? 0.8 : 1) * opacity)],
      [0.8, css(lower, (row ? 0.25 : 0.9) * opacity)],
      [1, css(lower, 0)],
    ]);
    trace(
      brush,
      puffsOf(roll, half * (row ? roll(0.5, 0.85) : 1), top),
      row && half * roll(-0.45, 0.45),
    );
    brush.fill();
  }
}

/** `drift` is how far the wind has taken them, in stage units. */
export function paintClouds(brush: Brush, air: Air, { left, right }: Span, drift: number): void {
  const { light } = air;
  if (!light) return;
  const { clouds, overcast, day, fog } = light;
  const opacity = mix(0.5, 0.97, day) * (1 - 0.35 * overcast) * (1 - fog) ** 2;
  BANKS.forEach(({ height, spacing, size, sooner }, bank) => {
    const last = (right - drift + 3 * size) / spacing;
    for (let cell = Math.floor((left - drift - 3 * size) / spacing) - 1; cell < last; cell++) {
      const roll = dice(hash(bank, cell));
      const shown = smooth(0, 0.12, clouds * (1.5 + sooner) - roll() + Math.min(0, sooner));
      if (shown === 0) continue;
      brush.save();
      brush.translate(
        drift + (cell + roll()) * spacing,
        air.sunset.y - height - (bank && roll(-45, 45)),
      );
      const swollen = mix(0.85, 1, shown) + (bank && 0.5 * overcast);
      brush.scale(swollen * (1 + 0.3 * overcast), swollen);
      // Those on the horizon thin out when the sun is low, or they would hide it.
      paintCloud(brush, light, roll, bank, shown * opacity * (bank ? 1 : 1 - 0.8 * light.glow));
      brush.restore();
    }
  });
}
