/** A flat figure among the parts, such as an animal. It is painted anew for each picture. */

import type { Rgb } from "../../../math/color";
import type { Point } from "../../../math/coordinates";
import type { Pen } from "../../lake/paper/pen";

/** (x, y) is where its own origin is on the stage, without parallax. */
export interface Cutout extends Point {
  /** Metres ahead of the eye. */
  readonly depth: number;
  /** It hides, and is hidden, as if it were at this share of its depth: out of deep grass, say. */
  readonly forward?: number;
  /** If it lies on water, the height of that in the world. It then hides nothing. */
  readonly level?: number;
  /** Stage units to one of its own. */
  readonly scale: number;
  /** The left, top, right and bottom of all that it paints, in its own units. */
  readonly bounds: readonly [number, number, number, number];
  /** Its colours are multiplied by `tint`, and `veil` is added. */
  readonly tint: Rgb;
  readonly veil: Rgb;
  readonly opacity?: number;
  paint(pen: Pen): void;
}
