/** The soft shade that things throw by day. It is baked, so it lies the same way at every hour. */

import { noise } from "../../../math/chance";
import { smooth } from "../../../math/numbers";
import type { Vector } from "../../../world/generated";
import { halfExtent } from "../space/default_camera";
import type { Projection } from "../space/projection";
import type { Placed } from "../space/scatter";
import { origin } from "../space/transform";
import { cross, scaled, sum } from "../space/vector";

/** Only those that look largest, and none narrower on the stage than this. */
const MOST_CASTERS = 600;
const NARROWEST = 9;
/** The side of a cell of the grid, in depths of the foreground. */
const CELL = 0.4;
const MOST_CELLS_ACROSS = 16;
/** Where a blot has faded to nothing, in its radii. */
const RIM = 1.05;
const NO_SHADOW = ["group", "blade", "flower", "pond"];

interface Blot {
  readonly x: number;
  readonly z: number;
  readonly radius: number;
  /** The height of its caster's underside. */
  readonly under: number;
}

export class CastShadows {
  private readonly cells = new Map<number, Blot[]>();
  private readonly cell: number;
  /** Along the ground, for each metre of height: toward the camera, and a little to its left. */
  private readonly throwing: Vector;

  constructor(placed: readonly Placed[], projection: Projection) {
    this.cell = CELL * projection.foreground;
    this.throwing = sum(
      scaled(cross(projection.right, [0, 1, 0]), 0.36),
      scaled(projection.right, -0.08),
    );
    const casters = placed.flatMap((each) => {
      if (NO_SHADOW.includes(each.part.shape)) return [];
      const [centre, half] = [origin(each.rest), halfExtent(each)];
      const radius = Math.sqrt(half[0] * half[2]);
      const seen = radius * projection.scaleAt(centre);
      return centre[1] > 0 && seen > NARROWEST ? { centre, half, radius, seen } : [];
    });
    casters.sort((a, b) => b.seen - a.seen);
    for (const { centre, half, radius } of casters.slice(0, MOST_CASTERS)) {
      const under = centre[1] - half[1];
      const stands = under < radius;
      for (const height of stands ? [0, centre[1]] : [centre[1]]) {
        const [x, , z] = sum(centre, scaled(this.throwing, height));
        this.file({ x, z, under, radius: radius * (stands && height ? 1 : 1.35) });
      }
    }
  }

  /** From 0 in the open to 1. What is not of the ground is shaded only from above. */
  at(point: Vector, isOfGround: boolean): number {
    const y = point[1];
    const east = point[0] + this.throwing[0] * y;
    const south = point[2] + this.throwing[2] * y;
    const blots = this.cells.get(this.keyAt(east, south));
    if (!blots) return 0;
    let open = 1;
    for (let at = 0; at < blots.length && open > 0; at++) {
      const blot = blots[at];
      if (!isOfGround && y > blot.under - 0.1 * blot.radius) continue;
      const away = ((east - blot.x) ** 2 + (south - blot.z) ** 2) / blot.radius ** 2;
      if (away < RIM ** 2) open *= smooth(0.55, RIM, Math.sqrt(away));
    }
    if (open === 1) return 0;
    const dapple = noise((6 * east) / this.cell, (6 * south) / this.cell);
    return (1 - open) * (1 - 0.6 * smooth(0.6, 0.8, dapple));
  }

  private keyAt(x: number, z: number): number {
    return ((Math.floor(x / this.cell) & 0x7fff) << 15) | (Math.floor(z / this.cell) & 0x7fff);
  }

  private file(blot: Blot): void {
    const { cell } = this;
    const reach = Math.ceil((RIM * blot.radius) / cell);
    if (2 * reach > MOST_CELLS_ACROSS) return;
    for (let column = -reach; column <= reach; column++) {
      for (let row = -reach; row <= reach; row++) {
        const key = this.keyAt(blot.x + column * cell, blot.z + row * cell);
        const blots = this.cells.get(key);
        if (blots) blots.push(blot);
        else this.cells.set(key, [blot]);
      }
    }
  }
}
