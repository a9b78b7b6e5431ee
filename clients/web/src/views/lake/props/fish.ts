import { INK, LINEN, RUST, TEAL } from "../paper/palette";
import type { Pen, Placing } from "../paper/pen";

/** Length goes as the cube root of weight. A monster is drawn no larger than the boat can hold. */
export function fishScale(weight: number): number {
  return Math.min(2.4, 0.25 + 0.75 * Math.cbrt(weight));
}

/** A fish with its mouth at `mouth`, and its tail turned by `flap`. */
export function paintFish(pen: Pen, mouth: Placing, flap: number): void {
  pen.at(mouth, () => {
    pen.at({ x: -20, y: 0, angle: flap }, () => pen.fill(RUST[2], "M2 0L-9-6Q-6 0-9 6"));
    pen.fill(RUST[2], "M-8-4L-13-9L-17-2M-11 4L-15 8L-16 2");
    pen.fill(LINEN[2], "M1 0Q-8-11-22 0Q-8 10 1 0");
    pen.fill(TEAL[1], "M1 0Q-8-11-22 0Q-10 2 1 0");
    pen.stroke(TEAL[0], 0.8, "M-7-3Q-9 0-7 3M-12-3v2M-15-2v1.5");
    pen.oval(INK, -3.6, -1, 1);
  });
}
