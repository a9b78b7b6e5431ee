/** The ring of stones, and the light that the rift throws on it. */

import { type Dice, dice } from "../../../math/chance";
import type { Point } from "../../../math/coordinates";
import { mix, TURN_RAD } from "../../../math/numbers";
import { faded, INK, LEAF, LIGHT, STONE, SUNLIT, toneAt } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { cut, polar, tuffet } from "../paper/scissors";
import type { Steps } from "../paper/sheet";
import type { Geography } from "../world/geography";
import { paintWear } from "./rocks";
import { paintIvy } from "./trees";

/** Where the stones meet, in degrees clockwise from the top. The first is the keystone. */
const JOINTS = [-10, 10, 33, 57, 77, 102, 124, 148, 170, 192, 214, 237, 258, 283, 304, 328, 350];
/** How far each stone stands out beyond the ring's outer edge. The jay perches on the third. */
const PROUD = [0, -7, 0, -9, 5, -4, 7, 0, 0, 0, 4, -6, 6, -10, 2, -5];
const CARVINGS = [
  "M0 0a3 3 0 0 1 5 2a6 6 0 0 1-11 1a9 9 0 0 1 16-8",
  "M-11 7L-4-8L1 2L5-3L11 7Z",
  "M0-11L8 0L0 11L-8 0ZM0-.5v1",
  "M-10-4q5-6 10 0t10 0M-10 5q5-6 10 0t10 0",
  "M-11 5Q2-12 11 0Q2 12-11-5Z",
  "M5-9A10 10 0 1 0 5 9M5-.5v1",
  "M0-4a4 4 0 1 0 .1 0M0-11v2M0 11V9M-11 0h2M11 0H9M-8-8l2 2M8 8L6 6M8-8L6-6M-8 8l2-2",
];

interface Stone {
  readonly outline: Path2D;
  /** Of its middle, clockwise from +x. */
  readonly angle: number;
  readonly from: number;
  readonly to: number;
  readonly outer: number;
  readonly carving: string;
  readonly roll: Dice;
}

function arc(centre: Point, radius: number, from: number, to: number): Point[] {
  return [0, 0.33, 0.67, 1].map((share) => polar(centre, radius, mix(from, to, share)));
}

/** The keystone comes last, to lie over its neighbours. */
function stonesOf({ gate, seat }: Geography): Stone[] {
  return PROUD.map((proud, index) => {
    const roll = dice(90 + index);
    const from = ((JOINTS[index] - 89.6) * TURN_RAD) / 360;
    const to = ((JOINTS[index + 1] - 90.4) * TURN_RAD) / 360;
    const outer = index ? gate.outer + proud : gate.y - seat.y;
    const inner = gate.radius - (index ? roll(0, 3) : 5);
    const outline = cut([
      polar(gate, outer - roll(5, 15), from),
      ...arc(gate, outer, from + roll(0.015, 0.05), to - roll(0.015, 0.05)),
      polar(gate, outer - roll(5, 15), to),
      polar(gate, inner + 5, to),
      ...arc(gate, inner, to - 0.025, from + 0.025),
      polar(gate, inner + 5, from),
    ]);
    const carving = CARVINGS[(index + (index >> 3) * 2) % CARVINGS.length];
    return { outline, angle: (from + to) / 2, from, to, outer, carving, roll };
  }).reverse();
}

function atCarving(pen: Pen, { gate }: Geography, stone: Stone, draw: () => void): void {
  const middle = polar(gate, (gate.radius + stone.outer) / 2 + 2, stone.angle);
  pen.at({ ...middle, angle: stone.angle + TURN_RAD / 4, scale: 1.1 }, draw);
}

/** A strip of a stone between two radii, with an uneven edge at the first. */
function strip(gate: Point, stone: Stone, uneven: number, plain: number): Path2D {
  const edge = [-0.1, 0.25, 0.5, 0.75, 1.1].map((share) =>
    polar(gate, uneven + stone.roll(-4, 4), mix(stone.from, stone.to, share)),
  );
  return cut([...edge, ...arc(gate, plain, stone.to + 0.1, stone.from - 0.1)]);
}

