/** What a vertex needs, beyond its colour at dusk, to be shown at any hour and in any season. */

import type { Rgb } from "../../../math/color";
import type { Vector } from "../../../world/generated";
import { MATERIALS, type Material } from "./materials";

/** Each attribute's name in the shader and its length, in the order that `writeNature` writes. */
export const NATURE_ATTRIBUTES = { albedo: 4, normal: 4, nature: 4 } as const;
export const NATURE_BYTES = 12;

/** Its plain numbers are from 0 to 1. */
export interface Nature {
  /** By day. */
  readonly albedo: Rgb;
  readonly normal: Vector;
  readonly rim: number;
  readonly material: Material;
  /** Where it lies between its season's two tints. */
  readonly tint: number;
  readonly snowCatch: number;
  readonly shade: number;
  /** The higher, the sooner it goes when its material is thinned. */
  readonly frailty: number;
}

export function writeNature(bytes: Uint8ClampedArray, at: number, nature: Nature): void {
  for (let axis = 0; axis < 3; axis++) {
    bytes[at + axis] = 255 * nature.albedo[axis];
    bytes[at + 4 + axis] = 127.5 * (1 + nature.normal[axis]);
  }
  bytes[at + 3] = 255 * nature.tint;
  bytes[at + 7] = 255 * nature.rim;
  bytes[at + 8] = MATERIALS.indexOf(nature.material);
  bytes[at + 9] = 255 * nature.snowCatch;
  bytes[at + 10] = 255 * nature.shade;
  bytes[at + 11] = 255 * nature.frailty;
}
