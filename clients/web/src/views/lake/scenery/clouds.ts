/** Long clouds, lit from below. More of them show as `cover` rises. */

import { type Dice, dice } from "../../../math/chance";
import { cycle, mix, smooth } from "../../../math/numbers";
import { swell } from "../paper/easing";
import type { Painting } from "../paper/painter";
import { CLOUD, SUNLIT, toneAt } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { addGrain, type Sheet } from "../paper/sheet";
import type { Workshop } from "../paper/workshop";

const COUNT = 24;
/** The clouds come round again after this many units. */
const CIRCUIT = 3400;
/** Under a closed sky its own bands are cloud, so not every bank is needed. */
const CLOSED_COVER = 0.4;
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

/** Billows on a flat base, drawn out to a point at each end and highest off centre. */
function billows(roll: Dice, centre: number, base: number, width: number, height: number): Path2D {
  const path = new Path2D();
  const [start, end] = [centre - width / 2, centre + width / 2];
  const skew = 2 ** roll(-0.5, 0.6);
  const top = (x: number) => base - 3 - height * swell(0, 1, ((x - start) / width) ** skew) ** 2.4;
  let x = start + width * 0.08;
  path.moveTo(start, base);
  path.quadraticCurveTo(start + 4, base - 5, x, top(x));
  while (x < end - width * 0.24) {
    const step = roll(14, 34) + (base - top(x)) * roll(0, 0.6);
    const y = mix(top(x + step), base, roll(0, 0.3));
    const bulge = Math.min(step * 0.4, (base - y) * 0.7);
    path.bezierCurveTo(x + step * 0.05, top(x) - bulge, x + step * 0.9, y - bulge, x + step, y);
    x += step;
  }
  path.quadraticCurveTo(x + 6, base - 7, end, base);
  path.quadraticCurveTo(centre, base + 11, start, base);
  return path;
}

/** Three layers, each lower and nearer to the sun's light than the last. */
function paintBank(pen: Pen, roll: Dice, width: number, low: number): void {
  const height = width * (roll() < 0.3 + low * 0.4 ? 0.035 : roll(0.1, 0.19));
  const lit = toneAt([CLOUD[1], CLOUD[2], CLOUD[3], SUNLIT[1], SUNLIT[2]], low);
  const body = toneAt(CLOUD, low * 0.8);
  for (const [layer, across] of [0, roll(0.1, 0.22), roll(-0.3, -0.1)].entries()) {
    const shrink = 1 - layer * 0.2;
    const tall = height * shrink ** 2;
    const base = layer * 8;
    const outline = billows(roll, across * width, base, width * shrink * 0.9, tall);
    const tone = (share: number) => toneAt([body, lit], share + layer * 0.24);
    pen.paste(pen.wash(base - tall, base + 4, tone(0), tone(0.45)), outline, { lift: 2 });
  }
  addGrain(pen);
}

export class Clouds {
  private readonly banks: readonly Bank[];

  constructor(workshop: Workshop) {
    this.banks = Array.from({ length: COUNT }, (_, index) => {
      const roll = dice(70 + index);
      const low = cycle(0.6 + index * SPREAD[1]);
      const threshold = index / COUNT - 0.25;
      const width = roll(260, 560) + 300 * Math.max(0, threshold);
      const area = { from: -width * 0.6, to: width * 0.6, top: -width * 0.19 - 24, bottom: 34 };
      return {
        start: cycle(index * SPREAD[0]),
        y: mix(HIGHEST, LOWEST, low),
        width,
        speed: mix(4, 1.5, low),
        threshold,
        sheet: workshop.lit(area, (pen) => paintBank(pen, roll, width, low)),
      };
    }).sort((one, other) => other.y - one.y);
  }

  paint({ pen, state, light, time, visible }: Painting): void {
    const cover = mix(state.cover, CLOSED_COVER, light.overcast) - light.fog;
    for (const { start, y, width, speed, threshold, sheet } of this.banks) {
      const first = visible.from - width;
      const along = CIRCUIT * cycle(start + (time * speed - first) / CIRCUIT);
      pen.faint(smooth(threshold, threshold + 0.05, cover), () => {
        for (let x = first + along; x < visible.to + width; x += CIRCUIT) sheet.blit(pen, x, y);
      });
    }
  }
}
