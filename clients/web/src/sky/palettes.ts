/** The chosen colours of each hour. Dusk's sky is the scene's own. */

import { BLACK, blend, type Rgb, rgb, WHITE } from "../math/color";
import type { Sky } from "../world/generated";

export interface Palette {
  /** The sky, from the top down, and what far things fade to. */
  readonly zenith: Rgb;
  readonly middle: Rgb;
  readonly horizon: Rgb;
  readonly haze: Rgb;
  /** The sun's disc, and its glow on the horizon. */
  readonly sun: Rgb;
  readonly cloudLit: Rgb;
  readonly cloudShade: Rgb;
  /** A surface shows `duskColor * afterglow + dayColor * (skylight + sunlight * facing)`. */
  readonly afterglow: Rgb;
  readonly skylight: Rgb;
  readonly sunlight: Rgb;
}

export type Hour = "night" | "dawn" | "sunrise" | "morning" | "noon" | "golden" | "dusk";

/** From ten colours, in the order of Palette. */
function palette(colors: string): Palette {
  const [zenith, middle, horizon, haze, sun, cloudLit, cloudShade, afterglow, skylight, sunlight] =
    colors.split(" ").map((digits) => rgb(`#${digits}`));
  const lights = { afterglow, skylight, sunlight };
  return { zenith, middle, horizon, haze, sun, cloudLit, cloudShade, ...lights };
}

// biome-ignore format: a table
const CHOSEN = {
  //                zenith middle horiz. haze   sun    cloud  shade  after. skyl.  sunl.
  night:   palette("060b26 13214f 35548a 22386a 8fa8d8 56699c 1b2852 26334d 14245a 122436"),
  dawn:    palette("1f3c78 6690c4 ffdcb8 84a0c8 ffe0c0 ffd0c4 7488b8 708898 2c4068 201814"),
  sunrise: palette("4a7cc4 b0b8dc ffdfb4 adb0cc ffe6b8 fff0dc b0a0c4 282828 6874a8 946434"),
  morning: palette("3f8ada 8ec8ee f4f2dc a9cde0 fff6dc ffffff b4c8e8 000000 9cb0dc 6e5c32"),
  noon:    palette("2c7cdc 6fbaf2 dcf2f4 9cc8e6 fffbe8 ffffff aac4ec 000000 9eb2e0 70602e"),
  golden:  palette("3c5ca8 b49cb8 ffcc84 a08ca4 ffd08c ffdcb0 a07ca4 505050 504c78 b07028"),
};

export function palettesOf(sky: Sky): Record<Hour, Palette> {
  const [middle, horizon] = [rgb(sky.middle), rgb(sky.horizon)];
  const dusk = {
    zenith: rgb(sky.zenith),
    middle,
    horizon,
    haze: rgb(sky.haze),
    sun: rgb(sky.sun.color),
    cloudLit: blend(blend(horizon, [1, 0.6, 0.65], 0.45), middle, 0.25),
    cloudShade: blend(middle, rgb(sky.zenith), 0.15),
    afterglow: WHITE,
    skylight: BLACK,
    sunlight: BLACK,
  };
  return { ...CHOSEN, dusk };
}

/** Under a closed sky, by night, in twilight and by day. */
// biome-ignore format: a table
export const OVERCAST = {
  night:    palette("101836 202e56 40547e 2e4268 6678a0 42527e 1c2850 2e3c58 203468 0c121c"),
  twilight: palette("1c2148 454672 8f7c98 4a5680 c0a0a4 6e6890 363a62 9ca8bc 0c1020 000000"),
  day:      palette("4f78a0 86aac4 dce8dc 9cbcc8 f4f4f0 c4d4e4 6888b0 000000 acc4e0 302a1e"),
};
