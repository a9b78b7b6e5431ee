/** The near ridge on the right, and the trail that the triathlete climbs. */

import { type Dice, dice, strew, wander } from "../../../math/chance";
import type { Point } from "../../../math/coordinates";
import { mix, smooth } from "../../../math/numbers";
import { between } from "../paper/easing";
import {
  type Color,
  faded,
  HILL,
  LIGHT,
  LINEN,
  NEAR_RIDGE,
  RUST,
  STONE,
  SUNLIT,
  toneAt,
  WOOD,
} from "../paper/palette";
import type { Pen } from "../paper/pen";
import { cut, points, skyline, tuffet } from "../paper/scissors";
import type { Steps } from "../paper/sheet";
import { type Geography, groundAt, type Stretch } from "../world/geography";
import { forest } from "./trees";

/** The skyline, from the summit. */
const PROFILE = points(
  ...[-400, 410, -310, 345, -250, 270, -212, 236, -186, 178, -150, 160, -128, 104, -104, 92],
  ...[-82, 38, -52, 28, -26, 0, 30, 0, 50, 30, 84, 22, 130, 78, 190, 104, 270, 150, 340, 112],
  ...[385, 64, 420, 84, 480, 140, 640, 220, 900, 190],
);
/** Faces of bare rock that catch the afterglow, from the summit. */
const LIT_FACES = [
  points(-26, -9, 4, -9, -14, 34, -44, 60, -38, 96, -80, 150, -110, 240, -260, 240, -120, 20),
  points(84, 16, 74, 66, 92, 96, 60, 150, 44, 84, 50, 28),
  points(385, 56, 372, 120, 388, 150, 330, 230, 270, 230, 270, 130),
];
const TREE_LINE = 570;
const RIM = toneAt([NEAR_RIDGE[3], SUNLIT[1]], 0.6);

/** What lies on the slope under the line `top`: a darker fold, boulders and stray firs. */
function paintScree(
  pen: Pen,
  roll: Dice,
  range: Stretch,
  top: (x: number) => number,
  tone: Color,
  height: number,
): void {
  const seed = Math.round(roll(0, 1000));
  const fold = (x: number) => top(x) + 34 + 13 * wander(seed, x / 42);
  const site = (x: number) => ({
    y: fold(x),
    height: mix(30, 12, height) * smooth(-0.1, 0.5, wander(seed + 1, x / 30)),
  });
  const lower = forest(skyline(range, fold, top(range.from) + 130), seed, range, 8, site);
  const shade = toneAt([HILL[0], tone], 0.72);
  pen.fill(
    pen.wash(top(range.from) - 60, top(range.from) + 130, shade, shade, faded(shade, 0)),
    lower,
  );
  strew(seed, range, 46, (x) => {
    pen.at({ x, y: top(x) + roll(20, 30), scale: roll(0.5, 1.2) }, () => {
      pen.fill(toneAt([tone, STONE[1]], 0.8), "M-10 2L-6-6L2-8L9-3L11 3");
      pen.fill(toneAt([tone, SUNLIT[0]], 0.35), "M-10 2L-6-6L2-8L-1-3L-3 2");
    });
  });
}

/** The trail in legs, from the lowest. Each goes one way, and starts at the last one's hairpin. */
function legsOf(trail: readonly Point[]): Point[][] {
  const legs = [[trail[0], trail[1]]];
  for (let at = 2; at < trail.length; at++) {
    const [before, corner, after] = trail.slice(at - 2);
    if ((corner.x - before.x) * (after.x - corner.x) < 0) legs.push([corner]);
    legs[legs.length - 1].push(after);
  }
  return legs;
}

/** Each leg runs along the top of a shoulder of the hill, with firs behind it. */
function paintShoulder(pen: Pen, leg: readonly Point[], height: number): void {
  const [from, to] = [leg[0], leg[leg.length - 1]];
  const roll = dice(from.y);
  const way = Math.sign(to.x - from.x);
  const beyond = (end: Point, across: number, down: number) => ({
    x: end.x + way * across,
    y: end.y + down,
  });
  const crest = [
    ...[beyond(from, -170, 96), beyond(from, -50, 12), ...leg],
    ...[beyond(to, 26, 4), beyond(to, 70, 36), beyond(to, 190, 150)],
  ].sort((one, other) => one.x - other.x);
  const range = { from: crest[0].x, to: crest[crest.length - 1].x };
  const top = (x: number) => groundAt(crest, x) - 4;
  const tone = toneAt([HILL[1], HILL[2], HILL[3], NEAR_RIDGE[2]], height);
  const firs = forest(new Path2D(), Math.round(from.y), range, 9, (x) => {
    const aside = Math.abs(x - (from.x + to.x) / 2) - Math.abs(to.x - from.x) / 2;
    const clump = Math.max(smooth(8, 36, aside), 0.7 * smooth(-0.2, 0.3, wander(from.y, x / 30)));
    return { y: top(x) + 3, height: mix(62, 16, height) * clump };
  });
  pen.paste(toneAt([HILL[0], tone], 0.3), firs, { lift: 1 });
  const slope = skyline(range, top, to.y + 220);
  pen.fill(pen.wash(to.y, to.y + 190, tone, tone, faded(tone, 0)), slope);
  paintScree(pen, roll, range, top, tone, height);
}

