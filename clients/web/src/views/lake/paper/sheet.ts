/** A picture that is painted seldom, and copied into every frame. */

import { type Canvas, type Context2D, contextOf, createCanvas } from "../../../drawing/canvas";
import { chance, strew } from "../../../math/chance";
import { type Inks, inksApart } from "../light/inks";
import type { Stretch } from "../world/geography";
import { Pen } from "./pen";

/** A part of the stage. */
export interface Area extends Stretch {
  readonly top: number;
  readonly bottom: number;
}

/** A long painting yields between its parts, so that they can be spread over many frames. */
export type Steps = Generator<undefined, void>;
// biome-ignore lint/suspicious/noConfusingVoidType: a short painting is a plain function
export type SheetPainter = (pen: Pen) => Steps | void;

/** A change of colour this small goes unnoticed. A sheet taller than TALL pauses between two. */
const UNSEEN = 0.01;
const TALL = 300;
const FADE_STEP_MS = 90;
const MOST_FADE_STEPS = 10;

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
  tile.canvas.width = 0;
}

/** The same as `strew`, in a step for each few places. */
export function* strewInSteps(...[key, stretch, spacing, visit]: Parameters<typeof strew>): Steps {
  const places: Parameters<typeof visit>[] = [];
  strew(key, stretch, spacing, (...place) => places.push(place));
  for (const [index, place] of places.entries()) {
    visit(...place);
    if (index % Math.ceil(120 / spacing) === 0) yield;
  }
}

export class Sheet {
  private canvas: Canvas;
  /** The one that is being cut to replace it. */
  private next?: Canvas;
  /** Its corner, in whole pixels from the stage's origin. */
  private readonly left: number;
  private readonly top: number;

  constructor(
    area: Area,
    private readonly scale: number,
    public inks: Inks,
    private readonly paint: SheetPainter,
  ) {
    this.left = Math.floor(area.from * scale);
    this.top = Math.floor(area.top * scale);
    const width = Math.ceil(area.to * scale) - this.left;
    this.canvas = createCanvas(width, Math.ceil(area.bottom * scale) - this.top);
  }

  /** It is blank until this has run. */
  cutFirst(): Generator<number> {
    return this.cut(this.canvas, this.inks);
  }

  /** Cuts it in other inks, and fades to that. Each step gives the least pause before the next. */
  *recut(inks: Inks, isSeen: () => boolean): Generator<number> {
    const { width, height } = this.canvas;
    const next = createCanvas(width, height);
    this.next = next;
    yield* this.cut(next, inks);
    yield 0;
    const context = contextOf(this.canvas);
    context.resetTransform();
    context.fillStyle = "#000";
    const pauseMs = height > TALL * this.scale ? FADE_STEP_MS : 0;
    const steps = Math.min(MOST_FADE_STEPS, Math.ceil(inksApart(inks, this.inks) / UNSEEN));
    for (let left = steps; left > 1 && isSeen(); left--) {
      context.globalAlpha = 1 / left;
      context.globalCompositeOperation = "destination-out";
      context.fillRect(0, 0, width, height);
      context.globalCompositeOperation = "lighter";
      context.drawImage(next, 0, 0);
      yield pauseMs;
    }
    this.canvas.width = 0; // the collector would be slow to free it
    this.canvas = next;
    this.next = undefined;
    this.inks = inks;
  }

  /** A browser puts off painting until a canvas is used, and would then do a whole sheet at once. */
  flush(screen: Context2D): void {
    screen.drawImage(this.next ?? this.canvas, 0, 0, 1, 1, 0, 0, 1, 1);
  }

  private *cut(canvas: Canvas, inks: Inks): Generator<number> {
    const context = contextOf(canvas);
    context.setTransform(this.scale, 0, 0, this.scale, -this.left, -this.top);
    for (const _ of this.paint(new Pen(context, this.scale, inks)) ?? []) yield 0;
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
