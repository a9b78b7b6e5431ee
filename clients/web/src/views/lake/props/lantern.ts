import { faded, LIGHT, LINEN, toneAt, WOOD } from "../paper/palette";
import type { Pen, Placing } from "../paper/pen";

/** A lantern that hangs from `hook`, flickering while the lamps are on. */
export function paintLantern(pen: Pen, hook: Placing, time: number): void {
  const flicker = 0.08 * Math.sin(time * 9) * Math.sin(time * 5.3);
  pen.at(hook, () => {
    const { lamps } = pen.inks.shares;
    pen.faint(lamps, () => pen.glow(LIGHT.amber, 0.7 + flicker, 0, 12, 34));
    pen.fill(toneAt([LINEN[1], LIGHT.amber], lamps), "M-4 7H4L5.5 17H-5.5");
    pen.oval(faded(LIGHT.white, lamps), 0, 12.5, 2.4, 3.4 + 6 * flicker);
    pen.stroke(WOOD[0], 1.2, "M-3 5C-4-2 4-2 3 5M-4 7L-5.5 17M4 7L5.5 17");
    pen.fill(WOOD[0], "M-6 8L-2 4H2L6 8M-6.5 16.5h13v2.5h-13");
  });
}
