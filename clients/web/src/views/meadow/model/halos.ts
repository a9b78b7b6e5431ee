/** Halos, and those of the parts that shine. */

import { type Rgb, rgb } from "../../../math/color";
import type { Point } from "../../../math/coordinates";
import type { PoseTime } from "../space/pose";
import type { Projection } from "../space/projection";
import { origin, scaleOf } from "../space/transform";
import type { Rig } from "./rig";

/** Only the largest get one, because the CPU poses each in every frame. */
const MOST_HALOS = 96;
/** A halo's radius in sizes of its part, and as a share of the range of the part's light. */
const SIZES = 1.7;
const RANGE_SHARE = 0.3;
/** In stage units. */
const LARGEST_RADIUS = 260;

/** A soft light on the stage. */
export interface Halo extends Point {
  readonly radius: number;
  readonly color: Rgb;
  readonly strength: number;
  /** The brightness of the point at its centre: 0 where a part is the light itself. */
  readonly core: number;
}

export class PartHalos {
  private readonly parts: { index: number; radius: number }[];

  constructor(
    private readonly rig: Rig,
    projection: Projection,
  ) {
    this.parts = rig.placed
      .flatMap(({ part: { emissive, light, size }, rest }, index) => {
        if (emissive < 1) return [];
        const own = (SIZES * (size[0] + size[1] + size[2])) / 3;
        const radius = scaleOf(rest) * Math.max(own, RANGE_SHARE * (light?.range ?? 0));
        return { index, radius, prominence: radius * projection.scaleAt(origin(rest)) };
      })
      .sort((a, b) => b.prominence - a.prominence)
      .slice(0, MOST_HALOS);
  }

  get count(): number {
    return this.parts.length;
  }

  halos(time: PoseTime, projection: Projection, parallax: Point, lampsOn: number): Halo[] {
    return this.parts.flatMap(({ index, radius }) => {
      const shine = this.rig.shineOf(index, lampsOn);
      if (shine === 0) return [];
      const { color, light, emissive } = this.rig.placed[index].part;
      const { matrix, brightness } = this.rig.poseOf(index, time);
      const { x, y, depth } = projection.project(origin(matrix));
      if (depth <= 0) return [];
      const shift = projection.shiftAt(depth, parallax);
      return {
        x: x + shift.x,
        y: y + shift.y,
        radius: Math.min((radius * projection.focal) / depth, LARGEST_RADIUS),
        color: rgb(light?.color ?? color),
        strength:
          Math.min(0.75, 0.2 * emissive + 0.3 * (light?.intensity ?? 0.5)) * brightness * shine,
        core: 0,
      };
    });
  }
}
