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
  path.quadraticCurveTo(centre - width / 2 + 4, base - 8, x, top(x));
  while (x < centre + width * 0.28) {
    const step = roll(16, 30) + (base - top(x)) * roll(0.2, 0.9);
    const y = top(x + step) + roll(0, height * 0.25);
    const bulge = step * 0.36;
    path.bezierCurveTo(x + step * 0.1, top(x) - bulge, x + step * 0.85, y - bulge, x + step, y);
    x += step;
  }
  path.quadraticCurveTo(end - 6, base - 9, end, base);
  path.quadraticCurveTo(centre, base + 12, centre - width / 2, base);
  return path;
}

/** Three layers, each lower and nearer to the sun's light than the last. */
function paintBank(pen: Pen, roll: Dice, width: number, low: number): void {
  const height = width * mix(0.15, 0.08, low);
  const lit = toneAt([CLOUD[2], CLOUD[3], LIGHT.rose, LIGHT.gold], low);
  const body = toneAt(CLOUD, 0.12 + low * 0.7);
  for (const [layer, across] of [0, roll(0.08, 0.16), roll(-0.2, -0.08)].entries()) {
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

  constructor(scale: number) {
    this.banks = Array.from({ length: COUNT }, (_, index) => {
      const roll = dice(70 + index);
      const low = cycle(0.6 + index * SPREAD[1]);
      const threshold = index / COUNT - 0.25;
      const width = roll(300, 460) + 300 * Math.max(0, threshold);
      const area = { from: -width * 0.6, to: width * 0.6, top: -width * 0.15 - 24, bottom: 34 };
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
