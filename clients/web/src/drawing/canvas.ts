/** Canvases in the page or off it. */

import type { Viewport } from "../math/coordinates";
import type { Size } from "../math/crop";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
export type Context2D = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** A canvas that is never shown. Those that are shown come from a view's `Surface`. */
export function createCanvas(width = 1, height = 1): OffscreenCanvas {
  return new OffscreenCanvas(Math.max(1, width), Math.max(1, height));
}

/** In a worker, Firefox throws if one of the page's canvases is asked for its context twice. */
const contexts = new WeakMap<Canvas, Context2D>();

export function contextOf(canvas: Canvas, settings?: CanvasRenderingContext2DSettings): Context2D {
  const context = contexts.get(canvas) ?? (canvas.getContext("2d", settings) as Context2D | null);
  if (!context) throw new Error("this browser gives no 2D canvas");
  contexts.set(canvas, context);
  return context;
}

/** Clears `canvas` and gives it `density` pixels for each unit, with the origin at its centre. */
export function centredContext(
  canvas: Canvas,
  width: number,
  height: number,
  density: number,
): Context2D {
  canvas.width = Math.ceil(width * density);
  canvas.height = Math.ceil(height * density);
  const context = contextOf(canvas);
  context.setTransform(density, 0, 0, density, canvas.width / 2, canvas.height / 2);
  return context;
}

/** Empties a canvas that covers a box, and gives it `density` pixels for each of the box's units. */
export function clearedContext(canvas: Canvas, box: Size, density: number): Context2D {
  const [width, height] = [box.width, box.height].map((it) =>
    Math.max(1, Math.round(it * density)),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = contextOf(canvas);
  context.setTransform(width / box.width, 0, 0, height / box.height, 0, 0);
  context.clearRect(0, 0, box.width, box.height);
  return context;
}

/** Pixels for each CSS pixel: the screen's, unless the canvas would then have over `mostPixels`. */
export function densityOf({ width, height, pixelRatio }: Viewport, mostPixels: number): number {
  return Math.min(pixelRatio, Math.sqrt(mostPixels / (width * height)));
}
