/** The halos of the parts that shine. */

import { rgb } from "../../color";
import type { Point } from "../../view";
import type { Halo } from "../fireflies";
import type { Lens } from "../lens";
import type { PoseTime } from "../pose";
import { origin, scaleOf } from "../transform";
import type { Rig } from "./rig";

/** Only the largest get one, because the CPU poses each in every frame. */
const MOST_BEACONS = 96;
/** A halo's radius in sizes of its part, and as a share of the range of the part's light. */
const SIZES = 1.7;
const RANGE_SHARE = 0.3;
/** In stage units. */
const LARGEST_RADIUS = 260;

export class Beacons {
  private readonly beacons: { index: number; radius: number }[];

  constructor(
    private readonly rig: Rig,
    lens: Lens,
  ) {
    this.beacons = rig.placed
      .flatMap(({ part: { emissive, light, size }, rest }, index) => {
        if (emissive < 1) return [];
        const own = (SIZES * (size[0] + size[1] + size[2])) / 3;
        const radius = scaleOf(rest) * Math.max(own, RANGE_SHARE * (light?.range ?? 0));
        return { index, radius, prominence: radius * lens.scaleAt(origin(rest)) };
      })
      .sort((a, b) => b.prominence - a.prominence)
      .slice(0, MOST_BEACONS);
  }

  get count(): number {
    return this.beacons.length;
  }

  halos(time: PoseTime, lens: Lens, parallax: Point): Halo[] {
    return this.beacons.flatMap(({ index, radius }) => {
      const { color, light, emissive } = this.rig.placed[index].part;
      const { matrix, brightness } = this.rig.poseOf(index, time);
      const { x, y, depth } = lens.project(origin(matrix));
      if (depth <= 0) return [];
      const shift = lens.shiftAt(depth, parallax);
      return {
        x: x + shift.x,
        y: y + shift.y,
        radius: Math.min((radius * lens.focal) / depth, LARGEST_RADIUS),
        color: rgb(light?.color ?? color),
        strength: Math.min(0.75, 0.2 * emissive + 0.3 * (light?.intensity ?? 0.5)) * brightness,
        core: 0,
      };
    });
  }
}
