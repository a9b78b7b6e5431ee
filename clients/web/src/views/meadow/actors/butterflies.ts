/** What the fireflies are by day, in the same places: a few butterflies, and drifting seed. */

import { chance } from "../../../math/chance";
import { product, rgb } from "../../../math/color";
import type { Point } from "../../../math/coordinates";
import { cycleAngle, TURN_RAD } from "../../../math/numbers";
import type { Dab } from "../../../sky/dabs";
import type { Light } from "../../../sky/light";

const WINGS = ["#ffe066", "#fff8ec", "#ff9a3c", "#8cc4ff", "#ffb0d0"].map(rgb);
const BODY = rgb("#3a2c30");
const DOWN = rgb("#fffcf0");
/** One in so many is a butterfly, among the first so many. */
const BUTTERFLY_EVERY = 3;
const MOST_IN_DETAIL = 120;
/** The length of the nearest one's wing, in stage units. */
const WING = 16;

/** `size` is 1 for the nearest. */
export interface Flier extends Point {
  readonly row: number;
  readonly size: number;
}

function butterfly({ row, x, y, size }: Flier, light: Light, time: number, opacity: number): Dab[] {
  const own = chance(row, 1);
  const beat = cycleAngle(time, 0.3 + 0.14 * own) + TURN_RAD * own;
  const open = 0.62 + 0.38 * Math.sin(beat);
  const tilt = 0.6 * Math.sin(cycleAngle(time, 3 + 2 * own) + row);
  const [cos, sin, wing] = [Math.cos(tilt), Math.sin(tilt), WING * size];
  const bob = 0.2 * wing * Math.cos(beat);
  const color = product(WINGS[(row / BUTTERFLY_EVERY) % WINGS.length], light.tint);
  const dab = (across: number, down: number, length: number, width: number, tone = color): Dab => ({
    x: x + wing * (across * cos - down * sin),
    y: y + wing * (across * sin + down * cos) + bob,
    length: wing * length,
    width: wing * width,
    angle: tilt + Math.atan2(down, across),
    color: tone,
    opacity,
  });
  const wings = [-open, open].flatMap((side) => [
    dab(0.36 * side, 0.3, 0.42, 0.3 * open, product(color, [0.93, 0.86, 0.82])),
    dab(0.55 * side, -0.36, 0.62, 0.42 * open),
  ]);
  return [...wings, dab(0, 0.02, 0.46, 0.08, BODY)];
}

/** A stalk under a fan of down. */
function seed({ row, x, y, size }: Flier, light: Light, time: number, opacity: number): Dab[] {
  const color = product(DOWN, light.tint);
  const tilt = TURN_RAD / 4 + 0.5 * Math.sin(cycleAngle(time, 4 + chance(row, 1)) + row);
  const ray = (angle: number, length: number): Dab => {
    const [right, down] = [length * Math.cos(angle), length * Math.sin(angle)];
    return { x: x + right, y: y + down, length, width: 0.6, angle, color, opacity: 0.8 * opacity };
  };
  const down = {
    x,
    y,
    length: 3.5 * size,
    width: 5 * size,
    angle: tilt,
    color,
    opacity: 0.4 * opacity,
  };
  if (row >= MOST_IN_DETAIL) return [down];
  const fan = [-1.3, -0.65, 0, 0.65, 1.3].map((turn) => ray(tilt + Math.PI + turn, 3.4 * size));
  return [down, ray(tilt, 5 * size), ...fan];
}

/** They keep in when it is wet, and there are none in winter. */
export function dayFlierDabs(flier: Flier, light: Light, time: number): Dab[] {
  const opacity = (1 - light.lamps) * (1 - light.seasons.winter) * (1 - light.overcast) ** 2;
  if (opacity < 0.02) return [];
  const isButterfly = flier.row % BUTTERFLY_EVERY === 0 && flier.row < MOST_IN_DETAIL;
  return (isButterfly ? butterfly : seed)(flier, light, time, opacity);
}
