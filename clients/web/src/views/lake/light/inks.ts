/** Mixes the colours that the materials have in one light. */

import { BLACK, blend, product, type Rgb, rgb, WHITE } from "../../../math/color";
import { clamp, mix, smooth } from "../../../math/numbers";
import { type Light, SEASONS, weigh } from "../../../sky/light";
import { MATERIALS, type Material, type Materials, type Solid, type Tones } from "./materials";

const DUSK_SHARES = { lamps: 1, stars: 1, night: 0, glow: 1, mist: 0, snow: 0, winter: 0 };

/** All that a sheet may know of the sky, so that two alike give the same sheet. */
export interface Inks {
  /** Each is "#rrggbb". */
  readonly tones: Readonly<Record<Material, readonly string[]>>;
  /** Each is from 0 to 1. */
  readonly shares: Readonly<typeof DUSK_SHARES>;
}

/** What dusk makes of white, in the shade and in the open. */
const TWILIGHT: Tones = [
  [0.24, 0.22, 0.42],
  [0.66, 0.54, 0.66],
];
const SNOW_LIGHT: Tones = [
  [0.4, 0.38, 0.62],
  [0.84, 0.74, 0.84],
];
const SNOW_SHADE: Rgb = [0.72, 0.8, 0.94];
const WET: Rgb = [0.82, 0.87, 0.93];

export function hexByte(share: number): string {
  return (256 + Math.round(255 * clamp(share))).toString(16).slice(1);
}

export function hex(color: Rgb): string {
  return `#${color.map(hexByte).join("")}`;
}

function tonesOf(materials: Materials, air: object, lit: (solid: Solid) => Tones): Inks["tones"] {
  const solids = Object.entries(materials.solids).map(([name, solid]) => [name, lit(solid)]);
  const all = [...Object.entries({ ...materials.shining, ...air }), ...solids];
  return Object.fromEntries(all.map(([name, tones]) => [name, (tones as Tones).map(hex)]));
}

/** The darker tones are the shade, which only the sky lights, and the lighter face the sun. */
function litTones(solid: Solid, light: Light): Tones {
  const { far = 0, snowy = 0, kept = 0 } = solid;
  const notDusk = 1 - light.hours.dusk * (1 - light.overcast);
  return solid.dusk.map((own, at, { length }) => {
    const facing = mix(kept ? 0.6 : 0.2, 1, length > 1 ? at / (length - 1) : 1);
    let [dusk, day] = [own, solid.day[at]];
    const cover = (color: Rgb, share: number, twilight = TWILIGHT) => {
      day = blend(day, color, share);
      dusk = blend(dusk, product(color, blend(twilight[0], twilight[1], facing)), share);
    };
    for (const season of SEASONS) {
      const tones = solid[season];
      if (tones) cover(tones[at], light.seasons[season]);
    }
    cover(
      blend(SNOW_SHADE, WHITE, facing),
      light.snow * snowy * smooth(0.1, 0.7, facing),
      SNOW_LIGHT,
    );
    const { afterglow, skylight, sunlight } = light;
    const sum = (channel: number) =>
      dusk[channel] * afterglow[channel] +
      day[channel] * (skylight[channel] + sunlight[channel] * facing);
    const lit = product([sum(0), sum(1), sum(2)], blend(WHITE, WET, kept ? 0 : light.wetness));
    const seen = blend(lit, blend(dusk, day, light.day), kept * mix(1, light.overcast, light.day));
    return blend(seen, light.haze, far * notDusk);
  });
}

export function inksOf(materials: Materials, light: Light): Inks {
  const { hours, overcast, zenith, middle, horizon, cloudShade, cloudLit } = light;
  const airy = (name: keyof Materials["air"]["dusk"], closed: (share: number) => Rgb) =>
    materials.air.dusk[name].map((_, at, { length }) => {
      const open = weigh(hours, (hour) => materials.air[hour][name][at]);
      return blend(open, closed(at / (length - 1)), overcast);
    });
  const air = {
    sky: airy("sky", (low) => blend(blend(zenith, middle, clamp(2 * low)), horizon, low ** 3)).map(
      (tone) => blend(tone, horizon, 0.5 * light.fog),
    ),
    cloud: airy("cloud", (low) =>
      blend(blend(zenith, BLACK, 0.3), blend(cloudShade, cloudLit, low), 1 - 0.75 * light.storm),
    ),
    sunlit: airy("sunlit", (bright) => blend(cloudShade, light.sun, mix(0.35, 0.9, bright))),
  };
  const { lamps, stars, night, glow, snow } = light;
  const mist = clamp(light.fog + 0.2 * (light.rain + light.snowfall));
  return {
    tones: tonesOf(materials, air, (solid) => litTones(solid, light)),
    shares: { lamps, stars, night, glow, mist, snow, winter: light.seasons.winter },
  };
}

export function duskInks(materials = MATERIALS): Inks {
  return { tones: tonesOf(materials, materials.air.dusk, ({ dusk }) => dusk), shares: DUSK_SHARES };
}

/** About the most that a colour of a sheet differs between two inks, from 0 to 1. */
export function inksApart(one: Inks, other: Inks): number {
  let most = 0;
  for (const [name, tones] of Object.entries(one.tones)) {
    for (const [at, tone] of tones.entries()) {
      const those = rgb(other.tones[name as Material][at]);
      most = Math.max(most, ...rgb(tone).map((share, channel) => Math.abs(share - those[channel])));
    }
  }
  for (const [name, share] of Object.entries(one.shares)) {
    most = Math.max(most, 0.4 * Math.abs(share - other.shares[name as keyof Inks["shares"]]));
  }
  return most;
}
