/** Long evening clouds, lit from below. More of them show as `cover` rises. */

import { type Dice, dice } from "../chance";
import { cycle, mix, smooth } from "../easing";
import type { Frame } from "../frame";
import { CLOUD, LIGHT, toneAt } from "../palette";
import type { Pen } from "../paper/pen";
import { addGrain, Sheet } from "../paper/sheet";

const COUNT = 24;
/** The clouds come round again after this many units. */
const CIRCUIT = 3400;
const HIGHEST = 90;
const LOWEST = 560;
/** Successive multiples of these spread evenly over 0 to 1, and apart from each other. */
const SPREAD = [0.7549, 0.5698];

interface Bank {
  readonly start: number;
  readonly y: number;
  readonly width: number;
  /** Units a second. */
  readonly speed: number;
  /** The cover at which it begins to show. */
  readonly threshold: number;
  readonly sheet: Sheet;
}

/** Billows on a flat base, drawn out to a point at each end. */
function billows(roll: Dice, centre: number, base: number, width: number, height: number): Path2D {
  const path = new Path2D();
  const end = centre + width / 2;
  const top = (x: number) => base - height * Math.cos((Math.PI * (x - centre)) / width) ** 2;
  let x = centre - width * 0.36;
  path.moveTo(centre - width / 2, base);
  path.quadraticCurveTo(x - 20, base - 2, x, top(x));
  while (x < centre + width * 0.28) {
    const step = roll(16, 30) + (base - top(x)) * roll(0.2, 0.9);
    const y = top(x + step) + roll(0, height * 0.25);
    const bulge = step * 0.36;
    path.bezierCurveTo(x + step * 0.1, top(x) - bulge, x + step * 0.85, y - bulge, x + step, y);
    x += step;
  }
  path.quadraticCurveTo(x + 15, base - 3, end + 20, base);
  path.quadraticCurveTo(centre, base + 9, centre - width / 2, base);
  return path;
}

function paintBank(pen: Pen, roll: Dice, width: number, low: number): void {
  const height = width * mix(0.13, 0.07, low);
  const underside = toneAt([CLOUD[2], LIGHT.dimRose, LIGHT.rose, LIGHT.gold], low);
  for (let layer = 0; layer < 3; layer++) {
    const across = layer ? roll(0.08, 0.2) * width * (layer === 1 ? -1 : 1) : 0;
    const shrink = 1 - layer * 0.24;
    const outline = billows(roll, across, layer * 9, width * shrink * 0.9, height * shrink ** 2);
    pen.at({ x: -2, y: 2.5 }, () =>
      pen.faint(0.9, () => pen.paste(underside, outline, { lift: 1 })),
    );
    pen.fill(toneAt(CLOUD, low * 0.75 + layer * 0.13), outline);
  }
  addGrain(pen);
}

export class Clouds {
  private readonly banks: readonly Bank[];

  constructor(scale: number) {
    this.banks = Array.from({ length: COUNT }, (_, index) => {
      const roll = dice(70 + index);
      const low = cycle(0.6 + index * SPREAD[1]);
      const threshold = index / COUNT - 0.25;
      const width = roll(300, 460) + 300 * Math.max(0, threshold);
      const area = { from: -width * 0.6, to: width * 0.6, top: -width * 0.13 - 24, bottom: 34 };
      return {
        start: cycle(index * SPREAD[0]),
        y: mix(HIGHEST, LOWEST, low),
        width,
        speed: mix(4, 1.5, low),
        threshold,
        sheet: new Sheet(area, scale, (pen) => paintBank(pen, roll, width, low)),
      };
    }).sort((one, other) => other.y - one.y);
  }

  paint({ pen, state, time, visible }: Frame): void {
    for (const { start, y, width, speed, threshold, sheet } of this.banks) {
      const first = visible.from - width;
      const along = CIRCUIT * cycle(start + (time * speed - first) / CIRCUIT);
      pen.faint(smooth(threshold, threshold + 0.05, state.cover), () => {
        for (let x = first + along; x < visible.to + width; x += CIRCUIT) sheet.blit(pen, x, y);
      });
    }
  }
}
