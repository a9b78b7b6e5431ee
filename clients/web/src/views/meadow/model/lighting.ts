/** Works out once what colour each vertex has at dusk, so that the shaders have little to do. */

import { clamp, smooth } from "../../../numbers";
import type { Vector } from "../../../scene";
import { BLACK, blend, product, type Rgb, WHITE } from "../../color";
import type { Air } from "../air";
import { difference, dot, magnitude, scaled, sum, unit } from "../transform";
import { falloff, type Lamp, type Lamps, NO_LAMP } from "./lamps";

/** Even the farthest things keep a little of their own colour. */
const THICKEST_HAZE = 0.93;
/** Mist lies in the lowest few metres, as a share of the visibility. */
const MIST_HEIGHT = 0.03;
/** How much of the ambient light reaches the very foreground, which is dark to frame the rest. */
const FOREGROUND_LIGHT = 0.58;

/** A point of a surface, before it is lit. */
export interface Surface {
  readonly position: Vector;
  readonly normal: Vector;
  readonly albedo: Rgb;
  readonly emissive: number;
  /** How much of the sun shines through it, from 0 to 1. */
  readonly rim: number;
}

export interface Shade {
  /** With all the light that does not change, and with the haze. */
  readonly color: Rgb;
  /** How much of `color` is haze. */
  readonly haze: number;
  /** The slot of the one lamp that is left to the shader, or NO_LAMP. */
  readonly lamp: number;
  /** How much of that lamp's light it gives back. */
  readonly reflectance: Rgb;
}

export class Lighting {
  private readonly skyLight: Rgb;
  private readonly groundLight: Rgb;
  private readonly sunLight: Rgb;
  private readonly fill: Vector;

  constructor(
    private readonly air: Air,
    private readonly lamps: Lamps,
  ) {
    const { lens } = air;
    this.skyLight = blend(blend(air.zenith, air.middle, 0.6), [0.8, 0.98, 1], 0.58);
    this.groundLight = scaled(blend(this.skyLight, air.haze, 0.4), 0.5);
    this.sunLight = scaled(air.sunColor, air.sky.sun.intensity);
    this.fill = unit(sum(sum(scaled(lens.right, 0.7), scaled(lens.forward, -0.5)), [0, 0.5, 0]));
  }

  shade(surface: Surface): Shade {
    const { position, albedo, emissive } = surface;
    const { lens, sky } = this.air;
    const { x, depth } = lens.project(position);
    const distance = magnitude(difference(position, lens.eye));
    const mist = 1 + 0.9 * Math.exp(-Math.max(0, position[1]) / (MIST_HEIGHT * sky.visibility));
    const thickness =
      THICKEST_HAZE * (1 - Math.exp(-1.3 * mist * (distance / sky.visibility) ** 1.6));
    const haze = thickness / (1 + 3 * emissive);
    // Lamplight on green would be olive. A painter makes it gold, so the colour counts for less.
    const grey = 0.2 + (albedo[0] + albedo[1] + albedo[2]) / 3;
    const response = scaled(blend(albedo, [grey, grey, grey], 0.8), clamp(1 - emissive));
    const { steady, lamp, facing } = this.lamplight(surface);
    const lit = sum(this.daylight(surface, x, depth), product(response, steady));
    const shining = emissive > 0 ? this.shine(surface) : BLACK;
    return {
      color: blend(sum(scaled(lit, clamp(1 - emissive)), shining), this.air.hazeAt(x), haze),
      haze,
      lamp,
      reflectance: scaled(response, facing * (1 - haze)),
    };
  }

  /** What shines is brightest where it faces the camera, which keeps it from looking flat. */
  private shine({ normal, albedo, emissive }: Surface): Rgb {
    const core = clamp(emissive - 0.6) * Math.max(0, -dot(normal, this.air.lens.forward)) ** 2;
    return blend(scaled(albedo, emissive * (1 + 0.5 * core)), WHITE, clamp((emissive - 1) / 6));
  }

  /** The sun is behind most things, so its light is drawn round to the side that is nearer to it. */
  private daylight({ normal, albedo, rim }: Surface, x: number, depth: number): Rgb {
    const { lens, sunset, toSun } = this.air;
    const side = clamp((sunset.x - x) / 150, -1, 1);
    const toLight = 0.8 * side * dot(normal, lens.right) + 0.5 * dot(normal, toSun);
    const sunlit = smooth(0.1, 1, toLight + 0.3 * normal[1]) * 0.5;
    const warmth = this.air.warmthAt(x);
    const open = smooth(0.75, 2, depth / lens.foreground);
    const exposure = (FOREGROUND_LIGHT + (1 - FOREGROUND_LIGHT) * open) * (0.86 + 0.2 * warmth);
    const ambient = scaled(
      blend(this.groundLight, this.skyLight, 0.5 + 0.5 * normal[1]),
      1 + 0.3 * Math.max(0, dot(normal, this.fill)),
    );
    const reflected = product(albedo, sum(ambient, scaled(this.sunLight, sunlit)));
    const shineThrough = rim * (0.1 + 0.3 * warmth) + 0.07 * sunlit;
    return scaled(sum(reflected, scaled(this.sunLight, shineThrough)), exposure);
  }

  private lamplight({ position, normal }: Surface) {
    const result = { steady: BLACK, lamp: NO_LAMP, facing: 0 };
    const facingOf = (toLamp: Vector) => 0.62 + 0.38 * dot(normal, unit(toLamp));
    const bake = (lamp: Lamp) => {
      const toLamp = difference(lamp.position, position);
      const share = falloff(dot(toLamp, toLamp) / lamp.range ** 2) * facingOf(toLamp);
      result.steady = sum(result.steady, scaled(lamp.power, share * lamp.meanBrightness));
    };
    let live: Lamp | undefined;
    let strongest = 0;
    this.lamps.near(position, (lamp) => {
      const closest = Math.max(0, magnitude(difference(lamp.position, position)) - lamp.travel);
      const strength = magnitude(lamp.power) * falloff((closest / lamp.range) ** 2);
      if (strength === 0) return;
      if (lamp.slot === NO_LAMP || strength <= strongest) return bake(lamp);
      if (live) bake(live);
      live = lamp;
      strongest = strength;
    });
    if (live) {
      result.lamp = live.slot;
      result.facing = facingOf(difference(live.position, position));
    }
    return result;
  }
}
