/** The hour and the weather as shares. They need no palette, so a widget can read them cheaply. */

import { clamp, smooth } from "../math/numbers";
import type { SkyState } from "../world/generated";
import type { Hour } from "./palettes";

/** Each palette is whole at its height of the sun, in degrees: [height, evening, morning]. */
const HEIGHTS: readonly (readonly [number, Hour, Hour])[] = [
  [-17, "night", "night"],
  [-7, "dusk", "dawn"],
  [-2.5, "dusk", "dawn"],
  [6, "golden", "sunrise"],
  [21, "morning", "morning"],
  [42, "noon", "noon"],
];

/** Every number runs from 0 to 1. */
export interface Conditions {
  /** The share of each palette. They add up to 1. */
  readonly hours: Readonly<Record<Hour, number>>;
  /** Both are 0 in twilight. */
  readonly day: number;
  readonly night: number;
  /** How far the clouds have closed into one sheet. */
  readonly overcast: number;
  /** What is in the air. A storm has rain too. */
  readonly rain: number;
  readonly storm: number;
  readonly snowfall: number;
  readonly fog: number;
  /** What is on the ground. */
  readonly wetness: number;
  readonly snow: number;
}

function hoursOf({ sun_elevation, sun_azimuth }: SkyState): Record<Hour, number> {
  const hours = { night: 0, dawn: 0, sunrise: 0, morning: 0, noon: 0, golden: 0, dusk: 0 };
  const degrees = clamp((sun_elevation * 180) / Math.PI, HEIGHTS[0][0], HEIGHTS[5][0]);
  const next = Math.max(
    1,
    HEIGHTS.findIndex(([height]) => height >= degrees),
  );
  const rise = smooth(HEIGHTS[next - 1][0], HEIGHTS[next][0], degrees);
  // Near the poles the sun turns from setting to rising in twilight, so this too is gradual.
  const early = smooth(-0.25, 0.25, Math.sin(sun_azimuth));
  for (const [[, evening, morning], share] of [
    [HEIGHTS[next - 1], 1 - rise],
    [HEIGHTS[next], rise],
  ] as const) {
    hours[evening] += share * (1 - early);
    hours[morning] += share * early;
  }
  return hours;
}

export function conditionsOf(sky: SkyState): Conditions {
  const hours = hoursOf(sky);
  const { night } = hours;
  const { wetness, snow } = sky;
  const day = hours.morning + hours.noon + 0.6 * (hours.golden + hours.sunrise);
  const of = (weather: SkyState["weather"]) => (sky.weather === weather ? sky.intensity : 0);
  const [storm, snowfall, fog] = [of("storm"), of("snow"), of("fog")];
  const rain = of("rain") + storm;
  const overcast =
    smooth(0, 0.6, rain) + 0.9 * smooth(0, 0.6, snowfall) + 0.8 * smooth(0, 0.8, fog);
  return { hours, day, night, overcast, rain, storm, snowfall, fog, wetness, snow };
}
