/** Canvases in the page or off it. */

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
export type Context2D = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** Clears `canvas` and gives it `density` pixels for each unit, with the origin at its centre. */
export function centredContext(
  canvas: Canvas,
  width: number,
  height: number,
  density: number,
): Context2D {
  canvas.width = Math.ceil(width * density);
  canvas.height = Math.ceil(height * density);
  const context = canvas.getContext("2d") as Context2D;
  context.setTransform(density, 0, 0, density, canvas.width / 2, canvas.height / 2);
  return context;
}
