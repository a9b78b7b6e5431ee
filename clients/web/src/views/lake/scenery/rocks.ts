/** Stone: a lit face, a shaded face, cracks, lichen, and moss on top. */

import { type Dice, dice } from "../../../math/chance";
import type { Point } from "../../../math/coordinates";
import { mix } from "../../../math/numbers";
import { faded, INK, LEAF, STONE, SUNLIT, toneAt } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { blade, cut, points, polygon } from "../paper/scissors";

/** Cracks and spots of lichen, for about each `width` by `height` around `centre`. */
export function paintWear(pen: Pen, roll: Dice, centre: Point, width: number, height: number) {
  const spot = () => ({
    x: centre.x + roll(-0.5, 0.5) * width,
    y: centre.y + roll(-0.5, 0.5) * height,
  });
  for (let count = (width * height) / 3600; count > roll(); count--) {
    const { x, y } = spot();
    const run = roll(12, 30) * (x > centre.x ? 1 : -1);
    const knee = y + roll(-5, 5);
    const end = y + roll(-8, 10);
    const crack = points(x - run, y, x, knee, x + run, end, x + run, end + 2.4, x, knee + 1.6);
    pen.fill(faded(INK, 0.4), polygon(crack));
  }
  for (let count = (width * height) / 1700; count > 0; count--) {
    const { x, y } = spot();
    const color = faded(roll() < 0.4 ? LEAF[4] : STONE[4], roll(0.12, 0.35));
    for (let fleck = 0; fleck < 4; fleck++) {
      pen.oval(color, x + roll(-6, 6), y + roll(-4, 4), roll(0.8, 2.6), roll(0.7, 1.7));
    }
  }
}

/** A cap of moss and grass whose top is level at `y`. */
export function paintMoss(pen: Pen, x: number, y: number, width: number, tone = 0.62): void {
  const roll = dice(x * 3 + y);
  for (const layer of [0, 1]) {
    const cap = new Path2D();
    const left = x - width / 2;
    cap.moveTo(left - 2, y + 6);
    cap.quadraticCurveTo(left, y - 1, left + 10, y - 1);
    cap.lineTo(left + width - 10, y - 1);
    cap.quadraticCurveTo(left + width, y - 1, left + width + 2, y + 6);
    for (let at = left + width; at > left + 3; ) {
      const next = Math.max(left - 2, at - roll(6, 15));
      const drip = y + (layer ? roll(6, 12) : roll(10, 27));
      cap.bezierCurveTo(at, drip, next, drip, next, y + (layer ? 3 : 7));
      at = next;
    }
    for (let count = layer ? 0 : width / 5; count > 0; count--) {
      blade(cap, { x: x + roll(-0.45, 0.45) * width, y: y + 2 }, 2.4, roll(5, 12), roll(-0.6, 0.6));
    }
    const color = toneAt(LEAF, tone - 0.2 + layer * 0.22);
    pen.paste(color, cap, { rim: layer ? toneAt([color, SUNLIT[1]], 0.4) : undefined, lift: 1.5 });
  }
}

/** A rock with a level top at (x, top), which widens toward `bottom`. `tone` is 0 to 1. */
export function paintRock(
  pen: Pen,
  x: number,
  top: number,
  width: number,
  bottom: number,
  tone: number,
) {
  const roll = dice(x + top * 7);
  const height = bottom - top;
  const shoulder = Math.min(height * 0.5, width * 0.3);
  const steps = Math.ceil(height / 55);
  const side = (from: number, to: number) => [
    { x: x + width * from * 0.72, y: top },
    ...Array.from({ length: steps + 1 }, (_, step) => ({
      x: x + width * (mix(from, to, step / steps) + roll(-0.055, 0.055)),
      y: step < steps ? mix(top + shoulder * roll(0.4, 1), bottom, step / steps) : bottom,
    })),
  ];
  const outline = cut([...side(-0.46, -0.6).reverse(), ...side(0.46, 0.6)]);
  const wash = (lighter: number) =>
    pen.wash(
      top,
      bottom + 30,
      toneAt(STONE, tone + lighter),
      toneAt(STONE, tone * 0.45 + lighter * 0.5),
    );
  pen.paste(wash(0), outline, { rim: toneAt([STONE[3], SUNLIT[1]], tone + 0.2), lift: 4 });
  pen.inside(outline, () => {
    const beyond = (way: number) => points(x + way * width, bottom, x + way * width, top - 9);
    pen.fill(wash(0.2), cut([...side(roll(-0.25, -0.05), -0.36), ...beyond(-1)]));
    pen.fill(wash(-0.17), cut([...side(roll(0.2, 0.36), 0.2), ...beyond(1)]));
    paintWear(pen, roll, { x, y: top + height / 2 }, width, height);
  });
}

/** A stone that the water has rounded. */
export function paintBoulder(pen: Pen, foot: Point, height: number, tone: number): void {
  const roll = dice(foot.x);
  const dome = (size: number, across: number, up: number) =>
    polygon(
      [0, 1, 2, 3, 4, 5, 6].map((step) => ({
        x:
          foot.x +
          height * (across - 1.3 * size * roll(0.85, 1.1) * Math.cos((step * Math.PI) / 6)),
        y: foot.y - height * (up + size * roll(0.85, 1.1) * Math.sin((step * Math.PI) / 6) ** 0.7),
      })),
    );
  const outline = dome(1, 0, 0);
  pen.paste(toneAt(STONE, tone - 0.15), outline, {
    rim: toneAt([STONE[2], SUNLIT[1]], 0.4),
    lift: 2,
  });
  pen.inside(outline, () => pen.fill(toneAt(STONE, tone + 0.1), dome(0.9, -0.45, 0.35)));
}
