/** The scene's sky as the camera sees it: what the backdrop and the model must agree on. */

import { blend, type Rgb, rgb } from "../../../math/color";
import type { Point } from "../../../math/coordinates";
import { clamp, smooth } from "../../../math/numbers";
import type { Sky, Vector } from "../../../world/generated";
import { bearing, type Projection } from "./projection";

export const INK: Rgb = [0.035, 0.05, 0.11];

/** How far to either side of the sun, in stage units, the afterglow warms the haze. */
export const GLOW_REACH = 620;
/** How much it does so, straight toward the sun. */
export const GLOW_SHARE = 0.4;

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

  constructor(
    readonly sky: Sky,
    readonly projection: Projection,
  ) {
    this.zenith = rgb(sky.zenith);
    this.middle = rgb(sky.middle);
    this.horizon = rgb(sky.horizon);
    this.haze = rgb(sky.haze);
    this.sunColor = rgb(sky.sun.color);
    this.moonColor = rgb(sky.moon.color);
    this.afterglow = blend(this.horizon, this.middle, 0.18);
    this.sheen = blend([0.85, 1, 0.8], this.horizon, 0.4);
    this.toSun = bearing(sky.sun.azimuth, 0);
    this.toMoon = bearing(sky.moon.azimuth, sky.moon.elevation);
    const sun = projection.projectDirection(this.toSun);
    this.sunset = { x: clamp(sun.x, -1e4, 1e4), y: projection.horizon };
    this.glow = sun.depth > 0 ? clamp(sky.sun.intensity) : 0;
  }

  /** How much of the afterglow is in the direction of a stage x, from 0 to 1. */
  warmthAt(x: number): number {
    return this.glow * smooth(GLOW_REACH, 0, Math.abs(x - this.sunset.x));
  }

  hazeAt(x: number): Rgb {
    return blend(this.haze, this.afterglow, GLOW_SHARE * this.warmthAt(x));
  }
}
