/** The island, from back to front: the spur, the jay's tree, the crag with its ring, the bank. */

import { dice, strew, wander } from "../../../math/chance";
import { faded, INK, LEAF, LINEN, STONE, SUNLIT, TABLET, toneAt, WOOD } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { cut, leaf, points, skyline } from "../paper/scissors";
import { addGrain, type Sheet, type Steps, strewInSteps } from "../paper/sheet";
import type { Workshop } from "../paper/workshop";
import { type Geography, groundAt, type Stretch } from "../world/geography";
import { paintMountain } from "./mountain";
import { paintRing } from "./ring";
import { paintBoulder, paintMoss, paintRock, paintWear } from "./rocks";
import { paintShores } from "./shores";
import { limb, paintCrown, paintFern, paintFoliage, paintIvy, paintSpruce } from "./trees";
import { veil } from "./weather";

/** A column of rock: its x and its top from some landmark, its width, and its tone. */
type Column = readonly [number, number, number, number];

/** From the pet's lookout. */
const SPUR: readonly Column[] = [
  [44, 70, 62, 0.3],
  [0, 0, 78, 0.46],
  [-42, 112, 60, 0.48],
  [72, 176, 74, 0.3],
  [12, 196, 76, 0.36],
  [-74, 232, 66, 0.42],
];

/** From the middle of the crag's top. */
const CRAG: readonly Column[] = [
  [212, 14, 80, 0.34],
  [-92, 2, 110, 0.4],
  [120, 0, 120, 0.38],
  [-14, 6, 130, 0.42],
  [-172, 0, 104, 0.5],
  [244, 74, 70, 0.34],
  [-226, 70, 66, 0.48],
  [204, 130, 64, 0.42],
  [-118, 40, 74, 0.46],
  [74, 30, 84, 0.46],
  [150, 52, 58, 0.4],
];

function* paintColumns(
  pen: Pen,
  columns: readonly Column[],
  x: number,
  y: number,
  foot: number,
): Steps {
  for (const [across, down, width, tone] of columns) {
    paintRock(pen, x + across, y + down, width, foot, tone);
    paintMoss(pen, x + across, y + down, width * 0.8);
    yield;
  }
}

function* paintSpur(pen: Pen, { lookout, water }: Geography): Steps {
  pen.at(lookout, () => {
    const trunk = new Path2D();
    const [root, pull, top] = points(-30, 116, -96, 108, -104, 40);
    const [fork, bend, end] = points(-78, 94, -112, 102, -142, 84);
    limb(trunk, root, pull, top, 6, 2);
    limb(trunk, fork, bend, end, 3);
    pen.paste(WOOD[1], trunk, { rim: SUNLIT[0] });
  });
  paintCrown(pen, { x: lookout.x - 146, y: lookout.y + 78 }, 62, 20, 0.22);
  paintCrown(pen, { x: lookout.x - 102, y: lookout.y + 36 }, 92, 28, 0.26);
  yield* paintColumns(pen, SPUR, lookout.x, lookout.y, water - 10);
  for (const { x, y } of points(22, 8, -20, 124, -8, 204, 34, 206)) {
    paintIvy(pen, { x: lookout.x + x, y: lookout.y + y }, 50 + (y % 5) * 10);
  }
}

/** The tree grows a limb to each of the jay's perches but the last, which is on the ring. */
function* paintJaysTree(pen: Pen, { perches, ground }: Geography): Steps {
  const x = (perches[0].x + perches[1].x) / 2 + 8;
  const root = { x, y: groundAt(ground, x) + 6 };
  const wood = new Path2D();
  const trunk = limb(wood, root, { x: x - 22, y: 690 }, { x: x + 14, y: 520 }, 15, 3);
  for (const perch of perches.slice(0, -1)) {
    const way = Math.sign(perch.x - x);
    const from = trunk((root.y - perch.y - 34) / (root.y - 520));
    const tip = { x: perch.x + way * 30, y: perch.y + 2 };
    limb(wood, from, { x: perch.x - way * 28, y: perch.y - 2 }, tip, 5.5, 1.2);
    paintCrown(pen, { x: tip.x + way * 12, y: tip.y + 4 }, 34, 16, 0.3);
  }
  const crowns = points(x + 78, 556, x - 44, 520, x + 54, 500, x + 2, 474);
  for (const crown of crowns) limb(wood, trunk(0.68), { x: x + 4, y: crown.y + 24 }, crown, 4.5);
  for (const way of [-1, 1]) limb(wood, trunk(0.16), root, { x: x + way * 34, y: root.y - 2 }, 9);
  pen.paste(WOOD[1], wood, { rim: SUNLIT[0] });
  const roll = dice(6);
  for (let share = 0.04; share < 0.7; share += 0.04) {
    const across = roll(-9, 10) * (1 - share);
    const furrow = [0, 0.04, 0.09].map((up) => trunk(share + up));
    pen.at({ x: across, y: 0 }, () => pen.line(WOOD[across < -3 ? 2 : 0], 1.2, ...furrow));
  }

  for (const [index, crown] of crowns.entries()) {
    paintCrown(pen, crown, 104, 46, 0.2 + index * 0.06);
    yield;
  }
}

