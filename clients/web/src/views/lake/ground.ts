/** The island's ground line: the twin of `geography_ground` on the server. */

import type { Point } from "../view";

/** The y of the line at `x`. It is level beyond its ends. */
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
