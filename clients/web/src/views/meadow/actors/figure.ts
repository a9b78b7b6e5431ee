/** What the animals share: the hour's light on them, and their shadows. */

import { blend, css, product, type Rgb } from "../../../math/color";
import { clamp } from "../../../math/numbers";
import type { Pen } from "../../lake/paper/pen";
import { INK } from "../space/air";
import { scaled } from "../space/vector";
import type { Painting } from "./painter";

/** They stand against the afterglow, and the sun or the moon brings them out. */
const IN_TWILIGHT: Rgb = [0.88, 0.82, 0.92];
const WELL_LIT: Rgb = [1.08, 1.08, 1.08];

/** The `tint` and `veil` of a cutout at a depth. `sunk` is how far `water` has its colours. */
export function lightAt(
  { scene, light, projection }: Painting,
  depth: number,
  water?: Rgb,
  sunk = 0,
) {
  const far = 1 - clamp(projection.foreground / depth);
  const haze = clamp(depth / scene.sky.visibility + 0.7 * light.fog * far);
  const lit = product(light.tint, blend(IN_TWILIGHT, WELL_LIT, light.day + light.night));
  const veil = blend(scaled(light.haze, haze), water ?? light.haze, sunk);
  return { tint: scaled(lit, (1 - haze) * (1 - sunk)), veil };
}

/** A soft shadow on what it stands on, about the origin. */
export function paintShadow(pen: Pen, radius: number, strength: number): void {
  const { context } = pen;
  const soft = context.createRadialGradient(0, 0, 0.3 * radius, 0, 0, radius);
  soft.addColorStop(0, css(INK, 0.48 * strength));
  soft.addColorStop(1, css(INK, 0));
  context.save();
  context.scale(1, 0.2);
  pen.oval(soft, 0, 0, radius);
  context.restore();
}
