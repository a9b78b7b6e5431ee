/** A filled ellipse on a 2D canvas, in its present fill style. */

import { TURN_RAD } from "../math/numbers";
import type { Context2D } from "./canvas";

export function oval(
  context: Context2D,
  x: number,
  y: number,
  across: number,
  down = across,
  angle = 0,
): void {
  context.beginPath();
  context.ellipse(x, y, across, down, angle, 0, TURN_RAD);
  context.fill();
}
