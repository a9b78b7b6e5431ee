/** The scene's sky as the camera sees it: what the backdrop and the model must agree on. */

import { blend, product, type Rgb, rgb } from "../../../math/color";
import type { Point } from "../../../math/coordinates";
import { clamp, smooth } from "../../../math/numbers";
import { DUSK_SKY } from "../../../sky/held_sky";
import type { Light } from "../../../sky/light";
import type { Sky, Vector } from "../../../world/generated";
import { bearing, type Projection } from "./projection";

export const INK: Rgb = [0.035, 0.05, 0.11];

/** How far to either side of the sun, in stage units, the afterglow warms the haze. */
export const GLOW_REACH = 620;
/** How much it does so, straight toward the sun. */
export const GLOW_SHARE = 0.4;

/*
 * The whole sky is folded into the picture, as an illustrator would have it. The sun rises and sets
 * at the scene's `sun.azimuth` and loops to the right between, and the moon passes through the
 * place that the scene gives it. These are in stage units.
 */
const SUN_LOOP = { right: 370, breadth: 120, height: 470, atRising: 45 };
const MOON_SWING_RAD = 0.17;

/** A body climbs quickly from the horizon and then keeps near its top. */
function climbOf(elevation: number, quickness: number): number {
  return elevation > 0 ? 1 - Math.exp(-quickness * elevation) : quickness * elevation;
}

function toMoonOf({ moon }: Sky, { moon_azimuth, moon_elevation } = DUSK_SKY): Vector {
  const swing = MOON_SWING_RAD * (Math.sin(moon_azimuth) - Math.sin(DUSK_SKY.moon_azimuth));
  const climb = climbOf(moon_elevation, 3.5) / climbOf(DUSK_SKY.moon_elevation, 3.5);
  return bearing(moon.azimuth + swing, Math.max(-0.3, moon.elevation * climb));
}

/** By day the grass is light already, and the wind turns it gold rather than white. */
function sheenUnder({ day, night, snow, overcast }: Light): Rgb {
  const open = blend(blend([1, 1, 1], [0.66, 0.5, 0.42], day), [0.42, 0.5, 0.72], night);
  return blend(open, [0, 0, 0], Math.max(0.3 * overcast, 0.8 * snow));
}

export class Air {
  readonly zenith: Rgb;
  readonly middle: Rgb;
  readonly horizon: Rgb;
  readonly haze: Rgb;
  readonly sunColor: Rgb;
  readonly moonColor: Rgb;
  /** What the haze turns to, toward the sun. */
  readonly afterglow: Rgb;
  /** What a crest of the breeze adds to the grass. */
  readonly sheen: Rgb;
  readonly toSun: Vector;
  readonly toMoon: Vector;
  /** Where the sun went down, on the stage. */
  readonly sunset: Point;
  /** From 0, with no sun or with the sun behind the camera, to 1. */
  readonly glow: number;
  /** Where the sun is, on the stage. */
  readonly sun: Point;
  /** How far fog, rain, snow or the morning's mist shorten the view, from 0 to 1. */
  readonly murk: number;

  /** Without `light` it is the scene's own dusk. */
  constructor(
    readonly sky: Sky,
    readonly projection: Projection,
    readonly light?: Light,
  ) {
    this.zenith = light?.zenith ?? rgb(sky.zenith);
    this.middle = light?.middle ?? rgb(sky.middle);
    this.horizon = light?.horizon ?? rgb(sky.horizon);
    this.haze = light?.haze ?? rgb(sky.haze);
    this.sunColor = light?.sun ?? rgb(sky.sun.color);
    this.moonColor = rgb(sky.moon.color);
    this.afterglow = blend(this.horizon, this.middle, 0.18);
    const sheen = blend([0.85, 1, 0.8], this.horizon, 0.4);
    this.sheen = light ? product(sheen, sheenUnder(light)) : sheen;
    this.toSun = bearing(sky.sun.azimuth, 0);
    this.toMoon = toMoonOf(sky, light?.sky);
    const sun = projection.projectDirection(this.toSun);
    this.sunset = { x: clamp(sun.x, -1e4, 1e4), y: projection.horizon };
    this.glow = sun.depth > 0 ? clamp(sky.sun.intensity) * (light?.glow ?? 1) : 0;
    const { sun_elevation, sun_azimuth } = light?.sky ?? DUSK_SKY;
    const climb = climbOf(sun_elevation, 2.6);
    const right = (SUN_LOOP.right + SUN_LOOP.breadth * Math.sin(sun_azimuth)) * clamp(climb) ** 1.3;
    this.sun = {
      x: this.sunset.x + right,
      y: this.sunset.y - SUN_LOOP.atRising - SUN_LOOP.height * climb,
    };
    this.murk = light
      ? light.fog +
        0.22 * light.rain +
        0.28 * light.snowfall +
        0.2 * (light.hours.dawn + light.hours.sunrise) * (1 - light.overcast)
      : 0;
  }

  under(light: Light): Air {
    return new Air(this.sky, this.projection, light);
  }

  /** How much of the afterglow is in the direction of a stage x, from 0 to 1. */
  warmthAt(x: number): number {
    return this.glow * smooth(GLOW_REACH, 0, Math.abs(x - this.sunset.x));
  }

  hazeAt(x: number): Rgb {
    return blend(this.haze, this.afterglow, GLOW_SHARE * this.warmthAt(x));
  }
}
