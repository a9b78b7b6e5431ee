/** The far shore: bare peaks in the haze, wooded hills before them, and the distant water. */

import { type Dice, strew, wander } from "../../../math/chance";
import { mix, smooth } from "../../../math/numbers";
import { FAR_RIDGE, faded, NEAR_RIDGE, SKY, SUNLIT, toneAt, WATER } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { cut, leaf, points, skyline } from "../paper/scissors";
import { addGrain, type Sheet, type Steps, strewInSteps } from "../paper/sheet";
import type { Workshop } from "../paper/workshop";
import type { Stretch } from "../world/geography";
import { SUNSET_X } from "./sky";
import { forest } from "./trees";
import { veil } from "./weather";

const SHORE = 806;
const TOP = 440;
const BOTTOM = 884;

/** 0 in the valley that the sun set in, and 1 well to either side. */
function flank(x: number): number {
  return smooth(40, 620, Math.abs(x - SUNSET_X));
}

/** The corners of a slope that falls in uneven steps from a summit to the shore. */
function slope(roll: Dice, x: number, top: number, run: number, stray: number) {
  return [0.14, 0.26, 0.42, 0.56, 0.75, 1].map((share) => ({
    x: x + run * share ** 1.15 + roll(-stray, stray),
    y: mix(top, SHORE, share),
  }));
}

function paintPeak(pen: Pen, roll: Dice, x: number, height: number, haze: number): void {
  const summit = { x, y: SHORE - height };
  const side = (run: number, stray: number) =>
    slope(roll, x, summit.y, run * height, stray * height);
  const sunward = x > SUNSET_X ? -1 : 1;
  const lit = side(sunward * roll(1.2, 1.6), 0.07).reverse();
  const outline = cut([...lit, summit, ...side(-sunward * roll(1.2, 1.6), 0.07)]);
  const wash = (tone: number) =>
    pen.wash(summit.y, SHORE + 40, toneAt(FAR_RIDGE, tone), toneAt(FAR_RIDGE, haze + 0.6));
  pen.paste(wash(haze), outline, { lift: 1.5 });
  pen.inside(outline, () => {
    const spine = side(-sunward * 0.15, 0.13);
    const face = cut([
      summit,
      ...spine,
      ...points(x + sunward * 600, SHORE, x + sunward * 600, 400),
    ]);
    pen.fill(wash(haze + 0.3), face);
    const hem = [-4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6].map((step) => ({
      x: x + (step - 1) * 17 + roll(-5, 5),
      y: summit.y + (height - 130) * (step % 2 ? roll(0.18, 0.26) : roll(0.3, 0.45)),
    }));
    const snow = cut([...hem, ...points(x + 150, TOP, x - 150, TOP)]);
    pen.fill(faded(SUNLIT[1], 0.22), snow);
    pen.inside(face, () => pen.fill(faded(SUNLIT[1], 0.7), snow));
  });
}

function* paintPeaks(pen: Pen, stretch: Stretch): Steps {
  const wide = { from: stretch.from - 500, to: stretch.to + 500 };
  yield* strewInSteps(11, wide, 210, (x, roll) =>
    paintPeak(pen, roll, x, mix(105, roll(250, 330), flank(x)), 0.38),
  );
  yield* strewInSteps(15, wide, 260, (x, roll) =>
    paintPeak(pen, roll, x, mix(70, roll(180, 240), flank(x)), 0),
  );
}

function* paintHills(pen: Pen, stretch: Stretch): Steps {
  for (const row of [0, 1, 2]) {
    const rise = (x: number) => (100 - row * 36) * (1 + 0.45 * wander(20 + row, x / 210));
    const top = (x: number) => SHORE - 4 - rise(x) * mix(0.3 - row * 0.12, 1, flank(x));
    const outline = skyline(stretch, top, SHORE + 2);
    forest(outline, 30 + row, stretch, 6 + row, (x) => {
      const density = 0.8 + 0.3 * wander(25 + row, x / 60);
      return { y: top(x), height: (21 + row * 7) * density * mix(0.6, 1, flank(x)) };
    });
    const tone = toneAt(NEAR_RIDGE, 0.72 - row * 0.3);
    const mist = toneAt(NEAR_RIDGE, 1.1 - row * 0.4);
    pen.paste(pen.wash(700 + row * 30, SHORE, tone, mist), outline, { lift: 1.5 });
    yield;
  }
}

function paintFarWater(pen: Pen, stretch: Stretch): void {
  const surface = skyline(stretch, () => SHORE, BOTTOM);
  pen.fill(pen.wash(SHORE, BOTTOM, FAR_RIDGE[3], FAR_RIDGE[2], FAR_RIDGE[1]), surface);
  pen.inside(surface, () => {
    pen.glow(SKY[5], mix(0.4, 0.9, pen.inks.shares.glow), SUNSET_X - 60, SHORE, 330);
    const mirrored = (x: number) => SHORE + 4 + flank(x) * (12 + 7 * wander(22, x / 210));
    pen.fill(
      faded(NEAR_RIDGE[1], 0.55),
      skyline(stretch, (x) => 2 * SHORE - mirrored(x), SHORE),
    );
  });
  for (const [seed, color] of [faded(SUNLIT[2], 0.5), faded(WATER[2], 0.4)].entries()) {
    const streaks = new Path2D();
    strew(40 + seed, stretch, 17, (x, roll) => {
      const near = roll();
      const length = roll(30, 70) + near * 60;
      leaf(streaks, { x, y: mix(SHORE + 3, BOTTOM, near) }, length, 0, (1 + 1.6 * near) / length);
    });
    pen.fill(color, streaks);
  }
}

export function ridgeSheet(stretch: Stretch, workshop: Workshop): Sheet {
  const wide = { from: stretch.from - 140, to: stretch.to + 140 };
  return workshop.lit({ ...stretch, top: TOP, bottom: BOTTOM }, function* (pen) {
    yield* paintPeaks(pen, wide);
    veil(pen, TOP, SHORE, 0.8, 1);
    yield* paintHills(pen, wide);
    paintFarWater(pen, wide);
    yield;
    veil(pen, TOP, SHORE, 0.6, 0.85);
    addGrain(pen);
  });
}