function paintStone(pen: Pen, geography: Geography, stone: Stone): void {
  const { gate } = geography;
  const { roll, outline, angle, outer } = stone;
  const sunward = Math.cos(angle + 2.5);
  const tone = roll(0.5, 0.7) + 0.06 * sunward;
  pen.paste(toneAt(STONE, tone), outline, {
    rim: toneAt([STONE[3], SUNLIT[1]], 0.5 + sunward / 2),
    lift: 4,
  });
  pen.inside(outline, () => {
    pen.fill(
      toneAt(STONE, tone + 0.22 * sunward - 0.04),
      strip(gate, stone, outer - 13, outer + 20),
    );
    const split = roll(0.6, 0.85);
    const far = mix(stone.from, stone.to, split);
    const flake = [
      polar(gate, 140, far + 0.1),
      polar(gate, 280, far - 0.04),
      polar(gate, 280, far + 0.3),
    ];
    pen.fill(faded(INK, 0.13), cut([...flake, polar(gate, 140, far + 0.3)]));
    paintWear(pen, roll, polar(gate, outer - 34, angle), 80, 80);
  });
  atCarving(pen, geography, stone, () => pen.stroke(toneAt(STONE, tone - 0.36), 3, stone.carving));
}

/** Cushions of moss on the shoulders, and the ivy that trails from them. */
function paintGrowth(pen: Pen, { gate }: Geography): void {
  const roll = dice(8);
  for (const degrees of [196, 207, 216, 224, 243, 252, 287, 294, 334, 343, 22, 31]) {
    const angle = (degrees * TURN_RAD) / 360;
    const at = polar(gate, gate.outer - 8, angle);
    if (Math.abs(Math.cos(angle)) > 0.75) paintIvy(pen, at, roll(50, 130));
    pen.at({ ...at, angle: angle + TURN_RAD / 4 }, () => {
      pen.paste(LEAF[2], tuffet(roll, { x: 0, y: 2 }, roll(30, 44), 12, 6), { lift: 2 });
      pen.paste(LEAF[3], tuffet(roll, { x: -2, y: -2 }, roll(18, 30), 6, 5), { lift: 1 });
    });
  }
}

export function* paintRing(pen: Pen, geography: Geography): Steps {
  const { gate } = geography;
  const mortar = new Path2D();
  mortar.arc(gate.x, gate.y, gate.radius + 25, 0, TURN_RAD);
  pen.stroke(STONE[0], 46, mortar);
  for (const stone of stonesOf(geography)) {
    paintStone(pen, geography, stone);
    yield;
  }
  paintGrowth(pen, geography);
}

/** The rift's light at `strength`, 0 to 1, on the stones that stand above the crag. */
export function paintRingLight(pen: Pen, geography: Geography, strength: number): void {
  const { gate, ledge } = geography;
  for (const stone of stonesOf(geography)) {
    pen.inside(stone.outline, () => {
      const lit = (reach: number) => strip(gate, stone, gate.radius + reach, gate.radius - 20);
      pen.fill(faded(LIGHT.rose, 0.16 + 0.1 * strength), lit(14 + 26 * strength));
      pen.fill(faded(toneAt([LIGHT.rose, LIGHT.gold], strength), 0.8), lit(6));
    });
    if (polar(gate, gate.outer - 20, stone.angle).y > ledge.y - 20) continue;
    atCarving(pen, geography, stone, () => {
      pen.glow(LIGHT.amber, 0.5 * strength ** 2, 0, 0, 30);
      pen.stroke(
        faded(toneAt([LIGHT.rose, LIGHT.white], strength), 0.6 + 0.4 * strength),
        1.6,
        stone.carving,
      );
    });
  }
}
