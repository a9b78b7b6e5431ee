/** Skies that no server sent: the fixed dusk, and one that an author chooses under `?inspect`. */

import { cycle, TURN_RAD } from "../math/numbers";
import type { SkyState } from "../world/generated";

/** With this wind, what bends does so exactly as its scene says. */
export const USUAL_WIND = 0.375;
export const DUSK_HOUR = 18.25;

const LATITUDE_RAD = (40 * TURN_RAD) / 360;
const DUSK_MOON_PHASE = 0.181;
const WINDS = { clear: USUAL_WIND, rain: 0.5, storm: 0.9, snow: 0.3, fog: 0.12 };
const INTENSITY = 0.8;

/** Elevation and azimuth. */
function bearingAt(hour: number): [number, number] {
  const angle = (TURN_RAD * (hour - 12)) / 24;
  const azimuth = Math.atan2(-Math.sin(angle), -Math.cos(angle) * Math.sin(LATITUDE_RAD));
  return [
    Math.asin(Math.cos(angle) * Math.cos(LATITUDE_RAD)),
    TURN_RAD * cycle(azimuth / TURN_RAD),
  ];
}

/** The sky of `{"hour": ...}`, as the server's almanac.c has it, in a weather that has set in. */
export function skyAtHour(
  hour: number,
  weather: SkyState["weather"] = "clear",
  season: SkyState["season"] = "summer",
): SkyState {
  const [sun_elevation, sun_azimuth] = bearingAt(hour);
  const [moon_elevation, moon_azimuth] = bearingAt(DUSK_HOUR - 24 * DUSK_MOON_PHASE);
  return {
    sun_elevation,
    sun_azimuth,
    moon_elevation,
    moon_azimuth,
    moon_phase: cycle(DUSK_MOON_PHASE + (hour - DUSK_HOUR) / 24),
    season,
    season_share: 1,
    weather,
    intensity: weather === "clear" ? 0 : INTENSITY,
    wind: WINDS[weather],
    wetness: Number(weather === "rain" || weather === "storm"),
    snow: Number(weather === "snow"),
  };
}

export const DUSK_SKY = skyAtHour(DUSK_HOUR);
