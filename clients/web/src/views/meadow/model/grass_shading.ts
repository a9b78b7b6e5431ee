/**
 * Shows the breeze in grass that a slow machine has drawn only once. That still picture has every
 * blade as pale as at a crest of the wind; this small image, stretched over it, darkens the troughs.
 */

import type { Moment } from "../../../drawing/view";
import type { Rgb } from "../../../math/color";
import { type Point, STAGE_HEIGHT, STAGE_WIDTH } from "../../../math/coordinates";
import { clamp } from "../../../math/numbers";
import { gustAt } from "../../../world/formulas";
import type { Air } from "../space/air";
import { scaled, sum } from "../space/vector";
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
  /** In a trough. */
  readonly opacity: number;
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
    const [width, length] = blade.size;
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
      if (miss < here.miss) Object.assign(here, { blade, miss });
      this.topRow = Math.min(this.topRow, row);
    }
  }

  /** Settles each pixel's colour, once all the blades are known. */
  finish(): void {
    for (const [pixel, { blade, cover }] of this.grass) {
      const { joint } = blade.binding;
      const seen = blade.place(0, SEEN_HEIGHT - 0.5, 0);
      const { shade, sheen } = blade.vertex(seen, { height: SEEN_HEIGHT, sheen: SEEN_HEIGHT });
      const own = this.lamps.lightOnAverage(shade, seen);
      const paling = sheen * (1 - shade.haze) * this.rig.giveOf(joint);
      const wash = washBetween(sum(own, scaled(this.air.sheen, paling)), own);
      const color = wash.color.map((channel) => 255 * channel);
      this.bytes.set(color, 4 * pixel);
      const opacity = wash.opacity * (1 - Math.exp(-cover / THIN_COVER));
      const foot = this.air.projection.project(blade.place(0, -0.5, 0));
      this.patches.push({ byte: 4 * pixel + 3, joint, foot, opacity });
    }
    this.grass.clear();
  }

  /** It is good until the next call. It starts a clear row above the grass, so as to fade in. */
  pictureAt(moment: Moment): ShadingPicture {
    const crestOf = this.rig.crestsAt(moment);
    for (const { byte, joint, foot, opacity } of this.patches) {
      let crest = crestOf(joint);
      for (const gust of moment.state.gusts) crest += gustAt(gust, foot.x, foot.y);
      this.bytes[byte] = 255 * opacity * (1 - crest);
    }
    const row = Math.max(0, this.topRow - 1);
    return {
      bytes: this.bytes.subarray(4 * COLUMNS * row),
      width: COLUMNS,
      height: ROWS - row,
      corner: { x: -BEYOND, y: row * PIXEL.y },
      pixel: PIXEL,
    };
  }
}
