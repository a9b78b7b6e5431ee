/** The canvases that a view shows, and where. The page follows what is set here after each `draw`. */

import type { Canvas } from "./canvas";

/** The page must make a worker's canvases beforehand, so there is a fixed number of them. */
export const MOST_LAYERS = 12;

/** In CSS pixels, from the element's top left corner. */
export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface Placement {
  /** Changing only `x` and `y` slides the layer, which paints nothing. Absent: it covers the view. */
  box?: Box;
  hidden: boolean;
  opacity: number;
  /** A higher one is in front. Among equals, a later layer is. */
  readonly zIndex: number;
}

/** The view sizes the canvas, in pixels, and it is stretched over the box. */
export interface Layer extends Placement {
  readonly canvas: Canvas;
}

export interface Arrangement {
  readonly background: string;
  readonly placements: readonly Placement[];
}

export class Surface {
  /** A CSS colour behind all layers. */
  background = "";
  private readonly layers: Layer[] = [];

  constructor(private readonly canvases: readonly Canvas[]) {}

  /** A layer lasts as long as the view. */
  addLayer(zIndex = 0): Layer {
    const canvas = this.canvases[this.layers.length];
    if (!canvas) throw new Error(`a view may have at most ${MOST_LAYERS} layers`);
    const layer = { canvas, hidden: false, opacity: 1, zIndex };
    this.layers.push(layer);
    return layer;
  }

  get arrangement(): Arrangement {
    const placements = this.layers.map(({ canvas: _, ...placement }) => placement);
    return { background: this.background, placements };
  }
}
