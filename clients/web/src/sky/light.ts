/** Turns the replicated sky into light. Views and widgets all read it, so that they agree. */

import type { Moment } from "../drawing/view";
import { chance } from "../math/chance";
import { blend, product, type Rgb, WHITE } from "../math/color";
import { clamp, mix, smooth } from "../math/numbers";
import type { Scene, SkyState } from "../world/generated";
import { type Conditions, conditionsOf } from "./conditions";
import { DUSK_SKY, USUAL_WIND } from "./held_sky";
import { OVERCAST, type Palette, palettesOf } from "./palettes";

export type Season = SkyState["season"];

export const SEASONS: readonly Season[] = ["spring", "summer", "autumn", "winter"];

/** A story's first minutes have an open sky, whatever the cover. */
const OPENING_S = [180, 300] as const;
const LIGHTNING_EVERY_S = 11;
const LIGHTNING_S = 0.9;

/** Every plain number runs from 0 to 1, unless it says otherwise. */
export interface Light extends Palette, Conditions {
  /** What it was made from: the room's, this screen's own under `?inspect`, or the fixed dusk. */
  readonly sky: SkyState;
  /** The share of each. They add up to 1. */
  readonly seasons: Readonly<Record<Season, number>>;
  /** How far lamps and windows are on, and the stars out. */
  readonly lamps: number;
  readonly stars: number;
  /** The glow of a low sun on the horizon. */
  readonly glow: number;
  /** What white looks like in the open, with white at dusk counted as white. For sprites. */
  readonly tint: Rgb;
  /** How much of the sky has clouds to draw. */
  readonly clouds: number;
  /** Multiplies every `bend`: from 0.4 in a calm to 2 in a gale, and 1 in the usual wind. */
  readonly lean: number;
}

/** Whether a scene's light can ever be other than its fixed dusk, leaving `?inspect` aside. */
export function hasSky({ day, weather }: Scene): boolean {
  return Boolean(day ?? weather.kinds);
}

/** The sum of some colours, each times its share: for a view that has colours for each hour. */
export function weigh<Key extends string>(
  shares: Readonly<Record<Key, number>>,
  colorOf: (key: Key) => Rgb,
): Rgb {
  const total: [number, number, number] = [0, 0, 0];
  for (const key in shares) {
    if (shares[key] === 0) continue;
    const color = colorOf(key);
    for (const at of [0, 1, 2]) total[at] += shares[key] * color[at];
  }
  return total;
}

function seasonsOf({ season, season_share }: SkyState): Record<Season, number> {
  const seasons = { spring: 0, summer: 0, autumn: 0, winter: 0, [season]: season_share };
  seasons[SEASONS[(SEASONS.indexOf(season) + 3) % 4]] = 1 - season_share;
  return seasons;
}

function compute(scene: Scene, sky: SkyState, cover: number): Light {
  const conditions = conditionsOf(sky);
  const { hours, day, night, overcast, rain, storm, snowfall, fog } = conditions;
  const open = palettesOf(scene.sky);
  const times = { night, day, twilight: 1 - night - day };
  const closed = (key: keyof Palette) => weigh(times, (time) => OVERCAST[time][key]);
  const colors = Object.keys(open.dusk).map((name) => {
    const key = name as keyof Palette;
    const isAir = key !== "afterglow" && key !== "sunlight";
    // Fog and snow are pale, and a storm is dark.
    const pale = blend(
      closed(key),
      closed("sun"),
      isAir ? (0.6 * fog + 0.4 * snowfall) * (0.25 + 0.75 * day) : 0,
    );
    const dark = product(
      pale,
      blend(WHITE, [0.56, 0.6, 0.72], isAir ? storm * (0.4 + 0.6 * day) : 0),
    );
    return [
      key,
      blend(
        weigh(hours, (hour) => open[hour][key]),
        dark,
        overcast,
      ),
    ];
  });
  const palette: Palette = Object.fromEntries(colors);
  const { afterglow, skylight, sunlight } = palette;
  const white = (at: number) => clamp(afterglow[at] + skylight[at] + sunlight[at] + 0.3 * night);
  return {
    ...palette,
    ...conditions,
    sky,
    seasons: seasonsOf(sky),
    lamps: Math.max(
      smooth(0.085, -0.03, sky.sun_elevation),
      0.75 * smooth(0.3, 0.8, Math.max(rain, snowfall, fog)),
    ),
    stars: (night + hours.dusk + 0.4 * hours.dawn) ** 2 * (1 - overcast) ** 2,
    glow: (hours.dusk + hours.dawn + hours.golden + hours.sunrise) * (1 - 0.85 * overcast),
    tint: [white(0), white(1), white(2)],
    clouds: cover,
    lean: mix(0.4, 1, sky.wind / USUAL_WIND),
  };
}

/** It takes some tens of microseconds: call it once for each picture. */
export function lightOf({ state, local, time }: Moment, scene: Scene): Light {
  const own = local?.sky;
  const sky = own ?? state.sky;
  if (!sky) return duskOf(scene);
  const opened = scene.day?.minutes && !own ? smooth(...OPENING_S, time) : 1;
  const cover = state.cover * opened;
  return compute(scene, sky, mix(cover, 1, sky.weather === "fog" ? 0 : clamp(2 * sky.intensity)));
}

/** The light of a scene with no sky of its own. */
export function duskOf(scene: Scene): Light {
  return compute(scene, DUSK_SKY, 0);
}

/** The one or two seasons that have a share. */
export function seasonsIn({ seasons }: Light): Season[] {
  return SEASONS.filter((season) => seasons[season] > 0);
}

/** About the most that any colour of a picture can differ between two lights, from 0 to 1. */
export function changeBetween(one: Light, other: Light): number {
  const colors = [
    "zenith",
    "middle",
    "horizon",
    "haze",
    "afterglow",
    "skylight",
    "sunlight",
  ] as const;
  const shares = ["lamps", "glow", "clouds", "overcast", "fog", "wetness", "snow"] as const;
  return Math.max(
    ...colors.flatMap((key) => one[key].map((channel, at) => Math.abs(channel - other[key][at]))),
    ...shares.map((key) => 0.5 * Math.abs(one[key] - other[key])),
    ...SEASONS.map((season) => 0.5 * Math.abs(one.seasons[season] - other.seasons[season])),
  );
}

/**
 * How bright the lightning is at the shared clock. It is one soft swell, seconds from the last.
 * Leave it out of a still picture, which is all that a viewer with reduced motion gets.
 */
export function lightningAt({ storm }: Light, clock: number): number {
  const turn = Math.floor(clock / LIGHTNING_EVERY_S);
  if (chance(turn, 0) >= storm - 0.3) return 0;
  const age = (clock - LIGHTNING_EVERY_S * (turn + 0.6 * chance(turn, 1))) / LIGHTNING_S;
  return smooth(0, 0.15, age) * smooth(1, 0.15, age) * mix(0.6, 1, chance(turn, 2));
}
