/** Small things in the air, as ellipses of colour that any view can draw. */

import type { Context2D } from "../drawing/canvas";
import { css, type Rgb } from "../math/color";
import type { Point } from "../math/coordinates";
import { TURN_RAD } from "../math/numbers";

/** Its centre is on the stage, and its sizes are in stage units. */
export interface Dab extends Point {
  /** Its radius along `angle`, which is clockwise from the x axis, and its radius across. */
  readonly length: number;
  readonly width: number;
  readonly angle: number;
  readonly color: Rgb;
  readonly opacity: number;
}

/** `context` is in stage units. */
export function paintDabs(context: Context2D, dabs: readonly Dab[]): void {
  for (const { x, y, length, width, angle, color, opacity } of dabs) {
    context.fillStyle = css(color, opacity);
    context.beginPath();
    context.ellipse(x, y, length, width, angle, 0, TURN_RAD);
    context.fill();
  }
}
