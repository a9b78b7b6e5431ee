/** The cat's legs, as a function of its replicated trunk: the twin of the server's gait.c. */

import { smooth } from "../../numbers";
import type { Point } from "../view";
import { groundAt } from "./ground";
import type { Cat } from "./state";

const BONE = 22;
const STRIDE = 52;
/** The share of a stride for which a foot is planted: one foot swings at a time. */
const PLANTED = 0.75;
const STEP_HEIGHT = 6;
/** From the middle of the trunk to the hips, and to the shoulders. */
export const HALF_TRUNK = 22;

export interface Leg {
  /** The hip of a hind leg, or the shoulder of a fore leg. */
  readonly root: Point;
  readonly knee: Point;
  readonly foot: Point;
}

type Trunk = Pick<Cat, "x" | "y" | "tilt" | "facing">;

/** Footprints are fixed places on the ground, a stride apart, so a planted foot cannot slide. */
function footOf(ground: readonly Point[], cat: Trunk, index: number, end: number): Point {
  const strides = (cat.facing * cat.x) / STRIDE - index / 4;
  const whole = Math.floor(strides);
  const swing = Math.max(0, (strides - whole - PLANTED) / (1 - PLANTED));
  const carried = smooth(0, 1, swing);
  const along = (whole + index / 4 + PLANTED / 2 + carried) * STRIDE + end * HALF_TRUNK;
  const x = cat.facing * along;
  return { x, y: groundAt(ground, x) - 4 * STEP_HEIGHT * swing * (1 - swing) };
}

/** Two equal bones meet on the bisector of the span. Hocks and elbows both point backward. */
function kneeOf(root: Point, foot: Point, facing: number): Point {
  const dx = foot.x - root.x;
  const dy = foot.y - root.y;
  const squared = Math.max(dx * dx + dy * dy, 1e-9);
  const out = facing * Math.sqrt(Math.max(0, (BONE * BONE) / squared - 0.25));
  return { x: root.x + dx / 2 - dy * out, y: root.y + dy / 2 + dx * out };
}

/** Near hind, near fore, far hind, far fore. */
export function catLegs(ground: readonly Point[], cat: Trunk): Leg[] {
  return [-1, 1, -1, 1].map((end, index) => {
    const reach = end * cat.facing * HALF_TRUNK;
    const root = { x: cat.x + reach * Math.cos(cat.tilt), y: cat.y + reach * Math.sin(cat.tilt) };
    const foot = footOf(ground, cat, index, end);
    return { root, knee: kneeOf(root, foot, cat.facing), foot };
  });
}
