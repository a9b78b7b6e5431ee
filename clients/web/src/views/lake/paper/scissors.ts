/** Outlines that look cut by hand. */

import { chance, type Dice } from "../../../math/chance";
import type { Point } from "../../../math/coordinates";
import { TURN_RAD } from "../../../math/numbers";
import type { Stretch } from "../world/geography";
import { between } from "./easing";

/** How far the scissors go in one snip, and how far they stray. */
const SNIP = 11;
const STRAY = 1.5;

/** [x, y, x, y, ...] as points. */
export function points(...numbers: readonly number[]): Point[] {
  return numbers.flatMap((x, index) => (index % 2 ? [] : [{ x, y: numbers[index + 1] }]));
}

export function polar(centre: Point, radius: number, angle: number): Point {
  return { x: centre.x + radius * Math.cos(angle), y: centre.y + radius * Math.sin(angle) };
}

export function polygon(corners: readonly Point[], path = new Path2D()): Path2D {
  path.moveTo(corners[0].x, corners[0].y);
  for (const { x, y } of corners) path.lineTo(x, y);
  path.closePath();
  return path;
}

/** A polygon whose sides are never quite straight. */
export function cut(corners: readonly Point[], path = new Path2D()): Path2D {
  const snips = corners.flatMap((from, index) => {
    const to = corners[(index + 1) % corners.length];
    const count = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / SNIP);
    return Array.from({ length: count }, (_, snip) => {
      const { x, y } = between(from, to, snip / count);
      return { x: x + STRAY * (chance(x, y) - 0.5), y: y + STRAY * (chance(y, x) - 0.5) };
    });
  });
  return polygon(snips, path);
}

/** All that lies under the line `top`, down to `bottom`. */
export function skyline(stretch: Stretch, top: (x: number) => number, bottom: number): Path2D {
  const edge: Point[] = [];
  for (let x = Math.floor(stretch.from / SNIP) * SNIP; x < stretch.to + SNIP; x += SNIP) {
    edge.push({ x, y: Math.min(bottom, top(x) + STRAY * (chance(x, 1) - 0.5)) });
  }
  return polygon([...edge, ...points(stretch.to + SNIP, bottom, edge[0].x, bottom)]);
}

/** An oval with a scalloped edge: a bush, a cushion of moss, a mass of leaves. */
export function tuffet(roll: Dice, centre: Point, width: number, height: number, lobe = 9): Path2D {
  const path = new Path2D();
  const count = Math.max(6, Math.round((1.7 * (width + height)) / lobe / 1.4));
  const edge = (step: number, out: number) => ({
    x: centre.x + (width / 2 + out) * Math.cos((TURN_RAD * step) / count),
    y: centre.y + (height / 2 + out) * Math.sin((TURN_RAD * step) / count),
  });
  path.moveTo(edge(0, 0).x, centre.y);
  for (let step = 1; step <= count; step++) {
    const pull = edge(step - 0.5, lobe * roll(0.5, 1));
    const end = edge(step, step < count ? lobe * roll(-0.3, 0.15) : 0);
    path.quadraticCurveTo(pull.x, pull.y, end.x, end.y);
  }
  return path;
}

/** A leaf, pointed at both ends. `plump` is its width as a share of its length. */
export function leaf(
  path: CanvasPath,
  from: Point,
  length: number,
  angle: number,
  plump = 0.4,
): void {
  const tip = polar(from, length, angle);
  const middle = between(from, tip, 0.42);
  const left = polar(middle, length * plump, angle - TURN_RAD / 4);
  const right = polar(middle, length * plump, angle + TURN_RAD / 4);
  path.moveTo(from.x, from.y);
  path.quadraticCurveTo(left.x, left.y, tip.x, tip.y);
  path.quadraticCurveTo(right.x, right.y, from.x, from.y);
}

/** A blade of grass whose tip has gone `lean` times its height to the right. Returns the tip. */
export function blade(
  path: CanvasPath,
  root: Point,
  width: number,
  height: number,
  lean: number,
): Point {
  const tip = polar(root, height, lean - TURN_RAD / 4);
  const x = root.x + height * lean * 0.12;
  const y = root.y - height * 0.6;
  path.moveTo(root.x - width / 2, root.y);
  path.quadraticCurveTo(x - width / 2, y, tip.x, tip.y);
  path.quadraticCurveTo(x + width / 2, y, root.x + width / 2, root.y);
  return tip;
}
