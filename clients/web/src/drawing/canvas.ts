/** Canvases in the page or off it. */

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
export type Context2D = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** A canvas that is never shown. Those that are shown come from a view's `Surface`. */
export function createCanvas(width = 1, height = 1): OffscreenCanvas {
  return new OffscreenCanvas(Math.max(1, width), Math.max(1, height));
}

export function contextOf(canvas: Canvas, settings?: CanvasRenderingContext2DSettings): Context2D {
  const context = canvas.getContext("2d", settings);
  if (!context) throw new Error("this browser gives no 2D canvas");
  return context as Context2D;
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
