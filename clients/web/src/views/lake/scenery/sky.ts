/** The sky: bands of paper that arch over the place where the sun goes down, and stars. */

import { dice, strew, wander } from "../../../math/chance";
import type { Point } from "../../../math/coordinates";
import { cycle, smooth } from "../../../math/numbers";
import { swell } from "../paper/easing";
import type { Painting } from "../paper/painter";
import { faded, LIGHT, SKY, SUNLIT, toneAt } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { polygon, skyline } from "../paper/scissors";
import { addGrain, type Sheet, type Steps } from "../paper/sheet";
import type { Workshop } from "../paper/workshop";
import type { Stretch } from "../world/geography";

export const SUNSET_X = 170;
const BANDS = 15;
/** The ridges hide all below this. */
const BOTTOM = 790;
const METEOR_EVERY_S = 37;
const METEOR_S = 0.9;
const SPARKLE = "M0-5Q.5-.5 5 0Q.5.5 0 5Q-.5.5-5 0Q-.5-.5 0-5";

function bandTop(band: number, x: number): number {
  const away = 1 - Math.exp(-(((x - SUNSET_X) / 1000) ** 2));
  const waves = 20 * wander(band, x / 330 + band * 0.37) + 5 * wander(band + 40, x / 95);
  return -30 + 730 * (band / BANDS) ** 0.9 + away * (40 + 5 * band) + waves;
}

function* paintBands(pen: Pen, stretch: Stretch): Steps {
  pen.fill(
    SKY[0],
    skyline(stretch, () => -30, BOTTOM),
  );
  for (let band = 1; band <= BANDS; band++) {
    const edge = skyline(stretch, (x) => bandTop(band, x), BOTTOM + 20);
    // Three faint strokes pass for a blurred shadow, at a small part of its cost.
    for (const width of [3, 8, 15]) pen.stroke(faded(SKY[0], 0.022), width, edge);
    pen.fill(toneAt(SKY, band / BANDS), edge);
    pen.stroke(faded(SUNLIT[1], 0.09), 1, edge);
    yield;
  }
}

function paintStars(pen: Pen, stretch: Stretch): void {
  strew(3, stretch, 8, (x, roll) => {
    const y = roll(-10, 430);
    pen.oval(faded(LIGHT.white, smooth(bandTop(6, x), 0, y) * roll(0.4, 1)), x, y, roll(0.6, 1.3));
  });
}

/** In full darkness the stars come down to the ridges, and the Milky Way shows. */
function paintNight(pen: Pen, stretch: Stretch): void {
  const middle = (x: number) => 300 - 260 * Math.tanh((x - 600) / 900) + 30 * wander(20, x / 260);
  strew(19, stretch, 2.2, (x, roll) => {
    const y = roll() < 0.3 ? roll(0, 680) : middle(x) + 130 * roll(-1, 1) * roll();
    pen.oval(faded(SUNLIT[2], roll(0.3, 1)), x, y, 0.6 + roll() ** 5);
  });
  for (const [layer, half] of [110, 70, 34].entries()) {
    const edge = (side: number) => {
      const corners: Point[] = [];
      strew(layer, { from: stretch.from - 30, to: stretch.to + 30 }, 14, (x) => {
        const reach = half * (1 + 0.4 * wander(layer + 3 * side, x / 90));
        corners.push({ x, y: middle(x) + side * reach });
      });
      return corners;
    };
    pen.fill(faded(SUNLIT[1], 0.055), polygon([...edge(-1), ...edge(1).reverse()]));
  }
}

export function skySheet(stretch: Stretch, workshop: Workshop): Sheet {
  return workshop.lit({ ...stretch, top: -4, bottom: BOTTOM }, function* (pen) {
    const { stars, night } = pen.inks.shares;
    yield* paintBands(pen, stretch);
    pen.faint(stars, () => paintStars(pen, stretch));
    pen.faint(stars * night, () => paintNight(pen, stretch));
    yield;
    addGrain(pen);
  });
}

/** The brightest stars twinkle, and now and then one falls. */
export function paintStarlight({ pen, light, time, visible, isStill }: Painting): void {
  if (light.stars === 0) return;
  strew(4, { from: visible.from - 9, to: visible.to + 9 }, 150, (x, roll) => {
    const scale = roll(0.7, 1.1) + 0.25 * Math.sin(time * roll(1, 2.4) + x);
    pen.at({ x, y: roll(14, 170), scale }, () =>
      pen.fill(faded(LIGHT.white, 0.75 * light.stars), SPARKLE),
    );
  });
  const share = (cycle(time / METEOR_EVERY_S) * METEOR_EVERY_S) / METEOR_S;
  if (share >= 1 || isStill) return;
  const roll = dice(Math.floor(time / METEOR_EVERY_S));
  const [x, y, run] = [roll(450, 1150), roll(20, 90), roll(-300, 300)];
  const along = (part: number) => ({ x: x + run * part, y: y + 120 * part });
  pen.taper(
    faded(LIGHT.white, light.stars * swell(0, 1, share)),
    along(share),
    1.5,
    along(share * 0.6),
    0,
  );
}
