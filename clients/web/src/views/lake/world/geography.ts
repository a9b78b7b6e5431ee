/** The fixed shapes of the 404 world, as `hello` gives them, in stage units. */

import type { Point } from "../../../math/coordinates";

/** A whole character on the tablet. (x, y) is its centre from the tablet's origin, before the turn. */
export interface Glyph extends Point {
  readonly text: string;
  /** The room that it has in its line: pass it to `fillText` as the greatest width. */
  readonly width: number;
}

/** (x, y) is the tablet's origin, which is the centre of its face. */
export interface Tablet extends Point {
  readonly width: number;
  readonly height: number;
  readonly angle: number;
  /** The font size at which the glyphs fit. */
  readonly size: number;
  /** The text in reading order, blanks included. Empty if the scene has no letters. */
  readonly glyphs: readonly Glyph[];
}

/** The triathlete's round. Each number but `lane` is an x, where the ground gives the y. */
export interface Course {
  /** The y of the swim, which goes leftward in front of the island. */
  readonly lane: number;
  readonly swim_from: number;
  readonly swim_to: number;
  /** Where the bicycle waits, and where it is left. */
  readonly bike_from: number;
  readonly bike_to: number;
  /** The switchbacks up the right ridge, from the ground to the summit. */
  readonly trail: readonly Point[];
}

export interface Geography {
  /** The y of the water line. */
  readonly water: number;
  /** The line that walkers stand on, left to right. Both of its ends are under water. */
  readonly ground: readonly Point[];
  /** The ring's centre, the radius of its opening, and the radius of its outer edge. */
  readonly gate: Point & { readonly radius: number; readonly outer: number };
  readonly tablet: Tablet;
  /** Where the rope is tied, under the keystone. */
  readonly anchor: Point;
  /** The child's feet, and the hand that holds the stick. */
  readonly ledge: Point;
  readonly hand: Point;
  /** The pet's feet on the keystone, and at its place on the left ridge. */
  readonly seat: Point;
  readonly lookout: Point;
  /** The jay's feet on each perch. */
  readonly perches: readonly Point[];
  /** The middle of the boat at its water line. The angler faces right. */
  readonly boat: Point;
  /** The stretch of x in which the float lands, at the boat's y. */
  readonly fishing: Stretch;
  /** The stretch of x that the cat's trunk keeps to. */
  readonly bank: Stretch;
  readonly course: Course;
}

export interface Stretch {
  readonly from: number;
  readonly to: number;
}

/** The y of the ground at `x`, level beyond its ends. The server works it out in the same way. */
export function groundAt(ground: readonly Point[], x: number): number {
  let left: Point | undefined;
  for (const right of ground) {
    if (x <= right.x) {
      return left ? left.y + ((right.y - left.y) * (x - left.x)) / (right.x - left.x) : right.y;
    }
    left = right;
  }
  return left?.y ?? 0;
}
