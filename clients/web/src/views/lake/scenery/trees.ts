/** Trees and smaller plants that stand still. */

import { type Dice, dice, strew } from "../../../math/chance";
import type { Point } from "../../../math/coordinates";
import { mix, TURN_RAD } from "../../../math/numbers";
import { between } from "../paper/easing";
import { type Color, CROWN, LEAF, NEEDLE, SUNLIT, toneAt, WOOD } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { leaf, polar, polygon, tuffet } from "../paper/scissors";
import type { Stretch } from "../world/geography";

/** Adds a distant fir to `path`, as one jagged piece. */
function fir(path: Path2D, roll: Dice, x: number, y: number, height: number): void {
  const tiers = Math.round(2 + height / 13);
  const side = (way: number) =>
    Array.from({ length: tiers }, (_, tier) => {
      const share = (tier + 1) / tiers;
      const reach = way * height * 0.23 * share * roll(0.8, 1.2);
      const hem = y - height * (1 - share * 0.92);
      return [
        { x: x + reach, y: hem },
        { x: x + reach * 0.45, y: hem - height * 0.025 },
      ];
    }).flat();
  const foot = { x, y: y + height * 0.4 };
  polygon([{ x: x + roll(-1, 1), y: y - height }, ...side(1), foot, ...side(-1).reverse()], path);
}

/** Adds firs along a line to `path`. None grows where `site` gives too small a height. */
export function forest(
  path: Path2D,
  seed: number,
  stretch: Stretch,
  spacing: number,
  site: (x: number) => { y: number; height: number },
): Path2D {
  strew(seed, stretch, spacing, (x, roll) => {
    const { y, height } = site(x);
    if (height > 6) fir(path, roll, x, y + 3, height * roll(0.6, 1.2));
  });
  return path;
}

/** A near spruce: skirts with ragged hems, each pasted over the one below. `tone` is 0 to 1. */
export function paintSpruce(pen: Pen, x: number, y: number, height: number, tone: number): void {
  const roll = dice(x);
  const tiers = Math.round(3 + height / 36);
  const lean = roll(-0.04, 0.04) * height;
  pen.taper(WOOD[0], { x, y }, height * 0.022, { x: x + lean / 2, y: y - height / 2 }, 1);
  for (let tier = tiers; tier > 0; tier--) {
    const share = tier / tiers;
    const centre = x + lean * (1 - share);
    const hem = y - height * (0.97 - share * 0.84);
    const apex = Math.max(y - height, hem - (height / tiers) * 2);
    const reach = height * mix(0.025, 0.21, share) * roll(0.88, 1.12);
    const teeth = 2 + Math.round(reach / 7);
    const skirt = new Path2D();
    skirt.moveTo(centre, apex);
    skirt.quadraticCurveTo(centre + reach * 0.3, hem - reach * 0.3, centre + reach, hem - 2);
    for (let tooth = 1; tooth <= teeth; tooth++) {
      const across = 1 - (2 * tooth) / teeth;
      const sag = reach * 0.2 * (1 - across * across);
      skirt.lineTo(centre + reach * (across + 1 / teeth) * 0.8, hem + sag - roll(3, 7));
      skirt.lineTo(centre + reach * across, hem + sag + roll(-2, 2));
    }
    skirt.quadraticCurveTo(centre - reach * 0.3, hem - reach * 0.3, centre, apex);
    const color = toneAt(NEEDLE, tone + 0.2 * (1 - share));
    pen.paste(color, skirt, { rim: toneAt([color, SUNLIT[1]], 0.55), lift: 2 });
  }
}

