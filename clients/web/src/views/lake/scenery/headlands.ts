/** The near hills on both sides of the lake, and the trail up the right one. */

import type { Point } from "../../view";
import { dice, strew, wander } from "../chance";
import { between, smooth } from "../easing";
import { groundAt } from "../ground";
import { faded, HILL, LIGHT, LINEN, RUST, STONE, toneAt, WOOD } from "../palette";
import type { Pen } from "../paper/pen";
import { cut, points, skyline } from "../paper/scissors";
import type { Geography, Stretch } from "../state";
import { paintRock } from "./rocks";
import { forest, paintSpruce } from "./trees";

/** The right ridge's skyline, from its summit. */
const PROFILE = points(
  ...[-420, 410, -330, 345, -262, 268, -205, 216, -168, 150, -128, 118, -96, 52, -62, 26, -24, 0],
  ...[26, 0, 62, 30, 120, 48, 190, 118, 270, 140, 380, 96, 470, 128, 640, 220, 900, 190],
);
const RIM = toneAt([HILL[3], LIGHT.rose], 0.55);

function paintTrail(pen: Pen, trail: readonly Point[]): void {
  const roll = dice(5);
  for (let leg = trail.length - 1; leg > 0; leg--) {
    const [from, to] = [trail[leg - 1], trail[leg]];
    const way = Math.sign(to.x - from.x);
    const band = (depth: number) =>
      cut([
        { x: from.x - way * 9, y: from.y },
        from,
        to,
        { x: to.x + way * 9, y: to.y },
        { x: to.x + way * 6, y: to.y + depth * 0.7 },
        { x: from.x, y: from.y + depth },
      ]);
    pen.fill(faded(HILL[0], 0.55), band(19 - leg));
    pen.paste(toneAt(STONE, 0.72 + leg * 0.03), band(9 - leg * 0.6), { lift: 1.5 });
    for (let share = 0.1; share < 1; share += roll(0.08, 0.2)) {
      const { x, y } = between(from, to, share);
      pen.oval(toneAt(STONE, roll(0.3, 0.7)), x, y + roll(8, 12), roll(2, 5), roll(1.5, 3));
    }
  }
}

function paintCairn(pen: Pen, summit: Point): void {
  pen.at({ x: summit.x + 22, y: summit.y + 2 }, () => {
    pen.stroke(WOOD[1], 1.6, "M0 0V-46");
    pen.paste(RUST[1], "M0-46Q9-46 21-39Q9-38 0-34", { lift: 1 });
    pen.paste(STONE[2], "M-10 0Q-11-7-6-7Q-7-13-3-13Q0-20 3-13Q8-13 6-7Q12-7 10 0", { rim: RIM });
  });
}

function paintCabin(pen: Pen, at: Point): void {
  pen.at(at, () => {
    pen.paste(WOOD[1], "M-22 6V-18H22V6M9-30V-42H15V-26", { rim: RIM });
    pen.paste(STONE[1], "M-28-16L-14-36H14L28-16", { rim: RIM, lift: 2 });
    pen.glow(LIGHT.amber, 0.5, -8, -8, 34);
    pen.fill(LIGHT.amber, "M-14-12h5v8h-5zM-8-12h5v8h-5z");
    pen.fill(LINEN[0], "M12-44q-5-8 2-14t3-13q6 8-1 15t-4 12");
  });
}

function paintRightRidge(pen: Pen, { course, water }: Geography, stretch: Stretch): void {
  const summit = course.trail[course.trail.length - 1];
  const range = { from: summit.x + PROFILE[0].x, to: stretch.to };
  const top = (x: number) => {
    const rough = smooth(20, 120, Math.abs(x - summit.x)) * 7 * wander(50, x / 26);
    const rolling = smooth(500, 900, x - summit.x) * 70 * wander(51, x / 260);
    return summit.y + groundAt(PROFILE, x - summit.x) + rough + rolling;
  };
  const body = skyline(range, top, water);
  forest(body, 52, range, 11, (x) => ({ y: top(x), height: 48 * smooth(560, 660, top(x)) }));
  pen.paste(pen.wash(summit.y, water, HILL[3], HILL[2], HILL[1]), body, { rim: RIM, lift: 5 });
  const shade = points(
    8,
    0,
    40,
    70,
    14,
    104,
    70,
    190,
    40,
    250,
    120,
    420,
    330,
    420,
    250,
    120,
    90,
    0,
  );
  pen.inside(body, () => pen.at(summit, () => pen.fill(faded(HILL[0], 0.3), cut(shade))));
  for (const row of [1, 2, 3, 4]) {
    const line = (x: number) =>
      Math.max(
        top(x) + 30 * row,
        490 + row * 78 + 30 * wander(53 + row, x / 130) - (x - 1500) * 0.03,
      );
    const terrace = skyline(range, line, water);
    forest(terrace, 60 + row, range, 12, (x) => {
      const clear = smooth(-10, 50, Math.abs(x - 1470 + row * 22) - 40 - row * 16);
      return { y: line(x), height: line(x) < water ? (34 + row * 9) * clear : 0 };
    });
    const tone = toneAt(HILL, 0.8 - row * 0.19);
    pen.paste(tone, terrace, { rim: toneAt([tone, LIGHT.rose], 0.22), lift: 3 });
  }
  paintTrail(pen, course.trail);
  paintCairn(pen, summit);
}

function paintLeftShore(pen: Pen, { water }: Geography, stretch: Stretch): void {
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
    if (row === 1) paintCabin(pen, { x: -300, y: water - 34 });
  }
}

export function paintHeadlands(pen: Pen, geography: Geography, stretch: Stretch): void {
  paintLeftShore(pen, geography, stretch);
  paintRightRidge(pen, geography, stretch);
  strew(80, stretch, 64, (x, roll) => {
    if (x > -380 && x < 1570) return;
    if (roll() < 0.6) paintSpruce(pen, x, geography.water - 4, roll(110, 220), roll(0, 0.2));
    paintRock(pen, x + 20, geography.water - roll(10, 24), roll(40, 80), geography.water + 2, 0.3);
  });
}
