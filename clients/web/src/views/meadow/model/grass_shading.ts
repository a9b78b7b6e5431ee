/**
 * Shows the breeze in grass that a slow machine has drawn only once. That still picture has every
 * blade as pale as at a crest of the wind; this small image, stretched over it, darkens the troughs.
 * It also carries the shadows of clouds over the ground.
 */

import type { Moment } from "../../../drawing/view";
import { BLACK, blend, product, type Rgb } from "../../../math/color";
import { type Point, STAGE_HEIGHT, STAGE_WIDTH } from "../../../math/coordinates";
import { clamp, smooth } from "../../../math/numbers";
import type { Light } from "../../../sky/light";
import { gustAt } from "../../../world/formulas";
import { cloudShadeAt, cloudShadowsAt } from "../nature/cloud_shadows";
import { turnOf } from "../nature/materials";
import type { Air } from "../space/air";
import { difference, scaled, sum } from "../space/vector";
import type { Lamps } from "./lighting";
import type { PartBuilder } from "./part_builder";
import { bladeWidthAt } from "./plants";
import type { Rig } from "./rig";

/** In stage units. The ground is seen at a slant, so its waves are flat. */
const PIXEL: Point = { x: 50, y: 12 };
/** The shading reaches this far to each side of the stage. */
const BEYOND = STAGE_WIDTH;
const COLUMNS = (STAGE_WIDTH + 2 * BEYOND) / PIXEL.x;
const ROWS = Math.ceil(STAGE_HEIGHT / PIXEL.y) + 1;
/** In thick grass, what is seen of a blade is about this far up it. */
const SEEN_HEIGHT = 0.7;
/** Grass that covers this share of a pixel gets two thirds of the shading. Thinner grass gets
 * less, or the ground between its blades would be darkened too. */
const THIN_COVER = 0.6;
/** A cloud's full shadow, as a wash. */
const SHADE = { color: [10, 44, 96], opacity: 0.42 };

/** The grass behind one pixel. */
interface PixelGrass {
  /** The share of the pixel that blades cover, counting those that overlap. */
  cover: number;
  blade: PartBuilder;
  /** From the pixel to where that blade is seen, in pixels, squared. */
  miss: number;
}

/** What decides one pixel's opacity. */
interface Patch {
  readonly byte: number;
  readonly joint: number;
  /** Its blade's foot on the stage, where a gust is felt. */
  readonly foot: Point;
  /** The grass at dusk, with the lamps off and on, and by day. */
  readonly plain: Rgb;
  readonly lamplit: Rgb;
  readonly albedo: Rgb;
  /** How much of the sheen a crest adds, and how much of the pixel is grass. */
  readonly paling: number;
  readonly cover: number;
  /** In a trough, under the present light. */
  color: readonly number[];
  opacity: number;
}

/** A pixel of the ground: where that is, in depths of the foreground, and how clear of haze. */
interface Spot {
  readonly byte: number;
  readonly x: number;
  readonly z: number;
  readonly clearness: number;
}

export interface ShadingPicture {
  /** Red, green, blue and opacity for each pixel. */
  readonly bytes: ImageDataArray;
  readonly width: number;
  readonly height: number;
  /** On the stage: its top left corner, and the size of a pixel. */
  readonly corner: Point;
  readonly pixel: Point;
}

/** The thinnest wash that turns `pale` into `own`, as far as a screen can show them. */
function washBetween(pale: Rgb, own: Rgb): { color: number[]; opacity: number } {
  const [from, to] = [pale, own].map((color) => color.map((channel) => clamp(channel, 1e-3)));
  const opacity = 1 - Math.min(...to.map((channel, at) => channel / from[at]));
  const color = to.map((channel, at) => from[at] + (channel - from[at]) / (opacity || 1));
  return { color, opacity };
}

export class GrassShading {
  /** By pixel, row after row. */
  private readonly grass = new Map<number, PixelGrass>();
  private readonly patches: Patch[] = [];
  private readonly spots: Spot[] = [];
  private readonly bytes = new Uint8ClampedArray(4 * COLUMNS * ROWS);
  /** The first that has grass behind it. */
  private topRow = ROWS;

  constructor(
    private readonly rig: Rig,
    private readonly air: Air,
    private readonly lamps: Lamps,
  ) {}

  /** Takes note of one blade of grass. */
  addBlade(blade: PartBuilder): void {
    const { projection } = this.air;
    const width = blade.size[0];
    const length = blade.size[1];
    const { x, y, depth } = projection.project(blade.centre);
    const across = (x + BEYOND) / PIXEL.x - 0.5;
    const column = Math.round(across);
    if (depth <= 0 || column < 0 || column >= COLUMNS) return;
    const rows = (length * projection.focal) / depth / PIXEL.y;
    const tip = y / PIXEL.y - 0.5 - rows / 2;
    const first = Math.ceil(tip);
    const last = Math.max(first, Math.round(tip + rows));
    const cover = (((width * projection.focal) / depth / PIXEL.x) * rows) / (last - first + 1);
    for (let row = Math.max(0, first); row <= Math.min(last, ROWS - 1); row++) {
      const miss = (across - column) ** 2 + (tip + rows * (1 - SEEN_HEIGHT) - row) ** 2;
      const here = this.grass.get(row * COLUMNS + column) ?? { cover: 0, blade, miss };
      this.grass.set(row * COLUMNS + column, here);
      here.cover += cover * bladeWidthAt(clamp(1 - (row - 0.5 - tip) / rows));
      if (miss < here.miss) {
        here.blade = blade;
        here.miss = miss;
      }
      this.topRow = Math.min(this.topRow, row);
    }
  }

