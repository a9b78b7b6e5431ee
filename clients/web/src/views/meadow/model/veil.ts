/**
 * Shows the breeze in grass that stands still.
 *
 * The still picture has all of its grass as pale as a crest makes it, and a veil in front shades it
 * back to its own colour wherever there is no crest. Shading keeps every blade sharp, and costs the
 * same however many there are. The veil is a tiny picture, stretched over the stage, each pixel of
 * which follows the blade that is seen nearest to it.
 */

import { clamp } from "../../../numbers";
import type { Rgb } from "../../color";
import { gustAt, type Moment, type Point, STAGE_HEIGHT, STAGE_WIDTH } from "../../view";
import type { Air } from "../air";
import type { Lens } from "../lens";
import { scaled, sum } from "../transform";
import type { Lamps } from "./lamps";
import type { Pen } from "./pen";
import type { Rig } from "./rig";

/** In stage units. The ground is seen at a slant, so its waves are flat. */
const PIXEL: Point = { x: 50, y: 12 };
/** The veil reaches this far to each side of the stage. */
const BEYOND = STAGE_WIDTH;
const COLUMNS = (STAGE_WIDTH + 2 * BEYOND) / PIXEL.x;
const ROWS = Math.ceil(STAGE_HEIGHT / PIXEL.y) + 2;
/** In thick grass, what is seen of a blade is about this far up it. */
const SEEN_HEIGHT = 0.7;
/** Where blades cover this share of the picture, the veil is whole. Thinner grass gets less. */
const THICK_COVER = 0.6;

/** The grass behind one pixel. */
export interface Tussock {
  /** The share of the pixel that blades cover, counting those that overlap. */
  cover: number;
  blade: Pen;
  /** From the pixel to where that blade is seen, in pixels, squared. */
  miss: number;
}

/** Finds which grass is behind which pixel. */
export class Survey {
  /** By pixel, row after row. */
  readonly tussocks = new Map<number, Tussock>();

  constructor(private readonly lens: Lens) {}

  add(blade: Pen): void {
    const [width, length] = blade.size;
    const { x, y, depth } = this.lens.project(blade.centre);
    const across = (x + BEYOND) / PIXEL.x - 0.5;
    const column = Math.round(across);
    if (depth <= 0 || column < 0 || column >= COLUMNS) return;
    const scale = this.lens.focal / depth;
    const rows = (length * scale) / PIXEL.y;
    const tip = y / PIXEL.y - 0.5 - rows / 2;
    const first = Math.ceil(tip);
    const last = Math.max(first, Math.round(tip + rows));
    const cover = (width * scale * rows) / PIXEL.x / (last - first + 1);
    for (let row = Math.max(0, first); row <= Math.min(last, ROWS - 1); row++) {
      const miss = (across - column) ** 2 + (tip + rows * (1 - SEEN_HEIGHT) - row) ** 2;
      const tussock = this.tussocks.get(row * COLUMNS + column) ?? { cover: 0, blade, miss };
      this.tussocks.set(row * COLUMNS + column, tussock);
      tussock.cover += cover;
      if (miss < tussock.miss) Object.assign(tussock, { blade, miss });
    }
  }
}

/** One pixel that has grass behind it. */
interface Patch {
  /** Where its opacity is in `pixels`. */
  readonly byte: number;
  readonly joint: number;
  /** Its blade's foot on the stage, where a gust is felt. */
  readonly foot: Point;
  /** In a trough. */
  readonly opacity: number;
}

/** The thinnest wash that turns `pale` into `own`. */
function washBetween(pale: Rgb, own: Rgb): { color: number[]; opacity: number } {
  const clear = Math.min(...own.map((channel, at) => (channel + 1e-3) / (pale[at] + 1e-3)));
  const color = own.map((channel, at) => (channel - pale[at] * clear) / (1.001 - clear));
  return { color, opacity: 1 - clear };
}

export class Veil {
  /** Its size in pixels, and what it covers in stage units. With no grass it has no rows. */
  readonly width = COLUMNS;
  readonly height: number;
  readonly area: { left: number; top: number; width: number; height: number };
  private readonly pixels: ImageDataArray;
  private readonly patches: Patch[] = [];

  constructor(
    { tussocks }: Survey,
    private readonly rig: Rig,
    air: Air,
    lamps: Lamps,
  ) {
    // A clear row above the grass lets the veil fade out.
    const firstRow = Math.floor(Math.min(ROWS * COLUMNS, ...tussocks.keys()) / COLUMNS) - 1;
    this.height = tussocks.size > 0 ? ROWS - firstRow : 0;
    const [width, height] = [COLUMNS * PIXEL.x, this.height * PIXEL.y];
    this.area = { left: -BEYOND, top: firstRow * PIXEL.y, width, height };
    this.pixels = new Uint8ClampedArray(4 * COLUMNS * this.height);
    for (const [pixel, { blade, cover }] of tussocks) {
      const { joint } = blade.binding;
      const seen = blade.place(0, SEEN_HEIGHT - 0.5, 0);
      const { shade, sheen } = blade.vertex(seen, { height: SEEN_HEIGHT, sheen: SEEN_HEIGHT });
      const own = lamps.lightOnAverage(shade, seen);
      const pale = sum(own, scaled(air.sheen, sheen * (1 - shade.haze) * rig.giveOf(joint)));
      const wash = washBetween(displayable(pale), displayable(own));
      const first = 4 * (pixel - firstRow * COLUMNS);
      this.pixels.set(
        wash.color.map((channel) => 255 * channel),
        first,
      );
      const opacity = wash.opacity * clamp(cover / THICK_COVER);
      const foot = air.lens.project(blade.place(0, -0.5, 0));
      this.patches.push({ byte: first + 3, joint, foot, opacity });
    }
  }

  /** Red, green, blue and opacity for each pixel. It is good until the next call. */
  at(moment: Moment): ImageDataArray {
    const crestOf = this.rig.crestsAt(moment);
    for (const { byte, joint, foot, opacity } of this.patches) {
      let crest = crestOf(joint);
      for (const gust of moment.state.gusts) crest += gustAt(gust, foot.x, foot.y);
      this.pixels[byte] = 255 * opacity * (1 - crest);
    }
    return this.pixels;
  }
}

function displayable([red, green, blue]: Rgb): Rgb {
  return [clamp(red), clamp(green), clamp(blue)];
}
