/** The tufts along the bank. A crest of the breeze lays them over and shows their pale side. */

import { strew } from "../chance";
import { clamp } from "../easing";
import type { Frame } from "../frame";
import { groundAt } from "../ground";
import { LEAF, LINEN, toneAt } from "../palette";
import { blade } from "../paper/scissors";

const SPACING = 13;
const LEAN_RAD = 0.5;
const SHADES = Array.from({ length: 12 }, (_, shade) => toneAt(LEAF, 0.6 + shade * 0.036));

export function paintGrass({ pen, geography, wind, visible }: Frame): void {
  const { ground, water } = geography;
  strew(14, { from: visible.from - 20, to: visible.to + 20 }, SPACING, (x, roll) => {
    const y = groundAt(ground, x) + 3;
    if (y > water - 3) return;
    const lean = wind(x, y);
    const height = roll(9, 19);
    const tuft = new Path2D();
    for (const fan of [-1, 0, 1]) {
      const angle = fan * roll(0.2, 0.5) + LEAN_RAD * lean - 0.1;
      blade(tuft, { x: x + fan * 2.5, y }, 2.6, height * roll(0.7, 1.1), angle);
    }
    if (roll() < 0.16) {
      const head = blade(tuft, { x, y }, 1.8, height + 12, LEAN_RAD * lean - 0.1);
      pen.oval(LINEN[1], head.x, head.y, 2.4);
    }
    pen.fill(SHADES[Math.floor(clamp(Math.abs(lean)) * 7 + roll(0, 5))], tuft);
  });
}
