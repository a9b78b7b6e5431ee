/** The dusk: bands of paper that arch over the place where the sun went down, stars and a moon. */

import { dice, strew, wander } from "../../../math/chance";
import { cycle, smooth } from "../../../math/numbers";
import { swell } from "../paper/easing";
import type { Painting } from "../paper/painter";
import { faded, LIGHT, MOONLIGHT, SKY, toneAt } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { skyline } from "../paper/scissors";
import { addGrain, Sheet } from "../paper/sheet";
import type { Stretch } from "../world/geography";

export const SUNSET_X = 170;
const BANDS = 15;
/** The ridges hide all below this. */
const BOTTOM = 790;
const MOON = { x: 1185, y: 178, angle: 0.5 };
const METEOR_EVERY_S = 37;
const METEOR_S = 0.9;
const SPARKLE = "M0-5Q.5-.5 5 0Q.5.5 0 5Q-.5.5-5 0Q-.5-.5 0-5";

function bandTop(band: number, x: number): number {
  const away = 1 - Math.exp(-(((x - SUNSET_X) / 1000) ** 2));
  const waves = 20 * wander(band, x / 330 + band * 0.37) + 5 * wander(band + 40, x / 95);
  return -30 + 730 * (band / BANDS) ** 0.9 + away * (40 + 5 * band) + waves;
}

function paintBands(pen: Pen, stretch: Stretch): void {
  pen.fill(
    SKY[0],
    skyline(stretch, () => -30, BOTTOM),
  );
  for (let band = 1; band <= BANDS; band++) {
    const edge = skyline(stretch, (x) => bandTop(band, x), BOTTOM + 20);
    // Three faint strokes pass for a blurred shadow, at a small part of its cost.
    for (const width of [3, 8, 15]) pen.stroke(faded(SKY[0], 0.022), width, edge);
    pen.fill(toneAt(SKY, band / BANDS), edge);
    pen.stroke(faded(LIGHT.rose, 0.09), 1, edge);
  }
}

function paintStars(pen: Pen, stretch: Stretch): void {
  strew(3, stretch, 8, (x, roll) => {
    const y = roll(-10, 430);
    pen.oval(faded(LIGHT.white, smooth(bandTop(6, x), 0, y) * roll(0.4, 1)), x, y, roll(0.6, 1.3));
  });
}

function paintMoon(pen: Pen): void {
  pen.at(MOON, () => {
    for (const radius of [46, 66, 92]) pen.oval(faded(LIGHT.gold, 0.028), 0, 0, radius);
    pen.oval(toneAt(SKY, 0.24), 0, 0, 29);
    pen.paste(MOONLIGHT, "M8 29A30 30 0 1 1-21-21A33 33 0 0 0 8 29", { lift: 2 });
  });
}

export function skySheet(stretch: Stretch, scale: number): Sheet {
  return new Sheet({ ...stretch, top: -4, bottom: BOTTOM }, scale, (pen) => {
    paintBands(pen, stretch);
    paintStars(pen, stretch);
    paintMoon(pen);
    addGrain(pen);
  });
}

/** The brightest stars twinkle, and now and then one falls. */
export function paintStarlight({ pen, time, visible }: Painting): void {
  strew(4, { from: visible.from - 9, to: visible.to + 9 }, 150, (x, roll) => {
    const scale = roll(0.7, 1.1) + 0.25 * Math.sin(time * roll(1, 2.4) + x);
    pen.at({ x, y: roll(14, 170), scale }, () => pen.fill(faded(LIGHT.white, 0.75), SPARKLE));
  });
  const share = (cycle(time / METEOR_EVERY_S) * METEOR_EVERY_S) / METEOR_S;
  if (share >= 1) return;
  const roll = dice(Math.floor(time / METEOR_EVERY_S));
  const [x, y, run] = [roll(450, 1150), roll(20, 90), roll(-300, 300)];
  const along = (part: number) => ({ x: x + run * part, y: y + 120 * part });
  pen.taper(faded(LIGHT.white, swell(0, 1, share)), along(share), 1.5, along(share * 0.6), 0);
}
