/** A picture that is painted once and copied into every frame. */

import { type Canvas, type Context2D, contextOf, createCanvas } from "../../../drawing/canvas";
import { chance } from "../../../math/chance";
import type { Stretch } from "../world/geography";
import { Pen } from "./pen";

/** A part of the stage. */
export interface Area extends Stretch {
  readonly top: number;
  readonly bottom: number;
}

const GRAIN_PIXELS = 128;
const GRAIN_OPACITY = 9 / 255;

export function blankContext(width: number, height: number): Context2D {
  return contextOf(createCanvas(width, height));
}

export function square(x: number, y: number, reach: number): Area {
  return { from: x - reach, to: x + reach, top: y - reach, bottom: y + reach };
}

/** Kept as pixels: a browser that is short of memory may blank a canvas. */
let grain: ImageData | undefined;

function makeGrain(): ImageData {
  const image = new ImageData(GRAIN_PIXELS, GRAIN_PIXELS);
  for (let at = 0; at < image.data.length; at += 4) {
    image.data.fill(chance(1, at) < 0.4 ? 255 : 0, at, at + 3);
    image.data[at + 3] = 255 * GRAIN_OPACITY * chance(2, at);
  }
  return image;
}

/** Gives the tooth of paper to all that `pen` has drawn so far. */
export function addGrain({ context }: Pen): void {
  const tile = blankContext(GRAIN_PIXELS, GRAIN_PIXELS);
  grain ??= makeGrain();
  tile.putImageData(grain, 0, 0);
  context.save();
  context.resetTransform();
  context.globalCompositeOperation = "source-atop";
  context.fillStyle = context.createPattern(tile.canvas, "repeat") ?? "transparent";
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  context.restore();
}

export class Sheet {
  private readonly canvas: Canvas;
  /** Its corner, in whole pixels from the stage's origin. */
  private readonly left: number;
  private readonly top: number;

  constructor(
    area: Area,
    private readonly scale: number,
    paint: (pen: Pen) => void,
  ) {
    this.left = Math.floor(area.from * scale);
    this.top = Math.floor(area.top * scale);
    const width = Math.ceil(area.to * scale) - this.left;
    const context = blankContext(width, Math.ceil(area.bottom * scale) - this.top);
    context.setTransform(scale, 0, 0, scale, -this.left, -this.top);
    paint(new Pen(context, scale));
    this.canvas = context.canvas;
  }

  /** Copies it pixel for pixel, moved by (x, y): sharp, and several times faster than `warp`. */
  blit({ context }: Pen, x = 0, y = 0): void {
    const { e, f } = context.getTransform();
    const left = Math.round(e + x * this.scale) + this.left;
    const top = Math.round(f + y * this.scale) + this.top;
    context.save();
    context.resetTransform();
    context.drawImage(this.canvas, left, top);
    context.restore();
  }

  /** Draws it turned and scaled as the pen is, and moved by (x, y). */
  warp({ context }: Pen, x = 0, y = 0): void {
    const { canvas, left, top, scale } = this;
    context.drawImage(
      canvas,
      x + left / scale,
      y + top / scale,
      canvas.width / scale,
      canvas.height / scale,
    );
  }
}
