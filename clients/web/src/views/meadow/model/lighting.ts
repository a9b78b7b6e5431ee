/** Works out once what colour each vertex has at dusk, so that the shaders have little to do.
 * What lamps give is kept apart, so that they can go out. */

import { BLACK, blend, product, type Rgb, rgb, WHITE } from "../../../math/color";
import { clamp, mix, smooth } from "../../../math/numbers";
import type { Vector } from "../../../world/generated";
import { type Air, GLOW_SHARE } from "../space/air";
import type { PoseTime } from "../space/pose";
import type { Projection } from "../space/projection";
import { origin, scaleOf } from "../space/transform";
import { difference, dot, magnitude, scaled, sum, unit } from "../space/vector";
import { NO_JOINT, type Rig } from "./rig";

export const NO_LAMP = -1;
const UNLIT = -1;
/** The CPU poses each of these in every frame. Any beyond them shine steadily from their rest. */
const MOST_LIVE = 1024;
/** So many lamps that overlap have long since made their surroundings white. */
const MOST_IN_A_CELL = 48;
/** Even the farthest things keep a little of their own colour. */
const THICKEST_HAZE = 0.93;
/** Mist lies in the lowest few metres, as a share of the visibility. */
const MIST_HEIGHT = 0.03;
/** How much of the ambient light reaches the very foreground, which is dark to frame the rest. */
const FOREGROUND_LIGHT = 0.58;

/** How far from its start a body's light is reckoned with, in metres. */
const BODY_TRAVEL = 40;
/** A lamp that cannot be baked keeps a vertex unless another is this many times as strong there. */
const DRIVEN_FAVOUR = 8;

export interface Lamp {
  /** Its index among the placed parts. */
  readonly index: number;
  readonly position: Vector;
  readonly range: number;
  /** Its colour times its intensity. */
  readonly power: Rgb;
  readonly meanBrightness: number;
  readonly travel: number;
  /** Whether it can be switched or carried off, so that its light must never be baked. */
  readonly isDriven: boolean;
  /** Its place in the shader's table, or NO_LAMP. */
  slot: number;
}

const NO_LAMPS: readonly Lamp[] = [];

/** The share of a lamp's power at a distance, given as (distance / range)^2. As in the shader. */
function falloff(squaredShare: number): number {
  const near = Math.max(0, 1 - squaredShare);
  return (near * near) / (1 + 5 * squaredShare);
}

function cellKey(column: number, row: number): number {
  return ((column & 0x7fff) << 15) | (row & 0x7fff);
}

/**
 * The parts that cast light. There may be any number, because their light is baked into the
 * vertices. Only the strongest one that glows or moves is left, for each vertex, to the shader.
 */
export class Lamps {
  readonly live: Lamp[] = [];
  /** A grid on the ground for each power of two of reach, so that a lamp is in at most 9 cells. */
  private readonly grids: { size: number; cells: Map<number, Lamp[]> }[] = [];

  constructor(
    private readonly rig: Rig,
    projection: Projection,
  ) {
    const lamps = rig.placed.flatMap(({ part: { light, animation }, rest }, index): Lamp | [] => {
      if (!light || light.range <= 0) return [];
      return {
        index,
        position: origin(rest),
        range: light.range * scaleOf(rest),
        power: scaled(rgb(light.color), light.intensity),
        meanBrightness: 1 - (animation?.glow ?? 0) / 2,
        travel: rig.objects.ballOf.has(index) ? BODY_TRAVEL : rig.sweepOf(index, 0).travel,
        isDriven: rig.isDriven(index),
        slot: NO_LAMP,
      };
    });
    const prominence = (lamp: Lamp) => lamp.range * projection.scaleAt(lamp.position);
    for (const lamp of lamps.sort((a, b) => prominence(b) - prominence(a))) {
      if (rig.jointOf[lamp.index] !== NO_JOINT && this.live.length < MOST_LIVE) {
        lamp.slot = this.live.push(lamp) - 1;
      }
      this.file(lamp);
    }
  }

  /** Those that may reach a point. */
  near(point: Vector): readonly Lamp[] {
    let lamps = NO_LAMPS;
    for (let at = 0; at < this.grids.length; at++) {
      const { size, cells } = this.grids[at];
      const cell = cells.get(cellKey(Math.floor(point[0] / size), Math.floor(point[2] / size)));
      if (cell) lamps = lamps === NO_LAMPS ? cell : lamps.concat(cell);
    }
    return lamps;
  }

