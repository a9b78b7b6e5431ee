/** The mainland, which a wide window shows to both sides of the lake. */

import { wander } from "../../../math/chance";
import type { Point } from "../../../math/coordinates";
import { smooth } from "../../../math/numbers";
import { HILL, LIGHT, LINEN, STONE, SUNLIT, toneAt, WOOD } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { skyline } from "../paper/scissors";
import { type Steps, strewInSteps } from "../paper/sheet";
import type { Geography, Stretch } from "../world/geography";
import { paintBoulder } from "./rocks";
import { forest, paintSpruce } from "./trees";

const RIM = toneAt([HILL[3], SUNLIT[1]], 0.55);

function paintCabin(pen: Pen, at: Point): void {
  pen.at(at, () => {
    pen.paste(WOOD[1], "M-22 6V-18H22V6M9-30V-42H15V-26", { rim: RIM });
    pen.paste(STONE[1], "M-28-16L-14-36H14L28-16", { rim: RIM, lift: 2 });
    const { lamps } = pen.inks.shares;
    pen.glow(LIGHT.amber, 0.5 * lamps, -8, -8, 34);
    pen.fill(toneAt([STONE[0], LIGHT.amber], lamps), "M-14-12h5v8h-5zM-8-12h5v8h-5z");
    pen.fill(LINEN[0], "M12-44q-5-8 2-14t3-13q6 8-1 15t-4 12");
  });
}

function* paintLeftShore(pen: Pen, { water }: Geography, stretch: Stretch): Steps {
  for (const row of [0, 1, 2]) {
    const range = { from: stretch.from, to: -10 - row * 70 };
    if (range.from > range.to) return;
    const inland = (x: number) => smooth(range.to + 20, range.to - 620, x);
    const top = (x: number) =>
      water - 4 - inland(x) * (250 - row * 85) * (1 + 0.25 * wander(70 + row, x / 170));
    const hill = forest(skyline(range, top, water), 73 + row, range, 13, (x) => ({
      y: top(x) - 3,
      height: (50 + row * 14) * smooth(0, 0.08, inland(x)),
    }));
    pen.paste(toneAt(HILL, 0.7 - row * 0.3), hill, { rim: RIM, lift: 4 });
    if (row === 2) paintCabin(pen, { x: -104, y: water - 14 });
    yield;
  }
}

export function* paintShores(pen: Pen, geography: Geography, stretch: Stretch): Steps {
  yield* paintLeftShore(pen, geography, stretch);

  yield* strewInSteps(80, stretch, 64, (x, roll) => {
    if (x > -380 && x < 1570) return;
    if (roll() < 0.5) paintSpruce(pen, x, geography.water - 4, roll(110, 220), roll(0, 0.2));
    const size = roll(-20, 30);
    if (size > 6) paintBoulder(pen, { x: x + 20, y: geography.water + 1 }, size, 0.3);
  });
}