function* paintCrag(pen: Pen, geography: Geography): Steps {
  const { gate, ledge, water } = geography;
  // Two great stones behind the ring, and wedges before it, keep it from rolling.
  paintRock(pen, gate.x - 186, ledge.y - 84, 70, ledge.y + 30, 0.3);
  paintRock(pen, gate.x + 190, ledge.y - 104, 76, ledge.y + 30, 0.3);
  paintRock(pen, gate.x, ledge.y - 40, 330, ledge.y + 30, 0.15);
  yield* paintRing(pen, geography);
  paintRock(pen, gate.x + 150, ledge.y - 46, 74, ledge.y + 12, 0.52);
  paintRock(pen, gate.x + 100, ledge.y - 20, 56, ledge.y + 12, 0.6);
  paintRock(pen, gate.x - 100, ledge.y - 18, 52, ledge.y + 12, 0.62);
  paintFern(pen, { x: gate.x + 204, y: ledge.y + 2 }, 46, LEAF[3]);
  yield* paintColumns(pen, CRAG, gate.x, ledge.y, water - 10);
  for (const [index, across] of [-196, -134, -52, -38, 66, 150, 166, 228].entries()) {
    paintIvy(pen, { x: gate.x + across, y: ledge.y + 10 }, 34 + ((index * 23) % 50));
  }
}

/** The blank stone: its text is an actor. */
function paintTablet(pen: Pen, { tablet }: Geography): void {
  const slab = (margin: number) => {
    const [x, y] = [tablet.width / 2 + margin, tablet.height / 2 + margin];
    const upper = points(-x, 9 - y, 8 - x, -y, x - 20, -y, x - 12, 7 - y, x, 11 - y);
    return cut([...upper, ...points(x, y - 6, x - 6, y, 5 - x, y, -x, y - 8)]);
  };
  for (const way of [-1, 1]) {
    paintRock(pen, tablet.x + way * 120, tablet.y + 30, 76, tablet.y + 76, 0.4);
  }
  pen.at(tablet, () => {
    pen.at({ x: 3, y: 6 }, () => pen.paste(STONE[1], slab(9), { lift: 6 }));
    pen.paste(STONE[4], slab(9), { rim: SUNLIT[1] });
    const face = slab(1);
    pen.fill(STONE[3], face);
    pen.inside(face, () => {
      pen.at({ x: 1.5, y: 2 }, () => pen.fill(pen.wash(50, -40, ...TABLET), face));
      pen.faint(0.4, () => paintWear(pen, dice(4), { x: 0, y: 0 }, tablet.width, tablet.height));
    });
    const corner = { x: 30 - tablet.width / 2, y: -10 - tablet.height / 2, scale: 0.65 };
    pen.at(corner, () => paintMoss(pen, 0, 0, 112));
  });
}

function* paintUndergrowth(pen: Pen, { ground, tablet }: Geography): Steps {
  yield* strewInSteps(7, { from: 235, to: 1270 }, 44, (x, roll) => {
    if (Math.abs(x - tablet.x) < tablet.width / 2 + 30) return;
    const y = groundAt(ground, x);
    paintFoliage(pen, { x, y: y - roll(6, 18) }, roll(50, 80), roll(30, 48), roll(0, 0.16));
  });
  for (const x of [272, 596, 1004, 1222]) {
    paintFern(pen, { x, y: groundAt(ground, x) + 2 }, 50, LEAF[3]);
  }
}

function* paintBank(pen: Pen, { ground, water }: Geography): Steps {
  const shore = { from: ground[1].x - 12, to: ground[ground.length - 2].x + 12 };
  const line = (x: number) => groundAt(ground, x);
  const turf = skyline(shore, line, water + 2);
  pen.paste(LEAF[3], turf, { rim: toneAt([LEAF[4], SUNLIT[1]], 0.35) });
  for (const [index, color] of [LEAF[2], LEAF[1], STONE[0]].entries()) {
    const share = (x: number) => 0.22 + index * 0.26 + 0.12 * wander(index, x / 37);
    const edge = (x: number) => line(x) + (water - line(x)) * share(x);
    pen.paste(color, skyline(shore, edge, water + 2), { lift: 1 });
    yield;
  }
  yield* strewInSteps(9, shore, 17, (x, roll) => {
    const heap = wander(13, x / 75) + roll(-0.2, 0.5);
    const height = Math.min(20, (water - line(x)) * heap * roll(0.3, 0.7) + 3);
    if (heap > 0) paintBoulder(pen, { x, y: water + 1 }, height, roll(0.3, 0.6));
  });
  strew(10, shore, 9, (x, roll) => {
    const y = line(x) + (water - line(x)) * roll(0.1, 0.4);
    if (wander(12, x / 60) > 0.1) pen.oval(faded(LINEN[2], roll(0.4, 0.9)), x, y, roll(0.9, 1.7));
  });
  const shoal = new Path2D();
  leaf(shoal, { x: shore.from - 24, y: water }, 130, 0, 0.035);
  leaf(shoal, { x: shore.to + 24, y: water }, 130, Math.PI, 0.035);
  pen.fill(STONE[1], shoal);
  const damp = skyline(shore, () => water - 1.5, water + 2);
  pen.fill(faded(INK, 0.5), damp);
}

export function islandSheet(geography: Geography, stretch: Stretch, workshop: Workshop): Sheet {
  const area = { ...stretch, top: geography.seat.y - 12, bottom: geography.water + 2 };
  return workshop.lit(area, function* (pen) {
    const wide = { from: stretch.from - 80, to: stretch.to + 80 };
    yield* paintMountain(pen, geography, wide);
    yield* paintShores(pen, geography, wide);
    veil(pen, 440, geography.water, 0.55, 0.8);
    for (const { x, y: height } of points(318, 215, 262, 150, 556, 270, 1052, 200, 1246, 130)) {
      paintSpruce(pen, x, groundAt(geography.ground, x) + 4, height, 0.1);
      yield;
    }
    yield* paintSpur(pen, geography);
    yield* paintJaysTree(pen, geography);
    yield* paintCrag(pen, geography);
    yield* paintUndergrowth(pen, geography);
    veil(pen, 200, geography.water, 0.12, 0.42);
    paintTablet(pen, geography);
    yield;
    yield* paintBank(pen, geography);
    yield;
    addGrain(pen);
  });
}
