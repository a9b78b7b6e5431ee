/** Every colour of the 404 world. A material's tones run from dark to light. */

import { blend, rgb } from "../../../math/color";
import { clamp } from "../../../math/numbers";

export const INK = "#12122a";
export const SHADOW = "#0d0b2466";

/** Gold and rose are kept for light. */
export const LIGHT = {
  rose: "#f0a08e",
  dimRose: "#b9788a",
  ember: "#e2664a",
  amber: "#f7b56d",
  gold: "#ffdc94",
  white: "#fff8e2",
  /** For the heart of the rift alone. */
  core: "#ffffff",
} as const;

/** From the zenith to the afterglow. */
export const SKY = ["#1a1f4a", "#33336a", "#67497f", "#b36c85", "#e99a83", "#f2c090"] as const;
export const MOONLIGHT = "#ecd9bd";
export const CLOUD = ["#413c76", "#5c4982", "#815887", "#b67188"] as const;
export const FAR_RIDGE = ["#655082", "#7f5c88", "#a8718a", "#cf908c"] as const;
export const NEAR_RIDGE = ["#3b3f6b", "#4b4876", "#615380", "#8f6888"] as const;
export const HILL = ["#1d2745", "#273454", "#324362", "#41566d"] as const;
export const STONE = ["#21203f", "#353255", "#4c446a", "#6a5b7e", "#947d92"] as const;
export const TABLET = ["#a8949c", "#cbb2a9"] as const;
export const BOUGH = ["#0c0e20", "#141931", "#1a293e"] as const;
export const LEAF = ["#151f38", "#1c3145", "#284751", "#3e615e", "#6c8672"] as const;
export const WOOD = ["#2a1f33", "#47303d", "#6e4947", "#9a6c58"] as const;
export const WATER = ["#111742", "#1f2663", "#4a4488", "#a48cb8"] as const;
export const RIFT = ["#191540", "#291e55", "#472b6c", "#874579", "#db837c"] as const;

export const LINEN = ["#8f8598", "#c4b5b4", "#eee0cd"] as const;
export const SKIN = ["#a96f5e", "#d9a082"] as const;
export const RUST = ["#7d3740", "#b04f48", "#cf7355"] as const;
export const GINGER = ["#8c4c3a", "#b0663f", "#d48d55"] as const;
export const BLUE = ["#182143", "#25396f", "#3d64ab", "#6c9bd6"] as const;
export const TEAL = ["#27626c", "#47949a", "#8fc7bb"] as const;

/** `color`, which is "#rrggbb", at an opacity from 0 to 1. */
export function faded(color: string, opacity: number): string {
  return color + hexByte(opacity);
}

/** The colour that lies `share` (0 to 1) of the way along `tones`. */
export function toneAt(tones: readonly string[], share: number): string {
  const place = clamp(share) * (tones.length - 1);
  const index = Math.min(tones.length - 2, Math.floor(place));
  const tone = blend(rgb(tones[index]), rgb(tones[index + 1]), place - index);
  return `#${tone.map(hexByte).join("")}`;
}

function hexByte(share: number): string {
  const byte = Math.round(255 * share);
  return byte.toString(16).padStart(2, "0");
}
