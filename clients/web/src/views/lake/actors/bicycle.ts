/** The triathlete's bicycle, facing right, with the ground at the origin. */

import { TURN_RAD } from "../../../numbers";
import type { Point } from "../../view";
import { faded, INK, LINEN, TEAL } from "../palette";
import type { Pen } from "../paper/pen";
import { points, polar } from "../paper/scissors";

const WHEEL_RADIUS = 14;
const CRANK = 6;
const BRACKET = { x: -3, y: -13 };
/** Turns of the wheels for one of the pedals. */
const GEAR = 1.15;
export const SADDLE = { x: -11, y: -42 };
export const HANDLEBAR = { x: 21, y: -39 };

/** Where the pedals are after rolling `distance`. */
export function pedalsAt(distance: number): Point[] {
  return [0, Math.PI].map((lag) => polar(BRACKET, CRANK, distance / WHEEL_RADIUS / GEAR + lag));
}

export function paintBicycle(pen: Pen, distance: number): void {
  for (const hub of points(-22, -WHEEL_RADIUS, 23, -WHEEL_RADIUS)) {
    const tyre = new Path2D();
    const spokes = new Path2D();
    tyre.arc(hub.x, hub.y, WHEEL_RADIUS - 1, 0, TURN_RAD);
    for (let spoke = 0; spoke < 7; spoke++) {
      const end = polar(hub, WHEEL_RADIUS - 2, distance / WHEEL_RADIUS + (spoke * TURN_RAD) / 7);
      spokes.moveTo(hub.x, hub.y);
      spokes.lineTo(end.x, end.y);
    }
    pen.stroke(faded(LINEN[1], 0.6), 0.6, spokes);
    pen.stroke(INK, 3, tyre);
    pen.stroke(LINEN[1], 0.9, tyre);
  }
  pen.stroke(TEAL[2], 2.2, "M-22-14L-9-33H16L-3-13ZM-3-13L-10-37M23-14L15-38");
  pen.stroke(INK, 2.4, "M-15-38.5H-6M15-38.5H22C27-38 26-32 21-32");
  pen.line(LINEN[1], 1.5, ...pedalsAt(distance));
}