/** A mass of foliage in three layers, with loose leaves at its edge. */
export function paintFoliage(
  pen: Pen,
  centre: Point,
  width: number,
  height: number,
  tone: number,
  tones = LEAF,
) {
  const roll = dice(centre.x + centre.y);
  for (const layer of [0, 1, 2]) {
    const size = 1 - layer * 0.25;
    const middle = { x: centre.x - layer * width * 0.07, y: centre.y - layer * height * 0.13 };
    const outline = tuffet(roll, middle, width * size * 0.9, height * size * 0.8, 7);
    for (let count = (width * size) / 2.2; count > 0; count--) {
      const angle = roll(0, TURN_RAD);
      const x = middle.x + Math.cos(angle) * width * size * 0.45;
      const y = middle.y + Math.sin(angle) * height * size * 0.4;
      leaf(outline, { x, y }, roll(7, 12), angle + roll(-0.7, 0.7), 0.5);
    }
    const color = toneAt(tones, tone + layer * 0.17);
    const rim = layer === 1 ? undefined : toneAt([color, SUNLIT[1]], 0.45);
    pen.paste(color, outline, { rim, lift: 2 });
  }
}

/** A tree's foliage, which winter thins to a fan of twigs. */
export function paintCrown(pen: Pen, centre: Point, width: number, height: number, tone: number) {
  const { winter } = pen.inks.shares;
  pen.faint(winter, () => {
    const roll = dice(centre.x);
    const twigs = new Path2D();
    for (let fan = -3; fan <= 3; fan++) {
      const tip = {
        x: centre.x + fan * width * roll(0.13, 0.18),
        y: centre.y - height * roll(0.6, 1) * (1 - fan ** 2 / 12),
      };
      const along = limb(
        twigs,
        centre,
        { x: mix(centre.x, tip.x, 0.7), y: centre.y },
        tip,
        1.7,
        0.5,
      );
      for (const share of [0.5, 0.75])
        leaf(twigs, along(share), width * 0.17, roll(-2.4, -0.7), 0.08);
    }
    pen.paste(WOOD[1], twigs, { rim: SUNLIT[0], lift: 1 });
  });
  pen.faint(1 - winter, () => paintFoliage(pen, centre, width, height, tone, CROWN));
}

/** Adds a limb that tapers along a curve to `path`. */
export function limb(path: Path2D, from: Point, pull: Point, to: Point, girth: number, tip = 1) {
  const along = (share: number) =>
    between(between(from, pull, share), between(pull, to, share), share);
  const side = (way: number) =>
    Array.from({ length: 13 }, (_, step) => {
      const here = along(step / 12);
      const ahead = along(step / 12 + 0.01);
      const across = Math.atan2(ahead.y - here.y, ahead.x - here.x) + (way * TURN_RAD) / 4;
      return polar(here, mix(tip, girth, (1 - step / 12) ** 1.4), across);
    });
  polygon([...side(-1), ...side(1).reverse()], path);
  return along;
}

export function paintFern(pen: Pen, root: Point, size: number, color: Color): void {
  const roll = dice(root.x);
  const fronds = new Path2D();
  for (const spread of [-1.1, -0.6, -0.1, 0.45, 1]) {
    let at = root;
    const step = (size * roll(0.8, 1.1)) / 8;
    for (let pair = 0; pair < 8; pair++) {
      const heading = spread * (0.45 + pair * 0.15) - TURN_RAD / 4;
      at = polar(at, step, heading);
      for (const way of [-1, 1]) leaf(fronds, at, size * 0.026 * (9.5 - pair), heading + way, 0.3);
    }
  }
  pen.paste(color, fronds, { lift: 1.5 });
}

/** A strand of ivy that hangs from `from`. */
export function paintIvy(pen: Pen, from: Point, length: number): void {
  const roll = dice(from.x);
  const stem: Point[] = [];
  const leaves = [new Path2D(), new Path2D()];
  for (let down = 0; down < length; down += 4.5) {
    const at = { x: from.x + 2.5 * Math.sin(down / 11 + from.x), y: from.y + down };
    const way = stem.push(at) % 2 ? 1 : -1;
    const size = mix(11, 6, down / length) * roll(0.8, 1.2);
    leaf(leaves[Math.round(roll())], at, size, TURN_RAD / 4 + way * roll(0.5, 1.3), 0.6);
  }
  pen.line(NEEDLE[1], 1.2, ...stem);
  pen.paste(NEEDLE[2], leaves[0], { lift: 1.5 });
  pen.paste(NEEDLE[3], leaves[1], { lift: 1 });
}
