/** Lightning: a pale veil over the whole picture, strongest at the top, that swells and fades. */

import { contextOf } from "../../../drawing/canvas";
import type { Layer, Surface } from "../../../drawing/surface";
import { wash } from "./brush";

const OVER_ALL = 2;
const ROWS = 16;

export class Lightning {
  private readonly layer: Layer;

  constructor(surface: Surface) {
    this.layer = surface.addLayer(OVER_ALL);
    this.layer.hidden = true;
  }

  /** `brightness` is from 0 to 1. */
  show(brightness: number): void {
    const { layer } = this;
    if (brightness > 0 && layer.hidden) {
      const brush = contextOf(Object.assign(layer.canvas, { width: 1, height: ROWS }));
      brush.fillStyle = wash(brush, 0, ROWS, [
        [0, "#e4e8ff70"],
        [0.5, "#d4dcff50"],
        [1, "#c4d0ff14"],
      ]);
      brush.fillRect(0, 0, 1, ROWS);
    }
    layer.hidden = brightness === 0;
    layer.opacity = brightness;
  }
}
