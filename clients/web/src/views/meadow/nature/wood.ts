/** The middle lines of a scene's trunks and boughs, from which the limbs of a bare crown grow. */

import { clamp } from "../../../math/numbers";
import type { Vector } from "../../../world/generated";
import type { Placed } from "../space/scatter";
import { applyToPoint } from "../space/transform";
import { difference, dot, magnitude, scaled, sum } from "../space/vector";

const MOST_TRUNKS = 500;

export class Wood {
  private readonly lines: (readonly [Vector, Vector])[];

  constructor(placed: readonly Placed[]) {
    this.lines = placed
      .filter(({ part }) => part.shape === "trunk")
      .slice(0, MOST_TRUNKS)
      .map(({ part: { size }, rest }) => [
        applyToPoint(rest, [0, -size[1] / 2, 0]),
        applyToPoint(rest, [0, size[1] / 2, 0]),
      ]);
  }

  /** The nearest place on any of them, if one is within `reach`. */
  nearest(point: Vector, reach: number): Vector | undefined {
    let [found, least]: [Vector | undefined, number] = [undefined, reach];
    for (const [foot, top] of this.lines) {
      const line = difference(top, foot);
      const place = sum(
        foot,
        scaled(line, clamp(dot(difference(point, foot), line) / dot(line, line))),
      );
      const distance = magnitude(difference(place, point));
      if (distance < least) [found, least] = [place, distance];
    }
    return found;
  }
}