  /** The colour that the shader gives a vertex at `point`, with its live lamp at its mean. */
  lightOnAverage({ color, lamp, reflectance }: Shade, point: Vector): Rgb {
    if (lamp === NO_LAMP) return color;
    const { position, range, power, meanBrightness } = this.live[lamp];
    const share = meanBrightness * falloff((magnitude(difference(position, point)) / range) ** 2);
    return sum(color, scaled(product(reflectance, power), share));
  }

  /** Two rows of four for each live lamp: its place and 1 / range^2, then its present power.
   * `showing` is how much of any lamp's light shows against the day's. */
  write(time: PoseTime, rows: Float32Array, lampsOn: number, showing: number): void {
    for (const { index, range, power, slot } of this.live) {
      const { matrix, brightness } = this.rig.poseOf(index, time);
      const share = brightness * showing * this.rig.shineOf(index, lampsOn);
      rows.set([...origin(matrix), range ** -2, ...scaled(power, share)], 8 * slot);
    }
  }

  private file(lamp: Lamp): void {
    const reach = lamp.range + lamp.travel;
    const size = 2 ** Math.ceil(Math.log2(reach));
    const known = this.grids.find((grid) => grid.size === size);
    const cells = known?.cells ?? new Map<number, Lamp[]>();
    if (!known) this.grids.push({ size, cells });
    const [x, , z] = lamp.position;
    for (let column = Math.floor((x - reach) / size); column * size < x + reach; column++) {
      for (let row = Math.floor((z - reach) / size); row * size < z + reach; row++) {
        const cell = cells.get(cellKey(column, row)) ?? [];
        if (cell.length < MOST_IN_A_CELL) cell.push(lamp);
        cells.set(cellKey(column, row), cell);
      }
    }
  }
}

/** A point of a surface, before it is lit. */
export interface Surface {
  readonly position: Vector;
  readonly normal: Vector;
  readonly albedo: Rgb;
  readonly emissive: number;
  /** How much of the sun shines through it, from 0 to 1. */
  readonly rim: number;
  /** Whether it shows exactly its albedo, whatever the light and the haze. */
  readonly unlit?: boolean;
}

export interface Shade {
  /** What the shader makes of the next five at dusk, with the lamps on. */
  readonly color: Rgb;
  /** Under the sky alone. */
  readonly plain: Rgb;
  /** Its own shine and the steady lamps' light, and the share of `plain` that gives way to them. */
  readonly glow: Rgb;
  readonly emissive: number;
  /** How much of the haze is the afterglow's colour, or UNLIT. */
  readonly warmth: number;
  /** How much of `color` is haze. */
  readonly haze: number;
  /** The slot of the one lamp that is left to the shader, or NO_LAMP. */
  readonly lamp: number;
  /** How much of that lamp's light it gives back. */
  readonly reflectance: Rgb;
}

function facingOf(lamp: Lamp, { position, normal }: Surface): number {
  return 0.62 + 0.38 * dot(normal, unit(difference(lamp.position, position)));
}

function meanLightOf(lamp: Lamp, surface: Surface): Rgb {
  const toLamp = difference(lamp.position, surface.position);
  const share = falloff(dot(toLamp, toLamp) / lamp.range ** 2) * facingOf(lamp, surface);
  return scaled(lamp.power, share * lamp.meanBrightness);
}