/** Trodden earth on a dark bank, with flagstones that turn to steps where it is steep. */
function paintTrail(pen: Pen, trail: readonly Point[]): void {
  const roll = dice(5);
  const [foot, summit] = [trail[0], trail[trail.length - 1]];
  const places = trail
    .slice(1)
    .flatMap((to, index) => {
      const from = trail[index];
      const count = Math.round(Math.hypot(to.x - from.x, 2 * (to.y - from.y)) / 11);
      return Array.from({ length: count }, (_, step) => between(from, to, step / count));
    })
    .reverse();
  const heightOf = ({ y }: Point) => (foot.y - y) / (foot.y - summit.y);
  for (const place of places) {
    const size = mix(1.15, 0.6, heightOf(place));
    pen.oval(faded(HILL[0], 0.4), place.x + 2, place.y + 8 * size, 17 * size, 7 * size);
  }
  for (const place of places) {
    const height = heightOf(place);
    const tone = toneAt([STONE[2], STONE[3], SUNLIT[0]], roll(0.1, 0.4) + 0.4 * height);
    pen.at(
      { ...place, scale: mix(1.15, 0.6, height) * roll(0.85, 1.15), facing: roll() < 0.5 ? 1 : -1 },
      () => {
        pen.fill(toneAt([STONE[0], tone], 0.4), "M-12 1H12L11 6L-3 7.5L-11 5");
        pen.fill(tone, "M-12 1L-8-2.5H7L12 1L7 3.5H-7");
      },
    );
  }
  for (const place of places.filter(() => roll() < 0.3)) {
    const clump = tuffet(roll, { x: place.x, y: place.y + 12 }, roll(10, 22), roll(5, 9), 4);
    pen.fill(toneAt(HILL, 0.15 + 0.5 * heightOf(place)), clump);
  }
}

/** A lamp on a post marks each hairpin. */
function paintLamp(pen: Pen, foot: Point, facing: number, scale: number): void {
  pen.at({ x: foot.x + facing * 17, y: foot.y + 2, facing, scale }, () => {
    const { lamps } = pen.inks.shares;
    pen.glow(LIGHT.amber, 0.4 * lamps, -6, -18, 44);
    pen.stroke(WOOD[0], 1.8, "M0 0V-28H-7");
    pen.fill(toneAt([LINEN[0], LIGHT.amber], lamps), "M-8-26h4l1 7h-6");
  });
}

function paintCairn(pen: Pen, summit: Point): void {
  pen.at({ x: summit.x + 20, y: summit.y + 2 }, () => {
    pen.stroke(WOOD[1], 1.6, "M0 0V-46");
    pen.paste(RUST[1], "M0-46Q9-46 21-39Q9-38 0-34", { lift: 1 });
    pen.paste(STONE[2], "M-10 0Q-11-7-6-7Q-7-13-3-13Q0-20 3-13Q8-13 6-7Q12-7 10 0", { rim: RIM });
  });
}

export function* paintMountain(pen: Pen, { course, water }: Geography, stretch: Stretch): Steps {
  const { trail } = course;
  const legs = legsOf(trail);
  const summit = trail[trail.length - 1];
  const range = { from: summit.x + PROFILE[0].x, to: stretch.to };
  const top = (x: number) => {
    const rough = smooth(30, 90, Math.abs(x - summit.x)) * 5 * wander(50, x / 17);
    const rolling = smooth(500, 900, x - summit.x) * 70 * wander(51, x / 260);
    return summit.y + groundAt(PROFILE, x - summit.x) + rough + rolling;
  };
  const body = forest(skyline(range, top, water), 52, range, 9, (x) => ({
    y: top(x),
    height: 44 * smooth(TREE_LINE, TREE_LINE + 100, top(x)),
  }));
  pen.paste(pen.wash(summit.y, water, NEAR_RIDGE[1], HILL[2], HILL[1]), body, { rim: RIM });
  pen.inside(body, () => {
    const light = pen.wash(0, 230, faded(SUNLIT[0], 0.8), faded(NEAR_RIDGE[3], 0));
    for (const face of LIT_FACES) pen.at(summit, () => pen.fill(light, cut(face)));
  });
  for (let leg = legs.length - 1; leg >= 0; leg--) {
    yield;
    pen.inside(body, () => paintShoulder(pen, legs[leg], leg / (legs.length - 1)));
  }
  for (const row of [1, 2, 3]) {
    yield;
    const woods = { from: summit.x + 70 - row * 26, to: stretch.to };
    const rise = (x: number) => (290 - row * 78) * (1 + 0.3 * wander(53 + row, x / 170));
    const line = (x: number) => water - rise(x) * smooth(woods.from - 20, woods.from + 260, x);
    const wood = forest(skyline(woods, line, water), 60 + row, woods, 12, (x) => ({
      y: line(x) - 4,
      height: 40 + row * 11,
    }));
    const tone = toneAt(HILL, 0.6 - row * 0.2);
    pen.paste(tone, wood, { rim: toneAt([tone, SUNLIT[1]], 0.18) });
  }
  yield;
  paintTrail(pen, trail);
  for (const [turn, [hairpin, next]] of legs.slice(1).entries()) {
    paintLamp(pen, hairpin, Math.sign(hairpin.x - next.x), 1 - turn * 0.08);
  }
  paintCairn(pen, summit);
}
