/**
 * The parts that cast light. There may be any number, because their light is baked into the
 * vertices. Only the strongest one that glows or moves is left, for each vertex, to the shader.
 */

import type { Vector } from "../../../scene";
import { product, type Rgb, rgb } from "../../color";
import type { Lens } from "../lens";
import type { PoseTime } from "../pose";
import { difference, magnitude, origin, scaled, scaleOf, sum } from "../transform";
import type { Shade } from "./lighting";
import { NO_JOINT, type Rig } from "./rig";

export const NO_LAMP = -1;
/** The CPU poses each of these in every frame. Any beyond them shine steadily from their rest. */
const MOST_LIVE = 1024;
/** So many lamps that overlap have long since made their surroundings white. */
const MOST_IN_A_CELL = 48;

export interface Lamp {
  /** Its index among the placed parts. */
  readonly index: number;
  readonly position: Vector;
  readonly range: number;
  /** Its colour times its intensity. */
  readonly power: Rgb;
  readonly meanBrightness: number;
  readonly travel: number;
  /** Its place in the shader's table, or NO_LAMP. */
  slot: number;
}

/** The share of a lamp's power at a distance, given as (distance / range)^2. Twin of the shader's. */
export function falloff(squaredShare: number): number {
  const near = Math.max(0, 1 - squaredShare);
  return (near * near) / (1 + 5 * squaredShare);
}

function cellKey(column: number, row: number): number {
  return ((column & 0x7fff) << 15) | (row & 0x7fff);
}

export class Lamps {
  readonly live: Lamp[] = [];
  /** A grid on the ground for each power of two of reach, so that a lamp is in at most 9 cells. */
  private readonly grids = new Map<number, Map<number, Lamp[]>>();

  constructor(
    private readonly rig: Rig,
    lens: Lens,
  ) {
    const lamps = rig.placed.flatMap(({ part: { light, animation }, rest }, index): Lamp | [] => {
      if (!light || light.range <= 0) return [];
      return {
        index,
        position: origin(rest),
        range: light.range * scaleOf(rest),
        power: scaled(rgb(light.color), light.intensity),
        meanBrightness: 1 - (animation?.glow ?? 0) / 2,
        travel: rig.sweepOf(index, 0).travel,
        slot: NO_LAMP,
      };
    });
    const prominence = (lamp: Lamp) => lamp.range * lens.scaleAt(lamp.position);
    for (const lamp of lamps.sort((a, b) => prominence(b) - prominence(a))) {
      if (rig.jointOf[lamp.index] !== NO_JOINT && this.live.length < MOST_LIVE) {
        lamp.slot = this.live.push(lamp) - 1;
      }
      this.file(lamp);
    }
  }

  /** Calls `visit` for each lamp that may reach a point. */
  near(point: Vector, visit: (lamp: Lamp) => void): void {
    for (const [size, cells] of this.grids) {
      cells.get(cellKey(Math.floor(point[0] / size), Math.floor(point[2] / size)))?.forEach(visit);
    }
  }

  /** The colour that the shader gives a vertex at `point`, with its live lamp at its mean. */
  lightOnAverage({ color, lamp, reflectance }: Shade, point: Vector): Rgb {
    if (lamp === NO_LAMP) return color;
    const { position, range, power, meanBrightness } = this.live[lamp];
    const share = meanBrightness * falloff((magnitude(difference(position, point)) / range) ** 2);
    return sum(color, scaled(product(reflectance, power), share));
  }

  /** Two rows of four for each live lamp: its place and 1 / range^2, then its present power. */
  write(time: PoseTime, rows: Float32Array): void {
    for (const { index, range, power, slot } of this.live) {
      const { matrix, brightness } = this.rig.poseOf(index, time);
      rows.set([...origin(matrix), range ** -2, ...scaled(power, brightness)], 8 * slot);
    }
  }

  private file(lamp: Lamp): void {
    const reach = lamp.range + lamp.travel;
    const size = 2 ** Math.ceil(Math.log2(reach));
    const cells = this.grids.get(size) ?? new Map<number, Lamp[]>();
    this.grids.set(size, cells);
    const [x, , z] = lamp.position;
    for (let column = Math.floor((x - reach) / size); column * size < x + reach; column++) {
      for (let row = Math.floor((z - reach) / size); row * size < z + reach; row++) {
        const cell = cells.get(cellKey(column, row)) ?? [];
        if (cell.length < MOST_IN_A_CELL) cell.push(lamp);
        cells.set(cellKey(column, row), cell);
      }
    }
  }
}
