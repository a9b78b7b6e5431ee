/** The reflection: rows of whatever has been painted above the water, turned over and rippled. */

import type { Context2D } from "../../../drawing/canvas";
import type { Painting } from "../paper/painter";
import { blankContext } from "../paper/sheet";

/** The height of one strip, which ripples as a whole. */
const STRIP = 1.15;
/** Down to this depth the reflection is about life size. */
const SQUEEZED_FROM = 21;

/** The height that shows `depth` below the shore: squeezed, so that the rift fits in. */
function mirroredHeight(depth: number, time: number): number {
  const bobbed = depth + Math.sin(depth * 0.3 - time * 1.1) * Math.min(1.6, depth / 20);
  return bobbed + 0.00038 * bobbed ** 3;
}

/** How far the strip at `depth` is pushed sideways. Nearer waves are longer and larger. */
function rippleAt(depth: number, time: number): number {
  const phase = 5.5 * Math.sqrt(depth + 6);
  const wave = Math.sin(phase - time * 1.5) + 0.45 * Math.sin(phase * 1.9 + time * 1.1);
  return wave * (1 + depth * 0.09);
}

export class Mirror {
  /** Strips are gathered here, because a canvas drawn onto itself is copied whole each time. */
  private readonly strips: Context2D;

  constructor(widthPixels: number, heightPixels: number) {
    this.strips = blankContext(widthPixels, heightPixels);
    this.strips.imageSmoothingEnabled = false;
  }

  paint({ pen, geography, time }: Painting): void {
    const { context, scale } = pen;
    const { width, height } = this.strips.canvas;
    const shore = Math.round(context.getTransform().f + geography.water * scale);
    const rows = Math.ceil(STRIP * scale);
    for (let row = 0; row < height; row += rows) {
      const depth = row / scale;
      // Where the picture is squeezed, a second sample at half strength softens it.
      for (const sample of depth < SQUEEZED_FROM ? [0] : [0, 0.5]) {
        const above = mirroredHeight(depth + (sample * rows) / scale, time) * scale;
        const source = Math.max(0, Math.round(shore - 1 - above));
        const shift = Math.round(rippleAt(depth, time) * (1 - sample) * scale);
        // Stretched by the shift, so that neither end of the strip falls short of the edge.
        const target = [shift - Math.abs(shift), row, width + 2 * Math.abs(shift), rows] as const;
        this.strips.globalAlpha = 1 - sample;
        this.strips.drawImage(context.canvas, 0, source, width, 1, ...target);
      }
    }
    context.save();
    context.resetTransform();
    context.drawImage(this.strips.canvas, 0, shore);
    context.restore();
  }
}
