/** The tufts along the bank. A crest of the breeze lays them over and shows their pale side. */

import { strew } from "../../../math/chance";
import { clamp, TURN_RAD } from "../../../math/numbers";
import type { Painting } from "../paper/painter";
import { LEAF, LINEN, toneAt } from "../paper/palette";
import { polar } from "../paper/scissors";
import { groundAt } from "../world/geography";

const SPACING = 17;
const LEAN_RAD = 0.5;
const SHADES = Array.from({ length: 12 }, (_, shade) => toneAt(LEAF, 0.6 + shade * 0.036));

export function paintGrass({ pen, geography, wind, visible }: Painting): void {
  const { ground, water } = geography;
  strew(14, { from: visible.from - 20, to: visible.to + 20 }, SPACING, (x, roll) => {
    const y = groundAt(ground, x) + 3;
    if (y > water - 3) return;
    const blown = wind(x, y);
    const lean = LEAN_RAD * blown - 0.1;
    const height = roll(10, 21);
    const shade = SHADES[Math.floor(clamp(Math.abs(blown)) * 7 + roll(0, 5))];
    for (const fan of [-1, 0, 1]) {
      const root = { x: x + fan * 2.5, y };
      const tip = polar(root, height * roll(0.7, 1.1), fan * roll(0.2, 0.5) + lean - TURN_RAD / 4);
      // A triangle fills much faster than a curved blade, and at this size looks the same.
      pen.fill(shade, (path) => {
        path.moveTo(root.x - 1.5, y);
        path.lineTo(tip.x, tip.y);
        path.lineTo(root.x + 1.5, y);
      });
    }
    if (roll() > 0.18) return;
    const head = polar({ x, y }, height + 10, lean - TURN_RAD / 4);
    pen.curve(shade, 1, { x, y }, { x, y: y - height * 0.7 }, head);
    pen.oval(LINEN[1], head.x, head.y, 2.2);
  });
}
