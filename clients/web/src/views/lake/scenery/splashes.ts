/** What things do to the water that they fall into or float on. */

import type { Point } from "../../../math/coordinates";
import { TURN_RAD } from "../../../math/numbers";
import type { Painting } from "../paper/painter";
import { faded, LIGHT, SUNLIT } from "../paper/palette";
import type { Pen } from "../paper/pen";

/** A circle on the water is this much flatter than it is wide. */
export const FORESHORTENING = 0.2;

/** Rings that spread from a place on the water. `share` is their life, from 0 to 1. */
export function paintRings(pen: Pen, { x, y }: Point, reach: number, share: number): void {
  for (const lag of [0, 0.17, 0.34]) {
    const life = (share - lag) / (1 - lag);
    if (life <= 0 || life >= 1) continue;
    const radius = reach * (1 - lag) * (1 - (1 - life) ** 2);
    pen.stroke(faded(SUNLIT[2], 0.6 * (1 - life)), 1.1, (ring) =>
      ring.ellipse(x, y, radius, radius * FORESHORTENING, 0, 0, TURN_RAD),
    );
  }
}

/** Drops thrown up and rings left by something that met the water `age` seconds ago. */
export function paintSplash(pen: Pen, at: Point, size: number, age: number): void {
  paintRings(pen, at, 44 * size, age / 2);
  const flight = age / 0.6;
  if (flight <= 0 || flight >= 1) return;
  for (let drop = -3; drop <= 3; drop++) {
    const height = size * (26 - 5 * Math.abs(drop) + 5 * (drop & 1));
    const y = at.y - 4 * height * flight * (1 - flight);
    const radius = Math.sqrt(size) * (1.6 - flight);
    const x = at.x + drop * size * (1.5 + 7 * flight);
    pen.oval(faded(LIGHT.white, 0.75), x, y, radius, radius * 1.4);
  }
}

/** Draws `draw` where it is above the surface at `y`, after its dim reflection. */
export function paintAfloat(pen: Pen, { x, y }: Point, draw: () => void): void {
  const above = (path: CanvasPath) => path.rect(x - 400, y - 400, 800, 400);
  pen.at({ x: 0, y: y * 1.55 }, () => {
    pen.context.scale(1, -0.55);
    pen.inside(above, () => pen.faint(0.22, draw));
  });
  pen.inside(above, () => pen.rimmed(draw));
}

export function paintPassingSplashes({ pen, events, time }: Painting): void {
  for (const event of events) {
    if (event.kind === "splash") paintSplash(pen, event, event.size, time - event.time);
  }
}
