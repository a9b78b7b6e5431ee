/** The colours that painters name. A material's tones run from dark to light. */

import { blend, rgb } from "../../../math/color";
import { clamp } from "../../../math/numbers";
import { hex, hexByte, type Inks } from "../light/inks";
import type { Material } from "../light/materials";

/** A colour depends on the light. The pen asks it for its "#rrggbb", or "#rrggbbaa" if faded. */
export type Color = (inks: Inks) => string;

function tonesOf(material: Material, length: number): readonly Color[] {
  return Array.from({ length }, (_, at) => (inks) => inks.tones[material][at]);
}

export const INK: Color = () => "#12122a";
export const SHADOW = "#0d0b2466";

const [ember, rose, amber, gold, white] = tonesOf("light", 5);
/** What shines by itself. `core` is for the heart of the rift alone. */
export const LIGHT = { ember, rose, amber, gold, white, core: () => "#ffffff" } as const;
/** What the sun, the afterglow or the moon lights: dimly, brightly, and as a gleam. */
export const SUNLIT = tonesOf("sunlit", 3);

/** From the zenith to the afterglow. */
export const SKY = tonesOf("sky", 6);
export const MOONLIGHT: Color = () => "#ecd9bd";
export const CLOUD = tonesOf("cloud", 4);
export const FAR_RIDGE = tonesOf("farRidge", 4);
export const NEAR_RIDGE = tonesOf("nearRidge", 4);
export const HILL = tonesOf("hill", 4);
export const STONE = tonesOf("stone", 5);
export const TABLET = tonesOf("tablet", 2);
export const [LETTER] = tonesOf("letter", 1);
export const BOUGH = tonesOf("bough", 3);
export const REED = tonesOf("reed", 3);
/** Snow lies on LEAF, CROWN blossoms and turns, and NEEDLE is evergreen. */
export const LEAF = tonesOf("leaf", 5);
export const CROWN = tonesOf("crown", 5);
export const NEEDLE = tonesOf("needle", 5);
export const WOOD = tonesOf("wood", 4);
export const WATER = tonesOf("water", 4);
export const SNOW = tonesOf("snow", 2);
export const RIFT = tonesOf("rift", 5);

export const LINEN = tonesOf("linen", 3);
export const SKIN = tonesOf("skin", 2);
export const RUST = tonesOf("rust", 3);
export const GINGER = tonesOf("ginger", 3);
export const BLUE = tonesOf("blue", 4);
export const TEAL = tonesOf("teal", 3);

/** `color`, which is opaque, at an opacity from 0 to 1. */
export function faded(color: Color, opacity: number): Color {
  return (inks) => color(inks) + hexByte(opacity);
}

/** The colour that lies `share` (0 to 1) of the way along `tones`. */
export function toneAt(tones: readonly Color[], share: number): Color {
  const place = clamp(share) * (tones.length - 1);
  const index = Math.min(tones.length - 2, Math.floor(place));
  return (inks) => hex(blend(rgb(tones[index](inks)), rgb(tones[index + 1](inks)), place - index));
}