  /** Settles each pixel's colour, once all the blades are known. */
  finish(hasClouds: boolean): void {
    for (const [pixel, { blade, cover }] of this.grass) {
      const { joint } = blade.binding;
      const seen = blade.place(0, SEEN_HEIGHT - 0.5, 0);
      const { shade, sheen, nature } = blade.vertex(seen, {
        height: SEEN_HEIGHT,
        sheen: SEEN_HEIGHT,
      });
      this.patches.push({
        byte: 4 * pixel,
        joint,
        foot: this.air.projection.project(blade.place(0, -0.5, 0)),
        plain: blend(shade.plain, this.air.haze, shade.haze),
        lamplit: this.lamps.lightOnAverage(shade, seen),
        albedo: nature?.albedo ?? BLACK,
        paling: sheen * (1 - shade.haze) * this.rig.giveOf(joint),
        cover: 1 - Math.exp(-cover / THIN_COVER),
        color: BLACK,
        opacity: 0,
      });
    }
    this.grass.clear();
    this.relight(this.air);
    if (hasClouds) this.findSpots();
  }

  /** Follows the shader only roughly, which will do: the wash is mostly a share of what is there. */
  relight({ light, sheen, murk }: Air): void {
    const turn = light && turnOf("grass", light);
    for (const patch of this.patches) {
      let own = patch.lamplit;
      if (light && turn) {
        const lit = sum(
          product(patch.plain, light.afterglow),
          product(patch.albedo, sum(light.skylight, light.sunlight)),
        );
        const turned = sum(
          scaled(lit, turn[3]),
          scaled([turn[0], turn[1], turn[2]], 0.85 * lit[1]),
        );
        const lamps = scaled(difference(patch.lamplit, patch.plain), light.lamps);
        own = sum(blend(turned, light.tint, 0.6 * light.snow), lamps);
      }
      const wash = washBetween(sum(own, scaled(sheen, patch.paling)), own);
      patch.color = wash.color.map((channel) => 255 * channel);
      patch.opacity = wash.opacity * patch.cover * (1 - 0.4 * murk);
    }
  }

  /** It is good until the next call. It starts a clear row above the grass, so as to fade in. */
  pictureAt(moment: Moment, light?: Light): ShadingPicture {
    const { bytes } = this;
    const crestOf = this.rig.crestsAt(moment);
    bytes.fill(0);
    for (const { byte, joint, foot, color, opacity } of this.patches) {
      let crest = crestOf(joint);
      for (const gust of moment.state.gusts) crest += gustAt(gust, foot.x, foot.y);
      bytes.set(color, byte);
      bytes[byte + 3] = 255 * opacity * (1 - crest);
    }
    if (light) this.addCloudShadows(light, moment.clock);
    const row = Math.max(0, this.topRow - 1);
    return {
      bytes: bytes.subarray(4 * COLUMNS * row),
      width: COLUMNS,
      height: ROWS - row,
      corner: { x: -BEYOND, y: row * PIXEL.y },
      pixel: PIXEL,
    };
  }

  private findSpots(): void {
    const { projection } = this.air;
    const { eye, foreground } = projection;
    for (let pixel = 0; pixel < COLUMNS * ROWS; pixel++) {
      const row = Math.floor(pixel / COLUMNS);
      const place = { x: ((pixel % COLUMNS) + 0.5) * PIXEL.x - BEYOND, y: (row + 0.5) * PIXEL.y };
      const depth = projection.groundDepth(place);
      const clearness = smooth(6, 3, depth / foreground);
      if (clearness === 0) continue;
      const [x, , z] = scaled(sum(eye, scaled(projection.ray(place), depth)), 1 / foreground);
      this.spots.push({ byte: 4 * pixel, x, z, clearness });
      this.topRow = Math.min(this.topRow, row);
    }
  }

  private addCloudShadows(light: Light, clock: number): void {
    const { bytes } = this;
    const shadows = cloudShadowsAt(light, clock);
    if (shadows[3] === 0) return;
    for (const { byte, x, z, clearness } of this.spots) {
      const over = SHADE.opacity * clearness * cloudShadeAt(shadows, x, z);
      if (over === 0) continue;
      const under = (bytes[byte + 3] / 255) * (1 - over);
      for (let channel = 0; channel < 3; channel++) {
        bytes[byte + channel] =
          (bytes[byte + channel] * under + SHADE.color[channel] * over) / (under + over);
      }
      bytes[byte + 3] = 255 * (under + over);
    }
  }
}