export function unlitShade(color: Rgb): Shade {
  const [glow, reflectance] = [BLACK, BLACK];
  return {
    color,
    plain: color,
    glow,
    emissive: 0,
    warmth: UNLIT,
    haze: 0,
    lamp: NO_LAMP,
    reflectance,
  };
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
    const { projection } = air;
    this.skyLight = blend(blend(air.zenith, air.middle, 0.6), [0.8, 0.98, 1], 0.58);
    this.groundLight = scaled(blend(this.skyLight, air.haze, 0.4), 0.5);
    this.sunLight = scaled(air.sunColor, air.sky.sun.intensity);
    this.fill = unit(
      sum(sum(scaled(projection.right, 0.7), scaled(projection.forward, -0.5)), [0, 0.5, 0]),
    );
  }

  /** It runs for most vertices of a scene, so it works channel by channel and makes few triples. */
  shade(surface: Surface): Shade {
    const { position, albedo, emissive } = surface;
    if (surface.unlit) return unlitShade(albedo);
    const { air } = this;
    const { projection, sky } = air;
    const away = difference(position, projection.eye);
    const { x, depth } = projection.projectDirection(away);
    const mist = 1 + 0.9 * Math.exp(-Math.max(0, position[1]) / (MIST_HEIGHT * sky.visibility));
    const thickness =
      THICKEST_HAZE * (1 - Math.exp(-1.3 * mist * (magnitude(away) / sky.visibility) ** 1.6));
    const haze = thickness / (1 + 3 * emissive);
    const warmth = air.warmthAt(x);
    const plain = this.daylight(surface, x, depth, warmth);
    const dullness = clamp(1 - emissive);
    let glow = emissive > 0 ? this.shine(surface) : BLACK;
    let reflectance = BLACK;
    const lamplight = this.lamplight(surface);
    if (lamplight) {
      // Lamplight on green would be olive. A painter makes it gold, so the colour counts for less.
      const grey = 0.2 + (albedo[0] + albedo[1] + albedo[2]) / 3;
      const response = scaled(blend(albedo, [grey, grey, grey], 0.8), dullness);
      glow = sum(glow, scaled(product(response, lamplight.steady), dullness));
      reflectance = scaled(response, lamplight.facing * (1 - haze));
    }
    const seen = (at: number) =>
      mix(
        plain[at] * dullness + glow[at],
        mix(air.haze[at], air.afterglow[at], GLOW_SHARE * warmth),
        haze,
      );
    return {
      color: [seen(0), seen(1), seen(2)],
      plain,
      glow,
      emissive: clamp(emissive),
      warmth: GLOW_SHARE * warmth,
      haze,
      lamp: lamplight?.lamp ?? NO_LAMP,
      reflectance,
    };
  }

  /** What shines is brightest where it faces the camera, which keeps it from looking flat. */
  private shine({ normal, albedo, emissive }: Surface): Rgb {
    const core =
      clamp(emissive - 0.6) * Math.max(0, -dot(normal, this.air.projection.forward)) ** 2;
    return blend(scaled(albedo, emissive * (1 + 0.5 * core)), WHITE, clamp((emissive - 1) / 6));
  }

  /** The sun is behind most things, so its light is drawn round to the side that is nearer to it. */
  private daylight(
    { normal, albedo, rim }: Surface,
    x: number,
    depth: number,
    warmth: number,
  ): Rgb {
    const { projection, sunset, toSun } = this.air;
    const side = clamp((sunset.x - x) / 150, -1, 1);
    const toLight = 0.8 * side * dot(normal, projection.right) + 0.5 * dot(normal, toSun);
    const sunlit = smooth(0.1, 1, toLight + 0.3 * normal[1]) * 0.5;
    const open = smooth(0.75, 2, depth / projection.foreground);
    const exposure = (FOREGROUND_LIGHT + (1 - FOREGROUND_LIGHT) * open) * (0.86 + 0.2 * warmth);
    const filled = 1 + 0.3 * Math.max(0, dot(normal, this.fill));
    const shineThrough = rim * (0.1 + 0.3 * warmth) + 0.07 * sunlit;
    const { groundLight, skyLight, sunLight } = this;
    const channel = (at: number) => {
      const ambient = mix(groundLight[at], skyLight[at], 0.5 + 0.5 * normal[1]) * filled;
      const reflected = albedo[at] * (ambient + sunLight[at] * sunlit);
      return (reflected + sunLight[at] * shineThrough) * exposure;
    };
    return [channel(0), channel(1), channel(2)];
  }

  /** Gives nothing where no lamp reaches. */
  private lamplight(surface: Surface) {
    const lamps = this.lamps.near(surface.position);
    let steady = BLACK;
    let live: Lamp | undefined;
    let strongest = 0;
    for (let at = 0; at < lamps.length; at++) {
      const lamp = lamps[at];
      const closest = magnitude(difference(lamp.position, surface.position)) - lamp.travel;
      if (closest >= lamp.range) continue;
      const favour = lamp.isDriven ? DRIVEN_FAVOUR : 1;
      const strength =
        favour * magnitude(lamp.power) * falloff((Math.max(0, closest) / lamp.range) ** 2);
      const takesOver = lamp.slot !== NO_LAMP && strength > strongest;
      const baked = takesOver ? live : lamp;
      if (baked && !baked.isDriven) steady = sum(steady, meanLightOf(baked, surface));
      if (!takesOver) continue;
      live = lamp;
      strongest = strength;
    }
    if (!live && steady === BLACK) return undefined;
    return { steady, lamp: live?.slot ?? NO_LAMP, facing: live ? facingOf(live, surface) : 0 };
  }
}
